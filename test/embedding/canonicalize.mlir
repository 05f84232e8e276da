// RUN: xdsl-opt %s -p canonicalize | filecheck %s
// xDSL's canonicalize finds our folds through the ops' traits.

// CHECK-LABEL: @wraps
// CHECK-NEXT: vloop.const 47 : i8
// CHECK-NEXT: return
func.func @wraps() -> i8 {
  %a = vloop.const 100 : i8
  %b = vloop.const 3 : i8
  %product = vloop.mul %a, %b : i8
  %sum = vloop.add %product, %b : i8
  func.return %sum : i8
}

// Inactive lanes are poison, unless there is a pass-through value to keep.
// CHECK-LABEL: @masked
// CHECK: %kept = svec.add %v, %zeros mask %m else %old
// CHECK-NEXT: return %v, %kept
func.func @masked(%v: vector<4xi32>, %old: vector<4xi32>, %m: vector<4xi1>) -> (vector<4xi32>, vector<4xi32>) {
  %zero = vloop.const 0 : i32
  %zeros = svec.splat %zero : vector<4xi32>
  %gone = svec.add %v, %zeros mask %m : vector<4xi32>
  %kept = svec.add %v, %zeros mask %m else %old : vector<4xi32>
  func.return %gone, %kept : vector<4xi32>, vector<4xi32>
}

// Its exceptions and its rounding mode are observed.
// CHECK-LABEL: @strict
// CHECK: vloop.fdiv %one, %three [strict]
func.func @strict() {
  %one = vloop.const 1.0 : f32
  %three = vloop.const 3.0 : f32
  %third = vloop.fdiv %one, %three [strict] : f32
  func.return
}

// An index may yet get 32 bits, where this shift gives another number.
// CHECK-LABEL: @open_width
// CHECK: %half = vloop.lshr
// CHECK-NEXT: return %half, %i
func.func @open_width(%i: index) -> (index, index) {
  %zero = vloop.const 0 : index
  %one = vloop.const 1 : index
  %all = vloop.const -1 : index
  %half = vloop.lshr %all, %one : index
  %same = vloop.add %i, %zero : index
  func.return %half, %same : index, index
}

// CHECK-LABEL: @known_arm
// CHECK-NEXT: vloop.store %x, %p
// CHECK-NEXT: return %x
func.func @known_arm(%x: i32, %y: i32, %p: !vloop.ptr<64>) -> i32 {
  %true = vloop.const true : i1
  %r = vloop.if %true : i32 {
    vloop.store %x, %p
    vloop.yield %x
  } else {
    vloop.yield %y
  }
  func.return %r : i32
}

// Without its exit, the first loop makes exactly one trip. The second makes none.
// CHECK-LABEL: @short_loops
// CHECK-NEXT: vloop.mul %x, %x
// CHECK-NEXT: return %{{\w+}}, %x
func.func @short_loops(%x: i64) -> (i64, i64) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %false = vloop.const false : i1
  %once = vloop.for %i = %zero until %one step %one carry(%a = %x) : i64 {
    vloop.exit if %false with %i
    %square = vloop.mul %a, %a : i64
    vloop.yield %square
  }
  %never = vloop.for %j = %x until %x step %one carry(%b = %x) : i64 {
    vloop.yield %j
  }
  func.return %once, %never : i64, i64
}

// CHECK-LABEL: @unchanged
// CHECK: vloop.store %x, %p
// CHECK: return %x
func.func @unchanged(%x: i64, %n: i64, %p: !vloop.ptr<64>) -> i64 {
  %r = vloop.for %i = %x until %n step %x carry(%a = %x) : i64 {
    vloop.store %a, %p
    vloop.yield %a
  }
  func.return %r : i64
}

// Other dialects fold our constants, and gmir folds too until it has banks.
// CHECK-LABEL: @with_arith
// CHECK-NEXT: arith.constant 4 : i32
func.func @with_arith() -> i32 {
  %two = vloop.const 2 : i32
  %sum = arith.addi %two, %two : i32
  func.return %sum : i32
}

// CHECK-LABEL: @generic
// CHECK-NEXT: gmir.and %b, %b
// CHECK-NEXT: gmir.return %a,
func.func @generic(%a: !gmir.type<i32>, %b: !gmir.type<i32(gpr)>) -> (!gmir.type<i32>, !gmir.type<i32(gpr)>) {
  %plain = gmir.and %a, %a : i32
  %banked = gmir.and %b, %b : i32(gpr)
  gmir.return %plain, %banked
}
