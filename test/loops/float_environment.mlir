// RUN: xdsl-opt %s -p 'vd-import{target=sve fast_math=true},vd-simplify' | filecheck %s
// RUN: xdsl-opt %s -p 'vd-import{target=mve},vd-simplify,vd-restructure' | filecheck %s --check-prefix=MVE

func.func private @set_mode()

// A call may change the rounding mode, so the second rounding is not the first.
// CHECK-LABEL: @around_a_call
// CHECK: vloop.rint {{.*}}dynamic
// CHECK: call @set_mode
// CHECK: vloop.rint {{.*}}dynamic
func.func @around_a_call(%x: f32) -> (f32, f32) {
  %before = vloop.rint %x : f32
  func.call @set_mode() : () -> ()
  %after = vloop.rint %x : f32
  return %before, %after : f32, f32
}

// A strict op is neither folded nor dropped, and no option loosens it.
// CHECK-LABEL: @unused
// CHECK: vloop.fdiv %{{\w+}}, %{{\w+}} [strict] : f32
func.func @unused() {
  %one = vloop.const 1.0 : f32
  %quotient = vloop.fdiv %one, %one [strict] : f32
  return
}

// An op gets the options' flags but for those that it forbids.
// CHECK-LABEL: @forbidding
// CHECK: vloop.fadd {{.*}} [afn, arcp, ninf, nnan, nsz]
func.func @forbidding(%x: f32) -> f32 {
  %sum = vloop.fadd %x, %x {vd.forbids = "contract reassoc"} : f32
  return %sum : f32
}

// MVE's vectors round to nearest in any mode, so the other modes get a scalar loop.
// MVE-LABEL: @in_a_loop
// MVE: vloop.if
// MVE: vloop.roundeven
// MVE: else
// MVE: vd.scalar
// MVE: vloop.rint
func.func @in_a_loop(%a: memref<100xf32>) {
  affine.for %i = 0 to 100 {
    %x = affine.load %a[%i] : memref<100xf32>
    %whole = vloop.rint %x : f32
    affine.store %whole, %a[%i] : memref<100xf32>
  }
  return
}
