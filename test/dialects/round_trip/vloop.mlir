// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%i32: i32, %i1: i1, %i64: i64, %f64: f64, %f32: f32, %ptr: !vloop.ptr<64>) {
    %const = vloop.const 1 : i32
    %undef = vloop.undef : i32
    %add = vloop.add %i32, %i32 [nsw] : i32
    %sub = vloop.sub %i32, %i32 [nsw] : i32
    %mul = vloop.mul %i32, %i32 [nsw] : i32
    %smulh = vloop.smulh %i32, %i32 : i32
    %umulh = vloop.umulh %i32, %i32 : i32
    %sdiv = vloop.sdiv %i32, %i32 [traps] : i32
    %udiv = vloop.udiv %i32, %i32 [traps] : i32
    %srem = vloop.srem %i32, %i32 [traps] : i32
    %urem = vloop.urem %i32, %i32 [traps] : i32
    %and = vloop.and %i32, %i32 : i32
    %or = vloop.or %i32, %i32 : i32
    %xor = vloop.xor %i32, %i32 [freezes] : i32
    %shl = vloop.shl %i32, %i32 [nsw] : i32
    %lshr = vloop.lshr %i32, %i32 : i32
    %ashr = vloop.ashr %i32, %i32 : i32
    %smin = vloop.smin %i32, %i32 : i32
    %smax = vloop.smax %i32, %i32 : i32
    %umin = vloop.umin %i32, %i32 : i32
    %umax = vloop.umax %i32, %i32 : i32
    %abs = vloop.abs %i32 : i32
    %ctlz = vloop.ctlz %i32 : i32
    %cttz = vloop.cttz %i32 : i32
    %ctpop = vloop.ctpop %i32 : i32
    %sadd_sat = vloop.sadd_sat %i32, %i32 : i32
    %uadd_sat = vloop.uadd_sat %i32, %i32 : i32
    %ssub_sat = vloop.ssub_sat %i32, %i32 : i32
    %usub_sat = vloop.usub_sat %i32, %i32 : i32
    %smul_fixed = vloop.smul_fixed %i32, %i32 : i32
    %sabd = vloop.sabd %i32, %i32 : i32
    %uabd = vloop.uabd %i32, %i32 : i32
    %savg = vloop.savg %i32, %i32 : i32
    %uavg = vloop.uavg %i32, %i32 : i32
    %savg_up = vloop.savg_up %i32, %i32 : i32
    %uavg_up = vloop.uavg_up %i32, %i32 : i32
    %ssub_half = vloop.ssub_half %i32, %i32 : i32
    %smulh_round = vloop.smulh_round %i32, %i32 : i32
    %smul_fixed_round = vloop.smul_fixed_round %i32, %i32 : i32
    %smul_fixed_wrap = vloop.smul_fixed_wrap %i32, %i32 : i32
    %smul_fixed_round_wrap = vloop.smul_fixed_round_wrap %i32, %i32 : i32
    %smul_add_fixed = vloop.smul_add_fixed %i32, %i32, %i32, %i32 : i32
    %smul_sub_fixed = vloop.smul_sub_fixed %i32, %i32, %i32, %i32 : i32
    %smul_add_fixed_round = vloop.smul_add_fixed_round %i32, %i32, %i32, %i32 : i32
    %smul_sub_fixed_round = vloop.smul_sub_fixed_round %i32, %i32, %i32, %i32 : i32
    %ashr_round = vloop.ashr_round %i32, %i32 [fits] : i32
    %lshr_round = vloop.lshr_round %i32, %i32 [fits] : i32
    %ashr_round_away = vloop.ashr_round_away %i32, %i32 : i32
    %sshl_sat = vloop.sshl_sat %i32, %i32 : i32
    %ushl_sat = vloop.ushl_sat %i32, %i32 : i32
    %snarrow_sat = vloop.snarrow_sat %i64 : i32
    %unarrow_sat = vloop.unarrow_sat %i64 : i32
    %sunarrow_sat = vloop.sunarrow_sat %i64 : i32
    %sdot = vloop.sdot %i32, %i32, %i32 : i32
    %udot = vloop.udot %i32, %i32, %i32 : i32
    %usdot = vloop.usdot %i32, %i32, %i32 : i32
    %fdot = vloop.fdot %f64, %f32, %f32 [afn] : f64
    %fadd = vloop.fadd %f32, %f32 [afn] : f32
    %fsub = vloop.fsub %f32, %f32 [afn] : f32
    %fmul = vloop.fmul %f32, %f32 [afn] : f32
    %fdiv = vloop.fdiv %f32, %f32 [afn] : f32
    %fma = vloop.fma %f32, %f32, %f32 [afn] : f32
    %fneg = vloop.fneg %f32 [afn] : f32
    %fabs = vloop.fabs %f32 [afn] : f32
    %sqrt = vloop.sqrt %f32 [afn] : f32
    %copysign = vloop.copysign %f32, %f32 [afn] : f32
    %minnum = vloop.minnum %f32, %f32 [afn] : f32
    %maxnum = vloop.maxnum %f32, %f32 [afn] : f32
    %minimum = vloop.minimum %f32, %f32 [afn] : f32
    %maximum = vloop.maximum %f32, %f32 [afn] : f32
    %floor = vloop.floor %f32 [afn] : f32
    %ceil = vloop.ceil %f32 [afn] : f32
    %ftrunc = vloop.ftrunc %f32 [afn] : f32
    %round = vloop.round %f32 [afn] : f32
    %roundeven = vloop.roundeven %f32 [afn] : f32
    %rint = vloop.rint %f32 [afn] : f32
    %eq = vloop.eq %i32, %i32 : i1
    %ne = vloop.ne %i32, %i32 : i1
    %slt = vloop.slt %i32, %i32 : i1
    %sle = vloop.sle %i32, %i32 : i1
    %ult = vloop.ult %i32, %i32 : i1
    %ule = vloop.ule %i32, %i32 : i1
    %feq = vloop.feq %f32, %f32 [afn] : i1
    %flt = vloop.flt %f32, %f32 [afn] : i1
    %fle = vloop.fle %f32, %f32 [afn] : i1
    %select = vloop.select %i1, %i32, %i32 : i32
    %sext = vloop.sext %i32 : i64
    %zext = vloop.zext %i32 : i64
    %trunc = vloop.trunc %i32 [nsw] : i1
    %fpext = vloop.fpext %f32 [dynamic] : f64
    %fptrunc = vloop.fptrunc %f64 [dynamic] : f32
    %sitofp = vloop.sitofp %i32 [dynamic] : f32
    %uitofp = vloop.uitofp %i32 [dynamic] : f32
    %fptosi = vloop.fptosi %f32 [dynamic] : i32
    %fptoui = vloop.fptoui %f32 [dynamic] : i32
    %bitcast = vloop.bitcast %i32 : i32
    %ptradd = vloop.ptradd %ptr, %i64 : !vloop.ptr<64>
    %load = vloop.load %i32 [ahead] : !vloop.ptr<64>
    vloop.store %i32, %ptr [typed]
    %address_of = vloop.address_of @there [aliased] : i32
    %alloca = vloop.alloca size(1) align(1) [scalable] : i32
    %dynamic_alloca = vloop.dynamic_alloca %i32 : i32
    %stack_save = vloop.stack_save : i32
    vloop.stack_restore %i32 [probed]
    %frame_address = vloop.frame_address : i32
    %return_address = vloop.return_address : i32
    %variadic_arguments = vloop.variadic_arguments : i32
    %saved_arguments = vloop.saved_arguments : i32
    %words_left = vloop.words_left : i32
    %floats_left = vloop.floats_left : i32
    func.return
  }
}

