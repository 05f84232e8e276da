#include "see.h"
typedef __int128 S;
typedef unsigned __int128 U;
typedef int by_mode __attribute__((mode(TI)));
typedef unsigned __attribute__((__mode__(__HI__))) half_word;
#define WIDE(high, low) ((U)(high) << 64 | (low))
U numbers[] = {0, 1, -1, -7, -1ul, WIDE(1, 0), (U)1 << 127, ((U)1 << 127) - 1,
               WIDE(0x123456789abcdef0, 0xfedcba9876543210), WIDE(-5, 1ul << 63), 1ul << 63};
int counts[] = {0, 1, 63, 64, 65, 127};
double reals[] = {0.75, 12345.5, 0x1.8p64, 0x1.fffffep126};
struct fields { char tag; S wide : 100; U narrow : 20; U word : 64; S whole : 128; } fields = {1, -3, 9, -1, -2};
static const S folded[] = {(S)-1ul * -1ul / 7, WIDE(9, 9) % 1000003, (S)-1e30, (S)-5 >> 70};

static void binary(U a, U b) {
  SEE(a + b); SEE(a - b); SEE(a * b); SEE((a & b) ^ (a | 5));
  SEE((a < b) + 2 * ((S)a <= (S)b) + 4 * (a == b) + 8 * ((S)a > (S)b) + 16 * (a >= b) + 32 * (a && !b));
  SEE((U)(unsigned long)a * (unsigned long)b); SEE((S)(long)a * (long)b); SEE((S)(int)a * (unsigned long)b);
  SEE(a > b ? a : b);
  if (b && b != -1) { SEE(a / b); SEE(a % b); SEE((S)a / (S)b); SEE((S)a % (S)b); }
}

static void unary(U a) {
  SEE(-a); SEE(~a); SEE((_Bool)a); SEE((short)a); SEE((S)(signed char)a); SEE(a << 3); SEE((S)a >> 100);
  SEE((double)a); SEE((float)(S)a); SEE((double)(S)a); SEE((float)(a >> 1));
  EACH(k, counts) { SEE(a << counts[k]); SEE(a >> counts[k]); SEE((S)a >> counts[k]); }
  SEE(__builtin_clzg(a, -1) + 256 * __builtin_ctzg(a, 200) + 65536 * __builtin_popcountg(a));
  fields.wide = a, fields.narrow = a, fields.word = a >> 9, fields.whole ^= a;
  SEE((S)fields.wide); SEE((S)fields.narrow); SEE((S)fields.word); SEE((S)fields.whole);
  union { U whole; unsigned words[4]; } pun = {a};
  pun.words[1] += pun.words[3];
  SEE(pun.whole++); SEE(--pun.whole);
  switch (a) { case WIDE(1, 0): SEE(1); break; case -1ul: SEE(2); break; case -1: SEE(3); }
}

void test(void) {
  U total = 0;
  SEE((S)fields.wide);
  EACH(i, numbers) {
    total += numbers[i];
    unary(numbers[i]);
    EACH(j, numbers) binary(numbers[i], numbers[j]);
  }
  SEE(total);
  EACH(i, reals) { SEE((U)reals[i]); SEE((S)-reals[i]); SEE((S)(float)reals[i]); }
  EACH(i, folded) SEE(folded[i]);
  SEE(sizeof(by_mode) + 100 * _Alignof(__uint128_t) + 10000 * sizeof fields); SEE((half_word)-1);
}
