// `+hwdiv` is the divider of Thumb alone. In Arm mode, a forced `minsize` must not bring in `__aeabi_uidiv`.
// RUN: clang-22 --target=armv7r-none-eabi -mcpu=cortex-r4 -marm -O2 -ffreestanding -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 -filetype=obj in.ll; llc-22 -filetype=obj out.ll; diff <(llvm-nm-22 -uj in.o) <(llvm-nm-22 -uj out.o)

#define BODY(K) p[0] = (p[1] / 10 ^ p[2] * p[3]) + p[4] * p[5] - (p[6] ^ p[7]); p[8] = p[0] * p[9] + K
void f(unsigned *p) { BODY(1); }
void g(unsigned *p) { BODY(2); }
void h(unsigned *p) { BODY(3); }
