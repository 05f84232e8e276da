// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%i32: !gmir.type<i32>, %i1: !gmir.type<i1>, %i64: !gmir.type<i64>, %f64: !gmir.type<f64>, %f32: !gmir.type<f32>, %i32x4: !gmir.type<v4i32>, %i1x4: !gmir.type<v4i1>, %f64x4: !gmir.type<v4f64>, %f32x4: !gmir.type<v4f32>, %ptr: !gmir.type<p64>, %ptrx4: !gmir.type<v4p64>, %i32x8: !gmir.type<v8i32>) {
    %const = gmir.const 1 : i32
    %undef = gmir.undef : i32
    %add = gmir.add %i32, %i32 [nsw] : i32
    %sub = gmir.sub %i32, %i32 [nsw] : i32
    %mul = gmir.mul %i32, %i32 [nsw] : i32
    %smulh = gmir.smulh %i32, %i32 : i32
    %umulh = gmir.umulh %i32, %i32 : i32
    %sdiv = gmir.sdiv %i32, %i32 [traps] : i32
    %udiv = gmir.udiv %i32, %i32 [traps] : i32
    %srem = gmir.srem %i32, %i32 [traps] : i32
    %urem = gmir.urem %i32, %i32 [traps] : i32
    %and = gmir.and %i32, %i32 : i32
    %or = gmir.or %i32, %i32 : i32
    %xor = gmir.xor %i32, %i32 [freezes] : i32
    %shl = gmir.shl %i32, %i32 [nsw] : i32
    %lshr = gmir.lshr %i32, %i32 : i32
    %ashr = gmir.ashr %i32, %i32 : i32
    %smin = gmir.smin %i32, %i32 : i32
    %smax = gmir.smax %i32, %i32 : i32
    %umin = gmir.umin %i32, %i32 : i32
    %umax = gmir.umax %i32, %i32 : i32
    %abs = gmir.abs %i32 : i32
    %ctlz = gmir.ctlz %i32 : i32
    %cttz = gmir.cttz %i32 : i32
    %ctpop = gmir.ctpop %i32 : i32
    %sadd_sat = gmir.sadd_sat %i32, %i32 : i32
    %uadd_sat = gmir.uadd_sat %i32, %i32 : i32
    %ssub_sat = gmir.ssub_sat %i32, %i32 : i32
    %usub_sat = gmir.usub_sat %i32, %i32 : i32
    %smul_fixed = gmir.smul_fixed %i32, %i32 : i32
    %sabd = gmir.sabd %i32, %i32 : i32
    %uabd = gmir.uabd %i32, %i32 : i32
    %savg = gmir.savg %i32, %i32 : i32
    %uavg = gmir.uavg %i32, %i32 : i32
    %savg_up = gmir.savg_up %i32, %i32 : i32
    %uavg_up = gmir.uavg_up %i32, %i32 : i32
    %ssub_half = gmir.ssub_half %i32, %i32 : i32
    %smulh_round = gmir.smulh_round %i32, %i32 : i32
    %smul_fixed_round = gmir.smul_fixed_round %i32, %i32 : i32
    %smul_fixed_wrap = gmir.smul_fixed_wrap %i32, %i32 : i32
    %smul_fixed_round_wrap = gmir.smul_fixed_round_wrap %i32, %i32 : i32
    %smul_add_fixed = gmir.smul_add_fixed %i32, %i32, %i32, %i32 : i32
    %smul_sub_fixed = gmir.smul_sub_fixed %i32, %i32, %i32, %i32 : i32
    %smul_add_fixed_round = gmir.smul_add_fixed_round %i32, %i32, %i32, %i32 : i32
    %smul_sub_fixed_round = gmir.smul_sub_fixed_round %i32, %i32, %i32, %i32 : i32
    %ashr_round = gmir.ashr_round %i32, %i32 [fits] : i32
    %lshr_round = gmir.lshr_round %i32, %i32 [fits] : i32
    %ashr_round_away = gmir.ashr_round_away %i32, %i32 : i32
    %sshl_sat = gmir.sshl_sat %i32, %i32 : i32
    %ushl_sat = gmir.ushl_sat %i32, %i32 : i32
    %snarrow_sat = gmir.snarrow_sat %i64 : i32
    %unarrow_sat = gmir.unarrow_sat %i64 : i32
    %sunarrow_sat = gmir.sunarrow_sat %i64 : i32
    %sdot = gmir.sdot %i32, %i32, %i32 : i32
    %udot = gmir.udot %i32, %i32, %i32 : i32
    %usdot = gmir.usdot %i32, %i32, %i32 : i32
    %fdot = gmir.fdot %f64, %f32, %f32 [afn] : f64
    %smma = gmir.smma %i32x4, %i1x4, %i1x4 rows(1) columns(1) : v4i32
    %umma = gmir.umma %i32x4, %i1x4, %i1x4 rows(1) columns(1) : v4i32
    %usmma = gmir.usmma %i32x4, %i1x4, %i1x4 rows(1) columns(1) : v4i32
    %fmma = gmir.fmma %f64x4, %f32x4, %f32x4 rows(1) columns(1) [afn] : v4f64
    %fadd = gmir.fadd %f32, %f32 [afn] : f32
    %fsub = gmir.fsub %f32, %f32 [afn] : f32
    %fmul = gmir.fmul %f32, %f32 [afn] : f32
    %fdiv = gmir.fdiv %f32, %f32 [afn] : f32
    %fma = gmir.fma %f32, %f32, %f32 [afn] : f32
    %fneg = gmir.fneg %f32 [afn] : f32
    %fabs = gmir.fabs %f32 [afn] : f32
    %sqrt = gmir.sqrt %f32 [afn] : f32
    %copysign = gmir.copysign %f32, %f32 [afn] : f32
    %minnum = gmir.minnum %f32, %f32 [afn] : f32
    %maxnum = gmir.maxnum %f32, %f32 [afn] : f32
    %minimum = gmir.minimum %f32, %f32 [afn] : f32
    %maximum = gmir.maximum %f32, %f32 [afn] : f32
    %floor = gmir.floor %f32 [afn] : f32
    %ceil = gmir.ceil %f32 [afn] : f32
    %ftrunc = gmir.ftrunc %f32 [afn] : f32
    %round = gmir.round %f32 [afn] : f32
    %roundeven = gmir.roundeven %f32 [afn] : f32
    %rint = gmir.rint %f32 [afn] : f32
    %eq = gmir.eq %i32, %i32 : i1
    %ne = gmir.ne %i32, %i32 : i1
    %slt = gmir.slt %i32, %i32 : i1
    %sle = gmir.sle %i32, %i32 : i1
    %ult = gmir.ult %i32, %i32 : i1
    %ule = gmir.ule %i32, %i32 : i1
    %feq = gmir.feq %f32, %f32 [afn] : i1
    %flt = gmir.flt %f32, %f32 [afn] : i1
    %fle = gmir.fle %f32, %f32 [afn] : i1
    %select = gmir.select %i1, %i32, %i32 : i32
    %sext = gmir.sext %i32 : i64
    %zext = gmir.zext %i32 : i64
    %trunc = gmir.trunc %i32 [nsw] : i1
    %fpext = gmir.fpext %f32 [dynamic] : f64
    %fptrunc = gmir.fptrunc %f64 [dynamic] : f32
    %sitofp = gmir.sitofp %i32 [dynamic] : f32
    %uitofp = gmir.uitofp %i32 [dynamic] : f32
    %fptosi = gmir.fptosi %f32 [dynamic] : i32
    %fptoui = gmir.fptoui %f32 [dynamic] : i32
    %bitcast = gmir.bitcast %i32 : i32
    %fptosi_sat = gmir.fptosi_sat %f32x4 mask %i1x4 else %i32x4 : v4i32
    %fptoui_sat = gmir.fptoui_sat %f32x4 mask %i1x4 else %i32x4 : v4i32
    %ptradd = gmir.ptradd %ptr, %i64 : p64
    %load = gmir.load %i32 [ahead] : p64
    gmir.store %i32, %ptr bits(8) align(1) object(1) [typed]
    %strided_load = gmir.strided_load %ptr, %i64 mask %i1x4 else %i32x4 bits(8) align(1) object(1) [ahead] : v4i32
    gmir.strided_store %i32x4, %ptr, %i64 mask %i1x4 bits(8) align(1) object(1) [typed]
    %gather = gmir.gather %ptr, %i32x4 mask %i1x4 else %i32x4 scale(1) bits(8) align(1) object(1) [ahead] : v4i32
    gmir.scatter %i32x4, %ptr, %i32x4 mask %i1x4 scale(1) bits(8) align(1) object(1) [unsigned_index]
    %gather_at = gmir.gather_at %ptrx4 mask %i1x4 else %i32x4 : v4i32
    gmir.scatter_at %i32x4, %ptrx4 mask %i1x4
    %load_field = gmir.load_field %ptr mask %i1x4 else %i32x4 field(1) fields(2) object(1) [ahead] : v4i32
    %load_first_faulting = gmir.load_first_faulting %ptr mask %i1x4 object(1) [ahead] : v4i32
    %loaded_count = gmir.loaded_count %load_first_faulting : i32
    %load_mask = gmir.load_mask %ptr object(1) : v4i1
    gmir.store_mask %i1x4, %ptr object(1)
    gmir.store_fields2 %i32x4, %i32x4, %ptr mask %i1x4 object(1)
    gmir.store_fields3 %i32x4, %i32x4, %i32x4, %ptr mask %i1x4 object(1)
    gmir.store_fields4 %i32x4, %i32x4, %i32x4, %i32x4, %ptr mask %i1x4 object(1)
    %address_of = gmir.address_of @there [aliased] : i32
    %alloca = gmir.alloca size(1) align(1) [scalable] : i32
    %dynamic_alloca = gmir.dynamic_alloca %i32 : i32
    %stack_save = gmir.stack_save : i32
    gmir.stack_restore %i32 [probed]
    %frame_address = gmir.frame_address : i32
    %return_address = gmir.return_address : i32
    %variadic_arguments = gmir.variadic_arguments : i32
    %saved_arguments = gmir.saved_arguments : i32
    %words_left = gmir.words_left : i32
    %floats_left = gmir.floats_left : i32
    %vscale = gmir.vscale : i32
    %splat = gmir.splat %i32 mask %i1x4 else %i32x4 : v4i32
    %step = gmir.step mask %i1x4 else %i32x4 : v4i32
    %lane_mask = gmir.lane_mask %i32, %i32 : v4i1
    %choose_count = gmir.choose_count %i32 lanes(1) : i32
    %any = gmir.any %i1x4 : i1
    %extract = gmir.extract %i32x4, %i32 : i32
    %slide_in = gmir.slide_in %i32x4, %i32 mask %i1x4 else %i32x4 : v4i32
    %reverse = gmir.reverse %i32x4 : v4i32
    %permute = gmir.permute %i32x4, %i32x4 mask %i1x4 else %i32x4 : v4i32
    %concat = gmir.concat %i32x4, %i32x4 : v8i32
    %split_low = gmir.split_low %i32x8 : v4i32
    %split_high = gmir.split_high %i32x8 : v4i32
    %zip_low = gmir.zip_low %i32x4, %i32x4 : v4i32
    %zip_high = gmir.zip_high %i32x4, %i32x4 : v4i32
    %unzip_even = gmir.unzip_even %i32x4, %i32x4 : v4i32
    %unzip_odd = gmir.unzip_odd %i32x4, %i32x4 : v4i32
    %splice = gmir.splice %i32x4, %i32x4, %i32 : v4i32
    %insert = gmir.insert %i32x4, %i32, %i32 : v4i32
    %insert_vector = gmir.insert_vector %i32x4, %i32x4, %i32 : v4i32
    %extract_vector = gmir.extract_vector %i32x4, %i32 : v4i32
    %compress = gmir.compress %i32x4, %i1x4 : v4i32
    %expand = gmir.expand %i32x4, %i1x4 : v4i32
    %count_lanes = gmir.count_lanes %i1x4 : i32
    %first_lane = gmir.first_lane %i1x4 : i32
    %reinterpret = gmir.reinterpret %i32x4 : v16i8
    %rescale_mask = gmir.rescale_mask %i1x4 : v8i1
    %pairwise_sum = gmir.pairwise_sum %f32x4 : f32
    %break_before = gmir.break_before %i1x4 mask %i1x4 else %i1x4 : v4i1
    %break_after = gmir.break_after %i1x4 mask %i1x4 else %i1x4 : v4i1
    %field_mask = gmir.field_mask fields(2) picks(10) : v4i1
    %swizzle = gmir.swizzle %i32x4 mask %i1x4 else %i32x4 fields(2) order(10) : v4i32
    %negate_fields = gmir.negate_fields %i32x4 mask %i1x4 else %i32x4 fields(2) picks(10) : v4i32
    %cadd = gmir.cadd %i32x4, %i32x4 mask %i1x4 else %i32x4 rotation(90) [afn] : v4i32
    %cmul = gmir.cmul %i32x4, %i32x4 mask %i1x4 else %i32x4 rotation(90) [afn] : v4i32
    %cmla = gmir.cmla %i32x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 rotation(90) [afn] : v4i32
    %cmul_fixed = gmir.cmul_fixed %i32x4, %i32x4 mask %i1x4 else %i32x4 conjugates(1) rounds(1) : v4i32
    %copy = gmir.copy %i32 : i32
    %pair = gmir.pair %i32, %i32 : i64
    %low_half = gmir.low_half %i64 : i32
    %high_half = gmir.high_half %i64 : i32
    %even_lanes = gmir.even_lanes %i32x8 : v4i32
    %odd_lanes = gmir.odd_lanes %i32x8 : v4i32
    %interleave = gmir.interleave %i32x4, %i32x4 : v8i32
    gmir.push_float %i32
    gmir.pop_float %i32
    %loop_start = gmir.loop_start %i32 lanes(1) : i32
    %loop_step = gmir.loop_step %i32 lanes(1) : i32
    %reduce_add = gmir.reduce_add %i32, %i32x4 mask %i1x4 : i32
    %reduce_and = gmir.reduce_and %i32, %i32x4 mask %i1x4 : i32
    %reduce_or = gmir.reduce_or %i32, %i32x4 mask %i1x4 : i32
    %reduce_xor = gmir.reduce_xor %i32, %i32x4 mask %i1x4 : i32
    %reduce_smin = gmir.reduce_smin %i32, %i32x4 mask %i1x4 : i32
    %reduce_smax = gmir.reduce_smax %i32, %i32x4 mask %i1x4 : i32
    %reduce_umin = gmir.reduce_umin %i32, %i32x4 mask %i1x4 : i32
    %reduce_umax = gmir.reduce_umax %i32, %i32x4 mask %i1x4 : i32
    %reduce_fadd = gmir.reduce_fadd %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_minnum = gmir.reduce_minnum %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_maxnum = gmir.reduce_maxnum %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_minimum = gmir.reduce_minimum %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_maximum = gmir.reduce_maximum %f32, %f32x4 mask %i1x4 [afn] : f32
    func.return
  }
}

