// RUN: xdsl-opt %s -f 'c{target=avx2}' | filecheck %s
typedef short shorts __attribute__((vector_size(16)));

// A vector is a value of svec. Its lanes are not promoted, and a comparison fills them.
// CHECK-LABEL: @compare(%a: vector<8xi16>, %b: vector<8xi16>) -> vector<8xi16>
// CHECK-NEXT: %[[SUM:.*]] = svec.add %a, %b : vector<8xi16>
// CHECK-NEXT: %[[MASK:.*]] = svec.slt %b, %[[SUM]]
// CHECK-NEXT: svec.sext %[[MASK]] : vector<8xi16>
shorts compare(shorts a, shorts b) { return a + b > b; }

// Neither writing a known lane nor reading any lane puts a variable in memory.
// CHECK-LABEL: @lanes
// CHECK-NOT: alloca
// CHECK: svec.insert
// CHECK: svec.extract
short lanes(shorts a, int k) {
  a[3] = 1;
  return a[k];
}

// One variable in every lane is a splat.
// CHECK-LABEL: @spread
// CHECK-NEXT: svec.splat %x
// CHECK-NEXT: func.return
shorts spread(short x) { return (shorts){x, x, x, x, x, x, x, x}; }

// A shuffle that repeats a short pattern says so, and needs no table of indices.
// CHECK-LABEL: @swap_pairs
// CHECK-NEXT: svec.swizzle %a fields(2) order(10)
shorts swap_pairs(shorts a) { return __builtin_shufflevector(a, a, 1, 0, 3, 2, 5, -1, 7, 6); }

// A cast to other lanes stays in registers, and so does one through a union.
// CHECK-LABEL: @other_lanes
// CHECK-NOT: alloca
// CHECK-COUNT-2: svec.reinterpret
typedef int four __attribute__((vector_size(16)));
shorts other_lanes(four a) {
  union { four whole; shorts halves; } both = {a + 1};
  return (shorts)a + both.halves;
}

// A shuffle that one op does is that op.
// CHECK-LABEL: @interleaved
// CHECK-NEXT: svec.zip_high %a, %b
four interleaved(four a, four b) { return __builtin_shufflevector(a, b, 2, 6, -1, 7); }
