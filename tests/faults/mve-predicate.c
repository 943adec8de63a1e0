// With Helium, the back end cannot pass a vector of `i1` as an argument.
// RUN: clang-22 --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -O2 -ffreestanding -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll

#include <arm_mve.h>
#define BODY int32x4_t a = vld1q_z(p, m), b = vld1q_z(p + 4, m); vst1q_p(p + 8, a * b + a, m); vst1q_p(p + 12, (a ^ b) * a, m)
void f(int32_t *p, int n) { mve_pred16_t m = vctp32q(n); BODY; }
void g(int32_t *p, int32x4_t x) { mve_pred16_t m = vcmpgtq(x, 0); BODY; }
