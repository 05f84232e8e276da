"""Loops over records and complex numbers, loops unrolled by hand, and straight-line code."""

# ruff: noqa: E501

import re

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

from vdialects.transforms.target.registry import load_target
from vdialects.transforms.vectorize.search import layouts

HEADERS = "#include <complex.h>\n#include <stddef.h>\n#include <stdint.h>\n"
C_TYPES = {"u1": "uint8_t", "i2": "int16_t", "u4": "uint32_t", "f4": "float", "f8": "double"}
EACH = "for (size_t i = 0; i < n; i++)"


def fields(size, body):
    """`a.1` in the body is the second field of the current record of `a`."""
    return re.sub(r"\b([abc])\.(\d)", rf"\1[{size} * i + \2]", body).replace("EACH", EACH)


# For each: the element type, the layout or transform that it must get, and a body over a, b and c.
# fmt: off
STRICT = [
    ("u4", "compound", fields(2, "EACH { c.0 = a.0 + b.1; c.1 = b.0 + a.1; }")),
    ("i2", "compound", fields(2, "EACH { T x = a.0 + b.1, y = a.1 - b.0; c.0 = x; c.1 = y; }")),
    ("f4", "compound", fields(2, "EACH { c.0 = a.0 * b.0 - a.1 * b.1; c.1 = a.1 * b.0 + a.0 * b.1; }")),
    ("u1", "compound", fields(4, "EACH { c.0 = a.2; c.1 = a.1 ^ 5; c.2 = a.0; c.3 = a.3 & b.3; }")),
    ("f4", "compound", fields(3, "EACH { c.0 = a.0 + 1; c.1 = a.1 - b.1; c.2 = a.2; }")),
    ("u4", "compound", fields(2, "EACH if (a.0 > b.1) c.1 = a.1 + 3;")),
    ("i2", "compound", fields(3, "T x = 9, y = -4, z = 0; EACH { if (a.0 < x) x = a.0; if (a.1 < y) y = a.1; if (a.2 < z) z = a.2; } c[0] = x, c[1] = y, c[2] = z;")),
    ("u4", "partial", fields(2, "EACH { c.0 = a.0 * b[i]; c.1 = a.1 * b[i]; }")),
    ("u4", "rolled up", fields(3, "T s = 1, t = 2, u = 3; EACH { s += a.0 * b.0; t += a.1 * b.1; u += b.2 * a.2; } c[0] = s + t + u;")),
    ("u4", "statements", "T w = a[1] - b[0], x = a[0] + b[1], y = a[3] - b[2], z = a[2] + b[3]; c[0] = w, c[1] = x, c[2] = y, c[3] = z;"),
]
COMPLEX = "T _Complex *x = (void *)a, *y = (void *)b, *z = (void *)c, s = 1;"
FUSED = [
    ("f4", "compound", f"{COMPLEX} {EACH} z[i] -= x[i] * ~y[i];"),
    ("f4", "compound", f"{COMPLEX} {EACH} s += ~x[i] * y[i]; *z = s;"),
    ("f4", "compound", f"{COMPLEX} {EACH} s -= x[i] * ~y[i]; *z = s;"),
    ("f8", "compound", f"{COMPLEX} {EACH} z[i] = (x[i] + y[i]) * x[i + 1] * y[i];"),
]
# fmt: on


@pytest.fixture(autouse=True)
def packing_wins(monkeypatch):
    """Whatever it costs, and compound before partial."""
    timed, order = layouts.steady_cost, {"compound": 1, "partial": 2}

    def cost(search):
        rank = search.form.packing and order[search.form.packing.name]
        return rank and timed(search) and rank

    monkeypatch.setattr(layouts, "steady_cost", cost)


def program(kernels, lengths):
    """One function to a line, so that a remark's line names it."""
    random, source, calls = np.random.default_rng(7), HEADERS, []
    for number, (type, _, body) in enumerate(kernels):
        function = f"void f{number}(size_t n, T *a, T *b, T *c) {{ {body} }}\n"
        source += re.sub(r"\bT\b", C_TYPES[type], function)
        for n in lengths:
            a, b, c = (elements(random, type, 4 * n + 6, kernels is FUSED) for _ in "abc")
            calls += [Call(f"f{number}", n, a, b, c), Call(f"f{number}", n, a, b, a)]
    return source, calls


def elements(random, type, count, exact):
    if exact:
        return random.integers(1, 9, count).astype(type)
    if type[0] == "f":
        return random.uniform(-4, 4, count).astype(type)
    return random.integers(np.iinfo(type).min, np.iinfo(type).max, count, type)


@pytest.mark.parametrize("kernels", [STRICT, FUSED], ids=["strict", "fused"])
def test_runs_as_the_scalar_code_does(kernels, target):
    source, calls = program(kernels, (0, 1, 7, 71))
    options = {"fast_math": kernels is FUSED, "vectorize": "always"}
    remarks = check_execution(source, target, calls, file="records.c", **options).remarks
    stores_records = load_target(target).vectors.record_sizes
    for line, (type, expected, body) in enumerate(kernels, HEADERS.count("\n") + 1):
        said = " ".join(str(each) for each in remarks if str(each).startswith(f"records.c:{line}:"))
        layout = " layout" * (expected in ("compound", "partial"))
        # MVE has no vectors of doubles, and zips only as it stores records.
        cannot = (target, type) == ("mve", "f8") or (expected == "partial" and not stores_records)
        assert expected + layout in said or cannot, (body, said)


def test_is_right_for_any_count_and_poisoned_lanes():
    source, calls = program(STRICT, (7,))
    check_stages(source, "rvv", calls, file="records.c", vectorize="always", optimize="size")
