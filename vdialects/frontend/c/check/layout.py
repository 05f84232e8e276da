"""Places the members of a struct or union."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.frontend.c.types import (
    BitRange,
    CType,
    Integer,
    Layout,
    Member,
    has_variable_size,
    is_flexible,
    round_up,
)


def in_container(layout: Layout, field: Member) -> Member:
    """A volatile bit-field, which may be a device's, is accessed as wide as its type.

    As in clang for Arm, that holds unless the access would touch a member that is no bit-field.
    """
    assert field.bits is not None
    size = field.type.size
    start = field.offset // size * size
    bits = BitRange(field.bits.first + 8 * (field.offset - start), field.bits.width, size)
    fits = size <= min(4, layout.align) and bits.first + bits.width <= 8 * size
    others = (it for it in layout.members if not (it.bits or layout.is_union))
    touches = any(it.offset < start + size and _end_of(it, layout) > start for it in others)
    return field._replace(offset=start, bits=bits) if fits and not touches else field


def _end_of(member: Member, layout: Layout) -> int:
    return layout.size if is_flexible(member.type) else member.offset + member.type.size


class LayoutBuilder:
    def __init__(self, layout: Layout, pack: int | None, unnamed_fields_align: bool) -> None:
        self._layout, self._pack, self._unnamed_fields_align = layout, pack, unnamed_fields_align
        self._end_bit = 0

    def _start_bit(self, align: int) -> int:
        return 0 if self._layout.is_union else round_up(self._end_bit, align)

    def add(self, name: str | None, type: CType, least_align: int, packed: bool) -> None:
        if has_variable_size(type):
            raise CompileError("a member of variable length is not supported")
        align = max(1 if packed else type.align, least_align)
        align = min(align, self._pack or align)
        start, size = self._start_bit(8 * align), 0 if is_flexible(type) else type.size
        self._layout.members.append(Member(name, type, start // 8))
        if name and align > type.align:
            self._layout.raised_alignments[name] = align
        self._layout.align = max(self._layout.align, align)
        self._end_bit = max(self._end_bit, start + 8 * size)

    def add_bit_field(
        self, name: str | None, type: CType, width: int, least_align: int, packed: bool
    ) -> None:
        if not isinstance(type, Integer) or not (name is not None) <= width <= type.bits:
            raise CompileError(f"there is no bit-field of {width} bits of '{type}'")
        if type.align != type.size:
            raise CompileError("a bit-field whose type has another alignment is not supported")
        start, align = self._start_bit(1), type.align
        straddles = start % (8 * align) + width > 8 * type.size
        if width == 0 or (straddles and not (packed or self._pack)):
            start = self._start_bit(8 * align)
        if width:
            align = min(align, self._pack or (1 if packed else align))
        if least_align:
            if self._pack:
                raise CompileError("an aligned bit-field under #pragma pack is not supported")
            start, align = round_up(start, 8 * least_align), max(align, least_align)
        if name is not None:
            self._layout.members.append(Member(name, type, start // 8, BitRange(start % 8, width)))
        if name is not None or self._unnamed_fields_align:
            self._layout.align = max(self._layout.align, align)
        if name is None and width:
            unnamed = Member(None, type, start // 8, BitRange(start % 8, width))
            self._layout.unnamed_bit_fields.append(unnamed)
        self._end_bit = max(self._end_bit, start + width)

    def finish(self, least_align: int) -> None:
        layout = self._layout
        layout.member_align, layout.align = layout.align, max(layout.align, least_align)
        layout.holds_volatile = any(member.type.holds_volatile for member in layout.members)
        layout.size = round_up(self._end_bit, 8 * layout.align) // 8
