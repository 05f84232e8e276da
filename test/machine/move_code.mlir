// RUN: xdsl-opt %s -p 'vd-move-code{target=sve}' | filecheck %s

!x = !a64.reg<x>

// A `ptrue` is made once, before the loop. A load stays.
// CHECK-LABEL: @hoisted
// CHECK-NEXT: %[[ALL:.*]] = sve.ptrue
// CHECK-NEXT: gmir.jump ^loop
// CHECK-NEXT: ^loop:
// CHECK-NEXT: %v = sve.ld1 %[[ALL]],
// CHECK-NEXT: sve.st1 %v, %[[ALL]],
func.func @hoisted(%p: !x) attributes {vd.form = "selected"} {
  gmir.jump ^loop
^loop:
  %all = sve.ptrue e = s : p
  %v = sve.ld1 %all, %p, size = w, e = s : z
  %again = sve.ptrue e = s : p
  sve.st1 %v, %again, %p, size = w, e = s
  gmir.jump ^loop
}

// A constant is made only on the path that uses it.
// CHECK-LABEL: @sunk
// CHECK-NEXT: a64.cb
// CHECK-NEXT: ^used:
// CHECK-NEXT: a64.mov_imm
func.func @sunk(%p: !x) attributes {vd.form = "selected"} {
  %c = a64.mov_imm imm = 7, r = x : x
  a64.cb %p, cc = nz, r = x, ^used, ^unused
^used:
  a64.str %c, %p, r = x
  gmir.return
^unused:
  gmir.return
}

// Flags cannot be spilled, so an invariant comparison stays with its branch.
// CHECK-LABEL: @flags
// CHECK: ^loop:
// CHECK-NEXT: a64.cmp
// CHECK-NEXT: a64.b_if
func.func @flags(%a: !x, %b: !x) attributes {vd.form = "selected"} {
  gmir.jump ^loop
^loop:
  %flags = a64.cmp %a, %b, r = x : flags
  a64.b_if %flags, cc = eq, ^loop, ^leave
^leave:
  gmir.return
}
