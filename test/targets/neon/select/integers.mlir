// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// Integer arithmetic on lanes of one width.

// CHECK-LABEL: {{^}}plain:
// CHECK: mul {{.*}}.4s
// CHECK: eor {{.*}}.16b
// CHECK: add {{.*}}.4s
// CHECK: and {{.*}}.16b
// CHECK: sub {{.*}}.4s
// CHECK: orr {{.*}}.16b
func.func @plain(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %mul = svec.mul %x, %y : vector<4xi32>
  %xor = svec.xor %mul, %y : vector<4xi32>
  %add = svec.add %xor, %y : vector<4xi32>
  %and = svec.and %add, %y : vector<4xi32>
  %sub = svec.sub %and, %y : vector<4xi32>
  %or = svec.or %sub, %y : vector<4xi32>
  func.return %or : vector<4xi32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: smin {{.*}}.8h
// CHECK: smax {{.*}}.8h
// CHECK: umin {{.*}}.8h
// CHECK: umax {{.*}}.8h
func.func @extremes(%x: vector<8xi16>, %y: vector<8xi16>, %z: vector<8xi16>) -> vector<8xi16> {
  %smin = svec.smin %x, %y : vector<8xi16>
  %smax = svec.smax %smin, %z : vector<8xi16>
  %umin = svec.umin %smax, %y : vector<8xi16>
  %umax = svec.umax %umin, %z : vector<8xi16>
  func.return %umax : vector<8xi16>
}

// CHECK-LABEL: {{^}}saturating:
// CHECK: sqadd {{.*}}.8h
// CHECK: uqadd {{.*}}.8h
// CHECK: sqsub {{.*}}.8h
// CHECK: uqsub {{.*}}.8h
// CHECK: sqdmulh {{.*}}.8h
func.func @saturating(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %sadd_sat = svec.sadd_sat %x, %y : vector<8xi16>
  %uadd_sat = svec.uadd_sat %sadd_sat, %y : vector<8xi16>
  %ssub_sat = svec.ssub_sat %uadd_sat, %y : vector<8xi16>
  %usub_sat = svec.usub_sat %ssub_sat, %y : vector<8xi16>
  %smul_fixed = svec.smul_fixed %usub_sat, %y : vector<8xi16>
  func.return %smul_fixed : vector<8xi16>
}

// CHECK-LABEL: {{^}}means_and_distances:
// CHECK: shadd {{.*}}.16b
// CHECK: uhadd {{.*}}.16b
// CHECK: srhadd {{.*}}.16b
// CHECK: urhadd {{.*}}.16b
// CHECK: sabd {{.*}}.16b
// CHECK: uabd {{.*}}.16b
func.func @means_and_distances(%x: vector<16xi8>, %y: vector<16xi8>) -> vector<16xi8> {
  %savg = svec.savg %x, %y : vector<16xi8>
  %uavg = svec.uavg %savg, %y : vector<16xi8>
  %savg_up = svec.savg_up %uavg, %y : vector<16xi8>
  %uavg_up = svec.uavg_up %savg_up, %y : vector<16xi8>
  %sabd = svec.sabd %uavg_up, %y : vector<16xi8>
  %uabd = svec.uabd %sabd, %y : vector<16xi8>
  func.return %uabd : vector<16xi8>
}

// CHECK-LABEL: {{^}}one_operand:
// CHECK: mvn {{.*}}.16b
// CHECK: neg {{.*}}.4s
// CHECK: abs {{.*}}.4s
// CHECK: clz {{.*}}.4s
// CHECK: cnt {{.*}}.16b
// CHECK: uaddlp {{.*}}.16b
// CHECK: uaddlp {{.*}}.8h
func.func @one_operand(%x: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const -1 : i32
  %all = svec.splat %c : vector<4xi32>
  %xor = svec.xor %x, %all : vector<4xi32>
  %c_2 = vloop.const 0 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %sub = svec.sub %all_2, %xor : vector<4xi32>
  %abs = svec.abs %sub : vector<4xi32>
  %ctlz = svec.ctlz %abs : vector<4xi32>
  %ctpop = svec.ctpop %ctlz : vector<4xi32>
  func.return %ctpop : vector<4xi32>
}

// CHECK-LABEL: {{^}}inverted_operands:
// CHECK: bic {{.*}}.16b
// CHECK: orn {{.*}}.16b
func.func @inverted_operands(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>
) -> vector<4xi32> {
  %c = vloop.const -1 : i32
  %all = svec.splat %c : vector<4xi32>
  %xor = svec.xor %y, %all : vector<4xi32>
  %and = svec.and %x, %xor : vector<4xi32>
  %xor_2 = svec.xor %z, %all : vector<4xi32>
  %or = svec.or %and, %xor_2 : vector<4xi32>
  func.return %or : vector<4xi32>
}

// CHECK-LABEL: {{^}}accumulating_products:
// CHECK: mla {{.*}}.4s
// CHECK: mls {{.*}}.4s
func.func @accumulating_products(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>
) -> vector<4xi32> {
  %mul = svec.mul %x, %y : vector<4xi32>
  %add = svec.add %z, %mul : vector<4xi32>
  %mul_2 = svec.mul %x, %z : vector<4xi32>
  %sub = svec.sub %add, %mul_2 : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// A doubling needs no shifter.
// CHECK-LABEL: {{^}}constant_shifts:
// CHECK: ushr {{.*}}.4s, #3
// CHECK: shl {{.*}}.4s, #5
// CHECK: sshr {{.*}}.4s, #2
// CHECK: add {{.*}}.4s
func.func @constant_shifts(%x: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %lshr = svec.lshr %x, %all : vector<4xi32>
  %c_2 = vloop.const 5 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %shl = svec.shl %lshr, %all_2 : vector<4xi32>
  %c_3 = vloop.const 2 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %ashr = svec.ashr %shl, %all_3 : vector<4xi32>
  %c_4 = vloop.const 1 : i32
  %all_4 = svec.splat %c_4 : vector<4xi32>
  %shl_2 = svec.shl %ashr, %all_4 : vector<4xi32>
  func.return %shl_2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}without_the_shifter:
// CHECK: mvni {{.*}}.4s, #7
// CHECK: and {{.*}}.16b
// CHECK: cmlt {{.*}}.4s, #0
// CHECK: eor {{.*}}.16b
// CHECK: add {{.*}}.4s
func.func @without_the_shifter(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %ashr = svec.ashr %x, %all : vector<4xi32>
  %shl = svec.shl %ashr, %all : vector<4xi32>
  %c_2 = vloop.const 31 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %ashr_2 = svec.ashr %y, %all_2 : vector<4xi32>
  %xor = svec.xor %ashr_2, %x : vector<4xi32>
  %add = svec.add %shl, %xor : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}accumulating_shifts:
// CHECK: usra {{.*}}.4s, #3
// CHECK: ssra {{.*}}.4s, #2
func.func @accumulating_shifts(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %lshr = svec.lshr %y, %all : vector<4xi32>
  %add = svec.add %x, %lshr : vector<4xi32>
  %c_2 = vloop.const 2 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %ashr = svec.ashr %x, %all_2 : vector<4xi32>
  %add_2 = svec.add %add, %ashr : vector<4xi32>
  func.return %add_2 : vector<4xi32>
}

// A negative count shifts to the right.
// CHECK-LABEL: {{^}}variable_shifts:
// CHECK: movi {{.*}}.4s, #7
// CHECK: and {{.*}}.16b
// CHECK: ushl {{.*}}.4s
// CHECK: neg {{.*}}.4s
// CHECK: ushl {{.*}}.4s
// CHECK: sshl {{.*}}.4s
func.func @variable_shifts(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 7 : i32
  %all = svec.splat %c : vector<4xi32>
  %and = svec.and %y, %all : vector<4xi32>
  %shl = svec.shl %x, %and : vector<4xi32>
  %lshr = svec.lshr %shl, %and : vector<4xi32>
  %ashr = svec.ashr %lshr, %and : vector<4xi32>
  func.return %ashr : vector<4xi32>
}

// CHECK-LABEL: {{^}}high_products:
// CHECK: smull {{.*}}.4h
// CHECK: smull2 {{.*}}.8h
// CHECK: uzp2 {{.*}}.8h
// CHECK: umull {{.*}}.4h
// CHECK: umull2 {{.*}}.8h
// CHECK: uzp2 {{.*}}.8h
func.func @high_products(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %smulh = svec.smulh %x, %y : vector<8xi16>
  %umulh = svec.umulh %smulh, %y : vector<8xi16>
  func.return %umulh : vector<8xi16>
}

// CHECK-LABEL: {{^}}short_high_product:
// CHECK: umull {{.*}}.2s
// CHECK: shrn {{.*}}.2d, #32
func.func @short_high_product(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %umulh = svec.umulh %x, %y : vector<2xi32>
  func.return %umulh : vector<2xi32>
}

// There is no product of 64 bits, so it is made of those of words.
// CHECK-LABEL: {{^}}long_product:
// CHECK: rev64 {{.*}}.4s
// CHECK: mul {{.*}}.4s
// CHECK: uaddlp {{.*}}.4s
// CHECK: shl {{.*}}.2d, #32
// CHECK: xtn {{.*}}.2d
// CHECK: xtn {{.*}}.2d
// CHECK: umlal {{.*}}.2s
func.func @long_product(%x: vector<2xi64>, %y: vector<2xi64>) -> vector<2xi64> {
  %mul = svec.mul %x, %y : vector<2xi64>
  func.return %mul : vector<2xi64>
}

// CHECK-LABEL: {{^}}long_product_of_words:
// CHECK: ushr {{.*}}.2d, #40
// CHECK: ushr {{.*}}.2d, #33
// CHECK: xtn {{.*}}.2d
// CHECK: xtn {{.*}}.2d
// CHECK: umull {{.*}}.2s
func.func @long_product_of_words(%x: vector<2xi64>, %y: vector<2xi64>) -> vector<2xi64> {
  %c = vloop.const 40 : i64
  %all = svec.splat %c : vector<2xi64>
  %lshr = svec.lshr %x, %all : vector<2xi64>
  %c_2 = vloop.const 33 : i64
  %all_2 = svec.splat %c_2 : vector<2xi64>
  %lshr_2 = svec.lshr %y, %all_2 : vector<2xi64>
  %mul = svec.mul %lshr, %lshr_2 : vector<2xi64>
  func.return %mul : vector<2xi64>
}

// CHECK-LABEL: {{^}}reductions:
// CHECK: addv {{.*}}.8h
// CHECK: fmov
// CHECK: add
// CHECK: sminv {{.*}}.8h
// CHECK: fmov
// CHECK: sbfx {{.*}}, #0, #16
// CHECK: sbfx {{.*}}, #0, #16
// CHECK: cmp
// CHECK: csel
// CHECK: smaxv {{.*}}.8h
// CHECK: fmov
// CHECK: sbfx {{.*}}, #0, #16
// CHECK: sbfx {{.*}}, #0, #16
// CHECK: cmp
// CHECK: csel
// CHECK: uminv {{.*}}.8h
// CHECK: fmov
// CHECK: and {{.*}}, #65535
// CHECK: and {{.*}}, #65535
// CHECK: cmp
// CHECK: csel
// CHECK: umaxv {{.*}}.8h
// CHECK: fmov
// CHECK: and {{.*}}, #65535
// CHECK: and {{.*}}, #65535
// CHECK: cmp
// CHECK: csel
// CHECK: sbfx {{.*}}, #0, #16
func.func @reductions(%x: vector<8xi16>, %s: i16) -> i16 {
  %reduce_add = svec.reduce_add %s, %x : i16
  %reduce_smin = svec.reduce_smin %reduce_add, %x : i16
  %reduce_smax = svec.reduce_smax %reduce_smin, %x : i16
  %reduce_umin = svec.reduce_umin %reduce_smax, %x : i16
  %reduce_umax = svec.reduce_umax %reduce_umin, %x : i16
  func.return %reduce_umax : i16
}

// CHECK-LABEL: {{^}}sum_of_two:
// CHECK: addp {{.*}}.2d
// CHECK: fmov
// CHECK: add
func.func @sum_of_two(%x: vector<2xi64>, %s: i64) -> i64 {
  %reduce_add = svec.reduce_add %s, %x : i64
  func.return %reduce_add : i64
}

// Factors of one leave a sum of neighbours.
// CHECK-LABEL: {{^}}dots:
// CHECK: smlal {{.*}}.4h
// CHECK: smlal2 {{.*}}.8h
// CHECK: uadalp {{.*}}.8h
func.func @dots(%s: vector<4xi32>, %x: vector<8xi16>, %y: vector<8xi16>) -> i32 {
  %sdot = svec.sdot %s, %x, %y : vector<4xi32>
  %c = vloop.const 1 : i16
  %all = svec.splat %c : vector<8xi16>
  %udot = svec.udot %sdot, %x, %all : vector<4xi32>
  %zero = vloop.const 0 : i32
  %sum = svec.reduce_add %zero, %udot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}neighbours:
// CHECK: sadalp {{.*}}.8h
// CHECK: uadalp {{.*}}.8h
func.func @neighbours(%s: vector<4xi32>, %x: vector<8xi16>) -> vector<4xi32> {
  %c = vloop.const 1 : i16
  %all = svec.splat %c : vector<8xi16>
  %smma = svec.smma %s, %x, %all rows(1) columns(1) : vector<4xi32>
  %umma = svec.umma %smma, %x, %all rows(1) columns(1) : vector<4xi32>
  func.return %umma : vector<4xi32>
}

// CHECK-LABEL: {{^}}dots_of_bytes:
// CHECK: smull {{.*}}.8b
// CHECK: sadalp {{.*}}.8h
// CHECK: smull2 {{.*}}.16b
// CHECK: sadalp {{.*}}.8h
func.func @dots_of_bytes(%s: vector<4xi32>, %x: vector<16xi8>, %y: vector<16xi8>) -> i32 {
  %sdot = svec.sdot %s, %x, %y : vector<4xi32>
  %zero = vloop.const 0 : i32
  %sum = svec.reduce_add %zero, %sdot : i32
  func.return %sum : i32
}
