#include "see.h"
typedef long double L;
L numbers[] = {0, -0.0L, 1, -3.5, 0.1L, 1 + __LDBL_EPSILON__, __LDBL_MAX__, __LDBL_MIN__,
               -__LDBL_DENORM_MIN__, __builtin_infl(), __builtin_nanl(""), 0x1.000001000000001p0L};
L in_range[] = {0.99L, 65535.5L, 2147483647.25L, 4294967295.0L, 0x1p62L + 0x1p10L};
unsigned long long integers[] = {0, 77, -1, 1ull << 63, 0x8000000180000401};
static const L folded[] = {
    1.0L / 3, 0.1L * 0.1L - 0.01L, 1e4000L, 1e-4940L, 3.14159265358979323846264338327950288L, 0x1p-16445L / 2,
    -1.0L / 0, 0.0L - 0, -0.0L + -0.0L, 0.0L * -5, 5 + 0.0L, __LDBL_MAX__ * 2, 18446744073709551615ull,
    (float)0x1.000001000000001p0L, (double)0.1L, (long long)-1e18L, 0.1L > 0.1, __builtin_fabsl(-2), 0.1f};
struct holder { char tag; L value; } holder = {1, 2.5L};

APART void binary(const L *p, const L *q) {
  L a = *p, b = *q;
  SEE(a + b); SEE(a - b); SEE(a * b); SEE(a / b); SEE(__builtin_copysignl(a, b));
  SEE((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a > b) + 16 * (a >= b));
}

APART void unary(L a) {
  SEE(-a); SEE(a ? __builtin_fabsl(a) : 7); SEE((float)a); SEE((double)a); SEE((L)(float)a + (double)a);
  SEE(__builtin_fpclassify(1, 2, 3, 4, 5, a) + 10 * !!__builtin_signbit(a));
  struct holder copy = holder;
  copy.value += a;
  SEE(++copy.value);
}

APART void conversions(void) {
  EACH(i, in_range) {
    L a = in_range[i];
    if (i < 3) SEE((int)-a);
    if (i < 4) SEE((unsigned)a);
    unsigned long long n = integers[i];
    SEE((L)(int)n); SEE((L)(unsigned)n);
#ifdef __SIZEOF_INT128__
    SEE((long long)-a); SEE((unsigned long long)(3 * a)); SEE((L)n); SEE((L)(long long)n);
    SEE((__int128)(a * -1e15L)); SEE((L)((unsigned __int128)n * n));
    _Complex long double z = __builtin_complex(a, 0.1L), w = z * (z - 2.0iL) / (1 + ~z);
    SEE(__real__ w); SEE(__imag__ w);
#endif
#ifdef __SIZEOF_FLOAT128__
    __float128 quadruple = a / 3.0Q;
    SEE(quadruple); SEE((L)quadruple); SEE(quadruple < 0.33Q);
#endif
  }
}

void test(void) {
  EACH(i, numbers) {
    unary(numbers[i]);
    EACH(j, numbers) binary(numbers + i, numbers + j);
  }
  conversions();
  EACH(i, folded) SEE(folded[i]);
  SEE(sizeof holder + 100 * _Alignof(L) + 1000 * _Generic(1.0L + 1.0, double: 1, L: 2));
}
