"""How kinds show in x86 instructions.

A vector is packed into the low bits of the shortest register that holds it. The bits above it, and
those above a narrow integer or an i1 in a general register, hold anything.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, fixed, integer
from vdialects.dialects.opcodes import Term
from vdialects.transforms.machine.finalize.constant_pool import literal
from vdialects.transforms.target.selector import Selector

VIEW_BITS = {"x": 128, "y": 256, "z": 512}
SIZES = {8: "b", 16: "w", 32: "l", 64: "q"}
ELEMENTS = {8: "b", 16: "w", 32: "d", 64: "q"}


def has_avx512(s: Selector) -> bool:
    return s.target.vectors.group_bits == 512


def lane_count(kind: Kind) -> int:
    return kind.lanes.minimum if kind.lanes else 1


def view(kind: Kind) -> str:
    return "x" if kind.minimum_bits <= 128 else "y" if kind.minimum_bits <= 256 else "z"


def fills_register(kind: Kind) -> bool:
    return kind.minimum_bits in VIEW_BITS.values()


def register_of_elements(kind: Kind, bits: int) -> Kind:
    """The whole register that holds `kind`, as integers of `bits`."""
    return integer(bits).with_lanes(fixed(VIEW_BITS[view(kind)] // bits))


def register_size(kind: Kind) -> str:
    """Narrow integers are computed in 32 bits."""
    return "q" if kind.bits == 64 else "l"


def packed(kind: Kind) -> str:
    return "pd" if kind.bits == 64 else "ps"


def float_ending(kind: Kind) -> str:
    return packed(kind) if kind.is_vector else "sd" if kind.bits == 64 else "ss"


def mask_size(kind: Kind) -> str:
    return next(letter for bits, letter in ELEMENTS.items() if lane_count(kind) <= bits)


def fits_immediate(number: int) -> bool:
    return -(1 << 31) <= number < 1 << 31


def vector_constant(numbers: Iterable[int], kind: Kind) -> Term:
    """The pool holds as little as one load can repeat or extend."""
    lanes, size = [kind.signed(number) for number in numbers], VIEW_BITS[view(kind)] // 8
    data = literal(lanes, kind.bits, size)
    period = next(n for n in (4, 8, 16, size) if data == data[: 2 * n] * (size // n))
    narrow = next(n for n in ELEMENTS if all(integer(n).signed(lane) == lane for lane in lanes))
    if period in (4, 8):
        return avx.vpbroadcast_lit(literal=data[: 2 * period], e=ELEMENTS[8 * period], kind=kind)
    if (shrunk := size * narrow // kind.bits) < period:
        how = ELEMENTS[narrow] + ELEMENTS[kind.bits]
        return avx.vpmovsx_lit(literal=literal(lanes, narrow, shrunk), how=how, kind=kind)
    if period < size:
        return avx.vbroadcast_lit(literal=data[:32], kind=kind)
    return avx.vmov_lit(literal=data, t="ups", kind=kind)


IMPLIED: dict[str, Any] = {
    "r": lambda s, kind: register_size(kind),
    "w": lambda s, kind: view(kind),
    "e": lambda s, kind: ELEMENTS[kind.bits],
    "el": lambda s, kind: ELEMENTS[max(kind.bits, 32)] if has_avx512(s) else None,
    "block": lambda s, kind: "i32x4" if has_avx512(s) else "i128",
    "t": lambda s, kind: float_ending(kind),
    "m": lambda s, kind: mask_size(kind),
}
