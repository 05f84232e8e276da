// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm --split-input-file --verify-diagnostics | filecheck %s

// What cannot become assembly is an error.

// CHECK: error: this IR was made for the target rvv, not for sve
builtin.module attributes {vd.target = "rvv"} {
  func.func @f() {
    func.return
  }
}

// -----

// Saved IR is checked before it resumes.
// CHECK: error: in the selected function @f, rv.li has no place
func.func @f() attributes {vd.form = "selected"} {
  %a = rv.li imm = 1 : x
  gmir.return
}

// -----

// No quoting keeps these names whole, or apart from labels.
// CHECK: error: the name 'a"b' cannot be written in assembly
func.func @"a\22b"() {
  func.return
}

// -----

// CHECK: error: the name 'a\nb' cannot be written in assembly
func.func @"a\0Ab"() {
  func.return
}

// -----

// CHECK: error: the name '.L0_0' cannot be written in assembly
func.func @".L0_0"() {
  func.return
}
