"""Cuts structs, unions, complex numbers and wide numbers into the parts that a real call passes.

The target's `CallRules` say how. Which register a part gets is left to the back end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from vdialects.data_model import SAVED_FLOAT_BYTES, CallRules, CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import kinds
from vdialects.dialects.kinds import Kind
from vdialects.dialects.wide_kinds import f80, f128
from vdialects.frontend.c.types import (
    BOOL,
    Array,
    Complex,
    CType,
    Floating,
    Integer,
    Member,
    Piece,
    Record,
    Sizeless,
    Vector,
    is_flexible,
    pieces_of_value,
    round_up,
)

_MOST_HOMOGENEOUS = 4
_LARGEST = (1 << 31) - 16


class Part(NamedTuple):
    """What one register holds."""

    offset: int
    kind: Kind
    pieces: tuple[Piece, ...]
    """Its bytes that are no padding."""

    @property
    def is_float(self) -> bool:
        """Whether that is a float register, as a vector's is."""
        return self.kind.is_float or self.kind.is_vector


class Form(NamedTuple):
    """How a value travels."""

    parts: tuple[Part, ...]
    align: int
    """Of its place on the stack."""
    memory: Literal["by reference", "copied"] | None = None
    """What the parts leave out is at an address, which is passed; or it is copied to the stack."""
    on_float_stack: bool = False
    """For a result: each two parts are a number on the x87's stack."""


class _Leaf(NamedTuple):
    """A scalar somewhere in a type. A bit-field is the bytes that hold it, without a kind."""

    offset: int
    size: int
    kind: Kind | None

    @property
    def is_float(self) -> bool:
        if self.kind is not None and self.kind.is_vector:
            return self.size >= 8
        return self.kind is not None and self.kind.is_float

    @property
    def is_vector(self) -> bool:
        """A binary128 travels as a vector does."""
        return self.kind is not None and (self.kind.is_vector or self.kind is f128)


def is_aggregate(type: CType) -> bool:
    """Whether it crosses a call in parts. The back end sees to a vector that is no member."""
    return isinstance(type, Record | Complex) or type.is_wide


def passed_kind(type: CType) -> Kind:
    """For one that is no aggregate."""
    return type.whole if isinstance(type, Sizeless) else type.kind


def rules_of(dialect: CDialect) -> CallRules:
    if dialect.calls is None:
        raise CompileError("how this is passed depends on the target; use -f 'c{target=NAME}'")
    return dialect.calls


def forms_of(
    dialect: CDialect, result: CType, arguments: Sequence[CType], named: int | None
) -> tuple[Form | None, list[Form | None]]:
    """Those of a call's result and arguments; None for a scalar. `named` is for a variadic call."""
    if not any(map(is_aggregate, (result, *arguments))):
        return None, [None] * len(arguments)
    rules, word = rules_of(dialect), dialect.pointer_bits // 8
    has_floats = named is None or rules.floats_in_variadic_calls != "none"
    returned = _result_form(result, dialect, has_floats) if is_aggregate(result) else None
    integers = rules.integer_registers - bool(returned and returned.memory)
    floats, forms = rules.float_registers, list[Form | None]()
    for position, type in enumerate(arguments):
        if isinstance(type, Sizeless):
            forms.append(None)
            continue
        is_named = named is None or position < named
        form = (
            argument_form(type, dialect, has_floats) if is_named else variadic_form(type, dialect)
        )
        if rules.float_parts == "flattened":
            # Only here do the parts depend on the registers that are left.
            wanted = sum(part.is_float for part in form.parts)
            if wanted > floats or (wanted and len(form.parts) - wanted > max(integers, 0)):
                form, wanted = argument_form(type, dialect, has_floats=False), 0
            floats -= wanted
            integers -= 1 if form.memory else len(form.parts) - wanted
        forms.append(form if is_aggregate(type) else None)
    sized = (it for it in arguments if not isinstance(it, Sizeless))
    if sum(round_up(it.size, word) for it in sized) > _LARGEST:
        raise CompileError("arguments of more than 2 GiB are not supported")
    return returned, forms


def variadic_form(type: CType, dialect: CDialect) -> Form:
    rules = rules_of(dialect)
    form = argument_form(type, dialect, rules.floats_in_variadic_calls == "all")
    if any(part.kind.minimum_bits > 8 * SAVED_FLOAT_BYTES for part in form.parts):
        return Form((), form.align, "copied")
    return form


def argument_form(type: CType, dialect: CDialect, has_floats: bool) -> Form:
    rules, word = rules_of(dialect), dialect.pointer_bits // 8
    by_members = rules.aligns_as_members and isinstance(type, Record)
    own = type.complete.member_align if by_members else type.natural_align  # pyright: ignore
    align = max(word, min(own, rules.most_alignment))
    parts = _FLOAT_PARTS[rules.float_parts](type, rules) if has_floats and type.size else None
    if parts is not None:
        return Form(parts, align)
    if rules.large == "split":
        head = min(type.size, rules.integer_registers * word)
        return Form(_words(type, head, word), align, "copied" if head < type.size else None)
    if rules.large == "copied" and type.size:
        return Form((), align, "copied")
    if type.size > 2 * word:
        return Form((), word, "by reference")
    return Form(_words(type, type.size, word), align)


def _result_form(type: CType, dialect: CDialect, has_floats: bool) -> Form:
    form, most = argument_form(type, dialect, has_floats), rules_of(dialect).result_words
    fits_stack = type.size == 16 or isinstance(type, Complex)
    if fits_stack and {it.kind for it in _leaves(type, 16)} == {f80}:
        number = type if isinstance(type, Complex) else Floating(f80.bits, "")
        parts = tuple(_whole(*piece) for piece in pieces_of_value(number))
        return Form(parts, form.align, on_float_stack=True)
    in_floats = any(part.is_float for part in form.parts)
    if form.memory or (len(form.parts) > most and not in_floats):
        return Form((), form.align, "by reference")
    return form


@lru_cache(maxsize=1024)
def _leaves(type: CType, limit: int) -> frozenset[_Leaf]:
    """Those that start within `limit` bytes."""
    if isinstance(type, Array | Complex):
        size = 0 if is_flexible(type) else min(type.size, limit)
        inner = [Member(None, type.element, at) for at in range(0, size, type.element.size or 1)]
    elif isinstance(type, Record):
        inner = [it for it in type.complete.members if it.offset < limit]
    else:
        return frozenset({_Leaf(0, type.size, kinds.i8 if type == BOOL else type.kind)})
    leaves = {_Leaf(it.offset, it.bits.bytes, None) for it in inner if it.bits}
    for member in (it for it in inner if not it.bits):
        own = _leaves(member.type, limit - member.offset)
        leaves.update(it._replace(offset=member.offset + it.offset) for it in own)
    return frozenset(leaves)


def _whole(offset: int, kind: Kind) -> Part:
    return Part(offset, kind, (Piece(offset, kind),))


def _in_float_register(offset: int, kind: Kind) -> Part:
    if kind.is_vector and kind.minimum_bits == 64:
        return Part(offset, kinds.f64, (Piece(offset, kinds.i64),))
    return _whole(offset, kinds.i64.with_lanes(kinds.fixed(2)) if kind is f128 else kind)


def _part(leaves: Iterable[_Leaf], offset: int, kind: Kind) -> Part:
    """The bytes of the leaves that a value of this kind at this offset covers."""
    end = offset + kind.element_bytes
    inside = [it for it in leaves if it.offset < end and offset < it.offset + it.size]
    if len(inside) == 1 and inside[0].offset == offset and not inside[0].is_vector:
        own = inside[0].kind
        if own is not None and own.is_float == kind.is_float and own.bits <= kind.bits:
            return _whole(offset, own)
    used = {at for it in inside for at in range(it.offset, it.offset + it.size) if at < end}
    pieces, at = list[Piece](), offset
    while at < end:
        size = next((n for n in (8, 4, 2, 1) if used.issuperset(range(at, at + n))), 0)
        pieces += [Piece(at, kinds.integer(8 * size))] if size else []
        at += size or 1
    return Part(offset, kind, tuple(pieces))


def _words(type: CType, size: int, word: int) -> tuple[Part, ...]:
    leaves, kind = _leaves(type, size), kinds.integer(8 * word)
    return tuple(_part(leaves, offset, kind) for offset in range(0, size, word))


def _eightbytes(type: CType, rules: CallRules) -> tuple[Part, ...] | None:
    """Each eight bytes take a float register if they hold only floats, else an integer one."""
    if type.size > rules.widest_vector or _has_flexible_array(type):
        return None
    leaves, parts = _leaves(type, type.size), list[Part]()
    if any(it.kind and it.offset % it.size for it in leaves):
        return None
    vectors = [it.kind for it in leaves if it.kind and it.is_vector and it.size == type.size > 8]
    if vectors and all(it.is_float and it.kind is not f80 and it.offset < 8 for it in leaves):
        return (_in_float_register(0, min(vectors, key=str)),)
    if type.size > 16:
        return None
    for offset in range(0, type.size, 8):
        if inside := [it for it in leaves if offset - it.size < it.offset < offset + 8]:
            kind = kinds.f64 if all(it.is_float for it in inside) else kinds.i64
            if kind.is_float and any(it.kind is f80 for it in inside):
                return None
            parts.append(_part(inside, offset, kind))
    return tuple(parts)


def _has_flexible_array(type: CType) -> bool:
    last = type.complete.members[-1:] if isinstance(type, Record) else []
    return any(is_flexible(it.type) or _has_flexible_array(it.type) for it in last)


def _homogeneous(type: CType, rules: CallRules) -> tuple[Part, ...] | None:
    """Up to four floats or vectors of one size, and nothing else, take a float register each."""
    kind = _sole_float(type)
    if kind is None or (size := kind.minimum_bits // 8) < rules.least_float_bytes:
        return None
    offsets = range(0, type.size, size)
    return (
        tuple(_in_float_register(at, kind) for at in offsets)
        if len(offsets) <= _MOST_HOMOGENEOUS
        else None
    )


@lru_cache(maxsize=1024)
def _sole_float(type: CType) -> Kind | None:
    """The kind of the floats or the vectors that fill the type."""
    if isinstance(type, Vector):
        return type.kind if type.size in (8, 16) else None
    if isinstance(type, Array | Complex):
        return None if is_flexible(type) or not type.size else _sole_float(type.element)
    if not isinstance(type, Record):
        return type.kind if isinstance(type, Floating) else None
    fields = (it.type for it in (*type.complete.members, *type.layout.unnamed_bit_fields))
    members = [it for it in fields if not _is_empty_record(it)]
    found = [*filter(None, map(_sole_float, members))]
    if (
        len(found) < len(members)
        or len({(kind.is_vector, kind.minimum_bits) for kind in found}) != 1
    ):
        return None
    filled = (max if type.layout.is_union else sum)(it.size for it in members)
    return found[0] if filled == type.size else None


def _is_empty_record(type: CType) -> bool:
    while isinstance(type, Array) and type.length:
        type = type.element
    return isinstance(type, Record) and not type.size


def _flattened(type: CType, rules: CallRules) -> tuple[Part, ...] | None:
    """A float alone, or with one more float or one integer: each takes its kind of register."""
    fields = _two_fields(type, 0)
    if fields is None or not any(it.is_float for it in fields):
        return None
    return tuple(
        _whole(it.offset, it.kind) if it.kind else _part([it], it.offset, kinds.i64)
        for it in sorted(fields, key=lambda it: it.offset)
    )


def _two_fields(type: CType, start: int) -> list[_Leaf] | None:
    """Its numbers, unless it has more than two, or anything else."""
    if is_flexible(type):
        return None
    if not type.size:
        return []
    if isinstance(type, Array | Complex):
        offsets = range(0, type.size, type.element.size)[:3]
        members = [Member(None, type.element, at) for at in offsets]
    elif isinstance(type, Record) and not type.layout.is_union:
        members = [*type.complete.members, *type.layout.unnamed_bit_fields]
    elif isinstance(type, Integer | Floating) and type.size <= 8:
        return [it._replace(offset=start) for it in _leaves(type, 1)]
    else:
        return None
    fields: list[_Leaf] = []
    for _, inner, offset, bits in members:
        own = (
            [_Leaf(start + offset, bits.bytes, None)]
            if bits
            else _two_fields(inner, start + offset)
        )
        if own is None or len(fields := fields + own) > 2 or (bits and bits.width > 64):
            return None
    return fields


_FLOAT_PARTS: dict[str, Callable[[CType, CallRules], tuple[Part, ...] | None]] = {
    "eightbytes": _eightbytes,
    "homogeneous": _homogeneous,
    "flattened": _flattened,
}
