// RUN: vdc compile %s -t sve | filecheck %s --check-prefixes=CHECK,SVE
// RUN: vdc compile %s -t rvv | filecheck %s --check-prefixes=CHECK,RVV
// RUN: vdc compile %s -t mve | filecheck %s --check-prefixes=CHECK,MVE
// RUN: vdc compile %s -t avx2 -ffunction-sections | filecheck %s --check-prefixes=CHECK,X86

// A table needs no relocation at run time, and no code is read as data. Its jump lands on a pad,
// or says that it needs none.
// CHECK-LABEL: dense:
// SVE: br x16
// SVE-NEXT: .pushsection .rodata,
// SVE: .4byte [[FIRST:.L0_[0-9]+]]-.L0_table
// SVE: [[FIRST]]:
// SVE-NEXT: bti j
// RVV: .option norvc
// RVV: jr 12(t5)
// RVV-COUNT-6: j .L0_
// RVV-NEXT: .option pop
// MVE: add pc, r12
// MVE-NEXT: nop
// MVE-COUNT-6: b.w .L0_
// X86: notrack jmp *%r10
// X86-NEXT: .pushsection .rodata.dense,
// X86-COUNT-6: .4byte .L0_{{[0-9]+}}-.L0_table
void dense(int x, int *p) {
  switch (x) {
  case 0: p[0] = x; break;
  case 1: p[1]++; break;
  case 2: p[2]--; break;
  case 3: p[3] *= 3; break;
  case 4: p[4] ^= 4; break;
  case 5: p[5] |= 5; break;
  }
}

// The arms lie above the table, so a trip takes two jumps and not three.
// CHECK-LABEL: in_loop:
// X86: jmp .L1_
// X86: imull
// X86: notrack jmp
// X86-NOT: imull
int in_loop(const unsigned char *code, int *p) {
  int s = 1;
  for (; *code; code++)
    switch (*code) {
    case 1: p[0] = s; break;
    case 2: p[1]++; break;
    case 3: p[2]--; break;
    case 4: s *= p[3]; break;
    case 5: p[4] ^= s; break;
    case 6: p[5] |= 5; break;
    }
  return s;
}
