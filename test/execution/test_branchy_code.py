"""Scalar code as firmware has it: flags, fields in memory, short loops and CRCs."""

import numpy as np
from harness import Call, check_execution

BRANCHES = """
struct reader { int count, total; unsigned char bytes[8]; };
int fields(struct reader *r, int *other, int n) {
  int least = 99;
  for (int i = 0; i < n; i++) {
    _Bool skips = 1;
    int v = i;
    if (r->count & 1) { v = r->total += i; if (v > 20) *other = v & 6; else skips = 0; }
    while (r->count < (i & 7)) r->bytes[r->count & 7] = v, r->count += 3;
    r->count -= 2;
    if (!skips && v < least) least = v;
    r->total ^= i + 1 < n && r->bytes[i & 7] < v ? v : -r->count;
  }
  return least + r->count;
}
int in_place(struct reader *r, int n) { return fields(r, &r->count, n); }
void sort(int *a, int n) {
  for (int i = 1; i < n; i++) {
    int t = a[i], j = i - 1;
    while (j >= 0 && a[j] > t) a[j + 1] = a[j], j--;
    a[j + 1] = t;
  }
}
unsigned multiply(unsigned *r, int n, unsigned by) {
  unsigned carry = 0;
  for (int i = 0; i < n; i++) {
    unsigned long long t = (unsigned long long)r[i] * by + r[i + 1] + carry;
    r[i] = t, carry = t >> 32;
  }
  return carry;
}
"""
SHORT_LOOPS = """
#define CRC(name, type, start, step) type name(const unsigned char *p, int n) { \\
  type c = -1; \\
  while (n--) { unsigned char d = *p++; start; for (int k = 0; k < 8; k++) step; } \\
  return c; }
CRC(rising, unsigned short, c ^= d << 8, c = c & 0x8000 ? c << 1 ^ 0x1021 : c << 1)
CRC(falling, unsigned, c ^= d, c = c >> 1 ^ (0xedb88320 & -(c & 1)))
CRC(beside, unsigned char, , (c = (c ^ d) & 1 ? c >> 1 ^ 0x8c : c >> 1, d >>= 1))
CRC(by_index, unsigned long long, , c = c >> 1 ^ ((c ^ d >> k) & 1) * 0xc96c5795d7870f42 ^ 5)
CRC(by_sign, unsigned, c ^= (unsigned)d << 24, c = (int)c < 0 ? c << 1 ^ 0x4c11db7 : c << 1)
CRC(not_linear, unsigned, c ^= d, c = c & 1 ? (c >> 1) + 0xedb88320 : c >> 1)
int match(int n, const unsigned char *block, const unsigned char *frame, int pitch) {
  int least = 1 << 30;
  for (int at = 0; at < n; at++) {
    int sum = 0;
    for (int y = 0; y < 6; y++)
      for (int x = 0; x < 16; x++) sum += block[y * pitch + x] * frame[y * pitch + x + 3 * at];
    least = sum < least ? sum : least;
  }
  return least;
}
"""
CRCS = ("rising", "falling", "beside", "by_index", "by_sign")


def test_flags_and_fields_keep_their_values_on_every_path(target):
    random, calls = np.random.default_rng(1), []
    for n in (0, 1, 2, 19, 40):
        reader = np.array([n & 3, 0, 0x01020304, 0x30201000], np.int32)
        calls += [
            Call("fields", reader.copy(), np.zeros(1, np.int32), n),
            Call("in_place", reader, n),
            Call("sort", random.integers(-9, 9, n, np.int32), n),
            Call("multiply", np.full(n + 1, 2**32 - 1, np.uint32), n, -1 - n % 2),
        ]
    check_execution(BRANCHES, target, calls, file="c.c")


def test_short_loops_give_the_same_without_their_loops(target):
    data = np.random.default_rng(2).integers(0, 256, 160, np.uint8)
    calls = [Call(name, data, n) for name in (*CRCS, "not_linear") for n in (0, 9)]
    calls += [Call("match", n, data, data[::-1].copy(), 20) for n in (0, 1, 4)]
    assembly = check_execution(SHORT_LOOPS, target, calls, file="c.c").assembly
    assert len({line for line in assembly.splitlines() if line.startswith("vd.crc")}) == len(CRCS)
