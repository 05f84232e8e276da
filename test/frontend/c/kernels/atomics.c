// Each kind of atomic operation, on one thread.
#include <stdatomic.h>

#define MIX(value) (hash = hash * 31 + (unsigned)(value))

// The neighbours of a small object must stay as they are.
#define ON_INTEGERS(type) { \
  _Atomic type cells[3] = {1, a, 2}, *x = &cells[1]; \
  type expected = b; \
  MIX(*x += b); MIX((*x)--); MIX(*x ^= 0x85); MIX(*x |= 2); MIX(*x *= 3); \
  MIX(atomic_fetch_and_explicit(x, ~4, memory_order_release)); \
  MIX(atomic_compare_exchange_strong(x, &expected, -3)); MIX(expected); \
  MIX(atomic_compare_exchange_strong_explicit(x, &expected, -9, memory_order_acquire, memory_order_relaxed)); \
  MIX(atomic_exchange(x, b)); \
  atomic_fetch_or(x, 64); \
  MIX(*x); MIX(cells[0] = cells[0] + cells[2]); }

int bytes(int a, int b) { unsigned hash = 0; ON_INTEGERS(signed char) return hash; }
int halves(int a, int b) { unsigned hash = 0; ON_INTEGERS(unsigned short) return hash; }
int words(int a, int b) { unsigned hash = 0; ON_INTEGERS(unsigned) return hash; }
int longs(int a, int b) { unsigned hash = 0; ON_INTEGERS(long) return hash; }

int other_types(int a, int b) {
  unsigned hash = 0;
  static int array[40];
  _Atomic(int *) p = array + 20;
  _Atomic float x = a;
  atomic_bool flag = b;
  atomic_flag lock = ATOMIC_FLAG_INIT;
  struct pair { short low, high; } seen = {a, 1}, other = {3, b};
  _Atomic struct pair both = seen;
  atomic_fetch_add(&p, a); p--; *p = b;
  MIX(atomic_fetch_sub(&p, 2) - array); MIX(p[2]);
  x += 0.5; x++; x = x * b;
  MIX((int)x); MIX(flag ^= 1); MIX(!flag);
  MIX(atomic_flag_test_and_set(&lock)); MIX(atomic_flag_test_and_set(&lock));
  atomic_flag_clear(&lock);
  MIX(atomic_flag_test_and_set_explicit(&lock, memory_order_acquire));
  MIX(atomic_compare_exchange_strong(&both, &seen, other));
  seen = both;
  MIX(seen.high); MIX(_Alignof(_Atomic struct pair)); MIX(atomic_is_lock_free(&both));
  atomic_thread_fence(memory_order_seq_cst);
  atomic_signal_fence(memory_order_acq_rel);
  return hash;
}

int gnu_builtins(int a, int b) {
  unsigned hash = 0;
  int x = a, old = b, *p = &x;
  float number = a, new = b, got;
  MIX(__atomic_nand_fetch(&x, b, __ATOMIC_ACQ_REL)); MIX(__atomic_fetch_max(&x, b, a & 1 ? 5 : 0));
  MIX(__atomic_compare_exchange_n(&x, &old, 4, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)); MIX(old);
  __atomic_store_n(&x, __atomic_load_n(&x, __ATOMIC_CONSUME) + 1, __ATOMIC_RELAXED);
  MIX(__atomic_add_fetch(&p, sizeof x, __ATOMIC_RELAXED) - &x);
  __atomic_exchange(&number, &new, &got, __ATOMIC_SEQ_CST); MIX((int)got);
  __atomic_load(&number, &got, __ATOMIC_ACQUIRE); MIX((int)got);
  MIX(__sync_sub_and_fetch(&x, b)); MIX(__sync_fetch_and_xor(&x, 3));
  MIX(__sync_val_compare_and_swap(&x, 1, 2)); MIX(__sync_bool_compare_and_swap(&x, x, 8));
  MIX(__sync_lock_test_and_set(&x, 1));
  __sync_lock_release(&x);
  __sync_synchronize();
  MIX(__atomic_always_lock_free(sizeof x, 0)); MIX(__atomic_always_lock_free(32, 0));
  return hash + x;
}
