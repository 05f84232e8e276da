"""What each lanewise opcode does to one lane. Scalars, vectors and reductions all use this."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter import floats
from vdialects.interpreter.values import (
    Lane,
    Poison,
    Trap,
    defined,
    from_bits,
    rounded,
    to_bits,
)

LaneFunction = Callable[..., Lane]


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _clamped(number: int, bits: int) -> int:
    return max(-(1 << bits - 1), min(number, (1 << bits - 1) - 1))


def _rounded_up(number: int, count: int) -> int:
    return number + (1 << count >> 1) >> count


def _rounded_away(number: int, count: int) -> int:
    return _rounded_up(abs(number), count) * (-1 if number < 0 else 1)


def _paired(subtracts: bool, rounds: bool, bits: int) -> LaneFunction:
    shift, sign = _rounded_up if rounds else operator.rshift, -1 if subtracts else 1
    return lambda a, b, c, d: _clamped(shift(a * b + sign * c * d, bits - 1), bits)


# On whole numbers, read as the opcode says. The result is then wrapped to its type.
_INTEGER: dict[Opcode, LaneFunction] = {
    o.Add: operator.add,
    o.Sub: operator.sub,
    o.Mul: operator.mul,
    o.PtrAdd: operator.add,
    o.SDiv: _quotient,
    o.UDiv: operator.floordiv,
    o.SRem: lambda a, b: a - _quotient(a, b) * b,
    o.URem: operator.mod,
    o.And: operator.and_,
    o.Or: operator.or_,
    o.Xor: operator.xor,
    o.Shl: operator.lshift,
    o.LShr: operator.rshift,
    o.AShr: operator.rshift,
    o.SMin: min,
    o.SMax: max,
    o.UMin: min,
    o.UMax: max,
    o.Abs: abs,
    o.SAbd: lambda a, b: abs(a - b),
    o.UAbd: lambda a, b: abs(a - b),
    o.SAvg: lambda a, b: a + b >> 1,
    o.UAvg: lambda a, b: a + b >> 1,
    o.SAvgUp: lambda a, b: a + b + 1 >> 1,
    o.UAvgUp: lambda a, b: a + b + 1 >> 1,
    o.SSubHalf: lambda a, b: a - b >> 1,
    o.AShrRound: _rounded_up,
    o.LShrRound: _rounded_up,
    o.AShrRoundAway: _rounded_away,
    o.Ctpop: int.bit_count,
    o.Eq: operator.eq,
    o.Ne: operator.ne,
    o.SLt: operator.lt,
    o.SLe: operator.le,
    o.ULt: operator.lt,
    o.ULe: operator.le,
    o.SExt: operator.pos,
    o.ZExt: operator.pos,
    o.Trunc: operator.pos,
}
_INTEGER_OF_WIDTH: dict[Opcode, Callable[[int], LaneFunction]] = {
    o.SMulHigh: lambda bits: lambda a, b: a * b >> bits,
    o.UMulHigh: lambda bits: lambda a, b: a * b >> bits,
    o.SAddSat: lambda bits: lambda a, b: _clamped(a + b, bits),
    o.SSubSat: lambda bits: lambda a, b: _clamped(a - b, bits),
    o.SMulFixed: lambda bits: lambda a, b: _clamped(a * b >> bits - 1, bits),
    o.SMulHighRound: lambda bits: lambda a, b: _rounded_up(a * b, bits),
    o.SMulFixedRound: lambda bits: lambda a, b: _clamped(_rounded_up(a * b, bits - 1), bits),
    o.SMulFixedWrap: lambda bits: lambda a, b: a * b >> bits - 1,
    o.SMulFixedRoundWrap: lambda bits: lambda a, b: _rounded_up(a * b, bits - 1),
    **{opcode: partial(_paired, *form) for form, opcode in o.PAIRED_PRODUCTS.items()},
    o.SShlSat: lambda bits: lambda a, b: _clamped(a << b, bits),
    o.UShlSat: lambda bits: lambda a, b: min(a << b, (1 << bits) - 1),
    o.SNarrowSat: lambda bits: lambda a: _clamped(a, bits),
    o.UNarrowSat: lambda bits: lambda a: min(a, (1 << bits) - 1),
    o.SUNarrowSat: lambda bits: lambda a: max(0, min(a, (1 << bits) - 1)),
    o.UAddSat: lambda bits: lambda a, b: min(a + b, (1 << bits) - 1),
    o.USubSat: lambda bits: lambda a, b: max(a - b, 0),
    o.Ctlz: lambda bits: lambda a: bits - a.bit_length(),
    o.Cttz: lambda bits: lambda a: (a & -a).bit_length() - 1 if a else bits,
}
# On doubles, which are precise enough that rounding the result again is exact.
_ROUNDED_FLOAT: dict[Opcode, LaneFunction] = {
    o.FAdd: operator.add,
    o.FSub: operator.sub,
    o.FMul: operator.mul,
    o.FDiv: floats.divide,
    o.Sqrt: floats.square_root,
    o.FNarrow: operator.pos,
}
_EXACT_FLOAT: dict[Opcode, LaneFunction] = {
    o.FNeg: operator.neg,
    o.FAbs: abs,
    o.CopySign: math.copysign,
    o.MinNum: floats.min_number,
    o.MaxNum: floats.max_number,
    o.Minimum: floats.minimum,
    o.Maximum: floats.maximum,
    o.Floor: floats.floor,
    o.Ceil: floats.ceil,
    o.FTrunc: floats.truncate,
    o.Round: floats.round_away,
    o.RoundEven: floats.round_even,
    o.Rint: floats.round_even,
    o.FExt: operator.pos,
    o.FEq: lambda a, b: int(a == b),
    o.FLt: lambda a, b: int(a < b),
    o.FLe: lambda a, b: int(a <= b),
}


def lane_function(op: Primitive, opcode: Opcode) -> LaneFunction:
    """`opcode` at the types and with the flags of `op`, on lanes that may be poison."""
    source, result = kind_of(op.inputs[0]), op.kind
    if opcode is o.Select:
        return _select
    if opcode is o.Bitcast:
        return lambda a: a if type(a) is Poison else from_bits(to_bits(a, source), result)
    if "freezes" in op.flags:
        junk = result.unsigned(0x5BAD_C0DE_7E57_AB1D)
        return lambda a, b: (junk if type(a) is Poison else a) ^ (junk if type(b) is Poison else b)
    function = _spreading_poison(_on_numbers(op, opcode, source, result), opcode.signature.arity)
    if opcode.effect is o.Effect.TRAPS:
        return _division(function, result, opcode.reads_as == "signed")
    if opcode in (o.And, o.Or) and result.bits == 1:
        decisive = int(opcode is o.Or)
        return lambda a, b: decisive if a == decisive or b == decisive else function(a, b)
    return function


def _select(condition: Lane, a: Lane, b: Lane) -> Lane:
    return condition.spread() if type(condition) is Poison else a if condition else b


def _spreading_poison(function: LaneFunction, arity: int) -> LaneFunction:
    def binary(a: Lane, b: Lane) -> Lane:
        if type(a) is Poison:
            return a.spread()
        return b.spread() if type(b) is Poison else function(a, b)

    def general(*lanes: Lane) -> Lane:
        for lane in lanes:
            if type(lane) is Poison:
                return lane.spread()
        return function(*lanes)

    return binary if arity == 2 else general


def _division(divide: LaneFunction, kind: Kind, is_signed: bool) -> LaneFunction:
    minus_one, lowest = kind.unsigned(-1), 1 << kind.bits - 1

    def checked(a: Lane, b: Lane) -> Lane:
        if defined(b, "divides by") == 0:
            raise Trap("divides by zero")
        if is_signed and b == minus_one and defined(a, "divides, by -1,") == lowest:
            raise Trap(f"divides the lowest {kind.element} by -1")
        return divide(a, b)

    return checked


def _on_numbers(op: Primitive, opcode: Opcode, source: Kind, result: Kind) -> LaneFunction:
    if opcode in _EXACT_FLOAT:
        return _EXACT_FLOAT[opcode]
    if (function := _ROUNDED_FLOAT.get(opcode)) is not None:
        return function if result.bits == 64 else lambda *lanes: rounded(function(*lanes), result)
    if opcode is o.Fma:
        return lambda a, b, c: floats.fma(a, b, c, result)
    if opcode is o.SIToFP:
        return lambda a: floats.nearest(source.signed(a), 1, result)
    if opcode is o.UIToFP:
        return lambda a: floats.nearest(a, 1, result)
    if opcode in (o.FPToSI, o.FPToUI):
        return _to_integer(op, result.signed if opcode is o.FPToSI else result.unsigned)
    if opcode in (o.FPToSISat, o.FPToUISat):
        end = 1 << result.bits - (is_signed := opcode is o.FPToSISat)
        return lambda a: result.unsigned(
            int(max(min(a, end - 1), -end * is_signed)) if a == a else 0
        )
    return _on_integers(op, opcode, source, result)


def _to_integer(op: Primitive, wrap: Callable[[int], int]) -> LaneFunction:
    ones = op.kind.unsigned(-1)

    def convert(a: float) -> Lane:
        fits = math.isfinite(a) and wrap(int(a)) == int(a)
        return int(a) & ones if fits else Poison(op, f"{a} is out of range")

    return convert


def _on_integers(op: Primitive, opcode: Opcode, source: Kind, result: Kind) -> LaneFunction:
    exact = _INTEGER.get(opcode) or _INTEGER_OF_WIDTH[opcode](result.bits)
    ones, sign, result_sign = result.unsigned(-1), 1 << source.bits - 1, 1 << result.bits - 1

    def signed_unary(a: int) -> int:
        return exact((a ^ sign) - sign)

    def signed_binary(a: int, b: int) -> int:
        return exact((a ^ sign) - sign, b if is_shift else (b ^ sign) - sign)

    if opcode in o.PAIRED_PRODUCTS.values():
        return lambda *lanes: exact(*map(source.signed, lanes)) & ones
    is_shift, is_unary = opcode in o.SHIFTS, opcode.signature.arity == 1
    signed: LaneFunction = signed_unary if is_unary else signed_binary
    whole = signed if opcode.reads_as == "signed" else exact
    nsw, nuw, fits = (flag in op.flags for flag in ("nsw", "nuw", "fits"))

    def has_room(a: int, count: int) -> bool:
        from_lowest = a ^ sign if opcode.reads_as == "signed" else a
        return from_lowest + (1 << count >> 1) <= ones

    def checked(*lanes: Any) -> Lane:
        if is_shift and lanes[1] >= source.bits:
            return Poison(op, f"it shifts by {lanes[1]}")
        if fits and not has_room(*lanes):
            return Poison(op, "its sum overflows despite fits")
        if nsw and not -result_sign <= signed(*lanes) < result_sign:
            return Poison(op, "it wraps despite nsw")
        if nuw and not 0 <= exact(*lanes) <= ones:
            return Poison(op, "it wraps despite nuw")
        return whole(*lanes) & ones

    if is_shift or nsw or nuw:
        return checked
    return (lambda a: whole(a) & ones) if is_unary else lambda a, b: whole(a, b) & ones
