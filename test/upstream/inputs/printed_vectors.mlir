// Each function prints what an op gives. The globals keep the ops from being folded.
memref.global @words : memref<8xi32> = dense<[305419896, -2, 7, 0, -2147483648, 91, -1000, 255]>
memref.global @floats : memref<6xf32> = dense<[0.1, -0.0, 1.0e+20, 0x7F800000, -2.5, 123456.7]>

func.func private @some_words() -> vector<8xi32> {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @words : memref<8xi32>
  %v = vector.load %m[%c0] : memref<8xi32>, vector<8xi32>
  return %v : vector<8xi32>
}

func.func private @some_floats() -> vector<6xf32> {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @floats : memref<6xf32>
  %v = vector.load %m[%c0] : memref<6xf32>, vector<6xf32>
  return %v : vector<6xf32>
}

func.func private @prints(%w: vector<8xi32>, %f: vector<6xf32>) {
  %cube = vector.shape_cast %w : vector<8xi32> to vector<2x2x2xi32>
  vector.print %cube : vector<2x2x2xi32>
  %column = vector.shape_cast %f : vector<6xf32> to vector<6x1xf32>
  vector.print %column : vector<6x1xf32>
  %x = vector.extract %f[0] : f32 from vector<6xf32>
  %point = vector.broadcast %x : f32 to vector<f32>
  vector.print %point : vector<f32>
  %half = arith.truncf %x : f32 to f16
  vector.print punctuation <open>
  vector.print %half : f16 punctuation <comma>
  %n = vector.extract %w[2] : i32 from vector<8xi32>
  %i = arith.index_cast %n : i32 to index
  vector.print %i : index punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print str " 100%d \"\C3\A9\"\n"
  %unsigned = vector.bitcast %w : vector<8xi32> to vector<4xui64>
  vector.print %unsigned : vector<4xui64> punctuation <comma>
  vector.print
  return
}

func.func private @bitcasts(%w: vector<8xi32>) {
  %rows = vector.shape_cast %w : vector<8xi32> to vector<2x4xi32>
  %shorts = vector.bitcast %rows : vector<2x4xi32> to vector<2x8xi16>
  vector.print %shorts : vector<2x8xi16>
  %first = vector.extract_strided_slice %w {offsets = [0], sizes = [1], strides = [1]} : vector<8xi32> to vector<1xi32>
  %bits = vector.bitcast %first : vector<1xi32> to vector<32xi1>
  vector.print %bits : vector<32xi1>
  %zeros = arith.constant dense<0> : vector<8xi32>
  %negative = arith.cmpi slt, %w, %zeros : vector<8xi32>
  %byte = vector.bitcast %negative : vector<8xi1> to vector<1xi8>
  vector.print %byte : vector<1xi8>
  %three = vector.extract_strided_slice %w {offsets = [0], sizes = [3], strides = [1]} : vector<8xi32> to vector<3xi32>
  %odd = vector.bitcast %three : vector<3xi32> to vector<4xi24>
  vector.print %odd : vector<4xi24>
  %sum = arith.addi %odd, %odd : vector<4xi24>
  %back = vector.bitcast %sum : vector<4xi24> to vector<3xf32>
  %again = vector.bitcast %back : vector<3xf32> to vector<3xi32>
  vector.print %again : vector<3xi32>
  return
}

func.func private @odd_widths(%w: vector<8xi32>) {
  %x = arith.trunci %w : vector<8xi32> to vector<8xi5>
  %k = arith.constant dense<[3, -5, 7, 9, -16, 2, 4, 11]> : vector<8xi5>
  %p = arith.muli %x, %k : vector<8xi5>
  %q = arith.divui %p, %k : vector<8xi5>
  %r = arith.remsi %p, %k : vector<8xi5>
  %less = arith.cmpi ult, %p, %k : vector<8xi5>
  %s = arith.select %less, %q, %r : vector<8xi1>, vector<8xi5>
  %wide = arith.extui %s : vector<8xi5> to vector<8xi7>
  vector.print %wide : vector<8xi7>
  %least = vector.reduction <minsi>, %p : vector<8xi5> into i5
  vector.print %least : i5
  return
}

func.func private @scans(%w: vector<8xi32>, %f: vector<6xf32>) {
  %start = arith.constant dense<3> : vector<i32>
  %a:2 = vector.scan <maxui>, %w, %start {inclusive = false, reduction_dim = 0} : vector<8xi32>, vector<i32>
  vector.print %a#0 : vector<8xi32>
  vector.print %a#1 : vector<i32>
  %rows = vector.shape_cast %f : vector<6xf32> to vector<2x3xf32>
  %two = arith.constant dense<2.0> : vector<2xf32>
  %three = arith.constant dense<3.0> : vector<3xf32>
  %b:2 = vector.scan <add>, %rows, %two {inclusive = true, reduction_dim = 1} : vector<2x3xf32>, vector<2xf32>
  vector.print %b#0 : vector<2x3xf32>
  vector.print %b#1 : vector<2xf32>
  %c:2 = vector.scan <mul>, %rows, %three {inclusive = false, reduction_dim = 0} : vector<2x3xf32>, vector<3xf32>
  vector.print %c#0 : vector<2x3xf32>
  vector.print %c#1 : vector<3xf32>
  return
}

func.func @entry() {
  %w = call @some_words() : () -> vector<8xi32>
  %f = call @some_floats() : () -> vector<6xf32>
  call @prints(%w, %f) : (vector<8xi32>, vector<6xf32>) -> ()
  call @bitcasts(%w) : (vector<8xi32>) -> ()
  call @odd_widths(%w) : (vector<8xi32>) -> ()
  call @scans(%w, %f) : (vector<8xi32>, vector<6xf32>) -> ()
  return
}
