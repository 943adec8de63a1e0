// A local that holds a WebAssembly reference has no address, so extraction cannot pass it by one.
// RUN: clang-22 --target=wasm32 -mreference-types -fno-discard-value-names -S -emit-llvm "$in" -o in.ll
// RUN: "$irx" extract in.ll -f f -b if.then -o out.ll || exit 0
// RUN: llc-22 in.ll; llc-22 out.ll
__externref_t get(int); void put(__externref_t, int);
void f(int n) { __externref_t r = get(1); if (n) put(r, 2); put(r, 3); }
