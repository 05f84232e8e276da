// RUN: xdsl-opt %s -p 'vd-finalize{target=sve}' -t vd-asm | filecheck %s

// A copy for the next instruction to overwrite becomes its prefix.
// CHECK-LABEL: prefixed:
// CHECK: movprfx z0, z1
// CHECK-NEXT: mul z0.s, p0/m, z0.s, z2.s
func.func @prefixed() attributes {vd.form = "framed"} {
  sve.mov d = z0, a = z1
  sve.mul_m d = z0, a = z0, b = z2, pg = p0, e = s
  a64.ret
}

// The architecture forbids that if the register is also another operand.
// CHECK-LABEL: read_twice:
// CHECK: mov z0.d, z1.d
func.func @read_twice() attributes {vd.form = "framed"} {
  sve.mov d = z0, a = z1
  sve.mul_m d = z0, a = z0, b = z0, pg = p0, e = s
  a64.ret
}

// CHECK-LABEL: paired:
// CHECK: ldp x2, x1, [x0, #8]
func.func @paired() attributes {vd.form = "framed"} {
  a64.ldr d = x1, base = x0, offset = 16, r = x
  a64.ldr d = x2, base = x0, offset = 8, r = x
  a64.ret
}

// The second load reads the base that the first one loaded.
// CHECK-LABEL: chased:
// CHECK: ldr x0, [x0, #8]
// CHECK-NEXT: ldr x1, [x0, #16]
func.func @chased() attributes {vd.form = "framed"} {
  a64.ldr d = x0, base = x0, offset = 8, r = x
  a64.ldr d = x1, base = x0, offset = 16, r = x
  a64.ret
}
