// For size, Hexagon saves registers by calling a library. A forced `minsize` must not bring that in.
// RUN: clang-22 --target=hexagon-none-elf -O2 -ffreestanding -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 -filetype=obj in.ll; llc-22 -filetype=obj out.ll; diff <(llvm-nm-22 -uj in.o) <(llvm-nm-22 -uj out.o)

int get(int);
#define BODY(K) int a = get(p[0]), b = get(p[1]); p[2] = (get(a ^ b) ^ a) + b + K
void f(int *p) { BODY(1); }
void g(int *p) { BODY(2); }
void h(int *p) { BODY(3); }
