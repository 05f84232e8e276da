#include "see.h"
#define VECTOR(type, lanes) type __attribute__((vector_size(lanes * sizeof(type))))
typedef VECTOR(int, 4) ints;
typedef VECTOR(int, 2) pair;
typedef VECTOR(float, 4) floats;
typedef VECTOR(unsigned char, 16) bytes;
typedef VECTOR(short, 4) shorts;
typedef VECTOR(long long, 2) longs;
typedef VECTOR(double, 8) doubles;
typedef ints loose __attribute__((aligned(1)));
#ifdef __clang__
#define SHUFFLE(a, b, m) ({ ints r; for (int k = 0; k < 4; k++) r[k] = (m[k] & 4 ? b : a)[m[k] & 3]; r; })
#else
#define SHUFFLE __builtin_shuffle
#endif

ints a = {7, -20, 3, 1 << 30}, b = (ints){2, 3, -3, 5}, same = {4, 4, 4, 4};
floats f = {1.5f, -2, 1e10f};
bytes text = {200, 100, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 255};
doubles d = {1, 2, 3, 4, 5, 6, 7, -8};
pair from_number = (pair)0x100000002ll;
struct holder { char tag; ints lanes[2]; shorts last; } holder = {1, {{1, 2}, 3, 4, 5, 6}, {7}};
volatile ints shared;
char buffer[24];
int two = 2;

APART void operators(void) {
  SEE(a + b); SEE(a - 1); SEE(3 * b); SEE(a / b); SEE(a % b); SEE((a & b) | (~a ^ 5)); SEE(-a);
  SEE(a >> (b & 7)); SEE(b << two); SEE(text >> 1); SEE(text + text); SEE(text * 3);
  SEE(a < b); SEE(a >= 3); SEE(text > 100); SEE(f != f * f); SEE(d <= 4.0);
  SEE(f / 2 - f); SEE(-d * d);
  ints c = two ? a : b;
  c += same; c -= 1;
  SEE(c);
}

APART void lanes(int n) {
  ints built = {n, 5, n + 1}, all = {n, n, n, n}, sum = {};
  built[3] = 9, built[0]++;
  SEE(built); SEE(all); SEE(built[n]); SEE((a + b)[n]);
  for (int k = 0; k < n; k++) sum += holder.lanes[k];
  SEE(sum[0] + sum[3]);
  ints changed = a;
  changed[n++] += 4;
  SEE(changed); SEE(n);
  union { floats whole; int bits[4]; short halves[8]; } pun = {f}, other = {f};
  pun.bits[1] ^= 1u << 31, other.halves[3] = 0;
  SEE(pun.whole); SEE(other.whole);
  struct holder copy = holder;
  copy.last[1] = 8;
  SEE(copy.last); SEE(copy.lanes[1]);
  *(loose *)(buffer + 1) = a;
  shared = *(loose *)(buffer + 2);
  SEE((ints)(shared + 1));
}

APART void conversions(void) {
  SEE((ints)f); SEE((longs)a + 1); SEE((bytes)a + text); SEE((long long)from_number); SEE((shorts)(long long)two);
  SEE(__builtin_convertvector(a, floats)); SEE(__builtin_convertvector(a, shorts));
  SEE(__builtin_convertvector(d, VECTOR(float, 8))); SEE(__builtin_convertvector(f / 1e6f, shorts));
  SEE(SHUFFLE(a, same, b));
  SEE(__builtin_shufflevector(a, b, 7, 0, 5, 2)); SEE(__builtin_shufflevector(a, a, 3, 1));
  SEE(__builtin_shufflevector(from_number, from_number + 5, 0, 1, 2, 3));
  SEE(__builtin_shufflevector(text, text * 3, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
  SEE(__builtin_shufflevector(text, text * 3, 31, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 17));
  SEE(__builtin_shufflevector(a, b, 0, 4, -1, 5)[3]); SEE(__builtin_shufflevector(a, b, 2, 6, 3, 7));
  SEE(__builtin_shufflevector(a, b, 1, 3, 5, 7)); SEE(__builtin_shufflevector(a, b, 3, 4, 5, 6));
  SEE(__builtin_shufflevector(d, -d, 0, 9, -1, 3, 15, 4, 4, 7)[4]);
}

void test(void) {
  operators(), lanes(two), conversions();
  SEE(sizeof holder + 1000 * _Alignof(doubles));
}
