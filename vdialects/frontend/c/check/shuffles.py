"""The built-ins that pick the lanes of one or two GNU vectors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from vdialects.diagnostics import CompileError
from vdialects.dialects import fields
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    bind,
    constant,
    retype,
)
from vdialects.frontend.c.check.vectors import of_lanes, splat, vector_type
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Compute,
    Constant,
    Expression,
    OnFields,
)
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    UNSIGNED_BY_SIZE,
    Integer,
    Vector,
)


def shuffle(*arguments: Expression) -> Expression:
    """`__builtin_shuffle`: one or two vectors, then the numbers of their lanes, which wrap."""
    *sources, picks = arguments
    type, numbers = vector_type(sources[0]), vector_type(picks)
    fits = (numbers.length, numbers.size) == (type.length, type.size)
    if not (fits and isinstance(numbers.element, Integer) and sources[-1].type == type):
        raise CompileError(f"cannot shuffle '{type}' and '{sources[-1].type}' by '{numbers}'")

    def bits(picks: Expression, mask: int) -> Expression:
        return Compute(numbers, op.And, [picks, splat(numbers, constant(INT, mask))])

    def pick(picks: Expression) -> Expression:
        moved = [Compute(type, op.Permute, [it, bits(picks, type.length - 1)]) for it in sources]
        if len(moved) == 1:
            return moved[0]
        return Compute(type, op.Select, [_is_zero(bits(picks, type.length)), *moved])

    return bind(picks, pick)


def _is_zero(vector: Expression) -> Expression:
    type = vector_type(vector)
    return Compute(type.of(BOOL), op.Eq, [vector, splat(type, constant(INT, 0))])


def _record_of(picks: Sequence[int | None], stride: int) -> list[int] | None:
    """The shortest record that they repeat, `stride` higher for each lane. None fits any."""
    for size in (it for it in fields.RECORD_SIZES if it <= len(picks)):
        known = {
            (lane % size, it - stride * (lane - lane % size))
            for lane, it in enumerate(picks)
            if it is not None
        }
        if len(record := dict(known)) == len(known) and all(0 <= it < size for _, it in known):
            return [record.get(field, stride * field) for field in range(size)]
    return None


def _named_shuffle(
    type: Vector, picks: Sequence[int], first: Expression, second: Expression
) -> Expression | None:
    """One op, if one takes these lanes of two vectors of half, or all, of their number."""
    count = vector_type(first).length
    zipped = [lane + base for lane in range(count) for base in (0, count)]
    shuffles: list[tuple[op.Opcode, Sequence[int], int | None]] = [
        (op.Concat, range(2 * count), None),
        *((op.ZipLow, zipped[:count], None), (op.ZipHigh, zipped[count:], None)),
        *(
            (op.UnzipEven, range(0, 2 * count, 2), None),
            (op.UnzipOdd, range(1, 2 * count, 2), None),
        ),
        *([(op.Splice, range(picks[0], picks[0] + count), picks[0])] * (picks[0] > 0)),
    ]
    for opcode, lanes, start in shuffles:
        if len(lanes) == len(picks) and all(it in (-1, lane) for it, lane in zip(picks, lanes)):
            return Compute(
                type, opcode, [first, second, *([constant(INT, start)] if start else [])]
            )
    return None


def shuffle_vector(scope: Scope, arguments: Sequence[Expression], at: Token) -> Expression:
    """`__builtin_shufflevector`: two vectors, then constant numbers of their lanes, or -1."""
    first, second = map(vector_type, arguments[:2])
    picks = [it.value if isinstance(it, Constant) else None for it in arguments[2:]]
    numbers = [
        it for it in picks if isinstance(it, int) and -1 <= it < first.length + second.length
    ]
    if first.element != second.element:
        raise CompileError(f"cannot shuffle '{first}' and '{second}'")
    if len(numbers) < len(picks):
        raise CompileError("a shuffle's lanes must be constants, from -1 to that of the last lane")
    whole = first.of(first.element, max(first.length, second.length, len(numbers)))
    indices, start = whole.of(UNSIGNED_BY_SIZE[first.element.size]), constant(INT, 0)
    if len(numbers).bit_count() != 1 or (whole.length - 1) >> indices.element.bits:
        raise CompileError(f"a shuffle of '{first}' cannot give {len(numbers)} lanes")

    padded = [*numbers, *[-1] * (whole.length - len(numbers))]
    is_first = [None if it < 0 else int(it < first.length) for it in padded]

    def table(values: Sequence[int | None]) -> Expression:
        lanes = (constant(indices.element, it or 0) for it in values)
        return of_lanes(scope, indices, dict(enumerate(lanes)), at)

    def moved(source: Expression, base: int) -> Expression:
        length = vector_type(source).length
        own = [it - base if base <= it < base + length else None for it in padded]
        if length < whole.length:
            source = Compute(whole, op.InsertVector, [splat(whole, start), source, start])
        if all(it in (None, lane) for lane, it in enumerate(own)):
            return retype(source, whole)
        if order := _record_of(own, 1):
            return OnFields(whole, partial(fields.swizzle, order=order), [source])
        return Compute(whole, op.Permute, [source, table(own)])

    def pick(a: Expression, b: Expression) -> Expression:
        if 0 not in is_first or 1 not in is_first:
            return moved(b, first.length) if 0 in is_first else moved(a, 0)
        if first.length == second.length and (named := _named_shuffle(whole, padded, a, b)):
            return named
        if record := _record_of(is_first, 0):
            mask = OnFields(whole.of(BOOL), partial(fields.field_mask, record), [])
        else:
            mask = _is_zero(table([it == 0 for it in is_first]))
        return Compute(whole, op.Select, [mask, moved(a, 0), moved(b, first.length)])

    result = bind(arguments[0], lambda a: bind(arguments[1], lambda b: pick(a, b)))
    if len(numbers) == whole.length:
        return result
    return Compute(whole.of(whole.element, len(numbers)), op.ExtractVector, [result, start])
