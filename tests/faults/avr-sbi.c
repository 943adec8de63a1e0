// On AVR, setting a bit of a port at a constant address is one `sbi`, which no interrupt can split. It must stay one.
// RUN: clang-22 -w --target=avr -mmcu=atmega328p -Os -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll; grep -qP '^\tsbi' in.s; grep -qP '^\tsbi' out.s

#define BODY(A) p[0] = (p[1] ^ p[2]) + p[3] - p[4]; *(volatile char *)A |= 4; p[5] = (p[6] ^ p[7]) + p[8] - p[9]
void f(char *p) { BODY(0x25); }
void g(char *p) { BODY(0x2b); }

