"""Complex products and quotients keep Annex G's infinities, and do not overflow on the way."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api

C_TYPES = {np.float32: "float", np.float64: "double"}
LOOP = """void {name}(long n, const {T} *a, const {T} *b, {T} *restrict c) {{
  for (long i = 0; i < n; i++) {{
    {T} _Complex z = ((const {T} _Complex *)a)[i];
    z {symbol}= ((const {T} _Complex *)b)[i];
    (({T} _Complex *)c)[i] = z;
  }}
}}
"""
NAMES = {"*": "multiply", "/": "divide"}


def source(*pairs):
    return "".join(LOOP.format(name=NAMES[s], symbol=s, T=C_TYPES[dtype]) for s, dtype in pairs)


def interpreted(symbol, dtype, rows, prefix="", **options):
    """Each row is a, b, c and d of (a + bi) and (c + di)."""
    library = api.interpret(prefix + source((symbol, dtype)), "z.c", api.Options("sve", **options))
    rows, results = np.array(rows, dtype), np.zeros(2 * len(rows), dtype)
    getattr(library, NAMES[symbol])(
        len(rows), rows[:, :2].flatten(), rows[:, 2:].flatten(), results
    )
    return results.reshape(-1, 2)


def kind(*parts):
    if np.isinf(parts).any():
        return "infinite"
    return "nan" if np.isnan(parts).any() else "finite" if any(parts) else "zero"


SPECIAL = list(product([0.0, -1.5, np.inf, np.nan], repeat=4))
ANNEX_G = {
    "*": {
        ("infinite", "finite"): "infinite",
        ("finite", "infinite"): "infinite",
        ("infinite", "infinite"): "infinite",
        ("infinite", "zero"): "nan",
        ("nan", "finite"): "nan",
    },
    "/": {
        ("infinite", "finite"): "infinite",
        ("finite", "infinite"): "zero",
        ("finite", "zero"): "infinite",
        ("infinite", "zero"): "infinite",
        ("zero", "zero"): "nan",
        ("infinite", "infinite"): "nan",
        ("nan", "finite"): "nan",
    },
}


@pytest.mark.parametrize("dtype", C_TYPES)
@pytest.mark.parametrize("symbol", NAMES)
def test_infinities_and_zeros(symbol, dtype):
    found = {}
    for row, result in zip(SPECIAL, interpreted(symbol, dtype, SPECIAL)):
        found.setdefault((kind(*row[:2]), kind(*row[2:])), set()).add(kind(*result))
    assert {key: found[key] for key in ANNEX_G[symbol]} == {
        key: {wanted} for key, wanted in ANNEX_G[symbol].items()
    }


def extremes(dtype):
    limits = np.finfo(dtype)
    sizes = [0, 5 * limits.smallest_subnormal, 3 * limits.tiny, -0.7, limits.max / 1.5]
    return [row for row in product(map(float, sizes), repeat=4) if any(row[2:])]


@pytest.mark.parametrize("dtype", C_TYPES)
def test_quotients_are_close_at_any_scale(dtype):
    limits, rows = np.finfo(dtype), np.array(extremes(dtype), dtype).tolist()
    for row, result in zip(rows, interpreted("/", dtype, rows).tolist()):
        a, b, c, d = map(Fraction, row)
        exact = [part / (c * c + d * d) for part in (a * c + b * d, b * c - a * d)]
        if (size := max(map(abs, exact))) <= float(limits.max):
            slack = 3 * size * Fraction(float(limits.eps)) + Fraction(
                float(limits.smallest_subnormal)
            )
            assert np.isfinite(result).all(), row
            assert all(abs(Fraction(x) - y) <= slack for x, y in zip(result, exact)), row


@pytest.mark.parametrize(
    "prefix, options, is_limited",
    [
        ("", {"cx_limited_range": True}, True),
        ("#pragma STDC CX_LIMITED_RANGE ON\n", {}, True),
        ("#pragma STDC CX_LIMITED_RANGE OFF\n", {"cx_limited_range": True}, False),
        ("#pragma STDC CX_LIMITED_RANGE ON\n#pragma STDC CX_LIMITED_RANGE DEFAULT\n", {}, False),
        ("void other(void) {\n#pragma STDC CX_LIMITED_RANGE ON\n}\n", {}, False),
    ],
)
def test_limited_range_is_the_textbook_formula(prefix, options, is_limited):
    result = interpreted("/", np.float32, [(1e30, 0, 1e30, 0)], prefix, **options)
    assert kind(*result[0]) == ("nan" if is_limited else "finite")


def test_constants_fold_over_the_full_range():
    text = """
    #include <complex.h>
    #include <math.h>
    static const double complex z[] = {(4e200 + 2e200 * I) / (1e200 + 1e200 * I),
                                       CMPLX(INFINITY, NAN) * CMPLX(1, -1), 1 / CMPLX(0, 1e-300)};
    double part(int i) { return ((const double *)z)[i]; }
    """
    part = api.interpret(text, "z.c").part
    assert [part(i) for i in range(6)] == pytest.approx([3, -1, np.inf, -np.inf, 0, -1e300])


def test_vectors_mend_their_rare_lanes(target):
    """Runs of ordinary numbers lie between the others, so that some vectors skip the mending."""
    pairs, calls = [("*", np.float32), ("/", np.float64)], []
    for symbol, dtype in pairs:
        ordinary = np.random.default_rng(1).uniform(-9, 9, (70, 4))
        others = extremes(dtype)[::9] if symbol == "/" else [(1e30, np.nan, 1e30, 1)]
        rows = np.array([*SPECIAL[::3], *ordinary, *others], dtype)
        arrays = rows[:, :2].flatten(), rows[:, 2:].flatten(), np.zeros(2 * len(rows), dtype)
        calls.append(Call(NAMES[symbol], len(rows), *arrays))
    result = check_execution(source(*pairs), target, calls, file="z.c", vectorize="always")
    vectorized = sum("loop vectorized" in remark.message for remark in result.remarks)
    assert vectorized == (1 if target == "mve" else 2)
