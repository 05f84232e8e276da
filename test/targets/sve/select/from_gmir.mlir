// RUN: xdsl-opt %s -p 'vd-select-banks{target=sve},vd-select' | filecheck %s

!i64 = !gmir.type<i64>

// CHECK-LABEL: @scalar_addresses
// CHECK: a64.ldr %{{\w+}}, index = %{{\w+}}, {{.*}}amount = 3
// CHECK-NEXT: a64.str {{.*}}offset = 24
func.func @scalar_addresses(%p: !i64, %i: !i64) {
  %three = gmir.const 3 : i64
  %bytes = gmir.shl %i, %three : i64
  %from = gmir.add %p, %bytes : i64
  %v = gmir.load %from : i64
  %offset = gmir.const 24 : i64
  %to = gmir.add %p, %offset : i64
  gmir.store %v, %to
  gmir.return
}

// A vector access takes an index scaled by its element, or an offset in whole vectors.
// CHECK-LABEL: @vector_addresses
// CHECK-NOT: a64.add
// CHECK: sve.ld1 {{.*}} index = {{.*}}amount = 2
// CHECK-NOT: a64.add
// CHECK: sve.st1 {{.*}}vectors = 3
func.func @vector_addresses(%p: !i64, %i: !i64) {
  %two = gmir.const 2 : i64
  %bytes = gmir.shl %i, %two : i64
  %from = gmir.add %p, %bytes : i64
  %v = gmir.load %from : nxv4i32
  %vscale = gmir.vscale : i64
  %size = gmir.const 48 : i64
  %offset = gmir.mul %vscale, %size : i64
  %to = gmir.add %p, %offset : i64
  gmir.store %v, %to
  gmir.return
}

// 4095 is the last number that fits unshifted.
// CHECK-LABEL: @immediates
// CHECK: a64.add_imm %{{\w+}}, imm = 4095
// CHECK-NEXT: a64.mov_imm imm = 4097
// CHECK-NEXT: a64.add %
func.func @immediates(%x: !i64) -> !i64 {
  %fits = gmir.const 4095 : i64
  %a = gmir.add %x, %fits : i64
  %large = gmir.const 4097 : i64
  %b = gmir.add %a, %large : i64
  gmir.return %b
}

// CHECK-LABEL: @vector_immediates
// CHECK: sve.add_imm %{{\w+}}, imm = 255
// CHECK-NEXT: sve.dupm imm = 256
// CHECK-NEXT: sve.add %
func.func @vector_immediates(%p: !i64) {
  %v = gmir.load %p : nxv4i32
  %fits = gmir.const 255 : i32
  %first = gmir.splat %fits : nxv4i32
  %a = gmir.add %v, %first : nxv4i32
  %large = gmir.const 256 : i32
  %second = gmir.splat %large : nxv4i32
  %b = gmir.add %a, %second : nxv4i32
  gmir.store %b, %p
  gmir.return
}

// CHECK-LABEL: @multiply_add
// CHECK-NOT: mul
// CHECK: a64.madd
// CHECK-NOT: mul
// CHECK: sve.mla_m
func.func @multiply_add(%p: !i64, %x: !i64) {
  %square = gmir.mul %x, %x : i64
  %sum = gmir.add %square, %x : i64
  %s = gmir.splat %sum : nxv2i64
  %v = gmir.load %p : nxv2i64
  %products = gmir.mul %v, %s : nxv2i64
  %sums = gmir.add %products, %v : nxv2i64
  gmir.store %sums, %p
  gmir.return
}

// The branch reads the flags that `whilelo` sets, with no `ptest`.
// CHECK-LABEL: @loop_test
// CHECK: %[[MASK:\w+]], %[[FLAGS:\w+]] = sve.whilelo
// CHECK-NEXT: a64.b_if %[[FLAGS]], cc = mi
// CHECK: sve.ld1 %[[MASK]],
func.func @loop_test(%p: !i64, %i: !i64, %n: !i64) {
  %m = gmir.lane_mask %i, %n : nxv4i1
  %any = gmir.any %m : i1
  gmir.branch %any, ^body, ^leave
^body:
  %v = gmir.load %p mask %m : nxv4i32
  gmir.store %v, %p mask %m
  gmir.return
^leave:
  gmir.return
}
