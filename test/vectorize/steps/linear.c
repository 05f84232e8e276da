// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The weights and the scale of a trip come from the powers, by its count.
// CHECK-LABEL: after 'polynomial'
// CHECK: svec.permute
// CHECK: svec.extract
// CHECK-NOT: svec.reduce
// CHECK: vloop.yield
unsigned hash(long n, const unsigned *x, unsigned h) {
#pragma vd schedule parts([4])
  for (long i = 0; i < n; i++) h = h * 31 + x[i];
  return h;
}

// No lane needs the running total, so there is no scan.
// CHECK-LABEL: after 'sum of sums'
// CHECK-NOT: svec.permute
// CHECK: vloop.yield
unsigned checksum(long n, const unsigned *x, unsigned low, unsigned high) {
#pragma vd schedule parts([4])
  for (long i = 0; i < n; i++) high += low += x[i];
  return high ^ low;
}

// A value that is also stored is needed in each lane.
// CHECK: loop not vectorized: each iteration needs 'h'
void stored(long n, const unsigned *x, unsigned h, unsigned *restrict y) {
  for (long i = 0; i < n; i++) y[i] = h = h * 31 + x[i];
}

// Bytes stay bytes: one dot product adds them up, and another weighs them by their lanes.
// CHECK-LABEL: after 'sum of sums'
// CHECK-COUNT-2: svec.udot
unsigned of_bytes(long n, const unsigned char *x, unsigned low, unsigned high) {
#pragma vd schedule parts([16])
  for (long i = 0; i < n; i++) high += low += x[i];
  return high ^ low;
}
