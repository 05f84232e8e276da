"""The built-ins that compute as if with unlimited precision, and tell whether the result fits."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.formulas import Formula, Steps
from vdialects.frontend.c.check.operators import binary
from vdialects.frontend.c.check.values import (
    after,
    compute,
    constant,
    convert,
    convert_implicitly,
    is_constant,
    rvalue,
    truth,
)
from vdialects.frontend.c.tree import Assign, Constant, Expression, Place
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    UNSIGNED_BY_SIZE,
    CType,
    DataModel,
    Integer,
    Pointer,
)

_OPCODES = {"add": op.Add, "sub": op.Sub, "mul": op.Mul}
_Name = Callable[[Expression], Expression]


def _integer(type: CType) -> Integer:
    if not isinstance(type, Integer):
        raise CompileError(f"expected an integer, not '{type}'")
    return type


def _naming(steps: Steps) -> _Name:
    return lambda value: steps(Formula(value)).expression


def _destination(pointer: Expression) -> Place:
    type = pointer.type.target if isinstance(pointer.type, Pointer) else BOOL
    if not isinstance(type, Integer) or type == BOOL or "const" in type.qualifiers:
        raise CompileError(f"an overflow's result cannot be stored through '{pointer.type}'")
    return Place(type, pointer)


def inline(model: DataModel, name: str, arguments: Sequence[Expression]) -> Expression:
    if name.endswith("_p"):
        return _predicate(name, rvalue(arguments[0]), rvalue(arguments[1]), arguments[2])
    return (_checked if name.endswith("_overflow") else _with_carry)(model, name, arguments)


def _checked(model: DataModel, name: str, arguments: Sequence[Expression]) -> Expression:
    """`add_overflow` and its kin, such as `umull_overflow`, which names its type."""
    stem, (left, right, pointer) = name.removesuffix("_overflow"), arguments
    if stem not in _OPCODES:
        type = model.by_suffix(stem[4:], signed=stem[0] == "s")
        left, right = (convert_implicitly(it, type) for it in (left, right))
        stem, pointer = stem[1:4], convert_implicitly(pointer, model.pointer(type))
    steps, place = Steps(), _destination(pointer)
    type = _integer(place.type.unqualified)
    result, overflows = _compute(_naming(steps), stem, left, right, type, type.bits)
    return steps.before(after([Assign(type, place, result)], overflows))


def _predicate(name: str, left: Expression, right: Expression, example: Expression) -> Expression:
    """`add_overflow_p` and its kin. Only the type of the example counts, or its bit-field's."""
    steps, type = Steps(), _integer(example.type.unqualified)
    if type == BOOL:
        raise CompileError(f"__builtin_{name} cannot test for '{type}'")
    width = example.bits.width if isinstance(example, Place) and example.bits else type.bits
    overflows = _compute(_naming(steps), name[:3], left, right, type, width)[1]
    return steps.before(after([] if is_constant(example) else [example], overflows))


def _with_carry(model: DataModel, name: str, arguments: Sequence[Expression]) -> Expression:
    """`addc` and `subc`: two numbers, a carry, and where the next carry goes."""
    steps, type = Steps(), model.by_suffix(name[4:], signed=False)
    let = _naming(steps)
    left, right, carry = (let(convert_implicitly(it, type)) for it in arguments[:3])
    partial, first = _compute(let, name[:3], left, right, type, type.bits)
    result, second = _compute(let, name[:3], partial, carry, type, type.bits)
    place = Place(type, convert_implicitly(arguments[3], model.pointer(type)))
    stored = Assign(type, place, convert(compute(BOOL, op.Or, first, second), type))
    return steps.before(after([stored], result))


def _fits(value: Expression, type: Integer) -> bool:
    own = _integer(value.type)
    if isinstance(value, Constant):
        return type.holds(int(value.value))
    lowest = -(1 << own.bits - 1) if own.signed else 0
    return type.holds(lowest) and type.holds(lowest + (1 << own.bits) - 1)


def _compute(
    let: _Name, name: str, left: Expression, right: Expression, type: Integer, width: int
) -> tuple[Expression, Expression]:
    """The result, wrapped to `width` bits of `type`, and whether that changed it."""
    opcode, operands = _OPCODES[name], [let(left), let(right)]
    if width == type.bits and not type.is_wide and all(_fits(it, type) for it in operands):
        a, b = (let(convert(it, type)) for it in operands)
        wrapped = let(compute(type, opcode, a, b))
        return wrapped, truth(_overflows_own_type(opcode, a, b, wrapped))
    low, high = _in_two_words(let, opcode, operands, type)
    spare = constant(type, type.bits - width)
    raised = compute(type, op.Shl, convert(low, type), spare)
    wrapped = let(compute(type, op.AShr if type.signed else op.LShr, raised, spare))
    differences = (
        binary("^", low, convert(wrapped, low.type)),
        binary("^", high, _upper_word(wrapped, low.type)),
    )
    return wrapped, truth(binary("|", *differences))


def _overflows_own_type(
    opcode: op.Opcode, a: Expression, b: Expression, wrapped: Expression
) -> Expression:
    type = _integer(wrapped.type)
    if opcode is op.Mul:
        high = compute(type, op.SMulHigh if type.signed else op.UMulHigh, a, b)
        return binary("!=", high, _upper_word(wrapped, type))
    moved = binary("<" if opcode is op.Add else ">", wrapped, a)
    return binary("!=", moved, binary("<", b, constant(INT, 0))) if type.signed else moved


def _upper_word(value: Expression, word: CType) -> Expression:
    """All ones if it is negative, else zero."""
    type = _integer(value.type)
    if not type.signed:
        return constant(word, 0)
    return convert(compute(type, op.AShr, value, constant(type, type.bits - 1)), word)


def _in_two_words(
    let: _Name, opcode: op.Opcode, operands: Sequence[Expression], result: Integer
) -> tuple[Expression, Expression]:
    """The exact result, in the narrowest words that are as wide as each type."""
    types = (INT, result, *(_integer(it.type) for it in operands))
    word = UNSIGNED_BY_SIZE[max(it.size for it in types)]
    a, b = (let(convert(it, word)) for it in operands)
    above_a, above_b = (_upper_word(it, word) for it in operands)
    low = let(compute(word, opcode, a, b))
    if opcode is op.Mul:
        excess = binary("+", binary("&", above_a, b), binary("&", above_b, a))
        return low, binary("-", compute(word, op.UMulHigh, a, b), excess)
    carry = convert(binary("<", *((low, a) if opcode is op.Add else (a, b))), word)
    return low, compute(word, opcode, compute(word, opcode, above_a, above_b), carry)
