// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// A branch on a mask or on one bit needs no flags.

// CHECK-LABEL: {{^}}on_any:
// CHECK: cmeq {{.*}}.4s, #0
// CHECK: shrn {{.*}}.8h, #4
// CHECK: umov {{.*}}.d[0]
// CHECK: cbz
// CHECK: str
func.func @on_any(%x: vector<4xi32>, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %eq = svec.eq %x, %all : vector<4xi1>
  %any = svec.any %eq : i1
  vloop.if %any {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}on_none:
// CHECK: cmeq {{.*}}.4s, #0
// CHECK: shrn {{.*}}.8h, #4
// CHECK: umov {{.*}}.d[0]
// CHECK: cbnz
// CHECK: str
func.func @on_none(%x: vector<4xi32>, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %eq = svec.eq %x, %all : vector<4xi1>
  %any = svec.any %eq : i1
  %c_2 = vloop.const -1 : i1
  %xor = vloop.xor %any, %c_2 : i1
  vloop.if %xor {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}if_negative_i16:
// CHECK: tbz {{.*}}, #15
// CHECK: str
func.func @if_negative_i16(%x: i16, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 0 : i16
  %slt = vloop.slt %x, %c : i1
  vloop.if %slt {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}if_not_negative_i16:
// CHECK: tbnz {{.*}}, #15
// CHECK: str
func.func @if_not_negative_i16(%x: i16, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 0 : i16
  %sle = vloop.sle %c, %x : i1
  vloop.if %sle {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}if_negative_i64:
// CHECK: tbz {{.*}}, #63
// CHECK: str
func.func @if_negative_i64(%x: i64, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 0 : i64
  %slt = vloop.slt %x, %c : i1
  vloop.if %slt {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}if_not_negative_i64:
// CHECK: tbnz {{.*}}, #63
// CHECK: str
func.func @if_not_negative_i64(%x: i64, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 0 : i64
  %sle = vloop.sle %c, %x : i1
  vloop.if %sle {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}if_set:
// CHECK: tbz {{.*}}, #2
// CHECK: str
func.func @if_set(%x: i32, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 4 : i32
  %and = vloop.and %x, %c : i32
  %c_2 = vloop.const 0 : i32
  %ne = vloop.ne %and, %c_2 : i1
  vloop.if %ne {
    vloop.store %v, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}if_clear:
// CHECK: tbnz {{.*}}, #2
// CHECK: str
func.func @if_clear(%x: i32, %p: !vloop.ptr, %v: i32) {
  %c = vloop.const 4 : i32
  %and = vloop.and %x, %c : i32
  %c_2 = vloop.const 0 : i32
  %eq = vloop.eq %and, %c_2 : i1
  vloop.if %eq {
    vloop.store %v, %p
  }
  func.return
}
