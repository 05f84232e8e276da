// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// Each op of hwloop is tied to one loop, so that no pass can separate or duplicate them.

// CHECK: {{^}}must control one hwloop.loop, not 0
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  func.return
}

// -----

// CHECK: {{^}}must control one hwloop.loop, not 2
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}must be in the same block as its loop
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  vloop.loop {
    hwloop.loop %t {
      %done = hwloop.decrement : i1
      vloop.exit if %done
    }
  }
  func.return
}

// -----

// CHECK: {{^}}needs its loop in the first arm of a vloop.if on its second result
func.func @f(%n: i32) {
  %t, %runs = hwloop.set_iterations while %n : i32, i1
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}counts in one integer type
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i64
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}takes from 1 to 65536 lanes
func.func @f(%n: i32) {
  %t = hwloop.set_elements %n lanes 0 : i32
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}counts elements in 32 or 64 bits
func.func @f(%n: i32) {
  %m = vloop.trunc %n : i8
  %t = hwloop.set_elements %m lanes 4 : i8
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}needs the result of hwloop.set_iterations or set_elements
func.func @f(%n: i32) {
  %t = vloop.add %n, %n : i32
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}needs one hwloop.decrement in its body, not 0
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t {
  }
  func.return
}

// -----

// CHECK: {{^}}needs one hwloop.decrement in its body, not 2
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t {
    %early = hwloop.decrement : i1
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}its last exit must be on the result of its decrement
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t {
    %done = hwloop.decrement : i1
  }
  func.return
}

// -----

// CHECK: {{^}}must carry its counter from the count that was set, through its decrement
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t carry(%left = %n) {
    %done, %next = hwloop.decrement %left : i1, i32
    vloop.exit if %done
    vloop.yield %left
  }
  func.return
}

// -----

// CHECK: {{^}}must carry its counter from the count that was set, through its decrement
func.func @f(%n: i32) {
  %t = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %t carry(%left = %t) {
    %done, %next = hwloop.decrement %left : i1, i32
    vloop.exit if %done
    vloop.yield %next
  }
  func.return
}

// -----

// CHECK: {{^}}belongs directly in a hwloop.loop
func.func @f(%n: i32) {
  %done = hwloop.decrement : i1
  func.return
}

// -----

// CHECK: {{^}}gives a counter if and only if it takes one
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t {
    %done, %left = hwloop.decrement : i1, i32
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}belongs directly in the body of a hwloop.loop
func.func @f(%n: i32) {
  %active = hwloop.active_mask : vector<4xi1>
  func.return
}

// -----

// CHECK: {{^}}needs a loop that counts elements
func.func @f(%n: i32) {
  %t = hwloop.set_iterations %n : i32
  hwloop.loop %t {
    %active = hwloop.active_mask : vector<4xi1>
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}gives vector<4xi1> in this loop
func.func @f(%n: i32) {
  %t = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %t {
    %active = hwloop.active_mask : vector<8xi1>
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}must name the counter as the decrement does
func.func @f(%n: i32) {
  %t = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %t {
    %active = hwloop.active_mask %n : vector<4xi1>
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// -----

// CHECK: {{^}}must come before the decrement
func.func @f(%n: i32) {
  %t = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %t {
    %done = hwloop.decrement : i1
    vloop.exit if %done
    %active = hwloop.active_mask : vector<4xi1>
  }
  func.return
}
