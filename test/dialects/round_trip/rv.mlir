// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%x: !rv.reg<x>, %f: !rv.reg<f>) {
    %add = rv.add %x, %x : x
    %sub = rv.sub %x, %x : x
    %and = rv.and %x, %x : x
    %or = rv.or %x, %x : x
    %xor = rv.xor %x, %x : x
    %sll = rv.sll %x, %x : x
    %srl = rv.srl %x, %x : x
    %sra = rv.sra %x, %x : x
    %slt = rv.slt %x, %x : x
    %sltu = rv.sltu %x, %x : x
    %addw = rv.addw %x, %x : x
    %subw = rv.subw %x, %x : x
    %sllw = rv.sllw %x, %x : x
    %srlw = rv.srlw %x, %x : x
    %sraw = rv.sraw %x, %x : x
    %addi = rv.addi %x, imm = 1 : x
    %andi = rv.andi %x, imm = 1 : x
    %ori = rv.ori %x, imm = 1 : x
    %xori = rv.xori %x, imm = 1 : x
    %slli = rv.slli %x, imm = 1 : x
    %srli = rv.srli %x, imm = 1 : x
    %srai = rv.srai %x, imm = 1 : x
    %slti = rv.slti %x, imm = 1 : x
    %sltiu = rv.sltiu %x, imm = 1 : x
    %addiw = rv.addiw %x, imm = 1 : x
    %slliw = rv.slliw %x, imm = 1 : x
    %srliw = rv.srliw %x, imm = 1 : x
    %sraiw = rv.sraiw %x, imm = 1 : x
    %mul = rv.mul %x, %x : x
    %mulh = rv.mulh %x, %x : x
    %mulhu = rv.mulhu %x, %x : x
    %mulw = rv.mulw %x, %x : x
    %div = rv.div %x, %x : x
    %divu = rv.divu %x, %x : x
    %rem = rv.rem %x, %x : x
    %remu = rv.remu %x, %x : x
    %divw = rv.divw %x, %x : x
    %divuw = rv.divuw %x, %x : x
    %remw = rv.remw %x, %x : x
    %remuw = rv.remuw %x, %x : x
    %mv = rv.mv %x : x
    %seqz = rv.seqz %x : x
    %snez = rv.snez %x : x
    %li = rv.li imm = 1 : x
    %lui = rv.lui imm = 1 : x
    %lla = rv.lla symbol = @there : x
    %la = rv.la symbol = @there : x
    %thread_address = rv.thread_address symbol = @there : x
    rv.look_up_thread_address symbol = @there
    %mv_sp = rv.mv_sp %x : x
    rv.grow_stack %x
    rv.touch_stack
    %sh1add = rv.sh1add %x, %x : x
    %sh2add = rv.sh2add %x, %x : x
    %sh3add = rv.sh3add %x, %x : x
    %sh1add.uw = rv.sh1add.uw %x, %x : x
    %sh2add.uw = rv.sh2add.uw %x, %x : x
    %sh3add.uw = rv.sh3add.uw %x, %x : x
    %add.uw = rv.add.uw %x, %x : x
    %min = rv.min %x, %x : x
    %max = rv.max %x, %x : x
    %minu = rv.minu %x, %x : x
    %maxu = rv.maxu %x, %x : x
    %andn = rv.andn %x, %x : x
    %orn = rv.orn %x, %x : x
    %xnor = rv.xnor %x, %x : x
    %slli.uw = rv.slli.uw %x, imm = 1 : x
    %rori = rv.rori %x, imm = 1 : x
    %roriw = rv.roriw %x, imm = 1 : x
    %zext.w = rv.zext.w %x : x
    %zext.h = rv.zext.h %x : x
    %sext.b = rv.sext.b %x : x
    %sext.h = rv.sext.h %x : x
    %clz = rv.clz %x : x
    %clzw = rv.clzw %x : x
    %ctz = rv.ctz %x : x
    %ctzw = rv.ctzw %x : x
    %cpop = rv.cpop %x : x
    %cpopw = rv.cpopw %x : x
    %fadd = rv.fadd %f, %f, f = d : f
    %fsub = rv.fsub %f, %f, f = d : f
    %fmul = rv.fmul %f, %f, f = d : f
    %fmin = rv.fmin %f, %f, f = d : f
    %fmax = rv.fmax %f, %f, f = d : f
    %fsgnj = rv.fsgnj %f, %f, f = d : f
    %fdiv = rv.fdiv %f, %f, f = d : f
    %fsqrt = rv.fsqrt %f, f = d : f
    %fmv = rv.fmv %f, f = d : f
    %fneg = rv.fneg %f, f = d : f
    %fabs = rv.fabs %f, f = d : f
    %fmadd = rv.fmadd %f, %f, %f, f = d : f
    %fmsub = rv.fmsub %f, %f, %f, f = d : f
    %fnmsub = rv.fnmsub %f, %f, %f, f = d : f
    %feq = rv.feq %f, %f, f = d : x
    %flt = rv.flt %f, %f, f = d : x
    %fle = rv.fle %f, %f, f = d : x
    %fcvt = rv.fcvt %f, to = d, source = s, rounding = rtz : f
    %fcvt_in = rv.fcvt_in %x, to = d, source = s, rounding = rtz : f
    %fmv_in = rv.fmv_in %x, to = d, source = s, rounding = rtz : f
    %fcvt_out = rv.fcvt_out %f, to = d, source = s, rounding = rtz : x
    %fmv_out = rv.fmv_out %f, to = d, source = s, rounding = rtz : x
    %lb = rv.lb %x, offset = 8, object = 1, bytes = 1 : x
    %lbu = rv.lbu %x, offset = 8, object = 1, bytes = 1 : x
    %lh = rv.lh %x, offset = 8, object = 1, bytes = 1 : x
    %lhu = rv.lhu %x, offset = 8, object = 1, bytes = 1 : x
    %lw = rv.lw %x, offset = 8, object = 1, bytes = 1 : x
    %lwu = rv.lwu %x, offset = 8, object = 1, bytes = 1 : x
    %ld = rv.ld %x, offset = 8, object = 1, bytes = 1 : x
    rv.sb %x, %x, offset = 8, object = 1, bytes = 1
    rv.sh %x, %x, offset = 8, object = 1, bytes = 1
    rv.sw %x, %x, offset = 8, object = 1, bytes = 1
    rv.sd %x, %x, offset = 8, object = 1, bytes = 1
    %flh = rv.flh %x, offset = 8, object = 1, bytes = 1 : f
    %flw = rv.flw %x, offset = 8, object = 1, bytes = 1 : f
    %fld = rv.fld %x, offset = 8, object = 1, bytes = 1 : f
    rv.fsh %f, %x, offset = 8, object = 1, bytes = 1
    rv.fsw %f, %x, offset = 8, object = 1, bytes = 1
    rv.fsd %f, %x, offset = 8, object = 1, bytes = 1
    rv.j ^bb1
  ^bb1:
    rv.b %x, %x, cc = eq, ^bb2, ^bb2
  ^bb2:
    rv.jr_table %x, ^bb3, ^bb3, ^bb3
  ^bb3:
    rv.call symbol = @there
    rv.jalr %x
    rv.jr_out %x
  ^bb4:
    rv.tail symbol = @there
  ^bb5:
    rv.ret
  ^bb6:
    func.return
  }
}

