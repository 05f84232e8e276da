// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// The rows of x86's table of dot products.

// CHECK-LABEL: {{^}}distances:
// CHECK: vpsadbw %ymm2, %ymm1, %ymm1
func.func @distances(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %c1 = vloop.const 1 : i8
  %all_1 = svec.splat %c1 : vector<32xi8>
  %d = svec.uabd %a, %b : vector<32xi8>
  %dot = svec.udot %x, %d, %all_1 : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}bytes_into_quadwords:
// CHECK: vpsadbw
// CHECK-NEXT: vpaddq
func.func @bytes_into_quadwords(%x: vector<4xi64>, %a: vector<32xi8>, %b: vector<32xi8>) -> i64 {
  %c1 = vloop.const 1 : i8
  %all_1 = svec.splat %c1 : vector<32xi8>
  %dot = svec.udot %x, %a, %all_1 : vector<4xi64>
  %c0 = vloop.const 0 : i64
  %sum = svec.reduce_add %c0, %dot : i64
  func.return %sum : i64
}

// Two products of a whole byte could saturate a word, so they take turns unless a factor is small.
// CHECK-LABEL: {{^}}seven_bits:
// CHECK: vpmaddubsw
// CHECK-NOT: vpmaddubsw
func.func @seven_bits(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %c127 = vloop.const 127 : i8
  %all_127 = svec.splat %c127 : vector<32xi8>
  %low = svec.and %a, %all_127 : vector<32xi8>
  %dot = svec.usdot %x, %low, %b : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}eight_bits:
// CHECK-COUNT-2: vpmaddubsw
func.func @eight_bits(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %dot = svec.usdot %x, %a, %b : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}adjacent_pairs:
// CHECK: vpmaddwd %ymm2, %ymm1, %ymm1
func.func @adjacent_pairs(%x: vector<8xi32>, %a: vector<16xi16>, %b: vector<16xi16>) -> vector<8xi32> {
  %mma = svec.smma %x, %a, %b rows(1) columns(1) : vector<8xi32>
  func.return %mma : vector<8xi32>
}

// CHECK-LABEL: {{^}}adjacent_fours:
// CHECK-COUNT-2: vpmaddwd
func.func @adjacent_fours(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> vector<8xi32> {
  %mma = svec.umma %x, %a, %b rows(1) columns(1) : vector<8xi32>
  func.return %mma : vector<8xi32>
}

// CHECK-LABEL: {{^}}adjacent_mixed_fours:
// CHECK-COUNT-2: vpmaddubsw
func.func @adjacent_mixed_fours(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> vector<8xi32> {
  %mma = svec.usmma %x, %a, %b rows(1) columns(1) : vector<8xi32>
  func.return %mma : vector<8xi32>
}

// Two products of the lowest word make 2^31, so their sum is read with a bias.
// CHECK-LABEL: {{^}}words_into_quadwords:
// CHECK: vpmaddwd
// CHECK: vpaddd
// CHECK: vpsrlq $32
func.func @words_into_quadwords(%x: vector<4xi64>, %a: vector<16xi16>, %b: vector<16xi16>) -> i64 {
  %sdot = svec.sdot %x, %a, %b : vector<4xi64>
  %c0 = vloop.const 0 : i64
  %reduce_add = svec.reduce_add %c0, %sdot : i64
  func.return %reduce_add : i64
}
