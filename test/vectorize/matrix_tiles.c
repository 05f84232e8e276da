// RUN: vdc compile %s -t sve --features i8mm --stop-after vectorize | filecheck %s
// RUN: vdc compile %s -t neon --cpu neoverse-v2 --function product | filecheck %s --check-prefix NEON

// Four rows by four columns of a product of bytes are four tiles, each of two matrix ops.
// CHECK-LABEL: @product
// CHECK-COUNT-8: svec.smma {{.*}} rows(2) columns(2)
// CHECK-NOT: svec.smma
// NEON: smmla
void product(int *restrict c, const signed char *a, const signed char *b) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) {
      int sum = 0;
      for (int k = 0; k < 208; k++) sum += a[i * 208 + k] * b[j * 208 + k];
      c[i * 64 + j] = sum;
    }
}

// In a smaller block, the shuffles would cost more than the matrix ops save.
// CHECK-LABEL: @two_by_two
// CHECK-NOT: svec.smma
// CHECK: svec.sdot
void two_by_two(int *restrict c, const signed char *a, const signed char *b, long n) {
  for (long k = 0; k < n; k++) {
    c[0] += a[k] * b[k], c[1] += a[k] * b[n + k];
    c[2] += a[n + k] * b[k], c[3] += a[n + k] * b[n + k];
  }
}
