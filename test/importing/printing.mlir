// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=mve}' | filecheck %s

// A scalar is one variadic call, with an argument of the width that the format names.
// CHECK-LABEL: @scalar
// CHECK:       %[[WIDE:.*]] = vloop.zext %{{.*}} : i64
// CHECK:       vloop.call @printf(%{{.*}}, %[[WIDE]]) {named = 1
func.func @scalar(%i: index) {
  vector.print %i : index
  return
}

// The rows of vectors share one loop for each type of element, so the code stays small.
// CHECK-LABEL:   @rows
// CHECK-COUNT-2: vloop.call @vector.print.f32
// CHECK:         func.func private @vector.print.f32
// CHECK:         vloop.for
// CHECK-NOT:     func.func
func.func @rows(%v: vector<2x[4]xf32>) {
  vector.print %v : vector<2x[4]xf32>
  return
}
