// RUN: xdsl-opt %s -p 'vd-import{target=sve}' | filecheck %s --check-prefix STRICT
// RUN: xdsl-opt %s -p 'vd-import{target=sve fp_contract=true}' | filecheck %s --check-prefix CONTRACT
// RUN: xdsl-opt %s -p 'vd-import{target=sve reassociate=true}' | filecheck %s --check-prefix REASSOC
// RUN: xdsl-opt %s -p 'vd-import{target=sve fast_math=true}' | filecheck %s --check-prefix FAST

// Each option adds its flags to an op's own, on upstream ops and on ours, and to no integer op.
func.func @flags(%x: f32, %i: i32) {
  // STRICT:   vloop.fadd %x, %x [nnan] : f32
  // CONTRACT: vloop.fadd %x, %x [contract, nnan] : f32
  // REASSOC:  vloop.fadd %x, %x [nnan, reassoc] : f32
  %sum = arith.addf %x, %x fastmath<nnan> : f32
  // STRICT: vloop.fmul %x, %x : f32
  // FAST:   vloop.fmul %x, %x [afn, arcp, contract, ninf, nnan, nsz, reassoc] : f32
  %product = vloop.fmul %x, %x : f32
  // FAST: vloop.add %i, %i [nsw] : i32
  %twice = arith.addi %i, %i overflow<nsw> : i32
  return
}
