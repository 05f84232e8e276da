"""C's types, with their sizes and alignments. Equality ignores qualifiers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, Self

from vdialects.data_model import CallRules, CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import kinds
from vdialects.dialects.kinds import Kind
from vdialects.dialects.wide_kinds import f80, f128, i128


@dataclass(frozen=True, kw_only=True, repr=False)
class CType:
    qualifiers: frozenset[str] = field(default=frozenset(), compare=False)
    aligned: int | None = field(default=None, compare=False)
    """The alignment that a typedef's attribute gives it."""
    placed: int | None = field(default=None, compare=False)
    """The alignment of the object that an expression names or points to, if that differs."""
    in_union: bool = field(default=False, compare=False)
    """That object is a part of a union, and the expression shows it. Only for strict aliasing."""
    standard_name: str | None = field(default=None, compare=False)
    """The typedef of <stddef.h> or <stdint.h> that it was named by."""

    @property
    def size(self) -> int:
        raise CompileError(f"the type '{self}' has no size")

    @property
    def align(self) -> int:
        return self.placed or self.aligned or self.natural_align

    def placed_at(self, align: int) -> Self:
        """The type of such an object at an address that may have no more than this alignment."""
        return replace(self, placed=align) if align < self.align else self

    @property
    def natural_align(self) -> int:
        return self.size

    @property
    def kind(self) -> Kind:
        """The kind of a scalar's value."""
        raise CompileError(f"expected a number or a pointer, not '{self}'")

    @property
    def is_wide(self) -> bool:
        """Whether it is a number that takes two values in the IR."""
        return False

    @property
    def is_volatile(self) -> bool:
        return "volatile" in self.qualifiers

    @property
    def is_atomic(self) -> bool:
        return "_Atomic" in self.qualifiers and not isinstance(self, Array)

    @property
    def holds_volatile(self) -> bool:
        """Whether it, or a member at any depth, is volatile."""
        return self.is_volatile

    def qualified(self, qualifiers: frozenset[str]) -> Self:
        if qualifiers <= self.qualifiers:
            return self
        return replace(self, qualifiers=self.qualifiers | qualifiers)

    @property
    def unqualified(self) -> Self:
        return replace(self, qualifiers=frozenset()) if self.qualifiers else self


class Void(CType):
    def __str__(self) -> str:
        return "void"


@dataclass(frozen=True, repr=False)
class Unsupported(CType):
    """A type that may be named, as headers do, but not used."""

    name: str

    @property
    def size(self) -> int:
        raise CompileError(f"{self.name} is not supported")

    @property
    def kind(self) -> Kind:
        raise CompileError(f"{self.name} is not supported")

    def __str__(self) -> str:
        return self.name


def is_lack(error: CompileError) -> bool:
    """Whether the source may well be valid, and only uses what we do not have."""
    return "not supported" in error.message


@dataclass(frozen=True, repr=False)
class Scalar(CType):
    bits: int

    @property
    def size(self) -> int:
        return 16 if self.bits > 64 else (self.bits + 7) // 8

    @property
    def is_wide(self) -> bool:
        return self.bits > 64


@dataclass(frozen=True, repr=False)
class Integer(Scalar):
    signed: bool
    rank: int
    name: str
    enum: object = field(default=None, compare=False)
    """The definition of the enum that it stands for."""

    @property
    def kind(self) -> Kind:
        return i128 if self.bits > 64 else kinds.integer(self.bits)

    def holds(self, value: int) -> bool:
        return value == (self.kind.signed(value) if self.signed else self.kind.unsigned(value))

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Floating(Scalar):
    name: str
    has_excess_precision: bool = False
    """An expression of this type is computed in float, and rounded at its end."""

    @property
    def kind(self) -> Kind:
        if self.bits > 64:
            return f80 if self.bits == 80 else f128
        return kinds.bf16 if self.name == "__bf16" else kinds.floating(self.bits)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Pointer(Scalar):
    target: CType

    @property
    def kind(self) -> Kind:
        return kinds.pointer(self.bits)

    def __str__(self) -> str:
        return f"{self.target} *"


@dataclass(frozen=True, repr=False)
class Complex(CType):
    element: Integer | Floating

    @property
    def size(self) -> int:
        return 2 * self.element.size

    @property
    def natural_align(self) -> int:
        return self.element.size

    def __str__(self) -> str:
        return f"{self.element} _Complex"


@dataclass(frozen=True, repr=False)
class Vector(CType):
    element: Integer | Floating
    length: int
    most_alignment: int = field(compare=False)

    @property
    def size(self) -> int:
        return self.length * self.element.size

    @property
    def natural_align(self) -> int:
        return min(self.size, self.most_alignment)

    @property
    def kind(self) -> Kind:
        return self.element.kind.with_lanes(kinds.fixed(self.length))

    def of(self, element: CType, length: int | None = None) -> Vector:
        """One of other lanes, without qualifiers."""
        assert isinstance(element, Integer | Floating)
        plain = replace(element, qualifiers=frozenset(), aligned=None, placed=None)
        return Vector(plain, length or self.length, self.most_alignment)

    @property
    def as_array(self) -> Array:
        return Array(self.element, self.length, placed=self.align).qualified(self.qualifiers)

    def __str__(self) -> str:
        return f"{self.element} __attribute__((vector_size({self.size})))"


@dataclass(frozen=True, repr=False)
class Sizeless(CType):
    """A vector, a tuple of them or a predicate of `<arm_sve.h>`. It has no `size` or `kind`."""

    element: Integer | Floating
    part: Kind
    """Of each vector."""
    parts: int

    @property
    def natural_align(self) -> int:
        return self.element.size

    @property
    def whole(self) -> Kind:
        """What crosses a call."""
        return self.part.with_lanes(self.part.vector_lanes.times(self.parts))

    def __str__(self) -> str:
        if isinstance(element := self.element, Floating):
            stem = f"{'b' * self.part.truncated}float{element.bits}"
        else:
            stem = "bool" if element == BOOL else f"{'u' * (not element.signed)}int{element.bits}"
        return f"sv{stem}{f'x{self.parts}' * (self.parts > 1)}_t"


class HeldLength:
    """What holds the length of an array that is known only at run time: a `Variable`."""


@dataclass(frozen=True, repr=False)
class Array(CType):
    element: CType
    length: int | HeldLength | None

    @property
    def size(self) -> int:
        return self.length * self.element.size if isinstance(self.length, int) else super().size

    @property
    def natural_align(self) -> int:
        return self.element.align

    @property
    def holds_volatile(self) -> bool:
        return self.is_volatile or self.element.holds_volatile

    def qualified(self, qualifiers: frozenset[str]) -> Self:
        element = self.element.qualified(qualifiers)
        return replace(self, element=element, qualifiers=element.qualifiers)

    def __str__(self) -> str:
        return f"{self.element}[{self.length if isinstance(self.length, int) else ''}]"


@dataclass(frozen=True, repr=False)
class FunctionType(CType):
    result: CType
    parameters: tuple[CType, ...] | None
    """None without a prototype."""
    variadic: bool = False
    is_old_style: bool = field(default=False, compare=False)
    """Only a definition without a prototype gives the parameters, so calls need not match them."""

    def __str__(self) -> str:
        return f"{self.result} ({', '.join(map(str, self.parameters or ()))})"


class BitRange(NamedTuple):
    """Where a bit-field is, counted from the first byte that holds some of it."""

    first: int
    width: int
    container: int = 0
    """The bytes to access at once, if more than those that hold it."""

    @property
    def bytes(self) -> int:
        return self.container or (self.first + self.width + 7) // 8


class Member(NamedTuple):
    name: str | None
    type: CType
    offset: int
    bits: BitRange | None = None


class Layout:
    """What a struct's or union's definition says. It starts incomplete."""

    def __init__(self, keyword: str, tag: str | None) -> None:
        self.is_union = keyword == "union"
        self.name = f"{keyword} {tag or '(unnamed)'}"
        self.members: list[Member] = []
        self.unnamed_bit_fields: list[Member] = []
        self.size, self.align = 0, 1
        self.member_align = 1
        """The alignment without what an attribute on the whole asks for."""
        self.is_defined = self.holds_volatile = False
        self.raised_alignments: dict[str, int] = {}
        """Of the members that ask for more than their types do."""
        self.is_transparent = False
        """As a parameter, this union takes a value of any of its members' types."""
        self.problem: str | None = f"the type '{self.name}' is incomplete"


@dataclass(frozen=True, repr=False)
class Record(CType):
    layout: Layout

    @property
    def complete(self) -> Layout:
        if self.layout.problem:
            raise CompileError(self.layout.problem)
        return self.layout

    @property
    def size(self) -> int:
        return self.complete.size

    @property
    def natural_align(self) -> int:
        return self.complete.align

    @property
    def holds_volatile(self) -> bool:
        return self.is_volatile or self.layout.holds_volatile

    def path_to(self, name: str) -> list[int]:
        """The positions that lead to a member, through unnamed ones. Empty if there is none."""
        for position, member in enumerate(self.complete.members):
            if member.name == name:
                return [position]
            inner = member.type if member.name is None else None
            if isinstance(inner, Record) and (rest := inner.path_to(name)):
                return [position, *rest]
        return []

    def __str__(self) -> str:
        return self.layout.name


VOID = Void()
BOOL = Integer(1, False, 0, "_Bool")
SCHAR, UCHAR = Integer(8, True, 1, "signed char"), Integer(8, False, 1, "unsigned char")
SHORT, USHORT = Integer(16, True, 2, "short"), Integer(16, False, 2, "unsigned short")
INT, UINT = Integer(32, True, 3, "int"), Integer(32, False, 3, "unsigned int")
LLONG, ULLONG = Integer(64, True, 5, "long long"), Integer(64, False, 5, "unsigned long long")
INT128, UINT128 = Integer(128, True, 6, "__int128"), Integer(128, False, 6, "unsigned __int128")
FLOAT, DOUBLE = Floating(32, "float"), Floating(64, "double")
FP16, BF16 = Floating(16, "__fp16"), Floating(16, "__bf16", has_excess_precision=True)
UNSIGNED_BY_SIZE = {1: UCHAR, 2: USHORT, 4: UINT, 8: ULLONG, 16: UINT128}
SIGNED_BY_SIZE = {1: SCHAR, 2: SHORT, 4: INT, 8: LLONG, 16: INT128}

Aggregate = Record | Array
Arithmetic = Integer | Floating | Complex


class DataModel:
    """The types that differ between targets."""

    def __init__(self, dialect: CDialect) -> None:
        self.pointer_bits = bits = dialect.pointer_bits
        self.char = Integer(8, dialect.signed_char, 1, "char")
        self.wchar = INT if dialect.signed_wchar else UINT
        self.long = Integer(bits, True, 4, "long")
        self.ulong = Integer(bits, False, 4, "unsigned long")
        self.float16 = Floating(16, "_Float16", not dialect.computes_in_f16)
        self.va_list = _va_list(dialect.calls, self.pointer(VOID))
        self.has_int128 = bits == 64
        self.vector_alignment, self.vscale_bits = dialect.vector_alignment, dialect.vscale_bits
        long_bits = {53: 64, 64: 80, 113: 128}[dialect.long_double_digits]
        self.long_double = longest = Floating(long_bits, "long double")
        self.floats = {"f": FLOAT, "": DOUBLE, "l": longest, "f16": self.float16}
        """By the suffix of their constants."""
        self.floats |= {"f32": FLOAT, "f64": DOUBLE, "f32x": DOUBLE}
        if longest.is_wide:
            quadruple = longest if long_bits == 128 else Floating(128, "__float128")
            self.floats |= {"f64x": longest, "f128": quadruple, "q": quadruple}

    def integers(self, signed: bool) -> list[Integer]:
        """In the order of their ranks."""
        *narrow, longest, wide = (SIGNED_BY_SIZE if signed else UNSIGNED_BY_SIZE).values()
        return [*narrow, self.long if signed else self.ulong, longest, *[wide] * self.has_int128]

    def by_suffix(self, suffix: str, *, signed: bool) -> Integer:
        """The integer type that the end of a built-in's name stands for."""
        return self.integers(signed)[("b", "s", "", "l", "ll").index(suffix.replace("imax", "ll"))]

    @property
    def size_t(self) -> Integer:
        return self.ulong if self.pointer_bits == 64 else UINT

    def sizeless(self, element: Integer | Floating, parts: int) -> Sizeless:
        lanes = kinds.scalable(self.vscale_bits // (8 * element.size))
        return Sizeless(element, element.kind.with_lanes(lanes), parts)

    def pointer(self, target: CType) -> Pointer:
        return Pointer(self.pointer_bits, target)


VA_LIST, VA_LIST_ELEMENT = "__builtin_va_list", "struct __va_list_tag"


def _va_list(rules: CallRules | None, pointer: Pointer) -> CType:
    if rules is None:
        return Unsupported("va_list without a target")
    if not rules.va_list:
        return pointer
    offsets = {file.offset for file in (rules.saved_integers, rules.saved_floats) if file}
    layout = Layout("struct", None)
    for name in rules.va_list:
        layout.members.append(Member(name, INT if name in offsets else pointer, layout.size))
        layout.size += layout.members[-1].type.size
    layout.name = VA_LIST_ELEMENT if rules.va_list_is_array else VA_LIST
    layout.align = layout.member_align = pointer.size
    layout.is_defined, layout.problem = True, None
    return Array(Record(layout), 1) if rules.va_list_is_array else Record(layout)


def ptrdiff_type(pointer_bits: int) -> Integer:
    return Integer(64, True, 4, "long") if pointer_bits == 64 else INT


def has_variable_size(type: CType) -> bool:
    return isinstance(type, Array) and (
        not isinstance(type.length, int | None) or has_variable_size(type.element)
    )


def is_variably_modified(type: CType) -> bool:
    if isinstance(type, Array):
        return has_variable_size(type) or is_variably_modified(type.element)
    return isinstance(type, Pointer) and is_variably_modified(type.target)


def compatible(a: CType, b: CType) -> bool:
    """Whether two declarations may give one thing these types, outermost qualifiers aside."""
    match a, b:
        case Pointer(target=first), Pointer(target=second):
            return first.qualifiers == second.qualifiers and compatible(first, second)
        case Array(length=first), Array(length=second):
            differ = isinstance(first, int) and isinstance(second, int) and first != second
            return not differ and compatible(a.element, b.element)
        case FunctionType(parameters=first), FunctionType(parameters=second):
            if first is None or second is None:
                return compatible(a.result, b.result)
            alike = len(first) == len(second) and a.variadic == b.variadic
            return alike and all(map(compatible, (a.result, *first), (b.result, *second)))
        case Integer(enum=first), Integer(enum=second) if first and second:
            return first is second
        case _:
            return a == b


MAX_PIECES = 32
"""An object of more scalars than this stays in memory, and a loop copies it."""


_WHOLE = (Scalar, Vector)


class Piece(NamedTuple):
    offset: int
    kind: Kind

    @property
    def end(self) -> int:
        return self.offset + (self.kind.minimum_bits + 7) // 8


def pieces_of_value(type: CType) -> list[Piece]:
    """What the values in the IR are of anything but an aggregate, and where memory has them."""
    if isinstance(type, Complex):
        real = pieces_of_value(type.element)
        return [*real, *(Piece(offset + type.element.size, kind) for offset, kind in real)]
    if isinstance(type, Sizeless):  # These offsets only tell its vectors apart.
        return [Piece(number, type.part) for number in range(type.parts)]
    if type.is_wide:
        return [Piece(0, kinds.i64), Piece(8, kinds.integer(type.kind.bits - 64))]
    return [] if isinstance(type, Void) else [Piece(0, type.kind)]


def pieces_of(type: CType, limit: int) -> list[Piece] | None:
    """Scalars that cover each byte of the type once, or None if that takes more than `limit`."""
    pieces = list(islice(_pieces(type, 0), limit + 1)) if type.size <= 8 * limit else None
    return pieces if pieces is not None and len(pieces) <= limit else None


def _pieces(type: CType, start: int) -> Iterator[Piece]:
    if isinstance(type, Array | Complex):
        for offset in range(0, type.size, type.element.size or 1):
            yield from _pieces(type.element, start + offset)
    elif isinstance(type, Record):
        members = [it for it in type.complete.members if not (it.bits or is_flexible(it.type))]
        if type.layout.is_union and members:
            members = [max(members, key=lambda it: (it.type.size, isinstance(it.type, _WHOLE)))]
        end = start
        for member in members:
            yield from _padding(end, start + member.offset)
            yield from _pieces(member.type, start + member.offset)
            end = start + member.offset + member.type.size
        yield from _padding(end, start + type.size)
    elif type.is_wide:
        yield from (pieces := [Piece(start + at, kind) for at, kind in pieces_of_value(type)])
        yield from _padding(pieces[-1].end, start + type.size)
    else:
        yield Piece(start, kinds.i8 if type == BOOL else type.kind)


def _padding(start: int, end: int) -> Iterator[Piece]:
    while start < end:
        size = next(size for size in (4, 2, 1) if start % size == 0 and start + size <= end)
        yield Piece(start, kinds.integer(8 * size))
        start += size


def is_flexible(type: CType) -> bool:
    return isinstance(type, Array) and type.length is None


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def align_at(align: int, offset: int) -> int:
    """The alignment of what lies `offset` bytes after an address with this alignment."""
    return min(align, offset & -offset) if offset else align
