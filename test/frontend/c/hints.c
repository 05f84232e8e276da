// RUN: xdsl-opt %s | filecheck %s

// Only the operations on the way to a reduction's variable may be reordered.
// CHECK-LABEL: @reduction
// CHECK: vloop.loop {{.*}} attributes {vd.independent}
// CHECK:   vloop.fmul %{{\w+}}, %{{\w+}} : f32
// CHECK:   vloop.fadd {{.*}} [reassoc]
float reduction(int n, float *a) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += a[i] * a[i];
  return sum;
}

// Each hint belongs to the next loop alone.
// CHECK-LABEL: @each_loop
// CHECK: vloop.loop {{.*}} attributes {vd.safe_lanes = 8 : i64}
// CHECK: vloop.loop {{.*}} attributes {vd.independent}
// CHECK: vloop.loop {{.*}} attributes {vd.independent}
// CHECK: vloop.loop {{.*}} attributes {vd.scalar}
// CHECK: vloop.loop {{.*}} : i32 {
void each_loop(int n) {
#pragma omp simd safelen(8)
  for (int i = 0; i < n; i++) {}
  _Pragma("GCC ivdep") for (int i = 0; i < n; i++) {}
#pragma clang loop vectorize(assume_safety) interleave(enable)
  for (int i = 0; i < n; i++) {}
#pragma clang loop vectorize(disable)
  for (int i = 0; i < n; i++) {}
  for (int i = 0; i < n; i++) {}
}

// Iterations share the slot of a local array, so they are not independent after all.
// CHECK-LABEL: @private_array
// CHECK-NOT: vd.independent
void private_array(int n, int *a) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int own[2] = {i, n};
    a[i] = own[a[i]];
  }
}

// The permission to reassociate ends with its block.
// CHECK-LABEL: @scoped
// CHECK: vloop.fadd {{.*}} [reassoc]
// CHECK: vloop.fmul %{{\w+}}, %{{\w+}} : f32
float scoped(float x) {
  {
#pragma clang fp reassociate(on)
    x = x + x;
  }
  return x * x;
}
