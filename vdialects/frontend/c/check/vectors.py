"""GNU C's vector types. Their values are those of `svec`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from vdialects.diagnostics import CompileError
from vdialects.dialects import fields
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    bind,
    constant,
    convert,
    element_of,
    named_object,
    place_of,
    pointer_to,
    retype,
)
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Compute,
    Constant,
    Entry,
    Expression,
    Lane,
    OnFields,
    Place,
    Retype,
    Temporary,
    Variable,
)
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    SIGNED_BY_SIZE,
    UNSIGNED_BY_SIZE,
    CType,
    Floating,
    Integer,
    Pointer,
    Vector,
)


def _vector(value: Expression) -> Vector:
    if not isinstance(value.type, Vector):
        raise CompileError(f"expected a vector, not '{value.type}'")
    return value.type


def splat(type: Vector, scalar: Expression) -> Expression:
    return Compute(type.of(type.element), op.Splat, [convert(scalar, type.element)])


def lanewise(scalar: Callable[..., Expression | None], *vectors: Expression) -> Expression | None:
    """Applies to each lane a function that computes with each of its arguments once, in order."""
    shape = _vector(vectors[0])
    stand_ins: dict[Expression, Expression] = {Temporary(_vector(it).element): it for it in vectors}

    def widen(node: Expression) -> Expression:
        if node in stand_ins:
            return stand_ins[node]
        type = shape.of(node.type)
        if isinstance(node, Constant):
            return splat(type, node)
        if isinstance(node, Retype):
            return retype(widen(node.operand), type)
        assert isinstance(node, Compute)
        return Compute(type, node.opcode, [*map(widen, node.operands)], swapped=node.swapped)

    result = scalar(*stand_ins)
    return result and widen(result)


def binary(
    scalar: Callable[[Expression, Expression], Expression | None],
    left: Expression,
    right: Expression,
) -> Expression | None:
    """Lanes are not promoted. A comparison gives signed integers, which are -1 where it holds."""
    type = _vector(left if isinstance(left.type, Vector) else right)
    is_float = isinstance(type.element, Floating)
    operands: list[Expression] = []
    for operand in (left, right):
        own = operand.type
        if isinstance(own, Vector) and own.length == type.length:
            are_integers = not is_float and isinstance(own.element, Integer)
            if own.element.kind is type.element.kind or are_integers:
                operands.append(convert_lanes(operand, type))
        elif isinstance(own, Integer) or (isinstance(own, Floating) and is_float):
            operands.append(splat(type, operand))
    result = lanewise(scalar, *operands) if len(operands) == 2 else None
    if result is None or _vector(result).element != BOOL:
        return result
    return Compute(type.of(SIGNED_BY_SIZE[type.element.size]), op.SExt, [result])


def convert_lanes(value: Expression, type: CType) -> Expression:
    """`__builtin_convertvector`."""
    if not isinstance(type, Vector) or type.length != _vector(value).length:
        raise CompileError(f"cannot convert the lanes of '{value.type}' to '{type}'")
    converted = lanewise(lambda lane: convert(lane, type.element), value)
    assert converted is not None
    return converted


def subscript(
    vector: Expression, index: Expression, add: Callable[[Expression, Expression], Expression]
) -> Expression:
    """`add` is C's sum of a pointer and an integer."""
    type = _vector(vector)
    if not isinstance(index.type, Integer):
        raise CompileError(f"a vector's subscript must be an integer, not '{index.type}'")
    value = Compute(type.element, op.Extract, [vector, convert(index, INT)])
    if not isinstance(vector, Place):
        return value
    element = element_of(type.as_array)
    address = add(retype(vector.address, Pointer(pointer_to(vector).bits, element)), index)
    if isinstance(named_object(vector), Variable) and not type.is_volatile:
        return Lane(element, address, value=value)
    return Place(element, address)


def of_lanes(scope: Scope, type: Vector, given: dict[int, Expression], at: Token) -> Expression:
    """The vector with these lanes, and zeros in the others."""
    type, zero = type.of(type.element), constant(type.element, 0)
    lanes = [given.get(number, zero) for number in range(type.length)]
    first, *others = (named_object(it.operand if isinstance(it, Retype) else it) for it in lanes)
    if first and not first.type.is_volatile and all(it is first for it in others):
        return splat(type, lanes[0])
    known = {number: it for number, it in enumerate(lanes) if isinstance(it, Constant)}
    if len({it.pattern for it in known.values()}) <= 1:
        result = splat(type, next(iter(known.values()), zero))
    else:
        table = scope.unit.add_private("vector", type, at)
        entries = [Entry(number * type.element.size, it) for number, it in known.items()]
        table.initializer, table.is_read_only = lambda: entries, True
        result = place_of(table, scope.model.pointer_bits)
    for number, lane in enumerate(lanes):
        if number not in known:
            result = Compute(type, op.Insert, [result, lane, constant(INT, number)])
    return result


def shuffle(*arguments: Expression) -> Expression:
    """`__builtin_shuffle`: one or two vectors, then the numbers of their lanes, which wrap."""
    *sources, picks = arguments
    type, numbers = _vector(sources[0]), _vector(picks)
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
    type = _vector(vector)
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


def shuffle_vector(scope: Scope, arguments: Sequence[Expression], at: Token) -> Expression:
    """`__builtin_shufflevector`: two vectors, then constant numbers of their lanes, or -1."""
    first, second = map(_vector, arguments[:2])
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
        length = _vector(source).length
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
        if record := _record_of(is_first, 0):
            mask = OnFields(whole.of(BOOL), partial(fields.field_mask, record), [])
        else:
            mask = _is_zero(table([it == 0 for it in is_first]))
        return Compute(whole, op.Select, [mask, moved(a, 0), moved(b, first.length)])

    result = bind(arguments[0], lambda a: bind(arguments[1], lambda b: pick(a, b)))
    if len(numbers) == whole.length:
        return result
    return Compute(whole.of(whole.element, len(numbers)), op.ExtractVector, [result, start])
