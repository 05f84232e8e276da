// RUN: xdsl-opt %s -p licm | filecheck %s
// xDSL's licm hoists out of our loops what can neither trap nor see memory change.

// CHECK-LABEL: @nest
// CHECK-NEXT: %square = vloop.mul
// CHECK-NEXT: %all = svec.splat
// CHECK-NEXT: vloop.for
// CHECK-NEXT: vloop.vector
// CHECK-NEXT: vloop.sdiv
// CHECK-NEXT: vloop.load
// CHECK-NEXT: svec.add
func.func @nest(%p: !vloop.ptr<64>, %x: i32, %first: i64, %n: i64) {
  vloop.for %j = %first until %n step %n {
    vloop.vector %i, %count, %active = %first until %n lanes [4] {
      %square = vloop.mul %x, %x : i32
      %all = svec.splat %square : vector<[4]xi32>
      %quotient = vloop.sdiv %x, %square : i32
      %cell = vloop.load %p : i32
      %twice = svec.add %all, %all mask %active : vector<[4]xi32>
      svec.store %twice, %p mask %active
    }
  }
  func.return
}
