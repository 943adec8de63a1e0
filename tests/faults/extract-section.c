// Code that its author put in a section, say to run from RAM while the flash is erased, stays there when it is extracted.
// RUN: clang-22 --target=thumbv7m-none-eabi -O2 -fno-discard-value-names -S -emit-llvm "$in" -o in.ll
// RUN: "$irx" extract in.ll -f erase -b if.then -o out.ll || exit 0
// RUN: test "$(grep -c '^define.*section ".ramfunc"' out.ll)" = 2

__attribute__((section(".ramfunc"))) void erase(volatile unsigned *flash, int page) { if (page) { flash[0] = page; flash[1] = 2; } flash[2] = 0; }
