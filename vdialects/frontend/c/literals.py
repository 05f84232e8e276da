"""The values of number, character and string literals."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

from vdialects.frontend.c.tokens import Token

_INTEGER = re.compile(
    r"(?:0x([0-9a-f]+)|0b([01]+)|(0[0-7]*)|([1-9][0-9]{0,99}))"
    r"([ij]?(?:u?l{0,2}|l{1,2}u)|(?:u?l{0,2}|l{1,2}u)[ij])",
    re.IGNORECASE,
)
_SUFFIX = r"([ij]?(?:f(?:16|32x?|64x?|128)?|[lq])?[ij]?)"
_DECIMAL = re.compile(r"(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,9}))?" + _SUFFIX, re.ASCII)
_HEXADECIMAL = re.compile(r"0x([0-9a-f]*)\.?([0-9a-f]*)p([+-]?\d{1,9})" + _SUFFIX)
_CHARACTER = re.compile(
    r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.))|([^\\]+)"
)
_ESCAPES = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?"))
_UNIT_BITS = {"": 8, "u8": 8, "u": 16, "U": 32, "L": 32}


class IntegerLiteral(NamedTuple):
    value: int
    decimal: bool
    unsigned: bool
    longs: int
    is_imaginary: bool


def integer(token: Token) -> IntegerLiteral | None:
    if (found := _INTEGER.fullmatch(token.value)) is None:
        return None
    *digits, suffix = found.groups()
    value = next(int(text, base) for text, base in zip(digits, (16, 2, 8, 10)) if text)
    if value >> 64:
        raise token.error("this integer does not fit 64 bits")
    suffix = suffix.lower()
    is_imaginary = "i" in suffix or "j" in suffix
    return IntegerLiteral(value, bool(digits[3]), "u" in suffix, suffix.count("l"), is_imaginary)


def floating(token: Token) -> tuple[Fraction, str]:
    """The exact value, and the suffix."""
    text = token.value.lower()
    if (found := _HEXADECIMAL.fullmatch(text)) and found[1] + found[2]:
        digits, base = int(found[1] + found[2], 16), 2
        exponent = int(found[3]) - 4 * len(found[2])
    elif (found := _DECIMAL.fullmatch(text)) and ("." in text or found[3]) and len(text) < 4000:
        digits, base = int(found[1] + found[2]), 10
        exponent = int(found[3] or 0) - len(found[2])
    else:
        raise token.error(f"'{token.value}' is not a valid number")
    # Beyond this limit the value is zero or infinite anyway.
    scale = base ** min(abs(exponent), 4 * len(text) + (16_500 if base == 2 else 5_000))
    return Fraction(digits * scale) if exponent >= 0 else Fraction(digits, scale), found[4]


def prefix_of(token: Token) -> str:
    return token.value[: token.value.index(token.value[-1])]


def code_units(token: Token, prefix: str = "") -> list[int]:
    """What is between the quotes, in the encoding of `prefix`."""
    bits, units = _UNIT_BITS[prefix], list[int]()
    for octal, hexadecimal, universal, escape, text in _CHARACTER.findall(
        token.value[len(prefix_of(token)) + 1 : -1]
    ):
        if octal or hexadecimal:
            units.append(int(octal, 8) if octal else int(hexadecimal, 16))
            if units[-1] >> bits:
                raise token.error("an escape sequence is out of range")
            continue
        try:
            text = (
                chr(int(universal[1:], 16))
                if universal
                else str(text or _ESCAPES.get(escape, escape))
            )
            data = text.encode("utf-8" if bits == 8 else f"utf-{bits}-le", "surrogateescape")
        except (ValueError, OverflowError):
            raise token.error("this literal holds an invalid character") from None
        size = bits // 8
        units += (
            int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)
        )
    return units


def character(token: Token, signed_char: bool) -> int:
    prefix = prefix_of(token)
    units = code_units(token, prefix)
    if not 1 <= len(units) <= (1 if prefix else 4):
        raise token.error("a character constant holds one character")
    if prefix:
        return units[0]
    return int.from_bytes(
        bytes(units), "big", signed=(signed_char and len(units) == 1) or len(units) == 4
    )
