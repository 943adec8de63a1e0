// A lane picked by a parameter goes through an aligned slot, and a function that realigns its stack makes no tail calls.
// RUN: clang-22 -O2 -mavx -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: same in.ll

#include <stdio.h>
typedef short V __attribute__((vector_size(32)));
typedef struct VM { V a, b; long fuel, sum; } VM;
typedef struct Op { void (*run)(VM *, const struct Op *); } Op;
extern Op code[];
#define BODY(K) V v = vm->a * vm->b + vm->a; vm->a = v; vm->b ^= v; v[K] = vm->sum++; vm->a = v; if (--vm->fuel) op[1].run(vm, op + 1)
__attribute__((noinline)) void lane1(VM *vm, const Op *op) { BODY(1); }
__attribute__((noinline)) void lane2(VM *vm, const Op *op) { BODY(2); }
__attribute__((noinline)) void lane5(VM *vm, const Op *op) { BODY(5); }
void loop(VM *vm, const Op *op) { code->run(vm, code); }
Op code[] = {lane1, lane2, lane5, loop};
int main(void) { VM vm = {{1, 2, 3, 4, 5, 6}, {7, 8, 9}, 10000000}; code->run(&vm, code); printf("%ld\n", vm.sum); }
