// Calls each kernel at several sizes, and prints a line for each call: a digest of all memory.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void vd_write(const char *, size_t), vd_guard(void *, size_t, size_t, size_t);
float norm_squared(const float *, int64_t);
size_t length(const uint8_t *);
void warm(uint8_t *, uint16_t, int);
float nibble_dot(const uint8_t *, const int8_t *, const float *, size_t);
double sparse_row(const double *, const uint16_t *, const double *, uint32_t);
void sum_lists(const uint64_t *, int64_t);
size_t keep_loud(int16_t *, const float *, float, size_t);
void exponentials(float *, const float *, int);
void running_total(int32_t *, int64_t);
int64_t ratios(int32_t *, const int8_t *, const int8_t *, int);
void rotate(double *, const double *, bool, int64_t);

enum { N = 1024 };
static struct {
  uint8_t bytes[3 * N];
  int8_t chars[2 * N];
  int16_t shorts[N];
  uint16_t columns[N];
  int32_t words[N];
  float floats[N], out[N];
  double doubles[2 * N], others[2 * N];
} m;
static struct node { struct node *next; int32_t value, total; } nodes[N];
static uint64_t heads[N], state = 1;

static uint32_t next(void) { return (state = state * 6364136223846793005 + 1) >> 33; }

static void show(const char *name, double result) {
  union { double number; uint64_t sum; } seen = {result};
  for (size_t k = 0; k < sizeof m / 8; k++) seen.sum = seen.sum * 1000003 + ((uint64_t *)&m)[k];
  for (int k = 0; k < N; k++) seen.sum = seen.sum * 1000003 + nodes[k].total;
  char line[64], *end = line;
  while (*name) *end++ = *name++;
  for (int k = 0; k < 16; k++) *end++ = "0123456789ABCDEF"[seen.sum >> 4 * k & 15];
  *end++ = '\n';
  vd_write(line, end - line);
}

static void fill(void) {
  for (int k = 0; k < 3 * N; k++) m.bytes[k] = next();
  for (int k = 0; k < 2 * N; k++)
    m.chars[k] = next(), m.doubles[k] = next() / 7e8 - 1, m.others[k] = next() / 3e8;
  for (int k = 0; k < N; k++) {
    m.columns[k] = next() % N, m.words[k] = next(), m.floats[k] = next() / 3e7f - 35;
    nodes[k] = (struct node){k % 5 && k > 3 ? &nodes[next() % k] : 0, next(), 0};
    heads[k] = k % 7 ? (uint64_t)&nodes[k] : 0;
  }
}

#define SHOW(kernel, ...) fill(), show(#kernel " ", kernel(__VA_ARGS__))
#define SHOW_MEMORY(kernel, ...) fill(), kernel(__VA_ARGS__), show(#kernel " ", 0)

int vd_main(void) {
  static const int sizes[] = {0, 1, 4, 19, 64, 257, 1000};
  static _Alignas(4096) uint8_t page[2 * 4096];
  vd_guard(page + 4096, 0, 4096, 1);
  for (int k = 0; k < 7; k++) {
    int n = sizes[k];
    SHOW(norm_squared, m.floats, n);
    for (int at = 0; at < 4096; at++) page[at] = at < 4095;
    SHOW(length, page + 4095 - n);
    SHOW_MEMORY(warm, m.bytes, 300, n);
    SHOW(nibble_dot, m.bytes, m.chars, m.floats, n);
    SHOW(sparse_row, m.doubles, m.columns, m.others, n);
    SHOW_MEMORY(sum_lists, heads, n);
    SHOW(keep_loud, m.shorts, m.floats, 12, n);
    SHOW_MEMORY(exponentials, m.out, m.floats, n);
    SHOW_MEMORY(running_total, m.words, n);
    SHOW(ratios, m.words, m.chars, m.chars + N, n);
    SHOW_MEMORY(rotate, m.doubles, m.others, k % 2, n);
  }
  return 0;
}
