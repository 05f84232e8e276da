// RUN: xdsl-opt %s -p vd-finalize -t vd-asm | filecheck %s

// The late pass joins neighbouring accesses, and lets an access move its pointer.

builtin.module attributes {vd.target = "neon"} {

// Registers in a row make a list, which can only step by its own size.
// CHECK-LABEL: {{^}}lists:
// CHECK: ld1 { v0.16b, v1.16b }, [x0], #32
// CHECK-NEXT: st1 { v0.16b, v1.16b }, [x1]{{$}}
// CHECK-NEXT: add x1, x1, #48
func.func @lists() attributes {vd.form = "framed"} {
  neon.ldr d = q0, base = x0, size = q
  neon.ldr d = q1, base = x0, size = q, offset = 16
  neon.str a = q0, base = x1, size = q
  neon.str a = q1, base = x1, size = q, offset = 16
  a64.add_imm d = x0, a = x0, imm = 32, r = x
  a64.add_imm d = x1, a = x1, imm = 48, r = x
  a64.ret
}

// Others make a pair. What comes after the step reaches back.
// CHECK-LABEL: {{^}}pairs:
// CHECK: ldp q3, q1, [x0], #64
// CHECK-NEXT: ldr q2, [x0, #-16]
// CHECK-NEXT: ret
func.func @pairs() attributes {vd.form = "framed"} {
  neon.ldr d = q3, base = x0, size = q
  neon.ldr d = q1, base = x0, size = q, offset = 16
  neon.ldr d = q2, base = x0, size = q, offset = 48
  a64.add_imm d = x0, a = x0, imm = 64, r = x
  a64.ret
}

// The pointer stays where it is while something else reads it, or the step is out of reach.
// CHECK-LABEL: {{^}}kept:
// CHECK: ldr x3, [x0]{{$}}
// CHECK: add x0, x0, #8
// CHECK-NEXT: str x1, [x1]{{$}}
// CHECK: ldr x4, [x2]{{$}}
// CHECK-NEXT: add x2, x2, #256
func.func @kept() attributes {vd.form = "framed"} {
  a64.ldr d = x3, base = x0, r = x
  a64.mov d = x5, a = x0, r = x
  a64.add_imm d = x0, a = x0, imm = 8, r = x
  a64.str a = x1, base = x1, r = x
  a64.add_imm d = x1, a = x1, imm = 8, r = x
  a64.ldr d = x4, base = x2, r = x
  a64.add_imm d = x2, a = x2, imm = 256, r = x
  a64.ret
}

}
