"""Reads what a test program printed with `printing.c`, which it writes before a call's record."""

from __future__ import annotations

import struct
from pathlib import Path

from vdialects.c_format import formatted

_MARK = bytes(8)
"""No record starts so, as none is empty."""


def printing_in_c() -> str:
    return Path(__file__).with_name("printing.c").read_text()


class _Stream:
    def __init__(self, data: bytes, start: int) -> None:
        self.data, self.position = data, start

    def take(self, size: int) -> bytes:
        start, self.position = self.position, self.position + size
        if self.position > len(self.data):
            raise ValueError("the program ended while it printed")
        return self.data[start : self.position]

    def integer(self) -> int:
        return struct.unpack("<q", self.take(8))[0]

    def double(self) -> float:
        return struct.unpack("<d", self.take(8))[0]

    def string(self, limit: int | None) -> bytes:
        return self.take(self.integer())


def printed_at(output: bytes, start: int, pointer_bits: int) -> tuple[bytes, int]:
    """The text, and where the output goes on. Raises `ValueError` if it cannot be read."""
    stream, pieces = _Stream(output, start), list[bytes]()
    while output.startswith(_MARK, stream.position):
        stream.take(len(_MARK))
        pieces.append(formatted(stream.string(None), stream, pointer_bits))
    return b"".join(pieces), stream.position
