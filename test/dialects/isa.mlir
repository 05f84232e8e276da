// RUN: xdsl-opt %s | xdsl-opt | filecheck %s
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | filecheck %s

// Each piece of the instruction syntax survives printing and parsing, in custom and in generic form.

func.func @values(%p: !a64.reg<x0>, %i: !a64.reg<x>) {
  %m, %flags = sve.whilelo a = xzr, b = %i, e = s, r = x : p0, flags
  %v = sve.ld1 %m, %p, index = %i, size = w, e = s, amount = 2 {volatile} : z
  %f = a64.fmov_imm imm = "-1.5", f = s : v
  %n = a64.mov_imm imm = -7, r = w : x
  %page = a64.adrp symbol = @"a b" : x
  %none = sve.pfalse : p
  a64.b_if %flags, cc = mi, ^one, ^other
^one:
  a64.b ^other
^other:
  a64.ret
}
// CHECK: func.func @values(%p: !a64.reg<x0>, %i: !a64.reg<x>) {
// CHECK-NEXT: %m, %flags = sve.whilelo a = xzr, b = %i, e = s, r = x : p0, flags
// CHECK-NEXT: %v = sve.ld1 %m, %p, index = %i, size = w, e = s, amount = 2 {volatile} : z
// CHECK-NEXT: %f = a64.fmov_imm imm = "-1.5", f = s : v
// CHECK-NEXT: %n = a64.mov_imm imm = -7, r = w : x
// CHECK-NEXT: %page = a64.adrp symbol = @"a b" : x
// CHECK-NEXT: %none = sve.pfalse : p
// CHECK-NEXT: a64.b_if %flags, cc = mi, ^one, ^other
// CHECK-NEXT: ^one:
// CHECK-NEXT: a64.b ^other
// CHECK-NEXT: ^other:
// CHECK-NEXT: a64.ret
// CHECK-NEXT: }

func.func @groups(%p: !rv.reg<a0>, %m: !rvv.reg<v0>, %old: !rvv.reg<m4>) {
  %v = rvv.vle %p, mask = %m, old = %old, sew = 32, lanes = 8 : v8m4
  %w = rvv.vadd.vi %v, imm = -16, sew = 32, lanes = 8 : m4
  %x = rv.fld %p, offset = 8 : fa0
  rv.ret
}
// CHECK: func.func @groups(%p: !rv.reg<a0>, %m: !rvv.reg<v0>, %old: !rvv.reg<m4>) {
// CHECK-NEXT: %v = rvv.vle %p, mask = %m, old = %old, sew = 32, lanes = 8 : v8m4
// CHECK-NEXT: %w = rvv.vadd.vi %v, imm = -16, sew = 32, lanes = 8 : m4
// CHECK-NEXT: %x = rv.fld %p, offset = 8 : fa0
// CHECK-NEXT: rv.ret
// CHECK-NEXT: }

func.func @registers() {
  sve.fadd_m d = z0, a = z0, b = z1, pg = p0, e = s
  rvv.vse a = v8m2, base = a0, vl = a1, sew = 32, lanes = 4
  rv.ret
}
// CHECK: func.func @registers() {
// CHECK-NEXT: sve.fadd_m d = z0, a = z0, b = z1, pg = p0, e = s
// CHECK-NEXT: rvv.vse a = v8m2, base = a0, vl = a1, sew = 32, lanes = 4
// CHECK-NEXT: rv.ret
// CHECK-NEXT: }
