"""Builds typed expressions and converts them. Constants fold as they are built.

Errors raised here have no location; the expression being checked gives them its own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.dialects.opcodes import Opcode
from vdialects.frontend.c.float_pragmas import rules_in_force
from vdialects.frontend.c.folding import fold
from vdialects.frontend.c.tree import (
    Address,
    Compute,
    Conditional,
    Constant,
    Expression,
    Global,
    Lane,
    Let,
    Pair,
    Part,
    Place,
    Retype,
    Symbol,
    Temporary,
    Variable,
)
from vdialects.frontend.c.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    FP16,
    INT,
    UCHAR,
    UINT,
    VOID,
    Arithmetic,
    Array,
    Complex,
    CType,
    Floating,
    FunctionType,
    Integer,
    Pointer,
    Record,
    Unsupported,
    Vector,
    align_at,
    has_variable_size,
    ptrdiff_type,
)

_EXCESS = ("excess",)
NO_SIGNED_WRAP = ("nsw",)


def nothing() -> Expression:
    return Retype(VOID, Constant(INT, 0))


def constant(type: CType, value: int | float) -> Constant:
    if isinstance(type, Vector):
        raise CompileError(f"expected a number or a pointer, not '{type}'")
    return Constant(type, type.kind.encode(value))


def compute(
    type: CType,
    opcode: Opcode,
    *operands: Expression,
    flags: tuple[str, ...] = (),
    swapped: bool = False,
) -> Expression:
    patterns = [it.pattern for it in operands if isinstance(it, Constant)]
    if len(patterns) == len(operands):
        inputs = patterns[::-1] if swapped else patterns
        if (folded := fold(opcode, type.kind, operands[0].type.kind, inputs)) is not None:
            result = Constant(type, folded)
            if not rules_in_force().is_strict or _ignores_environment(opcode, operands, result):
                return result
    return Compute(type, opcode, operands, flags, swapped)


def _ignores_environment(opcode: Opcode, operands: Sequence[Expression], result: Constant) -> bool:
    """Whether folding it surely loses no exception and assumes no rounding mode."""
    if "strict" not in opcode.flags or opcode in (op.FPToSI, op.FPToUI):
        return True
    inputs = [it.value for it in operands if isinstance(it, Constant)]
    if opcode in op.FLOAT_COMPARISONS:
        return all(number == number for number in inputs)
    return inputs == [result.value]


def choose(condition: Expression, taken: Expression, other: Expression) -> Expression:
    if isinstance(condition, Constant):
        return retype(taken if condition.pattern else other, taken.type)
    return Conditional(taken.type, condition, taken, other)


def both(left: Expression, right: Expression) -> Expression:
    return choose(left, right, constant(BOOL, 0))


def either(left: Expression, right: Expression) -> Expression:
    return choose(left, constant(BOOL, 1), right)


def negation(condition: Expression) -> Expression:
    return compute(BOOL, op.Xor, condition, constant(BOOL, 1))


def bind(value: Expression, use: Callable[[Expression], Expression]) -> Expression:
    """Lets `use` name a value many times while it is evaluated once."""
    parts = (value.real, value.imaginary) if isinstance(value, Pair) else (value,)
    if all(isinstance(part, Constant | Address | Temporary) for part in parts):
        return use(value)
    name = Temporary(value.type)
    result = use(name)
    return Let(result.type, name, value, result)


def after(effects: Sequence[Expression], result: Expression) -> Expression:
    for effect in reversed(effects):
        result = Let(result.type, None, effect, result)
    return result


def with_parts(
    number: Expression, use: Callable[[Expression, Expression], Expression]
) -> Expression:
    def split(number: Expression) -> Expression:
        assert isinstance(number.type, Complex)
        if isinstance(number, Pair):
            return use(number.real, number.imaginary)
        element = number.type.element
        return use(Part(element, number, False), Part(element, number, True))

    return bind(number, split)


def retype(value: Expression, type: CType) -> Expression:
    """The same value, but no lvalue."""
    if isinstance(value, Constant | Address | Pair) and type != VOID:
        return replace(value, type=type)
    return Retype(type, value.operand if isinstance(value, Retype) else value, at=value.at)


def place_of(target: Variable | Symbol, pointer_bits: int) -> Place:
    type = target.type
    if isinstance(target, Global) and target.align:  # The attribute may also lower it.
        with suppress(CompileError):
            type = type.placed_at(target.align)
    return Place(type, Address(Pointer(pointer_bits, type), target))


def named_object(value: Expression) -> Variable | Symbol | None:
    """The variable or symbol that `value` is, as a whole."""
    if isinstance(value, Place) and isinstance(value.address, Address):
        target = value.address.target
        return target if target.type == value.type else None
    return None


def part_of(place: Place, offset: int, type: CType) -> Place:
    """A member or element at a fixed offset."""
    pointer = pointer_to(place)
    step = constant(ptrdiff_type(pointer.bits), offset)
    address = compute(pointer, op.PtrAdd, place.address, step) if offset else place.address
    align = align_at(place.type.align, offset)
    type = replace(type, in_union=True) if place.type.in_union else type
    return Place(type.qualified(place.type.qualifiers).placed_at(align), address)


def pointer_to(place: Place) -> Pointer:
    return Pointer(place.address.type.kind.bits, place.type)


def address_of(place: Place) -> Expression:
    if isinstance(place.address, Address) and isinstance(place.address.target, Variable):
        place.address.target.is_addressed = True
    return retype(place.address, pointer_to(place))


def element_of(array: Array) -> CType:
    """What the array decays into a pointer to."""
    align = array.placed or array.aligned
    element = replace(array.element, in_union=True) if array.in_union else array.element
    return element.placed_at(align) if align else element


def rvalue(value: Expression) -> Expression:
    """Arrays and functions become pointers, and `const` objects their constants."""
    type = value.type
    if isinstance(type, Unsupported):
        raise CompileError(f"{type} is not supported")
    if not isinstance(value, Place):
        return value
    if isinstance(value, Lane):
        return value.value
    if isinstance(type, Array):
        return retype(value.address, Pointer(pointer_to(value).bits, element_of(type)))
    if type.is_atomic:  # `expressions.read` sees to those.
        raise CompileError("this use of an atomic object is not supported")
    if value.bits:
        return as_field_value(value, value)
    if isinstance(type, FunctionType):
        return address_of(value)
    if type == VOID:
        return retype(value.address, VOID)
    if type.qualifiers == {"const"} and (known := _constant_object(named_object(value))):
        return retype(known, type.unqualified)
    return value


def as_field_value(value: Expression, place: Place) -> Expression:
    """The value of a bit-field is an `int` wherever that can hold it."""
    if place.bits is None or place.bits.width > INT.bits:
        return value
    is_signed = isinstance(place.type, Integer) and place.type.signed
    return convert(value, INT if is_signed or place.bits.width < INT.bits else UINT)


def _constant_object(target: Variable | Symbol | None) -> Constant | None:
    if isinstance(target, Variable):
        return target.constant
    if not isinstance(target, Global) or "weak" in target.attributes:
        return None
    is_scalar = isinstance(target.type, Integer | Floating) and "const" in target.type.qualifiers
    entries = target.initializer() if is_scalar and target.initializer else ()
    return entries[0].value if entries and isinstance(entries[0].value, Constant) else None


def size_of(type: CType, pointer_bits: int) -> Expression:
    """In the type `ptrdiff_t`."""
    result = ptrdiff_type(pointer_bits)
    if not (isinstance(type, Array) and has_variable_size(type)):
        return constant(result, 1 if type == VOID or isinstance(type, FunctionType) else type.size)
    if isinstance(type.length, Variable):
        length = place_of(type.length, pointer_bits)
    else:
        length = constant(result, type.length if isinstance(type.length, int) else 0)
    element = size_of(type.element, pointer_bits)
    return compute(result, op.Mul, length, element, flags=NO_SIGNED_WRAP)


def truth(value: Expression) -> Expression:
    """Whether the value differs from zero, as a `_Bool`."""
    type = value.type
    if type == BOOL:
        return value
    if isinstance(value, Compute) and value.opcode is op.ZExt and value.operands[0].type == BOOL:
        return value.operands[0]
    if isinstance(type, Complex):
        return with_parts(value, lambda re, im: compute(BOOL, op.Or, truth(re), truth(im)))
    if isinstance(type, Floating):
        return negation(compute(BOOL, op.FEq, value, constant(type, 0)))
    return compute(BOOL, op.Ne, value, constant(type, 0))


def convert(value: Expression, type: CType) -> Expression:
    """What a cast does."""
    source, type = value.type, type.unqualified
    if source == type and isinstance(type, Record):
        return retype(value, source)  # It is still read from its place.
    if source == type or type == VOID:
        return retype(value, type)
    if isinstance(type, Complex) and isinstance(source, Arithmetic):
        element = type.element
        if not isinstance(source, Complex):
            return Pair(type, convert(value, element), constant(element, 0))
        return with_parts(value, lambda *parts: Pair(type, *(convert(p, element) for p in parts)))
    if type == BOOL:
        return retype(truth(value), BOOL)
    match source, type:
        case Complex(), Integer() | Floating():
            return with_parts(value, lambda real, _: convert(real, type))
        case Integer(bits=bits, signed=signed), Integer(bits=wanted) if bits != wanted:
            return compute(
                type, op.Trunc if wanted < bits else op.SExt if signed else op.ZExt, value
            )
        case (Integer(), Integer()) | (Pointer(), Pointer()):
            return retype(value, type)
        case (Integer(bits=1 | 8 | 16), Floating()) | (Floating(), Integer(bits=8 | 16)):
            return convert(convert(value, INT), type)
        case Integer(signed=signed), Floating():
            return compute(type, op.SIToFP if signed else op.UIToFP, value)
        case Floating(), Integer(signed=signed):
            return compute(type, op.FPToSI if signed else op.FPToUI, value)
        case Floating(bits=16), Floating(bits=16):
            return convert(convert(value, FLOAT), type)
        case Floating(bits=64), Floating(bits=64):
            return retype(value, type)
        case Floating(bits=bits), Floating(bits=wanted):
            return compute(type, op.FExt if bits < wanted else op.FNarrow, value)
        case Integer(), Pointer(bits=bits):
            return compute(type, op.Bitcast, convert(value, ptrdiff_type(bits)))
        case Pointer(bits=bits), Integer():
            return convert(compute(_unsigned(ptrdiff_type(bits)), op.Bitcast, value), type)
        case (Vector(), Vector() | Integer()) | (Integer(), Vector()) if source.size == type.size:
            if source.kind is type.kind:
                return retype(value, type)
            return Compute(type, op.Bitcast, [convert(value, UCHAR) if source == BOOL else value])
        case _, Unsupported():
            raise CompileError(f"{type} is not supported")
        case _:
            raise CompileError(f"cannot convert '{source}' to '{type}'")


def with_excess(value: Expression, type: CType) -> Expression:
    """A float as a 16-bit result that further arithmetic may use without rounding it."""
    return compute(type, op.FNarrow, value, flags=_EXCESS)


def excess_of(value: Expression) -> Expression | None:
    """The float behind such a result."""
    return value.operands[0] if isinstance(value, Compute) and value.flags == _EXCESS else None


def is_constant(value: Expression) -> bool:
    """Whether it is made of numbers and addresses alone, folded or not."""
    match value:
        case Constant() | Address() | Temporary():
            return True
        case Retype(operand=part) | Part(number=part):
            return is_constant(part)
        case Pair(real=first, imaginary=second) | Let(value=first, result=second):
            return is_constant(first) and is_constant(second)
        case Conditional():
            return all(map(is_constant, (value.condition, value.taken, value.other)))
        case _:
            return isinstance(value, Compute) and all(map(is_constant, value.operands))


def is_null(value: Expression) -> bool:
    type = value.type
    fits = isinstance(type, Integer) or (isinstance(type, Pointer) and type.target == VOID)
    return fits and isinstance(value, Constant) and value.pattern == 0


def convert_implicitly(value: Expression, type: CType) -> Expression:
    """What assigning, passing or returning does."""
    loses_pointer = isinstance(value.type, Pointer) and isinstance(type, Integer) and type != BOOL
    makes_pointer = isinstance(value.type, Integer) and isinstance(type, Pointer)
    changes_shape = isinstance(value.type, Vector) != isinstance(type, Vector)
    if loses_pointer or changes_shape or (makes_pointer and not is_null(value)):
        raise CompileError(f"converting '{value.type}' to '{type}' needs a cast")
    return value if isinstance(type, Record) and value.type == type else convert(value, type)


def promoted(type: CType) -> CType:
    if type == FP16:
        return FLOAT
    return INT if isinstance(type, Integer) and type.rank < INT.rank else type.unqualified


def promoted_argument(type: CType) -> CType:
    """The type that is passed where no prototype says."""
    return DOUBLE if type in (FLOAT, FP16) else promoted(type)


def promote(value: Expression) -> Expression:
    return convert(value, promoted(value.type))


def _unsigned(type: Integer) -> Integer:
    return Integer(type.bits, False, type.rank, f"unsigned {type.name}")


def common_type(a: CType, b: CType) -> CType:
    """The type that the usual arithmetic conversions give."""
    a, b = promoted(a), promoted(b)
    if isinstance(a, Integer) and isinstance(b, Integer):
        return _common_integer(a, b)
    if not (isinstance(a, Arithmetic) and isinstance(b, Arithmetic)):
        raise CompileError(f"expected numbers, not '{a}' and '{b}'")
    first, second = reals = [it.element if isinstance(it, Complex) else it for it in (a, b)]
    if isinstance(first, Integer) and isinstance(second, Integer):
        return Complex(_common_integer(first, second))
    floats = {it for it in reals if isinstance(it, Floating)}
    real = max(floats, key=lambda it: (it.bits, it != DOUBLE))
    real = FLOAT if real.bits == 16 and len(floats) > 1 else real
    return Complex(real) if isinstance(a, Complex) or isinstance(b, Complex) else real


def _common_integer(a: Integer, b: Integer) -> Integer:
    high, low = (a, b) if a.rank >= b.rank else (b, a)
    return _unsigned(high) if high.signed and not low.signed and low.bits == high.bits else high
