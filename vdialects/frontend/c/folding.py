"""Computes opcodes on constants, which are signed bit patterns as in `vloop.const`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.wide_kinds import divide, exactly, is_finite, nearest


def quotient(a: int, b: int) -> int:
    """Division that rounds to zero."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _same(value: float) -> float:
    return value


# A double holds the result for two floats closely enough that rounding it again is exact.
_RULES: dict[Opcode, Callable[..., Any]] = {
    **dict.fromkeys((op.Add, op.FAdd, op.PtrAdd), operator.add),
    **dict.fromkeys((op.Sub, op.FSub), operator.sub),
    **dict.fromkeys((op.Mul, op.FMul), operator.mul),
    **dict.fromkeys((op.SDiv, op.UDiv), quotient),
    **dict.fromkeys((op.SRem, op.URem), lambda a, b: a - b * quotient(a, b)),
    **dict.fromkeys((op.LShr, op.AShr), operator.rshift),
    **dict.fromkeys((op.Eq, op.FEq), operator.eq),
    **dict.fromkeys((op.SLt, op.ULt, op.FLt), operator.lt),
    **dict.fromkeys((op.SLe, op.ULe, op.FLe), operator.le),
    **dict.fromkeys((op.SExt, op.ZExt, op.Trunc, op.FExt, op.FNarrow), _same),
    op.Abs: abs,
    op.Ne: operator.ne,
    op.And: operator.and_,
    op.Or: operator.or_,
    op.Xor: operator.xor,
    op.Shl: operator.lshift,
    op.Ctpop: int.bit_count,
    op.FDiv: divide,
    op.Sqrt: lambda a: math.sqrt(a) if a >= 0 else math.nan,
}


def fold(opcode: Opcode, result: Kind, source: Kind, patterns: Sequence[int]) -> int | None:
    """The result for inputs of kind `source`; None if it is undefined or has no rule."""
    if opcode is op.Bitcast:
        return patterns[0]
    if opcode in (op.FNeg, op.FAbs, op.CopySign):
        signs = {op.FNeg: ~patterns[0], op.FAbs: 0}.get(opcode, patterns[-1])
        return result.signed(patterns[0] & (sign := 1 << source.bits - 1) - 1 | signs & sign)
    read = source.unsigned if opcode.reads_as == "unsigned" else source.decode
    inputs = [read(pattern) for pattern in patterns]
    first = inputs[0]
    if opcode in (op.Shl, op.LShr, op.AShr) and not 0 <= inputs[1] < source.bits:
        return None
    if opcode.effect is op.Effect.TRAPS and inputs[1] == 0:
        return None
    if opcode in (op.SIToFP, op.UIToFP):
        return nearest(first, result)
    if opcode in (op.FPToSI, op.FPToUI):
        wrap = result.signed if opcode is op.FPToSI else result.unsigned
        fits = is_finite(first) and wrap(int(first)) == int(first)
        return result.encode(int(first)) if fits else None
    if opcode is op.Ctlz:
        return source.bits - int(first).bit_length()
    if opcode is op.Cttz:
        return (int(first) & -int(first)).bit_length() - 1 if first else source.bits
    if opcode in (op.SMulHigh, op.UMulHigh):
        return result.encode(int(first * inputs[1]) >> source.bits)
    if opcode not in _RULES:
        return None
    is_exact = source.bits > 64 and result.is_float
    rule = _RULES[opcode]
    value: Any = exactly(rule, *inputs) if is_exact and len(inputs) == 2 else rule(*inputs)
    # The sign of a new NaN depends on the host, and the output must not.
    value = math.nan if value != value else value
    return nearest(value, result) if is_exact else result.encode(value)
