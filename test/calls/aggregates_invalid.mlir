// RUN: not vdc compile %s -t sve -o - 2>&1 | filecheck %s

// A struct cannot have more parts than there are arguments.
// CHECK: error: each entry of vd.aggregates is an argument's position
func.func @f(%x: i64) attributes {vd.aggregates = [array<i32: 0, 16, 8, 0, 8>]} {
  func.return
}
