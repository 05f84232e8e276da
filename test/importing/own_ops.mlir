// RUN: xdsl-opt %s -p 'vd-import{target=sve}' | filecheck %s
// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-import' | filecheck %s

// Our own ops keep their shape and get the target's types, with upstream ops among them.
// CHECK:      func.func @mixed(%p: !vloop.ptr<64>, %n: i64) {
// CHECK:      vloop.vector %i, %count, %active = %zero until %n lanes [2] {
// CHECK-NEXT:   %twice = vloop.add %i, %i : i64
// CHECK-NEXT:   %v = svec.splat %twice : vector<[2]xi64>
// CHECK-NEXT:   svec.store %v, %p mask %active
func.func @mixed(%p: !vloop.ptr, %n: index) {
  %zero = vloop.const 0 : index
  vloop.vector %i, %count, %active = %zero until %n lanes [2] {
    %twice = arith.addi %i, %i : index
    %v = svec.splat %twice : vector<[2]xindex>
    svec.store %v, %p mask %active
  }
  return
}

// A function that later stages have already taken is left alone.
// CHECK:      func.func @translated
// CHECK-NEXT:   %x = gmir.const 1 : i32
// CHECK-NEXT:   gmir.return %x
func.func @translated() -> i32 {
  %x = gmir.const 1 : i32
  gmir.return %x
}
