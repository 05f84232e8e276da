"""What C's `printf` prints. The interpreter and the test programs both leave that to this."""

from __future__ import annotations

import math
import re
from typing import Protocol

PRINTING_FUNCTIONS = ("printf", "puts", "putchar")

_CONVERSION = re.compile(rb"%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|[ljzt]|)(.?)", re.DOTALL)
_BITS = {b"hh": 8, b"h": 16, b"": 32, b"ll": 64, b"j": 64}
"""The other lengths are as wide as a pointer."""
_WIDEST = 1 << 16


class Arguments(Protocol):
    """Each method takes the next argument."""

    def integer(self) -> int: ...
    def double(self) -> float: ...
    def string(self, limit: int | None) -> bytes: ...


def formatted(format: bytes, arguments: Arguments, pointer_bits: int) -> bytes:
    """Raises `ValueError` for a conversion that it lacks."""

    def convert(found: re.Match[bytes]) -> bytes:
        flags, length, letter = found[1].decode(), found[4], found[5].decode("latin-1")
        if letter == "%":
            return b"%"
        width, precision = (_number(text, arguments) for text in (found[2], found[3]))
        flags += "-" * ((width or 0) < 0)
        width, precision = abs(width or 0), None if (precision or 0) < 0 else precision
        if max(width, precision or 0) > _WIDEST:
            raise ValueError(f"a width or a precision is over the limit of {_WIDEST}")
        prefix, fills = "", "0" in flags and "-" not in flags
        if letter in ("s", "c") and not length:
            text = (
                arguments.string(precision) if letter == "s" else bytes([arguments.integer() % 256])
            )
            return text.ljust(width) if "-" in flags else text.rjust(width)
        if letter == "p":
            address = arguments.integer() % (1 << pointer_bits)
            digits = hex(address) if address else "(nil)"
        elif letter and letter in "diuoxX":
            bits = _BITS.get(length, pointer_bits)
            prefix, digits = _integer(arguments.integer(), bits, letter, flags, precision)
            fills &= precision is None
        elif letter and letter in "eEfFgG":
            number = arguments.double()
            prefix, fills = _sign(math.copysign(1, number), flags), fills and math.isfinite(number)
            digits = f"%{'#' * ('#' in flags)}.*{letter}" % (
                6 if precision is None else precision,
                abs(number),
            )
        else:
            raise ValueError(f"the conversion '{found[0].decode('latin-1')}' is not supported")
        whole = prefix + digits.rjust((width - len(prefix)) * fills, "0")
        return (whole.ljust(width) if "-" in flags else whole.rjust(width)).encode()

    return _CONVERSION.sub(convert, format)


def _number(text: bytes | None, arguments: Arguments) -> int | None:
    return (
        None
        if text is None
        else _signed(arguments.integer(), 32)
        if text == b"*"
        else int(text or 0)
    )


def _signed(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def _sign(number: float, flags: str) -> str:
    return "-" if number < 0 else "+" if "+" in flags else " " * (" " in flags)


def _integer(
    number: int, bits: int, letter: str, flags: str, precision: int | None
) -> tuple[str, str]:
    """What comes before any padding with zeros, and the digits."""
    number = _signed(number, bits) if letter in "di" else number % (1 << bits)
    digits = format(abs(number), letter if letter in "oxX" else "d").lstrip("0")
    digits = digits.rjust(1 if precision is None else precision, "0")
    if letter in "di":
        return _sign(number, flags), digits
    if "#" in flags and letter == "o" and not digits.startswith("0"):
        return "", f"0{digits}"
    return f"0{letter}" * ("#" in flags and letter in "xX" and number != 0), digits
