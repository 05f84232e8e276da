// RUN: vdc compile %s -t sve --vectorize always --stop-after vectorize -o - | filecheck %s

// No pointer in memory leads to what `restrict` has, so they are the addresses of a gather.
// CHECK-LABEL: @gathered
// CHECK: svec.gather
void gathered(float *restrict out, float *const *from, long n) {
  for (long i = 0; i < n; i++) out[i] = *from[i];
}

// CHECK-LABEL: @scattered
// CHECK: svec.scatter
void scattered(float **restrict to, const float *restrict x, long n) {
  for (long i = 0; i < n; i++) *to[i] = x[i];
}

// Unless the function itself has put one there, or handed it on.
// CHECK-LABEL: @stored_first
// CHECK-NOT: svec.gather
void keep(float *);
void stored_first(float *restrict out, float **from, long n) {
  from[5] = out + 4;
  for (long i = 0; i < n; i++) out[i] = *from[i];
}
void handed_on(float *restrict out, float **from, long n) {
  keep(out);
  for (long i = 0; i < n; i++) out[i] = *from[i];
}
