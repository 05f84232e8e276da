"""The meaning of the ops whose lanes form records: swizzles and complex arithmetic."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import pattern_of, record_size
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.arithmetic import lane_function
from vdialects.interpreter.machine import Scope
from vdialects.interpreter.values import Lane, Poison, Value

RecordFunction = Callable[..., list[Lane]]
"""Takes one record of each input."""


def _negation(op: Primitive) -> Callable[[Lane], Lane]:
    if op.kind.is_float:
        return lane_function(op, o.FNeg)
    subtract = lane_function(op, o.Sub)
    return lambda lane: subtract(0, lane)


def _rotation(op: Primitive) -> Callable[[list[Lane]], list[Lane]]:
    negate = _negation(op)

    def rotate(number: list[Lane]) -> list[Lane]:
        for _ in range(op.number("rotation") // 90):
            number = [negate(number[1]), number[0]]
        return number

    return rotate


def _multiplication(op: Primitive) -> Callable[..., Lane]:
    if op.kind.is_float:
        return lane_function(op, o.FMul if op.opcode is o.CMul else o.Fma)
    times, plus = lane_function(op, o.Mul), lane_function(op, o.Add)
    return lambda a, b, addend=0: plus(times(a, b), addend)


def _on_records(op: Primitive) -> RecordFunction:
    if op.opcode is o.Swizzle:
        order = pattern_of(op)
        return lambda record: [record[field] for field in order]
    if op.opcode is o.NegateFields:
        picks, negate = pattern_of(op), _negation(op)
        return lambda record: [negate(lane) if on else lane for lane, on in zip(record, picks)]
    if op.opcode is o.CMulFixed:
        conjugates, rounds = bool(op.number("conjugates")), bool(op.number("rounds"))
        real = lane_function(op, o.PAIRED_PRODUCTS[not conjugates, rounds])
        imaginary = lane_function(op, o.PAIRED_PRODUCTS[conjugates, rounds])
        return lambda a, b: [real(a[0], b[0], a[1], b[1]), imaginary(a[1], b[0], a[0], b[1])]
    rotate, part = _rotation(op), op.number("rotation") // 90 % 2
    if op.opcode is o.CAdd:
        add = lane_function(op, o.FAdd if op.kind.is_float else o.Add)
        return lambda a, b: list(map(add, a, rotate(b)))
    multiply = _multiplication(op)
    return lambda a, b, *addend: list(map(multiply, [a[part]] * 2, rotate(b), *addend))


def field_meaning(op: Primitive, scope: Scope) -> Callable[..., Value]:
    size, lanes = record_size(op), scope.lane_count(op.kind)
    if op.opcode is o.FieldMask:
        return lambda: list(pattern_of(op) * (lanes // size))
    function, arity = _on_records(op), op.opcode.signature.arity
    inactive = Poison(op, "an inactive lane")

    def only(mask: list[Lane], vector: list[Lane], others: list[Lane]) -> list[Lane]:
        return [
            on.spread() if type(on) is Poison else lane if on else other
            for on, lane, other in zip(mask, vector, others)
        ]

    def meaning(*vectors: list[Lane]) -> list[Lane]:
        mask, kept = (*vectors[arity:], None, None)[:2]
        nothing: list[Lane] = [inactive] * lanes
        inputs = [only(mask, each, nothing) if mask else each for each in vectors[:arity]]
        records = ([each[at : at + size] for each in inputs] for at in range(0, lanes, size))
        result = [lane for record in records for lane in function(*record)]
        return only(mask, result, kept or nothing) if mask else result

    return meaning
