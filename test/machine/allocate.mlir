// RUN: xdsl-opt %s -p vd-allocate,vd-check-allocation --split-input-file --verify-diagnostics | filecheck %s

!x0 = !a64.reg<x0>
!x1 = !a64.reg<x1>

builtin.module attributes {vd.target = "sve"} {
  // Values stay in the registers that they arrive and leave in.
  // CHECK-LABEL: @no_copies
  // CHECK-NEXT: a64.add {{.*}} : x0
  // CHECK-NEXT: gmir.return
  func.func @no_copies(%a: !x0, %b: !x1) -> !x0 attributes {vd.form = "selected"} {
    %first = gmir.copy %a : !a64.reg<x>
    %second = gmir.copy %b : !a64.reg<x>
    %sum = a64.add %first, %second, r = x : x
    %r = gmir.copy %sum : !x0
    gmir.return %r
  }

  // An instruction that overwrites an operand is turned round to overwrite the one that dies.
  // CHECK-LABEL: @reversed
  // CHECK-NOT: gmir.copy
  // CHECK: sve.sdivr_m %dies, %lives,
  func.func @reversed(%p: !x0) attributes {vd.form = "selected"} {
    %all = sve.ptrue e = s : p
    %lives = sve.ld1 %all, %p, size = w, e = s : z
    %dies = sve.ld1 %all, %p, size = w, e = s, vectors = 1 : z
    %r = sve.sdiv_m %lives, %dies, %all, e = s : z
    sve.st1 %r, %all, %p, size = w, e = s
    sve.st1 %lives, %all, %p, size = w, e = s
    gmir.return
  }

  // Not if its inactive lanes matter: then the operand that lives on is copied.
  // CHECK-LABEL: @kept_lanes
  // CHECK: %[[COPY:.*]] = gmir.copy %lives
  // CHECK-NEXT: sve.sdiv_m %[[COPY]], %dies,
  func.func @kept_lanes(%p: !x0) attributes {vd.form = "selected"} {
    %all = sve.ptrue e = s : p
    %lives = sve.ld1 %all, %p, size = w, e = s : z
    %dies = sve.ld1 %all, %p, size = w, e = s, vectors = 1 : z
    %r = sve.sdiv_m %lives, %dies, %all, e = s, keep = 1 : z
    sve.st1 %r, %all, %p, size = w, e = s
    sve.st1 %lives, %all, %p, size = w, e = s
    gmir.return
  }

  // Over a call an integer gets a preserved register, a vector is spilled, and a constant is made again.
  // CHECK-LABEL: @over_a_call
  // CHECK: gmir.copy %p : !a64.reg<x{{19|2[0-8]}}>
  // CHECK: %[[SLOT:.*]] = gmir.copy %v : !gmir.slot<0>
  // CHECK-NEXT: gmir.call @g
  // CHECK-DAG: gmir.copy %[[SLOT]] : !sve.reg<z{{[0-9]+}}>
  // CHECK-DAG: sve.ptrue
  // CHECK: sve.st1
  func.func @over_a_call(%p: !x0) attributes {vd.form = "selected"} {
    %base = gmir.copy %p : !a64.reg<x>
    %all = sve.ptrue e = s : p
    %v = sve.ld1 %all, %base, size = w, e = s : z
    gmir.call @g()
    sve.st1 %v, %all, %base, size = w, e = s
    gmir.return
  }
}

// -----

builtin.module attributes {vd.target = "rvv"} {
  // A mask is made in v0, and a widening result keeps off its operand.
  // CHECK-LABEL: @constraints
  // CHECK-NEXT: %narrow = rvv.vle {{.*}} : v[[NARROW:[0-9]+]]{{$}}
  // CHECK-NEXT: rvv.vmsne.vi {{.*}} : v0{{$}}
  // CHECK-NOT: : v[[NARROW]]m2
  // CHECK: rvv.vse
  func.func @constraints(%p: !rv.reg<a0>) attributes {vd.form = "selected"} {
    %narrow = rvv.vle %p, sew = 32, lanes = 2 : m1
    %m = rvv.vmsne.vi %narrow, imm = 0, sew = 32, lanes = 2 : m1
    %wide = rvv.vsext.vf2 %narrow, sew = 64, lanes = 2 : m2
    rvv.vse %wide, %p, mask = %m, sew = 64, lanes = 2
    gmir.return
  }

  // Four groups of eight fit, so one of five is spilled.
  // CHECK-LABEL: @pressure
  // CHECK: : !gmir.slot<0>
  // CHECK-NOT: !gmir.slot<2>
  func.func @pressure(%p: !rv.reg<a0>) attributes {vd.form = "selected"} {
    %a = rvv.vle %p, sew = 8, lanes = 64 : m8
    %b = rvv.vle %p, sew = 8, lanes = 64 : m8
    %c = rvv.vle %p, sew = 8, lanes = 64 : m8
    %d = rvv.vle %p, sew = 8, lanes = 64 : m8
    %e = rvv.vle %p, sew = 8, lanes = 64 : m8
    rvv.vse %e, %p, sew = 8, lanes = 64
    rvv.vse %d, %p, sew = 8, lanes = 64
    rvv.vse %c, %p, sew = 8, lanes = 64
    rvv.vse %b, %p, sew = 8, lanes = 64
    rvv.vse %a, %p, sew = 8, lanes = 64
    gmir.return
  }
}

// -----

// There is one flags register, and it cannot be spilled.
// CHECK: error: too many values of class flags are needed at once
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "selected"} {
    %first = a64.cmp_imm %a, imm = 1, r = x : flags
    %second = a64.cmp_imm %a, imm = 2, r = x : flags
    %b = a64.cset %first, cc = eq, r = x : x
    %c = a64.cset %second, cc = eq, r = x : x
    gmir.return
  }
}
