// RUN: xdsl-opt %s -p 'vd-reduce-strength{target=rvv}' | filecheck %s --check-prefixes CHECK,RVV
// RUN: xdsl-opt %s -p 'vd-reduce-strength{target=sve}' | filecheck %s --check-prefixes CHECK,SVE

!ptr = !vloop.ptr<64>

// A stride that is not a constant becomes a moving pointer, and the index counts down to zero.
// CHECK-LABEL: @strided
// CHECK: vloop.for {{.*}} carry(%[[P:.*]] = %{{.*}})
// CHECK-NEXT: vloop.store %x, %[[P]]
// CHECK: %[[NEXT:.*]] = vloop.ptradd %[[P]],
// CHECK-NEXT: vloop.yield %[[NEXT]]
func.func @strided(%p: !ptr, %n: i64, %stride: i64, %x: i32) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  vloop.for %i = %zero until %n step %one {
    %offset = vloop.mul %i, %stride : i64
    %at = vloop.ptradd %p, %offset : !ptr
    vloop.store %x, %at
  }
  func.return
}

// Two arrays share the index where an address can scale it. Otherwise each gets a pointer, and the
// loop tests one of those.
// CHECK-LABEL: @copy
// SVE: vloop.for %i = %zero until %n step %one {
// SVE-NEXT: vloop.mul %i,
// RVV: vloop.for %[[FROM:.*]] = %{{.*}} until {{.*}} carry(%[[TO:.*]] = %{{.*}})
// RVV-NEXT: %v = vloop.load %[[FROM]]
// RVV-NEXT: vloop.store %v, %[[TO]]
func.func @copy(%p: !ptr, %q: !ptr, %n: i64) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %four = vloop.const 4 : i64
  vloop.for %i = %zero until %n step %one {
    %offset = vloop.mul %i, %four : i64
    %from = vloop.ptradd %p, %offset : !ptr
    %to = vloop.ptradd %q, %offset : !ptr
    %v = vloop.load %from : i32
    vloop.store %v, %to
  }
  func.return
}

// Accesses a fixed distance apart share one pointer.
// CHECK-LABEL: @neighbours
// CHECK: vloop.for %[[P:.*]] = %{{.*}} until
// CHECK-NEXT: %v = vloop.load %[[P]]
// CHECK-NEXT: %[[D:.*]] = vloop.const 64
// CHECK-NEXT: %[[TO:.*]] = vloop.ptradd %[[P]], %[[D]]
// CHECK-NEXT: vloop.store %v, %[[TO]]
func.func @neighbours(%p: !ptr, %n: i64) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %far = vloop.const 64 : i64
  vloop.for %i = %zero until %n step %one {
    %from = vloop.ptradd %p, %i : !ptr
    %to = vloop.ptradd %from, %far : !ptr
    %v = vloop.load %from : i8
    vloop.store %v, %to
  }
  func.return
}

// A vector loop's pointer advances by the count, which on RVV may be short before the last trip.
// SVE keeps the index, which `whilelo` needs anyway.
// CHECK-LABEL: @vectors
// SVE: vloop.vector {{.*}} lanes [16] {
// RVV: vloop.vector {{.*}} carry(%[[P:.*]] = %{{.*}})
// RVV-NEXT: svec.store %v, %[[P]] mask %active
// RVV-NEXT: %[[STEP:.*]] = vloop.mul %count,
// RVV-NEXT: vloop.ptradd %[[P]], %[[STEP]]
func.func @vectors(%p: !ptr, %n: i64, %x: i8) {
  %zero = vloop.const 0 : i64
  %v = svec.splat %x : vector<[16]xi8>
  vloop.vector %i, %count, %active = %zero until %n lanes [16] {
    %at = vloop.ptradd %p, %i : !ptr
    svec.store %v, %at mask %active
  }
  func.return
}
