// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%q: !t32.reg<q>, %p: !mve.reg<p>, %r: !t32.reg<r>) {
    %vadd = mve.vadd %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vsub = mve.vsub %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqadd = mve.vqadd %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqsub = mve.vqsub %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vhadd = mve.vhadd %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vhsub = mve.vhsub %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vmul = mve.vmul %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqdmulh = mve.vqdmulh %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqrdmulh = mve.vqrdmulh %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vmin = mve.vmin %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vmax = mve.vmax %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vminnm = mve.vminnm %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vmaxnm = mve.vmaxnm %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vshl = mve.vshl %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrshl = mve.vrshl %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqshl = mve.vqshl %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vabd = mve.vabd %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrhadd = mve.vrhadd %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vmulh = mve.vmulh %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrmulh = mve.vrmulh %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vmullb = mve.vmullb %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t, source = f32 : q
    %vmullt = mve.vmullt %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t, source = f32 : q
    %vand = mve.vand %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vorr = mve.vorr %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %veor = mve.veor %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vbic = mve.vbic %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vorn = mve.vorn %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vmvn = mve.vmvn %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vorr_copy = mve.vorr_copy %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vneg = mve.vneg %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vabs = mve.vabs %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vclz = mve.vclz %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqneg = mve.vqneg %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqabs = mve.vqabs %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vshl_imm = mve.vshl_imm %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vshr_imm = mve.vshr_imm %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vqshl_imm = mve.vqshl_imm %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vrshr_imm = mve.vrshr_imm %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vqmovnb = mve.vqmovnb %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqmovunb = mve.vqmovunb %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vqshrnb = mve.vqshrnb %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vqshrunb = mve.vqshrunb %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vqrshrnb = mve.vqrshrnb %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vqrshrunb = mve.vqrshrunb %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, imm = 1 : q
    %vshl_scalar = mve.vshl_scalar %q, %r, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vrshl_scalar = mve.vrshl_scalar %q, %r, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vqshl_scalar = mve.vqshl_scalar %q, %r, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vmovnt = mve.vmovnt %q, %q, pg = %p, tail = %r, e = 32, vpt = t : q
    %vmovlb = mve.vmovlb %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t, source = f32 : q
    %vrintm = mve.vrintm %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrintp = mve.vrintp %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrintz = mve.vrintz %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrinta = mve.vrinta %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vrintn = mve.vrintn %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t : q
    %vcvt = mve.vcvt %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, source = f32 : q
    %vcvtb = mve.vcvtb %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t, to = f32, source = f32 : q
    %vmla = mve.vmla %q, %q, %r, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vmlas = mve.vmlas %q, %q, %r, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vfmas = mve.vfmas %q, %q, %r, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vfma = mve.vfma %q, %q, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vfms = mve.vfms %q, %q, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : q
    %vpsel = mve.vpsel %q, %q, %p, e = 32 : q
    %vdup = mve.vdup %r, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vmov_imm = mve.vmov_imm pg = %p, tail = %r, old = %q, e = 32, vpt = t, width = 32, imm = 1 : q
    %vmvn_imm = mve.vmvn_imm pg = %p, tail = %r, old = %q, e = 32, vpt = t, width = 32, imm = 1 : q
    %vidup, %vidup_1 = mve.vidup %r, pg = %p, tail = %r, old = %q, e = 32, vpt = t, imm = 1 : q, r
    %vddup, %vddup_1 = mve.vddup %r, pg = %p, tail = %r, old = %q, e = 32, vpt = t, imm = 1 : q, r
    %vshlc, %vshlc_1 = mve.vshlc %q, %r, pg = %p, tail = %r, e = 32, vpt = t : q, r
    %vmov_lane = mve.vmov_lane %q, e = 32, lane = 1, t = i : r
    %vrev = mve.vrev %q, pg = %p, tail = %r, old = %q, span = 32, e = 32, vpt = t : q
    %vrev_apart = mve.vrev_apart %q, pg = %p, tail = %r, old = %q, span = 32, e = 32, vpt = t : q
    %vcadd = mve.vcadd %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, rotation = 90 : q
    %vcadd_apart = mve.vcadd_apart %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, rotation = 90 : q
    %vcmul = mve.vcmul %q, %q, pg = %p, tail = %r, old = %q, t = i, e = 32, vpt = t, rotation = 90 : q
    %vcmla = mve.vcmla %q, %q, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t, rotation = 90 : q
    %vqdmladh = mve.vqdmladh %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vqdmlsdh = mve.vqdmlsdh %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vqrdmladh = mve.vqrdmladh %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vqrdmlsdh = mve.vqrdmlsdh %q, %q, pg = %p, tail = %r, old = %q, e = 32, vpt = t : q
    %vqdmladhx = mve.vqdmladhx %q, %q, %q, pg = %p, tail = %r, e = 32, vpt = t : q
    %vqdmlsdhx = mve.vqdmlsdhx %q, %q, %q, pg = %p, tail = %r, e = 32, vpt = t : q
    %vqrdmladhx = mve.vqrdmladhx %q, %q, %q, pg = %p, tail = %r, e = 32, vpt = t : q
    %vqrdmlsdhx = mve.vqrdmlsdhx %q, %q, %q, pg = %p, tail = %r, e = 32, vpt = t : q
    %vaddv = mve.vaddv %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r
    %vaddva = mve.vaddva %r, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r
    %vaddlva, %vaddlva_1 = mve.vaddlva %r, %r, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r, r
    %vmlava = mve.vmlava %r, %q, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r
    %vmlalva, %vmlalva_1 = mve.vmlalva %r, %r, %q, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r, r
    %vminv = mve.vminv %r, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r
    %vmaxv = mve.vmaxv %r, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t : r
    %vcmp = mve.vcmp %q, %q, pg = %p, tail = %r, t = i, e = 32, vpt = t, cc = eq : p
    %vctp = mve.vctp %r, pg = %p, tail = %r, e = 32, vpt = t : p
    %vpnot = mve.vpnot %p, e = 32 : p
    %vmrs = mve.vmrs %p : r
    %vmsr = mve.vmsr %r : p
    mve.vpst %p, others = ""
    %vpt = mve.vpt %q, %q, others = "", t = i, e = 32, cc = eq : p
    %vldr = mve.vldr %r, pg = %p, tail = %r, size = w, t = i, e = 32, vpt = t, offset = 8, slot = 1, container = 1, object = 1, bytes = 1 : q
    mve.vstr %q, %r, pg = %p, tail = %r, size = w, e = 32, vpt = t, offset = 8, slot = 1, container = 1, object = 1, bytes = 1
    %vldr_post, %vldr_post_1 = mve.vldr_post %r, pg = %p, tail = %r, size = w, t = i, e = 32, step = 8, vpt = t, slot = 1, container = 1, object = 1, bytes = 1 : q, r
    %vstr_post = mve.vstr_post %q, %r, pg = %p, tail = %r, size = w, e = 32, step = 8, vpt = t, slot = 1, container = 1, object = 1, bytes = 1 : r
    %vldr_low = mve.vldr_low %r, pg = %p, tail = %r, size = w, t = i, e = 32, vpt = t, offset = 8, slot = 1, container = 1, object = 1, bytes = 1 : q
    mve.vstr_low %q, %r, pg = %p, tail = %r, size = w, e = 32, vpt = t, offset = 8, slot = 1, container = 1, object = 1, bytes = 1
    %vldr_low_post, %vldr_low_post_1 = mve.vldr_low_post %r, pg = %p, tail = %r, size = w, t = i, e = 32, step = 8, vpt = t, slot = 1, container = 1, object = 1, bytes = 1 : q, r
    %vstr_low_post = mve.vstr_low_post %q, %r, pg = %p, tail = %r, size = w, e = 32, step = 8, vpt = t, slot = 1, container = 1, object = 1, bytes = 1 : r
    %vldr_gather = mve.vldr_gather %r, %q, pg = %p, tail = %r, size = w, t = i, e = 32, vpt = t, amount = 2, object = 1, bytes = 1 : q
    mve.vstr_scatter %q, %r, %q, pg = %p, tail = %r, size = w, e = 32, vpt = t, amount = 2, object = 1, bytes = 1
    %vld2, %vld2_1 = mve.vld2 %r, e = 32, object = 1, bytes = 1 : q, q
    mve.vst2 %q, %q, %r, e = 32, object = 1, bytes = 1
    %vld4, %vld4_1, %vld4_2, %vld4_3 = mve.vld4 %r, e = 32, object = 1, bytes = 1 : q, q, q, q
    mve.vst4 %q, %q, %q, %q, %r, e = 32, object = 1, bytes = 1
    %vldr_p = mve.vldr_p %r, slot = 1, offset = 8, object = 1, bytes = 1 : p
    mve.vstr_p %p, %r, slot = 1, offset = 8, object = 1, bytes = 1
    mve.guard_start
    %guard_end, %guard_end_1 = mve.guard_end %r : r, r
    mve.hold %r
    func.return
  }
}

