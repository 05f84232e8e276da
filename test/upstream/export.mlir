// RUN: vdc compile %s -t sve --optimize size --stop-after simplify-vectors | xdsl-opt -t vd-mlir | filecheck %s

// The function keeps its memrefs, and the vector loop accesses them under a mask.

// CHECK:      func.func @negate(%[[M:.*]]: memref<?xf32> {llvm.noalias}) attributes {llvm.emit_c_interface}
// CHECK:        vector.vscale
// CHECK:        scf.for unsigned
// CHECK:          %[[ACTIVE:.*]] = vector.create_mask
// CHECK:          vector.maskedload %[[M]][{{.*}}], %[[ACTIVE]],
// CHECK-NEXT:     arith.negf {{.*}} : vector<[4]xf32>
// CHECK:          vector.maskedstore %[[M]][{{.*}}], %[[ACTIVE]],
// CHECK-NOT:  llvm
// CHECK-NOT:  func.func
func.func @negate(%m: memref<?xf32> {llvm.noalias}) attributes {llvm.emit_c_interface} {
  linalg.negf ins(%m : memref<?xf32>) outs(%m : memref<?xf32>)
  return
}
