// Under SafeStack, a new slot puts code between a tail call and its `ret`. This interpreter must not overflow its stack.
// RUN: clang-22 -O2 -fsanitize=safe-stack -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: link=-fsanitize=safe-stack same in.ll

#include <stdio.h>
typedef struct Op { long (*run)(const struct Op *, long, long); long arg; } Op;
extern Op code[];
#define MIX long x = (acc * 31 + (acc ^ acc >> 7)) * op->arg; x ^= x >> 9
long op_add(const Op *op, long acc, long fuel) { MIX; return op[1].run(op + 1, x + fuel, fuel); }
long op_xor(const Op *op, long acc, long fuel) { MIX; return op[1].run(op + 1, x / 3, fuel - 1); }
long op_loop(const Op *op, long acc, long fuel) { return fuel ? code->run(code, acc, fuel) : acc; }
Op code[] = {{op_add, 77}, {op_xor, 5}, {op_loop}};
int main(void) { printf("%ld\n", code->run(code, 1, 10000000)); }
