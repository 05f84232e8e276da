// RUN: vdc compile %s -t sve | filecheck %s --check-prefixes CHECK,SVE
// RUN: vdc compile %s -t mve | filecheck %s --check-prefixes CHECK,MVE
// RUN: vdc compile %s -t avx2 | filecheck %s --check-prefixes CHECK,AVX2
// RUN: vdc compile %s -t rvv | filecheck %s --check-prefixes CHECK,RVV

// Each part of a wide vector extends as it loads. MVE narrows as it stores, and the others pack.
// CHECK-LABEL: through_memory:
// SVE-COUNT-2: ld1b { z{{.*}}.h }
// SVE: uzp1 z{{.*}}.b
// MVE-NOT: sp
// MVE: vldrb.u16 q{{.*}}, [r0, #8]
// MVE: vstrb.16 q{{.*}}, [r0, #8]
// AVX2: vpmovzxbw 16(%rdi)
// AVX2-NOT: vpand
// AVX2: vpack{{ss|us}}wb
// AVX2-NEXT: vpermq $216
func.func @through_memory(%p: !vloop.ptr) {
  %bytes = svec.load %p : vector<[16]xi8>
  %wide = svec.zext %bytes : vector<[16]xi16>
  %square = svec.mul %wide, %wide : vector<[16]xi16>
  %nine = vloop.const 9 : i16
  %nines = svec.splat %nine : vector<[16]xi16>
  %top = svec.lshr %square, %nines : vector<[16]xi16>
  %narrow = svec.trunc %top : vector<[16]xi8>
  svec.store %narrow, %p
  func.return
}

// A register is unpacked with its sign in one step for each doubling. MVE stores it only once.
// CHECK-LABEL: from_a_register:
// SVE-NOT: sxt
// SVE-COUNT-6: sunpk
// SVE-NOT: sxt
// SVE: ret
// MVE: vstrb.8
// MVE-NOT: vstrb
// MVE: bx lr
func.func @from_a_register(%bytes: vector<[16]xi8>, %p: !vloop.ptr) {
  %wide = svec.sext %bytes : vector<[16]xi32>
  svec.store %wide, %p
  func.return
}

// Padding is never touched.
// CHECK-LABEL: odd:
// SVE: ptrue [[OWN:p[0-9]]].s, vl3
// SVE: st1w { z{{.*}}.s }, [[OWN]], [x1]
// MVE: vctp.32
// MVE: vstrwt.32
// RVV: li [[THREE:a[0-9]]], 3
// RVV: vsetvli zero, [[THREE]], e32, m1
// RVV-NOT: vsetvli
// RVV: vse32.v
func.func @odd(%p: !vloop.ptr, %q: !vloop.ptr) {
  %v = svec.load %p : vector<3xf32>
  %twice = svec.fadd %v, %v : vector<3xf32>
  svec.store %twice, %q
  func.return
}

// RISC-V may fault on elements that are not aligned.
// CHECK-LABEL: misaligned:
// SVE: ld1w
// RVV: vle8.v
// RVV: vse32.v
func.func @misaligned(%p: !vloop.ptr, %q: !vloop.ptr) {
  %v = svec.load %p align(1) : vector<[4]xi32>
  svec.store %v, %q
  func.return
}
