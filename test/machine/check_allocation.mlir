// RUN: xdsl-opt %s -p vd-check-allocation --split-input-file --verify-diagnostics | filecheck %s

// Each rule of the checker, broken once.

// CHECK: error: wrong register allocation: a64.neg has a value without a register
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    %b = a64.neg %a, r = x : x
    gmir.return
  }
}

// -----

// z0 and v0 are one register.
// CHECK: error: wrong register allocation: a block defines two values in one place
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<v0>, %b: !sve.reg<z0>) attributes {vd.form = "allocated"} {
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: a64.add reads operand 0 from x0, which does not hold it
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    %b = a64.neg %a, r = x : x0
    %c = a64.add %a, %b, r = x : x1
    gmir.return
  }
}

// -----

// Only the second trip finds it overwritten.
// CHECK: error: wrong register allocation: a64.neg reads operand 0 from x0,
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    gmir.jump ^loop
  ^loop:
    %b = a64.neg %a, r = x : x0
    gmir.jump ^loop
  }
}

// -----

// One of two paths overwrites it.
// CHECK: error: wrong register allocation: a64.mvn reads operand 0 from x0,
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    a64.cb %a, cc = z, r = x, ^side, ^join
  ^side:
    %b = a64.neg %a, r = x : x0
    gmir.jump ^join
  ^join:
    %c = a64.mvn %a, r = x : x1
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: a64.neg reads operand 0 from x0,
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    gmir.call @g()
    %b = a64.neg %a, r = x : x1
    gmir.return
  }
}

// -----

// A call preserves d8, but not the rest of z8.
// CHECK: error: wrong register allocation: sve.rev reads operand 0 from z8,
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !sve.reg<z8>) attributes {vd.form = "allocated"} {
    gmir.call @g()
    %b = sve.rev %a, e = s : z0
    gmir.return
  }
}

// -----

// A vector comparison overwrites the flags.
// CHECK: error: wrong register allocation: a64.cset reads operand 0 from nzcv,
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%f: !a64.reg<nzcv>, %v: !sve.reg<z0>, %m: !sve.reg<p0>) attributes {vd.form = "allocated"} {
    %a = sve.cmp %v, %v, %m, cc = eq, e = s : p1
    %b = a64.cset %f, cc = eq, r = x : x0
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: gmir.copy reads operand 0 from !gmir.slot<0>,
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>, %b: !a64.reg<x1>) attributes {vd.form = "allocated"} {
    %c = gmir.copy %a : !gmir.slot<0>
    %d = gmir.copy %b : !gmir.slot<0>
    %e = gmir.copy %c : !a64.reg<x0>
    gmir.return
  }
}

// -----

// One register of the group is overwritten.
// CHECK: error: wrong register allocation: rvv.vadd.vv reads operand 0 from v8m2,
builtin.module attributes {vd.target = "rvv"} {
  func.func @f(%a: !rvv.reg<v8m2>) attributes {vd.form = "allocated"} {
    %b = rvv.vid.v sew = 32, lanes = 2 : v9
    %c = rvv.vadd.vv %a, %a, sew = 32, lanes = 4 : v10m2
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: a64.neg writes the reserved register x18
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    %b = a64.neg %a, r = x : x18
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: sve.ld1 cannot have p8 as its pg
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>, %m: !sve.reg<p8>) attributes {vd.form = "allocated"} {
    %v = sve.ld1 %m, %a, size = w, e = s : z0
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: rvv.vid.v cannot have v1 as its mask
builtin.module attributes {vd.target = "rvv"} {
  func.func @f(%m: !rvv.reg<v1>) attributes {vd.form = "allocated"} {
    %v = rvv.vid.v mask = %m, sew = 32, lanes = 2 : v2
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: sve.add_imm must overwrite its a
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !sve.reg<z0>) attributes {vd.form = "allocated"} {
    %b = sve.add_imm %a, imm = 1, e = s : z1
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: rvv.vsext.vf2 must not overwrite its a
builtin.module attributes {vd.target = "rvv"} {
  func.func @f(%a: !rvv.reg<v8>) attributes {vd.form = "allocated"} {
    %b = rvv.vsext.vf2 %a, sew = 64, lanes = 2 : v8m2
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: rvv.vid.v must not overwrite its mask
builtin.module attributes {vd.target = "rvv"} {
  func.func @f(%m: !rvv.reg<v0>) attributes {vd.form = "allocated"} {
    %v = rvv.vid.v mask = %m, sew = 32, lanes = 2 : v0
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: sve.ld2 needs its field1 right after the register before it
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%pg: !sve.reg<p0>, %base: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    %a, %b = sve.ld2 %pg, %base, size = w, e = s : z0, z2
    gmir.return
  }
}

// -----

// CHECK: error: wrong register allocation: gmir.copy goes from one spill slot to another
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
    %b = gmir.copy %a : !gmir.slot<0>
    %c = gmir.copy %b : !gmir.slot<1>
    gmir.return
  }
}
