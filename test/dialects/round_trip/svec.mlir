// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%i32: i32, %i64: i64, %i32x4: vector<4xi32>, %i1x4: vector<4xi1>, %i64x4: vector<4xi64>, %f64: f64, %f32: f32, %f32x4: vector<4xf32>, %f64x4: vector<4xf64>, %ptr: !vloop.ptr<64>, %ptrx4: vector<4x!vloop.ptr<64>>, %i32x8: vector<8xi32>) {
    %undef = svec.undef : vector<4xi32>
    %add = svec.add %i32x4, %i32x4 mask %i1x4 else %i32x4 [nsw] : vector<4xi32>
    %sub = svec.sub %i32x4, %i32x4 mask %i1x4 else %i32x4 [nsw] : vector<4xi32>
    %mul = svec.mul %i32x4, %i32x4 mask %i1x4 else %i32x4 [nsw] : vector<4xi32>
    %smulh = svec.smulh %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %umulh = svec.umulh %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sdiv = svec.sdiv %i32x4, %i32x4 mask %i1x4 else %i32x4 [traps] : vector<4xi32>
    %udiv = svec.udiv %i32x4, %i32x4 mask %i1x4 else %i32x4 [traps] : vector<4xi32>
    %srem = svec.srem %i32x4, %i32x4 mask %i1x4 else %i32x4 [traps] : vector<4xi32>
    %urem = svec.urem %i32x4, %i32x4 mask %i1x4 else %i32x4 [traps] : vector<4xi32>
    %and = svec.and %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %or = svec.or %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %xor = svec.xor %i32x4, %i32x4 mask %i1x4 else %i32x4 [freezes] : vector<4xi32>
    %shl = svec.shl %i32x4, %i32x4 mask %i1x4 else %i32x4 [nsw] : vector<4xi32>
    %lshr = svec.lshr %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ashr = svec.ashr %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smin = svec.smin %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smax = svec.smax %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %umin = svec.umin %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %umax = svec.umax %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %abs = svec.abs %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ctlz = svec.ctlz %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %cttz = svec.cttz %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ctpop = svec.ctpop %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sadd_sat = svec.sadd_sat %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %uadd_sat = svec.uadd_sat %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ssub_sat = svec.ssub_sat %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %usub_sat = svec.usub_sat %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_fixed = svec.smul_fixed %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sabd = svec.sabd %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %uabd = svec.uabd %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %savg = svec.savg %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %uavg = svec.uavg %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %savg_up = svec.savg_up %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %uavg_up = svec.uavg_up %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ssub_half = svec.ssub_half %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smulh_round = svec.smulh_round %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_fixed_round = svec.smul_fixed_round %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_fixed_wrap = svec.smul_fixed_wrap %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_fixed_round_wrap = svec.smul_fixed_round_wrap %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_add_fixed = svec.smul_add_fixed %i32x4, %i32x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_sub_fixed = svec.smul_sub_fixed %i32x4, %i32x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_add_fixed_round = svec.smul_add_fixed_round %i32x4, %i32x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %smul_sub_fixed_round = svec.smul_sub_fixed_round %i32x4, %i32x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ashr_round = svec.ashr_round %i32x4, %i32x4 mask %i1x4 else %i32x4 [fits] : vector<4xi32>
    %lshr_round = svec.lshr_round %i32x4, %i32x4 mask %i1x4 else %i32x4 [fits] : vector<4xi32>
    %ashr_round_away = svec.ashr_round_away %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sshl_sat = svec.sshl_sat %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ushl_sat = svec.ushl_sat %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %snarrow_sat = svec.snarrow_sat %i64x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %unarrow_sat = svec.unarrow_sat %i64x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sunarrow_sat = svec.sunarrow_sat %i64x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sdot = svec.sdot %i32, %i32x4, %i32x4 mask %i1x4 : i32
    %udot = svec.udot %i32, %i32x4, %i32x4 mask %i1x4 : i32
    %usdot = svec.usdot %i32, %i32x4, %i32x4 mask %i1x4 : i32
    %fdot = svec.fdot %f64, %f32x4, %f32x4 mask %i1x4 [afn] : f64
    %smma = svec.smma %i32x4, %i1x4, %i1x4 rows(1) columns(1) : vector<4xi32>
    %umma = svec.umma %i32x4, %i1x4, %i1x4 rows(1) columns(1) : vector<4xi32>
    %usmma = svec.usmma %i32x4, %i1x4, %i1x4 rows(1) columns(1) : vector<4xi32>
    %fmma = svec.fmma %f64x4, %f32x4, %f32x4 rows(1) columns(1) [afn] : vector<4xf64>
    %fadd = svec.fadd %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %fsub = svec.fsub %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %fmul = svec.fmul %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %fdiv = svec.fdiv %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %fma = svec.fma %f32x4, %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %fneg = svec.fneg %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %fabs = svec.fabs %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %sqrt = svec.sqrt %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %copysign = svec.copysign %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %minnum = svec.minnum %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %maxnum = svec.maxnum %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %minimum = svec.minimum %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %maximum = svec.maximum %f32x4, %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %floor = svec.floor %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %ceil = svec.ceil %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %ftrunc = svec.ftrunc %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %round = svec.round %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %roundeven = svec.roundeven %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %rint = svec.rint %f32x4 mask %i1x4 else %f32x4 [afn] : vector<4xf32>
    %eq = svec.eq %i32x4, %i32x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %ne = svec.ne %i32x4, %i32x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %slt = svec.slt %i32x4, %i32x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %sle = svec.sle %i32x4, %i32x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %ult = svec.ult %i32x4, %i32x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %ule = svec.ule %i32x4, %i32x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %feq = svec.feq %f32x4, %f32x4 mask %i1x4 else %i1x4 [afn] : vector<4xi1>
    %flt = svec.flt %f32x4, %f32x4 mask %i1x4 else %i1x4 [afn] : vector<4xi1>
    %fle = svec.fle %f32x4, %f32x4 mask %i1x4 else %i1x4 [afn] : vector<4xi1>
    %select = svec.select %i1x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %sext = svec.sext %i32x4 mask %i1x4 else %i64x4 : vector<4xi64>
    %zext = svec.zext %i32x4 mask %i1x4 else %i64x4 : vector<4xi64>
    %trunc = svec.trunc %i32x4 mask %i1x4 else %i1x4 [nsw] : vector<4xi1>
    %fpext = svec.fpext %f32x4 mask %i1x4 else %f64x4 [dynamic] : vector<4xf64>
    %fptrunc = svec.fptrunc %f64x4 mask %i1x4 else %f32x4 [dynamic] : vector<4xf32>
    %sitofp = svec.sitofp %i32x4 mask %i1x4 else %f32x4 [dynamic] : vector<4xf32>
    %uitofp = svec.uitofp %i32x4 mask %i1x4 else %f32x4 [dynamic] : vector<4xf32>
    %fptosi = svec.fptosi %f32x4 mask %i1x4 else %i32x4 [dynamic] : vector<4xi32>
    %fptoui = svec.fptoui %f32x4 mask %i1x4 else %i32x4 [dynamic] : vector<4xi32>
    %bitcast = svec.bitcast %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %fptosi_sat = svec.fptosi_sat %f32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %fptoui_sat = svec.fptoui_sat %f32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %ptradd = svec.ptradd %ptrx4, %i64x4 mask %i1x4 else %ptrx4 : vector<4x!vloop.ptr<64>>
    %load = svec.load %ptr mask %i1x4 else %i32x4 bits(8) align(1) object(1) [ahead] : vector<4xi32>
    svec.store %i32x4, %ptr mask %i1x4 bits(8) align(1) object(1) [typed]
    %strided_load = svec.strided_load %ptr, %i64 mask %i1x4 else %i32x4 bits(8) align(1) object(1) [ahead] : vector<4xi32>
    svec.strided_store %i32x4, %ptr, %i64 mask %i1x4 bits(8) align(1) object(1) [typed]
    %gather = svec.gather %ptr, %i32x4 mask %i1x4 else %i32x4 scale(1) bits(8) align(1) object(1) [ahead] : vector<4xi32>
    svec.scatter %i32x4, %ptr, %i32x4 mask %i1x4 scale(1) bits(8) align(1) object(1) [unsigned_index]
    %gather_at = svec.gather_at %ptrx4 mask %i1x4 else %i32x4 : vector<4xi32>
    svec.scatter_at %i32x4, %ptrx4 mask %i1x4
    %load_field = svec.load_field %ptr mask %i1x4 else %i32x4 field(1) fields(2) object(1) [ahead] : vector<4xi32>
    %load_first_faulting = svec.load_first_faulting %ptr mask %i1x4 object(1) [ahead] : vector<4xi32>
    %loaded_count = svec.loaded_count %load_first_faulting : i32
    %load_mask = svec.load_mask %ptr object(1) : vector<4xi1>
    svec.store_mask %i1x4, %ptr object(1)
    svec.store_fields2 %i32x4, %i32x4, %ptr mask %i1x4 object(1)
    svec.store_fields3 %i32x4, %i32x4, %i32x4, %ptr mask %i1x4 object(1)
    svec.store_fields4 %i32x4, %i32x4, %i32x4, %i32x4, %ptr mask %i1x4 object(1)
    %vscale = svec.vscale : i32
    %splat = svec.splat %i32 mask %i1x4 else %i32x4 : vector<4xi32>
    %step = svec.step mask %i1x4 else %i32x4 : vector<4xi32>
    %lane_mask = svec.lane_mask %i32, %i32 : vector<4xi1>
    %choose_count = svec.choose_count %i32 lanes(1) : i32
    %any = svec.any %i1x4 : i1
    %extract = svec.extract %i32x4, %i32 : i32
    %slide_in = svec.slide_in %i32x4, %i32 mask %i1x4 else %i32x4 : vector<4xi32>
    %reverse = svec.reverse %i32x4 : vector<4xi32>
    %permute = svec.permute %i32x4, %i32x4 mask %i1x4 else %i32x4 : vector<4xi32>
    %concat = svec.concat %i32x4, %i32x4 : vector<8xi32>
    %split_low = svec.split_low %i32x8 : vector<4xi32>
    %split_high = svec.split_high %i32x8 : vector<4xi32>
    %zip_low = svec.zip_low %i32x4, %i32x4 : vector<4xi32>
    %zip_high = svec.zip_high %i32x4, %i32x4 : vector<4xi32>
    %unzip_even = svec.unzip_even %i32x4, %i32x4 : vector<4xi32>
    %unzip_odd = svec.unzip_odd %i32x4, %i32x4 : vector<4xi32>
    %splice = svec.splice %i32x4, %i32x4, %i32 : vector<4xi32>
    %insert = svec.insert %i32x4, %i32, %i32 : vector<4xi32>
    %insert_vector = svec.insert_vector %i32x4, %i32x4, %i32 : vector<4xi32>
    %extract_vector = svec.extract_vector %i32x4, %i32 : vector<4xi32>
    %compress = svec.compress %i32x4, %i1x4 : vector<4xi32>
    %expand = svec.expand %i32x4, %i1x4 : vector<4xi32>
    %count_lanes = svec.count_lanes %i1x4 : i32
    %first_lane = svec.first_lane %i1x4 : i32
    %reinterpret = svec.reinterpret %i32x4 : vector<16xi8>
    %rescale_mask = svec.rescale_mask %i1x4 : vector<8xi1>
    %pairwise_sum = svec.pairwise_sum %f32x4 : f32
    %break_before = svec.break_before %i1x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %break_after = svec.break_after %i1x4 mask %i1x4 else %i1x4 : vector<4xi1>
    %field_mask = svec.field_mask fields(2) picks(10) : vector<4xi1>
    %swizzle = svec.swizzle %i32x4 mask %i1x4 else %i32x4 fields(2) order(10) : vector<4xi32>
    %negate_fields = svec.negate_fields %i32x4 mask %i1x4 else %i32x4 fields(2) picks(10) : vector<4xi32>
    %cadd = svec.cadd %i32x4, %i32x4 mask %i1x4 else %i32x4 rotation(90) [afn] : vector<4xi32>
    %cmul = svec.cmul %i32x4, %i32x4 mask %i1x4 else %i32x4 rotation(90) [afn] : vector<4xi32>
    %cmla = svec.cmla %i32x4, %i32x4, %i32x4 mask %i1x4 else %i32x4 rotation(90) [afn] : vector<4xi32>
    %cmul_fixed = svec.cmul_fixed %i32x4, %i32x4 mask %i1x4 else %i32x4 conjugates(1) rounds(1) : vector<4xi32>
    %reduce_add = svec.reduce_add %i32, %i32x4 mask %i1x4 : i32
    %reduce_and = svec.reduce_and %i32, %i32x4 mask %i1x4 : i32
    %reduce_or = svec.reduce_or %i32, %i32x4 mask %i1x4 : i32
    %reduce_xor = svec.reduce_xor %i32, %i32x4 mask %i1x4 : i32
    %reduce_smin = svec.reduce_smin %i32, %i32x4 mask %i1x4 : i32
    %reduce_smax = svec.reduce_smax %i32, %i32x4 mask %i1x4 : i32
    %reduce_umin = svec.reduce_umin %i32, %i32x4 mask %i1x4 : i32
    %reduce_umax = svec.reduce_umax %i32, %i32x4 mask %i1x4 : i32
    %reduce_fadd = svec.reduce_fadd %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_minnum = svec.reduce_minnum %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_maxnum = svec.reduce_maxnum %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_minimum = svec.reduce_minimum %f32, %f32x4 mask %i1x4 [afn] : f32
    %reduce_maximum = svec.reduce_maximum %f32, %f32x4 mask %i1x4 [afn] : f32
    func.return
  }
}

