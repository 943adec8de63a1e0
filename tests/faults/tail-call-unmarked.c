// A call that the optimiser has yet to mark `tail` must stay in tail position, or this interpreter overflows its stack.
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: same in.ll -O2

#include <stdio.h>
typedef struct VM { long acc, fuel, sum, peak; const struct Op *code; } VM;
typedef struct Op { void (*run)(VM *, const struct Op *); long arg; } Op;
#define NEXT(DONE) vm->sum = (vm->sum * 31 + (vm->acc ^ vm->acc >> 7)) % 1000003; if (vm->sum > vm->peak) vm->peak = vm->sum; \
  if (--vm->fuel != 0) op[1].run(vm, op + 1); else DONE
__attribute__((noinline)) void op_add(VM *vm, const Op *op) { vm->acc += op->arg; NEXT(puts("add")); }
__attribute__((noinline)) void op_xor(VM *vm, const Op *op) { vm->acc ^= op->arg; NEXT(vm->acc = 0); }
__attribute__((noinline)) void op_or(VM *vm, const Op *op) { vm->acc |= op->arg; NEXT(printf("%ld\n", vm->acc)); }
__attribute__((noinline)) void op_and(VM *vm, const Op *op) { vm->acc &= op->arg; NEXT(putchar(10)); }
__attribute__((noinline)) void op_loop(VM *vm, const Op *op) { vm->code->run(vm, vm->code); }
Op code[] = {{op_add, 77}, {op_xor, 5}, {op_or, 2}, {op_and, 0xffff}, {op_loop}};
int main(void) { VM vm = {0, 10000000, 0, 0, code}; code->run(&vm, code); printf("%ld\n", vm.sum); }
