// RUN: xdsl-opt %s -p 'vd-fold-loads{target=avx2}' | filecheck %s

!r = !x64.reg<r>

// A load becomes the memory operand of its user, which is turned round for it.
// CHECK-LABEL: @folded
// CHECK-NEXT: x64.add_m %x, %p,
// CHECK-NEXT: gmir.return
func.func @folded(%p: !r, %x: !r) attributes {vd.form = "selected"} {
  %v = x64.mov_m %p, r = q, bytes = 8 : r
  %sum = x64.add %v, %x, r = q : r
  gmir.return
}

// It does not move below a store.
// CHECK-LABEL: @store_between
// CHECK-NEXT: x64.mov_m
func.func @store_between(%p: !r, %x: !r) attributes {vd.form = "selected"} {
  %v = x64.mov_m %p, r = q, bytes = 8 : r
  x64.mov_store %x, %p, r = q, bytes = 8
  %sum = x64.add %x, %v, r = q : r
  gmir.return
}

// Memory is read once.
// CHECK-LABEL: @two_users
// CHECK-NOT: x64.add_m
func.func @two_users(%p: !r, %x: !r) attributes {vd.form = "selected"} {
  %v = x64.mov_m %p, r = q, bytes = 8 : r
  %sum = x64.add %x, %v, r = q : r
  %again = x64.add %sum, %v, r = q : r
  gmir.return
}

// A wider user would read bytes that the load does not, and might fault.
// CHECK-LABEL: @wider_user
// CHECK-NEXT: x64.mov_m
func.func @wider_user(%p: !r, %x: !r) attributes {vd.form = "selected"} {
  %v = x64.mov_m %p, r = l, bytes = 4 : r
  %sum = x64.add %x, %v, r = q : r
  gmir.return
}
