"""Run-time values and errors.

A lane is an unsigned `int` (pointers and i1 too), a `float` or a `Poison`. A scalar is one lane,
and a vector is a list of lanes that nobody changes.
"""

from __future__ import annotations

import math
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


def rounded(number: float, kind: Kind) -> float:
    if kind.bits == 16:
        return kind.decode(kind.encode(number))
    return round_to_f32(number) if kind.bits == 32 else number


_F32, _F64 = struct.Struct("<f"), struct.Struct("<d")
_F64_EXPONENT = 0x7FF << 52


def _fraction_bits(kind: Kind) -> int:
    return 23 if kind.bits == 32 else 7 if kind.truncated else 10


def from_bits(pattern: int, kind: Kind) -> Number:
    """The lane with this unsigned bit pattern."""
    if not kind.is_float:
        return pattern
    if kind.bits < 64:
        is_single = kind.bits == 32
        number = (
            _F32.unpack(pattern.to_bytes(4, "little"))[0] if is_single else kind.decode(pattern)
        )
        if number == number:
            return number
        # The processor's own conversion would change a signalling NaN.
        width = _fraction_bits(kind)
        payload = pattern % (1 << width) << 52 - width
        pattern = pattern >> kind.bits - 1 << 63 | _F64_EXPONENT | payload
    return _F64.unpack(pattern.to_bytes(8, "little"))[0]


def to_bits(lane: Lane, kind: Kind) -> int:
    if not kind.is_float:
        return lane
    if kind.bits == 32 and lane == lane:
        return int.from_bytes(_F32.pack(lane), "little")
    if kind.bits == 16 and lane == lane:
        return kind.unsigned(kind.encode(lane))
    wide = int.from_bytes(_F64.pack(lane), "little")
    if kind.bits == 64:
        return wide
    width = _fraction_bits(kind)
    payload = (wide >> 52 - width) % (1 << width) or 1 << width - 1
    return wide >> 63 << kind.bits - 1 | kind.encode(math.inf) | payload


def to_lane(number: Number, kind: Kind) -> Number:
    """A Python number, wrapped or rounded to `kind`."""
    return rounded(float(number), kind) if kind.is_float else kind.unsigned(int(number))


def to_number(lane: Lane, kind: Kind) -> Number:
    """What Python sees of a lane: integers are signed, and an i1 is a `bool`."""
    if not kind.is_integer:
        return lane
    return bool(lane) if kind.bits == 1 else kind.signed(lane)
