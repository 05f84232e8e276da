// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s

// A lane that is off must not divide by its divisor, which may be zero.
// CHECK-LABEL: @division
// CHECK:       %[[SAFE:.*]] = svec.select %m, %y, %{{.*}}
// CHECK:       %[[Q:.*]] = svec.sdiv %x, %[[SAFE]]
// CHECK:       svec.select %m, %[[Q]], %other
func.func @division(%m: vector<4xi1>, %x: vector<4xi32>, %y: vector<4xi32>, %other: vector<4xi32>) -> vector<4xi32> {
  %r = vector.mask %m, %other { arith.divsi %x, %y : vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %r : vector<4xi32>
}

// The padding is for lanes past the end, and the pass-through value for lanes that are off.
// CHECK-LABEL: @read
// CHECK:       %[[READ:.*]] = svec.load
// CHECK:       svec.select %m, %[[READ]], %other
func.func @read(%m: vector<4xi1>, %a: memref<?xf32>, %i: index, %pad: f32, %other: vector<4xf32>) -> vector<4xf32> {
  %r = vector.mask %m, %other { vector.transfer_read %a[%i], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %r : vector<4xf32>
}
