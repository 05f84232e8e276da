#include <stdint.h>
#define EACH for (int i = 0; i < n; i++)
#define DOT(type) type sum = 0; EACH sum += (type)a[i] * b[i]; return sum
#define PRODUCT(type)                                                                 \
  for (long i = 0; i < rows; i++)                                                     \
    for (long j = 0; j < columns; j++) {                                              \
      type sum = 0;                                                                   \
      for (long k = 0; k < n; k++) sum += (type)a[i * n + k] * b[j * n + k];          \
      c[i * columns + j] = sum;                                                       \
    }

int32_t mixed_dot(const int8_t *a, const uint8_t *b, int n) { DOT(int32_t); }

int32_t signed_dot(const int8_t *a, const int8_t *b, int n) { DOT(int32_t); }

uint32_t unsigned_dot(const uint8_t *a, const uint8_t *b, int n) { DOT(uint32_t); }

uint32_t word_dot(const int16_t *a, const int16_t *b, int n) {
  uint32_t sum = 0;
  EACH sum += a[i] * b[i];
  return sum;
}

float bf16_dot(const __bf16 *a, const __bf16 *b, int n) { DOT(float); }

void to_bf16(__bf16 *restrict c, const int32_t *a, int n) { EACH c[i] = (float)a[i]; }

void matrix_signed(int32_t *restrict c, const int8_t *a, const int8_t *b, long rows, long columns,
                   long n) { PRODUCT(int32_t) }

void matrix_mixed(int32_t *restrict c, const int8_t *a, const uint8_t *b, long rows, long columns,
                  long n) { PRODUCT(int32_t) }

void matrix_bf16(float *restrict c, const __bf16 *a, const __bf16 *b, long rows, long columns,
                 long n) { PRODUCT(float) }

void reverse(uint8_t *restrict c, const uint8_t *a, int n) { EACH c[i] = a[n - 1 - i]; }

void third(uint8_t *restrict c, const uint8_t *a, int n) {
  for (int i = 0; i < n / 2; i++) c[i] = a[3 * i] ^ a[3 * i + 1] ^ a[3 * i + 2];
}

int keep(int8_t *restrict c, const int8_t *a, int n) {
  int kept = 0;
  EACH if (a[i] > 9) c[kept++] = a[i];
  return kept;
}

void funnel(uint32_t *restrict c, const uint32_t *a, int n) { EACH c[i] = c[i] << 5 | a[i] >> 27; }

void and_not(uint16_t *restrict c, const uint16_t *a, int n) { EACH c[i] &= ~a[i]; }

void rotate(uint32_t *restrict c, const uint32_t *a, int n) {
  EACH c[i] = c[i] << (a[i] & 31) | c[i] >> (-a[i] & 31);
}

void swap_bytes(uint32_t *c, int n) { EACH c[i] = __builtin_bswap32(c[i]); }

void count(uint32_t *c, int n) { EACH c[i] = __builtin_popcount(c[i]); }
