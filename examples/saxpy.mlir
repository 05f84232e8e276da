// y[i] = a * x[i] + y[i]. From C, this is
//   void saxpy(float a, const float *restrict x, size_t nx, float *restrict y, size_t ny);
//   vdc run examples/saxpy.mlir 2.5 '[1, 2, 3]' '[10, 20, 30]'
func.func @saxpy(%a: f32, %x: memref<?xf32> {llvm.noalias}, %y: memref<?xf32> {llvm.noalias}) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = memref.dim %y, %zero : memref<?xf32>
  scf.for %i = %zero to %n step %one {
    %xi = memref.load %x[%i] : memref<?xf32>
    %yi = memref.load %y[%i] : memref<?xf32>
    %product = arith.mulf %a, %xi : f32
    %sum = arith.addf %product, %yi : f32
    memref.store %sum, %y[%i] : memref<?xf32>
  }
  return
}
