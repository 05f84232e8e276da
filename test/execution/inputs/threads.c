// Two compilers build this, each with its own NAME, and a thread runs the code of each.
#include <stdatomic.h>

int sched_yield(void);

enum { ROUNDS = 20000 };
struct large { long first, second, third; };
extern struct shared {
  _Atomic unsigned char bytes[2];
  _Atomic unsigned short half;
  _Atomic unsigned toggled;
  _Atomic long total;
  _Atomic double sum;
  _Atomic(char *) cursor;
  _Atomic struct large large;
  atomic_flag lock;
  long guarded, legacy, turn, message;
} shared;

// Gives the number of messages that arrived before their contents.
int NAME(int self) {
  int late = 0;
  for (int i = 0; i < ROUNDS; i++) {
    shared.bytes[self]++;
    shared.half += 3;
    late += atomic_fetch_xor(&shared.toggled, 1 << self) >> self & 1 ^ i & 1;
    shared.total -= 2;
    shared.sum += 0.5;
    shared.cursor++;
    __sync_fetch_and_add(&shared.legacy, 1);
    struct large old = shared.large, new;
    do new = (struct large){old.first + 1, old.second + 2, old.third + 3};
    while (!atomic_compare_exchange_weak(&shared.large, &old, new));
    while (atomic_flag_test_and_set_explicit(&shared.lock, memory_order_acquire)) {}
    shared.guarded++;
    atomic_flag_clear_explicit(&shared.lock, memory_order_release);
  }
  for (long turn = self; turn < 20; turn += 2) {
    while (__atomic_load_n(&shared.turn, __ATOMIC_ACQUIRE) != turn) sched_yield();
    late += shared.message != turn;
    shared.message = turn + 1;
    __atomic_store_n(&shared.turn, turn + 1, __ATOMIC_RELEASE);
  }
  return late;
}

#ifdef __clang__
#include <pthread.h>

struct shared shared;
int ours(int);

static void *start(void *unused) { return (void *)(long)ours(0); }

int main(void) {
  static char text[2 * ROUNDS];
  pthread_t thread;
  void *late;
  shared.cursor = text;
  pthread_create(&thread, 0, start, 0);
  if (NAME(1) || pthread_join(thread, &late) || late) return 1;
  struct large large = shared.large;
  if (shared.bytes[0] != ROUNDS % 256 || shared.bytes[1] != ROUNDS % 256) return 2;
  if (shared.half != 6 * ROUNDS % 65536 || shared.total != -4 * ROUNDS) return 3;
  if (shared.sum != ROUNDS || shared.cursor != text + 2 * ROUNDS) return 4;
  return shared.guarded + shared.legacy != 4 * ROUNDS || large.third != 6 * ROUNDS ? 5 : 0;
}
#endif
