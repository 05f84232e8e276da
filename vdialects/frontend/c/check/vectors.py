"""GNU C's vector types. Their values are those of `svec`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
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
    Place,
    Retype,
    Temporary,
    Variable,
)
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    SIGNED_BY_SIZE,
    CType,
    Floating,
    Integer,
    Pointer,
    Vector,
)


def vector_type(value: Expression) -> Vector:
    if not isinstance(value.type, Vector):
        raise CompileError(f"expected a vector, not '{value.type}'")
    return value.type


def splat(type: Vector, scalar: Expression) -> Expression:
    return Compute(type.of(type.element), op.Splat, [convert(scalar, type.element)])


def lanewise(scalar: Callable[..., Expression | None], *vectors: Expression) -> Expression | None:
    """Applies to each lane a function that computes with each of its arguments once, in order."""
    shape = vector_type(vectors[0])
    stand_ins: dict[Expression, Expression] = {
        Temporary(vector_type(it).element): it for it in vectors
    }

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
    type = vector_type(left if isinstance(left.type, Vector) else right)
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
    if result is None or vector_type(result).element != BOOL:
        return result
    return Compute(type.of(SIGNED_BY_SIZE[type.element.size]), op.SExt, [result])


def convert_lanes(value: Expression, type: CType) -> Expression:
    """`__builtin_convertvector`."""
    if not isinstance(type, Vector) or type.length != vector_type(value).length:
        raise CompileError(f"cannot convert the lanes of '{value.type}' to '{type}'")
    converted = lanewise(lambda lane: convert(lane, type.element), value)
    assert converted is not None
    return converted


def subscript(
    vector: Expression, index: Expression, add: Callable[[Expression, Expression], Expression]
) -> Expression:
    """`add` is C's sum of a pointer and an integer."""
    type = vector_type(vector)
    if not isinstance(index.type, Integer):
        raise CompileError(f"a vector's subscript must be an integer, not '{index.type}'")
    value = Compute(type.element, op.Extract, [vector, convert(index, INT)])
    if not isinstance(vector, Place):
        return value
    element = element_of(type.as_array)
    address = add(retype(vector.address, Pointer(pointer_to(vector).bits, element)), index)
    if isinstance(named_object(vector), Variable) and not type.is_volatile:
        return Lane(element, address, value=value)
    return Place(replace(element, in_union=True), address)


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
