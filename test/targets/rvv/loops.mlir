// RUN: xdsl-opt %s -p 'vd-compile{target=rvv optimize=size}' -t vd-asm | filecheck %s

// Integer saxpy is one loop of ten instructions, with one `vsetvli`, no copy and nothing after it.
// The order of the eight in the middle is the scheduler's.
// CHECK: [[LOOP:\.L\w+]]:
// CHECK-NEXT: vsetvli
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: {{vle32|vmacc.vx|vmadd.vx|vse32|slli|add |sub }}
// CHECK-NEXT: bne {{.*}}, [[LOOP]]
// CHECK-NEXT: .L{{\w+}}:
// CHECK-NEXT: ret
// CHECK-NEXT: .cfi_endproc
func.func @saxpy(%a: i32, %x: memref<?xi32> {llvm.noalias}, %y: memref<?xi32> {llvm.noalias}) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = memref.dim %x, %zero : memref<?xi32>
  scf.for %i = %zero to %n step %one {
    %xi = memref.load %x[%i] : memref<?xi32>
    %yi = memref.load %y[%i] : memref<?xi32>
    %product = arith.muli %a, %xi : i32
    %sum = arith.addi %yi, %product : i32
    memref.store %sum, %y[%i] : memref<?xi32>
  }
  return
}
