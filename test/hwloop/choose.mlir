// RUN: xdsl-opt %s -p 'vd-hardware-loops{target=mve remarks=true}' 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix REMARK < %t
// RUN: xdsl-opt %s -p 'vd-hardware-loops{target=mve},vd-lower-hardware-loops{all=true}' | filecheck %s --check-prefix PLAIN

// PLAIN-NOT: hwloop

// A loop that may not run gets the while form. In a nest, the inner loop gains more.
// CHECK-LABEL: @inner
// CHECK: vloop.for
// CHECK: hwloop.set_iterations while %m
// CHECK: hwloop.loop
func.func @inner(%p: !vloop.ptr<32>, %n: i32, %m: i32) {
  %zero = vloop.const 0 : i32
  %one = vloop.const 1 : i32
  vloop.for %i = %zero until %n step %one {
    vloop.for %j = %zero until %m step %one {
      vloop.store %j, %p
    }
  }
  func.return
}

// An inner loop of two trips barely pays for its set-up, so the outer one gets the counter.
// Its trip count is known, so it has the do-while form.
// CHECK-LABEL: @outer
// CHECK: hwloop.set_iterations %
// CHECK: hwloop.loop
// CHECK: vloop.for
func.func @outer(%p: !vloop.ptr<32>) {
  %zero = vloop.const 0 : i32
  %one = vloop.const 1 : i32
  %two = vloop.const 2 : i32
  %many = vloop.const 100 : i32
  vloop.for %i = %zero until %many step %one {
    vloop.for %j = %zero until %two step %one {
      vloop.store %j, %p
    }
  }
  func.return
}

// REMARK: no hardware loop: its trip count may not fit 32 bits
// CHECK-LABEL: @too_long
// CHECK-NOT: hwloop
func.func @too_long(%p: !vloop.ptr<32>, %n: i64) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  vloop.for %i = %zero until %n step %one {
    vloop.store %i, %p
  }
  func.return
}

// A wide index is no obstacle if its range is known to be small.
// CHECK-LABEL: @wide_but_short
// CHECK: hwloop.set_iterations while %{{.*}} : i32, i1
func.func @wide_but_short(%p: !vloop.ptr<32>, %m: i32) {
  %zero = vloop.const 0 : i64
  %one = vloop.const 1 : i64
  %n = vloop.zext %m : i64
  vloop.for %i = %zero until %n step %one {
    vloop.store %i, %p
  }
  func.return
}

// REMARK: no hardware loop: a call would overwrite its counter
// CHECK-LABEL: @calls
// CHECK-NOT: hwloop
func.func @calls(%n: i32) {
  %zero = vloop.const 0 : i32
  %one = vloop.const 1 : i32
  vloop.for %i = %zero until %n step %one {
    vloop.call @other(%i)
  }
  func.return
}
