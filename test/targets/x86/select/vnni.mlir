// RUN: xdsl-opt %s -p 'vd-compile{target=avx2 features=avxvnni}' -t vd-asm | filecheck %s

// VNNI, in the encoding that needs no AVX-512.

// CHECK-LABEL: {{^}}mixed_bytes:
// CHECK: {vex} vpdpbusd %ymm2, %ymm1, %ymm0
func.func @mixed_bytes(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %dot = svec.usdot %x, %a, %b : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// One factor moves into the other range, and a second product takes that off again.
// CHECK-LABEL: {{^}}signed_bytes:
// CHECK-DAG: vpxor
// CHECK-DAG: vpsubd
// CHECK-DAG: vpdpbusd
// CHECK-DAG: vpdpbusd
func.func @signed_bytes(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %dot = svec.sdot %x, %a, %b : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}unsigned_bytes:
// CHECK-COUNT-2: vpdpbusd
func.func @unsigned_bytes(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %dot = svec.udot %x, %a, %b : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}plain_sum:
// CHECK: vpsadbw
func.func @plain_sum(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> i32 {
  %c1 = vloop.const 1 : i8
  %all_1 = svec.splat %c1 : vector<32xi8>
  %dot = svec.udot %x, %a, %all_1 : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}words:
// CHECK: {vex} vpdpwssd %ymm2, %ymm1, %ymm0
func.func @words(%x: vector<8xi32>, %a: vector<16xi16>, %b: vector<16xi16>) -> vector<8xi32> {
  %mma = svec.smma %x, %a, %b rows(1) columns(1) : vector<8xi32>
  func.return %mma : vector<8xi32>
}

// CHECK-LABEL: {{^}}adjacent_bytes:
// CHECK-COUNT-2: vpdpbusd
func.func @adjacent_bytes(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> vector<8xi32> {
  %mma = svec.umma %x, %a, %b rows(1) columns(1) : vector<8xi32>
  func.return %mma : vector<8xi32>
}

// CHECK-LABEL: {{^}}adjacent_mixed_bytes:
// CHECK: vpdpbusd
func.func @adjacent_mixed_bytes(%x: vector<8xi32>, %a: vector<32xi8>, %b: vector<32xi8>) -> vector<8xi32> {
  %mma = svec.usmma %x, %a, %b rows(1) columns(1) : vector<8xi32>
  func.return %mma : vector<8xi32>
}
