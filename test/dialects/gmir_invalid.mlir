// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// The rules of jumps, branches, returns, stack addresses and unwind directives.

// CHECK: {{^}}must pass the arguments that its destination takes
func.func @f(%gi: !gmir.type<i32>) {
  gmir.jump ^next(%gi)
^next(%a: !gmir.type<i32(gpr)>):
  gmir.return
}

// -----

// CHECK: {{^}}needs an index of type i32 or i64
func.func @f(%gc: !gmir.type<i1>) {
  gmir.switch %gc, ^next, ^next, ^next
^next:
  gmir.return
}

// -----

// CHECK: {{^}}needs three blocks or more, without arguments
func.func @f(%gi: !gmir.type<i32>) {
  gmir.switch %gi, ^next, ^next
^next:
  gmir.return
}

// -----

// CHECK: {{^}}needs a condition of type i1
func.func @f(%gi: !gmir.type<i32>) {
  gmir.branch %gi, ^next, ^next
^next:
  gmir.return
}

// -----

// CHECK: {{^}}operand 'condition' at position 0 does not verify
func.func @f(%c: i1) {
  gmir.branch %c, ^next, ^next
^next:
  gmir.return
}

// -----

// CHECK: {{^}}cannot pass block arguments; go through a block with a jump
func.func @f(%gc: !gmir.type<i1>) {
  gmir.branch %gc, ^next, ^next
^next(%a: !gmir.type<i32>):
  gmir.return
}

// -----

// CHECK: {{^}}must return the results of the function around it
func.func @f(%gi: !gmir.type<i32>) {
  gmir.return %gi
}

// -----

// CHECK: {{^}}extensions needs "signext", "zeroext" or "" for each argument
func.func @f(%gi: !gmir.type<i32>) {
  gmir.call @g(%gi) {extensions = ["", ""]}
  gmir.return
}

// -----

// CHECK: {{^}}its area is one of incoming, outgoing, local
func.func @f() {
  %r = gmir.stack_address heap 0 : p64
  gmir.return
}

// -----

// Nothing can follow a directive into the assembly.
// CHECK: {{^}}holds a directive's name, registers and numbers only
func.func @f() {
  gmir.cfi "def_cfa_offset 16\0Anop"
  gmir.return
}

// -----

// CHECK: {{^}}@g takes (!gmir.type<i32>), not ()
func.func @g(%n: !gmir.type<i32>) {
  gmir.return
}
func.func @f() {
  gmir.call @g()
  gmir.return
}
