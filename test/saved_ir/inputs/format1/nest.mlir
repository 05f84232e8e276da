memref.global "private" constant @bias : memref<2xi32> = dense<[5, -9]>

func.func @column_sums(%a: memref<3x20xi32> {llvm.noalias}, %sums: memref<20xi32> {llvm.noalias}) {
  %bias = memref.get_global @bias : memref<2xi32>
  affine.for %j = 0 to 20 {
    %first = affine.load %bias[1] : memref<2xi32>
    %rows = affine.load %bias[0] : memref<2xi32>
    %three = arith.constant 3 : i32
    %least = arith.minsi %rows, %three : i32
    %n = arith.index_cast %least : i32 to index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %first) -> i32 {
      %x = memref.load %a[%i, %j] : memref<3x20xi32>
      %next = arith.addi %so_far, %x : i32
      scf.yield %next : i32
    }
    affine.store %sum, %sums[%j] : memref<20xi32>
  }
  func.return
}

func.func @largest(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %most = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
    %v = memref.load %x[%i] : memref<?xf32>
    %size = math.absf %v : f32
    %next = arith.maxnumf %so_far, %size : f32
    scf.yield %next : f32
  }
  func.return %most : f32
}

func.func @mirror(%x: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %x[%c0] : memref<4xi32>, vector<4xi32>
  %turned = vector.shuffle %v, %v [3, 2, 1, 0] : vector<4xi32>, vector<4xi32>
  %weights = arith.constant dense<[1, 2, 3, 5]> : vector<4xi32>
  %weighed = arith.muli %turned, %weights : vector<4xi32>
  vector.store %weighed, %x[%c0] : memref<4xi32>, vector<4xi32>
  func.return
}
