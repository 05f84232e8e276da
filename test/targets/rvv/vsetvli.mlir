// RUN: xdsl-opt %s -p 'vd-finalize{target=rvv}' -t vd-asm | filecheck %s

// Loads and stores name their own width, so one setting serves all three.
// CHECK-LABEL: shared:
// CHECK: vsetvli zero, a1, e32, m2, ta, ma
// CHECK-NEXT: vle8.v
// CHECK-NEXT: vsext.vf4
// CHECK-NEXT: vse32.v
func.func @shared() attributes {vd.form = "framed"} {
  rvv.vle d = v1, base = a0, vl = a1, sew = 8, lanes = 4
  rvv.vsext.vf4 d = v2m2, a = v1, vl = a1, sew = 32, lanes = 4
  rvv.vse a = v2m2, base = a0, vl = a1, sew = 32, lanes = 4
  rv.ret
}

// A change of width alone leaves the length as it is.
// CHECK-LABEL: other_width:
// CHECK: vsetvli zero, a1, e32, m2, ta, ma
// CHECK-NEXT: vid.v
// CHECK-NEXT: vsetvli zero, zero, e16, m1, ta, ma
func.func @other_width() attributes {vd.form = "framed"} {
  rvv.vid.v d = v2m2, vl = a1, sew = 32, lanes = 4
  rvv.vid.v d = v1, vl = a1, sew = 16, lanes = 4
  rv.ret
}

// The setting is made again after its register changes, and after a call.
// CHECK-LABEL: lost:
// CHECK: addi a1,
// CHECK-NEXT: vsetvli zero, a1,
// CHECK: call g
// CHECK-NEXT: vsetvli zero, a1,
func.func @lost() attributes {vd.form = "framed"} {
  rvv.vid.v d = v1, vl = a1, sew = 16, lanes = 4
  rv.addi d = a1, a = a1, imm = -1
  rvv.vid.v d = v1, vl = a1, sew = 16, lanes = 4
  rv.call symbol = @g
  rvv.vid.v d = v1, vl = a1, sew = 16, lanes = 4
  rv.ret
}

// An op that keeps its old lanes needs both policies undisturbed.
// CHECK-LABEL: keeps:
// CHECK: vsetvli zero, a1, e16, m1, tu, mu
func.func @keeps() attributes {vd.form = "framed"} {
  rvv.vid.v d = v1, old = v1, mask = v0, vl = a1, sew = 16, lanes = 4
  rv.ret
}

// A loop on whole vectors is set up once, before it.
// CHECK-LABEL: whole:
// CHECK: vsetvli {{\w+}}, zero, e16, m1, ta, ma
// CHECK-NEXT: .L{{.*}}:
// CHECK-NOT: vset
func.func @whole() attributes {vd.form = "framed"} {
  gmir.jump ^loop
^loop:
  rvv.vadd.vv d = v1, a = v1, b = v1, sew = 16, lanes = 4
  rv.b a = a0, b = zero, cc = ne, ^loop, ^leave
^leave:
  rv.ret
}
