// RUN: xdsl-opt %s -p 'vd-import{target=sve}' -t vd-mlir | filecheck %s

// LLVM does not know from a name that a function may return twice.
// CHECK: @mark() -> (i32) attributes {passthrough = ["returns_twice"]}
// CHECK: @vfork() -> (i32) attributes {passthrough = ["returns_twice"]}
module attributes {vd.returns_twice = ["mark"]} {
  func.func @f() {
    %first = vloop.call @mark() : i32
    %second = vloop.call @vfork() : i32
    func.return
  }
}
