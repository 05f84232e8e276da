// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' --verify-diagnostics | filecheck %s

// Only an i64 and an i16 make a number of the x87.
// CHECK: results on the float stack are one or two pairs of i64 and i16
func.func @single(%a: i64) -> i64 attributes {vd.results_on_float_stack} {
  func.return %a : i64
}
