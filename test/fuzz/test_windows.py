"""Random windows with guards, clamps and odd counters keep their results when restructured."""

import os
from random import Random

import numpy as np
import pytest
from harness import Call, reference_of

from vdialects import api
from vdialects.toolchain.driver import Outcome

_TYPES = ("int", "int", "unsigned", "long", "unsigned long", "short", "unsigned short")
_EDGES = (2**31 - 1, 2**31 - 3, -(2**31), -(2**31) + 2, 65534, 32766)


def window(random):
    """Each subscript is masked or guarded by the data's own size, so no input reads outside."""
    pick = random.choice
    kind = pick(_TYPES)
    at = pick(("i + k - a", "i - k + a", "2 * i + k - a", "k - a", "a - k", "i - k", "k"))
    tests = [
        *("at >= 0", "at > a", "at < b", "at <= b", "b > at", "at < n", "at <= n - 1", "k < b"),
        *("(unsigned)at < b", "i < b", "a != 2", "x[k & 15] > 0", "!(at < 1)"),
    ]
    guard = " && ".join(random.sample(tests, random.randint(1, 4)))
    step = f"sum = sum * 3 + x[at & 15] + at;{pick(('', ' y[16] += k;'))}"
    body = pick((
        f"if ({guard}) {{ {step} }}",
        f"if (!({guard})) continue; {step}",
        f"if ({pick(tests)}) if ({guard}) {{ {step} }}",
        "at = at < 0 ? 0 : at; sum = sum * 3 + x[at > 15 ? 15 : at];",
    ))  # fmt: skip
    inner = pick((
        "k = 0; k < m; k++", "k = 0; k <= i; k++", "k = i - 2; k < i + m; k++",
        "k = i < 3 ? 3 - i : 0; k < (n - i < m ? n - i : m); k++",
        "k = i; k < 4 * n; k += m + 1",
    ))  # fmt: skip
    return f"""(int n0, int m0, int a0, int b0, const int *x, unsigned *restrict y) {{
  const {kind} n = n0, m = m0, a = a0, b = b0;
  for ({kind} i = 0; i < n; i++) {{
    unsigned sum = 0;
    for ({kind} {inner}) {{ {kind} at = {at}; {body} }}
    y[i] = sum;
  }}
}}"""


def calls(random):
    x = np.arange(16, dtype=np.int32) % 5 - 1
    for _ in range(5):
        a, b = (random.choice((*range(-3, 12), *_EDGES)) for _ in "ab")
        yield Call(
            "f", random.randint(0, 9), random.randint(0, 4), a, b, x, np.zeros(17, np.uint32)
        )


@pytest.mark.parametrize("seed", range(int(os.environ.get("VD_FUZZ", "10"))))
def test_a_random_window(seed):
    random, target = Random(seed), ("mve", "sve")[seed % 2]
    source = f"void f{window(random)}"
    options = api.Options(target, stop_after="restructure")
    restructured = api.compile_source(source, "window.c", options).module
    tried = list(calls(random))
    reference = reference_of(source, target, tried, "window.c", expected=[Outcome((), ())])
    imported = api.compile_source(source, "window.c", api.Options(target, stop_after="import"))
    runs = (reference.interpret(module) for module in (imported.module, restructured))
    for call, expected, found in zip(tried, *runs):
        # A signed sum may overflow at the edges.
        assert found == expected or not isinstance(expected, Outcome), f"{call} of\n{source}"
