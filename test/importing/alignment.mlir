// RUN: xdsl-opt %s -p 'vd-import{target=mve}' | filecheck %s
// RUN: xdsl-opt %s -p 'vd-import{target=avx2}' -t vd-mlir | filecheck %s --check-prefix=OUT

// Where a misaligned access may fault, a scalar moves in parts as wide as its alignment.
// CHECK-LABEL: @scalar
// CHECK: vloop.load {{.*}} : i16
// CHECK: vloop.load {{.*}} : i16
// CHECK-NOT: vloop.load
func.func @scalar(%m: memref<?xf32>, %i: index) -> f32 {
  %x = memref.load %m[%i] {alignment = 2} : memref<?xf32>
  return %x : f32
}

// A vector keeps an alignment that is below its elements' size, also on its way out again.
// CHECK-LABEL: @vectors
// CHECK: svec.load {{.*}} align(1)
// CHECK-NOT: align
// OUT: vector.load {{.*}} {alignment = 1}
func.func @vectors(%m: memref<?xf32>, %i: index) {
  %v = vector.load %m[%i] {alignment = 1} : memref<?xf32>, vector<4xf32>
  vector.store %v, %m[%i] {alignment = 4} : memref<?xf32>, vector<4xf32>
  return
}
