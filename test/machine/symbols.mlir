// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s --check-prefixes CHECK,SVE
// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s --check-prefixes CHECK,RVV

// A name is quoted where the assembler would read it as several words, or as a register. A
// RISC-V call takes no register there.
// CHECK: .globl "a b; nop"
// CHECK: .type "a b; nop", %function
// CHECK-NEXT: {{^}}"a b; nop":
// SVE: bl "x0"
// SVE: bl a0
// RVV: call x0
// RVV: call a0
// CHECK: .size "a b; nop", .-"a b; nop"
func.func @"a b; nop"() {
  func.call @x0() : () -> ()
  func.call @a0() : () -> ()
  func.call @x0() : () -> ()
  func.return
}
func.func private @x0()
func.func private @a0()

// Only a private symbol is reached without the GOT.
// CHECK-LABEL: addresses:
// SVE-DAG: :lo12:"1st"
// SVE-DAG: :got_lo12:shared
// RVV-DAG: lla {{\w+}}, "1st"
// RVV-DAG: {{\sla}} {{\w+}}, shared
func.func @addresses() -> (!vloop.ptr, !vloop.ptr) {
  %a = vloop.address_of @"1st" : !vloop.ptr
  %b = vloop.address_of @shared : !vloop.ptr
  func.return %a, %b : !vloop.ptr, !vloop.ptr
}

// CHECK: .section .rodata
// CHECK-NOT: .globl
// CHECK: {{^}}"1st":
// CHECK-NEXT: .byte 1, 2
// CHECK-NEXT: .zero 6
vloop.global "private" constant @"1st" size 8 align 4 contents "0102"

// CHECK: .section .data
// CHECK-NEXT: .globl shared
// CHECK: .8byte "1st"+4
vloop.global "public" @shared size 8 align 8 pointers [[0, @"1st", 4]]

// A long run of zeros inside the contents takes one line.
// CHECK: {{^}}sparse:
// CHECK-NEXT: .byte 7
// CHECK-NEXT: .zero 256
// CHECK-NEXT: .byte 9
vloop.global "public" @sparse size 258 align 1 contents "070000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000009"
