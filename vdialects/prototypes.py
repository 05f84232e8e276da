"""What C source says about a function's interface, beyond what the IR keeps."""

from __future__ import annotations

from typing import NamedTuple

from vdialects.dialects.kinds import Kind


class Declared(NamedTuple):
    """A parameter or a result."""

    name: str | None
    unsigned: bool
    """Of the number, or of the numbers that the pointer leads to."""
    element: Kind | None = None
    """The numbers that it points to, also as arrays or complex numbers."""
    stride: int | None = None
    """The size of what it points to, if that is known."""
    is_text: bool = False
    """It points to plain `char`, whose sign depends on the target."""


class Prototype(NamedTuple):
    declaration: str
    """As C, with no typedef names but those of <stddef.h> and <stdint.h>."""
    tags: tuple[str, ...]
    """The structs and unions that it names."""
    parameters: tuple[Declared, ...]
    result: Declared
