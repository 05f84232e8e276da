// RUN: xdsl-opt %s | filecheck %s
// RUN: xdsl-opt %s -f vd-mlir | filecheck %s
// RUN: xdsl-opt %s -p 'vd-import{target=sve}' | filecheck %s --check-prefix IMPORT

// A declaration keeps what it says about its arguments.
// IMPORT: vloop.call @narrow(%x) {extensions = ["signext"]}
func.func private @narrow(i8 {llvm.signext})
func.func @caller(%x: i8) {
  func.call @narrow(%x) : (i8) -> ()
  func.return
}

func.func @constants() {
  // A hexadecimal float is a bit pattern, alone or among others.
  // CHECK: dense<1.500000e+00> : vector<4xf32>
  %splat = arith.constant dense<0x3FC00000> : vector<4xf32>
  // CHECK: dense<[-2.000000e+00, 3.000000e+00]> : vector<2xf16>
  %mixed = arith.constant dense<[0xC000, 3.0]> : vector<2xf16>
  // CHECK: dense<255> : vector<2xi32>
  %integers = arith.constant dense<0xFF> : vector<2xi32>
  // A string holds a bit for each i1.
  // CHECK: dense<[true, false, true, false]>
  %bits = arith.constant dense<"0x05"> : vector<4xi1>
  func.return
}
