"""A program that is linked with our objects keeps its protection, and runs under it."""

from dataclasses import replace

import pytest
from harness import platform_of

from vdialects import api
from vdialects.toolchain.program import build
from vdialects.toolchain.tools import find_tool, run_tool

SOURCE = """
int setjmp(void *);
void longjmp(void *);
static int in_table(int x) { return x + 1; }
static int returned(int x) { return x + 2; }
int (*const table[])(int) = {in_table};
void *pointer(void) { return returned; }
__attribute__((weak)) int exported(int x) {
  long buffer[4];
  if (setjmp(buffer)) return 4;
  longjmp(buffer);
  return 0;
}
"""
MAIN = r"""
extern int (*const table[])(int), exported(int), (*pointer(void))(int);
__asm__(".globl setjmp, longjmp\n"
        "setjmp: mov x1, sp; stp x1, x30, [x0]; stp x19, x20, [x0, 16]; mov w0, 0; ret\n"
        "longjmp: ldp x1, x30, [x0]; ldp x19, x20, [x0, 16]; mov sp, x1; mov w0, 1; br x30");
int (*volatile indirect)(int) = exported;
int vd_main(void) { return table[0](0) + pointer()(0) + indirect(0) != 7; }
"""


@pytest.mark.parametrize("left_out", [None, "bti c", "bti j"])
def test_indirect_branches_land_on_pads(left_out, tmp_path):
    """QEMU enforces BTI if every object has the note."""
    plain = platform_of("sve")
    platform = replace(plain, flags=(*plain.flags, "-mbranch-protection=bti"))
    assembly = api.compile_source(SOURCE, "x.c", api.Options("sve")).assembly
    assembly = assembly.replace(left_out, "nop") if left_out else assembly
    failure = build(platform, {"main.c": MAIN, "x.s": assembly}, tmp_path).run("128 bits").failure
    assert "Illegal instruction" in failure if left_out else failure is None


@pytest.mark.parametrize(
    ("target", "check"), [("avx2", "cet"), ("avx512", "cet"), ("sve", "bti"), ("sve", "gcs")]
)
def test_the_linker_finds_the_note(target, check, tmp_path):
    platform = platform_of(target)
    (tmp_path / "x.s").write_text(api.compile_source(SOURCE, "x.c", api.Options(target)).assembly)
    run_tool([*platform.assembler(), "x.s", "-o", "x.o"], tmp_path)
    link = [find_tool("ld.lld"), "-shared", "--fatal-warnings", "-z", f"{check}-report=error"]
    run_tool([*link, "x.o", "-o", "x.so"], tmp_path)
    assert b"GNU\0" in (tmp_path / "x.so").read_bytes()
