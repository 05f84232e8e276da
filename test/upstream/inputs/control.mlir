// Loops, branches and views. Each function takes numbers in %x and changes %y.

!m = memref<8x12xi32>

memref.global "private" constant @primes : memref<2x3xi32> = dense<[[2, 3, 5], [7, 11, 13]]> {alignment = 16 : i64}
memref.global constant @bits : memref<104xi1> = dense<"0x0123456789ABCDEF0123456789">
memref.global "private" constant @weights : memref<3xi32> = dense_resource<weights>

func.func private @at(%m: !m, %i: index) -> index {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : i32
  %v = memref.load %m[%c0, %i] {nontemporal = true} : !m
  %low = arith.andi %v, %c7 : i32
  %r = arith.index_castui %low : i32 to index
  return %r : index
}

func.func @forall(%x: !m, %y: !m) {
  %c1 = arith.constant 1 : index
  %n = func.call @at(%x, %c1) : (!m, index) -> index
  scf.forall (%i, %j) = (%c1, 2) to (%n, 12) step (2, 3) {
    %v = memref.load %x[%i, %j] : !m
    memref.store %v, %y[%i, %j] : !m
  }
  scf.forall (%i) in (8) {
    %v = arith.index_cast %i : index to i32
    memref.store %v, %y[%i, %c1] : !m
  } {some.note = 1}
  return
}

func.func @parallel_reductions(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i32
  %r:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%c8, %c8) step (%c1, %c1) init (%one, %one) -> (i32, i32) {
    %v = memref.load %x[%i, %j] : !m
    scf.reduce(%v, %v : i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %s = arith.addi %a, %b : i32
      scf.reduce.return %s : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %s = arith.xori %a, %b : i32
      scf.reduce.return %s : i32
    }
  }
  affine.store %r#0, %y[0, 0] : !m
  affine.store %r#1, %y[0, 1] : !m
  %n = func.call @at(%x, %c1) : (!m, index) -> index
  %s:4 = affine.parallel (%i, %j) = (0, max(1, symbol(%n) - 4)) to (min(symbol(%n) + 2, 8), 12) step (1, 2)
      reduce ("addi", "ori", "muli", "andi") -> (i32, i32, i32, i32) {
    %v = affine.load %x[%i, %j] : !m
    affine.yield %v, %v, %v, %v : i32, i32, i32, i32
  }
  affine.store %s#0, %y[1, 0] : !m
  affine.store %s#1, %y[1, 1] : !m
  affine.store %s#2, %y[1, 2] : !m
  affine.store %s#3, %y[1, 3] : !m
  return
}

func.func @affine_forms(%x: !m, %y: !m) {
  %c2 = arith.constant 2 : index
  %n = func.call @at(%x, %c2) : (!m, index) -> index
  affine.parallel (%i) = (0) to (8) {
    affine.for %j = max affine_map<(d) -> (d - 3, 0)>(%i) to 5 {
      %v = affine.load %x[symbol(%n), %j + symbol(%n)] : !m
      %w = affine.if affine_set<(i, j)[n] : (i - j >= 0, n - j >= 0)>(%i, %j)[%n] -> i32 {
        affine.yield %v : i32
      } else {
        %k = affine.max affine_map<(i, j)[n] -> (i * n, j floordiv (n + 1), (j - 9) mod (n + 2), (i - 9) ceildiv (n + 1))>(%i, %j)[%n]
        %c = arith.index_cast %k : index to i32
        affine.yield %c : i32
      }
      affine.if affine_set<(j) : (j mod 2 == 0)>(%j) {
        affine.store %w, %y[%i, %j * 2] : !m
      }
    } {some.note}
  }
  affine.for %k = 0 to 30 {
    %at:2 = affine.delinearize_index %k into (8, 5) : index, index
    %flat = affine.linearize_index disjoint [%at#1, %at#0] by (5, %n) : index
    %v = arith.index_cast %flat : index to i32
    %j = affine.apply affine_map<(d) -> (d * 2 + 1)>(%at#1)
    memref.store %v, %y[%at#0, %j] : !m
  }
  return
}

func.func @views(%x: !m, %y: !m) {
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %flat = memref.collapse_shape %x [[0, 1]] : !m into memref<96xi32>
  %any = memref.cast %flat : memref<96xi32> to memref<?xi32>
  %rows = memref.expand_shape %any [[0, 1]] output_shape [%c12, 8] : memref<?xi32> into memref<?x8xi32>
  %shape = memref.alloca() : memref<2xindex>
  %c8 = arith.constant 8 : index
  affine.store %c12, %shape[0] : memref<2xindex>
  affine.store %c8, %shape[1] : memref<2xindex>
  %same = memref.reshape %rows(%shape) : (memref<?x8xi32>, memref<2xindex>) -> memref<?x8xi32>
  %turned = memref.transpose %same (i, j) -> (j, i) : memref<?x8xi32> to memref<8x?xi32, strided<[1, 8]>>
  %copy = memref.alloc(%c12) {alignment = 64 : i64} : memref<8x?xi32>
  memref.copy %turned, %copy : memref<8x?xi32, strided<[1, 8]>> to memref<8x?xi32>
  %aligned = memref.assume_alignment %copy, 16 : memref<8x?xi32>
  memref.copy %aligned, %y : memref<8x?xi32> to !m
  memref.dealloc %copy : memref<8x?xi32>
  %primes = memref.get_global @primes : memref<2x3xi32>
  %corner = memref.reinterpret_cast %y to offset: [13], sizes: [2, 3], strides: [24, 2] : !m to memref<2x3xi32, strided<[24, 2], offset: 13>>
  memref.copy %primes, %corner : memref<2x3xi32> to memref<2x3xi32, strided<[24, 2], offset: 13>>
  %weights = memref.get_global @weights : memref<3xi32>
  %row = memref.subview %y[7, %c1] [1, 3] [1, 1] : !m to memref<3xi32, strided<[1], offset: ?>>
  memref.copy %weights, %row : memref<3xi32> to memref<3xi32, strided<[1], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %row : memref<3xi32, strided<[1], offset: ?>> -> memref<i32>, index, index, index
  %rank = memref.rank %x : !m
  %v = arith.index_cast %offset : index to i32
  memref.store %v, %y[%rank, %size] : !m
  return
}

// Two loops, with a `continue` of the outer one, a return from the inner one, and a switch.
func.func @branches(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %zero = arith.constant 0 : i32
  %mask = arith.constant 63 : i32
  cf.br ^rows(%c0, %zero : index, i32)
^rows(%i: index, %total: i32):
  %more = arith.cmpi slt, %i, %c8 : index
  %below = arith.addi %i, %c1 : index
  cf.cond_br %more, ^columns(%c0, %total : index, i32), ^done(%total : i32)
^columns(%j: index, %sum: i32):
  %v = memref.load %x[%i, %j] : !m
  %low = arith.andi %v, %mask : i32
  %next = arith.addi %sum, %v : i32
  cf.switch %low : i32, [
    default: ^keep(%next : i32),
    0: ^found,
    1: ^rows(%below, %sum : index, i32),
    2: ^rows(%below, %next : index, i32),
    3: ^step,
    4: ^keep(%low : i32)
  ]
^keep(%kept: i32):
  memref.store %kept, %y[%i, %j] : !m
  cf.br ^step
^step:
  %right = arith.addi %j, %c1 : index
  %goes = arith.cmpi slt, %right, %c12 : index
  cf.cond_br %goes, ^columns(%right, %next : index, i32), ^row_done
^row_done:
  memref.store %v, %y[%i, %c0] : !m
  cf.br ^rows(%below, %next : index, i32)
^found:
  memref.store %next, %y[%i, %j] : !m
  return
^done(%last: i32):
  memref.store %last, %y[%c0, %c0] : !m
  return
}

func.func @hints_and_bits(%x: !m, %y: !m) attributes {no_inline} {
  %bits = memref.get_global @bits : memref<104xi1>
  affine.for %i = 0 to 96 {
    %bit = affine.load %bits[%i + 8] {some.note} : memref<104xi1>
    %row = affine.apply affine_map<(d) -> (d floordiv 12)>(%i) {some.note}
    %column = affine.apply affine_map<(d) -> (d mod 12)>(%i)
    %v = arith.extsi %bit : i1 to i32
    memref.prefetch %x[%row, %column], read, locality<3>, data : !m
    memref.store %v, %y[%row, %column] {alignment = 4 : i64} : !m
  }
  scf.while : () -> () {
    %v = affine.load %y[0, 0] : !m
    %more = arith.trunci %v : i32 to i1
    scf.condition(%more)
  } do {
    %two = arith.constant 2 : i32
    affine.store %two, %y[0, 0] : !m
    scf.yield
  }
  return
}

func.func @while_and_switch(%x: !m, %y: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %end = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi ult, %i, %c8 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %k = func.call @at(%x, %i) : (!m, index) -> index
    %j = scf.index_switch %k -> index
    case 2 {
      scf.yield %c8 : index
    }
    default {
      %r = scf.execute_region -> index no_inline {
        %low = arith.cmpi ult, %k, %i : index
        cf.cond_br %low, ^a, ^b
      ^a:
        scf.yield %i : index
      ^b:
        scf.yield %k : index
      }
      scf.yield %r : index
    }
    %v = arith.index_cast %k : index to i32
    memref.store %v, %y[%i, %j] : !m
    %next = arith.addi %i, %c1 overflow<nsw> : index
    scf.yield %next : index
  }
  return
}

{-#
  dialect_resources: { builtin: { weights: "0x04000000010000000200000003000000" } }
#-}
