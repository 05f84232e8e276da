// RUN: xdsl-opt %s | xdsl-opt | filecheck %s
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | filecheck %s

// Each piece of svec's syntax survives printing and parsing, in custom and in generic form.

func.func @masks(%v: vector<[4]xf32>, %n: i64, %x: f32) {
  %vscale = svec.vscale : i64
  %count = svec.choose_count %n lanes(4) : i64
  %m = svec.lane_mask %vscale, %count : vector<[4]xi1>
  %a = svec.fadd %v, %v mask %m else %v [reassoc] : vector<[4]xf32>
  %b = svec.flt %a, %v mask %m : vector<[4]xi1>
  %c = svec.step mask %b : vector<[4]xi32>
  %d = svec.slide_in %v, %x : vector<[4]xf32>
  %e = svec.reduce_fadd %x, %d mask %m : f32
  %f = svec.any %b : i1
  %g = svec.extract %c, %n : i32
  func.return
}
// CHECK: func.func @masks(%v: vector<[4]xf32>, %n: i64, %x: f32) {
// CHECK-NEXT: %vscale = svec.vscale : i64
// CHECK-NEXT: %count = svec.choose_count %n lanes(4) : i64
// CHECK-NEXT: %m = svec.lane_mask %vscale, %count : vector<[4]xi1>
// CHECK-NEXT: %a = svec.fadd %v, %v mask %m else %v [reassoc] : vector<[4]xf32>
// CHECK-NEXT: %b = svec.flt %a, %v mask %m : vector<[4]xi1>
// CHECK-NEXT: %c = svec.step mask %b : vector<[4]xi32>
// CHECK-NEXT: %d = svec.slide_in %v, %x : vector<[4]xf32>
// CHECK-NEXT: %e = svec.reduce_fadd %x, %d mask %m : f32
// CHECK-NEXT: %f = svec.any %b : i1
// CHECK-NEXT: %g = svec.extract %c, %n : i32
// CHECK-NEXT: func.return
// CHECK-NEXT: }

func.func @memory(%p: !vloop.ptr<64>, %n: i64, %m: vector<8xi1>) {
  %a = svec.load %p mask %m bits(16) [signed] : vector<8xi32>
  %b = svec.strided_load %p, %n mask %m else %a : vector<8xi32>
  %c = svec.gather %p, %b scale(4) object(1) [unsigned_index] : vector<8xf32>
  %d = svec.splat %p : vector<8x!vloop.ptr<64>>
  svec.store %d, %p
  svec.strided_store %b, %p, %n mask %m bits(8)
  svec.scatter %c, %p, %a mask %m scale(1)
  func.return
}
// CHECK: func.func @memory(%p: !vloop.ptr<64>, %n: i64, %m: vector<8xi1>) {
// CHECK-NEXT: %a = svec.load %p mask %m bits(16) [signed] : vector<8xi32>
// CHECK-NEXT: %b = svec.strided_load %p, %n mask %m else %a : vector<8xi32>
// CHECK-NEXT: %c = svec.gather %p, %b scale(4) object(1) [unsigned_index] : vector<8xf32>
// CHECK-NEXT: %d = svec.splat %p : vector<8x!vloop.ptr<64>>
// CHECK-NEXT: svec.store %d, %p
// CHECK-NEXT: svec.strided_store %b, %p, %n mask %m bits(8)
// CHECK-NEXT: svec.scatter %c, %p, %a mask %m scale(1)
// CHECK-NEXT: func.return
// CHECK-NEXT: }
