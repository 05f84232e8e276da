// RUN: xdsl-opt %s -p 'vd-guard-denormals{target=mve}' | filecheck %s

// One test serves both stores. The cold path loads again, so only the factor is held.
// CHECK-LABEL: @stores_wait
// CHECK: t32.fpscr_watch
// CHECK-NEXT: mve.guard_start
// CHECK-NEXT: mve.vldr
// CHECK-NEXT: mve.vmul
// CHECK-NEXT: mve.vadd
// CHECK-NEXT: mve.guard_end
// CHECK-NEXT: mve.hold %k
// CHECK-NEXT: mve.vstr
// CHECK-NEXT: mve.vstr
// CHECK-NEXT: t32.fpscr_unwatch
func.func @stores_wait(%0: !t32.reg<r0>, %1: !t32.reg<q0>) attributes {vd.form = "selected"} {
  %p = gmir.copy %0 : !t32.reg<r>
  %k = gmir.copy %1 : !t32.reg<q>
  %x = mve.vldr %p, size = w, t = u, e = 32 : q
  %y = mve.vmul %x, %k, t = f, e = 32 : q
  mve.vstr %y, %p, size = w, e = 32
  %z = mve.vadd %x, %y, t = f, e = 32 : q
  mve.vstr %z, %p, offset = 16, size = w, e = 32
  gmir.return
}

// A wrong mask could make a load fault.
// CHECK-LABEL: @masked_load_waits
// CHECK: mve.vcmp
// CHECK-NEXT: mve.guard_end
// CHECK: mve.vldr
func.func @masked_load_waits(%0: !t32.reg<r0>, %1: !t32.reg<q0>) attributes {vd.form = "selected"} {
  %p = gmir.copy %0 : !t32.reg<r>
  %k = gmir.copy %1 : !t32.reg<q>
  %on = mve.vcmp %k, b = zr, cc = eq, t = f, e = 32 : p
  %x = mve.vldr %p, pg = %on, size = w, t = u, e = 32 : q
  mve.vstr %x, %p, size = w, e = 32
  gmir.return
}

// A loop without stores is tested once, and its inputs last until then.
// CHECK-LABEL: @whole_loop
// CHECK: mve.guard_start
// CHECK-NEXT: t32.loop_start
// CHECK-NOT: mve.guard
// CHECK: t32.loop_end
// CHECK: mve.guard_end
// CHECK-NEXT: mve.hold %n
// CHECK-NEXT: mve.hold %k
func.func @whole_loop(%0: !t32.reg<r0>, %1: !t32.reg<q0>) attributes {vd.form = "selected"} {
  %n = gmir.copy %0 : !t32.reg<r>
  %k = gmir.copy %1 : !t32.reg<q>
  %count = t32.loop_start %n : r
  gmir.jump ^body(%k, %count)
^body(%x: !t32.reg<q>, %left: !t32.reg<r>):
  %y = mve.vmul %x, %x, t = f, e = 32 : q
  %fewer = t32.loop_step %left, lanes = 1 : r
  t32.loop_end %fewer, cc = eq, ^after, ^again
^again:
  gmir.jump ^body(%y, %fewer)
^after:
  gmir.return
}

// A callee sees the caller's flags.
// CHECK-LABEL: @call
// CHECK: t32.fpscr_unwatch
// CHECK-NEXT: gmir.call
// CHECK-NEXT: t32.fpscr_watch
func.func @call(%0: !t32.reg<q0>) attributes {vd.form = "selected"} {
  %k = gmir.copy %0 : !t32.reg<q>
  %x = mve.vmul %k, %k, t = f, e = 32 : q
  gmir.call @call()
  %y = mve.vmul %x, %x, t = f, e = 32 : q
  gmir.return
}

// Signs, f16 and integers that become floats are never flushed.
// CHECK-LABEL: @exact
// CHECK-NOT: guard
func.func @exact(%0: !t32.reg<q0>) attributes {vd.form = "selected"} {
  %k = gmir.copy %0 : !t32.reg<q>
  %x = mve.vneg %k, t = f, e = 32 : q
  %y = mve.vmul %k, %k, t = f, e = 16 : q
  %z = mve.vcvt %k, t = f, e = 32, source = s32 : q
  gmir.return
}
