// RUN: xdsl-opt %s -f 'c{target=mve}' -p 'vd-import{target=mve},vd-simplify,vd-restructure' | filecheck %s
#include <stdint.h>

// A loop runs only the iterations that pass its guard.
// CHECK-LABEL: @clipped
// CHECK-NOT: vloop.if
// CHECK: vloop.for
// CHECK-NOT: vloop.if
// CHECK: func.return
int clipped(const int *x, int from, int taps, int n) {
  int sum = 0;
  for (int k = 0; k < taps; k++)
    if (from + k >= 0 && from + k < n) sum += x[from + k];
  return sum;
}

// A sum that may wrap could pass the guard in two places, so the guard stays.
// CHECK-LABEL: @may_wrap
// CHECK: vloop.for
// CHECK: vloop.if
int may_wrap(const int *x, unsigned from, unsigned taps, unsigned n) {
  int sum = 0;
  for (unsigned k = 0; k < taps; k++)
    if (from + k < n) sum += x[from + k];
  return sum;
}

// Past the border, the index needs no clamp.
// CHECK-LABEL: @borders
// CHECK: vloop.for {{.*}}vd.scalar
// CHECK: vloop.select
// CHECK: vloop.store
// CHECK: vloop.for
// CHECK-NOT: vloop.select
// CHECK: vloop.store
void borders(const int *x, int *restrict y, int n, int taps) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < taps; k++) sum += x[i - k > 0 ? i - k : 0];
    y[i] = sum;
  }
}

// A row's start that is kept in 16 bits is affine in the version where it does not wrap.
// CHECK-LABEL: @short_subscript
// CHECK: vloop.if
// CHECK-NOT: i16
// CHECK: } else {
// CHECK: vloop.zext
void short_subscript(const int *x, int *restrict y, int rows, uint16_t width) {
  uint16_t start = 0;
  for (int r = 0; r < rows; r++, start += width)
    for (int c = 0; c < width; c++) y[c] += x[start + c];
}

// One test that neither counter starts from zero makes both loops counted ones.
// CHECK-LABEL: @tests_last
// CHECK: vloop.if
// CHECK-COUNT-2: vloop.for
// CHECK: } else {
// CHECK-COUNT-2: vloop.loop
void tests_last(int *y, unsigned rows, unsigned width) {
  do {
    unsigned c = width;
    do y[c] += rows;
    while (--c);
  } while (--rows);
}

// So does a test that an unsigned counter cannot step over its bound.
// CHECK-LABEL: @by_spans
// CHECK: vloop.if
// CHECK-COUNT-2: vloop.for
// CHECK: } else {
// CHECK: vloop.loop
void by_spans(int *y, unsigned n, unsigned span) {
  for (unsigned at = 0; at < n; at += span)
    for (unsigned k = 0; k < span / 2; k++) y[at + k] += y[at + k + span / 2];
}

// The size is read once for the whole nest, if its stores miss it.
// CHECK-LABEL: @size_in_memory
// CHECK: vloop.load %width
// CHECK: vloop.for
// CHECK-NOT: vloop.load
// CHECK: vloop.store
void size_in_memory(const uint8_t *width, uint8_t *y, int rows) {
  for (int r = 0; r < rows; r++)
    for (int c = *width; c > 0; c--) *y++ = c * *width;
}

// A field that is only read under a condition is readable if those around it are.
// CHECK-LABEL: @field_between
// CHECK-COUNT-3: vloop.load
// CHECK: vloop.for
// CHECK: vloop.for
// CHECK: vloop.load {{.*}} : i8
// CHECK-NOT: vloop.load
// CHECK: vloop.store
struct shape { int rows, pitch, taps; };
void field_between(const struct shape *s, const int8_t *x, int8_t *y) {
  for (int r = 0; r < s->rows; r++) {
    int sum = 0, taps = s->taps;
    for (int k = 0; k < taps; k++)
      if (k & r) sum += x[k + s->pitch];
    y[r] = sum;
  }
}

// The passes of an FFT run their inner loop equally often, which one test shows.
// CHECK-LABEL: @equal_counts
// CHECK: vloop.eq
// CHECK: vloop.for
// CHECK-NOT: vloop.udiv
// CHECK: } else {
// CHECK: vloop.udiv
void equal_counts(int *y, int n, int half) {
  for (int k = 0; k < half; k++)
    for (int i = k; i < n; i += 2 * half) y[i] += y[i + half];
}

// A pointer that is set afresh for each next iteration is an induction.
// CHECK-LABEL: @set_afresh
// CHECK-NOT: carry
// CHECK: func.return
void set_afresh(const int *x, int *restrict y, int n) {
  const int *p = x;
  for (int i = 0; i < n; i++) y[i] = *p, p = x + i + 1;
}

// So is one that moves unless it is null.
// CHECK-LABEL: @optional
// CHECK-NOT: carry
// CHECK: func.return
void optional(const int *bias, int *restrict y, int n) {
  for (int i = 0; i < n; i++) y[i] = bias ? *bias++ : 7;
}
