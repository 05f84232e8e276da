"""A whole kernel and its calls, from a seed."""

import re
from dataclasses import dataclass

import numpy as np
from c_tree import F64, I32, U64, Code, statement
from harness import Call
from random_loops import LONGEST
from random_memory import place_arrays, random_data
from random_records import POLICIES, Records, RecordScope
from random_scopes import Scope
from random_statements import Statements

HEADERS = "#include <stddef.h>\n#include <stdint.h>\n"
OUTERMOST = "// outermost"
"""Ends the line of the loop that has a composed kernel's features."""


@dataclass(frozen=True)
class Kernel:
    name: str
    preamble: tuple
    """Definitions, each with its name."""
    parameters: dict
    """The declaration of each name."""
    body: Code
    arguments: tuple
    """For each call, the value of each name."""
    fast_math: bool
    has_no_denormals: bool = False
    is_coarse: bool = False
    """Its results are the same under all of `--fast-math`."""
    file = "kernel.c"

    def _used(self):
        words = set(re.findall(r"\w+", str(self.body)))
        return [name for name in self.parameters if name in words], words

    @property
    def source(self):
        names, words = self._used()
        declarations = ", ".join(self.parameters[name] for name in names) or "void"
        preamble = "".join(text for name, text in self.preamble if name in words)
        return f"{HEADERS}{preamble}int {self.name}({declarations}) {{\n{self.body}return 0;\n}}\n"

    @property
    def calls(self):
        names, _ = self._used()
        return [Call(self.name, *(values[name] for name in names)) for values in self.arguments]


def random_kernel(seed, leaves=False, records=False):
    """With `records`, and otherwise for one seed in seven, it is one of `random_records.py`."""
    if records or (seed % 7 == 6 and not leaves):
        scope = RecordScope(seed, POLICIES[seed % len(POLICIES)])
        dice, statements = scope.own, Records(scope)
    else:
        scope = Scope(seed, leaves)
        dice, statements = scope.dice, Statements(scope)
    loops = [statements.top_level() for _ in range(dice.choice([1] * 7 + [2]))]
    counter = scope.counter_type
    bound = dice.choice([counter, counter, I32])
    parameters = {array.name: array.declaration for array in scope.arrays}
    parameters |= {scalar.name: f"{scalar.type} {scalar.name}" for scalar in scope.scalars}
    parameters |= {"n": f"{bound} n", "first": f"{counter} first", "step": f"{counter} step"}
    parameters |= {name: f"int32_t {name}" for name in ("rows", "pitch", "skew")}
    parameters |= {"integers": f"{U64} *restrict integers", "floats": f"{F64} *restrict floats"}
    reports = [
        statement(f"{'floats' if value.type.is_float else 'integers'}[{k}] = {value};")
        for k, value in enumerate(scope.results)
    ]
    longest = min(counter.limits[1] - 20, LONGEST)
    lengths = [-3 if counter.is_signed and dice.chance(0.3) else 0, 1, dice.randint(2, 9)]
    lengths += [dice.choice([8, 16, 32, 64]), dice.randint(10, 70), dice.randint(70, longest)]
    random = np.random.default_rng(seed)
    preamble = [(array.name, array.definition) for array in scope.arrays]
    preamble += [(re.search(r"(\w+)\(\w+ a", text)[1], text) for text in scope.helpers]
    return Kernel(
        scope.name,
        tuple(preamble),
        dict(dice.sample(list(parameters.items()), len(parameters))),
        Code((*scope.declarations, *loops, *reports)),
        tuple(_arguments(scope, random, n) for n in lengths),
        scope.exact_floats,
    )


def _arguments(scope, random, n):
    dice = scope.dice
    numbers = {
        "n": n,
        "first": dice.choice([0, 1, 2, 5, 11]),
        "step": dice.choice([1, 1, 2, 3, 5]),
        "rows": dice.choice([0, 1, 2, 3]),
        "pitch": dice.choice([0, 1, 4, max(n, 0), max(n, 0) + 3]),
        "skew": dice.choice([-17, -2, -1, 0, 1, 1, 2, 4, 16]),
    }
    scalars = {s.name: random_data(random, s.type, 1, s.tame)[0] for s in scope.scalars}
    results = {
        "integers": np.zeros(len(scope.results), np.uint64),
        "floats": np.zeros(len(scope.results), np.float64),
    }
    return numbers | scalars | results | place_arrays(random, scope.arrays, numbers)
