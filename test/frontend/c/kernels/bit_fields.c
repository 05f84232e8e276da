// Bit-fields. `a` is from 0 to 12, and `b` from -300 to 200.
#include <stdbool.h>
#include <stdint.h>

__attribute__((noinline)) static int hash(const void *data, unsigned size) {
  unsigned result = size;
  for (unsigned i = 0; i < size; i++) result = result * 31 + ((const unsigned char *)data)[i];
  return result;
}

struct Color { uint16_t blue : 5, green : 6, red : 5; };
struct Mixed { char tag; int small : 3, : 2, wide : 22; bool flag : 1; int : 0; unsigned all : 32; long long huge : 40; };
struct __attribute__((packed)) Tight { char low : 3; uint64_t across : 64; short high : 9; };
#pragma pack(2)
struct Even { char tag; int first : 20, second : 20; };
#pragma pack()

int layout(int a, int b) {
  static struct Mixed mixed = {1, -2, 0x12345, true, 0xF0F0F0F0, -5};
  static struct Tight tight = {.high = -3, .across = 0x8123456789ABCDEF, .low = {2}};
  static struct Even even = {1, 2, -3};
  mixed.wide += b, mixed.huge ^= a * 0x1111111111LL, mixed.flag = a & 2, mixed.all += b;
  tight.across -= b, even.second = b;
  return hash(&mixed, sizeof mixed) ^ hash(&tight, sizeof tight) ^ hash(&even, sizeof even) ^
         tight.across >> 33 ^ mixed.huge >> 20 ^ even.second ^ tight.high ^ _Alignof(struct Even);
}

int promotions(int a, int b) {
  struct Mixed m = {.small = a, .all = b};
  struct Color c = {a, b, 31};
  int assigned = (c.green = b + 1) - 64 < 0, old = c.red++;
  return assigned + 2 * (c.blue - 32 < 0) + 4 * (m.all - 1 < 0) + 8 * old + 256 * c.red + 512 * --m.small +
         4096 * (m.small = b) + 65536 * (m.flag += a);
}

int through_a_union(int a, int b) {
  union { uint16_t word; struct Color color; } pixel = {b * 77};
  for (int i = 0; i < a; i++) pixel.color.green += pixel.color.red;
  return pixel.word;
}
