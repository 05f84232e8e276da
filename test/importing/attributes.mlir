// RUN: xdsl-opt %s -f vd-mlir -p 'vd-import{target=sve}' | filecheck %s

// A promise stands only beside what we understand.
// CHECK-LABEL: @arguments
// CHECK-SAME: %kept: !vloop.ptr<64> {llvm.noalias, llvm.nonnull}
// CHECK-SAME: %limited: !vloop.ptr<64> {acme.group = 1 : i64}, %denied: !vloop.ptr<64>)
func.func @arguments(%kept: !vloop.ptr {llvm.noalias, llvm.nonnull},
    %limited: !vloop.ptr {llvm.noalias, acme.group = 1}, %denied: !vloop.ptr {llvm.noalias = false}) {
  func.return
}

// CHECK-LABEL: @loops
// CHECK: vloop.for {{.*}} attributes {vd.safe_lanes = 4 : i64} {
// CHECK-NOT: vd.independent
// CHECK-NOT: vd.safe_lanes
// CHECK: func.return
func.func @loops(%a: i64, %b: i64, %c: i64) {
  vloop.for %i = %a until %b step %c attributes {vd.safe_lanes = 4} {}
  vloop.for %i = %a until %b step %c attributes {vd.independent, vd.safelen = 4} {}
  func.return
}

// Upstream's linkage is honored.
// CHECK: func.func @weak() attributes {vd.weak}
func.func @weak() attributes {llvm.linkage = #llvm.linkage<weak>} { func.return }
// CHECK: func.func private @internal() {
func.func @internal() attributes {llvm.linkage = #llvm.linkage<internal>} { func.return }
