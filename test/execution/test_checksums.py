"""Sums of running totals of narrow data give the scalar results at every length."""

import numpy as np
from harness import Call, check_execution

STEPS = {
    "after": ("uint8_t", "low += x[i], high += low"),
    "before": ("uint8_t", "high -= 3 * low, low += x[i]"),
    "with_sign": ("int8_t", "low += x[i], high += 2 * low"),
    "with_more": ("uint8_t", "low += x[i], high += low + i"),
    "of_words": ("int16_t", "low += x[i], high += low"),
}
SOURCE = "#include <stdint.h>\n" + "".join(
    f"""uint64_t {name}(int n, const {type} *x, uint32_t low, uint32_t high) {{
      for (int i = 0; i < n; i++) {step};
      return (uint64_t)high << 32 | low;
    }}\n"""
    for name, (type, step) in STEPS.items()
)


def test_sums_of_sums(target):
    n, random = 300, np.random.default_rng(3)
    calls = [
        Call(name, count, random.integers(-32768, 32768, n).astype(type[:-2]), 2**32 - 9, 77)
        for name, (type, _) in STEPS.items()
        for count in (0, 7, n)
    ]
    check_execution(SOURCE, target, calls, file="checksums.c", vectorize="always")
