// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%xmm: !avx.reg<xmm>, %k: !avx.reg<k>, %r: !x64.reg<r>, %ymm: !avx.reg<ymm>, %zmm: !avx.reg<zmm>) {
    %vmov = avx.vmov %xmm, a = %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vmov_m = avx.vmov_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vmov_lit = avx.vmov_lit a = %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, zero = z, source = b : xmm
    avx.vmov_store %xmm, k = %k, base = %r, index = %r, t = ps, w = x, scale = 1, offset = 1, object = 1, bytes = 1
    %vmov_in = avx.vmov_in %r, e = b, source = b : xmm
    %vmov_in_m = avx.vmov_in_m %r, index = %r, e = b, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vmov_in_lit = avx.vmov_in_lit e = b, literal = @there, source = b : xmm
    %vmov_out = avx.vmov_out %xmm, e = b, r = q : r
    %vxorps_self = avx.vxorps_self : xmm
    %vpcmpeqd_self = avx.vpcmpeqd_self w = x : xmm
    %vpternlogd_self = avx.vpternlogd_self w = x : xmm
    %vpbroadcast = avx.vpbroadcast %xmm, e = b, w = x : xmm
    %vpbroadcast_m = avx.vpbroadcast_m %r, index = %r, e = b, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpbroadcast_lit = avx.vpbroadcast_lit e = b, literal = @there, w = x, source = b : xmm
    %vpbroadcast_in = avx.vpbroadcast_in %r, e = b, source = b, w = x : zmm
    %vpbroadcast_in_m = avx.vpbroadcast_in_m %r, index = %r, e = b, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : zmm
    %vpbroadcast_in_lit = avx.vpbroadcast_in_lit e = b, literal = @there, w = x, source = b : zmm
    %vbroadcast_lit = avx.vbroadcast_lit block = i32x4, literal = @there, w = x : xmm
    avx.vzeroupper
    %vpadd = avx.vpadd %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpadd_m = avx.vpadd_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpadd_lit = avx.vpadd_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpmins = avx.vpmins %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmins_m = avx.vpmins_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmins_lit = avx.vpmins_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpmaxs = avx.vpmaxs %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmaxs_m = avx.vpmaxs_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmaxs_lit = avx.vpmaxs_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpminu = avx.vpminu %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpminu_m = avx.vpminu_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpminu_lit = avx.vpminu_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpmaxu = avx.vpmaxu %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmaxu_m = avx.vpmaxu_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmaxu_lit = avx.vpmaxu_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpadds = avx.vpadds %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpadds_m = avx.vpadds_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpadds_lit = avx.vpadds_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, zero = z, source = b : xmm
    %vpaddus = avx.vpaddus %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpaddus_m = avx.vpaddus_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpaddus_lit = avx.vpaddus_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, zero = z, source = b : xmm
    %vpavg = avx.vpavg %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpavg_m = avx.vpavg_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpavg_lit = avx.vpavg_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, zero = z, source = b : xmm
    %vpsub = avx.vpsub %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsub_m = avx.vpsub_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsub_lit = avx.vpsub_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpsubs = avx.vpsubs %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsubs_m = avx.vpsubs_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsubs_lit = avx.vpsubs_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpsubus = avx.vpsubus %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsubus_m = avx.vpsubus_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsubus_lit = avx.vpsubus_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpand = avx.vpand %xmm, %xmm, k = %k, old = %xmm, w = x, el = d, zero = z : xmm
    %vpand_m = avx.vpand_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, el = d, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpand_lit = avx.vpand_lit %xmm, k = %k, old = %xmm, w = x, el = d, literal = @there, broadcast = "1to16", zero = z, source = b : xmm
    %vpor = avx.vpor %xmm, %xmm, k = %k, old = %xmm, w = x, el = d, zero = z : xmm
    %vpor_m = avx.vpor_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, el = d, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpor_lit = avx.vpor_lit %xmm, k = %k, old = %xmm, w = x, el = d, literal = @there, broadcast = "1to16", zero = z, source = b : xmm
    %vpxor = avx.vpxor %xmm, %xmm, k = %k, old = %xmm, w = x, el = d, zero = z : xmm
    %vpxor_m = avx.vpxor_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, el = d, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpxor_lit = avx.vpxor_lit %xmm, k = %k, old = %xmm, w = x, el = d, literal = @there, broadcast = "1to16", zero = z, source = b : xmm
    %vpandn = avx.vpandn %xmm, %xmm, k = %k, old = %xmm, w = x, el = d, zero = z : xmm
    %vpandn_m = avx.vpandn_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, el = d, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpandn_lit = avx.vpandn_lit %xmm, k = %k, old = %xmm, w = x, el = d, literal = @there, broadcast = "1to16", zero = z, source = b : xmm
    %vpmull = avx.vpmull %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmull_m = avx.vpmull_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmull_lit = avx.vpmull_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpmulh = avx.vpmulh %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmulh_m = avx.vpmulh_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmulh_lit = avx.vpmulh_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpmulhu = avx.vpmulhu %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmulhu_m = avx.vpmulhu_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmulhu_lit = avx.vpmulhu_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpmulhrs = avx.vpmulhrs %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpmulhrs_m = avx.vpmulhrs_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmulhrs_lit = avx.vpmulhrs_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, zero = z, source = b : xmm
    %vpmuldq = avx.vpmuldq %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vpmuldq_m = avx.vpmuldq_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmuldq_lit = avx.vpmuldq_lit %xmm, k = %k, old = %xmm, literal = @there, w = x, zero = z, source = b : xmm
    %vpmuludq = avx.vpmuludq %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vpmuludq_m = avx.vpmuludq_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmuludq_lit = avx.vpmuludq_lit %xmm, k = %k, old = %xmm, literal = @there, w = x, zero = z, source = b : xmm
    %vpmaddwd = avx.vpmaddwd %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vpmaddwd_m = avx.vpmaddwd_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmaddwd_lit = avx.vpmaddwd_lit %xmm, k = %k, old = %xmm, literal = @there, w = x, zero = z, source = b : xmm
    %vpsadbw = avx.vpsadbw %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vpsadbw_m = avx.vpsadbw_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsadbw_lit = avx.vpsadbw_lit %xmm, k = %k, old = %xmm, literal = @there, w = x, zero = z, source = b : xmm
    %vpmaddubsw = avx.vpmaddubsw %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vpmaddubsw_m = avx.vpmaddubsw_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmaddubsw_lit = avx.vpmaddubsw_lit %xmm, k = %k, old = %xmm, literal = @there, w = x, zero = z, source = b : xmm
    %vpdpbusd = avx.vpdpbusd %xmm, %xmm, %xmm, w = x, encoding = disp32 : xmm
    %vpdpbusd_m = avx.vpdpbusd_m %xmm, %xmm, %r, index = %r, w = x, encoding = disp32, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpdpbusd_lit = avx.vpdpbusd_lit %xmm, %xmm, w = x, encoding = disp32, literal = @there, source = b : xmm
    %vpdpwssd = avx.vpdpwssd %xmm, %xmm, %xmm, w = x, encoding = disp32 : xmm
    %vpdpwssd_m = avx.vpdpwssd_m %xmm, %xmm, %r, index = %r, w = x, encoding = disp32, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpdpwssd_lit = avx.vpdpwssd_lit %xmm, %xmm, w = x, encoding = disp32, literal = @there, source = b : xmm
    %vdpbf16ps = avx.vdpbf16ps %xmm, %xmm, %xmm, w = x : xmm
    %vdpbf16ps_m = avx.vdpbf16ps_m %xmm, %xmm, %r, index = %r, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vdpbf16ps_lit = avx.vdpbf16ps_lit %xmm, %xmm, literal = @there, w = x, source = b : xmm
    %vpshld = avx.vpshld %xmm, %xmm, k = %k, old = %xmm, e = b, imm = 1, w = x, zero = z : xmm
    %vpshld_m = avx.vpshld_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, imm = 1, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpshld_lit = avx.vpshld_lit %xmm, k = %k, old = %xmm, e = b, imm = 1, literal = @there, w = x, zero = z, source = b : xmm
    %vpsllv = avx.vpsllv %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsllv_m = avx.vpsllv_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsllv_lit = avx.vpsllv_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpsrlv = avx.vpsrlv %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsrlv_m = avx.vpsrlv_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsrlv_lit = avx.vpsrlv_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpsrav = avx.vpsrav %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsrav_m = avx.vpsrav_m %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpsrav_lit = avx.vpsrav_lit %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vpsll = avx.vpsll %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsrl = avx.vpsrl %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsra = avx.vpsra %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpsll_imm = avx.vpsll_imm %xmm, a = %xmm, k = %k, old = %xmm, e = b, imm = 1, w = x, zero = z : xmm
    %vpsrl_imm = avx.vpsrl_imm %xmm, a = %xmm, k = %k, old = %xmm, e = b, imm = 1, w = x, zero = z : xmm
    %vpsra_imm = avx.vpsra_imm %xmm, a = %xmm, k = %k, old = %xmm, e = b, imm = 1, w = x, zero = z : xmm
    %vpabs = avx.vpabs %xmm, a = %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpabs_m = avx.vpabs_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpabs_lit = avx.vpabs_lit a = %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vplzcnt = avx.vplzcnt %xmm, a = %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vplzcnt_m = avx.vplzcnt_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, e = b, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vplzcnt_lit = avx.vplzcnt_lit a = %xmm, k = %k, old = %xmm, e = b, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vadd = avx.vadd %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vadd_m = avx.vadd_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vadd_lit = avx.vadd_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vsub = avx.vsub %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vsub_m = avx.vsub_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vsub_lit = avx.vsub_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vmul = avx.vmul %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vmul_m = avx.vmul_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vmul_lit = avx.vmul_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vdiv = avx.vdiv %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vdiv_m = avx.vdiv_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vdiv_lit = avx.vdiv_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vmin = avx.vmin %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vmin_m = avx.vmin_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vmin_lit = avx.vmin_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vmax = avx.vmax %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vmax_m = avx.vmax_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vmax_lit = avx.vmax_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vrange = avx.vrange %xmm, %xmm, k = %k, old = %xmm, t = ps, imm = 1, w = x, zero = z : xmm
    %vrange_m = avx.vrange_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, imm = 1, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vrange_lit = avx.vrange_lit %xmm, k = %k, old = %xmm, t = ps, imm = 1, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vand = avx.vand %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vand_m = avx.vand_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vand_lit = avx.vand_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vor = avx.vor %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vor_m = avx.vor_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vor_lit = avx.vor_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vxor = avx.vxor %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vxor_m = avx.vxor_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vxor_lit = avx.vxor_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vandn = avx.vandn %xmm, %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vandn_m = avx.vandn_m %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vandn_lit = avx.vandn_lit %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vsqrt = avx.vsqrt %xmm, a = %xmm, k = %k, old = %xmm, t = ps, w = x, zero = z : xmm
    %vsqrt_m = avx.vsqrt_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vsqrt_lit = avx.vsqrt_lit a = %xmm, k = %k, old = %xmm, t = ps, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vround = avx.vround %xmm, a = %xmm, t = ps, imm = 1, w = x : xmm
    %vround_m = avx.vround_m a = %xmm, base = %r, index = %r, t = ps, imm = 1, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vround_lit = avx.vround_lit a = %xmm, t = ps, imm = 1, literal = @there, w = x, source = b : xmm
    %vrndscale = avx.vrndscale %xmm, a = %xmm, k = %k, old = %xmm, t = ps, imm = 1, w = x, zero = z : xmm
    %vrndscale_m = avx.vrndscale_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, t = ps, imm = 1, w = x, broadcast = "1to16", zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vrndscale_lit = avx.vrndscale_lit a = %xmm, k = %k, old = %xmm, t = ps, imm = 1, literal = @there, w = x, broadcast = "1to16", zero = z, source = b : xmm
    %vfmadd231 = avx.vfmadd231 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfmadd231_m = avx.vfmadd231_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfmadd231_lit = avx.vfmadd231_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfmadd213 = avx.vfmadd213 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfmadd213_m = avx.vfmadd213_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfmadd213_lit = avx.vfmadd213_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfmsub231 = avx.vfmsub231 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfmsub231_m = avx.vfmsub231_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfmsub231_lit = avx.vfmsub231_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfmsub213 = avx.vfmsub213 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfmsub213_m = avx.vfmsub213_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfmsub213_lit = avx.vfmsub213_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfnmadd231 = avx.vfnmadd231 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfnmadd231_m = avx.vfnmadd231_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfnmadd231_lit = avx.vfnmadd231_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfnmadd213 = avx.vfnmadd213 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfnmadd213_m = avx.vfnmadd213_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfnmadd213_lit = avx.vfnmadd213_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfnmsub231 = avx.vfnmsub231 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfnmsub231_m = avx.vfnmsub231_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfnmsub231_lit = avx.vfnmsub231_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfnmsub213 = avx.vfnmsub213 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfnmsub213_m = avx.vfnmsub213_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfnmsub213_lit = avx.vfnmsub213_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfmaddsub231 = avx.vfmaddsub231 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfmaddsub231_m = avx.vfmaddsub231_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfmaddsub231_lit = avx.vfmaddsub231_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vfmsubadd231 = avx.vfmsubadd231 %xmm, %xmm, %xmm, k = %k, t = ps, w = x, keep = 1 : xmm
    %vfmsubadd231_m = avx.vfmsubadd231_m %xmm, %xmm, k = %k, base = %r, index = %r, t = ps, w = x, broadcast = "1to16", keep = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vfmsubadd231_lit = avx.vfmsubadd231_lit %xmm, %xmm, k = %k, t = ps, literal = @there, w = x, broadcast = "1to16", keep = 1, source = b : xmm
    %vaddsub = avx.vaddsub %xmm, %xmm, t = ps, w = x : xmm
    %vaddsub_m = avx.vaddsub_m %xmm, %r, index = %r, t = ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vaddsub_lit = avx.vaddsub_lit %xmm, t = ps, literal = @there, w = x, source = b : xmm
    %vucomi = avx.vucomi %xmm, %xmm, t = ps, w = x : flags
    %vucomi_m = avx.vucomi_m %xmm, %r, index = %r, t = ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : flags
    %vucomi_lit = avx.vucomi_lit %xmm, t = ps, literal = @there, w = x, source = b : flags
    %vcomi = avx.vcomi %xmm, %xmm, t = ps, w = x : flags
    %vcomi_m = avx.vcomi_m %xmm, %r, index = %r, t = ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : flags
    %vcomi_lit = avx.vcomi_lit %xmm, t = ps, literal = @there, w = x, source = b : flags
    %vcvt = avx.vcvt %xmm, a = %xmm, k = %k, old = %xmm, how = dq2ps, source = b, w = x, zero = z : xmm
    %vcvt_m = avx.vcvt_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, how = dq2ps, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vcvt_lit = avx.vcvt_lit a = %xmm, k = %k, old = %xmm, how = dq2ps, literal = @there, w = x, zero = z, source = b : xmm
    %vcvt_down = avx.vcvt_down %xmm, a = %xmm, k = %k, old = %xmm, how = dq2ps, source = b, w = x, zero = z : xmm
    %vcvtph2ps = avx.vcvtph2ps %xmm, source = b, w = x : xmm
    %vcvtps2ph = avx.vcvtps2ph %xmm, source = b, w = x : xmm
    %vcvt_in = avx.vcvt_in %xmm, %r, how = dq2ps, r = q : xmm
    %vcvt_in_m = avx.vcvt_in_m %xmm, %r, index = %r, how = dq2ps, r = q, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vcvt_in_lit = avx.vcvt_in_lit %xmm, how = dq2ps, r = q, literal = @there, source = b : xmm
    %vcvt_out = avx.vcvt_out %xmm, how = dq2ps, r = q : r
    %vpmovsx = avx.vpmovsx %xmm, a = %xmm, k = %k, old = %xmm, how = dq2ps, source = b, w = x, zero = z : xmm
    %vpmovsx_m = avx.vpmovsx_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, how = dq2ps, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmovsx_lit = avx.vpmovsx_lit a = %xmm, k = %k, old = %xmm, how = dq2ps, literal = @there, w = x, zero = z, source = b : xmm
    %vpmovzx = avx.vpmovzx %xmm, a = %xmm, k = %k, old = %xmm, how = dq2ps, source = b, w = x, zero = z : xmm
    %vpmovzx_m = avx.vpmovzx_m a = %xmm, k = %k, old = %xmm, base = %r, index = %r, how = dq2ps, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpmovzx_lit = avx.vpmovzx_lit a = %xmm, k = %k, old = %xmm, how = dq2ps, literal = @there, w = x, zero = z, source = b : xmm
    %vpmov = avx.vpmov %xmm, a = %xmm, k = %k, old = %xmm, how = dq2ps, source = b, w = x, zero = z : xmm
    %vpshufb = avx.vpshufb %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vpshufb_m = avx.vpshufb_m %xmm, k = %k, old = %xmm, base = %r, index = %r, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpshufb_lit = avx.vpshufb_lit %xmm, k = %k, old = %xmm, literal = @there, w = x, zero = z, source = b : xmm
    %vpunpckl = avx.vpunpckl %xmm, %xmm, k = %k, old = %xmm, how = dq2ps, w = x, zero = z : xmm
    %vpunpckh = avx.vpunpckh %xmm, %xmm, k = %k, old = %xmm, how = dq2ps, w = x, zero = z : xmm
    %vpackss = avx.vpackss %xmm, %xmm, k = %k, old = %xmm, how = dq2ps, w = x, zero = z : xmm
    %vpackus = avx.vpackus %xmm, %xmm, k = %k, old = %xmm, how = dq2ps, w = x, zero = z : xmm
    %vpalignr = avx.vpalignr %xmm, %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vinsertps = avx.vinsertps %xmm, %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vinsertps_m = avx.vinsertps_m %xmm, k = %k, old = %xmm, base = %r, index = %r, imm = 1, w = x, zero = z, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vinsertps_lit = avx.vinsertps_lit %xmm, k = %k, old = %xmm, imm = 1, literal = @there, w = x, zero = z, source = b : xmm
    %vshufps = avx.vshufps %xmm, %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vpshufd = avx.vpshufd %xmm, a = %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vpermilps = avx.vpermilps %xmm, a = %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vpsrldq = avx.vpsrldq %xmm, a = %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vpblendd = avx.vpblendd %xmm, %xmm, imm = 1, w = x : xmm
    %vpermps = avx.vpermps %xmm, %xmm, k = %k, old = %xmm, w = x, zero = z : xmm
    %vperm = avx.vperm %xmm, %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpermt2 = avx.vpermt2 %xmm, %xmm, %xmm, e = b, w = x : xmm
    %vperm2i128 = avx.vperm2i128 %xmm, %xmm, imm = 1, w = x : xmm
    %vpermq_imm = avx.vpermq_imm %xmm, a = %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vpcompress = avx.vpcompress %xmm, a = %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %vpexpand = avx.vpexpand %xmm, a = %xmm, k = %k, old = %xmm, e = b, w = x, zero = z : xmm
    %valignd = avx.valignd %xmm, %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %valignq = avx.valignq %xmm, %xmm, k = %k, old = %xmm, imm = 1, w = x, zero = z : xmm
    %vextract = avx.vextract %xmm, a = %xmm, k = %k, old = %xmm, how = dq2ps, imm = 1, source = b, w = x, zero = z : xmm
    %vinsert = avx.vinsert %xmm, %xmm, how = dq2ps, imm = 1, source = b, w = x : xmm
    %vinsert_m = avx.vinsert_m %xmm, %r, index = %r, how = dq2ps, imm = 1, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vinsert_lit = avx.vinsert_lit %xmm, how = dq2ps, imm = 1, literal = @there, w = x, source = b : xmm
    %vpextr = avx.vpextr %xmm, e = b, imm = 1, r = q : r
    %vpinsr = avx.vpinsr %xmm, %r, encoding = disp32, e = b, imm = 1, source = b : xmm
    %vpinsr_m = avx.vpinsr_m %xmm, %r, index = %r, encoding = disp32, e = b, imm = 1, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpinsr_lit = avx.vpinsr_lit %xmm, encoding = disp32, e = b, imm = 1, literal = @there, source = b : xmm
    %vpcmpeq = avx.vpcmpeq %xmm, %xmm, e = b, w = x : xmm
    %vpcmpeq_m = avx.vpcmpeq_m %xmm, %r, index = %r, e = b, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpcmpeq_lit = avx.vpcmpeq_lit %xmm, e = b, literal = @there, w = x, source = b : xmm
    %vpcmpgt = avx.vpcmpgt %xmm, %xmm, e = b, w = x : xmm
    %vpcmpgt_m = avx.vpcmpgt_m %xmm, %r, index = %r, e = b, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpcmpgt_lit = avx.vpcmpgt_lit %xmm, e = b, literal = @there, w = x, source = b : xmm
    %vcmp = avx.vcmp %xmm, %xmm, cc = e, t = ps, w = x : xmm
    %vcmp_m = avx.vcmp_m %xmm, %r, index = %r, cc = e, t = ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vcmp_lit = avx.vcmp_lit %xmm, cc = e, t = ps, literal = @there, w = x, source = b : xmm
    %vblendv = avx.vblendv %xmm, %xmm, %xmm, t = ps, w = x : xmm
    %vblendv_m = avx.vblendv_m %xmm, %xmm, %r, index = %r, t = ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vblendv_lit = avx.vblendv_lit %xmm, %xmm, t = ps, literal = @there, w = x, source = b : xmm
    %vpblendvb = avx.vpblendvb %xmm, %xmm, %xmm, w = x : xmm
    %vpblendvb_m = avx.vpblendvb_m %xmm, %xmm, %r, index = %r, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpblendvb_lit = avx.vpblendvb_lit %xmm, %xmm, literal = @there, w = x, source = b : xmm
    %vmovmsk = avx.vmovmsk %xmm, t = ps, w = x : r
    %vpmovmskb = avx.vpmovmskb %xmm, w = x : r
    %vmaskmov_m = avx.vmaskmov_m %xmm, %r, index = %r, t = ps, w = x, scale = 1, offset = 1, object = 1, bytes = 1 : ymm
    avx.vmaskmov_store %ymm, %xmm, %r, index = %r, t = ps, w = x, scale = 1, offset = 1, object = 1, bytes = 1
    %vpcmp_k = avx.vpcmp_k %xmm, %xmm, k = %k, cc = e, e = b, w = x : k
    %vpcmp_k_m = avx.vpcmp_k_m %xmm, k = %k, base = %r, index = %r, cc = e, e = b, w = x, broadcast = "1to16", source = b, scale = 1, offset = 1, object = 1, bytes = 1 : k
    %vpcmp_k_lit = avx.vpcmp_k_lit %xmm, k = %k, cc = e, e = b, literal = @there, w = x, broadcast = "1to16", source = b : k
    %vcmp_k = avx.vcmp_k %xmm, %xmm, k = %k, cc = e, t = ps, w = x : k
    %vcmp_k_m = avx.vcmp_k_m %xmm, k = %k, base = %r, index = %r, cc = e, t = ps, w = x, broadcast = "1to16", source = b, scale = 1, offset = 1, object = 1, bytes = 1 : k
    %vcmp_k_lit = avx.vcmp_k_lit %xmm, k = %k, cc = e, t = ps, literal = @there, w = x, broadcast = "1to16", source = b : k
    %vptestm = avx.vptestm %xmm, %xmm, k = %k, e = b, w = x : k
    %vptestm_m = avx.vptestm_m %xmm, k = %k, base = %r, index = %r, e = b, w = x, broadcast = "1to16", source = b, scale = 1, offset = 1, object = 1, bytes = 1 : k
    %vptestm_lit = avx.vptestm_lit %xmm, k = %k, e = b, literal = @there, w = x, broadcast = "1to16", source = b : k
    %vptestnm = avx.vptestnm %xmm, %xmm, k = %k, e = b, w = x : k
    %vptestnm_m = avx.vptestnm_m %xmm, k = %k, base = %r, index = %r, e = b, w = x, broadcast = "1to16", source = b, scale = 1, offset = 1, object = 1, bytes = 1 : k
    %vptestnm_lit = avx.vptestnm_lit %xmm, k = %k, e = b, literal = @there, w = x, broadcast = "1to16", source = b : k
    %vpblendm = avx.vpblendm %xmm, %xmm, k = %k, e = b, w = x : xmm
    %vpblendm_m = avx.vpblendm_m %xmm, k = %k, base = %r, index = %r, e = b, w = x, broadcast = "1to16", source = b, scale = 1, offset = 1, object = 1, bytes = 1 : xmm
    %vpblendm_lit = avx.vpblendm_lit %xmm, k = %k, e = b, literal = @there, w = x, broadcast = "1to16", source = b : xmm
    %vpmovm2 = avx.vpmovm2 %k, e = b, w = x : zmm
    %kand = avx.kand %k, %k, m = w : k
    %kandn = avx.kandn %k, %k, m = w : k
    %kor = avx.kor %k, %k, m = w : k
    %kxor = avx.kxor %k, %k, m = w : k
    %kshiftl = avx.kshiftl %k, m = w, imm = 1 : k
    %kshiftr = avx.kshiftr %k, m = w, imm = 1 : k
    %kunpck = avx.kunpck %k, %k, how = dq2ps : k
    %knot = avx.knot %k, m = w : k
    %kxor_self = avx.kxor_self m = w : k
    %kxnor_self = avx.kxnor_self m = w : k
    %kortest = avx.kortest %k, %k, m = w : flags
    %kmov = avx.kmov %k, m = w : k
    %kmov_m = avx.kmov_m %r, index = %r, m = w, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : k
    %kmov_lit = avx.kmov_lit m = w, literal = @there, source = b : k
    %kmov_in = avx.kmov_in %r, m = w, r = q : k
    %kmov_out = avx.kmov_out %k, m = w, r = q : r
    avx.kmov_store %k, %r, index = %r, m = w, scale = 1, offset = 1, object = 1, bytes = 1
    %vpgather = avx.vpgather %ymm, %ymm, %r, %ymm, how = dq2ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : ymm
    %vpgather_k = avx.vpgather_k %zmm, %k, %r, %ymm, how = dq2ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1 : zmm
    avx.vpscatter %zmm, %k, %r, %ymm, how = dq2ps, w = x, source = b, scale = 1, offset = 1, object = 1, bytes = 1
    func.return
  }
}

