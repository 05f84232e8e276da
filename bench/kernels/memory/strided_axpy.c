// BLAS increments: usually 1, but any value is allowed.
// run: CALL(n, BUF(float, n), 1, BUF(float, n), 1)

void strided_axpy(int n, const float *restrict x, int x_step, float *restrict y, int y_step) {
  for (int i = 0; i < n; i++) y[i * y_step] += 2.0f * x[i * x_step];
}
