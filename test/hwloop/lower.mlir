// RUN: xdsl-opt %s -p 'vd-lower-hardware-loops{target=sve}' | filecheck %s
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | filecheck %s --check-prefix SYNTAX

// An implicit counter becomes a carried value.
// SYNTAX: hwloop.set_iterations %n : i32
// CHECK-LABEL: @implicit
// CHECK: vloop.loop carry(%[[COUNTER:.*]] = %n)
// CHECK: %[[LEFT:.*]] = vloop.add %[[COUNTER]]
// CHECK: %[[DONE:.*]] = vloop.eq %[[LEFT]]
// CHECK-NEXT: vloop.exit if %[[DONE]]
// CHECK-NEXT: vloop.yield %[[LEFT]]
func.func @implicit(%n: i32) {
  %trips = hwloop.set_iterations %n : i32
  hwloop.loop %trips {
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// The mask comes from the elements that are left, and the last step takes no more than those.
// SYNTAX: hwloop.set_elements while %n lanes [4] : i32, i1
// SYNTAX: hwloop.active_mask %left : vector<[4]xi1>
// SYNTAX: hwloop.decrement %left : i1, i32
// CHECK-LABEL: @elements
// CHECK: %[[RUNS:.*]] = vloop.ne %n
// CHECK: vloop.if %[[RUNS]]
// CHECK: svec.lane_mask %{{.*}}, %[[LEFT:.*]] : vector<[4]xi1>
// CHECK: %[[TAKEN:.*]] = vloop.umin %[[LEFT]]
// CHECK-NEXT: vloop.sub %[[LEFT]], %[[TAKEN]]
func.func @elements(%n: i32) {
  %trips, %runs = hwloop.set_elements while %n lanes [4] : i32, i1
  vloop.if %runs {
    hwloop.loop %trips carry(%left = %n) {
      %active = hwloop.active_mask %left : vector<[4]xi1>
      %done, %next = hwloop.decrement %left : i1, i32
      vloop.exit if %done
      vloop.yield %next
    }
  }
  func.return
}
