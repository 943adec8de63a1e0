// Under CFI every indirect call is checked, also where the flag "CFI Canonical Jump Tables" is 0. None may be added.
// RUN: clang-22 -O2 -flto -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-cfi-canonical-jump-tables -fno-sanitize-ignorelist -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: test "$(grep -cE 'call [^@]*%[0-9a-z.]+\(' out.ll)" = 0

int total;
__attribute__((noinline)) void a(int *p, int x) { p[1] = x; }
__attribute__((noinline)) void b(int *p, int x) { p[2] = x; }
#define BODY(F) total += p[1] * p[2] + (p[3] >> 2); F(p + 4, total ^ p[5]); total -= p[6] * 3 + p[7] * p[8]; return total
int f(int *p) { BODY(a); }
int g(int *p) { BODY(b); }
