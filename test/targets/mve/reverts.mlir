// RUN: xdsl-opt %s -p 'vd-compile{target=mve remarks=true}' -t vd-asm 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix REMARK < %t

// Each reason to give up tail predication or the low-overhead loop. test_reverts.py runs this code.

// A call overwrites the link register.
// REMARK: hardware loop reverted to subs and a branch: a call overwrites the link register
// CHECK-LABEL: call:
// CHECK: bl twice
// CHECK: subs [[COUNTER:r[0-9]+]], [[COUNTER]], #1
// CHECK-NEXT: bne
func.func @call(%n: i32) -> i32 {
  %trips = hwloop.set_iterations %n : i32
  %result = hwloop.loop %trips carry(%x = %n) : i32 {
    %next = vloop.call @twice(%x) : i32
    %done = hwloop.decrement : i1
    vloop.exit if %done with %next
    vloop.yield %next
  }
  func.return %result : i32
}

func.func @twice(%x: i32) -> i32 {
  %result = vloop.add %x, %x : i32
  func.return %result : i32
}

// Sliding lanes is no lanewise work. The elements are then counted in r12, beside the iterations.
// REMARK: tail predication reverted to vctp: it has a cross-lane operation
// CHECK-LABEL: slide:
// CHECK: dls lr, lr
// CHECK: vctp.32 r12
// CHECK: sub r12, r12, #4
// CHECK-NEXT: le lr
func.func @slide(%p: !vloop.ptr, %n: i32) {
  %trips = hwloop.set_elements %n lanes 4 : i32
  %bytes = vloop.const 16 : index
  hwloop.loop %trips carry(%at = %p) {
    %active = hwloop.active_mask : vector<4xi1>
    %x = svec.load %at mask %active : vector<4xi32>
    %y = svec.slide_in %x, %n : vector<4xi32>
    svec.store %y, %at mask %active
    %next = vloop.ptradd %at, %bytes : !vloop.ptr
    %done = hwloop.decrement : i1
    vloop.exit if %done
    vloop.yield %next
  }
  func.return
}

// This sum takes all four lanes, also in the last iteration.
// REMARK: tail predication reverted to vctp: a cross-lane operation reads lanes that it would leave out
// CHECK-LABEL: whole_sum:
// CHECK: vaddva.u32
// CHECK: le lr
func.func @whole_sum(%p: !vloop.ptr, %n: i32) -> i32 {
  %trips = hwloop.set_elements %n lanes 4 : i32
  %result = hwloop.loop %trips carry(%sum = %n) : i32 {
    %x = svec.load %p : vector<4xi32>
    %next = svec.reduce_add %sum, %x : i32
    %done = hwloop.decrement : i1
    vloop.exit if %done with %next
    vloop.yield %next
  }
  func.return %result : i32
}

// Four words are counted, but sixteen bytes are added.
// REMARK: tail predication reverted to vctp: it mixes element sizes
// CHECK-LABEL: mixed_sizes:
// CHECK: vadd.i8
// CHECK: le lr
func.func @mixed_sizes(%p: !vloop.ptr, %n: i32) {
  %trips = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %trips {
    %x = svec.load %p : vector<16xi8>
    %y = svec.add %x, %x : vector<16xi8>
    svec.store %y, %p
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// REMARK: tail predication reverted to vctp: a store also writes lanes beyond the count
// CHECK-LABEL: whole_store:
// CHECK: vstrw.32
// CHECK: le lr
func.func @whole_store(%p: !vloop.ptr, %n: i32) {
  %trips = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %trips {
    %x = svec.load %p : vector<4xi32>
    %y = svec.add %x, %x : vector<4xi32>
    svec.store %y, %p
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return
}

// REMARK: tail predication reverted to vctp: it would change the inactive lanes of a vector that outlives the loop
// CHECK-LABEL: outlives:
// CHECK: vadd.i32
// CHECK: le lr
func.func @outlives(%p: !vloop.ptr, %n: i32) {
  %first = svec.load %p : vector<4xi32>
  %trips = hwloop.set_elements %n lanes 4 : i32
  %last = hwloop.loop %trips carry(%x = %first) : vector<4xi32> {
    %next = svec.add %x, %x : vector<4xi32>
    %done = hwloop.decrement : i1
    vloop.exit if %done with %next
    vloop.yield %next
  }
  svec.store %last, %p
  func.return
}

// Leaving a tail-predicated loop early would leave the predication on.
// REMARK: tail predication reverted to vctp: it has an exit in the middle
// CHECK-LABEL: early_exit:
// CHECK-NOT: lstp
// CHECK: vctp.32
// CHECK: le lr
func.func @early_exit(%p: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %bytes = vloop.const 16 : index
  %trips = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %trips carry(%at = %p) {
    %active = hwloop.active_mask : vector<4xi1>
    %head = vloop.load %at : i32
    %stops = vloop.eq %head, %zero : i1
    vloop.exit if %stops
    %x = svec.load %at mask %active : vector<4xi32>
    %y = svec.add %x, %x : vector<4xi32>
    svec.store %y, %at mask %active
    %next = vloop.ptradd %at, %bytes : !vloop.ptr
    %done = hwloop.decrement : i1
    vloop.exit if %done
    vloop.yield %next
  }
  func.return
}

// REMARK: tail predication reverted to vctp: its body is more than one block
// CHECK-LABEL: branches:
// CHECK: vctp.32
// CHECK: le lr
func.func @branches(%p: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %bytes = vloop.const 16 : index
  %trips = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %trips carry(%at = %p) {
    %active = hwloop.active_mask : vector<4xi1>
    %head = vloop.load %at : i32
    %wanted = vloop.ne %head, %zero : i1
    vloop.if %wanted {
      %x = svec.load %at mask %active : vector<4xi32>
      %y = svec.add %x, %x : vector<4xi32>
      svec.store %y, %at mask %active
    }
    %next = vloop.ptradd %at, %bytes : !vloop.ptr
    %done = hwloop.decrement : i1
    vloop.exit if %done
    vloop.yield %next
  }
  func.return
}

// A data mask outlives an access that needs only the tail's, so it waits in r12.
// REMARK: tail predication reverted to vctp: it has a cross-lane operation
// REMARK-NEXT: hardware loop reverted to subs and a branch: no register is free to count its elements
// CHECK-LABEL: parked_mask:
// CHECK: vmrs r12, p0
// CHECK: vmsr p0, r12
// CHECK: subs lr, lr, #4
// CHECK-NEXT: bhi
func.func @parked_mask(%p: !vloop.ptr, %n: i32) {
  %bytes = vloop.const 16 : index
  %trips = hwloop.set_elements %n lanes 4 : i32
  hwloop.loop %trips carry(%at = %p) {
    %active = hwloop.active_mask : vector<4xi1>
    %x = svec.load %at mask %active : vector<4xi32>
    %y = svec.slide_in %x, %n : vector<4xi32>
    %below = svec.slt %x, %y : vector<4xi1>
    %both = svec.and %active, %below : vector<4xi1>
    svec.store %y, %at mask %both
    %again = svec.load %at mask %active : vector<4xi32>
    %z = svec.mul %again, %x : vector<4xi32>
    %chosen = svec.select %below, %z, %y : vector<4xi32>
    svec.store %chosen, %at mask %active
    %next = vloop.ptradd %at, %bytes : !vloop.ptr
    %done = hwloop.decrement : i1
    vloop.exit if %done
    vloop.yield %next
  }
  func.return
}

// Ten whole vectors do not fit in eight registers, and a predicated spill would lose lanes.
// REMARK: tail predication reverted to vctp: it would change the inactive lanes of a spill that outlives the loop
// CHECK-LABEL: spill:
// CHECK: dls lr
// CHECK: vstrw.32 {{q[0-7]}}, [sp
// CHECK: le lr
func.func @spill(%p: !vloop.ptr, %n: i32) {
  %v = svec.load %p : vector<4xi32>
  %trips = hwloop.set_elements %n lanes 4 : i32
  %r:10 = hwloop.loop %trips carry(%x0 = %v, %x1 = %v, %x2 = %v, %x3 = %v, %x4 = %v, %x5 = %v, %x6 = %v, %x7 = %v, %x8 = %v, %x9 = %v)
      : vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>,
        vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32> {
    %y0 = svec.add %x0, %v : vector<4xi32>
    %y1 = svec.add %x1, %y0 : vector<4xi32>
    %y2 = svec.add %x2, %y1 : vector<4xi32>
    %y3 = svec.add %x3, %y2 : vector<4xi32>
    %y4 = svec.add %x4, %y3 : vector<4xi32>
    %y5 = svec.add %x5, %y4 : vector<4xi32>
    %y6 = svec.add %x6, %y5 : vector<4xi32>
    %y7 = svec.add %x7, %y6 : vector<4xi32>
    %y8 = svec.add %x8, %y7 : vector<4xi32>
    %y9 = svec.add %x9, %y8 : vector<4xi32>
    %done = hwloop.decrement : i1
    vloop.exit if %done with %y0, %y1, %y2, %y3, %y4, %y5, %y6, %y7, %y8, %y9
    vloop.yield %y0, %y1, %y2, %y3, %y4, %y5, %y6, %y7, %y8, %y9
  }
  %s1 = svec.xor %r#1, %r#0 : vector<4xi32>
  %s2 = svec.xor %r#2, %s1 : vector<4xi32>
  %s3 = svec.xor %r#3, %s2 : vector<4xi32>
  %s4 = svec.xor %r#4, %s3 : vector<4xi32>
  %s5 = svec.xor %r#5, %s4 : vector<4xi32>
  %s6 = svec.xor %r#6, %s5 : vector<4xi32>
  %s7 = svec.xor %r#7, %s6 : vector<4xi32>
  %s8 = svec.xor %r#8, %s7 : vector<4xi32>
  %s9 = svec.xor %r#9, %s8 : vector<4xi32>
  svec.store %s9, %p
  func.return
}
