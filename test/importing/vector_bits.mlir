// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve},vd-simplify' | filecheck %s

// Elements of one width stay in their lanes.
// CHECK-LABEL: @same_width
// CHECK-NEXT:  svec.bitcast
// CHECK-NEXT:  func.return
func.func @same_width(%v: vector<[4]xf32>) -> vector<[4]xui32> {
  %r = vector.bitcast %v : vector<[4]xf32> to vector<[4]xui32>
  return %r : vector<[4]xui32>
}

// A mask has the bits that it has in memory.
// CHECK-LABEL: @mask
// CHECK:       svec.store_mask
// CHECK-NEXT:  svec.load {{.*}} : vector<[1]xi16>
func.func @mask(%m: vector<[16]xi1>) -> vector<[1]xi16> {
  %r = vector.bitcast %m : vector<[16]xi1> to vector<[1]xi16>
  return %r : vector<[1]xi16>
}

// A sum may leave anything above an i4. Only the op that reads those bits pays for clearing them.
// CHECK-LABEL: @odd_width
// CHECK:       %[[SUM:.*]] = vloop.add %x, %y : i8
// CHECK-NOT:   vloop.ashr
// CHECK:       vloop.and
func.func @odd_width(%x: i4, %y: i4) -> i32 {
  %sum = arith.addi %x, %y overflow<nuw> : i4
  %r = arith.extui %sum : i4 to i32
  return %r : i32
}
