// RUN: xdsl-opt %s -p 'vd-translate{target=sve},vd-select' --split-input-file --verify-diagnostics | filecheck %s
// RUN: xdsl-opt %s -p 'vd-fold-tail{target=sve},vd-translate,vd-select-banks,vd-select' -t vd-asm --split-input-file --verify-diagnostics | filecheck %s --check-prefix LATER

// An error names the pass that was left out.

// CHECK: error: vloop.vector needs vd-fold-tail first
// LATER: error: vd-asm takes final functions, and @f is selected: it needs vd-allocate first
func.func @f(%n: i64) {
  vloop.vector %i, %count, %active = %n until %n lanes [4] attributes {vd.from_zero} {
  }
  func.return
}

// -----

// CHECK: error: gmir.urem needs vd-select-banks first
// LATER: error: no instruction for gmir.urem on i32; it needs vd-legalize first
func.func @f(%x: i32, %y: i32) -> i32 {
  %r = vloop.urem %x, %y : i32
  func.return %r : i32
}
