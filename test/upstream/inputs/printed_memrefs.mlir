// Each function prints what ops on memrefs give.
memref.global @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func private @forget_rank(%m: memref<2x2xi32, strided<[3, 2]>>) -> memref<*xi32> {
  %any = memref.cast %m : memref<2x2xi32, strided<[3, 2]>> to memref<*xi32>
  return %any : memref<*xi32>
}

func.func private @release(%any: memref<*xi32>) {
  memref.dealloc %any : memref<*xi32>
  return
}

func.func private @unranked() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %corners = memref.subview %table[0, 0] [2, 2] [1, 2] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 2]>>
  %source = call @forget_rank(%corners) : (memref<2x2xi32, strided<[3, 2]>>) -> memref<*xi32>
  %fresh = memref.alloc() : memref<2x2xi32>
  %copy = memref.cast %fresh : memref<2x2xi32> to memref<*xi32>
  memref.copy %source, %copy : memref<*xi32> to memref<*xi32>
  %flat = memref.reinterpret_cast %copy to offset: [0], sizes: [4], strides: [1] : memref<*xi32> to memref<4xi32>
  %v = vector.load %flat[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>

  %sizes = memref.alloca(%c2) : memref<?xindex>
  %c3 = arith.constant 3 : index
  memref.store %c3, %sizes[%c0] : memref<?xindex>
  memref.store %c2, %sizes[%c1] : memref<?xindex>
  %turned = memref.reshape %table(%sizes) : (memref<2x3xi32>, memref<?xindex>) -> memref<*xi32>
  %rank = memref.rank %turned : memref<*xi32>
  %rows = memref.dim %turned, %c0 : memref<*xi32>
  %ranked = memref.cast %turned : memref<*xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %last = memref.load %ranked[%c2, %c0] : memref<?x?xi32, strided<[?, ?], offset: ?>>
  vector.print %rank : index
  vector.print %rows : index
  vector.print %last : i32

  // Each trip makes a descriptor while that of the trip before is still in use.
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%before = %copy) -> memref<*xi32> {
    %part = memref.subview %flat[0] [%i] [1] : memref<4xi32> to memref<?xi32, strided<[1]>>
    %next = memref.cast %part : memref<?xi32, strided<[1]>> to memref<*xi32>
    %size = memref.dim %before, %c0 : memref<*xi32>
    vector.print %size : index
    scf.yield %next : memref<*xi32>
  }
  call @release(%end) : (memref<*xi32>) -> ()
  return
}

func.func private @resized(%m: memref<?xi16>, %n: index) -> memref<?xi16> {
  %new = memref.realloc %m(%n) {alignment = 64} : memref<?xi16> to memref<?xi16>
  return %new : memref<?xi16>
}

func.func private @size_of(%m: memref<?xi16>) -> index {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi16>
  return %size : index
}

func.func private @reallocated() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c100 = arith.constant 100 : index
  %first = memref.alloc(%c3) : memref<?xi16>
  %three = arith.constant dense<[7, 8, 9]> : vector<3xi16>
  vector.store %three, %first[%c0] : memref<?xi16>, vector<3xi16>
  %grown = call @resized(%first, %c100) : (memref<?xi16>, index) -> memref<?xi16>
  %ask = func.constant @size_of : (memref<?xi16>) -> index
  %size = func.call_indirect %ask(%grown) : (memref<?xi16>) -> index
  vector.print %size : index
  %shrunk = call @resized(%grown, %c2) : (memref<?xi16>, index) -> memref<?xi16>
  %none = arith.constant -1 : i16
  %v = vector.transfer_read %shrunk[%c0], %none : memref<?xi16>, vector<4xi16>
  vector.print %v : vector<4xi16>
  %address = memref.extract_aligned_pointer_as_index %shrunk : memref<?xi16> -> index
  %c64 = arith.constant 64 : index
  %past = arith.remui %address, %c64 : index
  vector.print %past : index
  memref.dealloc %shrunk : memref<?xi16>
  return
}

func.func private @of_vectors() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %table = memref.get_global @table : memref<2x3xi32>
  %v = vector.transfer_read %table[%c0, %c0], %pad {in_bounds = [true, true]} : memref<2x3xi32>, vector<2x3xi32>
  %bytes = memref.alloc() {alignment = 16} : memref<64xi8>
  %tiles = memref.view %bytes[%c0][] : memref<64xi8> to memref<2xvector<2x3xi32>>
  memref.store %v, %tiles[%c1] : memref<2xvector<2x3xi32>>
  %rows = vector.type_cast %tiles : memref<2xvector<2x3xi32>> to memref<2x2xvector<3xi32>>
  %row = memref.load %rows[%c1, %c1] : memref<2x2xvector<3xi32>>
  vector.print %row : vector<3xi32>
  // A row of three takes the room of four.
  %words = memref.view %bytes[%c0][] : memref<64xi8> to memref<16xi32>
  %c12 = arith.constant 12 : index
  %word = memref.load %words[%c12] : memref<16xi32>
  vector.print %word : i32

  %fives = arith.constant dense<5> : vector<2x3xi32>
  %mask = arith.cmpi ne, %v, %fives : vector<2x3xi32>
  %place = memref.alloca() : memref<vector<2x3xi1>>
  memref.store %mask, %place[] : memref<vector<2x3xi1>>
  %masks = vector.type_cast %place : memref<vector<2x3xi1>> to memref<2xvector<3xi1>>
  %second = memref.load %masks[%c1] : memref<2xvector<3xi1>>
  vector.print %second : vector<3xi1>
  memref.dealloc %bytes : memref<64xi8>
  return
}

func.func @entry() {
  call @unranked() : () -> ()
  call @reallocated() : () -> ()
  call @of_vectors() : () -> ()
  return
}
