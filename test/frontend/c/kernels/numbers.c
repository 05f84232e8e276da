// Complex numbers, literals and builtins. `a` is from 0 to 12, and `b` from -300 to 200.
#include <float.h>
#include <limits.h>
#include <stdint.h>

static int bits(double x) {
  union { double real; uint64_t whole; } u = {x};
  return x != x ? 1 : (int)(u.whole ^ u.whole >> 32);
}
static int both(double _Complex z) { return bits(__real__ z) * 3u + bits(__imag__ z); }

static const float _Complex roots[] = {1, 1.0fi, -0.5f + 0.25fi, (1 + 2.0fi) * (3 - 1.0fi)};

int complex_arithmetic(int a, int b) {
  float _Complex x = a + 0.1fi * b, y = roots[a % 4];
  double _Complex z = x * y;
  z += x / y - y;
  z = a > 2 ? -z : ~z;
  __imag__ x += 1;
  return both(z) ^ both(x) ^ (x == y) ^ (y != 1) << 1 ^ !z << 2 ^ (int)y << 3;
}

int complex_with_real(int a, int b) {
  float _Complex y = roots[a % 4];
  float real = b;
  return both(real + y) ^ both(real - y) * 3u ^ both(y - real) * 5u ^ both(real * y) * 7u ^
         both(y / 3.0) * 11u ^ both(real / y) * 13u ^ both(__builtin_complex(real, -0.0f));
}

int literals(int a, int b) {
  static const double values[] = {
      0x1.8p1, .5e-1f, 1.00000005960464477539062500001f, 16777217, (float)0x1000001000000001, 1e-45f,
      FLT_MAX, DBL_MIN, FLT_EPSILON, 4.9e-324, 1.f / 3, 017 + 0b11, -0.0};
  return bits(values[a]) ^ (-1 < 0x80000000) ^ (-1 < 2147483648) << 1 ^ (-1L < 1U) << 2 ^
         (b < ULONG_MAX) << 3 ^ sizeof(4294967296) << 4 ^ sizeof(1L) << 8 ^ CHAR_MIN;
}

int bit_builtins(int a, int b) {
  unsigned x = b * 0x01020305u | 16;
  uint64_t wide = (uint64_t)x << a << 9;
  return __builtin_clz(x) + 3 * __builtin_ctzll(wide) + 5 * __builtin_popcountl(x) + 7 * __builtin_parity(x) +
         11 * __builtin_ffs(b) + 13 * __builtin_clrsb(b) + 17 * __builtin_abs(b) ^ __builtin_bswap32(x) ^
         __builtin_bswap16(x) ^ __builtin_bswap64(wide) >> 20 ^ __builtin_rotateleft32(x, a) ^
         __builtin_rotateright8(x, a) ^ __builtin_expect(b, 0);
}

int overflow_builtins(int a, int b) {
  int big = b * 10000000u, s;
  unsigned u;
  int8_t small;
  int flags = __builtin_add_overflow(big, big, &s);
  flags = 2 * flags + __builtin_sub_overflow(s, big, &s);
  flags = 2 * flags + __builtin_mul_overflow(big, a, &s);
  flags = 2 * flags + __builtin_add_overflow((unsigned)big, (unsigned)s, &u);
  flags = 2 * flags + __builtin_sub_overflow(u, (unsigned)big, &u);
  flags = 2 * flags + __builtin_mul_overflow(u, (unsigned)a, &u);
  flags = 2 * flags + __builtin_mul_overflow((int8_t)b, 3, &small);
  return flags ^ s ^ u ^ small;
}

int math_builtins(int a, int b) {
  float x = b / 4.0f, y = a / x;
  int classes = __builtin_isnan(y) + 2 * !!__builtin_isinf(y) + 4 * __builtin_isfinite(y) +
                8 * __builtin_isnormal(y) + 16 * !!__builtin_signbit(x) + 32 * __builtin_isunordered(x, y);
  return classes ^ bits(__builtin_floorf(x) + 3 * __builtin_ceil(x) + 5 * __builtin_truncf(x) +
                        7 * __builtin_rintf(x) + 11 * __builtin_roundf(x) + __builtin_copysignf(a, x) +
                        __builtin_fmaxf(y, 1) + __builtin_fmin(y, -1) + __builtin_fmaf(x, 0.1f, a) +
                        __builtin_fabsf(x));
}
