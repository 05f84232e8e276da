// RUN: xdsl-opt %s --split-input-file --verify-diagnostics --parsing-diagnostics | filecheck %s

// Each rule of the instruction dialects, broken once.

// CHECK: {{^}}rv.add: takes the operands a, b
func.func @f(%a: !rv.reg<x>) {
  %b = rv.add %a : x
  gmir.return
}

// -----

// CHECK: {{^}}rv.add: has 1 results
func.func @f(%a: !rv.reg<x>) {
  rv.add %a, %a
  gmir.return
}

// -----

// CHECK: {{^}}rv.b: has 2 successors and no regions
func.func @f(%a: !rv.reg<x>) {
  rv.b %a, %a, cc = eq, ^next
^next:
  gmir.return
}

// -----

// CHECK: {{^}}rv.mv: has 0 successors and no regions
func.func @f(%a: !rv.reg<x>) {
  %b = "rv.mv"(%a) ({}) : (!rv.reg<x>) -> !rv.reg<x>
  gmir.return
}

// -----

// CHECK: {{^}}rv.b: cannot pass block arguments
func.func @f(%a: !rv.reg<x>) {
  rv.b %a, %a, cc = eq, ^next, ^next
^next(%b: !rv.reg<x>):
  gmir.return
}

// -----

// CHECK: {{^}}rv.addi: needs the field imm
func.func @f(%a: !rv.reg<x>) {
  %b = rv.addi %a : x
  gmir.return
}

// -----

// CHECK: {{^}}rv.mv: has no field imm
func.func @f(%a: !rv.reg<x>) {
  %b = rv.mv %a, imm = 1 : x
  gmir.return
}

// -----

// A field is a number, a word, a symbol or a register.
// CHECK: {{^}}rv.li: has no field imm
func.func @f() {
  %a = "rv.li"() <{imm = 1.5 : f32}> : () -> !rv.reg<x>
  gmir.return
}

// -----

// CHECK: {{^}}rv.li: its field imm must be a plain word
func.func @f() {
  %a = rv.li imm = "1;ecall" : x
  gmir.return
}

// -----

// CHECK: {{^}}rv.mv: a must be a register of class x
func.func @f(%a: i64) {
  %b = rv.mv %a : x
  gmir.return
}

// -----

// CHECK: {{^}}rv.mv: d must be a register of class x
func.func @f(%a: !rv.reg<x>) {
  %b = rv.mv %a : f
  gmir.return
}

// -----

// CHECK: {{^}}rv.mv: a must be a register of class x
func.func @f() {
  rv.mv d = a0, a = fa0
  gmir.return
}

// -----

// CHECK: {{^}}rv.li: d must be a value or one particular register
func.func @f() {
  "rv.li"() <{d = !rv.reg<x>, imm = #builtin.int<1>}> : () -> ()
  gmir.return
}

// -----

// CHECK: {{^}}rvv.vid.v: sew must be 8, 16, 32 or 64
func.func @f() {
  %a = rvv.vid.v sew = 24, lanes = 1 : m1
  gmir.return
}

// -----

// CHECK: {{^}}rvv.vid.v: lanes must be a power of two
func.func @f() {
  %a = rvv.vid.v sew = 8, lanes = 3 : m1
  gmir.return
}

// -----

// CHECK: {{^}}rvv.vid.v: lanes must be a power of two, and fill at most 8 registers
func.func @f() {
  %a = rvv.vid.v sew = 64, lanes = 16 : m8
  gmir.return
}

// -----

// CHECK: rv.mv has no slot for one of these values
func.func @f(%a: !rv.reg<x>) {
  %b = rv.mv %a, %a : x
  gmir.return
}

// -----

// CHECK: expected a register or a register class
func.func @f(%a: !rv.reg<x>) {
  %b = rv.mv %a : z0
  gmir.return
}

// -----

// A group starts at a multiple of its size.
// CHECK: rvv.reg has no register or class 'v1m2'
func.func @f(%a: !rvv.reg<v1m2>) {
  gmir.return
}

// -----

// CHECK: {{^}}a64.mov_imm: its field imm cannot be a register
func.func @f() {
  %r = a64.mov_imm imm = x1, r = x : x
  func.return
}
