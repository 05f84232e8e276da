// RUN: vdc compile %s -t sve --stop-after simplify-vectors -o - | filecheck %s

static const signed char taps[2][2] = {{60, -100}, {2, 3}};

// The columns of the table bound the sum.
// CHECK-LABEL: @from_a_table
// CHECK: svec.ashr {{.*}}xi16>
void from_a_table(long n, long phase, const unsigned char *x, short *restrict y) {
  const signed char *h = taps[phase];
  int first = h[0], second = h[1];
  for (long i = 0; i < n; i++) y[i] = (first * x[i] + second * x[i + 1]) >> 3;
}

// So does what was stored in a local array.
// CHECK-LABEL: @from_an_array
// CHECK: svec.ashr {{.*}}xi16>
void from_an_array(const unsigned char *x, short *restrict y) {
  short middle[101];
  for (long i = 0; i < 101; i++) middle[i] = x[i] - 9;
  for (long i = 0; i < 100; i++) y[i] = (5 * middle[i] + middle[i + 1]) >> 2;
}

// CHECK-LABEL: @escaping
// CHECK: svec.ashr {{.*}}xi32>
void change(short *);
void escaping(const unsigned char *x, short *restrict y) {
  short middle[101];
  for (long i = 0; i < 101; i++) middle[i] = x[i] - 9;
  change(middle);
  for (long i = 0; i < 100; i++) y[i] = (5 * middle[i] + middle[i + 1]) >> 2;
}
