"""Arithmetic, comparisons and casts, on scalars and on the rows of vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

from xdsl.dialects import arith
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.values.odd_widths import has_odd_width
from vdialects.transforms.importing.values.properties import required
from vdialects.transforms.importing.values.rows import Shape, filled, for_each_lane, of_elements
from vdialects.transforms.importing.values.types import is_memref

# fmt: off
_OPCODES = {
    "addi": o.Add, "subi": o.Sub, "muli": o.Mul,
    "divsi": o.SDiv, "divui": o.UDiv, "remsi": o.SRem, "remui": o.URem,
    "andi": o.And, "ori": o.Or, "xori": o.Xor, "shli": o.Shl, "shrui": o.LShr, "shrsi": o.AShr,
    "minsi": o.SMin, "maxsi": o.SMax, "minui": o.UMin, "maxui": o.UMax,
    "addf": o.FAdd, "subf": o.FSub, "mulf": o.FMul, "divf": o.FDiv, "negf": o.FNeg,
    "minnumf": o.MinNum, "maxnumf": o.MaxNum, "minimumf": o.Minimum, "maximumf": o.Maximum,
    "extsi": o.SExt, "extui": o.ZExt, "trunci": o.Trunc, "extf": o.FExt, "truncf": o.FNarrow,
    "sitofp": o.SIToFP, "uitofp": o.UIToFP, "fptosi": o.FPToSI, "fptoui": o.FPToUI,
}
# Each integer predicate: its opcode, and whether the operands change places.
_INTEGER_PREDICATES = {
    "eq": (o.Eq, False), "ne": (o.Ne, False),
    "slt": (o.SLt, False), "sle": (o.SLe, False), "sgt": (o.SLt, True), "sge": (o.SLe, True),
    "ult": (o.ULt, False), "ule": (o.ULe, False), "ugt": (o.ULt, True), "uge": (o.ULe, True),
}
# A predicate that holds for a NaN is the negation of one that does not.
_NEGATIONS = {
    "ueq": "one", "une": "oeq", "uno": "ord",
    "ugt": "ole", "uge": "olt", "ult": "oge", "ule": "ogt",
}
# fmt: on
_ORDERED_PREDICATES: dict[str, Callable[[SSAValue, SSAValue, frozenset[str]], o.Term]] = {
    "oeq": lambda x, y, flags: o.FEq(x, y, flags=flags),
    "olt": lambda x, y, flags: o.FLt(x, y, flags=flags),
    "ole": lambda x, y, flags: o.FLe(x, y, flags=flags),
    "ogt": lambda x, y, flags: o.FLt(y, x, flags=flags),
    "oge": lambda x, y, flags: o.FLe(y, x, flags=flags),
    "one": lambda x, y, flags: o.Or(o.FLt(x, y, flags=flags), o.FLt(y, x, flags=flags)),
    "ord": lambda x, y, flags: o.And(o.FEq(x, x, flags=flags), o.FEq(y, y, flags=flags)),
}


def flags_of(op: Operation) -> frozenset[str]:
    """The fast-math or overflow flags of an `arith` or `math` op, which have our names."""
    flags = op.properties.get("fastmath") or op.properties.get("overflowFlags")
    if isinstance(flags, arith.IntegerOverflowAttr) and flags.data and has_odd_width(op):
        return frozenset()
    if isinstance(flags, arith.FastMathFlagsAttr | arith.IntegerOverflowAttr):
        return frozenset(flag.value for flag in flags.data)
    return frozenset()


def lower_to_opcode(ctx: Lowering, op: Operation, opcode: o.Opcode) -> SSAValue:
    return ctx.b(opcode(*ctx.all(op.operands), flags=flags_of(op)), ctx.result_kind(op))


@lowers(*(f"arith.{name}" for name in _OPCODES))
def _one_opcode(ctx: Lowering, op: Operation) -> SSAValue:
    if (mode := op.get_attr_or_prop("roundingmode")) not in (None, IntegerAttr(0, 32)):
        raise CompileError(f"floats round to nearest even, not in the mode {mode}")
    opcode, first = _OPCODES[op.name.removeprefix("arith.")], ctx[op.operands[0]]
    is_resize = opcode in (o.SExt, o.ZExt, o.Trunc)
    if is_resize and kind_of(first) is ctx.result_kind(op) and has_odd_width(op):
        return first
    return lower_to_opcode(ctx, op, opcode)


@lowers("arith.constant")
def _constant(ctx: Lowering, op: arith.ConstantOp) -> Value:
    b, shape, kind = ctx.b, Shape.of(op.result.type), ctx.types.scalar(op.result.type)

    def scalar(number: int | float) -> SSAValue:
        return b(number, kind) if kind.is_float else ctx.constant(int(number), kind)

    if isinstance(op.value, IntegerAttr | FloatAttr):
        return scalar(op.value.value.data)
    dense = required(op, "value", DenseIntOrFPElementsAttr).get_values()
    elements = cast(Sequence[int | float], dense)
    if len({*map(kind.encode, elements)}) == 1:
        return filled(b, shape, scalar(elements[0]))
    numbers = dict(zip(shape.positions(None), elements))
    return of_elements(b, shape, kind, lambda at: scalar(numbers[at]))


@lowers("arith.cmpi")
def _compare_integers(ctx: Lowering, op: Operation) -> SSAValue:
    opcode, swaps = _INTEGER_PREDICATES[_predicate(op, arith.CMPI_COMPARISON_OPERATIONS)]
    return ctx.b(opcode(*ctx.all(op.operands)[:: -1 if swaps else 1]))


@lowers("arith.cmpf")
def _compare_floats(ctx: Lowering, op: Operation) -> SSAValue:
    predicate = _predicate(op, arith.CMPF_COMPARISON_OPERATIONS)
    if predicate in ("true", "false"):
        return ctx.b(predicate == "true", ctx.result_kind(op))
    ordered = _ORDERED_PREDICATES[_NEGATIONS.get(predicate, predicate)]
    holds = ctx.b(ordered(ctx[op.operands[0]], ctx[op.operands[1]], flags_of(op)))
    return ctx.b(o.Not(holds)) if predicate in _NEGATIONS else holds


def _predicate(op: Operation, names: Sequence[str]) -> str:
    if not 0 <= (number := required(op, "predicate", IntegerAttr).value.data) < len(names):
        raise CompileError(f"{op.name} has no predicate {number}")
    return names[number]


@lowers("arith.select")
def _select(ctx: Lowering, op: Operation) -> Value | list[Value]:
    condition, taken, other = op.operands
    if not is_memref(taken.type) and not ctx.types.parts(taken.type):
        return ctx.select(ctx[condition], ctx[taken], ctx[other])
    pairs = zip(ctx.flatten([taken]), ctx.flatten([other]))
    return ctx.unflatten(op.result_types, [ctx.select(ctx[condition], *pair) for pair in pairs])


@lowers("arith.index_cast", "arith.index_castui")
def _index_cast(ctx: Lowering, op: Operation) -> SSAValue:
    signed = op.name == "arith.index_cast"
    return ctx.b.resize(ctx[op.operands[0]], ctx.result_kind(op).bits, signed=signed)


@lowers("arith.bitcast")
def _bitcast(ctx: Lowering, op: arith.BitcastOp) -> SSAValue:
    value, kind = ctx[op.input], ctx.result_kind(op)
    return value if kind_of(value) is kind else ctx.b(o.Bitcast(value), kind)


@lowers("arith.floordivsi", "arith.ceildivsi", "arith.ceildivui")
def _rounding_division(ctx: Lowering, op: Operation) -> SSAValue:
    """Divides towards zero, then moves an inexact quotient that went the wrong way."""
    b, (x, y), bits = ctx.b, ctx.all(op.operands), ctx.result_kind(op).bits
    quotient = b((o.UDiv if op.name == "arith.ceildivui" else o.SDiv)(x, y))
    moves = b(o.Ne(o.Mul(quotient, y), x))
    if op.name == "arith.floordivsi":
        moves = b(o.And(moves, o.SLt(o.Xor(x, y), 0)))
    elif op.name == "arith.ceildivsi":
        moves = b(o.And(moves, o.SLe(0, o.Xor(x, y))))
    return b(o.Add(quotient, b.resize(moves, bits, signed=op.name == "arith.floordivsi")))


@lowers("arith.addui_extended")
def _add_with_carry(ctx: Lowering, op: Operation) -> list[SSAValue]:
    x, y = ctx.all(op.operands)
    total = ctx.b(o.Add(x, y))
    return [total, ctx.b(o.ULt(total, x))]


@lowers("arith.mulsi_extended", "arith.mului_extended")
def _full_product(ctx: Lowering, op: Operation) -> list[SSAValue]:
    high = o.SMulHigh if op.name == "arith.mulsi_extended" else o.UMulHigh
    return [ctx.b(opcode(*ctx.all(op.operands))) for opcode in (o.Mul, high)]


@lowers("arith.remf")
def _float_remainder(ctx: Lowering, op: Operation) -> SSAValue:
    return call_libm(ctx, "fmod", ctx.all(op.operands))


def call_libm(ctx: Lowering, name: str, arguments: Sequence[SSAValue]) -> SSAValue:
    """`name` is that of the function for `double`. A vector makes a call for each lane."""
    b, kind = ctx.b, kind_of(arguments[0])
    if not kind.is_float:
        raise CompileError(f"{name} is supported on floats only")
    if kind.is_half:
        wide = [b(o.FExt(argument), kind.with_bits(32)) for argument in arguments]
        return b(o.FNarrow(call_libm(ctx, name, wide)), kind)
    if not kind.is_vector:
        return ctx.call_library(name + "f" * (kind.bits == 32), arguments, kind).results[0]

    def step(done: SSAValue, lane: SSAValue, elements: list[SSAValue]) -> SSAValue:
        return b(o.Insert(done, call_libm(ctx, name, elements), lane))

    return for_each_lane(b, arguments, b(0, kind), step, ctx.types.index)


def convert(b: Builder, value: SSAValue, wanted: Kind, *, signed: bool = True) -> SSAValue:
    """The same number in another type."""
    kind = kind_of(value)
    if kind is wanted or (kind.is_integer and wanted.is_integer):
        return b.resize(value, wanted.bits, signed=signed)
    if kind.is_integer:
        return b((o.SIToFP if signed else o.UIToFP)(value), wanted)
    if wanted.is_integer:
        return b((o.FPToSI if signed else o.FPToUI)(value), wanted)
    if kind.is_half and wanted.is_half:
        return b(o.FNarrow(b(o.FExt(value), kind.with_bits(32))), wanted)
    return b((o.FExt if wanted.bits > kind.bits else o.FNarrow)(value), wanted)
