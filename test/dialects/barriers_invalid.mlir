// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: its operation is one of fence, load
vloop.atomic nand relaxed()

// -----
// CHECK: its order is one of relaxed, acquire, seq_cst
%p = vloop.undef : !vloop.ptr
%x = vloop.atomic load release(%p) : i32

// -----
// CHECK: takes 2 operands and has 0 results
%p = vloop.undef : !vloop.ptr
vloop.atomic store relaxed(%p)

// -----
// CHECK: works on an address, and on integers of one type
%p = vloop.undef : !vloop.ptr
%x = vloop.atomic load relaxed(%p) : f32

// -----
// CHECK: has no property volatile
vloop.asm ""() {volatile}

// -----
// CHECK: needs a template
"vloop.asm"() : () -> ()

// -----
// CHECK: its clobbers must be a list of strings
vloop.asm ""() {clobbers = "memory"}

// -----
// CHECK: its sizes must be a list of numbers
vloop.asm ""() {sizes = ["4"]}

// -----
// CHECK: needs one constraint for each result and each operand
vloop.asm ""() {constraints = ["=r"]}

// -----
// CHECK: works on numbers, pointers and vectors
%x = vloop.asm ""() {constraints = ["=r"]} : tensor<4xi32>

// -----
// CHECK: needs a template, clobbers, and a slot for each result and each operand
sve.asm ""() {slots = "=x:rax", clobbers = ""}
