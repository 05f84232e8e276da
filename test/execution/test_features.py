"""Each extension: its instructions appear only if it is asked for, and give the right results."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api

HEADER = """
#include <stdint.h>
#define EACH(statement) for (int i = 0; i < n; i++) statement
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))
"""

# The instructions, the types of the result and of the inputs, and the body.
SVE2 = [
    ("urhadd", "uint8_t", "uint8_t", "c[i] = (a[i] + b[i] + 1) >> 1"),
    ("shadd", "int16_t", "int16_t", "c[i] = (a[i] + b[i]) >> 1"),
    ("sqdmulh", "int16_t", "int16_t", "c[i] = CLAMP(a[i] * b[i] >> 15, -32768, 32767)"),
    ("sqshrnb", "int16_t", "int32_t", "c[i] = CLAMP(a[i] >> 14, -32768, 32767)"),
    ("sqshrunb", "uint8_t", "int16_t", "c[i] = CLAMP(a[i] >> 6, 0, 255)"),
    ("uqshrnb", "uint16_t", "uint32_t", "c[i] = a[i] >> 15 > 65535 ? 65535 : a[i] >> 15"),
    ("rshrnb", "uint16_t", "uint32_t", "c[i] = (a[i] + 64) >> 7"),
    ("addhnb", "uint16_t", "uint32_t", "c[i] = (a[i] + b[i]) >> 16"),
    ("smullb", "int32_t", "int32_t", "c[i] = (int16_t)a[i] * (int16_t)b[i]"),
    ("umlalb", "uint64_t", "uint64_t", "c[i] += (uint64_t)(uint32_t)a[i] * (uint32_t)b[i]"),
    ("ssublb", "int32_t", "int32_t", "c[i] = (int16_t)a[i] - (int16_t)b[i]"),
    ("saddwb", "uint32_t", "uint32_t", "c[i] = a[i] + (int16_t)b[i]"),
    ("sshllb", "int32_t", "int32_t", "c[i] = (int16_t)a[i] * 8"),
    ("sqshrnt", "int16_t", "int16_t", "c[i] = CLAMP(a[i] * b[i] >> 12, -32768, 32767)"),
    ("cadd", "int16_t", "int16_t", "RE(c) = RE(a) - IM(b), IM(c) = IM(a) + RE(b)"),
    (
        "cmla",
        "uint32_t",
        "uint32_t",
        "RE(c) += RE(a) * RE(b) - IM(a) * IM(b), IM(c) += RE(a) * IM(b) + IM(a) * RE(b)",
    ),
]
PARTS = "#define RE(x) x[2 * i]\n#define IM(x) x[2 * i + 1]\n"

ZBA = [
    ("sh2add", "uint64_t", "uint64_t", "c[i] = a[i] * 4 + b[i]"),
    ("sh3add.uw", "uint64_t", "uint64_t", "c[i] = ((uint64_t)(uint32_t)a[i] << 3) + b[i]"),
    ("add.uw", "uint64_t", "uint64_t", "c[i] = (uint32_t)a[i] + b[i]"),
    ("slli.uw", "uint64_t", "uint64_t", "c[i] = (uint64_t)(uint32_t)a[i] << 9"),
    ("zext.w", "uint64_t", "uint64_t", "c[i] = (uint32_t)a[i] ^ b[i]"),
    ("sh1add", "uint64_t", "uint64_t", "c[i] = a[i] * 3"),
]
ZBB = [
    ("minu", "uint32_t", "uint32_t", "c[i] = a[i] < b[i] ? a[i] : b[i]"),
    ("max", "int8_t", "int8_t", "c[i] = a[i] > b[i] ? a[i] : b[i]"),
    ("cpopw", "uint32_t", "uint32_t", "c[i] = __builtin_popcount(a[i])"),
    ("clz", "uint32_t", "uint64_t", "c[i] = __builtin_clzll(a[i] >> (b[i] & 63) | 1)"),
    ("ctzw", "uint32_t", "uint32_t", "c[i] = __builtin_ctz(a[i] | 1u << 31)"),
    ("andn", "uint64_t", "uint64_t", "c[i] = a[i] & ~b[i]"),
    ("orn", "uint64_t", "uint64_t", "c[i] = a[i] | ~b[i]"),
    ("xnor", "uint32_t", "uint32_t", "c[i] = ~(a[i] ^ b[i])"),
    ("roriw", "uint64_t", "uint32_t", "c[i] = (int32_t)(a[i] << 5 | a[i] >> 27)"),
    ("sext.b", "int64_t", "uint64_t", "c[i] = (int8_t)(a[i] + b[i])"),
    ("zext.h", "int64_t", "uint64_t", "c[i] = (uint16_t)(a[i] + b[i])"),
]


def source_of(kernels):
    functions = (
        f"void k{k}({out} *restrict c, const {given} *a, const {given} *b, int n) "
        f"{{ EACH(({body})); }}\n"
        for k, (_, out, given, body) in enumerate(kernels)
    )
    return HEADER + PARTS + "".join(functions)


def data(type, seed):
    limits = np.iinfo(type.removesuffix("_t"))
    values = np.random.default_rng(seed).integers(limits.min, limits.max, 90, limits.dtype)
    values[:4] = limits.min, limits.max, 0, limits.min
    return values


@pytest.mark.parametrize(
    ("target", "feature", "kernels", "vectorize"),
    [("sve", "sve2", SVE2, "always"), ("rvv", "zba", ZBA, "never"), ("rvv", "zbb", ZBB, "never")],
    ids=["sve2", "zba", "zbb"],
)
def test_instructions_and_results(target, feature, kernels, vectorize):
    calls = [
        Call(f"k{k}", data(out, 1), data(given, 2), data(given, 3), 45)
        for k, (_, out, given, _) in enumerate(kernels)
    ]
    options = {"features": [feature], "vectorize": vectorize, "optimize": "size"}
    result = check_execution(source_of(kernels), target, calls, file="x.c", **options)
    assert [name for name, *_ in kernels if f"\t{name} " not in result.assembly] == []


def test_a_feature_belongs_to_one_target():
    with pytest.raises(api.CompileError, match="rvv has no feature 'sve2'; its features are zba"):
        api.compile_source("", "x.c", api.Options("rvv", features=["sve2"]))


@pytest.mark.parametrize(("target", "features"), [("sve", ["sve2"]), ("mve", [])])
def test_a_sum_of_integer_complex_products(target, features):
    source = """
    uint32_t dot(const uint32_t *a, const uint32_t *b, int n) {
      uint32_t re = 0, im = 0;
      EACH((re += RE(a) * RE(b) - IM(a) * IM(b), im += RE(a) * IM(b) + IM(a) * RE(b)));
      return re * 3 + im;
    }
    """
    calls = [Call("dot", data("uint32_t", 1), data("uint32_t", 2), n) for n in (3, 45)]
    options = {"file": "x.c", "features": features, "vectorize": "always"}
    result = check_execution(HEADER + PARTS + source, target, calls, **options)
    assert ("\tcmla " in result.assembly) == bool(features)
