// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%r: !t32.reg<r>, %flags: !t32.reg<flags>, %s: !t32.reg<s>, %d: !t32.reg<d>) {
    %add = t32.add %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %sub = t32.sub %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %rsb = t32.rsb %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %and = t32.and %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %orr = t32.orr %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %eor = t32.eor %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %bic = t32.bic %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %orn = t32.orn %r, %r, s = s, it = eq, shift = lsl, amount = 2 : r
    %add_imm = t32.add_imm %r, s = s, it = eq, imm = 1 : r
    %sub_imm = t32.sub_imm %r, s = s, it = eq, imm = 1 : r
    %rsb_imm = t32.rsb_imm %r, s = s, it = eq, imm = 1 : r
    %and_imm = t32.and_imm %r, s = s, it = eq, imm = 1 : r
    %orr_imm = t32.orr_imm %r, s = s, it = eq, imm = 1 : r
    %eor_imm = t32.eor_imm %r, s = s, it = eq, imm = 1 : r
    %bic_imm = t32.bic_imm %r, s = s, it = eq, imm = 1 : r
    %orn_imm = t32.orn_imm %r, s = s, it = eq, imm = 1 : r
    %lsl_imm = t32.lsl_imm %r, s = s, it = eq, imm = 1 : r
    %lsr_imm = t32.lsr_imm %r, s = s, it = eq, imm = 1 : r
    %asr_imm = t32.asr_imm %r, s = s, it = eq, imm = 1 : r
    %ror_imm = t32.ror_imm %r, s = s, it = eq, imm = 1 : r
    %add_step = t32.add_step %r, s = s, it = eq, imm = 1 : r
    %lsl = t32.lsl %r, %r, s = s, it = eq : r
    %lsr = t32.lsr %r, %r, s = s, it = eq : r
    %asr = t32.asr %r, %r, s = s, it = eq : r
    %mov = t32.mov %r, s = s, it = eq : r
    %mvn = t32.mvn %r, s = s, it = eq : r
    %clz = t32.clz %r, s = s, it = eq : r
    %rbit = t32.rbit %r, s = s, it = eq : r
    %sxtb = t32.sxtb %r, s = s, it = eq : r
    %sxth = t32.sxth %r, s = s, it = eq : r
    %uxtb = t32.uxtb %r, s = s, it = eq : r
    %uxth = t32.uxth %r, s = s, it = eq : r
    %sbfx = t32.sbfx %r, lsb = 1, width = 32 : r
    %ubfx = t32.ubfx %r, lsb = 1, width = 32 : r
    %ssat = t32.ssat %r, width = 32, shift = lsl, amount = 2 : r
    %usat = t32.usat %r, width = 32, shift = lsl, amount = 2 : r
    %mov_imm = t32.mov_imm s = s, it = eq, imm = 1 : r
    %mvn_imm = t32.mvn_imm s = s, it = eq, imm = 1 : r
    %movw = t32.movw s = s, it = eq, imm = 1 : r
    %movw_movt = t32.movw_movt low = 1, high = 1 : r
    %movw_address = t32.movw_address symbol = @there : r
    %mov_sp = t32.mov_sp %r, s = s, it = eq : r
    %mul = t32.mul %r, %r, s = s, it = eq : r
    %mla = t32.mla %r, %r, %r, it = eq : r
    %mls = t32.mls %r, %r, %r, it = eq : r
    %smmul = t32.smmul %r, %r, s = s, it = eq : r
    %smull, %smull_1 = t32.smull %r, %r : r, r
    %umull, %umull_1 = t32.umull %r, %r : r, r
    %smmla = t32.smmla %r, %r, %r, it = eq : r
    %umlal, %umlal_1 = t32.umlal %r, %r, %r, %r : r, r
    %umaal, %umaal_1 = t32.umaal %r, %r, %r, %r : r, r
    %smlal, %smlal_1 = t32.smlal %r, %r, %r, %r, halves = bt : r, r
    %smlald, %smlald_1 = t32.smlald %r, %r, %r, %r, halves = bt : r, r
    %smul = t32.smul %r, %r, halves = bt : r
    %smulw = t32.smulw %r, %r, halves = bt : r
    %smuad = t32.smuad %r, %r, halves = bt : r
    %smusd = t32.smusd %r, %r, halves = bt : r
    %smla = t32.smla %r, %r, %r, halves = bt : r
    %smlad = t32.smlad %r, %r, %r, halves = bt : r
    %sxta = t32.sxta %r, %r, size = w : r
    %uxta = t32.uxta %r, %r, size = w : r
    %qadd = t32.qadd %r, %r : r
    %qsub = t32.qsub %r, %r : r
    %asrl, %asrl_1 = t32.asrl %r, %r, %r : r, r
    %lsll, %lsll_1 = t32.lsll %r, %r, %r : r, r
    %sdiv = t32.sdiv %r, %r, s = s, it = eq : r
    %udiv = t32.udiv %r, %r, s = s, it = eq : r
    %cmp = t32.cmp %r, %r : flags
    %tst = t32.tst %r, %r : flags
    %cmp_imm = t32.cmp_imm %r, imm = 1 : flags
    %cmn_imm = t32.cmn_imm %r, imm = 1 : flags
    %tst_imm = t32.tst_imm %r, imm = 1 : flags
    %adds, %adds_1 = t32.adds %r, %r, s = s, it = eq : r, flags
    %subs, %subs_1 = t32.subs %r, %r, s = s, it = eq : r, flags
    %subs_imm, %subs_imm_1 = t32.subs_imm %r, s = s, it = eq, imm = 1 : r, flags
    %adc = t32.adc %r, %r, %flags, s = s, it = eq, shift = lsl, amount = 2 : r
    %sbc = t32.sbc %r, %r, %flags, s = s, it = eq : r
    %adc_imm = t32.adc_imm %r, %flags, s = s, it = eq, imm = 1 : r
    %sbc_imm = t32.sbc_imm %r, %flags, s = s, it = eq, imm = 1 : r
    %sbcs, %sbcs_1 = t32.sbcs %r, %r, %flags, s = s, it = eq : r, flags
    %csel = t32.csel %r, %r, %flags, cc = eq : r
    %csinc = t32.csinc %r, %r, %flags, cc = eq : r
    %csneg = t32.csneg %r, %r, %flags, cc = eq : r
    %add_if = t32.add_if %r, %r, %flags, cc = eq, shift = lsl, amount = 2 : r
    %sub_if = t32.sub_if %r, %r, %flags, cc = eq, shift = lsl, amount = 2 : r
    %orr_if = t32.orr_if %r, %r, %flags, cc = eq, shift = lsl, amount = 2 : r
    %eor_if = t32.eor_if %r, %r, %flags, cc = eq, shift = lsl, amount = 2 : r
    %add_imm_if = t32.add_imm_if %r, %flags, cc = eq, imm = 1 : r
    %sub_imm_if = t32.sub_imm_if %r, %flags, cc = eq, imm = 1 : r
    %orr_imm_if = t32.orr_imm_if %r, %flags, cc = eq, imm = 1 : r
    %eor_imm_if = t32.eor_imm_if %r, %flags, cc = eq, imm = 1 : r
    %cset = t32.cset %flags, cc = eq : r
    %csetm = t32.csetm %flags, cc = eq : r
    %vadd = t32.vadd %s, %s, f = 32, a_lane = 1, b_lane = 1 : s
    %vsub = t32.vsub %s, %s, f = 32, a_lane = 1, b_lane = 1 : s
    %vminnm = t32.vminnm %s, %s, f = 32, a_lane = 1, b_lane = 1 : s
    %vmaxnm = t32.vmaxnm %s, %s, f = 32, a_lane = 1, b_lane = 1 : s
    %vmul = t32.vmul %s, %s, f = 32, a_lane = 1, b_lane = 1 : s
    %vdiv = t32.vdiv %s, %s, f = 32, a_lane = 1, b_lane = 1 : s
    %vsqrt = t32.vsqrt %s, f = 32 : s
    %vfma = t32.vfma %s, %s, %s, f = 32 : s
    %vfms = t32.vfms %s, %s, %s, f = 32 : s
    %vfnms = t32.vfnms %s, %s, %s, f = 32 : s
    %vmov = t32.vmov %s, f = 32, a_lane = 1 : s
    %vneg = t32.vneg %s, f = 32, a_lane = 1 : s
    %vabs = t32.vabs %s, f = 32, a_lane = 1 : s
    %vrintm = t32.vrintm %s, f = 32 : s
    %vrintp = t32.vrintp %s, f = 32 : s
    %vrintz = t32.vrintz %s, f = 32 : s
    %vrinta = t32.vrinta %s, f = 32 : s
    %vrintn = t32.vrintn %s, f = 32 : s
    %vrintx = t32.vrintx %s, f = 32 : s
    %vcvt = t32.vcvt %s, to = f32, source = f32 : s
    %vcvtb = t32.vcvtb %s, to = f32, source = f32 : s
    %vcvt_integer = t32.vcvt_integer %s, to = f32, source = f32 : s
    %vmov_imm = t32.vmov_imm f = 32, imm = 1 : s
    %vmov_in = t32.vmov_in %r : s
    %vmov_out = t32.vmov_out %s : r
    %vmov_pair_in = t32.vmov_pair_in %r, %r : d
    %vmov_pair_out, %vmov_pair_out_1 = t32.vmov_pair_out %d : r, r
    %vcmp = t32.vcmp %s, %s, f = 32 : flags
    %vcmpe = t32.vcmpe %s, %s, f = 32 : flags
    %vcmp_zero = t32.vcmp_zero %s, f = 32 : flags
    %vsel = t32.vsel %s, %s, %flags, cc = eq, f = 32 : s
    %vmov_if = t32.vmov_if %s, %s, %flags, cc = eq, f = 32 : s
    %mrs = t32.mrs %flags : r
    %msr = t32.msr %r : flags
    %vmrs_fpscr = t32.vmrs_fpscr : r
    t32.vmsr_fpscr %r
    %fpscr_watch, %fpscr_watch_1 = t32.fpscr_watch : r, r
    %fpscr_unwatch, %fpscr_unwatch_1 = t32.fpscr_unwatch %r : r, r
    %ldr = t32.ldr %r, index = %r, size = w, it = eq, offset = 8, amount = 2, object = 1, bytes = 1 : r
    t32.str %r, %r, index = %r, size = w, it = eq, offset = 8, amount = 2, object = 1, bytes = 1
    %ldr_post, %ldr_post_1 = t32.ldr_post %r, step = 8, size = w, object = 1, bytes = 1 : r, r
    %str_post = t32.str_post %r, %r, step = 8, size = w, object = 1, bytes = 1 : r
    %ldrd, %ldrd_1 = t32.ldrd %r, offset = 8, object = 1, bytes = 1 : r, r
    %ldrd_post, %ldrd_post_1, %ldrd_post_2 = t32.ldrd_post %r, step = 8, object = 1, bytes = 1 : r, r, r
    t32.strd %r, %r, %r, offset = 8, object = 1, bytes = 1
    %strd_post = t32.strd_post %r, %r, %r, step = 8, object = 1, bytes = 1 : r
    %vldr = t32.vldr %r, it = eq, offset = 8, object = 1, bytes = 1 : s
    t32.vstr %s, %r, it = eq, offset = 8, object = 1, bytes = 1
    %vldmia, %vldmia_1 = t32.vldmia %r, step = 8, object = 1, bytes = 1 : s, r
    %vstmia = t32.vstmia %s, %r, step = 8, object = 1, bytes = 1 : r
    t32.push first = 4, last = 6
    t32.pop first = 4, last = 6
    t32.pop_return first = 4, last = 6
  ^bb1:
    t32.vpush first = 4, last = 6
    t32.vpop first = 4, last = 6
    t32.it %flags, others = "", cc = eq
    t32.b ^bb2
  ^bb2:
    t32.b_if %flags, cc = eq, ^bb3, ^bb3
  ^bb3:
    t32.cb %r, cc = eq, ^bb4, ^bb4
  ^bb4:
    t32.b_table %r, ^bb5, ^bb5, ^bb5
  ^bb5:
    t32.bl symbol = @there
    t32.blx %r
    t32.bx_out %r
  ^bb6:
    t32.look_up_thread_address symbol = @there
    t32.b_out symbol = @there
  ^bb7:
    t32.bx
  ^bb8:
    t32.keep %r
    %loop_start = t32.loop_start %r : r
    %loop_step = t32.loop_step %r, lanes = 4 : r
    t32.loop_end %r, cc = eq, ^bb9, ^bb9
  ^bb9:
    %dls = t32.dls %r, e = 32 : r
    %wls = t32.wls %r, e = 32, ^bb10, ^bb10 : r
  ^bb10:
    %le = t32.le %r, ^bb11, ^bb11 : r
  ^bb11:
    %letp = t32.letp %r, ^bb12, ^bb12 : r
  ^bb12:
    func.return
  }
}

