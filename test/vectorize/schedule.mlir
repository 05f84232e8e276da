// RUN: xdsl-opt %s -p 'vd-import{target=avx2},vd-simplify,vd-vectorize{remarks=true}' 2>&1 | filecheck %s

// CHECK: remark: loop vectorized: 2 x 4 lanes, then 1 x 4 lanes, then scalar code
// CHECK: remark: outer loop vectorized: 8 lanes with the tail folded, for 2 iterations of

// A schedule on an upstream loop is obeyed, and does not stay in the IR.
// CHECK-LABEL: @narrow
// CHECK-NOT: vd.schedule
// CHECK: svec.store {{.*}}
func.func @narrow(%x: memref<?xf32>, %n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.store %v, %x[%i] : memref<?xf32>
  } {vd.schedule = "parts(2 x 4, 1 x 4, scalar)"}
  return
}

// On a linalg op it names the loops that the op stands for.
// CHECK-LABEL: @product
// CHECK-NOT: vd.schedule
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul {vd.schedule = "jam(0, 2) vectorize(1) parts(8)"}
    ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
