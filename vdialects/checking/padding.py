"""A store to a C struct may leave anything in its padding, and a wide NaN may have any bits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vdialects.calling.records import is_open_ended
from vdialects.checking.cases import Case
from vdialects.dialects.kinds import Kind
from vdialects.frontend.c.types import Array, Complex, CType, Floating, Pointer, Record, is_flexible
from vdialects.toolchain.driver import Address, Outcome


def with_expected_padding(case: Case, outcome: Outcome, variables: Mapping[str, CType]) -> Outcome:
    """`variables` has the types of the globals."""
    buffers = [np.frombuffer(data, np.uint8).copy() for data in outcome.buffers]
    for number, (start, type) in _types_of_buffers(case, variables).items():
        if isinstance(type, Record) and not type.layout.problem:
            expected = np.frombuffer(case.expected.buffers[number], np.uint8)
            is_free = np.resize(np.roll(_padding_of(type), start), len(expected))
            buffers[number][is_free] = expected[is_free]
    padded = replace(outcome, buffers=tuple(data.tobytes() for data in buffers))
    return with_expected_nans(case, padded, variables)


def with_expected_nans(case: Case, outcome: Outcome, variables: Mapping[str, CType]) -> Outcome:
    """The IR reads and writes wide floats as integers, so only C's types tell where they are."""
    buffers = list(outcome.buffers)
    for number, (start, type) in _types_of_buffers(case, variables).items():
        if (expected := case.expected.buffers[number]) == buffers[number]:
            continue
        data = bytearray(buffers[number])
        for offset, kind in _wide_floats(type):
            for at in range((start + offset) % type.size, len(data), type.size):
                span = slice(at, at + kind.element_bytes)
                if _is_nan(data[span], kind) and _is_nan(expected[span], kind):
                    data[span] = expected[span]
        buffers[number] = bytes(data)
    return replace(outcome, buffers=tuple(buffers))


def _wide_floats(type: CType) -> list[tuple[int, Kind]]:
    """With their offsets."""
    if isinstance(type, Floating):
        return [(0, type.kind)] * type.is_wide
    if isinstance(type, Array | Complex) and (inner := _wide_floats(type.element)):
        starts = range(0, 0 if is_flexible(type) else type.size, type.element.size)
        return [(start + offset, kind) for start in starts for offset, kind in inner]
    members = type.layout.members if isinstance(type, Record) and not type.layout.problem else ()
    return [(it.offset + offset, kind) for it in members for offset, kind in _wide_floats(it.type)]


def _is_nan(data: bytes | bytearray, kind: Kind) -> bool:
    number = kind.decode(int.from_bytes(data, "little"))
    return number != number


def _types_of_buffers(case: Case, variables: Mapping[str, CType]) -> dict[int, tuple[int, CType]]:
    """For each buffer whose type is known: the offset of one element, and its type."""
    call, prototype = case.call, case.signature.prototype
    declared = zip(call.arguments, prototype.parameters if prototype else ())
    pending = [(at, it.innermost) for at, it in declared if isinstance(at, Address)]
    for number, buffer in enumerate(call.buffers):
        if buffer.behind_result and prototype:
            pending.append((Address(number, -buffer.behind_result[1]), prototype.result.innermost))
        pending.append((Address(number, 0), variables.get(buffer.symbol or "")))
    found: dict[int, tuple[int, CType]] = {}
    for at, type in pending:
        while isinstance(type, Array):
            type = type.element
        if type is not None and at.buffer not in found:
            found[at.buffer] = at.offset, type
            pointers = call.buffers[at.buffer].pointers
            pending += ((to, _pointee_at(type, offset - at.offset)) for offset, to in pointers)
    return found


def _pointee_at(type: CType, offset: int) -> CType | None:
    """What the pointer at this offset of an array of `type` points to."""
    if isinstance(type, Array):
        return _pointee_at(type.element, offset)
    if isinstance(type, Record) and not type.layout.problem and type.size:
        before = [it for it in type.complete.members if it.offset <= offset % type.size]
        return _pointee_at(before[-1].type, offset % type.size - before[-1].offset)
    return type.target if isinstance(type, Pointer) else None


def _padding_of(type: CType) -> NDArray[np.bool_]:
    """Which of its bytes belong to no member."""
    if isinstance(type, Array) and isinstance(type.length, int):
        return np.tile(_padding_of(type.element), type.length)
    is_free = np.full(type.size, isinstance(type, Record) and not is_open_ended(type))
    for member in type.complete.members if isinstance(type, Record) and is_free.any() else ():
        inner = np.zeros(member.bits.bytes, bool) if member.bits else _padding_of(member.type)
        is_free[member.offset : member.offset + len(inner)] &= inner
    return is_free
