// RUN: xdsl-opt %s -p 'vd-vectorize{target=sve remarks=true optimize=size}' -o /dev/null 2>&1 | filecheck %s
// RUN: xdsl-opt %s -p 'vd-vectorize{target=sve remarks=true vectorize=never}' 2>&1 | filecheck %s --check-prefix NEVER

// The refusals that C cannot reach.

// NEVER-NOT: vloop.vector
// NEVER: not vectorized: vectorization is turned off
// NEVER-NOT: vloop.vector

!ptr = !vloop.ptr<64>

// A counted loop with an exit is none of them.
// CHECK: loop vectorized: [16] lanes up to the exit
func.func @leaves(%p: !ptr, %n: i64, %x: i8) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  vloop.for %i = %zero until %n step %one {
    %at = vloop.ptradd %p, %i : !ptr
    %v = vloop.load %at : i8
    %found = vloop.eq %v, %x : i1
    vloop.exit if %found
  }
  func.return
}

// CHECK-NEXT: not vectorized: it works on vectors already
func.func @carries_vectors(%n: i64, %x: i32) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %v = svec.splat %x : vector<[4]xi32>
  %r = vloop.for %i = %zero until %n step %one carry(%a = %v) : vector<[4]xi32> {
    vloop.yield %a
  }
  func.return
}
