// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s

// LLVM's matrices are column-major: the transpose of 2 by 3 starts with the lanes 0, 2 and 4.
// CHECK-LABEL: @transpose
// CHECK:       vloop.const 0
// CHECK:       vloop.const 2
// CHECK:       vloop.const 4
// CHECK:       vloop.const 1
func.func @transpose(%v: vector<6xf32>) -> vector<6xf32> {
  %r = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> into vector<6xf32>
  return %r : vector<6xf32>
}

// Each product is rounded before it is added.
// CHECK-LABEL:   @multiply
// CHECK-COUNT-2: svec.fmul
// CHECK-NEXT:    svec.fadd
func.func @multiply(%a: vector<4xf32>, %b: vector<2xf32>) -> vector<2xf32> {
  %r = llvm.intr.matrix.multiply %a, %b {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 1 : i32} : (vector<4xf32>, vector<2xf32>) -> vector<2xf32>
  return %r : vector<2xf32>
}
