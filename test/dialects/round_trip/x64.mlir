// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
builtin.module {
  func.func @ops(%r: !x64.reg<r>, %flags: !x64.reg<flags>) {
    %mov = x64.mov %r, r = q : r
    %mov_m = x64.mov_m %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %mov_imm = x64.mov_imm r = q, imm = 1 : r
    %movabs = x64.movabs r = q, imm = 1 : r
    %xor_self = x64.xor_self r = q : r
    %movz = x64.movz %r, source = b, r = q : r
    %movz_m = x64.movz_m %r, index = %r, source = b, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %movs = x64.movs %r, source = b, r = q : r
    %movs_m = x64.movs_m %r, index = %r, source = b, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    x64.mov_store %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1
    x64.mov_store_imm %r, index = %r, r = q, imm = 1, scale = 1, offset = 1, object = 1, bytes = 1
    %lea = x64.lea %r, index = %r, r = q, scale = 1, offset = 1 : r
    %lea_symbol = x64.lea_symbol symbol = @there : r
    %mov_got = x64.mov_got symbol = @there : r
    %thread_address = x64.thread_address symbol = @there : r
    x64.look_up_thread_address symbol = @there
    %mov_sp = x64.mov_sp %r : r
    x64.grow_stack %r
    x64.touch_stack
    x64.push %r
    %pop = x64.pop : r
    x64.fldt %r, index = %r, scale = 1, offset = 1
    x64.fstpt %r, index = %r, scale = 1, offset = 1
    %add = x64.add %r, %r, r = q : r
    %add_m = x64.add_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %and = x64.and %r, %r, r = q : r
    %and_m = x64.and_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %or = x64.or %r, %r, r = q : r
    %or_m = x64.or_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %xor = x64.xor %r, %r, r = q : r
    %xor_m = x64.xor_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %sub = x64.sub %r, %r, r = q : r
    %sub_m = x64.sub_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %andn = x64.andn %r, %r, r = q : r
    %andn_m = x64.andn_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %add_imm = x64.add_imm %r, r = q, imm = 1 : r
    %sub_imm = x64.sub_imm %r, r = q, imm = 1 : r
    %and_imm = x64.and_imm %r, r = q, imm = 1 : r
    %or_imm = x64.or_imm %r, r = q, imm = 1 : r
    %xor_imm = x64.xor_imm %r, r = q, imm = 1 : r
    %shl_imm = x64.shl_imm %r, r = q, imm = 1 : r
    %shr_imm = x64.shr_imm %r, r = q, imm = 1 : r
    %sar_imm = x64.sar_imm %r, r = q, imm = 1 : r
    %shlx = x64.shlx %r, %r, r = q : r
    %shrx = x64.shrx %r, %r, r = q : r
    %sarx = x64.sarx %r, %r, r = q : r
    %rorx = x64.rorx %r, r = q, imm = 1 : r
    %pdep = x64.pdep %r, %r, r = q : r
    %pext = x64.pext %r, %r, r = q : r
    %bzhi = x64.bzhi %r, %r, r = q : r
    %blsr = x64.blsr %r, r = q : r
    %inc = x64.inc %r, r = q : r
    %dec = x64.dec %r, r = q : r
    %neg = x64.neg %r, r = q : r
    %not = x64.not %r, r = q : r
    %lzcnt = x64.lzcnt %r, r = q : r
    %lzcnt_m = x64.lzcnt_m %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %tzcnt = x64.tzcnt %r, r = q : r
    %tzcnt_m = x64.tzcnt_m %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %popcnt = x64.popcnt %r, r = q : r
    %popcnt_m = x64.popcnt_m %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %imul = x64.imul %r, %r, r = q : r
    %imul_m = x64.imul_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %imul_imm = x64.imul_imm %r, r = q, imm = 1 : r
    %imul_imm_m = x64.imul_imm_m %r, index = %r, r = q, imm = 1, scale = 1, offset = 1, object = 1, bytes = 1 : r
    %mul_high = x64.mul_high %r, %r, r = q : r
    %imul_high = x64.imul_high %r, %r, r = q : r
    %div = x64.div %r, %r, %r, r = q : r
    %idiv = x64.idiv %r, %r, %r, r = q : r
    %div_rest = x64.div_rest %r, %r, %r, r = q : r
    %idiv_rest = x64.idiv_rest %r, %r, %r, r = q : r
    %cmp = x64.cmp %r, %r, r = q : flags
    %cmp_m = x64.cmp_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : flags
    %test = x64.test %r, %r, r = q : flags
    %test_m = x64.test_m %r, %r, index = %r, r = q, scale = 1, offset = 1, object = 1, bytes = 1 : flags
    %cmp_imm = x64.cmp_imm %r, r = q, imm = 1 : flags
    %cmp_imm_m = x64.cmp_imm_m %r, index = %r, r = q, imm = 1, scale = 1, offset = 1, object = 1, bytes = 1 : flags
    %test_imm = x64.test_imm %r, r = q, imm = 1 : flags
    %test_imm_m = x64.test_imm_m %r, index = %r, r = q, imm = 1, scale = 1, offset = 1, object = 1, bytes = 1 : flags
    %set = x64.set %flags, cc = e : r
    %cmov = x64.cmov %r, %r, %flags, cc = e, r = q : r
    %adc_imm = x64.adc_imm %r, %flags, r = q, imm = 1 : r
    %sbb_imm = x64.sbb_imm %r, %flags, r = q, imm = 1 : r
    x64.jmp ^bb1
  ^bb1:
    x64.j %flags, cc = e, ^bb2, ^bb2
  ^bb2:
    x64.jmp_table %r, ^bb3, ^bb3, ^bb3
  ^bb3:
    x64.call symbol = @there
    x64.call_to %r
    x64.jmp_out_to %r
  ^bb4:
    x64.jmp_out symbol = @there
  ^bb5:
    x64.ret
  ^bb6:
    func.return
  }
}

