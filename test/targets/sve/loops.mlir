// RUN: xdsl-opt %s -p 'vd-compile{target=sve optimize=size}' -t vd-asm | filecheck %s
// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s --check-prefix SPEED

// a[i] += 1.0 is one loop of six instructions, with nothing after it.
// CHECK: [[LOOP:\.L\w+]]:
// CHECK-NEXT: ld1d
// CHECK-NEXT: fadd {{.*}}, #1.0
// CHECK-NEXT: st1d
// CHECK-NEXT: {{add|incd}}
// CHECK-NEXT: whilelo
// CHECK-NEXT: b.mi [[LOOP]]
// CHECK-NEXT: ret
// CHECK-NEXT: .cfi_endproc

// The unrolled loop makes no predicate and copies nothing, and a folded loop takes what is left.
// SPEED: ptrue
// SPEED: [[WHOLE:\.L\w+]]:
// SPEED-NOT: {{ptrue|whilelo|mov}}
// SPEED: st1d {{.*}} mul vl]
// SPEED-NOT: {{ptrue|whilelo|mov}}
// SPEED: b.ne [[WHOLE]]
// SPEED: whilelo
// SPEED-NOT: {{ldr|str}}
func.func @increment(%a: memref<?xf64>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %amount = arith.constant 1.0 : f64
  %n = memref.dim %a, %zero : memref<?xf64>
  scf.for %i = %zero to %n step %one {
    %old = memref.load %a[%i] : memref<?xf64>
    %new = arith.addf %old, %amount : f64
    memref.store %new, %a[%i] : memref<?xf64>
  }
  return
}
