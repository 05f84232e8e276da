"""Names and paths from the input stay names, in assembly and in the commands that vdc runs."""

import os
from pathlib import Path

import pytest
from commands import run, tool, vdc, vdc_output
from harness import platform_of

REGISTERS = """
x0 w1 X2 sp SP wzr xzr lr fp ip0 z0 p0 pn8 za zt0 v0 q0 d0 s0 h0 b0 ffr vl lsl r0 R1 pc ip sb vpr
APSR fpscr a0 t0 ra zero gp fa0 f0 vlenb e32 rax eax rip al xmm0 k1 st cs mov add b bl ret nop jmp
call lock rep move arena main vg nzcv fpcr byte ptr offset high eq hi
"""
ODD = ("a b", "a#b", "a//b", "a:b", "a-1", "1a", "$b", "a$", "%a", "é", ".text.x", "a'b")


@pytest.mark.parametrize("target", ["sve", "rvv", "mve", "avx2"])
def test_symbols_may_be_named_like_registers_and_mnemonics(target, scratch):
    """Each function calls the one before, and each global is read both through the GOT and not."""
    platform, names = platform_of(target), [*REGISTERS.split(), *ODD]
    functions = "".join(
        f"""func.func {"private " * (k % 2)}@"{name}"(%x: i32) -> i32 {{
        %y = call @"{before}"(%x) : (i32) -> i32
        %r = arith.addi %x, %y : i32  return %r : i32 }}"""
        for k, (before, name) in enumerate(zip(["first", *names], [*names, "last"]))
    )
    functions += "func.func private @first(%x: i32) -> i32 { return %x : i32 }"
    variables = "".join(
        f'memref.global "{linkage}" @"{name}" : memref<i32> = dense<1>\n'
        for name, linkage in zip(names, ["private", "public"] * len(names))
    )
    reads = "".join(
        f"""%g{k} = memref.get_global @"{name}" : memref<i32>
        %v{k} = memref.load %g{k}[] : memref<i32>  %s{k + 1} = arith.addi %s{k}, %v{k} : i32\n"""
        for k, name in enumerate(names)
    )
    variables += f"func.func @last(%s0: i32) -> i32 {{ {reads} return %s{len(names)} : i32 }}"
    for source, result in ((functions, len(names) + 2), (variables, len(names) + 1)):
        flags = (scratch("k.mlir", source), "-t", target, "--function", "last")
        assert vdc_output("run", *flags[:1], "1", *flags[1:]) == f"result = {result}\n"
        vdc_output("compile", *flags, "-o", "k.s", "-g", "-ffunction-sections", "-fdata-sections")
        run(tool(*platform.gnu_names("as")), "--fatal-warnings", "k.s", "-o", "k.o")
        symbols = run(tool("llvm-nm"), "--just-symbol-name", "k.o").splitlines()
        undefined = run(tool("llvm-nm"), "--just-symbol-name", "-u", "k.o").splitlines()
        # For RISC-V, GNU as takes a private name with a space for a label, and does not list it.
        assert set(names) - {"a b"} <= set(symbols) and set(undefined) <= {"_GLOBAL_OFFSET_TABLE_"}


@pytest.mark.parametrize(
    "source",
    [
        'func.func @"f\\0A.incbin \\22x\\22"() { return }',
        'func.func @"f\\22; nop; \\22"() { return }',
        'func.func @"f\\5C"() { return }',
        'func.func @".L0_0"() { return }',
        'func.func @""() { return }',
        'func.func private @"g@plt"()  func.func @f() { call @"g@plt"() : () -> ()  return }',
        'func.func @f() attributes {vd.section = "s\\0Anop"} { return }',
    ],
)
def test_a_name_that_would_end_its_quotes_is_refused(scratch, source):
    done = vdc("compile", scratch("k.mlir", source), "-t", "avx2")
    assert done.status == 1 and "k.mlir:1:" in done.errors and done.output == ""


def test_a_file_name_stays_text_everywhere(scratch):
    name = '-x $(touch bad)`touch bad`;"\n.incbin "bad"\n\\.c'
    scratch(name, "int f(int *x, int n) { return n ? *x : 0; }")
    platform_of("rvv")
    flags = ("-t", "rvv", "--", name)
    vdc_output("compile", "-c", "-g", "--header", "k.h", "-o", "k.o", *flags)
    assert "\n.incbin" not in vdc_output("compile", "-g", *flags) + Path("k.h").read_text()
    assert "f equals" in vdc_output("check", "--trips=3", *flags)
    assert "vdc/clang" in vdc_output("bench", "--trips=3", "-DX=$(touch bad)", *flags)
    assert sorted(os.listdir()) == [name, "k.h", "k.o"]
