#include "see.h"
typedef long long S;
typedef unsigned long long U;
U numbers[] = {0, 1, 2, -1, -2, 127, -128, 255, 0x7fffffff, -0x80000000ll, 0xffffffff, 1ull << 32,
               1ull << 63, (1ull << 63) - 1};
double reals[] = {0, -0.0, -1.5, 1e-310, 1e-40, __builtin_inf(), -__builtin_huge_val(), __builtin_nan("")};

#define ONE(name, x, y, R) { R r; overflows = 2 * overflows + __builtin_##name##_overflow(x, y, &r); sum = 3 * sum + r; }
#define ALL(A, B, R) ONE(add, (A)a, (B)b, R) ONE(sub, (A)a, (B)b, R) ONE(mul, (A)a, (B)b, R)
#ifdef __clang__
#define __builtin_add_overflow_p(a, b, c) ((S)(a) + (b) < -16 || (S)(a) + (b) > 15)
#endif

APART void overflow(U a, U b) {
  U overflows = 0, sum = 0;
  ALL(int, int, int) ALL(int, unsigned, int) ALL(unsigned, signed char, unsigned short)
  ALL(int, U, U) ALL(U, U, S) ALL(S, S, unsigned)
  ONE(umul, a, b, unsigned) ONE(saddl, a, b, long) ONE(usubll, a, b, U)
#ifdef __SIZEOF_INT128__
  __int128 wide;
  SEE(__builtin_mul_overflow((unsigned __int128)a << 63, (S)b, &wide)); SEE(wide);
  SEE(__builtin_sub_overflow((__int128)(S)a << 64, (unsigned __int128)b << 64, &wide)); SEE(wide);
#endif
  SEE(overflows); SEE(sum);
  unsigned carry;
  SEE(__builtin_addc(a, b, a >> 1 & 1, &carry)); SEE(carry);
  SEE(__builtin_subc(a, b, 1, &carry)); SEE(carry);
  struct { int five : 5; } field = {0};
  SEE((int)__builtin_add_overflow_p((int)a, (int)b, field.five));
}

APART void bits(U a) {
  SEE(__builtin_bitreverse32(a)); SEE(__builtin_bitreverse8(a));
  SEE(__builtin_clzg((unsigned char)a, 99) + 100 * __builtin_ctzs(a | 256));
}

APART void classify(double x) {
  SEE(__builtin_fpclassify(1, 2, 3, 4, 5, x) + 10 * __builtin_fpclassify(1, 2, 3, 4, 5, (float)x));
  SEE(__builtin_isinf_sign(x) + 4 * __builtin_islessgreater(x, 0) + 8 * !!__builtin_signbitf(x));
}

APART _Complex int complex_integers(_Complex int a, _Complex short b) {
  SEE(a * b - ~a); SEE(a / b + 2); SEE(-b * b); SEE((a == b) + 2 * (a != 7 - 20i)); SEE(a * 0.5f);
  return 100 / b + a / 2;
}

void test(void) {
  SEE(complex_integers(7 - 20i, numbers[2] + 3i));
  EACH(i, numbers) {
    bits(numbers[i]);
    EACH(j, numbers) overflow(numbers[i], numbers[j]);
  }
  EACH(i, reals) classify(reals[i]);
  SEE(__builtin_issignaling(__builtin_nansf("")) + 2 * __builtin_issignaling(reals[7]));
}
