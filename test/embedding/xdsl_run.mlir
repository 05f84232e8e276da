// xdsl-run interprets our dialects, at each stage and mixed with its own.
// RUN: xdsl-run %s | filecheck %s
// RUN: xdsl-run %s --verbose --symbol sum --args 'dense<[1, 2, 3, 4, 50]> : tensor<5xi32>, 5 : i64' | filecheck %s --check-prefix SUM
// RUN: echo 'int f(int a, int n) { while (n--) a *= 3; return a; }' > %t.c
// RUN: vdc compile %t.c --target mve --stop-after hardware-loops -o %t.hwloop.mlir
// RUN: xdsl-run %t.hwloop.mlir --verbose --symbol f --args '2 : i32, 4 : i32' | filecheck %s --check-prefix POWER
// RUN: vdc compile %t.hwloop.mlir --target mve --stop-after legalize -o %t.gmir.mlir
// RUN: xdsl-run %t.gmir.mlir --verbose --symbol f --args '2 : i32, 4 : i32' | filecheck %s --check-prefix POWER

// SUM: result: 60 : i32
// POWER: result: 162 : i32

func.func @sum(%x: !vloop.ptr<64>, %n: i64) -> i32 {
  %start = vloop.const 0 : i64
  %four = vloop.const 4 : i64
  %zero = vloop.const 0 : i32
  %zeros = svec.splat %zero : vector<[4]xi32>
  %sums = vloop.vector %i, %count, %active = %start until %n lanes [4] carry(%sum = %zeros) : vector<[4]xi32> {
    %offset = vloop.mul %i, %four : i64
    %at = vloop.ptradd %x, %offset : !vloop.ptr<64>
    %v = svec.load %at mask %active : vector<[4]xi32>
    %next = svec.add %sum, %v mask %active else %sum : vector<[4]xi32>
    vloop.yield %next
  }
  %total = svec.reduce_add %zero, %sums : i32
  func.return %total : i32
}

// Each call has its own frame: 3 + 2 + 1.
func.func @down(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %own = vloop.alloca size(4) align(4) : !vloop.ptr<64>
  vloop.store %n, %own
  %more = vloop.ne %n, %zero : i1
  %rest = vloop.if %more : i32 {
    %less = arith.subi %n, %one : i32
    %below = func.call @down(%less) : (i32) -> i32
    vloop.yield %below
  } else {
    vloop.yield %zero
  }
  %kept = vloop.load %own : i32
  %sum = arith.addi %kept, %rest : i32
  func.return %sum : i32
}

// CHECK: 6
// CHECK-NEXT: 0: [0, 0, 0, 0]
// CHECK-NEXT: 1: [0, 1, 2, 3]
// CHECK-NEXT: 2: [0, 2, 4, 6]
func.func @main() {
  %three = arith.constant 3 : i32
  %six = func.call @down(%three) : (i32) -> i32
  printf.print_format "{}\n", %six : i32
  %zero = vloop.const 0 : i32
  %one = vloop.const 1 : i32
  %steps = svec.step : vector<4xi32>
  %true = arith.constant true
  vloop.for %i = %zero until %three step %one {
    scf.if %true {
      %all = svec.splat %i : vector<4xi32>
      %scaled = svec.mul %steps, %all : vector<4xi32>
      printf.print_format "{}: {}\n", %i : i32, %scaled : vector<4xi32>
    }
  }
  func.return
}
