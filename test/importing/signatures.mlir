// RUN: xdsl-opt %s -p 'vd-import{target=sve}' | filecheck %s

// A memref is a pointer, its dynamic sizes, then its dynamic offset and strides.
// CHECK:      func.func @strided(
// CHECK-SAME: %m: !vloop.ptr<64> {llvm.noalias, vd.memref = memref<4x?xf32, strided<[?, 1], offset: ?>>},
// CHECK-SAME: %m_size1: i64 {vd.size}, %m_offset: i64, %m_stride0: i64)
func.func @strided(%m: memref<4x?xf32, strided<[?, 1], offset: ?>> {llvm.noalias}) {
  return
}

// A declaration stays one.
// CHECK: func.func private @outside(!vloop.ptr<64>{{.*}}, i64{{.*}}) -> i64
func.func private @outside(memref<?xi8>) -> index

// A call knows how its callee wants narrow arguments widened, also after a memref's sizes.
// CHECK-LABEL: @caller
// CHECK: vloop.call @callee(%m, %m_size0, %x, %x) {extensions = ["", "", "signext", "zeroext"]}
func.func @caller(%m: memref<?xi8>, %x: i8) {
  func.call @callee(%m, %x, %x) : (memref<?xi8>, i8, i8) -> ()
  return
}
func.func @callee(%m: memref<?xi8>, %s: i8 {llvm.signext}, %u: i8 {llvm.zeroext}) {
  return
}
