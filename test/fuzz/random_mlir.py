"""Random kernels in upstream MLIR, over memrefs: `scf`, `affine` and `linalg` loops of `arith`."""

from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np
from harness import Call
from random_memory import partly_tiny

TYPES = {"i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8", "f32": "f4", "f64": "f8"}
_INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
_FLOAT_OPS = ["addf", "subf", "mulf", "minimumf", "maximumf"]
_COMBINERS = ["addi", "xori", "andi", "ori", "minsi", "maxui"]
_SLACK = 16
"""Every memref has this many elements more than three times the trip count."""


@dataclass(frozen=True)
class MlirKernel:
    name: str
    source: str
    calls: list
    fast_math = has_no_denormals = False
    file = "kernel.mlir"


def _bits(type):
    return int(type[1:])


class _Writer:
    def __init__(self, seed):
        self.dice, self.lines, self.numbers = Random(seed), [], count()
        self.arrays = [(f"%m{k}", self.dice.choice(list(TYPES))) for k in range(4)]
        self.values = []

    def op(self, text, type=None):
        name = f"%v{next(self.numbers)}"
        self.lines.append(f"{name} = {text}")
        if type:
            self.values.append((name, type))
        return name

    def constant(self, number, type):
        return self.op(f"arith.constant {float(number) if type[0] == 'f' else number} : {type}")

    def value(self, type):
        """Of this type, converted from another if need be."""
        if not self.values or self.dice.random() < 0.15:
            return self.constant(self.dice.choice([0, 1, 2, 3, 7, -1, -5, 100]), type)
        name, own = self.dice.choice(self.values[-6:])
        if own == type:
            return name
        if own[0] == "f" and type[0] == "i":
            # A comparison is the conversion that every float has.
            name = self.op(f"arith.cmpf ogt, {name}, {self.constant(1, own)} : {own}")
            own = "i1"
        wider = _bits(type) > _bits(own)
        if own[0] != type[0]:
            cast = self.dice.choice(["sitofp", "uitofp"])
        elif type[0] == "f":
            cast = "extf" if wider else "truncf"
        else:
            cast = self.dice.choice(["extsi", "extui"]) if wider else "trunci"
        return self.op(f"arith.{cast} {name} : {own} to {type}", type)

    def condition(self):
        type = self.dice.choice(self.values)[1]
        tests = "oeq olt ole une ugt" if type[0] == "f" else "eq ne slt sle sgt ult uge"
        compare = f"arith.cmp{type[0]} {self.dice.choice(tests.split())}"
        return self.op(f"{compare}, {self.value(type)}, {self.value(type)} : {type}")

    def compute(self):
        type, chance = self.dice.choice(self.values)[1], self.dice.random()
        first, second = self.value(type), self.value(type)
        if chance < 0.2:
            self.op(f"arith.select {self.condition()}, {first}, {second} : {type}", type)
        elif chance < 0.4 and type[0] == "i":
            name = self.dice.choice(["shli", "shrsi", "shrui", "divsi", "divui", "remsi", "remui"])
            by = self.constant(self.dice.randint(1, 7), type)
            self.op(f"arith.{name} {first}, {by} : {type}", type)
        else:
            name = self.dice.choice(_FLOAT_OPS if type[0] == "f" else _INTEGER_OPS)
            self.op(f"arith.{name} {first}, {second} : {type}", type)

    def place(self, dialect, index):
        array, type = self.dice.choice(self.arrays)
        stride, offset = self.dice.choice([1] * 6 + [2, 3]), self.dice.choice([0] * 4 + [1, 2, 9])
        subscript = f"{index} * {stride} + {offset}"
        if dialect == "memref":
            scaled = self.op(f"arith.muli {index}, {self.constant(stride, 'index')} : index")
            subscript = self.op(f"arith.addi {scaled}, {self.constant(offset, 'index')} : index")
        return f"{array}[{subscript}] : memref<?x{type}>", type

    def body(self, dialect, index):
        for step in range(self.dice.randint(3, 9)):
            if step == 0 or self.dice.random() < 0.3:
                place, type = self.place(dialect, index)
                self.op(f"{dialect}.load {place}", type)
            else:
                self.compute()
        for _ in range(self.dice.choice([1, 1, 2])):
            place, type = self.place(dialect, index)
            store = f"{dialect}.store {self.value(type)}, {place}"
            is_guarded = self.dice.random() < 0.3
            self.lines.append(f"scf.if {self.condition()} {{ {store} }}" if is_guarded else store)

    def loop(self, dialect):
        """It also carries a reduction, or the value of the iteration before."""
        type, start = self.dice.choice(["i16", "i32", "i64"]), self.dice.choice([0, 0, 1, 3])
        init, step = self.constant(5, type), self.dice.choice([1, 1, 1, 2])
        if dialect == "scf":
            start, step = (self.constant(number, "index") for number in (start, step))
        header = f"{dialect}.for %i = {start} to %n step {step} iter_args(%acc = {init})"
        result = self.op(f"{header} -> ({type}) {{")
        is_recurrence = self.dice.random() < 0.25
        self.values = [("%acc", type)] * is_recurrence
        self.body("affine" if dialect == "affine" else "memref", "%i")
        following = self.value(type)
        if not is_recurrence:
            following = self.op(f"arith.{self.dice.choice(_COMBINERS)} %acc, {following} : {type}")
        self.lines.append(f"{dialect}.yield {following} : {type} }}")
        self.values = [(result, type)]

    def generic(self):
        (output, type), *inputs = self.dice.sample(self.arrays, self.dice.randint(2, 4))
        maps = ", ".join(["affine_map<(i) -> (i)>"] * (len(inputs) + 1))
        names, types = zip(*((name, f"memref<?x{each}>") for name, each in inputs))
        self.values = [(f"%e{k}", each) for k, (_, each) in enumerate([*inputs, (output, type)])]
        self.lines += [
            f'linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}',
            f"ins({', '.join(names)} : {', '.join(types)}) outs({output} : memref<?x{type}>) {{",
            f"^body({', '.join(f'{name}: {each}' for name, each in self.values)}):",
        ]
        for _ in range(self.dice.randint(1, 7)):
            self.compute()
        self.lines.append(f"linalg.yield {self.value(type)} : {type} }}")
        self.values = []


def random_mlir(seed):
    writer = _Writer(seed)
    form = writer.dice.choice(["scf", "scf", "affine", "linalg"])
    writer.generic() if form == "linalg" else writer.loop(form)
    writer.lines.append(f"return {writer.value('i64')} : i64")
    promise = " {llvm.noalias}" * (writer.dice.random() < 0.5)
    parameters = ", ".join(f"{name}: memref<?x{type}>{promise}" for name, type in writer.arrays)
    body = "".join(f"  {line}\n" for line in writer.lines)
    source = f"func.func @k{seed}(%n: index, {parameters}) -> i64 {{\n{body}}}\n"
    random, calls = np.random.default_rng(seed), []
    for n in (0, 1, writer.dice.randint(2, 9), 32, writer.dice.randint(33, 90)):
        arrays = [_data(random, type, 3 * n + _SLACK) for _, type in writer.arrays]
        if not promise and n == 32:
            # Memrefs of one type are the same one.
            arrays = [next(each for each in arrays if each.dtype == own.dtype) for own in arrays]
        calls.append(Call(f"k{seed}", n, *arrays))
    return MlirKernel(f"k{seed}", source, calls)


def _data(random, type, length):
    if type[0] == "f":
        return partly_tiny(random, (random.integers(-16, 16, length) / 4).astype(TYPES[type]))
    limits = np.iinfo(TYPES[type])
    small = random.integers(-3, 4, length)
    wide = random.integers(limits.min, limits.max, length)
    return np.where(random.random(length) < 0.5, small, wide).astype(TYPES[type])
