// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve},vd-simplify,vd-restructure,vd-vectorize{optimize=size}' | filecheck %s

// A loop that upstream has lowered to branches is counted and vectorized again.
// CHECK:     vloop.vector
// CHECK:       svec.store
// CHECK-NOT: vloop.loop
func.func @clear_negatives(%m: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  %x = memref.load %m[%i] : memref<?xi32>
  %negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %negative, ^clear, ^next
^clear:
  memref.store %zero, %m[%i] : memref<?xi32>
  cf.br ^next
^next:
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j : index)
^done:
  return
}
