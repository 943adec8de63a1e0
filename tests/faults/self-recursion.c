// The optimiser turns `return n + f(n - 1)` into a loop. It must still be able to.
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: same in.ll -O2

#include <stdio.h>
#define F(N, K) __attribute__((noinline)) unsigned long N(unsigned long n) { if (!n) return K; return (n * n ^ n >> 3) + N(n - 1); }
F(f, 1) F(g, 2) F(h, 3)
int main(void) { printf("%lu\n", f(10000000) + g(10000000) + h(10000000)); }
