// With an argument register reserved, AArch64 compiles only functions that make no calls.
// RUN: clang-22 --target=aarch64-none-elf -ffixed-x7 -O2 -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll

#define BODY(K) p[0] = (p[1] ^ p[2] * p[3]) + p[4] * p[5] - (p[6] ^ p[7]); p[8] = p[0] * p[9] + K
void f(unsigned *p) { BODY(1); }
void g(unsigned *p) { BODY(2); }
void h(unsigned *p) { BODY(3); }
