// RUN: xdsl-opt %s -p dce | filecheck %s
// xDSL's dce drops what has no effect.

// CHECK-LABEL: @accesses
// CHECK-NEXT: vloop.load %p [volatile]
// CHECK-NEXT: vloop.store
// CHECK-NEXT: return
func.func @accesses(%p: !vloop.ptr<64>, %x: i32) {
  %place = vloop.alloca size(4) align(4) : !vloop.ptr<64>
  %vector = svec.load %place : vector<4xi8>
  %quotient = vloop.sdiv %x, %x : i32
  %device = vloop.load %p [volatile] : i16
  vloop.store %x, %p
  func.return
}

// A counted loop ends. Another may not, and its exit has no result to keep it.
// CHECK-LABEL: @loops
// CHECK-NEXT: vloop.loop
// CHECK-NEXT: vloop.exit if %c
func.func @loops(%p: !vloop.ptr<64>, %n: i64, %c: i1) {
  vloop.for %i = %n until %n step %n {
    %done = vloop.load %p : i8
    vloop.exit if %c
  }
  vloop.loop {
    vloop.exit if %c
  }
  func.return
}

// Out of SSA form, an instruction has no results, but writes a register.
// CHECK-LABEL: @instructions
// CHECK-NEXT: rv.li d = a0, imm = 2
func.func @instructions() {
  %unused = rv.li imm = 1 : x
  rv.li d = a0, imm = 2
  rv.ret
}
