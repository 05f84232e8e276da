// RUN: vdc compile %s -t sve | filecheck %s

// A load zeroes its inactive lanes, so padding with zero needs no select.
// CHECK:     ld1w
// CHECK-NOT: sel
// CHECK:     st1w
func.func @pad(%from: memref<?xf32>, %to: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %v = vector.transfer_read %from[%c0], %zero : memref<?xf32>, vector<[4]xf32>
  vector.store %v, %to[%c0] : memref<?xf32>, vector<[4]xf32>
  return
}
