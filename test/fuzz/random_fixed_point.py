"""Kernels that chain fixed-point idioms in varied spellings, on data that is full of corners."""

from random import Random

import numpy as np
from c_tree import Code, block, statement
from fixed_point_spellings import SPELLINGS
from random_kernels import Kernel

_LENGTHS = (0, 1, 7, 32, 67, 131)


def _corners(random, dtype, count, is_tame):
    """Limits, their neighbours and ties. A tame number stays within a quarter of the range."""
    info = np.iinfo(dtype)
    low, high = info.min >> 2 * is_tame, info.max >> 2 * is_tame
    ties = (random.integers(low, high, count) | 1) << random.integers(0, info.bits, count)
    choices = (
        random.integers(low, high, count, endpoint=True),
        random.choice([low, low, low + 1, high, high - 1, 0, 1, max(low, -1)], count),
        ties.astype(dtype) >> 2 * is_tame,
        random.integers(max(low, -9), 9, count),
    )
    return np.choose(random.integers(len(choices), size=count), choices).astype(dtype)


def random_fixed_point(seed):
    dice, random, name = Random(seed), np.random.default_rng(seed), f"k{seed}"
    first = dice.choice(SPELLINGS)
    fitting = [each for each in SPELLINGS if each.bits <= first.bits and not each.is_tame]
    chain = [first, *dice.sample(fitting, dice.choice([0, 1, 1, 2]))]
    element, result = first.type(first.element), chain[-1].type(chain[-1].result)
    is_complex = dice.random() < 0.2
    places = ["2 * i", "2 * i + 1"] if is_complex else ["i"]

    def operand(letter, place):
        return dice.choice([f"{letter}[{place}]"] * 3 + ["gain"])

    steps = [statement("int s = count;" if dice.random() < 0.7 else "int s = counts[i];")]
    for place in places:
        value = f"x[{place}]"
        for at in range(len(chain)):
            others = ", ".join(operand(letter, place) for letter in "yzx")
            value = f"{name}_{at}({value}, {others}, s)"
        steps.append(statement(f"out[{place}] = {value};"))
    if is_complex and dice.random() < 0.6:
        steps[1:], result = _complex_product(dice, first), first.type("N")
        element = result
    restrict = dice.choice(["restrict ", ""])
    parameters = {letter: f"const {element} *{letter}" for letter in "xyz"}
    parameters |= {"out": f"{result} *{restrict}out", "gain": f"{element} gain", "n": "int n"}
    parameters |= {"count": "int count", "counts": "const int32_t *counts"}
    least, most = max(e.least_count for e in chain), min(e.bits for e in chain) - 2
    dtype = np.dtype(element.removesuffix("_t"))

    def arguments(n):
        data = {e: _corners(random, dtype, 2 * n, first.is_tame) for e in "xyz"}
        gain = _corners(random, dtype, 1, first.is_tame)[0]
        counts = random.integers(least, most, n, np.int32, endpoint=True)
        count, out = dice.choice([least, 1, most]), np.zeros(2 * n, result.removesuffix("_t"))
        return data | {"gain": gain, "counts": counts, "count": count, "out": out, "n": n}

    return Kernel(
        name,
        tuple((f"{name}_{at}", each.function(f"{name}_{at}")) for at, each in enumerate(chain)),
        parameters,
        Code(("for (int i = 0; i < n; i++) ", block(steps), "\n")),
        tuple(map(arguments, _LENGTHS)),
        fast_math=False,
    )


def _complex_product(dice, like):
    """One factor is never the lowest number if the sum would not fit 64 bits."""
    half, limits = dice.choice(["0", like.type("HALF")]), (like.type("MAX"), like.type("MIN"))
    cut = " | 1" * (like.bits == 32)
    signs = dice.choice(["-+", "+-"])
    for part, sign in enumerate(signs):
        terms = [f"(int64_t)x[2 * i + {(part + k) % 2}] * (y[2 * i + {k}]{cut})" for k in (0, 1)]
        terms = dice.sample(terms, 2) if sign == "+" else terms
        total = f"({terms[0]} {sign} {terms[1]} + {half}) >> {like.bits - 1}"
        clamped = "v > {0} ? {0} : v < {1} ? {1} : v".format(*limits)
        yield statement(f"{{ int64_t v = {total}; out[2 * i + {part}] = {clamped}; }}")
