// RUN: xdsl-opt %s -p 'vd-select-banks{target=avx512}' | filecheck %s --check-prefix=BITS
// RUN: xdsl-opt %s -p 'vd-select-banks{target=avx2}' | filecheck %s --check-prefix=LANES

!f32 = !gmir.type<f32>
!i32 = !gmir.type<i32>
!i64 = !gmir.type<i64>

// Made by comparisons of floats and used by a select of floats, it never visits a general register.
// BITS-LABEL: @among_floats
// BITS-NOT: gmir.copy
// BITS: gmir.and {{.*}} : i1(mask)
// BITS-NOT: gmir.copy
// LANES-LABEL: @among_floats
// LANES: gmir.and {{.*}} : i1(lanes32)
func.func @among_floats(%a: !f32, %b: !f32, %c: !f32) -> !f32 {
  %low = gmir.flt %a, %b : i1
  %high = gmir.flt %b, %c : i1
  %both = gmir.and %low, %high : i1
  %r = gmir.select %both, %a, %c : f32
  gmir.return %r
}

// Logic on comparisons of integers stays where they are, and moves once, for its user.
// BITS-LABEL: @from_integers
// BITS: gmir.and {{.*}} : i1(gpr)
// BITS-NEXT: gmir.copy {{.*}} : i1(mask)
// BITS-NEXT: gmir.select
func.func @from_integers(%i: !i32, %j: !i32, %k: !i32, %a: !f32, %b: !f32) -> !f32 {
  %low = gmir.slt %i, %j : i1
  %high = gmir.slt %j, %k : i1
  %both = gmir.and %low, %high : i1
  %r = gmir.select %both, %a, %b : f32
  gmir.return %r
}

// With AVX2 a mask has the width that most of its ends want. Only the odd one out converts.
// LANES-LABEL: @widths
// LANES: gmir.flt {{.*}} : v4i1(lanes64)
// LANES-NEXT: gmir.flt {{.*}} : v4i1(lanes32)
// LANES-NEXT: gmir.copy {{.*}} : v4i1(lanes64)
// LANES-NEXT: gmir.or {{.*}} : v4i1(lanes64)
// LANES-NEXT: gmir.store
func.func @widths(%p: !i64, %q: !i64) {
  %wide = gmir.load %p : v4f64
  %wider = gmir.load %q : v4f64
  %a = gmir.load %p : v4f32
  %b = gmir.load %q : v4f32
  %first = gmir.flt %wide, %wider : v4i1
  %second = gmir.flt %a, %b : v4i1
  %either = gmir.or %first, %second : v4i1
  gmir.store %wide, %q mask %either
  gmir.return
}
