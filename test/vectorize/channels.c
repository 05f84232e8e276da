// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{remarks=true},vd-simplify' 2>&1 | filecheck %s

// CHECK: channels.c:16:{{.*}} outer loop vectorized
// CHECK-NOT: run-time checks
// CHECK: channels.c:29:{{.*}} loop vectorized: {{.*}} inside it

// A pointer that is loaded under a condition cannot lead to `out`, so nothing is checked. Where
// the window is empty for all channels, the sums stay as they were without a select.
// CHECK-LABEL: @depthwise
// CHECK-NOT: svec.select
// CHECK: svec.store
struct layer {
  const int *taps, *start;
};
void depthwise(const struct layer *l, int span, int channels, int *restrict out) {
  for (int c = 0; c < channels; c++) {
    int sum = l->start[c];
    for (int k = 0; k < span; k++) sum ^= l->taps[k * channels + c];
    out[c] = sum;
  }
}

// The frames move inside the channels, where the state stays in a register.
// CHECK-LABEL: @bank
void bank(long frames, long channels, const float *in, float *restrict state, float *restrict out) {
  for (long t = 0; t < frames; t++) {
    const float *x = in + t * channels;
    float *y = out + t * channels;
    for (long c = 0; c < channels; c++) y[c] = state[c] = x[c] + 0.5f * state[c];
  }
}
