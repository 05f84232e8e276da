// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%x: !a64.reg<x>, %flags: !a64.reg<flags>, %v: !a64.reg<v>) {
    %add = a64.add %x, %x, r = x, shift = lsl, amount = 3 : x
    %sub = a64.sub %x, %x, r = x, shift = lsl, amount = 3 : x
    %and = a64.and %x, %x, r = x, shift = lsl, amount = 3 : x
    %orr = a64.orr %x, %x, r = x, shift = lsl, amount = 3 : x
    %eor = a64.eor %x, %x, r = x, shift = lsl, amount = 3 : x
    %bic = a64.bic %x, %x, r = x, shift = lsl, amount = 3 : x
    %orn = a64.orn %x, %x, r = x, shift = lsl, amount = 3 : x
    %eon = a64.eon %x, %x, r = x, shift = lsl, amount = 3 : x
    %add_ext = a64.add_ext %x, %x, extend = sxtw, amount = 3, r = x : x
    %sub_ext = a64.sub_ext %x, %x, extend = sxtw, amount = 3, r = x : x
    %add_imm = a64.add_imm %x, imm = 1, r = x : x
    %sub_imm = a64.sub_imm %x, imm = 1, r = x : x
    %and_imm = a64.and_imm %x, imm = 1, r = x : x
    %orr_imm = a64.orr_imm %x, imm = 1, r = x : x
    %eor_imm = a64.eor_imm %x, imm = 1, r = x : x
    %lsl_imm = a64.lsl_imm %x, imm = 1, r = x : x
    %lsr_imm = a64.lsr_imm %x, imm = 1, r = x : x
    %asr_imm = a64.asr_imm %x, imm = 1, r = x : x
    %ror_imm = a64.ror_imm %x, imm = 1, r = x : x
    %lsl = a64.lsl %x, %x, r = x : x
    %lsr = a64.lsr %x, %x, r = x : x
    %asr = a64.asr %x, %x, r = x : x
    %mov = a64.mov %x, r = x : x
    %neg = a64.neg %x, r = x : x
    %mvn = a64.mvn %x, r = x : x
    %clz = a64.clz %x, r = x : x
    %rbit = a64.rbit %x, r = x : x
    %sbfx = a64.sbfx %x, lsb = 1, width = 8, r = x : x
    %ubfx = a64.ubfx %x, lsb = 1, width = 8, r = x : x
    %sbfiz = a64.sbfiz %x, lsb = 1, width = 8, r = x : x
    %ubfiz = a64.ubfiz %x, lsb = 1, width = 8, r = x : x
    %mov_imm = a64.mov_imm imm = 1, r = x : x
    %movk = a64.movk %x, imm = 1, amount = 3, r = x : x
    %mul = a64.mul %x, %x, r = x : x
    %smulh = a64.smulh %x, %x, r = x : x
    %umulh = a64.umulh %x, %x, r = x : x
    %madd = a64.madd %x, %x, %x, r = x : x
    %msub = a64.msub %x, %x, %x, r = x : x
    %smull = a64.smull %x, %x : x
    %umull = a64.umull %x, %x : x
    %sdiv = a64.sdiv %x, %x, r = x : x
    %udiv = a64.udiv %x, %x, r = x : x
    %cmp = a64.cmp %x, %x, r = x, shift = lsl, amount = 3 : flags
    %cmp_imm = a64.cmp_imm %x, imm = 1, r = x : flags
    %cmn_imm = a64.cmn_imm %x, imm = 1, r = x : flags
    %tst_imm = a64.tst_imm %x, imm = 1, r = x : flags
    %subs_imm, %subs_imm_1 = a64.subs_imm %x, imm = 1, r = x : x, flags
    %csel = a64.csel %x, %x, %flags, cc = eq, r = x : x
    %csinc = a64.csinc %x, %x, %flags, cc = eq, r = x : x
    %csneg = a64.csneg %x, %x, %flags, cc = eq, r = x : x
    %cset = a64.cset %flags, cc = eq, r = x : x
    %csetm = a64.csetm %flags, cc = eq, r = x : x
    %fadd = a64.fadd %v, %v, f = d : v
    %fsub = a64.fsub %v, %v, f = d : v
    %fmin = a64.fmin %v, %v, f = d : v
    %fmax = a64.fmax %v, %v, f = d : v
    %fminnm = a64.fminnm %v, %v, f = d : v
    %fmaxnm = a64.fmaxnm %v, %v, f = d : v
    %fmul = a64.fmul %v, %v, f = d : v
    %fdiv = a64.fdiv %v, %v, f = d : v
    %fsqrt = a64.fsqrt %v, f = d : v
    %fmadd = a64.fmadd %v, %v, %v, f = d : v
    %fmsub = a64.fmsub %v, %v, %v, f = d : v
    %fnmsub = a64.fnmsub %v, %v, %v, f = d : v
    %fmov = a64.fmov %v, f = d : v
    %fneg = a64.fneg %v, f = d : v
    %fabs = a64.fabs %v, f = d : v
    %frintm = a64.frintm %v, f = d : v
    %frintp = a64.frintp %v, f = d : v
    %frintz = a64.frintz %v, f = d : v
    %frinta = a64.frinta %v, f = d : v
    %frintn = a64.frintn %v, f = d : v
    %frintx = a64.frintx %v, f = d : v
    %scvtf_v = a64.scvtf_v %v, f = d : v
    %ucvtf_v = a64.ucvtf_v %v, f = d : v
    %fcvt_up = a64.fcvt_up %v : v
    %fcvt_down = a64.fcvt_down %v : v
    %fcvt_half = a64.fcvt_half %v, source = s, f = d : v
    %scvtf = a64.scvtf %x, f = d, r = x : v
    %ucvtf = a64.ucvtf %x, f = d, r = x : v
    %fmov_in = a64.fmov_in %x, f = d, r = x : v
    %fcvtzs = a64.fcvtzs %v, f = d, r = x : x
    %fcvtzu = a64.fcvtzu %v, f = d, r = x : x
    %fmov_out = a64.fmov_out %v, f = d, r = x : x
    %fmov_imm = a64.fmov_imm imm = 1, f = d : v
    %movi_zero = a64.movi_zero : v
    %fcmp = a64.fcmp %v, %v, f = d : flags
    %fcmpe = a64.fcmpe %v, %v, f = d : flags
    %fcmp_zero = a64.fcmp_zero %v, f = d : flags
    %fcsel = a64.fcsel %v, %v, %flags, cc = eq, f = d : v
    %ldr = a64.ldr %x, index = %x, r = x, size = d, offset = 8, amount = 3, object = 1, bytes = 1 : x
    a64.str %x, %x, index = %x, r = x, size = d, offset = 8, amount = 3, object = 1, bytes = 1
    %ldr_ext = a64.ldr_ext %x, %x, r = x, size = d, extend = sxtw, amount = 3, object = 1, bytes = 1 : x
    a64.str_ext %x, %x, %x, r = x, size = d, extend = sxtw, amount = 3, object = 1, bytes = 1
    %ldp, %ldp_1 = a64.ldp %x, offset = 8, r = x, object = 1, bytes = 1 : x, x
    a64.stp %x, %x, %x, offset = 8, r = x, object = 1, bytes = 1
    %ldr_v = a64.ldr_v %x, index = %x, f = d, size = d, offset = 8, amount = 3, object = 1, bytes = 1 : v
    a64.str_v %v, %x, index = %x, f = d, size = d, offset = 8, amount = 3, object = 1, bytes = 1
    %ldr_v_ext = a64.ldr_v_ext %x, %x, f = d, size = d, extend = sxtw, amount = 3, object = 1, bytes = 1 : v
    a64.str_v_ext %v, %x, %x, f = d, size = d, extend = sxtw, amount = 3, object = 1, bytes = 1
    %ldp_v, %ldp_v_1 = a64.ldp_v %x, offset = 8, f = d, object = 1, bytes = 1 : v, v
    a64.stp_v %v, %v, %x, offset = 8, f = d, object = 1, bytes = 1
    %ldr_post, %ldr_post_1 = a64.ldr_post %x, r = x, size = d, step = 16, object = 1, bytes = 1 : x, x
    %str_post = a64.str_post %x, %x, r = x, size = d, step = 16, object = 1, bytes = 1 : x
    %ldp_post, %ldp_post_1, %ldp_post_2 = a64.ldp_post %x, step = 16, r = x, object = 1, bytes = 1 : x, x, x
    %stp_post = a64.stp_post %x, %x, %x, step = 16, r = x, object = 1, bytes = 1 : x
    %ldr_v_post, %ldr_v_post_1 = a64.ldr_v_post %x, f = d, size = d, step = 16, object = 1, bytes = 1 : v, x
    %str_v_post = a64.str_v_post %v, %x, f = d, size = d, step = 16, object = 1, bytes = 1 : x
    %ldp_v_post, %ldp_v_post_1, %ldp_v_post_2 = a64.ldp_v_post %x, step = 16, f = d, object = 1, bytes = 1 : v, v, x
    %stp_v_post = a64.stp_v_post %v, %v, %x, step = 16, f = d, object = 1, bytes = 1 : x
    %adrp = a64.adrp symbol = @there : x
    %add_low = a64.add_low %x, symbol = @there : x
    %adrp_got = a64.adrp_got symbol = @there : x
    %ldr_got = a64.ldr_got %x, symbol = @there : x
    %mrs_thread = a64.mrs_thread : x
    %thread_offset = a64.thread_offset symbol = @there : x
    a64.look_up_thread_address symbol = @there
    %mov_sp = a64.mov_sp %x : x
    a64.grow_stack %x
    a64.touch_stack
    a64.b ^bb1
  ^bb1:
    a64.b_if %flags, cc = eq, ^bb2, ^bb2
  ^bb2:
    a64.cb %x, cc = eq, r = x, ^bb3, ^bb3
  ^bb3:
    a64.tb %x, cc = eq, bit = 1, r = x, ^bb4, ^bb4
  ^bb4:
    a64.br_table %x, ^bb5, ^bb5, ^bb5
  ^bb5:
    a64.bl symbol = @there
    a64.blr %x
    a64.br_out %x
  ^bb6:
    a64.b_out symbol = @there
  ^bb7:
    a64.ret
  ^bb8:
    func.return
  }
}

