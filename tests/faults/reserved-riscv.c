// A register that is reserved for a global variable cannot carry an argument or a result.
// RUN: clang-22 --target=riscv32-none-elf -ffixed-x11 -O2 -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll

#define BODY(K) p[0] = (p[1] ^ p[2] * p[3]) + p[4] * p[5] - (p[6] ^ p[7]); p[8] = p[0] * p[9] + K
void f(unsigned *p) { BODY(1); }
void g(unsigned *p) { BODY(2); }
void h(unsigned *p) { BODY(3); }
