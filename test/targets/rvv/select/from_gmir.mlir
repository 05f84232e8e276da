// RUN: xdsl-opt %s -p 'vd-select-banks{target=rvv},vd-select' | filecheck %s

!i32 = !gmir.type<i32>
!i64 = !gmir.type<i64>

// An offset has twelve bits.
// CHECK-LABEL: @offsets
// CHECK: rv.lw %{{\w+}}, offset = 2047
// CHECK-NEXT: rv.li imm = 2048
// CHECK-NEXT: %[[TO:.*]] = rv.add
// CHECK-NEXT: rv.sw %{{\w+}}, %[[TO]], offset = 0
func.func @offsets(%p: !i64) {
  %fits = gmir.const 2047 : i64
  %from = gmir.add %p, %fits : i64
  %v = gmir.load %from : i32
  %large = gmir.const 2048 : i64
  %to = gmir.add %p, %large : i64
  gmir.store %v, %to
  gmir.return
}

// No splat is made: five bits are an immediate, and anything else is a scalar operand.
// CHECK-LABEL: @operands
// CHECK: rvv.vle
// CHECK-NEXT: rvv.vadd.vi {{.*}}imm = 15
// CHECK-NEXT: %[[LARGE:.*]] = rv.li imm = 16
// CHECK-NEXT: rvv.vrsub.vx %{{\w+}}, %[[LARGE]]
// CHECK-NEXT: rvv.vse
func.func @operands(%p: !i64) {
  %v = gmir.load %p : nxv4i32
  %fits = gmir.const 15 : i32
  %first = gmir.splat %fits : nxv4i32
  %a = gmir.add %v, %first : nxv4i32
  %large = gmir.const 16 : i32
  %second = gmir.splat %large : nxv4i32
  %b = gmir.sub %second, %a : nxv4i32
  gmir.store %b, %p
  gmir.return
}

// CHECK-LABEL: @multiply_add
// CHECK: rvv.vle
// CHECK-NEXT: rvv.vfmacc.vf
// CHECK-NEXT: rvv.vse
func.func @multiply_add(%p: !i64, %x: !gmir.type<f32>) {
  %v = gmir.load %p : nxv4f32
  %s = gmir.splat %x : nxv4f32
  %r = gmir.fma %s, %v, %v : nxv4f32
  gmir.store %r, %p
  gmir.return
}

// A widening instruction runs at the narrow width, and gives a group twice as large.
// CHECK-LABEL: @widening
// CHECK: rvv.vle {{.*}} : m1
// CHECK-NEXT: rvv.vwmul.vv {{.*}}sew = 16{{.*}} : m2
func.func @widening(%p: !i64) {
  %v = gmir.load %p : nxv4i16
  %wide = gmir.sext %v : nxv4i32
  %r = gmir.mul %wide, %wide : nxv4i32
  gmir.store %r, %p
  gmir.return
}

// The first lanes become the vector length, and only the rest of a mask is a mask.
// CHECK-LABEL: @length
// CHECK: %[[VL:.*]] = rvv.vsetvli
// CHECK-NEXT: rvv.vle %{{\w+}}, vl = %[[VL]], sew
// CHECK-NEXT: %[[MASK:.*]] = rvv.vmsne.vi
// CHECK-NEXT: rvv.vse {{.*}} vl = %[[VL]], mask = %[[MASK]],
func.func @length(%p: !i64, %n: !i64) {
  %count = gmir.choose_count %n lanes(4) : i64
  %start = gmir.const 0 : i64
  %active = gmir.lane_mask %start, %count : nxv4i1
  %v = gmir.load %p mask %active : nxv4i32
  %zero = gmir.const 0 : i32
  %zeros = gmir.splat %zero : nxv4i32
  %test = gmir.ne %v, %zeros mask %active : nxv4i1
  %both = gmir.and %active, %test : nxv4i1
  gmir.store %v, %p mask %both
  gmir.return
}

// A minimum that was legal as the count of a first-faulting load may lose that load afterwards.
// CHECK-LABEL: @minimum_after_legalization
// CHECK: rv.sltu
// CHECK: rv.and
// CHECK-NEXT: rv.xor
func.func @minimum_after_legalization(%x: !i64, %y: !i64) -> !i64 {
  %least = gmir.umin %x, %y : i64
  gmir.return %least
}
