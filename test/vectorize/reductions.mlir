// RUN: xdsl-opt %s -p 'vd-vectorize{target=sve vectorize=always optimize=size}' | filecheck %s
// RUN: xdsl-opt %s -p 'vd-vectorize{target=sve}' | filecheck %s --check-prefix SPEED
// RUN: xdsl-opt %s -p 'vd-compile{target=sve vectorize=always optimize=size}' -t vd-asm | filecheck %s --check-prefix SVE
// RUN: xdsl-opt %s -p 'vd-compile{target=rvv vectorize=always optimize=size}' -t vd-asm | filecheck %s --check-prefix RVV

!ptr = !vloop.ptr<64>

// Without `reassoc` the loop carries a scalar, and adds each vector to it lane by lane.
// CHECK-LABEL: @in_order
// CHECK: vloop.vector {{.*}} carry(%[[SUM:.*]] = %start) : f32
// CHECK: svec.reduce_fadd %[[SUM]], %{{\w+}} mask %{{\w+}} : f32
// CHECK-NEXT: vloop.yield
// SVE-LABEL: in_order:
// SVE: fadda
// RVV-LABEL: in_order:
// RVV: vfredosum.vs
func.func @in_order(%p: !ptr, %n: i64, %start: f32) -> f32 {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %four = vloop.const 4 : i64
  %r = vloop.for %i = %zero until %n step %one carry(%sum = %start) : f32 {
    %offset = vloop.mul %i, %four : i64
    %at = vloop.ptradd %p, %offset : !ptr
    %v = vloop.load %at : f32
    %next = vloop.fadd %sum, %v : f32
    vloop.yield %next
  }
  func.return %r : f32
}

// With it each lane sums on its own from -0.0, and inactive lanes keep their sums.
// CHECK-LABEL: @any_order
// CHECK: vloop.const -0.0 : f32
// CHECK: %[[SUMS:.*]] = vloop.vector %{{\w+}}, %{{\w+}}, %[[ACTIVE:\w+]] = {{.*}} carry(%[[SUM:\w+]] = %{{.*}}) : vector<[4]xf32>
// CHECK: svec.select %[[ACTIVE]], %{{\w+}}, %[[SUM]]
// CHECK: svec.reduce_fadd %start, %[[SUMS]] [reassoc]
// SVE-LABEL: any_order:
// SVE: fadd z{{[0-9]+}}.s, p{{[0-7]}}/m,
// SVE: faddv
// RVV-LABEL: any_order:
// RVV: vsetvli {{.*}}, tu, ma
// RVV: vfadd.vv
// RVV: vfredusum.vs

// For speed, an unrolled loop with several accumulators comes before the folded one.
// SPEED-LABEL: @any_order
// SPEED: vloop.for {{.*}} : vector<[4]xf32>, vector<[4]xf32>
// SPEED: vloop.vector
func.func @any_order(%p: !ptr, %n: i64, %start: f32) -> f32 {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %four = vloop.const 4 : i64
  %r = vloop.for %i = %zero until %n step %one carry(%sum = %start) : f32 {
    %offset = vloop.mul %i, %four : i64
    %at = vloop.ptradd %p, %offset : !ptr
    %v = vloop.load %at : f32
    %next = vloop.fadd %sum, %v [reassoc] : f32
    vloop.yield %next
  }
  func.return %r : f32
}

// Integers need no permission, but one lane's sum may overflow where the whole does not.
// CHECK-LABEL: @integers
// CHECK: svec.add %{{\w+}}, %{{\w+}} mask %{{\w+}} : vector<[16]xi8>
// CHECK: svec.reduce_add %start,
func.func @integers(%p: !ptr, %n: i64, %start: i8) -> i8 {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %r = vloop.for %i = %zero until %n step %one carry(%sum = %start) : i8 {
    %at = vloop.ptradd %p, %i : !ptr
    %v = vloop.load %at : i8
    %next = vloop.add %sum, %v [nsw] : i8
    vloop.yield %next
  }
  func.return %r : i8
}
