// A constant trip count that is no multiple of any vector length.
// run: CALL(BUF(float, 7), BUF(float, 7))

void seven_elements(const float *restrict a, float *restrict b) {
  for (int i = 0; i < 7; i++) b[i] = a[i] * b[i] + 1.0f;
}
