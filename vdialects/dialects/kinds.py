"""Value types. A `Kind` is what a builtin type and its low-level twin in `gmir` have in common."""

from __future__ import annotations

import math
import re
import struct
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, cast

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Data, SSAValue, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from vdialects.dialects.quick_checks import QuickChecks
from vdialects.dialects.sizes import Size

Category = Literal["i", "f", "p"]
_WIDTHS = {"i": (1, 8, 16, 32, 64), "f": (16, 32, 64), "p": (32, 64)}
_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


@dataclass(frozen=True, eq=False)
class Lanes:
    """A lane count: `minimum`, times vscale if scalable. Compare with `is`; there is no order."""

    minimum: int
    scalable: bool

    def __str__(self) -> str:
        return f"[{self.minimum}]" if self.scalable else str(self.minimum)

    def __reduce__(self) -> tuple[Any, ...]:
        return scalable if self.scalable else fixed, (self.minimum,)

    def at(self, vscale: int) -> int:
        return self.minimum * vscale if self.scalable else self.minimum

    def times(self, factor: int) -> Lanes:
        return (scalable if self.scalable else fixed)(self.minimum * factor)

    @property
    def half(self) -> Lanes:
        assert self.minimum % 2 == 0, f"{self} lanes have no half"
        return (scalable if self.scalable else fixed)(self.minimum // 2)

    @property
    def size(self) -> Size:
        return Size(0, self.minimum) if self.scalable else Size(self.minimum)


@cache
def fixed(count: int) -> Lanes:
    return Lanes(count, False)


@cache
def scalable(minimum: int) -> Lanes:
    return Lanes(minimum, True)


@dataclass(frozen=True, eq=False, repr=False)
class Kind:
    """An integer, float or pointer, or a vector of them. Kinds are interned: compare with `is`."""

    category: Category
    bits: int
    """The width of one element."""
    lanes: Lanes | None
    portable: bool
    """`index` or a bare `!vloop.ptr`: 64 bits until `vd-import` gives it the target's width."""
    truncated: bool = False
    """`bf16`: the upper half of an f32."""

    def __repr__(self) -> str:
        element = f"{'b' * self.truncated}{self.category}{self.bits}"
        if self.lanes is None:
            return element
        return f"{'nxv' if self.lanes.scalable else 'v'}{self.lanes.minimum}{element}"

    @cached_property
    def is_integer(self) -> bool:
        return self.category == "i"

    @cached_property
    def is_float(self) -> bool:
        return self.category == "f"

    @cached_property
    def is_half(self) -> bool:
        """Whether its elements are f16 or bf16."""
        return self.bits == 16 and self.category == "f"

    @cached_property
    def is_pointer(self) -> bool:
        return self.category == "p"

    @cached_property
    def is_vector(self) -> bool:
        return self.lanes is not None

    @cached_property
    def is_mask(self) -> bool:
        return self.bits == 1 and self.lanes is not None

    @property
    def vector_lanes(self) -> Lanes:
        assert self.lanes is not None, f"{self} is no vector"
        return self.lanes

    @cached_property
    def minimum_bits(self) -> int:
        """The width of the whole value when vscale is 1."""
        return self.bits * (self.lanes.minimum if self.lanes else 1)

    @property
    def bit_size(self) -> Size:
        return (self.lanes.size if self.lanes else Size(1)) * self.bits

    @property
    def byte_size(self) -> Size:
        """As consecutive elements in memory, where an i1 takes a byte."""
        return (self.lanes.size if self.lanes else Size(1)) * self.element_bytes

    @cached_property
    def element_bytes(self) -> int:
        return (self.bits + 7) // 8

    @cached_property
    def element(self) -> Kind:
        return self.with_lanes(None)

    @cached_property
    def condition(self) -> Kind:
        """What comparing two such values gives."""
        return i1.with_lanes(self.lanes)

    @cached_property
    def as_integer(self) -> Kind:
        return _intern("i", self.bits, self.lanes, self.portable)

    def with_lanes(self, lanes: Lanes | None) -> Kind:
        return _intern(self.category, self.bits, lanes, self.portable, self.truncated)

    def with_bits(self, bits: int) -> Kind:
        return _intern(self.category, bits, self.lanes, False, self.truncated and bits == 16)

    def signed(self, value: int) -> int:
        """`value` wrapped to one element and read as signed, which is how constants are kept."""
        half = 1 << self.bits - 1
        return (value + half) % (2 * half) - half

    def unsigned(self, value: int) -> int:
        return value % (1 << self.bits)

    def encode(self, value: int | float) -> int:
        """The signed bit pattern of a number."""
        if not self.is_float:
            if isinstance(value, float) and not value.is_integer():
                raise ValueError(f"the float {value} is no value of {self}")
            return self.signed(int(value))
        try:
            if self.truncated:
                return f32.encode(_with_eight_bits(value)) >> 16
            data = struct.pack(_FORMATS[self.bits], value)
        except OverflowError:
            return self.encode(float("inf") if value > 0 else float("-inf"))
        return int.from_bytes(data, "little", signed=True)

    def decode(self, pattern: int) -> int | float:
        if not self.is_float:
            return pattern
        if self.truncated:
            return f32.decode(pattern << 16)
        data = self.unsigned(pattern).to_bytes(self.element_bytes, "little")
        return struct.unpack(_FORMATS[self.bits], data)[0]

    @cached_property
    def type(self) -> Attribute:
        """The type that `vloop` and `svec` use."""
        if self.lanes is not None:
            scalable_dims = builtin.ArrayAttr([builtin.BoolAttr.from_bool(self.lanes.scalable)])
            made = builtin.VectorType(self.element.type, [self.lanes.minimum], scalable_dims)
        elif self.is_pointer:
            made = PointerType(None if self.portable else self.bits)
        elif self.is_float:
            made = getattr(builtin, repr(self))
        else:
            made = builtin.IndexType() if self.portable else builtin.IntegerType(self.bits)
        vars(made)[_KIND] = self
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.category, self.bits, self.lanes, self.portable, self.truncated)


def _with_eight_bits(number: float) -> float:
    """Rounded as a bf16 is, in one step."""
    if not math.isfinite(number):
        return number
    last = max(math.frexp(number)[1] - 8, -133)
    return math.copysign(math.ldexp(round(math.ldexp(number, -last)), last), number)


_unique_kind = cache(Kind)


def _intern(
    category: Category, bits: int, lanes: Lanes | None, portable: bool, truncated: bool = False
) -> Kind:
    return _unique_kind(category, bits, lanes, portable, truncated)


@cache
def integer(bits: int) -> Kind:
    return _intern("i", bits, None, False)


def floating(bits: int) -> Kind:
    return _intern("f", bits, None, False)


def pointer(bits: int) -> Kind:
    return _intern("p", bits, None, False)


i1, i8, i16, i32, i64 = map(integer, _WIDTHS["i"])
f16, f32, f64 = map(floating, _WIDTHS["f"])
bf16 = _intern("f", 16, None, False, truncated=True)

_KIND = "vd_kind"
"""Where a type remembers its kind. Hashing an xDSL type, to look that up, is slow."""


@irdl_attr_definition
class PointerType(Data[int | None], TypeAttribute):
    """An address: `!vloop.ptr<64>`, or `!vloop.ptr` for whatever width the target has."""

    name = "vloop.ptr"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int | None:
        if parser.parse_optional_punctuation("<") is None:
            return None
        if (bits := parser.parse_integer()) not in _WIDTHS["p"]:
            parser.raise_error("a pointer has 32 or 64 bits")
        parser.parse_punctuation(">")
        return bits

    def print_parameter(self, printer: Printer) -> None:
        if self.data is not None:
            printer.print_string(f"<{self.data}>")


class HiddenVector(Data[Attribute], TypeAttribute):
    """How the generic form spells a vector of pointers. It reads back as the vector inside."""

    name = "vloop.vector_of"

    def __new__(cls, inside: Attribute) -> Any:
        return inside

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Attribute:
        with parser.in_angle_brackets():
            return parser.parse_type()

    def print_parameter(self, printer: Printer) -> None:
        raise AssertionError("there is no such object")


@irdl_attr_definition
class LowLevelType(Data[tuple[Kind, str | None]], TypeAttribute, metaclass=QuickChecks):
    """A `gmir` type such as `i32`, `p64`, `v4f32` or `nxv2p64`, and its register bank if chosen."""

    name = "gmir.type"

    @property
    def kind(self) -> Kind:
        return self.data[0]

    @property
    def bank(self) -> str | None:
        return self.data[1]

    @property
    def text(self) -> str:
        return f"{self.kind}({self.bank})" if self.bank else str(self.kind)

    @staticmethod
    def parse_optional_text(parser: AttrParser) -> LowLevelType | None:
        start = parser.pos
        if (name := parser.parse_optional_identifier()) is None:
            return None
        parts = re.fullmatch(r"(?:(nxv|v)([1-9]\d{0,5}))?(?:b(?=f16))?([ifp])(\d{1,2})", name)
        if not parts or int(parts[4]) not in _WIDTHS[parts[3]]:
            parser.raise_error(f"'{name}' is no low-level type", start, start + len(name))
        lanes = (scalable if parts[1] == "nxv" else fixed)(int(parts[2])) if parts[1] else None
        bank = None
        if parser.parse_optional_punctuation("("):
            bank = parser.parse_identifier()
            parser.parse_punctuation(")")
        return low_level(
            _intern(cast(Category, parts[3]), int(parts[4]), lanes, False, "b" in name), bank
        )

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[Kind, str | None]:
        with parser.in_angle_brackets():
            return parser.expect(lambda: cls.parse_optional_text(parser), "expected a type").data

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.text}>")


@cache
def low_level(kind: Kind, bank: str | None = None) -> LowLevelType:
    made = LowLevelType((kind, bank))
    vars(made)[_KIND] = kind
    return made


def kind_of_type(type: Attribute) -> Kind | None:
    """The kind of a type, or None if vdialects has no values of that type."""
    if (known := getattr(type, _KIND, None)) is not None:
        return known
    match type:
        case LowLevelType():
            return type.kind
        case PointerType():
            return _intern("p", type.data or 64, None, type.data is None)
        case builtin.IndexType():
            return _intern("i", 64, None, True)
        case builtin.IntegerType() if type.signedness.data is builtin.Signedness.SIGNLESS:
            return integer(type.bitwidth) if type.bitwidth in _WIDTHS["i"] else None
        case builtin.Float16Type():
            return f16
        case builtin.BFloat16Type():
            return bf16
        case builtin.Float32Type():
            return f32
        case builtin.Float64Type():
            return f64
        case builtin.VectorType():
            return _kind_of_vector(cast(builtin.VectorType[Any], type))
        case _:
            return None


def _kind_of_vector(type: builtin.VectorType[Any]) -> Kind | None:
    element, shape = kind_of_type(type.element_type), type.get_shape()
    if element is None or element.is_vector or len(shape) != 1 or shape[0] < 1:
        return None
    return element.with_lanes((scalable if type.get_num_scalable_dims() else fixed)(shape[0]))


def kind_of(value: SSAValue) -> Kind:
    try:
        return value._type.vd_kind  # pyright: ignore[reportPrivateUsage, reportAttributeAccessIssue]
    except AttributeError:
        kind = kind_of_type(value.type)
    assert kind is not None, f"{value.type} has no kind"
    vars(value.type)[_KIND] = kind
    return kind


def bank_of(value: SSAValue) -> str | None:
    type = value.type
    return type.bank if isinstance(type, LowLevelType) else None
