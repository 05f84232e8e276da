"""Rounding modes, exception flags and errno, as a C program sees them."""

from pathlib import Path

import pytest
from harness import platform_of

from vdialects import api
from vdialects.toolchain.program import build

SOURCE = Path(__file__).parent / "inputs" / "float_environment.c"
# The part of <fenv.h> that it needs, in terms of the registers whose bits the constants are.
LIBRARY = """
#if defined __aarch64__
#define GET(name) ({ unsigned long v; __asm__ volatile("mrs %0, " name : "=r"(v)); v; })
#define SET(name, v) __asm__ volatile("msr " name ", %0" : : "r"((unsigned long)(v)))
#define FLAGS "fpsr"
#define MODE "fpcr"
enum { MODE_BITS = 0xc00000, SHIFT = 0 };
#elif defined __arm__
#define GET(name) ({ unsigned v; __asm__ volatile("vmrs %0, fpscr" : "=r"(v)); v; })
#define SET(name, v) __asm__ volatile("vmsr fpscr, %0" : : "r"(v))
enum { MODE_BITS = 0xc00000, SHIFT = 0 };
#elif defined __riscv
#define GET(name) ({ unsigned long v; __asm__ volatile("csrr %0, " name : "=r"(v)); v; })
#define SET(name, v) __asm__ volatile("csrw " name ", %0" : : "r"(v))
#define FLAGS "fflags"
#define MODE "frm"
enum { MODE_BITS = 7, SHIFT = 0 };
#else
#define GET(name) __builtin_ia32_stmxcsr()
#define SET(name, v) __builtin_ia32_ldmxcsr(v)
enum { MODE_BITS = 0x6000, SHIFT = 3 };
#endif
int fetestexcept(int flags) { return GET(FLAGS) & flags; }
int feclearexcept(int flags) { SET(FLAGS, GET(FLAGS) & ~flags); return 0; }
int fegetround(void) { return (GET(MODE) & MODE_BITS) >> SHIFT; }
int fesetround(int mode) { SET(MODE, GET(MODE) & ~MODE_BITS | mode << SHIFT); return 0; }
"""


def test_modes_and_flags(target, tmp_path):
    platform = platform_of(target)
    # Debian's newlib has only a placeholder for <fenv.h>. An empty sysroot gives ours.
    sysroot = str(tmp_path) if target == "mve" else None
    options = api.Options(target, vectorize="always", sysroot=sysroot)
    result = api.compile_source(SOURCE.read_text(), SOURCE.name, options)
    lines = SOURCE.read_text().splitlines()
    vectorized = [
        lines[it.location.line - 1] for it in result.remarks if "p vectorized" in it.message
    ]
    assert any("quantize" in line for line in vectorized)
    assert target == "mve" or sum("DIVISION" in line for line in vectorized) == 4
    program = build(platform, {"code.s": result.assembly, "library.c": LIBRARY}, tmp_path)
    for runner in platform.runners:
        assert program.run(runner).failure is None, "the status is the line of the check"


ERRNO = """
#include <errno.h>
#include <math.h>
float x[9] = {4, 1, 9, 1, 1, 1, 1, 1, 1}, y[9];
#define SETS(code, call) (errno = 0, ({ for (int i = 0; i < 9; i++) y[i] = call; }), errno == code)
int vd_main(void) {
  if (!SETS(0, sqrtf(x[i])) || y[2] != 3) return 1;
  if (!SETS(EDOM, sqrtf(x[i] - 2)) || !SETS(EDOM, __builtin_sqrt(-1))) return 2;
  return SETS(ERANGE, expf(100 * x[i])) && SETS(EDOM, logf(-x[i])) ? 0 : 3;
}
"""


@pytest.mark.parametrize("fast_math", [False, True])
def test_a_file_that_reads_errno_sees_it_set(fast_math, tmp_path):
    platform = platform_of("avx2")
    if platform.command(runner := next(iter(platform.runners))):
        pytest.skip("it needs this machine's C library")
    assembly = api.compile_source(ERRNO, "e.c", api.Options("avx2", fast_math=fast_math)).assembly
    assert build(platform, {"code.s": assembly}, tmp_path, hosted=True).run(runner).failure is None
