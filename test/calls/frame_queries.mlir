// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s --check-prefix=A64
// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s --check-prefix=T32

// The prologue saves the registers that the named arguments leave: among the locals, with all 16
// bytes of a float register, or right below the arguments on the stack.
// A64-LABEL: areas:
// A64: stp x1, x2,
// A64-NOT: q0
// A64: stp q1, q2,
// A64: str q7,
// T32-LABEL: areas:
// T32: sub sp, {{.*}}#8
// T32: strd r2, r3, [sp
func.func @areas(%p: !vloop.ptr, %x: f32) attributes {vd.variadic} {
  %memory = vloop.variadic_arguments : !vloop.ptr
  %saved = vloop.saved_arguments : !vloop.ptr
  vloop.store %memory, %p [volatile]
  vloop.store %saved, %p [volatile]
  func.return
}

// A64-LABEL: left:
// A64-DAG: #7
// A64-DAG: #6
func.func @left(%n: index, %x: f32, %y: f32) -> index attributes {vd.variadic} {
  %words = vloop.words_left : index
  %floats = vloop.floats_left : index
  %both = vloop.mul %words, %floats : index
  func.return %both : index
}

// Asking for either address gives even a leaf a frame record.
// A64-LABEL: frame:
// A64: stp x29, x30,
// A64: mov x0, x29
func.func @frame() -> !vloop.ptr {
  %frame = vloop.frame_address : !vloop.ptr
  func.return %frame : !vloop.ptr
}

// A64-LABEL: caller:
// A64: stp x29, x30,
// A64: x29, #8
func.func @caller() -> !vloop.ptr {
  %caller = vloop.return_address : !vloop.ptr
  func.return %caller : !vloop.ptr
}
