// On POWER10, `<512 x i1>` is an accumulator, which no call can pass.
// RUN: clang-22 --target=powerpc64le-linux-gnu -mcpu=pwr10 -O2 -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll

typedef __vector unsigned char V;
#define BODY(OP) __vector_quad a = *q; OP(&a, v[0], v[1]); *q = a; p[0] = p[1] * p[2] + p[3] * p[4] - (p[5] ^ p[6])
void f(__vector_quad *q, V *v, int *p) { BODY(__builtin_mma_xvf32gerpp); }
void g(__vector_quad *q, V *v, int *p) { BODY(__builtin_mma_xvf32gernn); }
