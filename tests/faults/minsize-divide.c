// A division by a constant is a multiplication, which takes constant time. A forced `minsize` must not make it a `div`.
// RUN: clang-22 -O2 -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll; test "$(grep -cP '^\ti?div' out.s)" = "$(grep -cP '^\ti?div' in.s)"

#define BODY(K) p[0] = ((p[1] * 2 + 1664) / 3329 ^ p[2] * p[3]) + p[4] * p[5] - (p[6] ^ p[7]); p[8] = p[0] * p[9] + K
void f(unsigned *p) { BODY(1); }
void g(unsigned *p) { BODY(2); }
void h(unsigned *p) { BODY(3); }
