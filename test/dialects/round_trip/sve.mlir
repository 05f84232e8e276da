// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%z: !sve.reg<z>, %p: !sve.reg<p>, %x: !a64.reg<x>, %v: !a64.reg<v>) {
    %add = sve.add %z, %z, e = d : z
    %sub = sve.sub %z, %z, e = d : z
    %sqadd = sve.sqadd %z, %z, e = d : z
    %uqadd = sve.uqadd %z, %z, e = d : z
    %sqsub = sve.sqsub %z, %z, e = d : z
    %uqsub = sve.uqsub %z, %z, e = d : z
    %uzp1 = sve.uzp1 %z, %z, e = d : z
    %uzp2 = sve.uzp2 %z, %z, e = d : z
    %zip1 = sve.zip1 %z, %z, e = d : z
    %zip2 = sve.zip2 %z, %z, e = d : z
    %trn1 = sve.trn1 %z, %z, e = d : z
    %trn2 = sve.trn2 %z, %z, e = d : z
    %and = sve.and %z, %z : z
    %orr = sve.orr %z, %z : z
    %eor = sve.eor %z, %z : z
    %bic = sve.bic %z, %z : z
    %fadd = sve.fadd %z, %z, e = d : z
    %fsub = sve.fsub %z, %z, e = d : z
    %fmul = sve.fmul %z, %z, e = d : z
    %add_m = sve.add_m %z, %z, %p, e = d, keep = 1 : z
    %and_m = sve.and_m %z, %z, %p, e = d, keep = 1 : z
    %orr_m = sve.orr_m %z, %z, %p, e = d, keep = 1 : z
    %eor_m = sve.eor_m %z, %z, %p, e = d, keep = 1 : z
    %smin_m = sve.smin_m %z, %z, %p, e = d, keep = 1 : z
    %smax_m = sve.smax_m %z, %z, %p, e = d, keep = 1 : z
    %umin_m = sve.umin_m %z, %z, %p, e = d, keep = 1 : z
    %umax_m = sve.umax_m %z, %z, %p, e = d, keep = 1 : z
    %sabd_m = sve.sabd_m %z, %z, %p, e = d, keep = 1 : z
    %uabd_m = sve.uabd_m %z, %z, %p, e = d, keep = 1 : z
    %fadd_m = sve.fadd_m %z, %z, %p, e = d, keep = 1 : z
    %fmin_m = sve.fmin_m %z, %z, %p, e = d, keep = 1 : z
    %fmax_m = sve.fmax_m %z, %z, %p, e = d, keep = 1 : z
    %fminnm_m = sve.fminnm_m %z, %z, %p, e = d, keep = 1 : z
    %fmaxnm_m = sve.fmaxnm_m %z, %z, %p, e = d, keep = 1 : z
    %mul_m = sve.mul_m %z, %z, %p, e = d, keep = 1 : z
    %smulh_m = sve.smulh_m %z, %z, %p, e = d, keep = 1 : z
    %umulh_m = sve.umulh_m %z, %z, %p, e = d, keep = 1 : z
    %fmul_m = sve.fmul_m %z, %z, %p, e = d, keep = 1 : z
    %sub_m = sve.sub_m %z, %z, %p, e = d, keep = 1 : z
    %subr_m = sve.subr_m %z, %z, %p, e = d, keep = 1 : z
    %fsub_m = sve.fsub_m %z, %z, %p, e = d, keep = 1 : z
    %fsubr_m = sve.fsubr_m %z, %z, %p, e = d, keep = 1 : z
    %lsl_m = sve.lsl_m %z, %z, %p, e = d, keep = 1 : z
    %lslr_m = sve.lslr_m %z, %z, %p, e = d, keep = 1 : z
    %lsr_m = sve.lsr_m %z, %z, %p, e = d, keep = 1 : z
    %lsrr_m = sve.lsrr_m %z, %z, %p, e = d, keep = 1 : z
    %asr_m = sve.asr_m %z, %z, %p, e = d, keep = 1 : z
    %asrr_m = sve.asrr_m %z, %z, %p, e = d, keep = 1 : z
    %sdiv_m = sve.sdiv_m %z, %z, %p, e = d, keep = 1 : z
    %sdivr_m = sve.sdivr_m %z, %z, %p, e = d, keep = 1 : z
    %udiv_m = sve.udiv_m %z, %z, %p, e = d, keep = 1 : z
    %udivr_m = sve.udivr_m %z, %z, %p, e = d, keep = 1 : z
    %fdiv_m = sve.fdiv_m %z, %z, %p, e = d, keep = 1 : z
    %fdivr_m = sve.fdivr_m %z, %z, %p, e = d, keep = 1 : z
    %mla_m = sve.mla_m %z, %z, %z, %p, e = d, keep = 1 : z
    %mad_m = sve.mad_m %z, %z, %z, %p, e = d, keep = 1 : z
    %mls_m = sve.mls_m %z, %z, %z, %p, e = d, keep = 1 : z
    %msb_m = sve.msb_m %z, %z, %z, %p, e = d, keep = 1 : z
    %fmla_m = sve.fmla_m %z, %z, %z, %p, e = d, keep = 1 : z
    %fmad_m = sve.fmad_m %z, %z, %z, %p, e = d, keep = 1 : z
    %fmls_m = sve.fmls_m %z, %z, %z, %p, e = d, keep = 1 : z
    %fmsb_m = sve.fmsb_m %z, %z, %z, %p, e = d, keep = 1 : z
    %fnmls_m = sve.fnmls_m %z, %z, %z, %p, e = d, keep = 1 : z
    %fnmsb_m = sve.fnmsb_m %z, %z, %z, %p, e = d, keep = 1 : z
    %add_imm = sve.add_imm %z, imm = 1, e = d : z
    %sub_imm = sve.sub_imm %z, imm = 1, e = d : z
    %subr_imm = sve.subr_imm %z, imm = 1, e = d : z
    %and_imm = sve.and_imm %z, imm = 1, e = d : z
    %orr_imm = sve.orr_imm %z, imm = 1, e = d : z
    %eor_imm = sve.eor_imm %z, imm = 1, e = d : z
    %smin_imm = sve.smin_imm %z, imm = 1, e = d : z
    %smax_imm = sve.smax_imm %z, imm = 1, e = d : z
    %umin_imm = sve.umin_imm %z, imm = 1, e = d : z
    %umax_imm = sve.umax_imm %z, imm = 1, e = d : z
    %mul_imm = sve.mul_imm %z, imm = 1, e = d : z
    %lsl_imm = sve.lsl_imm %z, imm = 1, e = d : z
    %lsr_imm = sve.lsr_imm %z, imm = 1, e = d : z
    %asr_imm = sve.asr_imm %z, imm = 1, e = d : z
    %adr = sve.adr %z, %z, imm = 1, e = d : z
    %asrd_imm = sve.asrd_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %fadd_imm = sve.fadd_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %fsub_imm = sve.fsub_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %abs = sve.abs %z, %p, old = %z, e = d, keep = 1 : z
    %neg = sve.neg %z, %p, old = %z, e = d, keep = 1 : z
    %not = sve.not %z, %p, old = %z, e = d, keep = 1 : z
    %fabs = sve.fabs %z, %p, old = %z, e = d, keep = 1 : z
    %fneg = sve.fneg %z, %p, old = %z, e = d, keep = 1 : z
    %clz = sve.clz %z, %p, old = %z, e = d, keep = 1 : z
    %cnt = sve.cnt %z, %p, old = %z, e = d, keep = 1 : z
    %rbit = sve.rbit %z, %p, old = %z, e = d, keep = 1 : z
    %sxtb = sve.sxtb %z, %p, old = %z, e = d, keep = 1 : z
    %sxth = sve.sxth %z, %p, old = %z, e = d, keep = 1 : z
    %sxtw = sve.sxtw %z, %p, old = %z, e = d, keep = 1 : z
    %fsqrt = sve.fsqrt %z, %p, old = %z, e = d, keep = 1 : z
    %frintm = sve.frintm %z, %p, old = %z, e = d, keep = 1 : z
    %frintp = sve.frintp %z, %p, old = %z, e = d, keep = 1 : z
    %frintz = sve.frintz %z, %p, old = %z, e = d, keep = 1 : z
    %frinta = sve.frinta %z, %p, old = %z, e = d, keep = 1 : z
    %frintn = sve.frintn %z, %p, old = %z, e = d, keep = 1 : z
    %frintx = sve.frintx %z, %p, old = %z, e = d, keep = 1 : z
    %scvtf = sve.scvtf %z, %p, old = %z, source = s, e = d, keep = 1 : z
    %ucvtf = sve.ucvtf %z, %p, old = %z, source = s, e = d, keep = 1 : z
    %fcvtzs = sve.fcvtzs %z, %p, old = %z, source = s, e = d, keep = 1 : z
    %fcvtzu = sve.fcvtzu %z, %p, old = %z, source = s, e = d, keep = 1 : z
    %fcvt = sve.fcvt %z, %p, old = %z, source = s, e = d, keep = 1 : z
    %fcadd = sve.fcadd %z, %z, %p, rotation = 90, e = d, keep = 1 : z
    %fcmla = sve.fcmla %z, %z, %z, %p, rotation = 90, e = d, keep = 1 : z
    %sel = sve.sel %p, %z, %z, e = d : z
    %mov = sve.mov %z : z
    %movprfx = sve.movprfx %z : z
    %dup = sve.dup %x, e = d, r = x : z
    %dup_v = sve.dup_v %v, e = d, f = d : z
    %dup_imm = sve.dup_imm imm = 1, e = d : z
    %dupm = sve.dupm imm = 1, e = d : z
    %fdup = sve.fdup imm = 1, e = d : z
    %cpy_zero = sve.cpy_zero %p, imm = 1, e = d : z
    %index = sve.index e = d : z
    %index_from = sve.index_from %x, imm = 1, e = d, r = x : z
    %index_by = sve.index_by first = 1, imm = 1, e = d : z
    %insr = sve.insr %z, %v, e = d, f = d : z
    %lastb = sve.lastb %p, %z, e = d, f = d : v
    %dup_first = sve.dup_first %z, e = d, f = d : v
    %rev = sve.rev %z, e = d : z
    %tbl = sve.tbl %z, %z, e = d : z
    %uunpklo = sve.uunpklo %z, source = s, e = d : z
    %uunpkhi = sve.uunpkhi %z, source = s, e = d : z
    %sunpklo = sve.sunpklo %z, source = s, e = d : z
    %sunpkhi = sve.sunpkhi %z, source = s, e = d : z
    %splice = sve.splice %z, %z, %p, e = d : z
    %ext = sve.ext %z, %z, imm = 1 : z
    %compact = sve.compact %z, %p, e = d : z
    %sdot = sve.sdot %z, %z, %z, source = s, e = d : z
    %udot = sve.udot %z, %z, %z, source = s, e = d : z
    %usdot = sve.usdot %z, %z, %z, source = s, e = d : z
    %smmla = sve.smmla %z, %z, %z, source = s, e = d : z
    %ummla = sve.ummla %z, %z, %z, source = s, e = d : z
    %usmmla = sve.usmmla %z, %z, %z, source = s, e = d : z
    %bfdot = sve.bfdot %z, %z, %z, source = s, e = d : z
    %bfmmla = sve.bfmmla %z, %z, %z, source = s, e = d : z
    %bfmlalb = sve.bfmlalb %z, %z, %z, source = s, e = d : z
    %bfmlalt = sve.bfmlalt %z, %z, %z, source = s, e = d : z
    %bfcvt = sve.bfcvt %z, %p, old = %z, source = s, e = d, keep = 1 : z
    %shadd_m = sve.shadd_m %z, %z, %p, e = d, keep = 1 : z
    %uhadd_m = sve.uhadd_m %z, %z, %p, e = d, keep = 1 : z
    %srhadd_m = sve.srhadd_m %z, %z, %p, e = d, keep = 1 : z
    %urhadd_m = sve.urhadd_m %z, %z, %p, e = d, keep = 1 : z
    %sqdmulh = sve.sqdmulh %z, %z, e = d : z
    %sqrdmulh = sve.sqrdmulh %z, %z, e = d : z
    %shsub_m = sve.shsub_m %z, %z, %p, e = d, keep = 1 : z
    %sqshl_m = sve.sqshl_m %z, %z, %p, e = d, keep = 1 : z
    %uqshl_m = sve.uqshl_m %z, %z, %p, e = d, keep = 1 : z
    %srshl_m = sve.srshl_m %z, %z, %p, e = d, keep = 1 : z
    %urshl_m = sve.urshl_m %z, %z, %p, e = d, keep = 1 : z
    %sqshl_imm = sve.sqshl_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %uqshl_imm = sve.uqshl_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %srshr_imm = sve.srshr_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %urshr_imm = sve.urshr_imm %z, %p, imm = 1, e = d, keep = 1 : z
    %sqshrnb = sve.sqshrnb %z, source = s, e = d, imm = 1 : z
    %sqshrunb = sve.sqshrunb %z, source = s, e = d, imm = 1 : z
    %uqshrnb = sve.uqshrnb %z, source = s, e = d, imm = 1 : z
    %sqrshrnb = sve.sqrshrnb %z, source = s, e = d, imm = 1 : z
    %sqrshrunb = sve.sqrshrunb %z, source = s, e = d, imm = 1 : z
    %uqrshrnb = sve.uqrshrnb %z, source = s, e = d, imm = 1 : z
    %saddlb = sve.saddlb %z, %z, source = s, e = d : z
    %saddlt = sve.saddlt %z, %z, source = s, e = d : z
    %uaddlb = sve.uaddlb %z, %z, source = s, e = d : z
    %uaddlt = sve.uaddlt %z, %z, source = s, e = d : z
    %ssublb = sve.ssublb %z, %z, source = s, e = d : z
    %ssublt = sve.ssublt %z, %z, source = s, e = d : z
    %usublb = sve.usublb %z, %z, source = s, e = d : z
    %usublt = sve.usublt %z, %z, source = s, e = d : z
    %addhnb = sve.addhnb %z, %z, source = s, e = d : z
    %smullb = sve.smullb %z, %z, source = s, e = d : z
    %smullt = sve.smullt %z, %z, source = s, e = d : z
    %umullb = sve.umullb %z, %z, source = s, e = d : z
    %umullt = sve.umullt %z, %z, source = s, e = d : z
    %saddwb = sve.saddwb %z, %z, source = s, e = d : z
    %saddwt = sve.saddwt %z, %z, source = s, e = d : z
    %uaddwb = sve.uaddwb %z, %z, source = s, e = d : z
    %uaddwt = sve.uaddwt %z, %z, source = s, e = d : z
    %ssubwb = sve.ssubwb %z, %z, source = s, e = d : z
    %ssubwt = sve.ssubwt %z, %z, source = s, e = d : z
    %usubwb = sve.usubwb %z, %z, source = s, e = d : z
    %usubwt = sve.usubwt %z, %z, source = s, e = d : z
    %smlalb = sve.smlalb %z, %z, %z, source = s, e = d : z
    %smlalt = sve.smlalt %z, %z, %z, source = s, e = d : z
    %umlalb = sve.umlalb %z, %z, %z, source = s, e = d : z
    %umlalt = sve.umlalt %z, %z, %z, source = s, e = d : z
    %smlslb = sve.smlslb %z, %z, %z, source = s, e = d : z
    %smlslt = sve.smlslt %z, %z, %z, source = s, e = d : z
    %umlslb = sve.umlslb %z, %z, %z, source = s, e = d : z
    %umlslt = sve.umlslt %z, %z, %z, source = s, e = d : z
    %sshllb = sve.sshllb %z, source = s, e = d, imm = 1 : z
    %ushllb = sve.ushllb %z, source = s, e = d, imm = 1 : z
    %rshrnb = sve.rshrnb %z, source = s, e = d, imm = 1 : z
    %sqxtnb = sve.sqxtnb %z, source = s, e = d, imm = 1 : z
    %sqxtunb = sve.sqxtunb %z, source = s, e = d, imm = 1 : z
    %uqxtnb = sve.uqxtnb %z, source = s, e = d, imm = 1 : z
    %sshllt = sve.sshllt %z, source = s, e = d, imm = 1 : z
    %ushllt = sve.ushllt %z, source = s, e = d, imm = 1 : z
    %addhnt = sve.addhnt %z, %z, %z, source = s, e = d : z
    %shrnt = sve.shrnt %z, %z, source = s, e = d, imm = 1 : z
    %rshrnt = sve.rshrnt %z, %z, source = s, e = d, imm = 1 : z
    %sqxtnt = sve.sqxtnt %z, %z, source = s, e = d, imm = 1 : z
    %sqxtunt = sve.sqxtunt %z, %z, source = s, e = d, imm = 1 : z
    %uqxtnt = sve.uqxtnt %z, %z, source = s, e = d, imm = 1 : z
    %sqshrnt = sve.sqshrnt %z, %z, source = s, e = d, imm = 1 : z
    %sqshrunt = sve.sqshrunt %z, %z, source = s, e = d, imm = 1 : z
    %uqshrnt = sve.uqshrnt %z, %z, source = s, e = d, imm = 1 : z
    %sqrshrnt = sve.sqrshrnt %z, %z, source = s, e = d, imm = 1 : z
    %sqrshrunt = sve.sqrshrunt %z, %z, source = s, e = d, imm = 1 : z
    %uqrshrnt = sve.uqrshrnt %z, %z, source = s, e = d, imm = 1 : z
    %sadalp = sve.sadalp %z, %z, %p, source = s, e = d, keep = 1 : z
    %uadalp = sve.uadalp %z, %z, %p, source = s, e = d, keep = 1 : z
    %ssra = sve.ssra %z, %z, imm = 1, e = d : z
    %usra = sve.usra %z, %z, imm = 1, e = d : z
    %sri = sve.sri %z, %z, imm = 1, e = d : z
    %cadd = sve.cadd %z, %z, rotation = 90, e = d : z
    %cmla = sve.cmla %z, %z, %z, rotation = 90, e = d : z
    %andv = sve.andv %z, %p, e = d, f = d : v
    %orv = sve.orv %z, %p, e = d, f = d : v
    %eorv = sve.eorv %z, %p, e = d, f = d : v
    %sminv = sve.sminv %z, %p, e = d, f = d : v
    %smaxv = sve.smaxv %z, %p, e = d, f = d : v
    %uminv = sve.uminv %z, %p, e = d, f = d : v
    %umaxv = sve.umaxv %z, %p, e = d, f = d : v
    %faddv = sve.faddv %z, %p, e = d, f = d : v
    %fminv = sve.fminv %z, %p, e = d, f = d : v
    %fmaxv = sve.fmaxv %z, %p, e = d, f = d : v
    %fminnmv = sve.fminnmv %z, %p, e = d, f = d : v
    %fmaxnmv = sve.fmaxnmv %z, %p, e = d, f = d : v
    %uaddv = sve.uaddv %z, %p, e = d : v
    %fadda = sve.fadda %v, %z, %p, e = d, f = d : v
    %cmp = sve.cmp %z, %z, %p, cc = eq, e = d : p
    %cmp_imm = sve.cmp_imm %z, %p, cc = eq, imm = 1, e = d : p
    %fcm = sve.fcm %z, %z, %p, cc = eq, e = d : p
    %fcm_zero = sve.fcm_zero %z, %p, cc = eq, e = d : p
    %ptrue = sve.ptrue e = d, count = 1 : p
    %pfalse = sve.pfalse : p
    %and_p = sve.and_p %p, %p, %p : p
    %orr_p = sve.orr_p %p, %p, %p : p
    %eor_p = sve.eor_p %p, %p, %p : p
    %bic_p = sve.bic_p %p, %p, %p : p
    %not_p = sve.not_p %p, %p : p
    %sel_p = sve.sel_p %p, %p, %p : p
    %brka = sve.brka %p, %p : p
    %brkb = sve.brkb %p, %p : p
    %mov_p = sve.mov_p %p : p
    %rev_p = sve.rev_p %p, e = d : p
    %punpklo = sve.punpklo %p : p
    %punpkhi = sve.punpkhi %p : p
    %uzp1_p = sve.uzp1_p %p, %p, e = d : p
    %uzp2_p = sve.uzp2_p %p, %p, e = d : p
    %zip1_p = sve.zip1_p %p, %p, e = d : p
    %zip2_p = sve.zip2_p %p, %p, e = d : p
    %cntp = sve.cntp %p, e = d : x
    %ptest = sve.ptest %p : flags
    %ptest_under = sve.ptest_under %p, %p : flags
    %whilelo, %whilelo_1 = sve.whilelo %x, %x, e = d, r = x : p, flags
    %whilels, %whilels_1 = sve.whilels %x, %x, e = d, r = x : p, flags
    %whilelt, %whilelt_1 = sve.whilelt %x, %x, e = d, r = x : p, flags
    %cnt_lanes = sve.cnt_lanes size = d, times = 2 : x
    %inc = sve.inc %x, size = d, times = 2 : x
    %dec = sve.dec %x, size = d, times = 2 : x
    %rdvl = sve.rdvl imm = 1 : x
    %addvl = sve.addvl %x, imm = 1 : x
    %addpl = sve.addpl %x, imm = 1 : x
    %ld1 = sve.ld1 %p, %x, index = %x, size = d, e = d, vectors = 1, amount = 3, object = 1, bytes = 1 : z
    %ld1r = sve.ld1r %p, %x, size = d, e = d, offset = 8, object = 1, bytes = 1 : z
    %ldff1, %ldff1_1 = sve.ldff1 %p, %p, %x, index = %x, size = d, e = d, amount = 3, object = 1, bytes = 1 : z, p
    %ldnf1, %ldnf1_1 = sve.ldnf1 %p, %p, %x, size = d, e = d, object = 1, bytes = 1 : z, p
    sve.st1 %z, %p, %x, index = %x, size = d, e = d, vectors = 1, amount = 3, object = 1, bytes = 1
    %ld1_gather = sve.ld1_gather %p, %x, %z, size = d, e = d, extend = sxtw, amount = 3, object = 1, bytes = 1 : z
    sve.st1_scatter %z, %p, %x, %z, size = d, e = d, extend = sxtw, amount = 3, object = 1, bytes = 1
    %ld2, %ld2_1 = sve.ld2 %p, %x, size = d, e = d, object = 1, bytes = 1 : z, z
    sve.st2 %z, %z, %p, %x, size = d, e = d, object = 1, bytes = 1
    %ld3, %ld3_1, %ld3_2 = sve.ld3 %p, %x, size = d, e = d, object = 1, bytes = 1 : z, z, z
    sve.st3 %z, %z, %z, %p, %x, size = d, e = d, object = 1, bytes = 1
    %ld4, %ld4_1, %ld4_2, %ld4_3 = sve.ld4 %p, %x, size = d, e = d, object = 1, bytes = 1 : z, z, z, z
    sve.st4 %z, %z, %z, %z, %p, %x, size = d, e = d, object = 1, bytes = 1
    %ldr = sve.ldr %x, vectors = 1, object = 1, bytes = 1 : z
    sve.str %z, %x, vectors = 1, object = 1, bytes = 1
    func.return
  }
}

