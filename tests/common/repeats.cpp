// One repeat of each kind of origin. The tests name the lines of the definitions.
void put(void *, int), log_at(void *, long), emit(void *, short), note(void *, char);
static inline __attribute__((always_inline)) void header(void *p, int n) {
  put(p, n >> 24); put(p, n >> 16); put(p, n >> 8); put(p, n); put(p, n * 7); put(p, n * 11); put(p, 1000);
}
void first(void *p, int n) { header(p, n); note(p, 1); }
void second(void *p, int n) { header(p, n); note(p, 2); }
void third(void *p, int n) { header(p, n); note(p, 3); }
void fourth(void *p, int n) { header(p, n); note(p, 4); }

#define TRACE(p, n) (log_at(p, n >> 3), log_at(p, n >> 5), log_at(p, n * 13), log_at(p, n * 19), log_at(p, 5000))
int one(void *p, long n) { TRACE(p, n); return 1; }
int two(void *p, long n) { TRACE(p, n); return 2; }
int three(void *p, long n) { TRACE(p, n); return 3; }
int four(void *p, long n) { TRACE(p, n); return 4; }

namespace wire {
template <int N> __attribute__((noinline)) int send(void *p, short n) {
  emit(p, n >> 1); emit(p, n >> 2); emit(p, n * 21); emit(p, n * 23); emit(p, n * 27); emit(p, 900);
  return N;
}
}
int all(void *p, short n) { return wire::send<1>(p, n) + wire::send<2>(p, n) + wire::send<3>(p, n) + wire::send<4>(p, n); }
