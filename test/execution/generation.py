"""Writes MLIR functions and data for them, many to a module."""

import os
import re
from dataclasses import dataclass, field

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

from vdialects.toolchain.platforms import PLATFORMS

INTEGERS, FLOATS = ("i8", "i16", "i32", "i64"), ("f32", "f64")
SIZES = (0, 1, 2, 3, 7, 16, 17, 33, 100, 261)
"""Trip counts: none, part of a vector, whole vectors, and more than an unrolled body takes."""
NO_ALIAS = " {llvm.noalias}"
MODES = {
    "scalar": {"vectorize": "never"},
    "vector": {"vectorize": "always"},
    "small": {"vectorize": "always", "optimize": "size"},
}


exhaustive = pytest.mark.skipif(
    os.environ.get("VD_EXHAUSTIVE") != "1", reason="slow to compile; set VD_EXHAUSTIVE=1"
)


def quick_only(names, *quick):
    """Parameters of a test, of which only `quick` run by default."""
    return [pytest.param(name, marks=() if name in quick else exhaustive) for name in names]


def bits_of(type):
    return int(type[1:])


@dataclass
class Suite:
    """Functions and calls for one target."""

    target: str
    functions: dict = field(default_factory=dict)
    calls: list = field(default_factory=list)
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def define(self, name, parameters, body, results="", prefix="func.func"):
        """Adds a function. In `body`, `;` ends a line, `%c3` is an index, `%c3_i8` is an i8,
        and `load %x[%i]` and `store %v, %x[%i]` need no type if `%x` is a parameter."""
        assert name not in self.functions
        types = dict(re.findall(r"(%\w+): (memref<(?:[^<>]|<[^<>]*>)*>)", parameters))
        body = re.sub(
            r"(?<![.\w])((?:load|store \S+,) (%\w+)\[[^]]*\])",
            lambda access: f"memref.{access[1]} : {types[access[2]]}",
            body,
        )
        lines = [
            *(f"%c{n} = arith.constant {n} : index" for n in _unique(r"%c(\d+)\b", body)),
            *(
                f"%c{n}_{type} = arith.constant {n}{'.0' * (type in FLOATS)} : {type}"
                for n, type in _unique(r"%c(-?\d+)_([if]\d+)\b", body)
            ),
            *(line.strip() for line in re.split(r"[;\n]", body) if line.strip()),
        ]
        if not lines[-1].startswith("return"):
            lines.append("return")
        header = f"{prefix} @{name}({parameters}) -> ({results}) {{"
        self.functions[name] = "\n  ".join([header, *lines]) + "\n}\n"

    def call(self, name, *arguments):
        self.calls.append(Call(name, *arguments))

    def dtype(self, type):
        if type == "index":
            return np.dtype(f"int{PLATFORMS[self.target].pointer_bits}")
        return np.dtype({"i": "int", "f": "float"}[type[0]] + type[1:] if type != "i1" else bool)

    def data(self, type, *shape, between=None):
        """Random elements: integers of any size and modest floats, or whole numbers in a range."""
        dtype = self.dtype(type)
        if between is not None:
            return self.random.integers(*between, shape).astype(dtype)
        if dtype.kind == "f":
            return self.random.uniform(-4, 4, shape).astype(dtype)
        if dtype.kind == "b":
            return self.random.random(shape) < 0.5
        return self.random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)

    @property
    def source(self):
        return "".join(self.functions.values())

    def execute(self, **options):
        return check_execution(self.source, self.target, self.calls, **options)

    def left_scalar(self, result, done=("loop vectorized", "outer loop vectorized")):
        """The functions without a remark that starts with one of `done`."""
        owners = [name for name, text in self.functions.items() for _ in text.splitlines()]
        remarks = (each for each in result.remarks if each.message.startswith(done))
        return set(self.functions) - {owners[each.location.line - 1] for each in remarks}

    def interpret_each_stage(self, **options):
        """Makes only the last and a middle call of each function, which is enough to be quick."""
        by_function = {}
        for call in self.calls:
            by_function.setdefault(call.function, []).append(call)
        few = [
            call for calls in by_function.values() for call in calls[::-1][:: len(calls) // 2 + 1]
        ]
        return check_stages(self.source, self.target, few, **options)


def _unique(pattern, text):
    return dict.fromkeys(re.findall(pattern, text))


def loop(body, bounds="%c0 to %n step %c1", index="%i"):
    return f"scf.for {index} = {bounds} {{; {body}; }}"


def reduction(body, type, start="%start", bounds="%c0 to %n step %c1"):
    """A loop in which `body` makes `%next` from `%acc`. Its result is `%total`."""
    header = f"%total = scf.for %i = {bounds} iter_args(%acc = {start}) -> ({type})"
    return f"{header} {{; {body}; scf.yield %next : {type}; }}"


def arrays(type, names, no_alias=False):
    return ", ".join(f"%{name}: memref<?x{type}>{NO_ALIAS * no_alias}" for name in names)
