// The textbook order, on variable-length array parameters.
// run: size_t w = n + !n; CALL(4, w, 6, (void *)BUF(float, 24), (void *)BUF(float, 6 * w), (void *)BUF(float, 4 * w))

void matmul_ijk(int m, int n, int p, const float a[restrict m][p], const float b[restrict p][n], float c[restrict m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0.0f;
      for (int k = 0; k < p; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
