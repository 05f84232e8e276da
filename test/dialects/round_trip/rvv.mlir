// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%m1: !rvv.reg<m1>, %x: !rv.reg<x>, %f: !rv.reg<f>) {
    %vadd.vv = rvv.vadd.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vand.vv = rvv.vand.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vor.vv = rvv.vor.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vxor.vv = rvv.vxor.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsll.vv = rvv.vsll.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsrl.vv = rvv.vsrl.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsra.vv = rvv.vsra.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vadd.vx = rvv.vadd.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vand.vx = rvv.vand.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vor.vx = rvv.vor.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vxor.vx = rvv.vxor.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsll.vx = rvv.vsll.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsrl.vx = rvv.vsrl.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsra.vx = rvv.vsra.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vadd.vi = rvv.vadd.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vand.vi = rvv.vand.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vor.vi = rvv.vor.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vxor.vi = rvv.vxor.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vsll.vi = rvv.vsll.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vsrl.vi = rvv.vsrl.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vsra.vi = rvv.vsra.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vsub.vv = rvv.vsub.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsub.vx = rvv.vsub.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrsub.vx = rvv.vrsub.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrsub.vi = rvv.vrsub.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vsadd.vv = rvv.vsadd.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsaddu.vv = rvv.vsaddu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsadd.vx = rvv.vsadd.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsaddu.vx = rvv.vsaddu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsadd.vi = rvv.vsadd.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vsaddu.vi = rvv.vsaddu.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vssub.vv = rvv.vssub.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vssubu.vv = rvv.vssubu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vssub.vx = rvv.vssub.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vssubu.vx = rvv.vssubu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vaadd.vv = rvv.vaadd.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vaaddu.vv = rvv.vaaddu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vasub.vv = rvv.vasub.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vaadd.vx = rvv.vaadd.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vaaddu.vx = rvv.vaaddu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vasub.vx = rvv.vasub.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vsmul.vv = rvv.vsmul.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vsmul.vx = rvv.vsmul.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vssra.vv = rvv.vssra.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vssrl.vv = rvv.vssrl.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vssra.vx = rvv.vssra.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vssrl.vx = rvv.vssrl.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vssra.vi = rvv.vssra.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vssrl.vi = rvv.vssrl.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, rounding = rtz, keep = 1 : m1
    %vnclip.wi = rvv.vnclip.wi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1, rounding = rtz : m1
    %vnclipu.wi = rvv.vnclipu.wi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1, rounding = rtz : m1
    %vrgather.vv = rvv.vrgather.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmin.vv = rvv.vmin.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vminu.vv = rvv.vminu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmax.vv = rvv.vmax.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmaxu.vv = rvv.vmaxu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmin.vx = rvv.vmin.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vminu.vx = rvv.vminu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmax.vx = rvv.vmax.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmaxu.vx = rvv.vmaxu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmul.vv = rvv.vmul.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmulh.vv = rvv.vmulh.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmulhu.vv = rvv.vmulhu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmul.vx = rvv.vmul.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmulh.vx = rvv.vmulh.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmulhu.vx = rvv.vmulhu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vdiv.vv = rvv.vdiv.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vdivu.vv = rvv.vdivu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrem.vv = rvv.vrem.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vremu.vv = rvv.vremu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vdiv.vx = rvv.vdiv.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vdivu.vx = rvv.vdivu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrem.vx = rvv.vrem.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vremu.vx = rvv.vremu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfadd.vv = rvv.vfadd.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsub.vv = rvv.vfsub.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmul.vv = rvv.vfmul.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmin.vv = rvv.vfmin.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmax.vv = rvv.vfmax.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsgnj.vv = rvv.vfsgnj.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfadd.vf = rvv.vfadd.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsub.vf = rvv.vfsub.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmul.vf = rvv.vfmul.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmin.vf = rvv.vfmin.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmax.vf = rvv.vfmax.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsgnj.vf = rvv.vfsgnj.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsgnjn.vv = rvv.vfsgnjn.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsgnjx.vv = rvv.vfsgnjx.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfrsub.vf = rvv.vfrsub.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfdiv.vv = rvv.vfdiv.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfdiv.vf = rvv.vfdiv.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfrdiv.vf = rvv.vfrdiv.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwadd.vv = rvv.vwadd.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwaddu.vv = rvv.vwaddu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwsub.vv = rvv.vwsub.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwsubu.vv = rvv.vwsubu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmul.vv = rvv.vwmul.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmulu.vv = rvv.vwmulu.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwadd.vx = rvv.vwadd.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwaddu.vx = rvv.vwaddu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwsub.vx = rvv.vwsub.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwsubu.vx = rvv.vwsubu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmul.vx = rvv.vwmul.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmulu.vx = rvv.vwmulu.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vnsrl.wi = rvv.vnsrl.wi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vnsra.wi = rvv.vnsra.wi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vslide1up.vx = rvv.vslide1up.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vslideup.vx = rvv.vslideup.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfslide1up.vf = rvv.vfslide1up.vf %m1, %f, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vslidedown.vx = rvv.vslidedown.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vslideup.vi = rvv.vslideup.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vslidedown.vi = rvv.vslidedown.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vwadd.wv = rvv.vwadd.wv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwaddu.wv = rvv.vwaddu.wv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmseq.vv = rvv.vmseq.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsne.vv = rvv.vmsne.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsle.vv = rvv.vmsle.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsleu.vv = rvv.vmsleu.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmseq.vx = rvv.vmseq.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsne.vx = rvv.vmsne.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsle.vx = rvv.vmsle.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsleu.vx = rvv.vmsleu.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmseq.vi = rvv.vmseq.vi %m1, vl = %x, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmsne.vi = rvv.vmsne.vi %m1, vl = %x, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmsle.vi = rvv.vmsle.vi %m1, vl = %x, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmsleu.vi = rvv.vmsleu.vi %m1, vl = %x, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmslt.vv = rvv.vmslt.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsltu.vv = rvv.vmsltu.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmslt.vx = rvv.vmslt.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsltu.vx = rvv.vmsltu.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsgt.vx = rvv.vmsgt.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsgtu.vx = rvv.vmsgtu.vx %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsgt.vi = rvv.vmsgt.vi %m1, vl = %x, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmsgtu.vi = rvv.vmsgtu.vi %m1, vl = %x, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmfeq.vv = rvv.vmfeq.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfne.vv = rvv.vmfne.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmflt.vv = rvv.vmflt.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfle.vv = rvv.vmfle.vv %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfeq.vf = rvv.vmfeq.vf %m1, %f, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfne.vf = rvv.vmfne.vf %m1, %f, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmflt.vf = rvv.vmflt.vf %m1, %f, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfle.vf = rvv.vmfle.vf %m1, %f, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfgt.vf = rvv.vmfgt.vf %m1, %f, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmfge.vf = rvv.vmfge.vf %m1, %f, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmacc.vv = rvv.vmacc.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmadd.vv = rvv.vmadd.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmacc.vx = rvv.vmacc.vx %m1, %x, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmadd.vx = rvv.vmadd.vx %m1, %x, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vnmsac.vv = rvv.vnmsac.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vnmsub.vv = rvv.vnmsub.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vnmsac.vx = rvv.vnmsac.vx %m1, %x, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vnmsub.vx = rvv.vnmsub.vx %m1, %x, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmacc.vv = rvv.vfmacc.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmadd.vv = rvv.vfmadd.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmacc.vf = rvv.vfmacc.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmadd.vf = rvv.vfmadd.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfnmsac.vv = rvv.vfnmsac.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfnmsub.vv = rvv.vfnmsub.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfnmsac.vf = rvv.vfnmsac.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfnmsub.vf = rvv.vfnmsub.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmsac.vv = rvv.vfmsac.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmsub.vv = rvv.vfmsub.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmsac.vf = rvv.vfmsac.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmsub.vf = rvv.vfmsub.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmacc.vv = rvv.vwmacc.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmaccu.vv = rvv.vwmaccu.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmacc.vx = rvv.vwmacc.vx %m1, %x, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vwmaccu.vx = rvv.vwmaccu.vx %m1, %x, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwmaccbf16.vv = rvv.vfwmaccbf16.vv %m1, %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwmaccbf16.vf = rvv.vfwmaccbf16.vf %m1, %f, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vandn.vv = rvv.vandn.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrol.vv = rvv.vrol.vv %m1, %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrol.vx = rvv.vrol.vx %m1, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vror.vi = rvv.vror.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vwsll.vi = rvv.vwsll.vi %m1, vl = %x, mask = %m1, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vfsqrt.v = rvv.vfsqrt.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsext.vf2 = rvv.vsext.vf2 %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsext.vf4 = rvv.vsext.vf4 %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vsext.vf8 = rvv.vsext.vf8 %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vzext.vf2 = rvv.vzext.vf2 %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vzext.vf4 = rvv.vzext.vf4 %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vzext.vf8 = rvv.vzext.vf8 %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfcvt.f.x.v = rvv.vfcvt.f.x.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfcvt.f.xu.v = rvv.vfcvt.f.xu.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfcvt.rtz.x.f.v = rvv.vfcvt.rtz.x.f.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfcvt.rtz.xu.f.v = rvv.vfcvt.rtz.xu.f.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwcvt.f.x.v = rvv.vfwcvt.f.x.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwcvt.f.xu.v = rvv.vfwcvt.f.xu.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwcvt.rtz.x.f.v = rvv.vfwcvt.rtz.x.f.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwcvt.rtz.xu.f.v = rvv.vfwcvt.rtz.xu.f.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwcvt.f.f.v = rvv.vfwcvt.f.f.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfncvt.f.x.w = rvv.vfncvt.f.x.w %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfncvt.f.xu.w = rvv.vfncvt.f.xu.w %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfncvt.rtz.x.f.w = rvv.vfncvt.rtz.x.f.w %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfncvt.rtz.xu.f.w = rvv.vfncvt.rtz.xu.f.w %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfncvt.f.f.w = rvv.vfncvt.f.f.w %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfwcvtbf16.f.f.v = rvv.vfwcvtbf16.f.f.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfncvtbf16.f.f.w = rvv.vfncvtbf16.f.f.w %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vclz.v = rvv.vclz.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vctz.v = rvv.vctz.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vcpop.v = rvv.vcpop.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vrev8.v = rvv.vrev8.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vbrev8.v = rvv.vbrev8.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vbrev.v = rvv.vbrev.v %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vcompress.vm = rvv.vcompress.vm %m1, %m1, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %viota.m = rvv.viota.m %m1, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vid.v = rvv.vid.v vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmv.v.v = rvv.vmv.v.v %m1, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmerge.vvm = rvv.vmerge.vvm %m1, %m1, %m1, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmv.v.x = rvv.vmv.v.x %x, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmerge.vxm = rvv.vmerge.vxm %m1, %x, %m1, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmv.v.f = rvv.vfmv.v.f %f, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfmerge.vfm = rvv.vfmerge.vfm %m1, %f, %m1, vl = %x, old = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmv.v.i = rvv.vmv.v.i vl = %x, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmerge.vim = rvv.vmerge.vim %m1, %m1, vl = %x, old = %m1, imm = 1, sew = 32, lanes = 2, keep = 1 : m1
    %vmand.mm = rvv.vmand.mm %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmor.mm = rvv.vmor.mm %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmxor.mm = rvv.vmxor.mm %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmandn.mm = rvv.vmandn.mm %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmorn.mm = rvv.vmorn.mm %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmnand.mm = rvv.vmnand.mm %m1, %m1, vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmset.m = rvv.vmset.m vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmclr.m = rvv.vmclr.m vl = %x, sew = 32, lanes = 2, keep = 1 : m1
    %vmsbf.m = rvv.vmsbf.m %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmsif.m = rvv.vmsif.m %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vcpop.m = rvv.vcpop.m %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : x
    %vfirst.m = rvv.vfirst.m %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : x
    %vredsum.vs = rvv.vredsum.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredand.vs = rvv.vredand.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredor.vs = rvv.vredor.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredxor.vs = rvv.vredxor.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredmin.vs = rvv.vredmin.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredminu.vs = rvv.vredminu.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredmax.vs = rvv.vredmax.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vredmaxu.vs = rvv.vredmaxu.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfredusum.vs = rvv.vfredusum.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfredmin.vs = rvv.vfredmin.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfredmax.vs = rvv.vfredmax.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vfredosum.vs = rvv.vfredosum.vs %m1, %m1, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1 : m1
    %vmv.x.s = rvv.vmv.x.s %m1, sew = 32 : x
    %vmv.s.x = rvv.vmv.s.x %x, sew = 32 : m1
    %vfmv.f.s = rvv.vfmv.f.s %m1, sew = 32 : f
    %vfmv.s.f = rvv.vfmv.s.f %f, sew = 32 : m1
    %vle = rvv.vle %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1
    %vleff, %vleff_1 = rvv.vleff %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1, x
    rvv.vse %m1, %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    %vlm.v = rvv.vlm.v %x, vl = %x, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1
    rvv.vsm.v %m1, %x, vl = %x, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    %vlse = rvv.vlse %x, %x, vl = %x, mask = %m1, old = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1
    rvv.vsse %m1, %x, %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    %vluxei = rvv.vluxei %x, %m1, vl = %x, mask = %m1, old = %m1, eew = 32, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1
    rvv.vsoxei %m1, %x, %m1, vl = %x, mask = %m1, eew = 32, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    %vlseg2, %vlseg2_1 = rvv.vlseg2 %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1, m1
    rvv.vsseg2 %m1, %m1, %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    %vlseg3, %vlseg3_1, %vlseg3_2 = rvv.vlseg3 %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1, m1, m1
    rvv.vsseg3 %m1, %m1, %m1, %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    %vlseg4, %vlseg4_1, %vlseg4_2, %vlseg4_3 = rvv.vlseg4 %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1 : m1, m1, m1, m1
    rvv.vsseg4 %m1, %m1, %m1, %m1, %x, vl = %x, mask = %m1, sew = 32, lanes = 2, keep = 1, object = 1, bytes = 1
    rvv.csrwi_vxrm imm = 1
    %vmv_whole = rvv.vmv_whole %m1, count = 1 : m1
    %vl_whole = rvv.vl_whole %x, count = 1, object = 1, bytes = 1 : m1
    rvv.vs_whole %m1, %x, count = 1, object = 1, bytes = 1
    %csrr_vlenb = rvv.csrr_vlenb : x
    %vsetvli = rvv.vsetvli %x, sew = 32, lmul = m1, tail = ta, inactive = ma, lanes = 2 : x
    %vsetivli = rvv.vsetivli imm = 1, sew = 32, lmul = m1, tail = ta, inactive = ma, lanes = 2 : x
    func.return
  }
}

