// The linker drops `unused` with its undefined symbols. The shared function must not keep them alive.
// RUN: clang-22 -O2 -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: for m in in out; do clang-22 -ffunction-sections -Wl,--gc-sections $m.ll -o $m; done

extern int missing_a, missing_b;
int a, b;
#define BODY(A, B) int *r; if (p[0] * p[1] > p[2]) { p[3] = p[4] * p[5] + p[6]; p[11] = p[12] / p[13]; r = &A; } else { p[7] ^= p[8] / p[9] - p[10]; r = &B; }
int used(volatile int *p) { BODY(a, b); return *r; }
void unused(volatile int *p) { BODY(missing_a, missing_b); *r = 1; }
int main(int n, char **v) { return n > 5 ? ((int (*volatile)(volatile int *)){used})((int *)v) : 0; }
