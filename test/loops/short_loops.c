// RUN: vdc compile %s -t sve --stop-after reduce-strength -o - | filecheck %s
// RUN: vdc compile %s -t sve --stop-after reduce-strength --optimize size -o - | filecheck %s --check-prefix SIZE

// SIZE-NOT: vd.crc

// A CRC takes a byte at a time, from a table.
// CHECK-LABEL: @crc(
// CHECK:       address_of @vd.crc.
// CHECK:       vloop.for
// CHECK-NOT:   vloop.for
// CHECK-NOT:   vloop.select
// CHECK:       func.return
unsigned crc(const unsigned char *p, long n, unsigned c) {
  for (long i = 0; i < n; i++) {
    c ^= p[i];
    for (int k = 0; k < 8; k++) c = c & 1 ? c >> 1 ^ 0xedb88320 : c >> 1;
  }
  return c;
}

// A polynomial that is not known has no table, and its loop is unrolled.
// CHECK-LABEL:   @any_crc(
// CHECK-NOT:     address_of
// CHECK-COUNT-8: vloop.select
unsigned any_crc(const unsigned char *p, long n, unsigned c, unsigned polynomial) {
  for (long i = 0; i < n; i++) {
    c ^= p[i];
    for (int k = 0; k < 8; k++) c = c & 1 ? c >> 1 ^ polynomial : c >> 1;
  }
  return c;
}

// The rows of the block are loaded once, and those of the frame for each place.
// CHECK-LABEL:   @match(
// CHECK-COUNT-6: svec.load
// CHECK:         vloop.for
// CHECK-COUNT-6: svec.load
// CHECK-NOT:     svec.load
int match(long n, const unsigned char *block, const unsigned char *frame, long pitch) {
  int least = 1 << 30;
  for (long at = 0; at < n; at++) {
    int sum = 0;
    for (int y = 0; y < 6; y++)
      for (int x = 0; x < 16; x++) sum += block[y * pitch + x] * frame[y * pitch + x + 99 * at];
    least = sum < least ? sum : least;
  }
  return least;
}
