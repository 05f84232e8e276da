// The vector dialect. Each function takes numbers in %x and changes %y, at any vector length.

!m = memref<8x12xi32>

func.func @loads_and_stores(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %a = vector.load %x[%c2, %c5] : !m, vector<2x4xi32>
  vector.store %a, %y[%c0, %c2] : !m, vector<2x4xi32>
  %b = vector.load %x[%c5, %c0] {alignment = 4 : i64} : !m, vector<8xi32>
  %zeros = arith.constant dense<0> : vector<8xi32>
  %positive = arith.cmpi sgt, %b, %zeros : vector<8xi32>
  %c = vector.maskedload %x[%c0, %c2], %positive, %b : !m, vector<8xi1>, vector<8xi32> into vector<8xi32>
  %five = vector.constant_mask [5] : vector<8xi1>
  vector.maskedstore %y[%c2, %c5], %five, %c : !m, vector<8xi1>, vector<8xi32>
  %places = arith.constant dense<[3, 0, 9, 1, 7, 11, 2, 4]> : vector<8xi32>
  %d = vector.gather %x[%c2, %c0] [%places], %positive, %zeros : !m, vector<8xi32>, vector<8xi1>, vector<8xi32> into vector<8xi32>
  vector.scatter %y[%c5, %c0] [%places], %five, %d : !m, vector<8xi32>, vector<8xi1>, vector<8xi32>
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %spread = vector.expandload %x[%c3, %c2], %positive, %d : !m, vector<8xi1>, vector<8xi32> into vector<8xi32>
  vector.compressstore %y[%c3, %c0], %positive, %c : !m, vector<8xi1>, vector<8xi32>
  %even, %odd = vector.deinterleave %spread : vector<8xi32> -> vector<4xi32>
  %swapped = vector.interleave %odd, %even : vector<4xi32> -> vector<8xi32>
  vector.store %swapped, %y[%c4, %c0] : !m, vector<8xi32>
  %e = affine.vector_load %x[7, 1] : !m, vector<3xi32>
  affine.vector_store %e, %y[7, 2] : !m, vector<3xi32>
  return
}

func.func @transfers(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c9 = arith.constant 9 : index
  %pad = arith.constant -7 : i32
  %over = vector.transfer_read %x[%c6, %c9], %pad : !m, vector<3x4xi32>
  vector.transfer_write %over, %y[%c0, %c0] {in_bounds = [true, true]} : vector<3x4xi32>, !m
  %mask = vector.create_mask %c3, %c2 : vector<4x3xi1>
  %turned = vector.transfer_read %x[%c0, %c2], %pad, %mask {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : !m, vector<3x4xi32>
  vector.transfer_write %turned, %y[%c6, %c9] : vector<3x4xi32>, !m
  %column = vector.transfer_read %x[%c6, %c3], %pad {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : !m, vector<3x4xi32>
  vector.transfer_write %column, %y[%c3, %c3], %mask {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x4xi32>, !m
  %one = vector.transfer_read %x[%c2, %c2], %pad : !m, vector<i32>
  vector.transfer_write %one, %y[%c0, %c9] : vector<i32>, !m
  return
}

func.func @shapes(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %a = vector.load %x[%c0, %c0] : !m, vector<2x4xi32>
  %flat = vector.shape_cast %a : vector<2x4xi32> to vector<8xi32>
  %low = vector.extract %a[0, 1] : i32 from vector<2x4xi32>
  %three = arith.constant 3 : i32
  %bits = arith.andi %low, %three : i32
  %k = arith.index_cast %bits : i32 to index
  %s = vector.extract %a[1, %k] : i32 from vector<2x4xi32>
  %b = vector.insert %s, %flat [%k] : i32 into vector<8xi32>
  %mixed = vector.shuffle %b, %flat [9, 0, 1, 2, 3, 15, 7, 7] : vector<8xi32>, vector<8xi32>
  vector.store %mixed, %y[%c0, %c0] : !m, vector<8xi32>
  %turned = vector.transpose %a, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  %pair = vector.from_elements %s, %low : vector<2xi32>
  %c = vector.insert %pair, %turned [2] : vector<2xi32> into vector<4x2xi32>
  vector.store %c, %y[%c1, %c0] : !m, vector<4x2xi32>
  %part = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [2, 1], strides = [1, 1]} : vector<2x4xi32> to vector<2x1xi32>
  %wide = vector.broadcast %part : vector<2x1xi32> to vector<3x2x4xi32>
  %plane = vector.extract %wide[2] : vector<2x4xi32> from vector<3x2x4xi32>
  %d = vector.insert_strided_slice %pair, %plane {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x4xi32>
  vector.store %d, %y[%c2, %c4] : !m, vector<2x4xi32>
  %parts:2 = vector.to_elements %pair : vector<2xi32>
  memref.store %parts#1, %y[%c6, %c6] : !m
  %table = arith.constant dense<[[1, 2, 3, 4], [5, 5, 5, 5]]> : vector<2x4xi32>
  %less = arith.cmpi slt, %a, %d : vector<2x4xi32>
  %e = arith.select %less, %a, %table : vector<2x4xi1>, vector<2x4xi32>
  vector.store %e, %y[%c6, %c0] : !m, vector<2x4xi32>
  return
}

func.func @reductions(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %a = vector.load %x[%c0, %c0] : !m, vector<2x4xi32>
  %row = vector.load %x[%c2, %c0] : !m, vector<4xi32>
  %two = vector.load %x[%c3, %c0] : !m, vector<2xi32>
  %sum = vector.reduction <add>, %row : vector<4xi32> into i32
  %first = vector.create_mask %c3 : vector<4xi1>
  %product = vector.mask %first { vector.reduction <mul>, %row, %sum : vector<4xi32> into i32 } : vector<4xi1> -> i32
  %all = vector.multi_reduction <xor>, %a, %product [0, 1] : vector<2x4xi32> to i32
  memref.store %all, %y[%c0, %c0] : !m
  %down = vector.multi_reduction <minui>, %a, %row [0] : vector<2x4xi32> to vector<4xi32>
  vector.store %down, %y[%c1, %c0] : !m, vector<4xi32>
  %mask = vector.create_mask %c1, %c3 : vector<2x4xi1>
  %across = vector.mask %mask { vector.multi_reduction <maxsi>, %a, %two [1] : vector<2x4xi32> to vector<2xi32> } : vector<2x4xi1> -> vector<2xi32>
  vector.store %across, %y[%c2, %c0] : !m, vector<2xi32>
  %outer = vector.mask %mask { vector.outerproduct %two, %row, %a {kind = #vector.kind<add>} : vector<2xi32>, vector<4xi32> } : vector<2x4xi1> -> vector<2x4xi32>
  vector.store %outer, %y[%c3, %c0] : !m, vector<2x4xi32>
  %scaled = vector.outerproduct %row, %sum : vector<4xi32>, i32
  vector.store %scaled, %y[%c0, %c4] : !m, vector<4xi32>
  %square = vector.load %x[%c4, %c4] : !m, vector<4x4xi32>
  %c = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %a, %square, %outer : vector<2x4xi32>, vector<4x4xi32> into vector<2x4xi32>
  vector.store %c, %y[%c6, %c0] : !m, vector<2x4xi32>
  %dot = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]} %row, %down, %sum : vector<4xi32>, vector<4xi32> into i32
  memref.store %dot, %y[%c6, %c6] : !m
  return
}

func.func @arithmetic(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %a = vector.load %x[%c0, %c0] : !m, vector<2x4xi32>
  %bytes = arith.trunci %a : vector<2x4xi32> to vector<2x4xi8>
  %f = arith.sitofp %bytes : vector<2x4xi8> to vector<2x4xf32>
  %size = math.absf %f : vector<2x4xf32>
  %root = math.sqrt %size fastmath<nnan> : vector<2x4xf32>
  %g = vector.fma %f, %root, %size : vector<2x4xf32>
  %less = arith.cmpf ult, %g, %root : vector<2x4xf32>
  %h = arith.select %less, %root, %g : vector<2x4xi1>, vector<2x4xf32>
  %wide = arith.extf %h : vector<2x4xf32> to vector<2x4xf64>
  %whole = arith.fptosi %wide : vector<2x4xf64> to vector<2x4xi32>
  %ones = arith.extui %less : vector<2x4xi1> to vector<2x4xi32>
  %r = arith.addi %whole, %ones : vector<2x4xi32>
  vector.store %r, %y[%c0, %c0] : !m, vector<2x4xi32>
  %bits = arith.bitcast %h : vector<2x4xf32> to vector<2x4xi32>
  vector.store %bits, %y[%c2, %c0] : !m, vector<2x4xi32>
  return
}

func.func @scalable(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %c11 = arith.constant 11 : index
  %vscale = vector.vscale
  %step = arith.muli %vscale, %c2 : index
  %poison = ub.poison : i32
  %zeros = arith.constant dense<0> : vector<2x[2]xi32>
  %sums = scf.for %j = %c0 to %c11 step %step iter_args(%total = %zeros) -> vector<2x[2]xi32> {
    %left = arith.subi %c11, %j : index
    %mask = vector.create_mask %c2, %left : vector<2x[2]xi1>
    %a = vector.mask %mask { vector.transfer_read %x[%c0, %j], %poison {in_bounds = [true, true]} : !m, vector<2x[2]xi32> } : vector<2x[2]xi1> -> vector<2x[2]xi32>
    %lanes = vector.step : vector<[2]xindex>
    %start = vector.broadcast %j : index to vector<[2]xindex>
    %at = arith.addi %lanes, %start : vector<[2]xindex>
    %numbers = arith.index_cast %at : vector<[2]xindex> to vector<[2]xi32>
    %both = vector.broadcast %numbers : vector<[2]xi32> to vector<2x[2]xi32>
    %b = arith.muli %a, %both : vector<2x[2]xi32>
    vector.mask %mask { vector.transfer_write %b, %y[%c2, %j] {in_bounds = [true, true]} : vector<2x[2]xi32>, !m } : vector<2x[2]xi1>
    %next = arith.addi %total, %b : vector<2x[2]xi32>
    %kept = arith.select %mask, %next, %total : vector<2x[2]xi1>, vector<2x[2]xi32>
    scf.yield %kept : vector<2x[2]xi32>
  }
  %row = vector.extract %sums[1] : vector<[2]xi32> from vector<2x[2]xi32>
  %nothing = arith.constant dense<0> : vector<[4]xi32>
  %upper = vector.scalable.insert %row, %nothing[2] : vector<[2]xi32> into vector<[4]xi32>
  %last = vector.scalable.extract %upper[2] : vector<[2]xi32> from vector<[4]xi32>
  %sum = vector.reduction <add>, %last : vector<[2]xi32> into i32
  memref.store %sum, %y[%c7, %c7] : !m
  return
}
