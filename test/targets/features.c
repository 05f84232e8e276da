// RUN: vdc compile %s -t rvv --features zbb,+zba | filecheck %s
// RUN: vdc compile %s -t rvv --features zbb --features zba --stop-after legalize | vdc compile - -t rvv | filecheck %s
// RUN: xdsl-opt %s -p 'vd-compile{target=rvv features=zbb}' -t vd-asm | filecheck %s --check-prefix ZBB
// RUN: vdc compile %s -t rvv | filecheck %s --check-prefix PLAIN

// An extension is declared to the assembler and to the source, and saved IR remembers it.

// CHECK: .option arch, +zba
// CHECK: .option arch, +zbb
// CHECK: min
// CHECK: sh2add
// CHECK: has_zbb:
// ZBB: min
// ZBB-NOT: sh2add
// PLAIN-NOT: {{zb[ab]|min|sh2add}}
long f(long a, long b, long c) { return (a < b ? a : b) * 4 + c; }

#ifdef __riscv_zbb
void has_zbb(void) {}
#endif
