"""Which constants fit which AArch64 instructions."""

from __future__ import annotations

import math

from vdialects.dialects.kinds import Kind


def is_arithmetic(number: int) -> bool:
    """Twelve bits, perhaps shifted by twelve."""
    return 0 <= number < 1 << 12 or (0 <= number < 1 << 24 and number & 0xFFF == 0)


def is_logical(number: int, bits: int) -> bool:
    """A rotated run of ones, repeated to fill `bits`."""
    pattern = number % (1 << bits)
    while bits > 2 and pattern >> bits // 2 == pattern % (1 << bits // 2):
        bits //= 2
        pattern >>= bits
    rotated = pattern >> 1 | (pattern & 1) << bits - 1
    return (pattern ^ rotated).bit_count() == 2


def is_small_float(number: float) -> bool:
    """Four bits of fraction and three of exponent."""
    fraction, exponent = math.frexp(number)
    return number != 0 and (fraction * 32).is_integer() and -2 <= exponent <= 5


def register_bits(kind: Kind) -> int:
    return max(kind.bits, 32)


def move_steps(number: int, bits: int) -> tuple[int, list[tuple[int, int]]]:
    """A constant for one `mov`, and then the half-words and shifts for `movk`."""
    pattern = number % (1 << bits)
    if is_logical(pattern, bits):
        return number, []
    halves = [(pattern >> shift & 0xFFFF, shift) for shift in range(0, bits, 16)]
    filler = max((0, 0xFFFF), key=[half for half, _ in halves].count)
    (half, shift), *rest = [each for each in halves if each[0] != filler] or halves[:1]
    first = half << shift if filler == 0 else ~((half ^ 0xFFFF) << shift)
    return first, rest
