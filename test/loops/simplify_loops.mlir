// RUN: xdsl-opt %s -p 'vd-simplify{target=sve}' | filecheck %s

!ptr = !vloop.ptr<64>

// An invariant leaves the loop. One that may trap runs only if the loop does.
// CHECK-LABEL: @invariants
// CHECK: vloop.mul %x, %y
// CHECK: vloop.if
// CHECK-NEXT: vloop.sdiv
// CHECK-NEXT: vloop.for
func.func @invariants(%p: !ptr, %n: i64, %x: i8, %y: i8) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  vloop.for %i = %zero until %n step %one {
    %product = vloop.mul %x, %y : i8
    %quotient = vloop.sdiv %product, %y : i8
    %at = vloop.ptradd %p, %i : !ptr
    vloop.store %quotient, %at
  }
  func.return
}

// A sum that is kept in memory moves to a carried value, if the loop runs at all.
// CHECK-LABEL: @cell
// CHECK: vloop.if
// CHECK-NEXT: %[[FIRST:.*]] = vloop.load %sum
// CHECK-NEXT: %[[LAST:.*]] = vloop.for {{.*}} = %[[FIRST]])
// CHECK-NOT: vloop.store
// CHECK: vloop.yield
// CHECK-NEXT: }
// CHECK-NEXT: vloop.store %[[LAST]], %sum
func.func @cell(%sum: !ptr {llvm.noalias}, %p: !ptr, %n: i64) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  vloop.for %i = %zero until %n step %one {
    %at = vloop.ptradd %p, %i : !ptr
    %v = vloop.load %at : i8
    %old = vloop.load %sum : i8
    %new = vloop.add %old, %v : i8
    vloop.store %new, %sum
  }
  func.return
}

// It stays in memory if the other access may touch it.
// CHECK-LABEL: @shared_cell
// CHECK: vloop.for
// CHECK-NOT: }
// CHECK: vloop.store %new, %sum
func.func @shared_cell(%sum: !ptr, %p: !ptr, %n: i64) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  vloop.for %i = %zero until %n step %one {
    %at = vloop.ptradd %p, %i : !ptr
    %v = vloop.load %at : i8
    %old = vloop.load %sum : i8
    %new = vloop.add %old, %v : i8
    vloop.store %new, %sum
  }
  func.return
}

// A loop that walks a pointer to its end becomes a counted loop that carries nothing.
// CHECK-LABEL: @counted
// CHECK-NOT: vloop.loop
// CHECK: vloop.for %[[I:.*]] = %{{\w+}} until %{{\w+}} step %{{\w+}} {
// CHECK-NEXT: %[[AT:.*]] = vloop.ptradd %first, %[[I]]
// CHECK-NEXT: vloop.store %x, %[[AT]]
func.func @counted(%first: !ptr, %end: !ptr, %x: i8) {
  %one = vloop.const 1 : i64
  vloop.loop carry(%p = %first) {
    %done = vloop.eq %p, %end : i1
    vloop.exit if %done
    vloop.store %x, %p
    %next = vloop.ptradd %p, %one : !ptr
    vloop.yield %next
  }
  func.return
}

// A counter that goes up in threes may step over its bound and wrap, so it is not counted.
// CHECK-LABEL: @may_wrap
// CHECK: vloop.loop
func.func @may_wrap(%first: i8, %end: i8) -> i8 {
  %three = vloop.const 3 : i8
  %last = vloop.loop carry(%i = %first) : i8 {
    %done = vloop.ule %end, %i : i1
    vloop.exit if %done with %i
    %next = vloop.add %i, %three : i8
    vloop.yield %next
  }
  func.return %last : i8
}

// The last value of an induction needs no loop.
// CHECK-LABEL: @closed_form
// CHECK-NOT: vloop.for
// CHECK: vloop.mul %n, %step
// CHECK-NOT: vloop.for
func.func @closed_form(%n: i64, %step: i64) -> i64 {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %r = vloop.for %i = %zero until %n step %one carry(%k = %zero) : i64 {
    %next = vloop.add %k, %step : i64
    vloop.yield %next
  }
  func.return %r : i64
}
