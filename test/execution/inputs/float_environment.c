// Returns the line of the first check that fails.
#include <fenv.h>
#include <math.h>
#include <stdint.h>

#define KEPT __attribute__((noinline))
#define CHECK(condition) if (!(condition)) return __LINE__
#define EACH for (int i = 0; i < n; i++)
enum { N = 37 };
static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
static const float samples[] = {0.25f, -0.25f, 1.5f, -2.5f, 2.75f, -7.75f, 8388609.f};
static const int rounded[4][7] = {{0, 0, 2, -2, 3, -8, 8388609}, {1, 0, 2, -2, 3, -7, 8388609},
                                  {0, -1, 1, -3, 2, -8, 8388609}, {0, 0, 1, -2, 2, -7, 8388609}};
float x[N], y[N];
int whole[N];
volatile float half = 0.5f, one = 1, zero = 0, not_a_number = NAN;
volatile int length = N;

KEPT void quantize(int n) { EACH whole[i] = lrintf(x[i]), y[i] = nearbyintf(x[i]); }

KEPT int rounds_in_each_mode(int n, float value) {
  EACH x[i] = samples[i % 7];
  for (int mode = 0; mode < 4; mode++) {
    fesetround(modes[mode]);
    quantize(n);
    for (int i = 0; i < n; i++) {
      int wanted = rounded[mode][i % 7];
      CHECK(whole[i] == wanted && y[i] == wanted && signbit(y[i]) == signbit(x[i]));
      CHECK(llrint(x[i]) == wanted && rint(x[i]) == wanted && fegetround() == modes[mode]);
    }
    CHECK(rintf(value) == (mode == 1) && rintf(0.5f) == (mode == 1));  // Not hoisted or folded.
  }
  float before = rintf(value);
  fesetround(FE_UPWARD);
  float after = rintf(value);  // Not merged.
  fesetround(FE_TONEAREST);
  CHECK(n < 0 || (before == 0 && after == 1));  // Not sunk.
  return 0;
}

#define DIVISION(T, OP, NAME, FIRST)                                       \
  T NAME##_a[N], NAME##_b[N], NAME##_q[N];                                 \
  KEPT void NAME##_all(int n) { EACH if (NAME##_b[i]) NAME##_q[i] = NAME##_a[i] OP NAME##_b[i]; } \
  KEPT int NAME(int n) {                                                   \
    _Pragma("GCC novector") EACH NAME##_a[i] = FIRST - i, NAME##_b[i] = i & 3; \
    NAME##_all(n);                                                         \
    return NAME##_q[n - 2] == (T)(FIRST - n + 2) OP 3 && NAME##_q[1] == (T)(FIRST - 1) OP 1; \
  }
DIVISION(int32_t, /, signed_words, 5)
DIVISION(uint32_t, /, unsigned_words, 0xFFFFFFFFu)
DIVISION(uint16_t, %, halves, 65535)
DIVISION(int8_t, /, bytes, 9)

KEPT int divides_quietly(int n) {
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(signed_words(n) && unsigned_words(n) && halves(n) && bytes(n));
  CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO));
  return 0;
}

static float sum(float a, float b) { return a + b; }

KEPT int stays_outside(float a, float tiny) {
  float before = a + tiny;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    if (length) y[0] = before;  // Not sunk into this block.
    fesetround(FE_TONEAREST);
  }
  CHECK(y[0] == 1);
  return 0;
}

#pragma STDC FENV_ACCESS ON

static int raised(void) {
  int flags = fetestexcept(FE_ALL_EXCEPT);
  feclearexcept(FE_ALL_EXCEPT);
  return flags;
}

KEPT int keeps_exceptions(int n, float nothing, float nan) {
  EACH x[i] = i & 1 ? 4 : 0;
  raised();
  EACH y[i] = x[i] != 0 ? 1 / x[i] : 0;
  EACH whole[i] = n / (i + 1);
  CHECK(!raised());  // Not speculated.
  for (int i = 0; i < 2; i++) {
    1 / nothing;
    CHECK(raised() == FE_DIVBYZERO);  // Not dropped or hoisted.
  }
  y[0] = 1 / nothing + 0.f / 0.f;
  CHECK(raised() == (FE_DIVBYZERO | FE_INVALID));  // Not merged or folded.
  int is_less = nan < nothing;
  CHECK(raised() == FE_INVALID);
  CHECK(!is_less && !raised());  // Not repeated at its use.
  CHECK(nan != 1 && !isless(nan, 1) && !isfinite(nan) && !isnormal(nan) && !raised());
  CHECK(isnan(floorf(nan)) && isnan(rintf(nan)) && fminf(nan, 2) == 2 && !raised());
  CHECK(roundf(1 / nothing) > 1 && raised() == FE_DIVBYZERO);
  CHECK((uint64_t)(0x1p63 + nothing) == 1ull << 63 && !(raised() & FE_INVALID));
  CHECK(rintf(half) == 0 && raised() == FE_INEXACT);
  return 0;
}

KEPT int follows_the_mode(float a, float tiny, int large) {
  static const float nearest = 1.f / 3;
  fesetround(FE_DOWNWARD);
  float third = 1.f / 3, narrowed = 0.1, low = a + tiny, inlined = sum(a, tiny), converted = large;
  float signed_zero = zero + -0.f;
  fesetround(FE_UPWARD);
  CHECK(third < nearest && narrowed < 0.1f && converted < (float)large && signbit(signed_zero));
  CHECK(low == 1 && inlined == 1 && a + tiny > 1 && sum(a, tiny) > 1);
  CHECK(floorf(half) == 0 && roundf(half / 2) == 0);
  fesetround(FE_TONEAREST);
  return 0;
}

int vd_main(void) {
  int line = rounds_in_each_mode(length, half);
  line = line ? line : divides_quietly(length);
  line = line ? line : stays_outside(one, 0x1p-30f);
  line = line ? line : keeps_exceptions(length, zero, not_a_number);
  return line ? line : follows_the_mode(one, 0x1p-30f, 0x1000001);
}
