// SanitizerCoverage spares its callbacks by their names. Code that leaves them must not be instrumented, or it calls itself.
// RUN: clang-22 -O2 -S -emit-llvm "$in" -o in.ll; outline in.ll
// RUN: same in.ll -fsanitize-coverage=trace-pc,trace-cmp -fno-sanitize-link-runtime

#include <stdio.h>
unsigned long seen[64], hash, count;
#define NOTE(K) hash = (hash ^ a * 31 + b) * 0x9e3779b97f4a7c15; seen[hash >> 58] += a ^ b; seen[hash >> 20 & 63] ^= hash; count += K
void __sanitizer_cov_trace_cmp8(unsigned long a, unsigned long b) { NOTE(1); }
void __sanitizer_cov_trace_const_cmp8(unsigned long a, unsigned long b) { NOTE(2); }
void __sanitizer_cov_trace_pc(void) { unsigned long a = count, b = hash; NOTE(3); }
int main(void) { printf("%d\n", count > 99); }
