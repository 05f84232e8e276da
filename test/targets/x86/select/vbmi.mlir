// RUN: xdsl-opt %s -p 'vd-compile{target=avx512 features=avx512vbmi,avx512vbmi2}' -t vd-asm | filecheck %s

// Bytes move across a whole register, and are packed by a mask.

// CHECK-LABEL: {{^}}permute:
// CHECK: vpermb
func.func @permute(%x: vector<64xi8>, %y: vector<64xi8>) -> vector<64xi8> {
  %r = svec.permute %x, %y : vector<64xi8>
  func.return %r : vector<64xi8>
}

// CHECK-LABEL: {{^}}reverse:
// CHECK: vpermb
// CHECK-NEXT: ret
func.func @reverse(%x: vector<64xi8>) -> vector<64xi8> {
  %r = svec.reverse %x : vector<64xi8>
  func.return %r : vector<64xi8>
}

// CHECK-LABEL: {{^}}compress:
// CHECK: vpcompressb
// CHECK: vpexpandb
func.func @compress(%x: vector<64xi8>, %y: vector<64xi8>) -> vector<64xi8> {
  %m = svec.slt %x, %y : vector<64xi1>
  %packed = svec.compress %x, %m : vector<64xi8>
  %spread = svec.expand %packed, %m : vector<64xi8>
  %r = svec.select %m, %spread, %y : vector<64xi8>
  func.return %r : vector<64xi8>
}

// CHECK-LABEL: {{^}}funnel:
// CHECK: vpshldw $3, %zmm1, %zmm0, %zmm0
func.func @funnel(%x: vector<32xi16>, %y: vector<32xi16>) -> vector<32xi16> {
  %c3_i16 = vloop.const 3 : i16
  %all_3 = svec.splat %c3_i16 : vector<32xi16>
  %c13_i16 = vloop.const 13 : i16
  %all_13 = svec.splat %c13_i16 : vector<32xi16>
  %up = svec.shl %x, %all_3 : vector<32xi16>
  %down = svec.lshr %y, %all_13 : vector<32xi16>
  %r = svec.or %up, %down : vector<32xi16>
  func.return %r : vector<32xi16>
}
