"""C as a tree of text, in which each integer expression knows its bounds.

The bounds keep signed arithmetic from overflowing, and the tree lets a failure be shrunk.
"""

import re
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class CType:
    name: str
    dtype: np.dtype

    def __str__(self):
        return self.name

    @property
    def bits(self):
        return 8 * self.dtype.itemsize

    @property
    def is_float(self):
        return self.dtype.kind == "f"

    @property
    def is_signed(self):
        return self.dtype.kind != "u"

    @property
    def limits(self):
        return None if self.is_float else (np.iinfo(self.dtype).min, np.iinfo(self.dtype).max)

    @property
    def promoted(self):
        return I32 if self.bits < 32 else self

    @property
    def unsigned(self):
        return integer_type(self.bits, signed=False)

    def holds(self, bounds):
        return bool(self.limits and bounds) and all(
            self.limits[0] <= bound <= self.limits[1] for bound in bounds
        )


def integer_type(bits, *, signed):
    name = f"{'' if signed else 'u'}int{bits}"
    return CType(f"{name}_t", np.dtype(name))


INTEGERS = [integer_type(bits, signed=sign) for bits in (8, 16, 32, 64) for sign in (True, False)]
I8, U8, I16, U16, I32, U32, I64, U64 = INTEGERS
FLOATS = F32, F64 = CType("float", np.dtype("f4")), CType("double", np.dtype("f8"))


def common_type(first, second):
    return max(first.promoted, second.promoted, key=lambda t: (t.is_float, t.bits, not t.is_signed))


@dataclass(frozen=True)
class Code:
    """An expression if it has a type."""

    parts: tuple
    type: CType | None = None
    bounds: tuple | None = None
    optional: bool = False
    """It is a statement, which the shrinker may drop."""

    def __str__(self):
        return "".join(map(str, self.parts))


def _filled(template, values):
    """In a template, `$0` stands for the first value."""
    pieces = re.split(r"\$(\d)", template)
    return tuple(values[int(piece)] if k % 2 else piece for k, piece in enumerate(pieces))


def expression(type, template, *values, bounds=None):
    return Code(_filled(template, values), type, bounds if type.holds(bounds) else type.limits)


def statement(template, *values):
    return Code((*_filled(template, values), "\n"), optional=True)


def block(statements):
    return Code(("{\n", *statements, "}"))


def literal(number, type=I32):
    if type.is_float:
        text = f"{float(number)}{'f' * (type == F32)}"
    else:
        type = type.promoted
        suffix = "u" * (not type.is_signed) + "ll" * (type.bits == 64)
        is_lowest = type.is_signed and number == type.limits[0]
        text = f"{number + 1}{suffix} - 1" if is_lowest else f"{number}{suffix}"
    return expression(type, f"({text})" if text[0] == "-" else text, bounds=(number, number))


def cast(type, value):
    return (
        value if value.type == type else expression(type, f"({type})$0", value, bounds=value.bounds)
    )


def bounds_as(type, value):
    return value.bounds if type.holds(value.bounds) else type.limits


def _corners(operation, first, second):
    results = [operation(a, b) for a in first for b in second]
    return min(results), max(results)


def arithmetic(operator, first, second):
    """`+`, `-` or `*`, done on unsigned numbers if signed ones might overflow."""
    type, template = common_type(first.type, second.type), f"($0 {operator} $1)"
    if type.is_float:
        return expression(type, template, first, second)
    operation = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[operator]
    exact = _corners(operation, bounds_as(type, first), bounds_as(type, second))
    if type.is_signed and not type.holds(exact):
        return cast(type, expression(type.unsigned, template, cast(type.unsigned, first), second))
    return expression(type, template, first, second, bounds=exact)


def bitwise(operator, first, second):
    type = common_type(first.type, second.type)
    sides = [bounds_as(type, value) for value in (first, second)]
    positive = [high for low, high in sides if low >= 0]
    power = 1 << max(bound.bit_length() for side in sides for bound in side)
    bounds = (0 if len(positive) == 2 else -power, power - 1)
    bounds = (0, min(positive)) if operator == "&" and positive else bounds
    return expression(type, f"($0 {operator} $1)", first, second, bounds=bounds)


def shift(operator, value, amount):
    type = value.type.promoted
    if amount.bounds[0] < 0 or amount.bounds[1] >= type.bits:
        amount = bitwise("&", amount, literal(type.bits - 1))
    operation = int.__lshift__ if operator == "<<" else int.__rshift__
    exact, template = _corners(operation, value.bounds, amount.bounds), f"($0 {operator} $1)"
    if operator == "<<" and type.is_signed and not (exact[0] >= 0 and type.holds(exact)):
        return cast(type, expression(type.unsigned, template, cast(type.unsigned, value), amount))
    return expression(type, template, value, amount, bounds=exact)


def select(condition, first, second):
    type = common_type(first.type, second.type)
    ends = None if type.is_float else [*bounds_as(type, first), *bounds_as(type, second)]
    bounds = ends and (min(ends), max(ends))
    return expression(type, "($0 ? $1 : $2)", condition, first, second, bounds=bounds)


def truth(template, *values):
    return expression(I32, f"({template})", *values, bounds=(0, 1))
