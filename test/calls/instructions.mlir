// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s --check-prefix=X86
// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s --check-prefix=A64
// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s --check-prefix=RV
// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s --check-prefix=T32

// An indirect call that comes last is a jump.
// X86: call *%r11
// X86: jmp *%r11
// A64: blr x9
// A64: br x16
// RV: jalr t1
// RV: jr t1
// T32: blx r0
// T32: bx r0
func.func @twice(%f: !vloop.ptr) {
  vloop.call %f()
  vloop.call %f()
  func.return
}

// MVE has no register for the thread pointer, so it always calls.
// X86: addq x@GOTTPOFF(%rip)
// A64: :gottprel_lo12:x
// RV: la.tls.ie a0, x
// T32: bl __aeabi_read_tp
func.func @near() -> !vloop.ptr {
  %x = vloop.address_of @x [thread_local] : !vloop.ptr
  func.return %x : !vloop.ptr
}

// The look-up is never made a jump to the variable.
// X86: leaq x@TLSGD(%rip), %rdi
// X86: ret
// A64: .tlsdesccall x
// A64: ret
// RV: la.tls.gd a0, x
// RV: ret
func.func @far() -> !vloop.ptr {
  %x = vloop.address_of @x [thread_local, looked_up] : !vloop.ptr
  func.return %x : !vloop.ptr
}
