// RUN: xdsl-opt %s -p 'vd-finalize{remarks=true}' -t vd-asm 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix REMARK < %t

// x * 3^n, where 5 stands for 1. No pass makes a loop with two entries, but edited IR may have one.
// test_reverts.py runs this code.
// REMARK: hardware loop reverted to subs and a branch: its test is not at the bottom of a loop with one entry
// CHECK-NOT: dls
// CHECK: subs{{.*}} lr, lr, #1
// CHECK-NEXT: bne
builtin.module attributes {vd.target = "mve"} {
  func.func @triple() attributes {vd.form = "framed"} {
    t32.push first = 7
    t32.loop_start d = lr, a = r1
    t32.cmp_imm sets = apsr, a = r0, imm = 5
    t32.b_if flags = apsr, cc = ne, ^loop, ^five
  ^five:
    t32.mov_imm d = r0, imm = 1
    gmir.jump ^loop
  ^loop:
    t32.add d = r0, a = r0, b = r0, shift = lsl, amount = 1
    t32.loop_step d = lr, a = lr, lanes = 1
    t32.loop_end a = lr, cc = eq, ^done, ^loop
  ^done:
    t32.keep a = r0
    t32.pop_return first = 7
  }
}
