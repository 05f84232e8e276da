// A condition: if (x[i] > limit) y[i] = x[i]. It becomes the mask of the store.
//   vdc run examples/threshold.mlir 2 '[1, 5, 2, 7]' '[0, 0, 0, 0]'
func.func @threshold(%limit: i32, %x: memref<?xi32> {llvm.noalias}, %y: memref<?xi32> {llvm.noalias}) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = memref.dim %x, %zero : memref<?xi32>
  scf.for %i = %zero to %n step %one {
    %xi = memref.load %x[%i] : memref<?xi32>
    %above = arith.cmpi sgt, %xi, %limit : i32
    scf.if %above {
      memref.store %xi, %y[%i] : memref<?xi32>
    }
  }
  return
}
