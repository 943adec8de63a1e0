// A plain `static inline` callee may need its argument as a constant, just as an `always_inline` one does.
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: clang-22 -O2 -c in.ll; clang-22 -O2 -c out.ll

static inline void out(int port, char value) { asm volatile("outb %0, %1" : : "a"(value), "i"(port)); }
#define BODY(K) p[0] = p[1] * p[2] + p[3] * p[4] - (p[5] ^ p[6]); out(K, p[0]); p[7] = p[8] * p[9] + (p[10] ^ p[11]) * p[12]
__attribute__((noinline)) void f(int *p) { BODY(0x20); }
__attribute__((noinline)) void g(int *p) { BODY(0x21); }
__attribute__((noinline)) void h(int *p) { BODY(0x60); }
