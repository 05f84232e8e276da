// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// Each type rule of each signature refuses an op that breaks it.

// CHECK: {{^}}vloop.add: mixes the types i32, i64, i32
func.func @f(%i: i32, %l: i64) {
  %r = vloop.add %i, %l : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.add: mixes the types i32, i32, i64
func.func @f(%i: i32) {
  %r = vloop.add %i, %i : i64
  func.return
}

// -----

// CHECK: {{^}}vloop.add: works on integers, not on f32
func.func @f(%f: f32) {
  %r = vloop.add %f, %f : f32
  func.return
}

// -----

// CHECK: {{^}}vloop.fma: works on floats, not on i32
func.func @f(%i: i32) {
  %r = vloop.fma %i, %i, %i : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.eq: mixes the types i32, i64
func.func @f(%i: i32, %l: i64) {
  %r = vloop.eq %i, %l : i1
  func.return
}

// -----

// CHECK: {{^}}vloop.eq: works on integers or pointers, not on f32
func.func @f(%f: f32) {
  %r = vloop.eq %f, %f : i1
  func.return
}

// -----

// CHECK: {{^}}vloop.slt: works on integers, not on p64
func.func @f(%p: !vloop.ptr<64>) {
  %r = vloop.slt %p, %p : i1
  func.return
}

// -----

// CHECK: {{^}}svec.eq: gives v4i1, not nxv4i1
func.func @f(%v: vector<4xi32>) {
  %r = svec.eq %v, %v : vector<[4]xi1>
  func.return
}

// -----

// CHECK: {{^}}vloop.sitofp: works on integers, not on f32
func.func @f(%f: f32) {
  %r = vloop.sitofp %f : f32
  func.return
}

// -----

// CHECK: {{^}}vloop.sitofp: works on floats, not on i32
func.func @f(%i: i32) {
  %r = vloop.sitofp %i : i32
  func.return
}

// -----

// CHECK: {{^}}svec.sext: v4i32 and nxv4i64 differ in their lanes
func.func @f(%v: vector<4xi32>) {
  %r = svec.sext %v : vector<[4]xi64>
  func.return
}

// -----

// CHECK: {{^}}vloop.sext: needs a result wider than its operand
func.func @f(%i: i32) {
  %r = vloop.sext %i : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.fptrunc: needs a result narrower than its operand
func.func @f(%f: f32) {
  %r = vloop.fptrunc %f : f64
  func.return
}

// -----

// CHECK: {{^}}vloop.bitcast: needs a result as wide as its operand
func.func @f(%i: i32) {
  %r = vloop.bitcast %i : f64
  func.return
}

// -----

// CHECK: {{^}}svec.reduce_add: i32 is no vector
func.func @f(%i: i32) {
  %r = svec.reduce_add %i, %i : i32
  func.return
}

// -----

// CHECK: {{^}}svec.reduce_add: v4i32 holds no i64
func.func @f(%l: i64, %v: vector<4xi32>) {
  %r = svec.reduce_add %l, %v : i64
  func.return
}

// -----

// CHECK: {{^}}svec.reduce_add: mixes the types i32, i64
func.func @f(%i: i32, %v: vector<4xi32>) {
  %r = svec.reduce_add %i, %v : i64
  func.return
}

// -----

// CHECK: {{^}}svec.reduce_fadd: works on floats, not on i32
func.func @f(%i: i32, %v: vector<4xi32>) {
  %r = svec.reduce_fadd %i, %v : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.select: mixes the types i32, i64, i32
func.func @f(%c: i1, %i: i32, %l: i64) {
  %r = vloop.select %c, %i, %l : i32
  func.return
}

// -----

// CHECK: {{^}}svec.select: needs a condition of type v4i1
func.func @f(%c: i1, %v: vector<4xi32>) {
  %r = svec.select %c, %v, %v : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}vloop.ptradd: works on pointers, not on i64
func.func @f(%l: i64) {
  %r = vloop.ptradd %l, %l : i64
  func.return
}

// -----

// CHECK: {{^}}vloop.ptradd: mixes the types p64, i64
func.func @f(%p: !vloop.ptr<64>, %l: i64) {
  %r = vloop.ptradd %p, %l : i64
  func.return
}

// -----

// CHECK: {{^}}vloop.ptradd: needs an offset of type i64
func.func @f(%p: !vloop.ptr<64>, %i: i32) {
  %r = vloop.ptradd %p, %i : !vloop.ptr<64>
  func.return
}

// -----

// CHECK: {{^}}gmir.copy: mixes the types i32, f32
func.func @f(%gi: !gmir.type<i32>) {
  %r = gmir.copy %gi : f32
  gmir.return
}

// -----

// CHECK: {{^}}vloop.const: v4i32 is no scalar
func.func @f() {
  %r = vloop.const 0 : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.vscale: works on integers, not on f32
func.func @f() {
  %r = svec.vscale : f32
  func.return
}

// -----

// CHECK: {{^}}svec.vscale: v4i32 is no scalar
func.func @f() {
  %r = svec.vscale : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}vloop.stack_save: i8 is no address
func.func @f() {
  %r = vloop.stack_save : i8
  func.return
}

// -----

// CHECK: {{^}}vloop.dynamic_alloca: works on integers, not on f32
func.func @f(%f: f32) {
  %r = vloop.dynamic_alloca %f : !vloop.ptr<64>
  func.return
}

// -----

// CHECK: {{^}}vloop.dynamic_alloca: f64 is no address
func.func @f(%l: i64) {
  %r = vloop.dynamic_alloca %l : f64
  func.return
}

// -----

// CHECK: {{^}}vloop.stack_restore: f32 is no address
func.func @f(%f: f32) {
  vloop.stack_restore %f
  func.return
}

// -----

// CHECK: {{^}}svec.load: v4i32 is no address
func.func @f(%v: vector<4xi32>) {
  %r = svec.load %v : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}vloop.load: i1 has no layout in memory
func.func @f(%p: !vloop.ptr<64>) {
  %r = vloop.load %p : i1
  func.return
}

// -----

// CHECK: {{^}}vloop.store: i8 is no address
func.func @f(%i: i32, %b: i8) {
  vloop.store %i, %b
  func.return
}

// -----

// CHECK: {{^}}svec.store: v4i1 has no layout in memory
func.func @f(%m: vector<4xi1>, %p: !vloop.ptr<64>) {
  svec.store %m, %p
  func.return
}

// -----

// CHECK: {{^}}svec.strided_load: i32 is no vector
func.func @f(%p: !vloop.ptr<64>, %l: i64) {
  %r = svec.strided_load %p, %l : i32
  func.return
}

// -----

// CHECK: {{^}}svec.strided_load: f64 is no address
func.func @f(%d: f64, %l: i64) {
  %r = svec.strided_load %d, %l : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.strided_store: mixes the types i32, i64
func.func @f(%v: vector<4xi32>, %p: !vloop.ptr<64>, %i: i32) {
  svec.strided_store %v, %p, %i
  func.return
}

// -----

// CHECK: {{^}}svec.gather: i32 is no vector
func.func @f(%p: !vloop.ptr<64>, %v: vector<4xi32>) {
  %r = svec.gather %p, %v scale(4) : i32
  func.return
}

// -----

// CHECK: {{^}}svec.gather: v4i1 has no layout in memory
func.func @f(%p: !vloop.ptr<64>, %v: vector<4xi32>) {
  %r = svec.gather %p, %v scale(4) : vector<4xi1>
  func.return
}

// -----

// CHECK: {{^}}svec.gather: works on integers, not on v4f32
func.func @f(%p: !vloop.ptr<64>, %x: vector<4xf32>) {
  %r = svec.gather %p, %x scale(4) : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.scatter: v4i32 and nxv4i32 differ in their lanes
func.func @f(%v: vector<4xi32>, %p: !vloop.ptr<64>, %w: vector<[4]xi32>) {
  svec.scatter %v, %p, %w scale(4)
  func.return
}

// -----

// CHECK: {{^}}svec.splat: i32 is no vector
func.func @f(%i: i32) {
  %r = svec.splat %i : i32
  func.return
}

// -----

// CHECK: {{^}}svec.splat: v4i32 holds no f32
func.func @f(%f: f32) {
  %r = svec.splat %f : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.step: i32 is no vector
func.func @f() {
  %r = svec.step : i32
  func.return
}

// -----

// CHECK: {{^}}svec.step: works on integers, not on v4f32
func.func @f() {
  %r = svec.step : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}svec.lane_mask: mixes the types i32, i64
func.func @f(%i: i32, %l: i64) {
  %r = svec.lane_mask %i, %l : vector<4xi1>
  func.return
}

// -----

// CHECK: {{^}}svec.lane_mask: v4i32 is no scalar
func.func @f(%v: vector<4xi32>) {
  %r = svec.lane_mask %v, %v : vector<4xi1>
  func.return
}

// -----

// CHECK: {{^}}svec.lane_mask: i1 is no mask
func.func @f(%i: i32) {
  %r = svec.lane_mask %i, %i : i1
  func.return
}

// -----

// CHECK: {{^}}svec.choose_count: mixes the types i32, i64
func.func @f(%i: i32) {
  %r = svec.choose_count %i lanes(4) : i64
  func.return
}

// -----

// CHECK: {{^}}svec.choose_count: works on integers, not on f32
func.func @f(%f: f32) {
  %r = svec.choose_count %f lanes(4) : f32
  func.return
}

// -----

// CHECK: {{^}}svec.any: v4i32 is no mask
func.func @f(%v: vector<4xi32>) {
  %r = svec.any %v : i1
  func.return
}

// -----

// CHECK: {{^}}svec.any: mixes the types i32, i1
func.func @f(%m: vector<4xi1>) {
  %r = svec.any %m : i32
  func.return
}

// -----

// CHECK: {{^}}svec.extract: v4i32 holds no f32
func.func @f(%v: vector<4xi32>, %i: i32) {
  %r = svec.extract %v, %i : f32
  func.return
}

// -----

// CHECK: {{^}}svec.extract: works on integers, not on f32
func.func @f(%v: vector<4xi32>, %f: f32) {
  %r = svec.extract %v, %f : i32
  func.return
}

// -----

// CHECK: {{^}}svec.slide_in: v4i32 holds no i64
func.func @f(%v: vector<4xi32>, %l: i64) {
  %r = svec.slide_in %v, %l : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.slide_in: mixes the types v4i32, nxv4i32
func.func @f(%v: vector<4xi32>, %i: i32) {
  %r = svec.slide_in %v, %i : vector<[4]xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.sdot: cannot add products of v4i32 to v4i32
func.func @f(%v: vector<4xi32>) {
  %r = svec.sdot %v, %v, %v : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.smma: needs sums that are wider than i8
func.func @f(%s: vector<4xi8>, %v: vector<16xi8>) {
  %r = svec.smma %s, %v, %v rows(2) columns(2) : vector<4xi8>
  func.return
}

// -----

// CHECK: {{^}}svec.smma: its lanes must be whole tiles, with a depth that is a power of two
func.func @f(%s: vector<4xi32>, %v: vector<16xi8>) {
  %r = svec.smma %s, %v, %v rows(4) columns(1) : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.udot: cannot add products of v4i8 to v3i32
func.func @f(%s: vector<3xi32>, %v: vector<4xi8>) {
  %r = svec.udot %s, %v, %v : vector<3xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.permute: mixes the types v4i8, v4i32
func.func @f(%v: vector<4xf32>, %k: vector<4xi8>) {
  %r = svec.permute %v, %k : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}svec.reverse: i32 is no vector
func.func @f(%i: i32) {
  %r = svec.reverse %i : i32
  func.return
}

// -----

// CHECK: {{^}}svec.compress: v4i32 is no mask
func.func @f(%v: vector<4xi32>) {
  %r = svec.compress %v, %v : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.count_lanes: v4i32 is no mask
func.func @f(%v: vector<4xi32>) {
  %r = svec.count_lanes %v : i32
  func.return
}

// -----

// CHECK: {{^}}svec.load_field: field must be below fields
func.func @f(%p: !vloop.ptr) {
  %r = svec.load_field %p field(2) fields(2) : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.store_fields2: mixes the types v4i32, v4f32
func.func @f(%v: vector<4xi32>, %f: vector<4xf32>, %p: !vloop.ptr) {
  svec.store_fields2 %v, %f, %p
  func.return
}

// -----

// CHECK: {{^}}svec.split_low: v4f32 is not half of v4f32
func.func @f(%v: vector<4xf32>) {
  %r = svec.split_low %v : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}gmir.low_half: works on 64 bits and their 32-bit halves
func.func @f(%i: !gmir.type<i32>) {
  %r = gmir.low_half %i : i16
  func.return
}

// -----

// CHECK: {{^}}svec.swizzle: does not work on masks
func.func @f(%m: vector<4xi1>) {
  %r = svec.swizzle %m fields(2) order(10) : vector<4xi1>
  func.return
}

// -----

// CHECK: {{^}}svec.first_lane: i8 is too narrow to number lanes
func.func @f(%m: vector<4xi1>) {
  %r = svec.first_lane %m : i8
  func.return
}

// -----

// CHECK: {{^}}vloop.smul_add_fixed: has no fixed-point form for i64
func.func @f(%l: i64) {
  %r = vloop.smul_add_fixed %l, %l, %l, %l : i64
  func.return
}
