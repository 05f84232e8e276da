// RUN: xdsl-opt %s -p 'vd-translate{target=sve}' | filecheck %s

!ptr = !vloop.ptr<64>

// A counted loop is skipped if it is empty, and otherwise tests at its bottom.
// CHECK-LABEL: @counted
// CHECK-NEXT: %[[EMPTY:.*]] = gmir.eq %end, %start
// CHECK-NEXT: gmir.branch %[[EMPTY]],
// CHECK: gmir.jump ^[[HEAD:\w+]](%start, %x)
// CHECK-NEXT: ^[[HEAD]](%i: !gmir.type<i64>, %[[SUM:\w+]]: !gmir.type<f32>):
// CHECK-NEXT: %next = gmir.fadd %[[SUM]], %x : f32
// CHECK-NEXT: %[[J:.*]] = gmir.add %i, %step
// CHECK-NEXT: %[[DONE:.*]] = gmir.eq %[[J]], %end
// CHECK-NEXT: gmir.branch %[[DONE]],
// CHECK: gmir.jump ^[[HEAD]](%[[J]], %next)
func.func @counted(%start: i64, %end: i64, %step: i64, %x: f32) -> f32 {
  %r = vloop.for %i = %start until %end step %step carry(%sum = %x) : f32 {
    %next = vloop.fadd %sum, %x : f32
    vloop.yield %next
  }
  func.return %r : f32
}

// The results of a condition are the arguments of the block where its arms meet.
// CHECK-LABEL: @choice
// CHECK-NEXT: gmir.branch %c, ^[[THEN:\w+]], ^[[ELSE:\w+]]
// CHECK-NEXT: ^[[THEN]]:
// CHECK-NEXT: gmir.jump ^[[JOIN:\w+]](%x)
// CHECK-NEXT: ^[[ELSE]]:
// CHECK-NEXT: gmir.jump ^[[JOIN]](%y)
// CHECK-NEXT: ^[[JOIN]](%r: !gmir.type<i32>):
func.func @choice(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = vloop.if %c : i32 {
    vloop.yield %x
  } else {
    vloop.yield %y
  }
  func.return %r : i32
}

// Accesses to arrays that cannot overlap get different numbers, for the scheduler.
// CHECK-LABEL: @objects
// CHECK-NEXT: gmir.load %p object(0) : nxv4f32
// CHECK-NEXT: gmir.store %v, %q object(1)
func.func @objects(%p: !ptr {llvm.noalias}, %q: !ptr {llvm.noalias}) {
  %v = svec.load %p : vector<[4]xf32>
  svec.store %v, %q
  func.return
}
