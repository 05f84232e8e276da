// RUN: xdsl-opt %s | xdsl-opt | filecheck %s
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | filecheck %s

// Atomics and inline assembly survive printing and parsing at each level, in both forms.

// CHECK: %x = vloop.atomic load acquire(%p) : i32
// CHECK-NEXT: %y = vloop.asm "mov %0, %1"(%x) {constraints = ["=r", "r"]} : i32
func.func @structured(%p: !vloop.ptr) {
  %x = vloop.atomic load acquire(%p) : i32
  %y = vloop.asm "mov %0, %1"(%x) {constraints = ["=r", "r"]} : i32
  func.return
}

// CHECK: %x = gmir.atomic load acquire(%p) : i32
// CHECK-NEXT: %y = gmir.asm "mov %0, %1"(%x) {constraints = ["=r", "r"]} : i32
func.func @generic(%p: !gmir.type<p64>) {
  %x = gmir.atomic load acquire(%p) : i32
  %y = gmir.asm "mov %0, %1"(%x) {constraints = ["=r", "r"]} : i32
  gmir.return
}

// CHECK: sve.asm "nop"() {slots = "", clobbers = ""}
// CHECK-NEXT: neon.asm "nop"() {slots = "", clobbers = ""}
// CHECK-NEXT: rvv.asm "nop"() {slots = "", clobbers = ""}
// CHECK-NEXT: mve.asm "nop"() {slots = "", clobbers = ""}
// CHECK-NEXT: avx.asm "nop"() {slots = "", clobbers = ""}
func.func @selected() {
  sve.asm "nop"() {slots = "", clobbers = ""}
  neon.asm "nop"() {slots = "", clobbers = ""}
  rvv.asm "nop"() {slots = "", clobbers = ""}
  mve.asm "nop"() {slots = "", clobbers = ""}
  avx.asm "nop"() {slots = "", clobbers = ""}
  gmir.return
}
