// LLVM turns `(float)sqrt(x)` into `sqrtf(x)`, and spares only the function of that name. A part of it must not call the whole.
// RUN: clang-22 -O2 -fno-discard-value-names -S -emit-llvm "$in" -o in.ll
// RUN: "$irx" extract in.ll -f sqrtf -b if.end -o out.ll || exit 0
// RUN: same in.ll -O2 -lm

double sqrt(double);
int printf(const char *, ...);
int calls;
__attribute__((noinline)) float sqrtf(float x) { if (++calls > 99) return -1; return sqrt(x); }
float (*volatile root)(float) = sqrtf;
int main(void) { printf("%g\n", root(-2)); }
