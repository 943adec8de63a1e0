// A tail call through a pointer may lead back to its function even if that has another type.
// RUN: clang-22 -O2 -fno-discard-value-names -S -emit-llvm "$in" -o in.ll
// RUN: "$irx" extract in.ll -f step -b if.end -o out.ll || exit 0
// RUN: same in.ll

#include <stdio.h>
typedef struct K { long (*resume)(struct K *, long, long); } K;
__attribute__((noinline)) long step(K *k, long n) { if (!n) return 7; return k->resume(k, n, 1); }
long again(K *k, long n, long by) { return step(k, n - by); }
K k = {again};
int main(void) { printf("%ld\n", step(&k, 10000000)); }
