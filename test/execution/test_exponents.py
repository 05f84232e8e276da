"""`ldexp` and its kin give the bits of NumPy's, at the ends of the range too."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api
from vdialects.interpreter import Interpreter
from vdialects.transforms.target.registry import load_target

SOURCE = """
#include <math.h>
#define EACH(name, E, statement) \\
  void name(int n, const T *x, E *restrict e, T *restrict y) { \\
    for (int i = 0; i < n; i++) statement; \\
  }
EACH(scale, int, y[i] = F(ldexp)(x[i], e[i]))
EACH(scale_a_little, signed char, y[i] = F(scalbln)(x[i], e[i]))
EACH(split, int, y[i] = F(frexp)(x[i], e + i))
EACH(whole, T, y[i] = F(modf)(x[i], e + i))
EACH(exponent, int, y[i] = F(logb)(x[i]))
"""
TYPES = {"float": (np.float32, "name##f"), "double": (np.float64, "name")}


def cases(dtype):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, 3 * info.smallest_subnormal, info.tiny, 1 + info.eps, 2.5]
    numbers = np.array([*sizes, 1.5 - info.eps, info.max, np.inf], dtype)
    span = info.maxexp - info.minexp + info.nmant
    steps = [0, -1, info.minexp - 1, info.minexp - info.nmant, -span, -span + 2, -(2**31)]
    x, e = np.meshgrid([*numbers, *-numbers, np.nan], [*steps, *(-1 - it for it in steps)])
    return x.ravel().astype(dtype), e.ravel().astype(np.int32)


@pytest.mark.parametrize("type", TYPES)
@np.errstate(all="ignore")
def test_the_results_are_exact(type, target):
    dtype, name = TYPES[type]
    source, (x, e) = f"#define T {type}\n#define F(name) {name}\n{SOURCE}", cases(dtype)
    little, is_plain = e.clip(-128, 127).astype(np.int8), np.isfinite(x) & (x != 0)
    special = np.where(x == 0, -np.inf, abs(x))
    wanted = {
        "scale": (e, e, np.ldexp(x, e)),
        "scale_a_little": (little, little, np.ldexp(x, little)),
        "split": (e, np.where(is_plain, np.frexp(x)[1], 0), np.frexp(x)[0]),
        "whole": (x, *np.modf(x)[::-1]),
        "exponent": (e, e, np.where(is_plain, np.frexp(x)[1] - 1, special).astype(dtype)),
    }
    calls = [Call(name, len(x), x, it.copy(), 0 * x) for name, (it, _, _) in wanted.items()]
    result = check_execution(source, target, calls, file="f.c", vectorize="always")
    assert not any("call" in remark.message for remark in result.remarks)
    scalar = api.compile_source(source, "f.c", api.Options(target, stop_after="import")).module
    interpreter = Interpreter(scalar, pointer_bits=load_target(target).pointer_bits)
    for call, (_, *arrays) in zip(calls, wanted.values()):
        interpreter.call(call.function, *call.arguments)
        for found, array in zip(call.arguments[2:], arrays):
            np.testing.assert_array_equal(found, array)
            assert (np.signbit(found) == np.signbit(array))[array == array].all()
