// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// Making vectors, taking them apart, and moving their lanes.

// CHECK-LABEL: {{^}}constants:
// CHECK: movi {{.*}}.4s, #18, lsl #8
// CHECK: umax {{.*}}.4s
// CHECK: mvni {{.*}}.4s, #18
// CHECK: eor {{.*}}.16b
// CHECK: movk {{.*}}, #1, lsl #16
// CHECK: dup {{.*}}.4s
// CHECK: smin {{.*}}.4s
// CHECK: movi {{.*}}.16b, #1
// CHECK: eor {{.*}}.16b
func.func @constants(%x: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 4608 : i32
  %all = svec.splat %c : vector<4xi32>
  %umax = svec.umax %x, %all : vector<4xi32>
  %c_2 = vloop.const -19 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %xor = svec.xor %umax, %all_2 : vector<4xi32>
  %c_3 = vloop.const 74565 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %smin = svec.smin %xor, %all_3 : vector<4xi32>
  %c_4 = vloop.const 16843009 : i32
  %all_4 = svec.splat %c_4 : vector<4xi32>
  %xor_2 = svec.xor %smin, %all_4 : vector<4xi32>
  func.return %xor_2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}wide_constants:
// CHECK: movi {{.*}}.2d, #0xff00ff
// CHECK: eor {{.*}}.16b
// CHECK: ldr
// CHECK: add {{.*}}.2d
func.func @wide_constants(%x: vector<2xi64>) -> vector<2xi64> {
  %c = vloop.const 16711935 : i64
  %all = svec.splat %c : vector<2xi64>
  %xor = svec.xor %x, %all : vector<2xi64>
  %c_2 = vloop.const 4886718345 : i64
  %all_2 = svec.splat %c_2 : vector<2xi64>
  %add = svec.add %xor, %all_2 : vector<2xi64>
  func.return %add : vector<2xi64>
}

// CHECK-LABEL: {{^}}small_float:
// CHECK: fmov {{.*}}.4s, #1.25
// CHECK: fadd {{.*}}.4s
func.func @small_float(%x: vector<4xf32>) -> vector<4xf32> {
  %c = vloop.const 1.25 : f32
  %all = svec.splat %c : vector<4xf32>
  %fadd = svec.fadd %x, %all : vector<4xf32>
  func.return %fadd : vector<4xf32>
}

// Known lanes are computed here, and loaded.
// CHECK-LABEL: {{^}}steps:
// CHECK: ldr
// CHECK: eor {{.*}}.16b
func.func @steps(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %mul = svec.mul %step, %all : vector<4xi32>
  %xor = svec.xor %x, %mul : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}splats:
// CHECK: dup {{.*}}.4s
// CHECK: dup {{.*}}.s[2]
// CHECK: add {{.*}}.4s
func.func @splats(%s: i32, %x: vector<4xi32>) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %c = vloop.const 2 : i32
  %extract = svec.extract %x, %c : i32
  %splat_2 = svec.splat %extract : vector<4xi32>
  %add = svec.add %splat, %splat_2 : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}one_lane:
// CHECK: mov {{.*}}.s[3]
// CHECK: str
// CHECK: umov {{.*}}.h[5]
// CHECK: sbfx {{.*}}, #0, #16
func.func @one_lane(%x: vector<8xi16>, %y: vector<4xf32>, %p: !vloop.ptr) -> i16 {
  %c = vloop.const 3 : i32
  %extract = svec.extract %y, %c : f32
  vloop.store %extract, %p
  %c_2 = vloop.const 5 : i32
  %extract_2 = svec.extract %x, %c_2 : i16
  func.return %extract_2 : i16
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: and {{.*}}, #3
// CHECK: dup {{.*}}.4s
// CHECK: ldr
// CHECK: movi {{.*}}.16b, #4
// CHECK: mla {{.*}}.4s
// CHECK: tbl {{.*}}.16b
// CHECK: umov {{.*}}.s[0]
func.func @any_lane(%x: vector<4xi32>, %n: i32) -> i32 {
  %c = vloop.const 3 : i32
  %and = vloop.and %n, %c : i32
  %extract = svec.extract %x, %and : i32
  func.return %extract : i32
}

// CHECK-LABEL: {{^}}inserted:
// CHECK: mov {{.*}}.s[2]
func.func @inserted(%x: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %c = vloop.const 2 : i32
  %insert = svec.insert %x, %s, %c : vector<4xi32>
  func.return %insert : vector<4xi32>
}

// CHECK-LABEL: {{^}}from_scalars:
// CHECK: dup {{.*}}.s[0]
// CHECK: mov {{.*}}.s[0]
func.func @from_scalars(%a: f32, %b: f32) -> vector<2xf32> {
  %undef = svec.undef : vector<2xf32>
  %slide_in = svec.slide_in %undef, %a : vector<2xf32>
  %slide_in_2 = svec.slide_in %slide_in, %b : vector<2xf32>
  func.return %slide_in_2 : vector<2xf32>
}

// CHECK-LABEL: {{^}}slid:
// CHECK: ext {{.*}}.16b, #12
func.func @slid(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 3 : i32
  %extract = svec.extract %y, %c : i32
  %slide_in = svec.slide_in %x, %extract : vector<4xi32>
  func.return %slide_in : vector<4xi32>
}

// CHECK-LABEL: {{^}}spliced:
// CHECK: ext {{.*}}.16b, #6
func.func @spliced(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %c = vloop.const 3 : i32
  %splice = svec.splice %x, %y, %c : vector<8xi16>
  func.return %splice : vector<8xi16>
}

// CHECK-LABEL: {{^}}interleaved:
// CHECK: zip1 {{.*}}.8h
// CHECK: uzp2 {{.*}}.8h
// CHECK: zip2 {{.*}}.8h
// CHECK: uzp1 {{.*}}.8h
func.func @interleaved(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %zip_low = svec.zip_low %x, %y : vector<8xi16>
  %unzip_odd = svec.unzip_odd %zip_low, %y : vector<8xi16>
  %zip_high = svec.zip_high %unzip_odd, %y : vector<8xi16>
  %unzip_even = svec.unzip_even %zip_high, %y : vector<8xi16>
  func.return %unzip_even : vector<8xi16>
}

// CHECK-LABEL: {{^}}halves:
// CHECK: dup {{.*}}.d[1]
// CHECK: zip1 {{.*}}.2d
func.func @halves(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %split_high = svec.split_high %x : vector<4xi16>
  %split_low = svec.split_low %y : vector<4xi16>
  %concat = svec.concat %split_high, %split_low : vector<8xi16>
  func.return %concat : vector<8xi16>
}

// CHECK-LABEL: {{^}}padded:
// CHECK: clz {{.*}}.8h
func.func @padded(%x: vector<4xi16>) -> vector<4xi16> {
  %undef = svec.undef : vector<4xi16>
  %concat = svec.concat %x, %undef : vector<8xi16>
  %ctlz = svec.ctlz %concat : vector<8xi16>
  %split_low = svec.split_low %ctlz : vector<4xi16>
  func.return %split_low : vector<4xi16>
}

// CHECK-LABEL: {{^}}reversed:
// CHECK: ldr
// CHECK: tbl {{.*}}.16b
func.func @reversed(%x: vector<4xi32>) -> vector<4xi32> {
  %reverse = svec.reverse %x : vector<4xi32>
  func.return %reverse : vector<4xi32>
}

// CHECK-LABEL: {{^}}swizzled:
// CHECK: rev64 {{.*}}.4s
// CHECK: trn2 {{.*}}.4s
// CHECK: add {{.*}}.4s
// CHECK: ext {{.*}}.16b, #8
// CHECK: add {{.*}}.4s
func.func @swizzled(%x: vector<4xi32>) -> vector<4xi32> {
  %swizzle = svec.swizzle %x fields(2) order(10) : vector<4xi32>
  %swizzle_2 = svec.swizzle %x fields(2) order(11) : vector<4xi32>
  %add = svec.add %swizzle, %swizzle_2 : vector<4xi32>
  %swizzle_3 = svec.swizzle %x fields(4) order(2301) : vector<4xi32>
  %add_2 = svec.add %add, %swizzle_3 : vector<4xi32>
  func.return %add_2 : vector<4xi32>
}

// The table takes the numbers of bytes.
// CHECK-LABEL: {{^}}permuted:
// CHECK: ldr
// CHECK: and {{.*}}.16b
// CHECK: ldr
// CHECK: trn1 {{.*}}.4s
// CHECK: movi {{.*}}.16b, #8
// CHECK: mla {{.*}}.4s
// CHECK: tbl {{.*}}.16b
func.func @permuted(%x: vector<2xi64>, %y: vector<2xi64>) -> vector<2xi64> {
  %c = vloop.const 1 : i64
  %all = svec.splat %c : vector<2xi64>
  %and = svec.and %y, %all : vector<2xi64>
  %permute = svec.permute %x, %and : vector<2xi64>
  func.return %permute : vector<2xi64>
}

// CHECK-LABEL: {{^}}accesses:
// CHECK: ldr
// CHECK: str
func.func @accesses(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load = svec.load %p : vector<4xi8>
  svec.store %load, %q
  func.return
}

// CHECK-LABEL: {{^}}records_of_2:
// CHECK: ld2 {{.*}}.8h
// CHECK: st2 {{.*}}.8h
func.func @records_of_2(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_field = svec.load_field %p field(0) fields(2) : vector<8xi16>
  %load_field_2 = svec.load_field %p field(1) fields(2) : vector<8xi16>
  svec.store_fields2 %load_field_2, %load_field, %q
  func.return
}

// CHECK-LABEL: {{^}}records_of_3:
// CHECK: ld3 {{.*}}.8h
// CHECK: st3 {{.*}}.8h
func.func @records_of_3(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_field = svec.load_field %p field(0) fields(3) : vector<8xi16>
  %load_field_2 = svec.load_field %p field(1) fields(3) : vector<8xi16>
  %load_field_3 = svec.load_field %p field(2) fields(3) : vector<8xi16>
  svec.store_fields3 %load_field_3, %load_field_2, %load_field, %q
  func.return
}

// CHECK-LABEL: {{^}}records_of_4:
// CHECK: ld4 {{.*}}.8h
// CHECK: st4 {{.*}}.8h
func.func @records_of_4(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_field = svec.load_field %p field(0) fields(4) : vector<8xi16>
  %load_field_2 = svec.load_field %p field(1) fields(4) : vector<8xi16>
  %load_field_3 = svec.load_field %p field(2) fields(4) : vector<8xi16>
  %load_field_4 = svec.load_field %p field(3) fields(4) : vector<8xi16>
  svec.store_fields4 %load_field_4, %load_field_3, %load_field_2, %load_field, %q
  func.return
}
