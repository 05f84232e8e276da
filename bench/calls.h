// What a kernel's `// run:` line may use. `suite.py` puts that line after this, in `run`.
#include <stddef.h>
#include <stdint.h>

enum element { INTEGER, FLOAT, DOUBLE };
enum contents { ANY, IN_RANGE, TEXT };
enum { PAGE = 4096, SLOT = 17 * PAGE, SLOTS = 12, ROUNDS = 150, CALLS = 64 };

static unsigned char arena[SLOTS][SLOT] __attribute__((aligned(PAGE)));
static size_t buffers;
static uint32_t state;

static uint32_t random32(void) {
  state ^= state << 13, state ^= state >> 17, state ^= state << 5;
  return state;
}

// Each buffer starts on a cache line, and at another place in its page than the others.
static void *buffer(enum element element, size_t width, size_t count, enum contents contents,
                    int64_t low, int64_t high) {
  unsigned char *first = arena[buffers] + 320 * (buffers + 1), *at = first;
  if (++buffers == SLOTS || width * count > SLOT - PAGE) __builtin_trap();
  for (size_t i = 0; i < count; i++, at += width) {
    uint64_t bits = (uint64_t)random32() << 32, span = high - low;
    bits |= random32();
    double real = (int32_t)bits * 0x1.0000001p-29;
    if (contents == IN_RANGE) {
      bits = low + (span >> 32 ? (uint32_t)bits : (uint32_t)bits * span >> 32);
      real = (int32_t)bits;
    }
    if (contents == TEXT) bits = i + 1 < count ? 1 + (uint32_t)bits % 255 : 0;
    if (element == FLOAT) *(float *)at = real;
    else if (element == DOUBLE) *(double *)at = real;
    else for (size_t k = 0; k < width; k++, bits >>= 8) at[k] = bits;
  }
  return first;
}

#define ELEMENT(type) _Generic((type)0, float: FLOAT, double: DOUBLE, default: INTEGER)
#define FILLED(type, count, ...) ((type *)buffer(ELEMENT(type), sizeof(type), count, __VA_ARGS__))
#define BUF(type, count) FILLED(type, count, ANY, 0, 0)
#define RANGE(type, count, low, high) FILLED(type, count, IN_RANGE, low, high)
#define STRING(length) FILLED(char, (length) + 1, TEXT, 0, 0)

void vd_write(const char *data, size_t size);

#ifdef __x86_64__
static uint64_t now(void) {
  __asm__ volatile("lfence" ::: "memory");
  return __builtin_ia32_rdtsc();
}

// Writes the ticks of the fastest batch. Repeated updates in place would drift into denormals.
#define CALL(...)                                               \
  do {                                                          \
    uint64_t best = -1;                                         \
    __builtin_ia32_ldmxcsr(0x9fc0);                             \
    for (int round = 0; round < ROUNDS; round++) {              \
      uint64_t start = now();                                   \
      __asm__ volatile(".p2align 6");                           \
      for (int call = 0; call < CALLS; call++) KERNEL(__VA_ARGS__); \
      uint64_t ticks = now() - start;                           \
      best = ticks < best ? ticks : best;                       \
    }                                                           \
    vd_write((const char *)&best, sizeof best);                 \
  } while (0)
#else
// The trace of one call starts here.
__attribute__((noinline)) void vd_mark(void) { __asm__ volatile("nop"); }
#define CALL(...) (vd_mark(), KERNEL(__VA_ARGS__))
#endif

static void run(size_t n);

int vd_main(void) {
  static const size_t lengths[] = {LENGTHS};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    state = 0x9E3779B9u * (lengths[i] + 1) + 0x85EBCA6Bu * 2 | 1;
    buffers = 0;
    run(lengths[i]);
  }
  return 0;
}
