"""Which numbers fit into Thumb-2 and MVE instructions."""

from __future__ import annotations

import math
from typing import Any

from vdialects.dialects.isa.t32 import t32
from vdialects.dialects.opcodes import Term

WORD = 0xFFFFFFFF


def is_modified(number: int) -> bool:
    """A byte anywhere in the word, or repeated in each half or each byte of it."""
    number &= WORD
    low, second = number & 0xFF, number & 0xFF00
    if number in (low * 0x00010001, second * 0x00010001, low * 0x01010101):
        return True
    return number // (number & -number) <= 0xFF


def fits_add(number: int) -> bool:
    return 0 <= number < 4096 or (number > 0 and is_modified(number))


def move_constant(number: int, **slots: Any) -> Term:
    number &= WORD
    if is_modified(number):
        return t32.mov_imm(imm=number, **slots)
    if number <= 0xFFFF:
        return t32.movw(imm=number, **slots)
    if is_modified(~number):
        return t32.mvn_imm(imm=number ^ WORD, **slots)
    return t32.movw_movt(low=number & 0xFFFF, high=number >> 16, **slots)


def is_small_float(number: float) -> bool:
    """Five significant bits, from 0.125 to 31."""
    return 0.125 <= abs(number) <= 31 and (math.frexp(number)[0] * 32).is_integer()


def vector_immediate(pattern: int, bits: int) -> dict[str, int] | None:
    """The fields of a `vmov` that fills lanes of `bits` with the pattern."""
    word = pattern % (1 << bits) * (WORD // ((1 << bits) - 1))
    for width in (32, 16, 8):
        part = word % (1 << width)
        is_byte = any(part & 0xFF << shift == part for shift in range(0, width, 8))
        if is_byte and word == part * (WORD // ((1 << width) - 1)):
            return {"width": width, "imm": part}
    return None


def fits_integer_access(offset: int) -> bool:
    return -256 < offset < 4096


def fits_float_access(offset: int) -> bool:
    return offset % 4 == 0 and abs(offset) <= 1020


def fits_vector_access(offset: int, element_bytes: int) -> bool:
    return offset % element_bytes == 0 and abs(offset) < 128 * element_bytes
