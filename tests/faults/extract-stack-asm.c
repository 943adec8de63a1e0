// Assembly that names the stack or frame pointer is about its own function's frame.
// RUN: clang-22 -O2 -fno-omit-frame-pointer -fno-discard-value-names -S -emit-llvm "$in" -o in.ll
// RUN: "$irx" extract in.ll -f f -b if.then -o out.ll || exit 0
// RUN: same in.ll

#include <stdio.h>
__attribute__((noinline)) int f(int n) { void *p = 0; puts(""); if (n) asm volatile("mov %%rbp, %0" : "=r"(p)); return p == __builtin_frame_address(0); }
int main(int n, char **v) { printf("%d\n", f(n)); }
