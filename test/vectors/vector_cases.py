"""Writes a function for any `svec` op at any type, with data for which it is defined.

    python test/vectors/vector_cases.py TARGET LANES... [-o OPCODE...] [-e ELEMENT...] [--print]

runs each of them at each of those lanes, such as 5 or [4].
"""

import argparse
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from harness import Call, check_at_each_vscale

from vdialects.dialects import opcodes as o
from vdialects.dialects import svec
from vdialects.dialects.kinds import (
    bf16,
    f16,
    f32,
    f64,
    fixed,
    i1,
    i8,
    i16,
    i32,
    i64,
    pointer,
    scalable,
)
from vdialects.interpreter.arguments import BF16_BITS
from vdialects.transforms.target.registry import load_target

ELEMENTS = {
    "i1": i1,
    "i8": i8,
    "i16": i16,
    "i32": i32,
    "i64": i64,
    "f16": f16,
    "bf16": bf16,
    "f32": f32,
    "f64": f64,
    "ptr": None,
}
LONG_VSCALE = {"sve": 4, "rvv": 8}


def parse_lanes(text):
    return scalable(int(text[1:-1])) if text.startswith("[") else fixed(int(text))


@dataclass
class Case:
    """A function under construction. Each input and each result has an array of its own."""

    name: str
    kind: object
    word: object
    vscales: tuple
    random: np.random.Generator
    is_thorough: bool
    lines: list = field(default_factory=list)
    parameters: list = field(default_factory=list)
    arguments: list = field(default_factory=list)
    shared: dict = field(default_factory=dict)
    """The inputs and constants so far, which the next opcode may use again."""
    taken: Counter = field(default_factory=Counter)

    def add(self, opcode):
        self.taken.clear()
        return WRITERS[opcode](self, opcode) is not False

    def some(self, variants):
        """One of them at random, which keeps the function small, unless it is to have all."""
        return variants if self.is_thorough else [variants[self.random.integers(len(variants))]]

    def once(self, key, make):
        return self.shared.get(key) or self.shared.setdefault(key, make())

    @property
    def lanes(self):
        return self.kind.lanes

    @property
    def fewest(self):
        return self.lanes.at(self.vscales[0])

    @property
    def most(self):
        return self.lanes.at(self.vscales[-1])

    def op(self, text, kind=None):
        if kind is None:
            return self.lines.append(text)
        self.lines.append(f"%v{len(self.lines)} = {text} : {kind.type}")
        return f"%v{len(self.lines) - 1}"

    def const(self, number, kind=None):
        return self.once(
            (number, kind), lambda: self.op(f"vloop.const {number}", kind or self.word)
        )

    def argument(self, value, kind=None):
        self.parameters.append(
            f"%a{len(self.parameters)}: {(kind or pointer(self.word.bits)).type}"
        )
        self.arguments.append(value)
        return f"%a{len(self.parameters) - 1}"

    def data(self, kind, count, between=None):
        dtype = np.dtype(f"{'f' if kind.is_float else 'i'}{kind.element_bytes}")
        if kind.is_float:
            least = 2.0**-126 if kind.truncated else float(np.finfo(dtype).tiny)
            tiny = [least / 4, -least / 2, least**0.5 / 4]
            edges = [] if between else [0.0, -0.0, 0.5, -2.5, np.inf, np.nan, *tiny]
            values = self.random.uniform(*between or (-99, 99), count)
        else:
            top = 2 if kind.bits == 1 else 1 << kind.bits - 1
            low, high = between or (0 if kind.bits == 1 else -top, top)
            edges = [low, high - 1, *(n for n in (0, 1, -1) if low <= n < high)]
            values = self.random.integers(low, high, count)
        if edges:
            rare = self.random.random(count) < (0.15 if kind.is_float else 0.3)
            values = np.where(rare, self.random.choice(edges, count), values)
        if kind.truncated:
            return np.array([kind.encode(float(value)) for value in values], "i2").view(BF16_BITS)
        return values.astype(dtype)

    def memory(self, kind, count):
        return self.argument(self.data(kind, count))

    def given(self, kind=None, between=None, values=None):
        """A value that the compiler knows nothing about."""
        kind = kind or self.kind
        if values is None:
            self.taken[kind, between] += 1
            key = kind, between, self.taken[kind, between]
            return self.once(key, lambda: self._loaded(kind, between, None))
        return self._loaded(kind, between, values)

    def _loaded(self, kind, between, values):
        count = kind.lanes.at(self.vscales[-1]) if kind.lanes else 1
        address = self.argument(self.data(kind, count, between) if values is None else values)
        dialect = "svec" if kind.is_vector else "vloop"
        loaded = self.op(f"{dialect}.load {address}", kind.with_bits(max(kind.bits, 8)))
        return self.op(f"{dialect}.trunc {loaded}", kind) if kind.bits == 1 else loaded

    def keep(self, text, kind=None, mask=None):
        """Stores a result, or the lanes of it that are defined."""
        kind = kind or self.kind
        value, dialect = self.op(text, kind), "svec" if kind.is_vector else "vloop"
        if kind.bits == 1:
            value = self.op(f"{dialect}.zext {value}", kind.with_bits(8))
        address = self.memory(kind, kind.lanes.at(self.vscales[-1]) if kind.lanes else 1)
        self.op(f"{dialect}.store {value}, {address}{f' mask {mask}' if mask else ''}")
        return value

    def mask(self):
        return self.once("mask", lambda: self._loaded(self.kind.condition, None, None))

    def each_way(self, text, kind=None, options=""):
        """Without a mask, and under one with a pass-through value."""
        kind = kind or self.kind
        self.keep(f"{text} {options}", kind)
        old = self.once(("old", kind), lambda: self._loaded(kind, None, None))
        self.keep(f"{text} mask {self.mask()} else {old} {options}", kind)

    def lane_numbers(self, end):
        """Constants and a variable below `end`."""
        known = [self.const(n) for n in sorted({0, end // 2, end - 1})]
        return [*known, self.given(self.word, (end // 3, end))]

    def first_lanes(self, count, kind):
        return self.op(f"svec.lane_mask {self.const(0)}, {count}", kind.condition)

    @property
    def source(self):
        header = f"func.func @{self.name}({', '.join(self.parameters)}) {{"
        return "\n  ".join([header, *self.lines, "func.return"]) + "\n}\n"


WRITERS = {}


def writes(*opcodes):
    """The function gives False if the op does not exist at the case's type."""
    return lambda function: WRITERS.update(dict.fromkeys(opcodes, function))


def _bounds(opcode, kind, place):
    if opcode in o.SHIFTS and place:
        return 0, kind.bits
    if opcode in (o.SDiv, o.UDiv, o.SRem, o.URem):
        return (place, place + 1) if kind.bits == 1 else (1, 100) if place else None
    if opcode in (o.FPToSI, o.FPToUI):
        return (-99, 99) if opcode is o.FPToSI else (0, 200)
    return (-9, 9) if opcode is o.CopySign and place else None


@writes(*(opcode for opcode in svec.PRIMITIVES if opcode.signature.lanewise))
def _lanewise(c, opcode):
    signature, inputs = opcode.signature, [c.kind] * opcode.signature.arity
    inputs[0] = c.kind.condition if opcode is o.Select else inputs[0]
    inputs[-1] = c.kind.as_integer if opcode is o.PtrAdd else inputs[-1]
    others = (each or pointer(c.word.bits) for each in ELEMENTS.values())
    results = [
        kind for each in others if not signature.check(*inputs, kind := each.with_lanes(c.lanes))
    ]
    if not results:
        return False
    values = [c.given(kind, _bounds(opcode, kind, place)) for place, kind in enumerate(inputs)]
    for result in c.some(results):
        if opcode in (o.FPToSI, o.FPToUI) and result.bits == 1:
            bounds = (-1.9, 0.9) if opcode is o.FPToSI else (0, 1.9)
            c.each_way(f"svec.{opcode} {c.given(between=bounds)}", result)
        else:
            c.each_way(f"svec.{opcode} {', '.join(values)}", result)


@writes(*o.COMBINERS)
def _reduction(c, opcode):
    element = c.kind.element
    if opcode.signature.check(element, c.kind, element):
        return False
    between = (-99, 99) if o.COMBINERS[opcode] is o.FAdd else None
    text = f"svec.{opcode} {c.given(element, between)}, {c.given(between=between)}"
    c.keep(text, element)
    c.keep(f"{text} mask {c.mask()}", element)


@writes(o.SDot, o.UDot, o.USDot)
def _dot(c, opcode):
    if not c.kind.is_integer or c.kind.bits == 64:
        return False
    factors, mask = f"{c.given()}, {c.given()}", c.mask()
    for ratio in c.some((2, 4)):
        wide = c.kind.with_bits(min(max(ratio * c.kind.bits, 8), 64))
        c.keep(f"svec.{opcode} {c.given(wide.element)}, {factors} mask {mask}", wide.element)
        if c.lanes.minimum % ratio == 0:
            wide = wide.with_lanes(c.lanes.half if ratio == 2 else c.lanes.half.half)
        sums = c.op(
            f"svec.{opcode} {c.given(wide)}, {factors}{f' mask {mask}' * (ratio == 4)}", wide
        )
        c.keep(f"svec.reduce_add {c.const(0, wide.element)}, {sums}", wide.element)


def _whole_numbers(c, kind):
    """For floats, such that no sum of their products rounds."""
    if kind.is_integer:
        return c.given(kind)
    values = c.random.integers(1, 10, kind.lanes.at(c.vscales[-1]) if kind.lanes else 1)
    bits = [kind.encode(float(value)) for value in values * c.random.choice([-1, 1], len(values))]
    data = np.array(bits, f"i{kind.element_bytes}")
    return c.given(
        kind, values=data.view(BF16_BITS if kind.truncated else f"f{kind.element_bytes}")
    )


@writes(o.FDot)
def _float_dot(c, opcode):
    if not c.kind.is_float or c.kind.bits == 64:
        return False
    wide = c.kind.with_bits(2 * c.kind.bits)
    wide = wide.with_lanes(c.lanes if c.lanes.minimum % 2 else c.lanes.half)
    inputs = ", ".join(_whole_numbers(c, kind) for kind in (wide, c.kind, c.kind))
    sums = c.op(f"svec.fdot {inputs} mask {c.mask()}", wide)
    c.keep(f"svec.reduce_fadd {c.const(0.0, wide.element)}, {sums} [reassoc]", wide.element)


@writes(*o.MATRIX_OPS)
def _matrix(c, opcode):
    """The case's type is that of the sum."""
    category, least = ("f", 32) if opcode is o.FMma else ("i", 16)
    if c.kind.category != category or c.kind.bits < least:
        return False
    tiles = [(1, 1), (2, 1), (1, 2), (2, 2)]
    for rows, columns in c.some([it for it in tiles if c.lanes.minimum % (it[0] * it[1]) == 0]):
        narrow = c.kind.with_bits(c.kind.bits // 2)
        factors = (narrow.with_lanes(c.lanes.times(2 // each)) for each in (columns, rows))
        inputs = ", ".join(_whole_numbers(c, kind) for kind in (c.kind, *factors))
        c.keep(f"svec.{opcode} {inputs} rows({rows}) columns({columns})")


@writes(o.Undef)
def _undef(c, opcode):
    mask = c.mask()
    c.keep(f"svec.select {mask}, {c.given()}, {c.op('svec.undef', c.kind)}", mask=mask)


@writes(o.VScale, o.ChooseCount)
def _scalar(c, opcode):
    if not c.kind.is_integer or c.kind.bits < 16:
        return False
    count = f" {c.given(c.kind.element, (0, 2))} lanes(2)" if opcode is o.ChooseCount else ""
    c.keep(f"svec.{opcode}{count}", c.kind.element)


@writes(o.Splat, o.Step, o.SlideIn)
def _making(c, opcode):
    if opcode is o.Step:
        return c.kind.is_integer and c.each_way("svec.step")
    vector = f"{c.given()}, " if opcode is o.SlideIn else ""
    c.each_way(f"svec.{opcode} {vector}{c.given(c.kind.element)}")


@writes(o.LaneMask)
def _lane_mask(c, opcode):
    if not c.kind.is_integer:
        return False
    element = c.kind.element
    for first, end in c.some([(0, c.most // 2), (3, c.fewest + 1), (-3, -1), (5, 2), (0, -1)]):
        bounds = [
            np.array([element.unsigned(n)], f"u{element.element_bytes}") for n in (first, end)
        ]
        first, end = (c.given(element, values=bound) for bound in bounds)
        c.keep(f"svec.lane_mask {first}, {end}", c.kind.condition)


@writes(o.AnyLane, o.CountLanes, o.FirstLane, o.BreakBefore, o.BreakAfter)
def _on_a_mask(c, opcode):
    if not c.kind.is_mask:
        return False
    for lanes in ([], [c.fewest - 1], [c.fewest // 3, c.most - 1], range(c.most)):
        mask = c.given(values=np.isin(np.arange(c.most), lanes).astype("i1"))
        if opcode in (o.BreakBefore, o.BreakAfter):
            c.each_way(f"svec.{opcode} {mask}")
        elif opcode is o.FirstLane:
            first = c.op(f"svec.first_lane {mask}", i64)
            c.keep(f"vloop.umin {first}, {c.const(c.fewest, i64)}", i64)
        else:
            for result in (i1,) if opcode is o.AnyLane else (i1, i8, i64):
                c.keep(f"svec.{opcode} {mask}", result)


@writes(o.Extract, o.Insert, o.Splice)
def _at_a_lane(c, opcode):
    vector, other = c.given(), c.given(c.kind if opcode is o.Splice else c.kind.element)
    count = c.op(f"vloop.mul {c.op('svec.vscale', c.word)}, {c.const(c.lanes.minimum)}", c.word)
    last = [c.op(f"vloop.add {count}, {c.const(-1)}", c.word)] * c.lanes.scalable
    for lane in c.some([*c.lane_numbers(c.fewest + (opcode is not o.Extract)), *last]):
        if opcode is o.Extract:
            c.keep(f"svec.extract {vector}, {lane}", c.kind.element)
        else:
            c.keep(f"svec.{opcode} {vector}, {other}, {lane}")


@writes(o.InsertVector, o.ExtractVector)
def _subvector(c, opcode):
    vector = c.given()
    for lanes in c.some([fixed(3), scalable(2), fixed(max(c.lanes.minimum // 2, 1))]):
        kind = c.kind.with_lanes(lanes)
        part = c.given(kind)
        for first in c.some(c.lane_numbers(c.fewest)):
            if opcode is o.InsertVector:
                c.keep(f"svec.insert_vector {vector}, {part}, {first}")
            else:
                defined = c.op(f"svec.lane_mask {first}, {c.const(c.fewest)}", kind.condition)
                c.keep(f"svec.extract_vector {vector}, {first}", kind, defined)


@writes(*o.INTERLEAVINGS, o.Concat, o.Reverse, o.SplitLow, o.SplitHigh)
def _shuffle(c, opcode):
    double = c.kind.with_lanes(c.lanes.times(2))
    inputs = [c.given(double if opcode in (o.SplitLow, o.SplitHigh) else None)]
    inputs += [c.given()] if opcode.signature.arity == 2 else []
    c.keep(f"svec.{opcode} {', '.join(inputs)}", double if opcode is o.Concat else None)


@writes(o.Reinterpret, o.RescaleMask)
def _other_lanes(c, opcode):
    def lanes(count):
        return (scalable if c.lanes.scalable else fixed)(max(count, 1))

    if opcode is o.RescaleMask:
        others = [i1.with_lanes(lanes(c.lanes.minimum * it // 8)) for it in (1, 2, 4, 16, 32, 64)]
    else:
        others = [
            it.with_lanes(lanes(c.kind.minimum_bits // it.bits)) for it in (i8, i16, i32, i64)
        ]
    if not (others := [it for it in others if not opcode.signature.check(c.kind, it)]):
        return False
    for result in c.some(others):
        c.keep(f"svec.{opcode} {c.given()}", result)


@writes(o.PairwiseSum)
def _pairwise_sum(c, opcode):
    if opcode.signature.check(c.kind, c.kind.element):
        return False
    c.keep(f"svec.{opcode} {c.given(between=(-99, 99))}", c.kind.element)


@writes(o.Permute)
def _permute(c, opcode):
    between = (-1, min(c.most + 2, 127)) if c.kind.bits > 1 else None
    c.each_way(f"svec.permute {c.given()}, {c.given(c.kind.as_integer, between)}")


@writes(o.FieldMask, o.Swizzle, o.NegateFields)
def _fields(c, opcode):
    allowed = not opcode.signature.check(*[c.kind] * (opcode.signature.arity + 1))
    sizes = [size for size in (2, 4, 8) if allowed and c.lanes.minimum % size == 0]
    name, limit = ("order", None) if opcode is o.Swizzle else ("picks", 2)
    for size in sizes:
        special = [range(size)[::-1], [size - 1] * size] if name == "order" else []
        first = [1] + [0] * (size - 1)
        for pattern in (*special, first, c.random.integers(0, limit or size, size)):
            options = f"fields({size}) {name}({int(''.join(map(str, pattern)))})"
            c.keep(f"svec.{opcode} {c.given() if opcode.signature.arity else ''} {options}")
    if sizes and opcode is not o.FieldMask:
        whole_records = c.first_lanes(c.const(2), c.kind)
        c.keep(
            f"svec.{opcode} {c.given()} mask {whole_records} else {c.given()} fields(2) {name}(10)"
        )
    return bool(sizes)


@writes(o.CAdd, o.CMul, o.CMla)
def _complex(c, opcode):
    if c.lanes.minimum % 2 or opcode.signature.check(*[c.kind] * (opcode.signature.arity + 1)):
        return False
    text = f"svec.{opcode} {', '.join(c.given() for _ in range(opcode.signature.arity))}"
    for rotation in (90, 270) if opcode is o.CAdd else (0, 90, 180, 270):
        c.keep(f"{text} rotation({rotation})")
    c.keep(f"{text} mask {c.first_lanes(c.const(2), c.kind)} else {c.given()} rotation(90)")


@writes(o.Compress)
def _compress(c, opcode):
    picks = c.mask()
    kept = c.first_lanes(c.op(f"svec.count_lanes {picks}", c.word), c.kind)
    c.keep(f"svec.compress {c.given()}, {picks}", mask=kept)


@writes(o.Expand)
def _expand(c, opcode):
    picks = c.mask()
    c.keep(f"svec.expand {c.given()}, {picks}", mask=picks)


@writes(*o.LOADS, *o.STORES)
def _access(c, opcode):
    if c.kind.bits == 1:
        return False
    narrower = [f"bits(8){' [signed]' * (opcode in o.LOADS)}"] * (
        c.kind.is_integer and c.kind.bits > 8
    )
    size = c.kind.element_bytes
    for variant, options in c.some([*enumerate(["", *narrower, *["align(1)"] * (size > 1)])]):
        for mask in ("", f" mask {c.mask()}"):
            address, place = c.memory(c.kind, 4 * c.most + 256), ""
            middle = c.const((2 * c.most + 128) * size + ("align" in options))
            address = c.op(f"vloop.ptradd {address}, {middle}", pointer(c.word.bits))
            if opcode in (o.StridedLoad, o.StridedStore):
                step = c.given(c.word, values=np.array([2 * size], f"i{c.word.element_bytes}"))
                place = f", {step if mask else c.const(-size)}"
            elif opcode in (o.Gather, o.Scatter):
                index = [i8, i32, i64, i16][(2 * variant + bool(mask)) % 4].with_lanes(c.lanes)
                place, options = (
                    f", {c.given(index, (-100, 100))}",
                    f"scale({size}) {options.removeprefix(f'scale({size}) ')}",
                )
            if opcode in o.STORES:
                c.op(f"svec.{opcode} {c.given()}, {address}{place}{mask} {options}")
            else:
                rest = mask and f"{mask} else {c.given()}"
                c.keep(f"svec.{opcode} {address}{place}{rest} {options}")


@writes(o.GatherAt, o.ScatterAt)
def _at_pointers(c, opcode):
    if c.kind.bits == 1:
        return False
    pointers, offsets = pointer(c.word.bits).with_lanes(c.lanes), c.word.with_lanes(c.lanes)
    places = (c.data(c.word, c.most, (0, 50)) * c.kind.element_bytes).astype(
        f"i{c.word.element_bytes}"
    )
    base = c.op(f"svec.splat {c.memory(c.kind, 50)}", pointers)
    each = c.op(f"svec.ptradd {base}, {c.given(offsets, values=places)}", pointers)
    if opcode is o.GatherAt:
        return c.each_way(f"svec.gather_at {each}")
    return c.op(f"svec.scatter_at {c.given()}, {each} mask {c.mask()}")


@writes(o.LoadField, *o.STORE_FIELDS.values())
def _records(c, opcode):
    if c.kind.bits == 1:
        return False
    if opcode is o.LoadField:
        for fields in c.some((2, 3, 5)):
            address = c.memory(c.kind, fields * c.most)
            c.each_way(f"svec.load_field {address}", options=f"field(1) fields({fields})")
        return None
    values = [c.given() for _ in range(opcode.signature.arity - 1)]
    for mask in ("", f" mask {c.mask()}"):
        c.op(f"svec.{opcode} {', '.join(values)}, {c.memory(c.kind, len(values) * c.most)}{mask}")


@writes(o.LoadMask, o.StoreMask)
def _mask_access(c, opcode):
    if not c.kind.is_mask:
        return False
    address = c.memory(i8, -(-c.most // 8))
    if opcode is o.LoadMask:
        return c.keep(f"svec.load_mask {address}")
    return c.op(f"svec.store_mask {c.given()}, {address}")


@writes(o.LoadFirstFaulting, o.LoadedCount)
def _first_faulting(c, opcode):
    """Only the first lane is sure to be read."""
    if c.kind.bits == 1:
        return False
    text = f"svec.load_first_faulting {c.memory(c.kind, c.most)}"
    if opcode is o.LoadFirstFaulting:
        return c.keep(text, mask=c.first_lanes(c.const(1), c.kind))
    count = c.op(f"svec.loaded_count {c.op(text, c.kind)}", i32)
    last = c.op(f"vloop.add {count}, {c.const(-1, i32)}", i32)
    return c.keep(f"vloop.ult {last}, {c.const(c.most, i32)}", i1)


@writes(*o.FIELD_OPS)
def _in_records(c, opcode):
    """Both lanes of a record are on or off together, since each may read the other."""
    inputs = [c.kind] * opcode.signature.arity
    if c.lanes.minimum % 2 or opcode.signature.check(*inputs, c.kind):
        return False
    options = {o.Swizzle: "fields(2) order(10)", o.NegateFields: "fields(2) picks(1)"}
    options[o.CMulFixed] = "conjugates({}) rounds({})".format(*c.random.integers(2, size=2))
    options = options.get(
        opcode, "fields(2) picks(10)" if opcode is o.FieldMask else "rotation(90)"
    )
    text = f"svec.{opcode} {', '.join(c.given() for _ in inputs)}"
    c.keep(f"{text} {options}")
    if opcode.signature.masked_like is not None:
        pairs = c.given(c.kind.condition, values=np.repeat(c.data(i1, c.most // 2), 2))
        c.keep(f"{text} mask {pairs} else {c.given()} {options}")


def vscales_of(target, vector_bits=None):
    if vector_bits:
        return (vector_bits // load_target(target).vscale_bits,)
    least = load_target(target).vectors.least_vscale
    return tuple(dict.fromkeys((least, least * LONG_VSCALE.get(target, 1))))


def write_case(target, opcodes, element, lanes, vector_bits=None, thorough=False):
    """One function for those of the ops that exist at the type. None if there are none."""
    word = pointer(load_target(target).pointer_bits)
    kind = (ELEMENTS[element] or word).with_lanes(lanes)
    name = f"{'_'.join(dict.fromkeys(map(str, (opcodes[0], opcodes[-1]))))}_{kind}"
    random = np.random.default_rng(zlib.crc32(name.encode()))
    case = Case(name, kind, word.as_integer, vscales_of(target, vector_bits), random, thorough)
    exist = [case.add(opcode) for opcode in opcodes]
    return case if any(exist) else None


def check_cases(target, cases, **options):
    source = "".join(case.source for case in cases)
    calls = [Call(case.name, *case.arguments) for case in cases]
    check_at_each_vscale(source, target, calls, cases[0].vscales, **options)


def _main():
    parser = argparse.ArgumentParser()
    parser.add_argument("target")
    parser.add_argument("lanes", nargs="+", type=parse_lanes)
    parser.add_argument("-o", "--opcodes", nargs="+", default=[each.name for each in WRITERS])
    parser.add_argument("-e", "--elements", nargs="+", default=list(ELEMENTS))
    parser.add_argument("--print", action="store_true")
    given = parser.parse_args()
    cases = [
        case
        for opcode in WRITERS
        if opcode.name in given.opcodes
        for element in given.elements
        for lanes in given.lanes
        if (case := write_case(given.target, [opcode], element, lanes, thorough=True))
    ]
    if given.print:
        print("".join(case.source for case in cases))
    else:
        check_cases(given.target, cases)
        print(f"{len(cases)} functions agree with the interpreter")


if __name__ == "__main__":
    _main()
