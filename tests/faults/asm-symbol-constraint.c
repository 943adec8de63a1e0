// The constraint `Ws`, spelled `^Ws` in IR, takes a constant and no register.
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: clang-22 -O2 -c in.ll; clang-22 -O2 -c out.ll

static int a, b, c;
#define BODY(K) int *key = &K; p[0] = p[1] * p[2] + p[3] * p[4] - (p[5] ^ p[6]); p[7] = p[8] * p[9] + (p[10] ^ p[11]) * p[12]; asm volatile("# %p0" : : "Ws"(key))
__attribute__((noinline)) void f(int *p) { BODY(a); }
__attribute__((noinline)) void g(int *p) { BODY(b); }
__attribute__((noinline)) void h(int *p) { BODY(c); }
