// `llvm.fake.use` between a tail call and its `ret` does not keep the back end from jumping.
// RUN: clang-22 -O2 -fextend-variable-liveness -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: same in.ll

#include <stdio.h>
typedef struct VM { long acc, fuel, sum, peak; const struct Op *code; } VM;
typedef struct Op { void (*run)(VM *, const struct Op *); long arg; } Op;
#define NEXT(DONE) vm->sum = (vm->sum * 31 + (vm->acc ^ vm->acc >> 7)) % 1000003; if (vm->sum > vm->peak) vm->peak = vm->sum; \
  if (--vm->fuel != 0) op[1].run(vm, op + 1); else DONE
void op_add(VM *vm, const Op *op) { vm->acc += op->arg; NEXT(puts("add")); }
void op_xor(VM *vm, const Op *op) { vm->acc ^= op->arg; NEXT(vm->acc = 0); }
void op_or(VM *vm, const Op *op) { vm->acc |= op->arg; NEXT(printf("%ld\n", vm->acc)); }
void op_and(VM *vm, const Op *op) { vm->acc &= op->arg; NEXT(putchar(10)); }
void op_loop(VM *vm, const Op *op) { vm->code->run(vm, vm->code); }
Op code[] = {{op_add, 77}, {op_xor, 5}, {op_or, 2}, {op_and, 0xffff}, {op_loop}};
int main(void) { VM vm = {0, 10000000, 0, 0, code}; code->run(&vm, code); printf("%ld\n", vm.sum); }
