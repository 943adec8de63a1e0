// A local that holds a WebAssembly reference has no address, so it cannot be passed by one.
// RUN: clang-22 --target=wasm32 -mreference-types -Xclang -disable-O0-optnone -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: llc-22 in.ll; llc-22 out.ll

__externref_t get(int); void put(__externref_t, int);
#define BODY(K) __externref_t r = get(p[0] * p[1] + K); put(r, p[2] * p[3]); put(r, p[4] ^ p[5])
void f(int *p) { BODY(1); }
void g(int *p) { BODY(2); }
void h(int *p) { BODY(3); }
