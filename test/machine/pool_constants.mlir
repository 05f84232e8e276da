// RUN: xdsl-opt %s -p 'vd-pool-constants{target=avx2}' --split-input-file --verify-diagnostics | filecheck %s

// Equal constants share one global, whose name is not that of any other symbol.
// CHECK: d = xmm0, {{.*}}literal = @vd.constant.1
// CHECK-NEXT: d = xmm1, {{.*}}literal = @vd.constant.2
// CHECK-NEXT: d = xmm2, {{.*}}literal = @vd.constant.1
// CHECK: vloop.global "private" constant @vd.constant.1 size 4 {{.*}}contents "0000803f"
// CHECK-NEXT: vloop.global "private" constant @vd.constant.2
// CHECK-NOT: vloop.global
func.func @vd.constant.0() attributes {vd.form = "framed"} {
  avx.vmov_lit d = xmm0, t = ss, w = x, literal = "0000803f"
  avx.vmov_lit d = xmm1, t = ss, w = x, literal = "00000040"
  avx.vmov_lit d = xmm2, t = ss, w = x, literal = "0000803f"
  x64.ret
}

// -----

// CHECK: error: a literal is pairs of hex digits
func.func @f() attributes {vd.form = "framed"} {
  avx.vmov_lit d = xmm0, t = ss, w = x, literal = "1.0"
  x64.ret
}
