// RUN: xdsl-opt %s -p 'vd-finalize{target=mve}' -t vd-asm | filecheck %s

// A comparison opens the block, and an inversion becomes its else part.
// CHECK-LABEL: then_else:
// CHECK: vpte.s32 gt, q0, q1
// CHECK-NEXT: vstrwt.32 q0, [r0]
// CHECK-NEXT: vstrwe.32 q1, [r1]
func.func @then_else() attributes {vd.form = "framed"} {
  mve.vcmp d = p0, a = q0, b = q1, t = s, e = 32, cc = gt
  mve.vstr a = q0, base = r0, pg = p0, size = w, e = 32
  mve.vpnot d = p0, a = p0, e = 32
  mve.vstr a = q1, base = r1, pg = p0, size = w, e = 32
  t32.bx
}

// The inverted mask is needed after the block, so the inversion stays.
// CHECK-LABEL: needed_afterwards:
// CHECK: vpst
// CHECK-NEXT: vstrwt.32 q0, [r0]
// CHECK-NEXT: vpnot
// CHECK-NEXT: vpst
func.func @needed_afterwards() attributes {vd.form = "framed"} {
  mve.vstr a = q0, base = r0, pg = p0, size = w, e = 32
  mve.vpnot d = p0, a = p0, e = 32
  mve.vstr a = q1, base = r1, pg = p0, size = w, e = 32
  mve.vpsel d = q0, a = q0, b = q1, c = p0, e = 32
  t32.bx
}

// One vctp serves them all, and a block has four instructions at most.
// CHECK-LABEL: five:
// CHECK: vctp.8 r1
// CHECK-NEXT: vpstttt
// CHECK-COUNT-4: vstrbt.8
// CHECK-NEXT: vpst
// CHECK-NEXT: vstrbt.8
func.func @five() attributes {vd.form = "framed"} {
  mve.vstr a = q0, base = r0, tail = r1, size = b, e = 8
  mve.vstr a = q1, base = r0, tail = r1, size = b, e = 8
  mve.vstr a = q2, base = r0, tail = r1, size = b, e = 8
  mve.vstr a = q3, base = r0, tail = r1, size = b, e = 8
  mve.vstr a = q4, base = r0, tail = r1, size = b, e = 8
  t32.bx
}

// The first access moves the pointer, and the second counts from there.
// CHECK-LABEL: increments:
// CHECK: ldr r1, [r0], #8
// CHECK-NEXT: strb r1, [r0, #-4]
// CHECK-NEXT: bx lr
func.func @increments() attributes {vd.form = "framed"} {
  t32.ldr d = r1, base = r0
  t32.str a = r1, base = r0, offset = 4, size = b
  t32.add_imm d = r0, a = r0, imm = 8
  t32.bx
}

// A 16-bit addition would overwrite the flags.
// CHECK-LABEL: flags:
// CHECK: add r1, r1, #1
// CHECK-NEXT: cset r0, eq
// CHECK-NEXT: adds r2, r2, #1
func.func @flags() attributes {vd.form = "framed"} {
  t32.cmp_imm sets = apsr, a = r0, imm = 0
  t32.add_imm d = r1, a = r1, imm = 1
  t32.cset d = r0, flags = apsr, cc = eq
  t32.add_imm d = r2, a = r2, imm = 1
  t32.bx
}

// The second reload finds the mask in place, and the third does not.
// CHECK-LABEL: reloads:
// CHECK: vldr P0, [sp, #0]
// CHECK-NEXT: vpsel
// CHECK-NEXT: vpnot
// CHECK-NEXT: vldr P0, [sp, #0]
func.func @reloads() attributes {vd.form = "framed"} {
  mve.vldr_p d = p0, base = sp, offset = 0, slot = 0
  mve.vpsel d = q0, a = q0, b = q1, c = p0, e = 32
  mve.vldr_p d = p0, base = sp, offset = 0, slot = 0
  mve.vpnot d = p0, a = p0, e = 32
  mve.vldr_p d = p0, base = sp, offset = 0, slot = 0
  t32.bx
}

// Loads of neighbouring words join across other instructions, and may move their base.
// CHECK-LABEL: two_words:
// CHECK: ldrd r1, r2, [r0], #8
// CHECK: vldr d1, [r3, #8]
func.func @two_words() attributes {vd.form = "framed"} {
  t32.ldr d = r1, base = r0
  t32.mul d = r1, a = r1, b = r1
  t32.ldr d = r2, base = r0, offset = 4
  t32.add_imm d = r0, a = r0, imm = 8
  t32.vldr d = s2, base = r3, offset = 8
  t32.vldr d = s3, base = r3, offset = 12
  t32.bx
}

// A load passes neither a store nor a reader of its register, and a store passes no load.
// CHECK-LABEL: kept_apart:
// CHECK-NOT: {{ldrd|strd}}
// CHECK: bx lr
func.func @kept_apart() attributes {vd.form = "framed"} {
  t32.ldr d = r1, base = r0
  t32.str a = r1, base = r3
  t32.ldr d = r2, base = r0, offset = 4
  t32.str a = r2, base = r3, offset = 4
  t32.ldr d = r1, base = r0, offset = 16
  t32.mul d = r1, a = r1, b = r2
  t32.ldr d = r2, base = r0, offset = 20
  t32.bx
}

// In a loop, a reload starts early. It borrows r12 while its own register is still being read.
// CHECK-LABEL: early_reload:
// CHECK: ldr r12, [sp, #8]
// CHECK-NEXT: mul r0, r0, r1
// CHECK-NEXT: mul r0, r0, r12
func.func @early_reload() attributes {vd.form = "framed"} {
  gmir.jump ^loop
^loop:
  t32.mov d = r1, a = r3
  t32.mul d = r0, a = r0, b = r1
  t32.ldr d = r1, base = sp, offset = 8
  t32.mul d = r0, a = r0, b = r1
  t32.cb a = r0, cc = nz, ^loop, ^done
^done:
  t32.bx
}
