// RUN: xdsl-opt %s -p 'vd-lay-out-frame{target=rvv},vd-finalize' -t vd-asm | filecheck %s

// Scalable slots bring a frame pointer, so that no unwind directive depends on the vector length.
// CHECK-LABEL: scalable:
// CHECK: addi sp, sp, -16
// CHECK-NEXT: .cfi_def_cfa_offset 16
// CHECK-NEXT: sd s0, 0(sp)
// CHECK-NEXT: sd ra, 8(sp)
// CHECK-NEXT: .cfi_offset ra, -8
// CHECK-NEXT: .cfi_offset s0, -16
// CHECK-NEXT: addi s0, sp, 16
// CHECK-NEXT: .cfi_def_cfa s0, 0
// CHECK-NEXT: csrr [[SIZE:\w+]], vlenb
// CHECK-NEXT: slli [[SIZE]], [[SIZE]], 2
// CHECK-NEXT: sub [[END:\w+]], sp, [[SIZE]]
// CHECK: mv sp, [[END]]
// CHECK-NEXT: ld zero, 0(sp)
// CHECK-NEXT: vs4r.v v8, (sp)
// CHECK-NEXT: call g
// CHECK-NEXT: vl4re8.v v12, (sp)
// CHECK-NEXT: addi sp, s0, -16
// CHECK-NEXT: .cfi_def_cfa sp, 16
// CHECK: addi sp, sp, 16
// CHECK-NEXT: .cfi_def_cfa_offset 0
func.func @scalable(%v: !rvv.reg<v8m4>) attributes {vd.form = "allocated"} {
  %slot = gmir.copy %v : !gmir.slot<0>
  gmir.call @g()
  %again = gmir.copy %slot : !rvv.reg<v12m4>
  gmir.return
}

// An offset beyond twelve bits goes through a register.
// CHECK-LABEL: large:
// CHECK: li [[SIZE:\w+]], -4000
// CHECK-NEXT: add sp, sp, [[SIZE]]
// CHECK-NEXT: .cfi_def_cfa_offset 4016
func.func @large() attributes {vd.form = "allocated", vd.local_bytes = 4000 : i64} {
  %local = gmir.stack_address local 0 : !rv.reg<a0>
  gmir.return
}
