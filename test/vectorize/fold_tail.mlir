// RUN: xdsl-opt %s -p 'vd-fold-tail{target=sve}' | filecheck %s --check-prefix MASK
// RUN: xdsl-opt %s -p 'vd-fold-tail{target=rvv}' | filecheck %s --check-prefix LENGTH
// RUN: xdsl-opt %s -p 'vd-fold-tail{target=avx512}' | filecheck %s --check-prefix BYCOUNT

func.func @fill(%p: !vloop.ptr<64>, %start: i64, %end: i64, %x: i8) {
  %v = svec.splat %x : vector<[16]xi8>
  vloop.vector %i, %count, %active = %start until %end lanes [16] attributes {vd.from_zero} {
    %at = vloop.ptradd %p, %i : !vloop.ptr<64>
    svec.store %v, %at mask %active
  }
  func.return
}

// The mask for the next trip is also the exit test, and no loop follows. A trip without an active
// lane does no harm here, so nothing is tested before the first.
// MASK: %[[FIRST:.*]] = svec.lane_mask %start, %end
// MASK-NEXT: %[[RUNS:.*]] = vloop.const true
// MASK-NEXT: vloop.if %[[RUNS]]
// MASK-NEXT: vloop.loop carry(%[[I:\w+]] = %start, %[[ACTIVE:\w+]] = %[[FIRST]])
// MASK: svec.store %v, %at mask %[[ACTIVE]]
// MASK-NEXT: %[[J:.*]] = vloop.add %[[I]],
// MASK-NEXT: %[[NEXT:.*]] = svec.lane_mask %[[J]], %end
// MASK-NEXT: svec.any %[[NEXT]]
// MASK: vloop.yield %[[J]], %[[NEXT]]
// MASK-NEXT: }
// MASK-NEXT: }
// MASK-NEXT: func.return

// The hardware chooses each count, and both the index and what remains move by it.
// LENGTH: %[[TOTAL:.*]] = vloop.sub %end, %start
// LENGTH: vloop.if
// LENGTH-NEXT: vloop.loop carry(%[[I:\w+]] = %start, %[[LEFT:\w+]] = %[[TOTAL]])
// LENGTH-NEXT: %[[COUNT:.*]] = svec.choose_count %[[LEFT]] lanes(16)
// LENGTH: %[[ACTIVE:.*]] = svec.lane_mask %{{.*}}, %[[COUNT]]
// LENGTH: svec.store %v, %at mask %[[ACTIVE]]
// LENGTH-NEXT: %[[J:.*]] = vloop.add %[[I]], %[[COUNT]]
// LENGTH-NEXT: %[[REST:.*]] = vloop.sub %[[LEFT]], %[[COUNT]]
// LENGTH: vloop.yield %[[J]], %[[REST]]
// LENGTH-NEXT: }
// LENGTH-NEXT: }
// LENGTH-NEXT: func.return

// Each trip makes its mask from the number that remain.
// BYCOUNT: vloop.loop carry(%[[I:\w+]] = %start)
// BYCOUNT-NEXT: %[[LEFT:.*]] = vloop.sub %end, %[[I]]
// BYCOUNT-NEXT: %[[COUNT:.*]] = vloop.umin %[[LEFT]],
// BYCOUNT: svec.lane_mask %{{.*}}, %[[COUNT]]

// A scalar store would happen even so.
// MASK-LABEL: @flagged
// MASK: %[[FIRST:.*]] = svec.lane_mask %start, %end
// MASK-NEXT: %[[RUNS:.*]] = svec.any %[[FIRST]]
// MASK-NEXT: vloop.if %[[RUNS]]
func.func @flagged(%p: !vloop.ptr<64>, %start: i64, %end: i64, %x: i8) {
  vloop.vector %i, %count, %active = %start until %end lanes [16] {
    vloop.store %x, %p
  }
  func.return
}

// This index may wrap at its last step, so the next mask comes from the index before that.
// MASK-LABEL: @anywhere
// MASK: %[[HIGH:.*]] = vloop.umax %end, %[[LANES:.*]] :
// MASK-NEXT: %[[EARLIER:.*]] = vloop.sub %[[HIGH]], %[[LANES]]
// MASK: vloop.loop carry(%[[I:\w+]] = %start,
// MASK: svec.lane_mask %[[I]], %[[EARLIER]]
func.func @anywhere(%p: !vloop.ptr<64>, %start: i32, %end: i32, %v: vector<[16]xi8>) {
  vloop.vector %i, %count, %active = %start until %end lanes [16] {
    svec.store %v, %p mask %active
  }
  func.return
}
