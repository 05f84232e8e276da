// RUN: xdsl-opt %s | xdsl-opt | filecheck %s
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | filecheck %s

// Each piece of vloop's syntax survives printing and parsing, in custom and in generic form.

// A float prints in the fewest digits that keep its bits, or as those bits.
func.func @constants() {
  %a = vloop.const -128 : i8
  %b = vloop.const true : i1
  %c = vloop.const 0.1 : f32
  %d = vloop.const -0.0 : f64
  %e = vloop.const 1.0e+300 : f64
  %f = vloop.const 0x7FA00001 : f32
  %g = vloop.const 0 : !vloop.ptr
  %h = vloop.undef : index
  func.return
}
// CHECK: func.func @constants() {
// CHECK-NEXT: %a = vloop.const -128 : i8
// CHECK-NEXT: %b = vloop.const true : i1
// CHECK-NEXT: %c = vloop.const 0.1 : f32
// CHECK-NEXT: %d = vloop.const -0.0 : f64
// CHECK-NEXT: %e = vloop.const 1.0e+300 : f64
// CHECK-NEXT: %f = vloop.const 0x7FA00001 : f32
// CHECK-NEXT: %g = vloop.const 0 : !vloop.ptr
// CHECK-NEXT: %h = vloop.undef : index
// CHECK-NEXT: func.return
// CHECK-NEXT: }

func.func @flags_and_properties(%p: !vloop.ptr<32>, %x: f32) {
  %a = vloop.load %p bits(8) object(2) [signed, volatile] : i32
  %b = vloop.add %a, %a [nsw, nuw] {note = "kept"} : i32
  %c = vloop.fma %x, %x, %x [contract] : f32
  %d = vloop.alloca size(24) align(8) : !vloop.ptr<32>
  %e = vloop.address_of @table : !vloop.ptr<32>
  vloop.store %b, %d
  %f, %g = vloop.call @g(%a, %c) {extensions = ["signext", ""], named = #builtin.int<1>} : i32, f32
  func.return
}
// CHECK: func.func @flags_and_properties(%p: !vloop.ptr<32>, %x: f32) {
// CHECK-NEXT: %a = vloop.load %p bits(8) object(2) [signed, volatile] : i32
// CHECK-NEXT: %b = vloop.add %a, %a [nsw, nuw] {note = "kept"} : i32
// CHECK-NEXT: %c = vloop.fma %x, %x, %x [contract] : f32
// CHECK-NEXT: %d = vloop.alloca size(24) align(8) : !vloop.ptr<32>
// CHECK-NEXT: %e = vloop.address_of @table : !vloop.ptr<32>
// CHECK-NEXT: vloop.store %b, %d
// CHECK-NEXT: %f, %g = vloop.call @g(%a, %c) {extensions = ["signext", ""], named = #builtin.int<1>} : i32, f32
// CHECK-NEXT: func.return
// CHECK-NEXT: }

// A yield without values, and an empty else, stay implicit.
func.func @structure(%n: i32, %c: i1) {
  %sum = vloop.for %i = %n until %n step %n carry(%s = %n) : i32 attributes {note} {
    vloop.exit if %c with %i
    %r = vloop.if %c : i32 {
      vloop.yield %s
    } else {
      vloop.yield %i
    }
    vloop.yield %r
  }
  vloop.loop {
    vloop.if %c {
      vloop.call @g()
    }
    vloop.exit if %c
  }
  vloop.vector %j, %count, %active = %n until %n lanes [4] {
  }
  %last = vloop.vector %k, %taken, %on = %n until %n lanes 8 carry(%t = %n) : i32 {
    vloop.yield %taken
  }
  func.return
}
// CHECK: func.func @structure(%n: i32, %c: i1) {
// CHECK-NEXT: %sum = vloop.for %i = %n until %n step %n carry(%s = %n) : i32 attributes {note} {
// CHECK-NEXT: vloop.exit if %c with %i
// CHECK-NEXT: %r = vloop.if %c : i32 {
// CHECK-NEXT: vloop.yield %s
// CHECK-NEXT: } else {
// CHECK-NEXT: vloop.yield %i
// CHECK-NEXT: }
// CHECK-NEXT: vloop.yield %r
// CHECK-NEXT: }
// CHECK-NEXT: vloop.loop {
// CHECK-NEXT: vloop.if %c {
// CHECK-NEXT: vloop.call @g()
// CHECK-NEXT: }
// CHECK-NEXT: vloop.exit if %c
// CHECK-NEXT: }
// CHECK-NEXT: vloop.vector %j, %count, %active = %n until %n lanes [4] {
// CHECK-NEXT: }
// CHECK-NEXT: %last = vloop.vector %k, %taken, %on = %n until %n lanes 8 carry(%t = %n) : i32 {
// CHECK-NEXT: vloop.yield %taken
// CHECK-NEXT: }
// CHECK-NEXT: func.return
// CHECK-NEXT: }

vloop.global "private" constant @table size 16 : i64 align 8 : i64 contents "01ff" pointers [[8 : i64, @table, 1 : i64]] section ".fast"
vloop.global "external" @outside size 4 : i64 align 4 : i64
// CHECK: vloop.global "private" constant @table size 16 : i64 align 8 : i64 contents "01ff" pointers [[8 : i64, @table, 1 : i64]] section ".fast"
// CHECK-NEXT: vloop.global "external" @outside size 4 : i64 align 4 : i64

vloop.symbol "weak" @maybe
vloop.symbol "public" @twin = @table
// CHECK-NEXT: vloop.symbol "weak" @maybe
// CHECK-NEXT: vloop.symbol "public" @twin = @table
