// RUN: xdsl-opt %s -p vd-legalize --split-input-file --verify-diagnostics | filecheck %s

// A pass that runs alone refuses IR that verifies but that it cannot rely on.

// CHECK: error: no target
func.func @f() {
  gmir.return
}

// -----

// CHECK: error: unknown target 'z80'
builtin.module attributes {vd.target = "z80"} {
  func.func @f() {
    gmir.return
  }
}

// -----

// CHECK: error: 'early' is no value of vd.form
builtin.module attributes {vd.target = "sve"} {
  func.func @f() attributes {vd.form = "early"} {
    gmir.return
  }
}

// -----

// CHECK: error: vd-legalize takes generic functions, and @f is structured: it needs vd-translate first
builtin.module attributes {vd.target = "sve"} {
  func.func @f() {
    func.return
  }
}

// -----

// The error is at the op, where that has a location.
// CHECK: k.c:3:7: error: in the structured function @f, arith.addi has no place; it needs vd-import first
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: i32) {
    %b = "arith.addi"(%a, %a) : (i32, i32) -> i32 loc("k.c":3:7)
    func.return
  }
}

// -----

// CHECK: error: in the structured function @f, the type index has no place
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: index) {
    func.return
  }
}

// -----

// CHECK: error: in the structured function @f, there is more than one block
builtin.module attributes {vd.target = "sve"} {
  func.func @f() {
    func.return
  ^other:
    func.return
  }
}

// -----

// CHECK: error: in the generic function @f, vloop.const has no place
builtin.module attributes {vd.target = "sve"} {
  func.func @f() {
    %a = vloop.const 1 : i32
    gmir.return
  }
}

// -----

// CHECK: error: in the generic function @f, the type !gmir.type<p32> has no place
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !gmir.type<p32>) {
    gmir.return
  }
}

// -----

// CHECK: error: in the generic function @f, the index of gmir.switch must have 64 bits
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !gmir.type<i32>) {
    gmir.switch %a, ^next, ^next, ^next
  ^next:
    gmir.return
  }
}

// -----

// CHECK: error: in the generic function @f, an address has 64 bits, so i32 has no place
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !gmir.type<i32>) {
    %b = gmir.load %a : i32
    gmir.return
  }
}

// -----

// CHECK: error: in the generic function @f, a branch goes to the entry block
builtin.module attributes {vd.target = "sve"} {
  "func.func"() <{sym_name = "f", function_type = () -> ()}> ({
  ^entry:
    gmir.jump ^entry
  }) : () -> ()
}

// -----

// CHECK: error: in @f, gmir.add uses a value whose definition does not dominate it
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !gmir.type<i64>, %c: !gmir.type<i1>) {
    gmir.branch %c, ^one, ^other
  ^one:
    %b = gmir.add %a, %a : i64
    gmir.return
  ^other:
    %d = gmir.add %b, %b : i64
    gmir.return
  }
}

// -----

// CHECK: error: in the selected function @f, rv.li has no place
builtin.module attributes {vd.target = "sve"} {
  func.func @f() attributes {vd.form = "selected"} {
    %a = rv.li imm = 1 : x
    gmir.return
  }
}

// -----

// CHECK: error: in the selected function @f, a block cannot be reached
builtin.module attributes {vd.target = "sve"} {
  func.func @f() attributes {vd.form = "selected"} {
    gmir.return
  ^other:
    gmir.return
  }
}

// -----

// CHECK: error: in the selected function @f, a copy must stay within one register file
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "selected"} {
    %b = gmir.copy %a : !sve.reg<z>
    gmir.return
  }
}

// -----

// CHECK: error: in the selected function @f, a value of class flags cannot be copied
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<nzcv>) attributes {vd.form = "selected"} {
    %b = gmir.copy %a : !a64.reg<flags>
    gmir.return
  }
}

// -----

// CHECK: error: in the selected function @f, gmir.call must name its registers
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x>) attributes {vd.form = "selected"} {
    gmir.call @g(%a)
    gmir.return
  }
}

// -----

// CHECK: error: in the framed function @f, the type !a64.reg<x0> has no place
builtin.module attributes {vd.target = "sve"} {
  func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "framed"} {
    a64.ret
  }
}

// -----

// CHECK: error: in the framed function @f, a64.b_if has no condition 'maybe'
builtin.module attributes {vd.target = "sve"} {
  func.func @f() attributes {vd.form = "framed"} {
    a64.b_if flags = nzcv, cc = maybe, ^next, ^next
  ^next:
    a64.ret
  }
}

// -----

// CHECK: error: in the final function @f, a64.b_if must fall through to the next block
builtin.module attributes {vd.target = "sve"} {
  func.func @f() attributes {vd.form = "final"} {
    a64.b_if flags = nzcv, cc = eq, ^one, ^other
  ^one:
    a64.ret
  ^other:
    a64.ret
  }
}
