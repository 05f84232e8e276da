// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%q: !neon.reg<q>, %v: !a64.reg<v>, %x: !a64.reg<x>) {
    %add = neon.add %q, %q, t = "4s" : q
    %sub = neon.sub %q, %q, t = "4s" : q
    %smin = neon.smin %q, %q, t = "4s" : q
    %smax = neon.smax %q, %q, t = "4s" : q
    %umin = neon.umin %q, %q, t = "4s" : q
    %umax = neon.umax %q, %q, t = "4s" : q
    %sabd = neon.sabd %q, %q, t = "4s" : q
    %uabd = neon.uabd %q, %q, t = "4s" : q
    %sqadd = neon.sqadd %q, %q, t = "4s" : q
    %uqadd = neon.uqadd %q, %q, t = "4s" : q
    %sqsub = neon.sqsub %q, %q, t = "4s" : q
    %uqsub = neon.uqsub %q, %q, t = "4s" : q
    %shadd = neon.shadd %q, %q, t = "4s" : q
    %uhadd = neon.uhadd %q, %q, t = "4s" : q
    %srhadd = neon.srhadd %q, %q, t = "4s" : q
    %urhadd = neon.urhadd %q, %q, t = "4s" : q
    %shsub = neon.shsub %q, %q, t = "4s" : q
    %cmeq = neon.cmeq %q, %q, t = "4s" : q
    %cmgt = neon.cmgt %q, %q, t = "4s" : q
    %cmge = neon.cmge %q, %q, t = "4s" : q
    %cmhi = neon.cmhi %q, %q, t = "4s" : q
    %cmhs = neon.cmhs %q, %q, t = "4s" : q
    %cmtst = neon.cmtst %q, %q, t = "4s" : q
    %zip1 = neon.zip1 %q, %q, t = "4s" : q
    %zip2 = neon.zip2 %q, %q, t = "4s" : q
    %uzp1 = neon.uzp1 %q, %q, t = "4s" : q
    %uzp2 = neon.uzp2 %q, %q, t = "4s" : q
    %trn1 = neon.trn1 %q, %q, t = "4s" : q
    %trn2 = neon.trn2 %q, %q, t = "4s" : q
    %abs = neon.abs %q, t = "4s" : q
    %neg = neon.neg %q, t = "4s" : q
    %sqabs = neon.sqabs %q, t = "4s" : q
    %sqneg = neon.sqneg %q, t = "4s" : q
    %clz = neon.clz %q, t = "4s" : q
    %cnt = neon.cnt %q, t = "4s" : q
    %rev16 = neon.rev16 %q, t = "4s" : q
    %rev32 = neon.rev32 %q, t = "4s" : q
    %rev64 = neon.rev64 %q, t = "4s" : q
    %cm_zero = neon.cm_zero %q, cc = eq, t = "4s" : q
    %mul = neon.mul %q, %q, t = "4s" : q
    %sqdmulh = neon.sqdmulh %q, %q, t = "4s" : q
    %sqrdmulh = neon.sqrdmulh %q, %q, t = "4s" : q
    %mla = neon.mla %q, %q, %q, t = "4s" : q
    %mls = neon.mls %q, %q, %q, t = "4s" : q
    %sshl = neon.sshl %q, %q, t = "4s" : q
    %ushl = neon.ushl %q, %q, t = "4s" : q
    %shl = neon.shl %q, imm = 1, t = "4s" : q
    %sshr = neon.sshr %q, imm = 1, t = "4s" : q
    %ushr = neon.ushr %q, imm = 1, t = "4s" : q
    %srshl = neon.srshl %q, %q, t = "4s" : q
    %urshl = neon.urshl %q, %q, t = "4s" : q
    %sqshl = neon.sqshl %q, %q, t = "4s" : q
    %uqshl = neon.uqshl %q, %q, t = "4s" : q
    %srshr = neon.srshr %q, imm = 1, t = "4s" : q
    %urshr = neon.urshr %q, imm = 1, t = "4s" : q
    %sqshl_imm = neon.sqshl_imm %q, imm = 1, t = "4s" : q
    %uqshl_imm = neon.uqshl_imm %q, imm = 1, t = "4s" : q
    %ssra = neon.ssra %q, %q, imm = 1, t = "4s" : q
    %usra = neon.usra %q, %q, imm = 1, t = "4s" : q
    %and = neon.and %q, %q, t = "4s" : q
    %orr = neon.orr %q, %q, t = "4s" : q
    %eor = neon.eor %q, %q, t = "4s" : q
    %bic = neon.bic %q, %q, t = "4s" : q
    %orn = neon.orn %q, %q, t = "4s" : q
    %mov = neon.mov %q, t = "4s" : q
    %mvn = neon.mvn %q, t = "4s" : q
    %bit = neon.bit %q, %q, %q, t = "4s" : q
    %bif = neon.bif %q, %q, %q, t = "4s" : q
    %bsl = neon.bsl %q, %q, %q, t = "4s" : q
    %ext = neon.ext %q, %q, imm = 1, t = "4s" : q
    %tbl = neon.tbl %q, %q, t = "4s" : q
    %saddl = neon.saddl %q, %q, t = "4s", upper = 2, source = s : q
    %uaddl = neon.uaddl %q, %q, t = "4s", upper = 2, source = s : q
    %ssubl = neon.ssubl %q, %q, t = "4s", upper = 2, source = s : q
    %usubl = neon.usubl %q, %q, t = "4s", upper = 2, source = s : q
    %sabdl = neon.sabdl %q, %q, t = "4s", upper = 2, source = s : q
    %uabdl = neon.uabdl %q, %q, t = "4s", upper = 2, source = s : q
    %saddw = neon.saddw %q, %q, t = "4s", upper = 2, source = s : q
    %uaddw = neon.uaddw %q, %q, t = "4s", upper = 2, source = s : q
    %ssubw = neon.ssubw %q, %q, t = "4s", upper = 2, source = s : q
    %usubw = neon.usubw %q, %q, t = "4s", upper = 2, source = s : q
    %smull = neon.smull %q, %q, t = "4s", upper = 2, source = s : q
    %umull = neon.umull %q, %q, t = "4s", upper = 2, source = s : q
    %smlal = neon.smlal %q, %q, %q, t = "4s", upper = 2, source = s : q
    %umlal = neon.umlal %q, %q, %q, t = "4s", upper = 2, source = s : q
    %smlsl = neon.smlsl %q, %q, %q, t = "4s", upper = 2, source = s : q
    %umlsl = neon.umlsl %q, %q, %q, t = "4s", upper = 2, source = s : q
    %sshll = neon.sshll %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %ushll = neon.ushll %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %saddlp = neon.saddlp %q, source = s, t = "4s" : q
    %uaddlp = neon.uaddlp %q, source = s, t = "4s" : q
    %sadalp = neon.sadalp %q, %q, source = s, t = "4s" : q
    %uadalp = neon.uadalp %q, %q, source = s, t = "4s" : q
    %sdot = neon.sdot %q, %q, %q, source = s, t = "4s" : q
    %udot = neon.udot %q, %q, %q, source = s, t = "4s" : q
    %usdot = neon.usdot %q, %q, %q, source = s, t = "4s" : q
    %smmla = neon.smmla %q, %q, %q, source = s, t = "4s" : q
    %ummla = neon.ummla %q, %q, %q, source = s, t = "4s" : q
    %usmmla = neon.usmmla %q, %q, %q, source = s, t = "4s" : q
    %bfdot = neon.bfdot %q, %q, %q, source = s, t = "4s" : q
    %bfmmla = neon.bfmmla %q, %q, %q, source = s, t = "4s" : q
    %bfmlalb = neon.bfmlalb %q, %q, %q, source = s, t = "4s" : q
    %bfmlalt = neon.bfmlalt %q, %q, %q, source = s, t = "4s" : q
    %xtn = neon.xtn %q, old = %q, t = "4s", upper = 2, source = s : q
    %shrn = neon.shrn %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %sqxtn = neon.sqxtn %q, old = %q, t = "4s", upper = 2, source = s : q
    %uqxtn = neon.uqxtn %q, old = %q, t = "4s", upper = 2, source = s : q
    %sqxtun = neon.sqxtun %q, old = %q, t = "4s", upper = 2, source = s : q
    %rshrn = neon.rshrn %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %sqshrn = neon.sqshrn %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %sqshrun = neon.sqshrun %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %uqshrn = neon.uqshrn %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %sqrshrn = neon.sqrshrn %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %sqrshrun = neon.sqrshrun %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %uqrshrn = neon.uqrshrn %q, old = %q, t = "4s", upper = 2, source = s, imm = 1 : q
    %fadd = neon.fadd %q, %q, t = "4s" : q
    %fsub = neon.fsub %q, %q, t = "4s" : q
    %fmin = neon.fmin %q, %q, t = "4s" : q
    %fmax = neon.fmax %q, %q, t = "4s" : q
    %fminnm = neon.fminnm %q, %q, t = "4s" : q
    %fmaxnm = neon.fmaxnm %q, %q, t = "4s" : q
    %fabd = neon.fabd %q, %q, t = "4s" : q
    %fcmeq = neon.fcmeq %q, %q, t = "4s" : q
    %fcmgt = neon.fcmgt %q, %q, t = "4s" : q
    %fcmge = neon.fcmge %q, %q, t = "4s" : q
    %faddp = neon.faddp %q, %q, t = "4s" : q
    %fabs = neon.fabs %q, t = "4s" : q
    %fneg = neon.fneg %q, t = "4s" : q
    %fcm_zero = neon.fcm_zero %q, cc = eq, t = "4s" : q
    %fmul = neon.fmul %q, %q, t = "4s" : q
    %fmul_by = neon.fmul_by %q, %v, t = "4s" : q
    %fmla = neon.fmla %q, %q, %q, t = "4s" : q
    %fmls = neon.fmls %q, %q, %q, t = "4s" : q
    %fmla_by = neon.fmla_by %q, %q, %v, t = "4s" : q
    %fmls_by = neon.fmls_by %q, %q, %v, t = "4s" : q
    %fdiv = neon.fdiv %q, %q, t = "4s" : q
    %fsqrt = neon.fsqrt %q, t = "4s" : q
    %frintm = neon.frintm %q, t = "4s" : q
    %frintp = neon.frintp %q, t = "4s" : q
    %frintz = neon.frintz %q, t = "4s" : q
    %frinta = neon.frinta %q, t = "4s" : q
    %frintn = neon.frintn %q, t = "4s" : q
    %frintx = neon.frintx %q, t = "4s" : q
    %scvtf = neon.scvtf %q, t = "4s" : q
    %ucvtf = neon.ucvtf %q, t = "4s" : q
    %fcvtzs = neon.fcvtzs %q, t = "4s" : q
    %fcvtzu = neon.fcvtzu %q, t = "4s" : q
    %fcvtl = neon.fcvtl %q, t = "4s", upper = 2, source = s : q
    %fcvtn = neon.fcvtn %q, old = %q, t = "4s", upper = 2, source = s : q
    %bfcvtn = neon.bfcvtn %q, old = %q, t = "4s", upper = 2, source = s : q
    %addv = neon.addv %q, t = "4s" : v
    %sminv = neon.sminv %q, t = "4s" : v
    %smaxv = neon.smaxv %q, t = "4s" : v
    %uminv = neon.uminv %q, t = "4s" : v
    %umaxv = neon.umaxv %q, t = "4s" : v
    %fminv = neon.fminv %q, t = "4s" : v
    %fmaxv = neon.fmaxv %q, t = "4s" : v
    %fminnmv = neon.fminnmv %q, t = "4s" : v
    %fmaxnmv = neon.fmaxnmv %q, t = "4s" : v
    %addp_two = neon.addp_two %q, t = "4s" : v
    %faddp_two = neon.faddp_two %q, t = "4s" : v
    %fminp_two = neon.fminp_two %q, t = "4s" : v
    %fmaxp_two = neon.fmaxp_two %q, t = "4s" : v
    %fminnmp_two = neon.fminnmp_two %q, t = "4s" : v
    %fmaxnmp_two = neon.fmaxnmp_two %q, t = "4s" : v
    %dup_out = neon.dup_out %q, lane = 1, t = "4s" : v
    %umov = neon.umov %q, lane = 1, r = x, t = "4s" : x
    %dup = neon.dup %x, r = x, t = "4s" : q
    %dup_lane = neon.dup_lane %q, lane = 1, t = "4s" : q
    %ins = neon.ins %q, %x, lane = 1, r = x, t = "4s" : q
    %ins_lane = neon.ins_lane %q, %q, lane = 1, t = "4s" : q
    %movi = neon.movi imm = 1, t = "4s", amount = 4 : q
    %mvni = neon.mvni imm = 1, t = "4s", amount = 4 : q
    %fmov_imm = neon.fmov_imm imm = 1, t = "4s" : q
    %ldr_literal = neon.ldr_literal literal = @there : q
    %ldr = neon.ldr %x, index = %x, size = q, offset = 16, amount = 4, object = 1, bytes = 1 : q
    neon.str %q, %x, index = %x, size = q, offset = 16, amount = 4, object = 1, bytes = 1
    %ldp, %ldp_1 = neon.ldp %x, size = q, offset = 16, object = 1, bytes = 1 : q, q
    neon.stp %q, %q, %x, size = q, offset = 16, object = 1, bytes = 1
    %ld2, %ld2_1 = neon.ld2 %x, t = "4s", object = 1, bytes = 1 : q, q
    neon.st2 %q, %q, %x, t = "4s", object = 1, bytes = 1
    %ld1_x2, %ld1_x2_1 = neon.ld1_x2 %x, t = "4s", object = 1, bytes = 1 : q, q
    neon.st1_x2 %q, %q, %x, t = "4s", object = 1, bytes = 1
    %ld3, %ld3_1, %ld3_2 = neon.ld3 %x, t = "4s", object = 1, bytes = 1 : q, q, q
    neon.st3 %q, %q, %q, %x, t = "4s", object = 1, bytes = 1
    %ld1_x3, %ld1_x3_1, %ld1_x3_2 = neon.ld1_x3 %x, t = "4s", object = 1, bytes = 1 : q, q, q
    neon.st1_x3 %q, %q, %q, %x, t = "4s", object = 1, bytes = 1
    %ld4, %ld4_1, %ld4_2, %ld4_3 = neon.ld4 %x, t = "4s", object = 1, bytes = 1 : q, q, q, q
    neon.st4 %q, %q, %q, %q, %x, t = "4s", object = 1, bytes = 1
    %ld1_x4, %ld1_x4_1, %ld1_x4_2, %ld1_x4_3 = neon.ld1_x4 %x, t = "4s", object = 1, bytes = 1 : q, q, q, q
    neon.st1_x4 %q, %q, %q, %q, %x, t = "4s", object = 1, bytes = 1
    %ldr_post, %ldr_post_1 = neon.ldr_post %x, size = q, step = 16, object = 1, bytes = 1 : q, x
    %str_post = neon.str_post %q, %x, size = q, step = 16, object = 1, bytes = 1 : x
    %ldp_post, %ldp_post_1, %ldp_post_2 = neon.ldp_post %x, size = q, step = 16, object = 1, bytes = 1 : q, q, x
    %stp_post = neon.stp_post %q, %q, %x, size = q, step = 16, object = 1, bytes = 1 : x
    %ld2_post, %ld2_post_1, %ld2_post_2 = neon.ld2_post %x, step = 16, t = "4s", object = 1, bytes = 1 : q, q, x
    %st2_post = neon.st2_post %q, %q, %x, step = 16, t = "4s", object = 1, bytes = 1 : x
    %ld1_x2_post, %ld1_x2_post_1, %ld1_x2_post_2 = neon.ld1_x2_post %x, step = 16, t = "4s", object = 1, bytes = 1 : q, q, x
    %st1_x2_post = neon.st1_x2_post %q, %q, %x, step = 16, t = "4s", object = 1, bytes = 1 : x
    %ld3_post, %ld3_post_1, %ld3_post_2, %ld3_post_3 = neon.ld3_post %x, step = 16, t = "4s", object = 1, bytes = 1 : q, q, q, x
    %st3_post = neon.st3_post %q, %q, %q, %x, step = 16, t = "4s", object = 1, bytes = 1 : x
    %ld1_x3_post, %ld1_x3_post_1, %ld1_x3_post_2, %ld1_x3_post_3 = neon.ld1_x3_post %x, step = 16, t = "4s", object = 1, bytes = 1 : q, q, q, x
    %st1_x3_post = neon.st1_x3_post %q, %q, %q, %x, step = 16, t = "4s", object = 1, bytes = 1 : x
    %ld4_post, %ld4_post_1, %ld4_post_2, %ld4_post_3, %ld4_post_4 = neon.ld4_post %x, step = 16, t = "4s", object = 1, bytes = 1 : q, q, q, q, x
    %st4_post = neon.st4_post %q, %q, %q, %q, %x, step = 16, t = "4s", object = 1, bytes = 1 : x
    %ld1_x4_post, %ld1_x4_post_1, %ld1_x4_post_2, %ld1_x4_post_3, %ld1_x4_post_4 = neon.ld1_x4_post %x, step = 16, t = "4s", object = 1, bytes = 1 : q, q, q, q, x
    %st1_x4_post = neon.st1_x4_post %q, %q, %q, %q, %x, step = 16, t = "4s", object = 1, bytes = 1 : x
    func.return
  }
}

