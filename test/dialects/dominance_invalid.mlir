// RUN: not vdc compile %s -t sve 2>&1 | filecheck %s

// xDSL's parser accepts a use above its definition, so our reader must refuse it.

func.func @f(%x: i32) -> i32 {
  // CHECK: dominance_invalid.mlir:7:{{.*}} error: vloop.add uses a value whose definition does not dominate it
  %a = "vloop.add"(%x, %b) : (i32, i32) -> i32
  %b = vloop.add %x, %x : i32
  func.return %a : i32
}
