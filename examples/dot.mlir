// A reduction. The products are added in order, unless --reassociate allows several sums at once.
//   vdc run examples/dot.mlir '[1, 2, 3]' '[4, 5, 6]'
func.func @dot(%x: memref<?xf32>, %y: memref<?xf32>) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = arith.constant 0.0 : f32
  %n = memref.dim %x, %zero : memref<?xf32>
  %total = scf.for %i = %zero to %n step %one iter_args(%sum = %start) -> (f32) {
    %xi = memref.load %x[%i] : memref<?xf32>
    %yi = memref.load %y[%i] : memref<?xf32>
    %product = arith.mulf %xi, %yi : f32
    %next = arith.addf %sum, %product : f32
    scf.yield %next : f32
  }
  return %total : f32
}
