// RUN: xdsl-opt %s -p vd-schedule --split-input-file | filecheck %s

!x = !rv.reg<x>

builtin.module attributes {vd.target = "rvv"} {
  // On an in-order core, a load from another object starts before the first one's result is used.
  // CHECK-LABEL: @apart
  // CHECK-NEXT: rv.ld
  // CHECK-NEXT: rv.ld
  func.func @apart(%p: !x, %q: !x) attributes {vd.form = "selected"} {
    %a = rv.ld %p, offset = 0, object = 0 : x
    %b = rv.mul %a, %a : x
    rv.sd %b, %p, offset = 0, object = 0
    %c = rv.ld %q, offset = 0, object = 1 : x
    %d = rv.mul %c, %c : x
    rv.sd %d, %q, offset = 0, object = 1
    gmir.return
  }

  // So does one from other bytes at the same base.
  // CHECK-LABEL: @other_bytes
  // CHECK-NEXT: rv.ld
  // CHECK-NEXT: rv.ld
  func.func @other_bytes(%p: !x) attributes {vd.form = "selected"} {
    %a = rv.ld %p, offset = 0, bytes = 8 : x
    %b = rv.mul %a, %a : x
    rv.sd %b, %p, offset = 0, bytes = 8
    %c = rv.ld %p, offset = 8, bytes = 8 : x
    %d = rv.mul %c, %c : x
    rv.sd %d, %p, offset = 8, bytes = 8
    gmir.return
  }

  // A load does not pass a store that it may overlap.
  // CHECK-LABEL: @may_overlap
  // CHECK: rv.sd %b
  // CHECK-NEXT: %c = rv.ld
  func.func @may_overlap(%p: !x, %q: !x) attributes {vd.form = "selected"} {
    %a = rv.ld %p, offset = 0 : x
    %b = rv.mul %a, %a : x
    rv.sd %b, %p, offset = 0
    %c = rv.ld %q, offset = 0 : x
    %d = rv.mul %c, %c : x
    rv.sd %d, %q, offset = 0
    gmir.return
  }
}

// -----

builtin.module attributes {vd.target = "sve"} {
  // A core that reorders for itself gets the order of the source.
  // CHECK-LABEL: @out_of_order
  // CHECK-NEXT: a64.ldr
  // CHECK-NEXT: a64.str
  // CHECK-NEXT: a64.ldr
  func.func @out_of_order(%p: !a64.reg<x>, %q: !a64.reg<x>) attributes {vd.form = "selected"} {
    %a = a64.ldr %p, r = x, object = 0 : x
    a64.str %a, %p, r = x, object = 0
    %b = a64.ldr %q, r = x, object = 1 : x
    a64.str %b, %q, r = x, object = 1
    gmir.return
  }
}
