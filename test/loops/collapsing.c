// RUN: vdc compile %s -t mve --stop-after restructure -o - | filecheck %s

// CHECK-LABEL: @dense
// CHECK: vloop.for
// CHECK-NOT: vloop.for
void dense(int planes, int rows, int width, const short *x, short *restrict y) {
  for (int p = 0; p < planes; p++)
    for (int r = 0; r < rows; r++)
      for (int c = 0; c < width; c++) y[(p * rows + r) * width + c] = x[(p * rows + r) * width + c] + 1;
}

// CHECK-LABEL: @with_gaps
// CHECK-COUNT-2: vloop.for
void with_gaps(int rows, int width, short *y) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < width; c++) y[r * (width + 1) + c] += 1;
}

// CHECK-LABEL: @with_the_column
// CHECK-COUNT-2: vloop.for
void with_the_column(int rows, int width, short *y) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < width; c++) y[r * width + c] += c;
}
