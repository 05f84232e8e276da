"""The inline functions keep their documented bounds, and give the same bits on every target."""

import os
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution
from harness_upstream import run_in_place
from mpmath import mp

from vdialects import api
from vdialects.transforms.importing.inline_math import coefficients, derivation

PAGE = (Path(__file__).parents[2] / "docs/reference/floating-point.md").read_text()
BOUNDS = {name: float(bound) for name, bound in re.findall(r"(?m)^\| `(\w+)` \| ([\d.]+) \|", PAGE)}
CASES = [(name, dtype) for name in BOUNDS for dtype in (np.float32, np.float64)]
COUNT = 2600
EXHAUSTIVE = os.environ.get("VD_EXHAUSTIVE") == "1"


@cache
def samples(dtype):
    """Every exponent or every other, the middle of the range, and the known hard places."""
    info, random = np.finfo(dtype), np.random.default_rng(1)
    patterns = np.linspace(
        0, float(np.array(np.inf, dtype).view(f"u{info.bits // 8}")), 1000, False
    )
    spread = patterns.astype(np.uint64) ^ random.integers(0, 1 << info.nmant, 1000, np.uint64)
    edges = [info.smallest_subnormal, info.tiny, info.max, 0.5**0.5, 1, 2**15, 2**23, 4, 6, 10, 20]
    edges += [np.log(info.max), -np.log(info.tiny), -np.log(info.smallest_subnormal)]
    # These two lie closest to a multiple of pi / 2.
    edges += [16367173 * 2.0**72 if dtype is np.float32 else 6381956970095103 * 2.0**797]
    edges += [*(np.pi / 2 * np.array([1, 2, 3, 4, 29, 321, 20000, 5000001]))]
    edges = np.array(edges, dtype)
    near = [
        edges,
        np.nextafter(edges, dtype(0)),
        np.nextafter(edges, info.max),
        [0, np.inf, np.nan],
    ]
    fixed = np.concatenate([*near, *(-np.array(each) for each in near)])
    sizes = [spread.astype(f"u{info.bits // 8}").view(dtype), 2 ** random.uniform(-7, 10, COUNT)]
    rest = np.concatenate(sizes)[: COUNT - len(fixed)]
    return np.concatenate([fixed, rest * random.choice([1, 1, -1], len(rest))]).astype(dtype)


@cache
def exact(name, dtype):
    """Each result as the sum of two doubles."""

    def at(x):
        if (
            not np.isfinite(x)
            or x == 0
            or (name == "log" and x < 0)
            or (name == "exp" and abs(x) > 999)
        ):
            with np.errstate(all="ignore"):
                return (np.tanh if name == "erf" else getattr(np, name))(x), 0
        value = getattr(mp, name)(x)
        return float(value), float(value - float(value))

    with mp.workprec(80):
        return np.array([at(float(x)) for x in samples(dtype)]).T


def check_bound(name, dtype, found):
    x, (high, low), info = samples(dtype), exact(name, dtype), np.finfo(dtype)
    with np.errstate(all="ignore"):
        rounded = high.astype(dtype)
        unit = np.ldexp(1.0, np.maximum(np.frexp(high)[1] - 1, info.minexp) - info.nmant)
        errors = np.abs((found - high - low) / unit)
    is_special = ~np.isfinite(rounded) | (high == 0)
    is_same = (found == rounded) & (np.signbit(found) == np.signbit(rounded))
    is_right = np.where(
        is_special, is_same | (np.isnan(found) & np.isnan(high)), errors <= BOUNDS[name]
    )
    assert is_right.all(), f"{name}({x[~is_right][:3]}) is {found[~is_right][:3]}"


def function_of(name, dtype):
    return f"{name}_{np.finfo(dtype).bits}"


def c_source(name, dtype):
    type, suffix = ("float", "f") if dtype is np.float32 else ("double", "")
    return f"""void {function_of(name, dtype)}({type} *x) {{
      for (int i = 0; i < {COUNT}; i++) x[i] = {name}{suffix}(x[i]);
    }}\n"""


def test_bounds(target):
    """SVE gets every function. The other targets share them out, unless VD_EXHAUSTIVE is set."""
    assert len(BOUNDS) == 6
    turn, takes_all = api.TARGET_NAMES.index(target), target == "sve" or EXHAUSTIVE
    cases = [case for k, case in enumerate(CASES) if takes_all or k // 2 % 3 == turn % 3]
    source = "#include <math.h>\n" + "".join(c_source(*case) for case in cases)
    options = api.Options(
        target, fast_math=True, keep_denormals=True, optimize="size", vectorize="always"
    )
    result = api.compile_source(source, "in.c", options)
    vectorized = sum("loop vectorized" in remark.message for remark in result.remarks)
    assert vectorized == len(cases) // (2 if target == "mve" else 1)
    calls = [(function_of(name, dtype), samples(dtype)) for name, dtype in cases]
    for outcomes in run_in_place(target, {"code.s": result.assembly}, calls):
        for case, [found] in zip(cases, outcomes, strict=True):
            check_bound(*case, found)


ON_VECTORS = """
func.func @f(%x: memref<2x6xf32>) {
  %zero = arith.constant 0 : index
  %a = vector.load %x[%zero, %zero] : memref<2x6xf32>, vector<2x6xf32>
  %b = math.cos %a fastmath<afn> : vector<2x6xf32>
  %c = math.erf %b fastmath<afn> : vector<2x6xf32>
  vector.store %c, %x[%zero, %zero] : memref<2x6xf32>, vector<2x6xf32>
  return
}"""


@pytest.mark.parametrize("machine", ["sve", "avx2"])
def test_flag_on_upstream_vectors(machine):
    x = np.array([[0.5, -3, 1e5, 1e30, np.inf, 7], [1, 2, 3, 4, 5, 6]], np.float32)
    code = check_execution(ON_VECTORS, machine, [Call("f", x)]).assembly
    [[found]] = next(run_in_place(machine, {"code.s": code}, [("f", x)]))
    wanted = [[float(mp.erf(mp.cos(float(n)))) if n < np.inf else np.nan for n in row] for row in x]
    np.testing.assert_allclose(found, wanted, rtol=5e-7)


@pytest.mark.parametrize("name", ["EXP", "SIN", "ERF_FAR"])
def test_coefficients_are_those_derived(name):
    with mp.workprec(256):
        derived, _ = derivation.fit(derivation.problems(32)[name], 32)
    assert tuple(derived) == getattr(coefficients, name)[32]
