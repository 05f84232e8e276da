// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve},vd-simplify' | filecheck %s

// Fixed dimensions are unrolled, and a dimension that is broadcast is read as a scalar.
// CHECK-LABEL: @unrolled
// CHECK-COUNT-2: vloop.load
// CHECK-COUNT-2: svec.store
// CHECK-NOT:     svec.store
func.func @unrolled(%a: memref<2x1xf32>, %b: memref<2x?x1xf32>) {
  %c0 = arith.constant 0 : index
  %pad = ub.poison : f32
  %v = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(i, k) -> (i, 0, k)>} : memref<2x1xf32>, vector<2x[4]x1xf32>
  vector.transfer_write %v, %b[%c0, %c0, %c0] {in_bounds = [true, false, true]} : vector<2x[4]x1xf32>, memref<2x?x1xf32>
  return
}

// The lanes of a product of matrices run along its columns, so nothing moves between lanes.
// CHECK-LABEL: @product
// CHECK-NOT:     {{svec.(extract|insert|reduce|strided)}}
// CHECK:         func.return
func.func @product(%a: memref<1x2xf32>, %b: memref<2x8xf32>, %c: memref<1x8xf32>) {
  %c0 = arith.constant 0 : index
  %pad = ub.poison : f32
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(m, k) -> (m, 0, k)>} : memref<1x2xf32>, vector<1x8x2xf32>
  %y = vector.transfer_read %b[%c0, %c0], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(k, n) -> (0, n, k)>} : memref<2x8xf32>, vector<1x8x2xf32>
  %z = vector.load %c[%c0, %c0] : memref<1x8xf32>, vector<1x8xf32>
  %p = arith.mulf %x, %y : vector<1x8x2xf32>
  %s = vector.multi_reduction <add>, %p, %z [2] : vector<1x8x2xf32> to vector<1x8xf32>
  vector.store %s, %c[%c0, %c0] : memref<1x8xf32>, vector<1x8xf32>
  return
}
