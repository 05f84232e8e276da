"""Run-time values and errors.

A lane is an unsigned `int` (pointers and i1 too), a `float` or a `Poison`. A scalar is one lane,
and a vector is a list of lanes that nobody changes.
"""

from __future__ import annotations

import struct
from ctypes import c_float
from dataclasses import dataclass
from typing import Any

from xdsl.ir import Operation

from vdialects.diagnostics import CompileError, location_of
from vdialects.dialects.kinds import Kind

Lane = Any
Value = Any
Number = int | float


class InterpreterError(CompileError):
    """The program did something undefined, met a limit, or was called wrongly."""


class Trap(Exception):
    """An `InterpreterError` that does not know its op yet."""


@dataclass(frozen=True, slots=True)
class Poison:
    origin: Operation
    reason: str
    stored: tuple[bytes, bytes] | None = None
    """Only if it stems from memory that was never written: the bytes, and which are undefined."""

    def spread(self) -> Poison:
        """The result of computing with this value."""
        return self if self.stored is None else Poison(self.origin, self.reason, (b"", b""))

    def __str__(self) -> str:
        where = location_of(self.origin)
        return f"poison from {self.origin.name}{f' at {where}' if where else ''} ({self.reason})"


def defined(lane: Lane, use: str) -> Lane:
    if type(lane) is Poison:
        raise Trap(f"{use} {lane}")
    return lane


def round_to_f32(number: float) -> float:
    return c_float(number).value


_F32, _F64 = struct.Struct("<f"), struct.Struct("<d")
_F32_FRACTION, _F32_EXPONENT, _F64_EXPONENT = (1 << 23) - 1, 0xFF << 23, 0x7FF << 52


def from_bits(pattern: int, kind: Kind) -> Number:
    """The lane with this unsigned bit pattern."""
    if not kind.is_float:
        return pattern
    if kind.bits == 32:
        if pattern & _F32_EXPONENT != _F32_EXPONENT:
            return _F32.unpack(pattern.to_bytes(4, "little"))[0]
        # The processor's own conversion would change a signalling NaN.
        pattern = pattern >> 31 << 63 | _F64_EXPONENT | (pattern & _F32_FRACTION) << 29
    return _F64.unpack(pattern.to_bytes(8, "little"))[0]


def to_bits(lane: Lane, kind: Kind) -> int:
    if not kind.is_float:
        return lane
    if kind.bits == 32 and lane == lane:
        return int.from_bytes(_F32.pack(lane), "little")
    wide = int.from_bytes(_F64.pack(lane), "little")
    if kind.bits == 64:
        return wide
    return wide >> 63 << 31 | _F32_EXPONENT | wide >> 29 & _F32_FRACTION


def to_lane(number: Number, kind: Kind) -> Number:
    """A Python number, wrapped or rounded to `kind`."""
    if not kind.is_float:
        return kind.unsigned(int(number))
    return round_to_f32(number) if kind.bits == 32 else float(number)


def to_number(lane: Lane, kind: Kind) -> Number:
    """What Python sees of a lane: integers are signed, and an i1 is a `bool`."""
    if not kind.is_integer:
        return lane
    return bool(lane) if kind.bits == 1 else kind.signed(lane)
