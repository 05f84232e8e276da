// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve fast_math=true}' | filecheck %s

// A product is the textbook's, without C's search for a lost infinity.
// CHECK-LABEL:   @product
// CHECK-COUNT-4: vloop.fmul
// CHECK-NOT:     vloop.if
func.func @product(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %r = complex.mul %z, %w : complex<f32>
  return %r : complex<f32>
}

// The magnitude of zero comes from noticing that 0 / 0 is a NaN, so no option may rule NaNs out.
// CHECK-LABEL: @magnitude
// CHECK-NOT:   nnan
func.func @magnitude(%z: complex<f32>) -> f32 {
  %r = complex.abs %z : complex<f32>
  return %r : f32
}
