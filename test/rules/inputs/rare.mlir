// What no single pattern grows into. Each function gets two arrays of 256 words, and n = 21.

func.func @masks_as_data(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %three = vloop.const 3 : i32
  %count = vloop.and %n, %three : i32
  %first = svec.lane_mask %zero, %count : vector<4xi1>
  svec.store_mask %first, %b
  %x = svec.load %a : vector<4xi32>
  %limit = svec.splat %n : vector<4xi32>
  %less = svec.slt %x, %limit : vector<4xi1>
  %both = svec.and %less, %first : vector<4xi1>
  %number = svec.count_lanes %both : i32
  vloop.store %number, %a
  func.return
}

func.func @all_lanes(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[8]xi1>
  svec.store_mask %all, %a
  func.return
}

func.func @whole_vectors_ahead(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %bytes = vloop.const 32 : index
  %next = vloop.ptradd %b, %bytes : !vloop.ptr
  %x = svec.load %next : vector<[4]xi32>
  svec.store %x, %a
  func.return
}

func.func @upper_half_unknown(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %three = vloop.const 3 : i32
  %count = vloop.and %n, %three : i32
  %x = svec.load %b : vector<4xi32>
  %unknown = svec.undef : vector<4xi32>
  %wide = svec.concat %x, %unknown : vector<8xi32>
  %first = svec.lane_mask %zero, %count : vector<8xi1>
  svec.store %wide, %a mask %first
  func.return
}

func.func @known_lane(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %two = vloop.const 2 : i32
  %first = svec.lane_mask %zero, %two : vector<3xi1>
  %on = svec.extract %first, %zero : i1
  %number = vloop.zext %on : i32
  vloop.store %number, %a
  func.return
}

func.func @first_faulting_on_all_lanes(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %x = svec.load_first_faulting %b mask %all : vector<[4]xi32>
  %lane = svec.extract %x, %zero : i32
  vloop.store %lane, %a
  func.return
}

func.func @first_lane_only_tried(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %x = svec.load_first_faulting %b [ahead] : vector<[4]xi32>
  %count = svec.loaded_count %x : i32
  %most = vloop.const 65 : i32
  %fits = vloop.ult %count, %most : i1
  %number = vloop.zext %fits : i32
  vloop.store %number, %a
  func.return
}

func.func @pointers_on_all_lanes(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<2xi1>
  %bases = svec.splat %b : vector<2x!vloop.ptr>
  %offsets = svec.step : vector<2xindex>
  %places = svec.ptradd %bases, %offsets mask %all : vector<2x!vloop.ptr>
  %place = svec.extract %places, %zero : !vloop.ptr
  %x = vloop.load %place : i32
  vloop.store %x, %a
  func.return
}

func.func @stack_of_a_long_size(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %bytes = vloop.sext %n : i64
  %place = vloop.dynamic_alloca %bytes : !vloop.ptr
  vloop.store %n, %place [volatile]
  %x = vloop.load %place [volatile] : i32
  vloop.store %x, %a
  func.return
}

func.func @counts_among_other_masks(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %three = vloop.const 3 : i32
  %count = vloop.and %n, %three : i32
  %first = svec.lane_mask %zero, %count : vector<4xi1>
  %x = svec.load %a : vector<4xi32>
  %y = svec.load %b : vector<4xi32>
  %less = svec.slt %x, %y : vector<4xi1>
  %both = svec.and %less, %first : vector<4xi1>
  %one = svec.xor %less, %first : vector<4xi1>
  %any = svec.any %both : i1
  %either = svec.or %both, %one : vector<4xi1>
  svec.store %x, %b mask %either
  %number = vloop.zext %any : i32
  vloop.store %number, %a
  func.return
}
