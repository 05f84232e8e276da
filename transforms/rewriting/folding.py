"""Computes ops whose inputs are all constants."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of


def _quotient(a: int, b: int) -> int | None:
    return None if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _remainder(a: int, b: int) -> int | None:
    return None if b == 0 else abs(a) % abs(b) * (-1 if a < 0 else 1)


def _same(a: Any) -> Any:
    return a


def _exact_float(a: int) -> float | None:
    """Going through a double would round a wider integer twice."""
    return float(a) if abs(a) <= 1 << 53 else None


def _truncated(a: float) -> int | None:
    return int(a) if math.isfinite(a) else None


# fmt: off
_ON_INTEGERS: dict[o.Opcode, Callable[..., Any]] = {
    o.Add: operator.add, o.Sub: operator.sub, o.Mul: operator.mul,
    o.SDiv: _quotient, o.UDiv: _quotient, o.SRem: _remainder, o.URem: _remainder,
    o.And: operator.and_, o.Or: operator.or_, o.Xor: operator.xor,
    o.Shl: operator.lshift, o.LShr: operator.rshift, o.AShr: operator.rshift,
    o.SMin: min, o.UMin: min, o.SMax: max, o.UMax: max, o.Abs: abs, o.Ctpop: int.bit_count,
    o.Eq: operator.eq, o.Ne: operator.ne,
    o.SLt: operator.lt, o.ULt: operator.lt, o.SLe: operator.le, o.ULe: operator.le,
    o.SExt: _same, o.ZExt: _same, o.Trunc: _same,
}
# Rounding a double sum, product or quotient to f32 gives the f32 result exactly.
_FUNCTIONS: dict[o.Opcode, Callable[..., Any]] = {
    **_ON_INTEGERS,
    o.FEq: operator.eq, o.FLt: operator.lt, o.FLe: operator.le,
    o.FAdd: operator.add, o.FSub: operator.sub, o.FMul: operator.mul,
    o.FDiv: lambda a, b: a / b if b else None, o.FNeg: operator.neg, o.FAbs: abs,
    o.FExt: _same, o.FNarrow: _same,
    o.SIToFP: _exact_float, o.UIToFP: _exact_float, o.FPToSI: _truncated, o.FPToUI: _truncated,
    o.Bitcast: _same,
}
# fmt: on


FOLDED = tuple(_FUNCTIONS)
FOLDED_ON_INTEGERS = tuple(_ON_INTEGERS)


def fold(op: Primitive) -> int | None:
    """The bit pattern of each element of the result, if it is known."""
    if op.opcode not in _FUNCTIONS:
        return None
    patterns: list[int] = []
    for value in op.inputs:
        if (pattern := constant_of(value)) is None:
            return None
        patterns.append(pattern)
    return None if op.has_passthrough or "strict" in op.flags else compute(op, patterns)


def compute(op: Primitive, patterns: Sequence[int]) -> int | None:
    """One element of the result of an op that folds, unless it is poison or undefined."""
    if op.opcode is o.Bitcast:
        return patterns[0]
    source = kind_of(op.operands[0])
    if op.opcode in (o.Shl, o.LShr, o.AShr) and not 0 <= patterns[1] < source.bits:
        return None
    read = source.unsigned if op.opcode.reads_as == "unsigned" else source.decode
    result = _FUNCTIONS[op.opcode](*map(read, patterns))
    return None if result is None else op.kind.encode(result)


def identity_of(combiner: o.Opcode, kind: Kind) -> int:
    """The bit pattern that `combiner` ignores."""
    lowest = 1 << kind.bits - 1
    numbers = {o.And: -1, o.UMin: -1, o.SMin: lowest - 1, o.SMax: lowest, o.FAdd: -0.0}
    numbers |= {o.MinNum: math.nan, o.MaxNum: math.nan, o.Minimum: math.inf, o.Maximum: -math.inf}
    numbers |= {o.Mul: 1, o.FMul: 1.0}
    return kind.encode(numbers.get(combiner, 0))
