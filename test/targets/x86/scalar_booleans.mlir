// RUN: vdc compile %s --target avx512 | filecheck %s
// RUN: vdc compile %s --target avx512 | filecheck %s --check-prefix=MASKS

// A scalar i1 stays in the flags or a general register: no function here names a k-register.
// MASKS-NOT: %k

memref.global @j : memref<i32> = dense<0>
func.func private @f()
func.func private @bar() -> i1

// if (j && b) f();
// CHECK-LABEL: and_before_call:
// CHECK: cmpl $0, (%r
// CHECK: jmp f@PLT
func.func @and_before_call(%b: i1) {
  %global = memref.get_global @j : memref<i32>
  %j = memref.load %global[] : memref<i32>
  %zero = arith.constant 0 : i32
  %set = arith.cmpi ne, %j, %zero : i32
  %both = arith.andi %set, %b : i1
  scf.if %both {
    func.call @f() : () -> ()
  }
  return
}

// Through a call, and a block argument.
// CHECK-LABEL: across_blocks:
// CHECK: testb $1, %dil
// CHECK: call bar@PLT
func.func @across_blocks(%i: i1) -> i1 {
  %result = scf.if %i -> (i1) {
    %r = func.call @bar() : () -> i1
    scf.yield %r : i1
  } else {
    %true = arith.constant true
    scf.yield %true : i1
  }
  return %result : i1
}

// total + sext(x > y) takes the borrow of the comparison.
// CHECK-LABEL: subtract_comparison:
// CHECK: cmpl %edi, %esi
// CHECK-NOT: set
// CHECK: sbbl $0, %e
func.func @subtract_comparison(%x: i32, %y: i32, %total: i32) -> i32 {
  %above = arith.cmpi ugt, %x, %y : i32
  %minus = arith.extsi %above : i1 to i32
  %result = arith.addi %minus, %total : i32
  return %result : i32
}
