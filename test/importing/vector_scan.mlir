// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s

// Integers in eight lanes take three steps.
// CHECK-LABEL:   @integers
// CHECK-COUNT-3: svec.splice
// CHECK-NOT:     svec.splice
func.func @integers(%v: vector<8xi32>, %s: vector<i32>) -> vector<8xi32> {
  %r:2 = vector.scan <add>, %v, %s {inclusive = true, reduction_dim = 0} : vector<8xi32>, vector<i32>
  return %r#0 : vector<8xi32>
}

// Floats are added in order, since another order would round differently.
// CHECK-LABEL: @floats
// CHECK:       vloop.for
// CHECK:       vloop.fadd
func.func @floats(%v: vector<8xf32>, %s: vector<f32>) -> vector<8xf32> {
  %r:2 = vector.scan <add>, %v, %s {inclusive = true, reduction_dim = 0} : vector<8xf32>, vector<f32>
  return %r#0 : vector<8xf32>
}
