// RUN: vdc compile %s -t sve | filecheck %s --check-prefixes SVE
// RUN: vdc compile %s -t rvv | filecheck %s --check-prefixes RVV
// RUN: vdc compile %s -t avx2 | filecheck %s --check-prefixes AVX2

// SVE: .variant_pcs square
// SVE-NOT: sp
// SVE: fmul z0.s, z0.s, z0.s
// RVV: .variant_cc square
// RVV: vfmul.vv v8, v8, v8
// AVX2: vmulps %ymm0, %ymm0, %ymm0
// AVX2-NEXT: ret
func.func private @square(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %r = svec.fmul %x, %x : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// A vector stays in a register that the callee keeps, which the caller must then save itself.
// SVE-LABEL: caller:
// SVE: str [[KEPT:z[0-9]+]], [sp
// SVE: bl square
// SVE-NEXT: fadd z0.s, [[KEPT]].s, z0.s
// SVE-NEXT: ldr [[KEPT]], [sp
// v24 is at the frame's address - 16 - 2 x vlenb, and v25 one vlenb above it.
// RVV-LABEL: caller:
// RVV: vs2r.v v24, (sp)
// RVV-NEXT: .cfi_escape 0x10, 0x78, 0x0b, 0x11, 0x70, 0x22, 0x11, 0x7e, 0x92, 0xa2, 0x38, 0x00, 0x1e, 0x22
// RVV-NEXT: .cfi_escape 0x10, 0x79, 0x0b, 0x11, 0x70, 0x22, 0x11, 0x7f, 0x92, 0xa2, 0x38, 0x00, 0x1e, 0x22
// RVV: vfadd.vv v8, v24, v8
// RVV-NEXT: vl2re8.v v24, (sp)
// RVV-NEXT: .cfi_restore 120
func.func @caller(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %y = vloop.call @square(%x) : vector<[4]xf32>
  %r = svec.fadd %x, %y : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// An ordinary callee may overwrite them all. Of 18 vectors' worth, z8 is the lowest, so d8 is at
// the frame's address - 16 - 144 x VG.
// SVE-LABEL: around_a_plain_call:
// SVE: addvl x16, sp, #-18
// SVE: mov sp, x16
// SVE-NEXT: ldr xzr, [sp]
// SVE-NEXT: str z8, [sp, #0, mul vl]
// SVE-NEXT: .cfi_escape 0x10, 0x48, 0x0b, 0x11, 0x70, 0x22, 0x11, 0xf0, 0x7e, 0x92, 0x2e, 0x00, 0x1e, 0x22
// SVE: str z23
// SVE: str p15
// SVE: bl plain
// SVE: ldr z8
// SVE-NEXT: .cfi_restore 72
// RVV-LABEL: around_a_plain_call:
// RVV: vs8r.v v24
// RVV: vs4r.v v4
// RVV: vs2r.v v2
// RVV: vs1r.v v1
// RVV: call plain
func.func @around_a_plain_call(%unused: vector<[4]xi1>) {
  vloop.call @plain()
  func.return
}

// A scalable local lies below the fixed ones, and the frame pointer finds the frame.
// SVE-NOT: .variant_pcs
// SVE-LABEL: local:
// SVE: .cfi_def_cfa x29, 16
// SVE: addvl sp, sp, #-3
// RVV-LABEL: local:
// RVV: .cfi_def_cfa s0, 0
// RVV: vlenb
// AVX2-LABEL: local:
// AVX2: .cfi_def_cfa_offset 112
func.func @local() {
  %p = vloop.alloca size(48) align(16) [scalable] : !vloop.ptr
  vloop.call @fill(%p)
  func.return
}
