// The optimiser folds `pow(x, 2)` and `log(2)`, so this program links without libm. It must still do so.
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: clang-22 -O2 in.ll -o in; clang-22 -O2 out.ll -o out; test "$(./in)" = "$(./out)"

#include <math.h>
#include <stdio.h>
#define BODY(K) p[0] = p[1] / log(K) + p[2] * p[3] - p[4] * p[5] + p[6] / p[7]; p[8] = p[0] * p[9] - p[3] / p[2]; p[7] += p[8] * p[1] - p[4]
__attribute__((noinline)) void f(double *p) { BODY(2); }
__attribute__((noinline)) void g(double *p) { BODY(10); }
__attribute__((noinline)) void h(double *p) { BODY(16); }
int main(void) { double p[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}; f(p); g(p); h(p); printf("%g\n", p[8]); }
