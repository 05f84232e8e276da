// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve features=i8mm}' | filecheck %s
// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s --check-prefix PLAIN

// A contraction becomes matrix ops where the target's instructions cover it exactly.

// PLAIN-NOT: mma
#product = {
  indexing_maps = [
    affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>
  ],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// CHECK-LABEL: @two_tiles_twice
// CHECK-COUNT-4: svec.smma {{.*}} rows(2) columns(2) : vector<4xi32>
func.func private @two_tiles_twice(%a: vector<2x16xi8>, %b: vector<4x16xi8>, %c: vector<2x4xi32>) -> vector<2x4xi32> {
  %r = vector.contract #product %a, %b, %c : vector<2x16xi8>, vector<4x16xi8> into vector<2x4xi32>
  func.return %r : vector<2x4xi32>
}

// The unsigned factor must come first, so the tiles are transposed.
// CHECK-LABEL: @mixed
// CHECK: svec.usmma
func.func private @mixed(%a: vector<2x8xi8>, %b: vector<2x8xi8>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %x = arith.extsi %a : vector<2x8xi8> to vector<2x8xi32>
  %y = arith.extui %b : vector<2x8xi8> to vector<2x8xi32>
  %r = vector.contract #product %x, %y, %c : vector<2x8xi32>, vector<2x8xi32> into vector<2x2xi32>
  func.return %r : vector<2x2xi32>
}

// CHECK-LABEL: @three_rows
// CHECK-NOT: mma
func.func private @three_rows(%a: vector<3x8xi8>, %b: vector<2x8xi8>, %c: vector<3x2xi32>) -> vector<3x2xi32> {
  %r = vector.contract #product %a, %b, %c : vector<3x8xi8>, vector<2x8xi8> into vector<3x2xi32>
  func.return %r : vector<3x2xi32>
}
