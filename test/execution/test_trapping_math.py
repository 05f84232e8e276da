"""With --trapping-math, lanes that the source does not compute leave the exception flags clear."""

import numpy as np
import pytest
from harness import Call, Mismatch, check_execution

SUPPORT = """
/* Gives the flags of all exceptions, and clears them. */
int take_flags(void) {
  unsigned long flags = 0;
#if defined(__aarch64__)
  __asm__ volatile("mrs %0, fpsr\\n msr fpsr, xzr" : "=r"(flags));
  return flags & 31;
#elif defined(__riscv)
  __asm__ volatile("fsflags %0, zero" : "=r"(flags));
  return flags & 31;
#elif defined(__arm__)
  __asm__ volatile("vmrs %0, fpscr" : "=r"(flags));
  __asm__ volatile("vmsr fpscr, %0" : : "r"(flags & ~31ul));
  return flags & 31;
#else
  unsigned status = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(status & ~63u);
  return status & 61;
#endif
}
"""
# Where on[i] is set, a[i] is 4 and each of these is exact. Elsewhere it would raise an exception.
BODIES = [
    "if (on[i]) c[i] = a[i] * a[i] + 0.5f;",
    "c[i] = on[i] ? 1 / a[i] : 2;",
    "c[i] = on[i] ? __builtin_sqrtf(a[i]) : c[i];",
    "if (on[i]) c[i] = (int)a[i];",
    "if (on[i] && a[i] < 5) c[i] = 1;",
    "if (on[i]) c[i] = a[i] * 0.25 - 1;",
    "if (on[i] > 1) c[i] = a[i] * (big * big);",
    "c[i] = 8 / (c[i] + 3) - 0.5f * c[i];",
]
SOURCE = "int take_flags(void);\n" + "".join(
    f"int f{number}(long n, int *on, float *a, float *restrict c, float big) {{\n"
    f"  take_flags();\n  for (long i = 0; i < n; i++) {{ {body} }}\n  return take_flags();\n}}\n"
    for number, body in enumerate(BODIES)
)


def run(target, **options):
    random, calls = np.random.default_rng(1), []
    for number in range(len(BODIES)):
        for n in (3, 77):
            on = (random.random(n) < 0.5).astype(np.int32)
            hostile = random.choice(np.float32([0, -1.1, np.nan, 3e38, 1e-30]), n)
            a = np.where(on, np.float32(4), hostile)
            calls.append(Call(f"f{number}", n, on, a, np.ones(n, np.float32), 3e38))
    externals = {"take_flags": lambda *_: 0}
    return check_execution(
        SOURCE, target, calls, file="t.c", support=SUPPORT, externals=externals, **options
    )


def test_inactive_lanes_raise_nothing(target):
    result = run(target, vectorize="always", trapping_math=True)
    vectorized = sum("loop vectorized" in remark.message for remark in result.remarks)
    # MVE has no vector division, square root or double.
    assert vectorized >= (4 if target == "mve" else len(BODIES))


def test_the_flags_show_exceptions_without_the_option(target):
    with pytest.raises(Mismatch):
        run(target, vectorize="always")
