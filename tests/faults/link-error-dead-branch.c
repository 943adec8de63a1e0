// The optimiser removes the call of the undefined function, as `BUILD_BUG` of old counts on. It must still be able to.
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: clang-22 -O2 in.ll -o in; clang-22 -O2 out.ll -o out

void bad_size(void);
static inline void put(int *p, int size) { if (size == 3) bad_size(); *p = size; }
#define BODY(K) p[0] = p[1] * p[2] + p[3] * p[4] - (p[5] ^ p[6]); put(p + 13, K); p[7] = p[8] * p[9] + (p[10] ^ p[11]) * p[12]
__attribute__((noinline)) void f(int *p) { BODY(1); }
__attribute__((noinline)) void g(int *p) { BODY(2); }
__attribute__((noinline)) void h(int *p) { BODY(4); }
int main(void) {}
