// RUN: xdsl-opt %s -p 'vd-lay-out-frame{target=sve},vd-finalize' -t vd-asm | filecheck %s

// CHECK-LABEL: leaf:
// CHECK-NEXT: .cfi_startproc
// CHECK-NEXT: bti c
// CHECK-NEXT: ret
func.func @leaf() attributes {vd.form = "allocated"} {
  gmir.return
}

// Scalable slots bring a frame pointer, so that no unwind directive depends on the vector length.
// CHECK-LABEL: scalable:
// CHECK: sub sp, sp, #16
// CHECK-NEXT: .cfi_def_cfa_offset 16
// CHECK-NEXT: stp x29, x30, [sp, #0]
// CHECK-NEXT: .cfi_offset x30, -8
// CHECK-NEXT: .cfi_offset x29, -16
// CHECK-NEXT: mov x29, sp
// CHECK-NEXT: .cfi_def_cfa x29, 16
// CHECK-NEXT: addvl sp, sp, #-2
// CHECK-NEXT: str p1, [sp, #8, mul vl]
// CHECK-NEXT: str z1, [sp, #0, mul vl]
// CHECK-NEXT: bl g
// CHECK-NEXT: ldr z2, [sp, #0, mul vl]
// CHECK-NEXT: mov sp, x29
// CHECK-NEXT: .cfi_def_cfa sp, 16
// CHECK-NEXT: ldp x29, x30, [sp, #0]
// CHECK-NEXT: add sp, sp, #16
// CHECK-NEXT: .cfi_def_cfa_offset 0
// CHECK-NEXT: .cfi_restore x30
// CHECK-NEXT: .cfi_restore x29
// CHECK-NEXT: ret
func.func @scalable(%m: !sve.reg<p1>, %v: !sve.reg<z1>) attributes {vd.form = "allocated"} {
  %mask = gmir.copy %m : !gmir.slot<0>
  %vector = gmir.copy %v : !gmir.slot<1>
  gmir.call @g()
  %again = gmir.copy %vector : !sve.reg<z2>
  gmir.return
}

// Writing z8 overwrites d8, which the caller may rely on.
// CHECK-LABEL: preserved:
// CHECK: str d8, [sp, #8]
// CHECK-NEXT: .cfi_offset d8, -8
// CHECK-NEXT: mov z8.s, #0
// CHECK-NEXT: ldr d8, [sp, #8]
func.func @preserved() attributes {vd.form = "allocated"} {
  %v = sve.dup_imm imm = 0, e = s : z8
  gmir.return
}

// The code below an epilogue still has its frame.
// CHECK-LABEL: two_returns:
// CHECK: .cfi_remember_state
// CHECK: b g
// CHECK-NEXT: .L{{.*}}:
// CHECK-NEXT: .cfi_restore_state
// CHECK-NOT: .cfi_remember_state
// CHECK: b h
func.func @two_returns(%c: !a64.reg<x0>) attributes {vd.form = "allocated"} {
  a64.cb %c, cc = z, r = x, ^first, ^second
^first:
  gmir.call @g()
  gmir.call @g()
  gmir.return
^second:
  gmir.call @h()
  gmir.call @h()
  gmir.return
}
