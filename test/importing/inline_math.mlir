// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s --check-prefixes CHECK,STRICT
// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve fast_math=true}' | filecheck %s --check-prefixes CHECK,FAST

// Inline code takes no fast-math flags: they would undo its reduction and its special cases.
// CHECK-LABEL: @flagged
// CHECK-NOT:     {{call|reassoc|nnan}}
// CHECK:         func.return
func.func @flagged(%x: f32) -> f32 {
  %y = math.log %x fastmath<afn> : f32
  return %y : f32
}

// CHECK-LABEL: @plain
// STRICT:        vloop.call @exp(
// FAST-NOT:      vloop.call @exp(
// CHECK:         vloop.call @tanh(
func.func @plain(%x: f64) -> f64 {
  %y = math.exp %x : f64
  %z = func.call @tanh(%y) : (f64) -> f64
  return %z : f64
}

func.func @tanh(%x: f64) -> f64 {
  return %x : f64
}
