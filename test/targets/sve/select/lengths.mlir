// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// Multiples of vscale come from the instructions that count lanes.

// CHECK-LABEL: {{^}}vscale:
// CHECK: cntd x8
// CHECK-NEXT: lsr x0, x8, #1
func.func @vscale() -> i64 {
  %vscale = svec.vscale : i64
  func.return %vscale : i64
}

// CHECK-LABEL: {{^}}lanes_of_words:
// CHECK: cntw x0
func.func @lanes_of_words() -> i64 {
  %vscale = svec.vscale : i64
  %c4 = vloop.const 4 : i64
  %mul = vloop.mul %vscale, %c4 : i64
  func.return %mul : i64
}

// CHECK-LABEL: {{^}}bytes_of_many_vectors:
// CHECK: rdvl x0, #17
func.func @bytes_of_many_vectors() -> i64 {
  %vscale = svec.vscale : i64
  %c272 = vloop.const 272 : i64
  %mul = vloop.mul %vscale, %c272 : i64
  func.return %mul : i64
}

// CHECK-LABEL: {{^}}negated_bytes:
// CHECK: rdvl x0, #-3
func.func @negated_bytes() -> i64 {
  %vscale = svec.vscale : i64
  %c48 = vloop.const 48 : i64
  %mul = vloop.mul %vscale, %c48 : i64
  %c0 = vloop.const 0 : i64
  %sub = vloop.sub %c0, %mul : i64
  func.return %sub : i64
}

// CHECK-LABEL: {{^}}step_forward:
// CHECK: cntd x8
// CHECK-NEXT: add x0, x0, x8, lsl #2
func.func @step_forward(%x: i64) -> i64 {
  %vscale = svec.vscale : i64
  %c8 = vloop.const 8 : i64
  %mul = vloop.mul %vscale, %c8 : i64
  %add = vloop.add %x, %mul : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}step_back:
// CHECK: cntd x8
// CHECK-NEXT: sub x0, x0, x8, lsl #2
func.func @step_back(%x: i64) -> i64 {
  %vscale = svec.vscale : i64
  %c8 = vloop.const 8 : i64
  %mul = vloop.mul %vscale, %c8 : i64
  %sub = vloop.sub %x, %mul : i64
  func.return %sub : i64
}
