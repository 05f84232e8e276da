// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// The rules of loops, conditions, exits, calls and globals.

// CHECK: {{^}}belongs in a vloop loop or if
func.func @f() {
  vloop.yield
}

// -----

// CHECK: {{^}}its regions must end in vloop.yield
func.func @f() {
  "vloop.loop"() ({
    "test.termop"() : () -> ()
  }) : () -> ()
  func.return
}

// -----

// CHECK: {{^}}belongs directly in the body of a loop
func.func @f(%c: i1) {
  vloop.loop {
    vloop.if %c {
      vloop.exit if %c
    }
  }
  func.return
}

// -----

// CHECK: {{^}}must give the loop's results
func.func @f(%c: i1, %i: i32) {
  %r = vloop.loop : i64 {
    vloop.exit if %c with %i
  }
  func.return
}

// -----

// CHECK: {{^}}operand 'condition' at position 0 does not verify
func.func @f(%i: i32) {
  vloop.loop {
    vloop.exit if %i
  }
  func.return
}

// -----

// CHECK: {{^}}its body's arguments must match the carried values
func.func @f(%i: i32) {
  "vloop.loop"(%i) ({
    vloop.yield %i
  }) : (i32) -> ()
  func.return
}

// -----

// CHECK: {{^}}its body's arguments must match the carried values
func.func @f(%i: i32) {
  "vloop.for"(%i, %i, %i) ({
    vloop.yield
  }) : (i32, i32, i32) -> ()
  func.return
}

// -----

// CHECK: {{^}}must yield the carried values
func.func @f(%i: i32, %l: i64) {
  vloop.loop carry(%a = %i) {
    vloop.yield %l
  }
  func.return
}

// -----

// CHECK: {{^}}counts in an integer or a pointer
func.func @f(%f: f32) {
  vloop.for %k = %f until %f step %f {}
  func.return
}

// -----

// CHECK: {{^}}counts in an integer or a pointer
func.func @f(%c: i1) {
  vloop.for %k = %c until %c step %c {}
  func.return
}

// -----

// CHECK: {{^}}counts in an integer or a pointer
func.func @f(%v: vector<4xi32>) {
  vloop.for %k = %v until %v step %v {}
  func.return
}

// -----

// CHECK: {{^}}counts in an integer or a pointer
func.func @f(%h: f80) {
  vloop.for %k = %h until %h step %h {}
  func.return
}

// -----

// CHECK: {{^}}its bounds and its index need one type
func.func @f(%i: i32, %l: i64) {
  vloop.for %k = %i until %l step %i {}
  func.return
}

// -----

// CHECK: {{^}}must return the carried values
func.func @f(%i: i32) {
  vloop.for %k = %i until %i step %i carry(%a = %i) {
    vloop.yield %a
  }
  func.return
}

// -----

// CHECK: {{^}}needs a step of type i64
func.func @f(%p: !vloop.ptr<64>, %i: i32) {
  vloop.for %k = %p until %p step %i {}
  func.return
}

// -----

// CHECK: {{^}}its body takes an integer index, a count of that type and a mask
func.func @f(%p: !vloop.ptr<64>) {
  vloop.vector %k, %count, %active = %p until %p lanes 4 {}
  func.return
}

// -----

// CHECK: {{^}}its body takes an integer index
func.func @f(%i: i32) {
  "vloop.vector"(%i, %i) ({
^body(%k: i32, %count: i64, %active: vector<4xi1>):
    vloop.yield
  }) : (i32, i32) -> ()
  func.return
}

// -----

// CHECK: {{^}}its body takes an integer index
func.func @f(%i: i32) {
  "vloop.vector"(%i, %i) ({
^body(%k: i32, %count: i32, %active: i1):
    vloop.yield
  }) : (i32, i32) -> ()
  func.return
}

// -----

// CHECK: {{^}}operand 'condition' at position 0 does not verify
func.func @f(%i: i32) {
  vloop.if %i {}
  func.return
}

// -----

// CHECK: {{^}}its arms take no arguments
func.func @f(%c: i1) {
  "vloop.if"(%c) ({
^arm(%a: i32):
    vloop.yield
  }, {
    vloop.yield
  }) : (i1) -> ()
  func.return
}

// -----

// CHECK: {{^}}must yield its results
func.func @f(%c: i1, %i: i32) {
  %r = vloop.if %c : i32 {
    vloop.yield %i
  }
  func.return
}

// -----

// CHECK: {{^}}extensions needs "signext", "zeroext" or "" for each argument
func.func @f(%i: i32) {
  vloop.call @g(%i) {extensions = []}
  func.return
}

// -----

// CHECK: {{^}}extensions needs "signext", "zeroext" or "" for each argument
func.func @f(%i: i32) {
  vloop.call @g(%i) {extensions = ["sext"]}
  func.return
}

// -----

// CHECK: {{^}}its linkage is one of private, public, weak, external
vloop.global "appending" @g size 4 align 4

// -----

// CHECK: {{^}}its alignment must be a power of two
vloop.global "public" @g size 4 align 3

// -----

// CHECK: {{^}}its contents must be pairs of hex digits
vloop.global "public" @g size 4 align 4 contents "123"

// -----

// CHECK: {{^}}its contents and pointers must fit its size
vloop.global "public" @g size 1 align 1 contents "1234"

// -----

// CHECK: {{^}}its contents and pointers must fit its size
vloop.global "public" @g size 8 align 8 pointers [[8, @g, 0]]

// -----

// CHECK: {{^}}each of its pointers is [offset, @symbol, addend]
vloop.global "public" @g size 8 align 8 pointers [[0, @g]]

// -----

// CHECK: {{^}}@g takes (f32, f32), not (f32)
func.func private @g(f32, f32)
func.func @f(%x: f32, %n: i8) {
  vloop.call @g(%x)
  func.return
}

// -----

// CHECK: {{^}}@g takes (index), not (i8)
func.func private @g(index)
func.func @f(%x: f32, %n: i8) {
  vloop.call @g(%n)
  func.return
}

// -----

// CHECK: {{^}}@g gives (f32), not (i32)
func.func private @g() -> f32
func.func @f(%x: f32, %n: i8) {
  %r = vloop.call @g() : i32
  func.return
}

// -----

// CHECK: {{^}}@g gives (f32), not ()
func.func private @g() -> f32
func.func @f(%x: f32, %n: i8) {
  vloop.call @g()
  func.return
}

// -----

// CHECK: {{^}}@g is no function
vloop.global "private" @g size 8 align 4
func.func @f(%x: f32, %n: i8) {
  vloop.call @g()
  func.return
}

// -----

// CHECK: {{^}}@g is not variadic
func.func @g(%x: f32) {
  func.return
}
func.func @f(%x: f32, %n: i8) {
  vloop.call @g(%x) {named = #builtin.int<0>}
  func.return
}

// -----

// CHECK: {{^}}@g takes its argument 1 as signext
func.func @g(%n: i8 {llvm.signext}) {
  func.return
}
func.func @f(%x: f32, %n: i8) {
  vloop.call @g(%n) {extensions = ["zeroext"]}
  func.return
}

// -----

// CHECK: {{^}}needs a callee, or the address of one as its last operand
func.func @f(%x: f32) {
  vloop.call %x()
  func.return
}
