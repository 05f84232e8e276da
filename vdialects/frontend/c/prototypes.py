"""What C source says about a function's interface, beyond what the IR keeps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vdialects.dialects.kinds import Kind
from vdialects.frontend.c.types import CType

Length = Callable[[Sequence[int | None]], int | None]
"""An array's length for the integers among a call's arguments, if they alone decide it."""


class Declared(NamedTuple):
    """A parameter or a result."""

    name: str | None
    unsigned: bool
    """Of the number, or of the numbers that the pointer leads to."""
    element: Kind | None = None
    """The numbers that it points to, also as arrays or complex numbers."""
    stride: int | None = None
    """The size of what it points to, if that is known."""
    innermost: CType | None = None
    """What it points to, behind any arrays and complex numbers."""
    element_bytes: int | None = None
    """The size of what it points to, behind any arrays."""
    lengths: tuple[Length, ...] = ()
    """For a pointer: its own, then those of the arrays that it points to."""
    is_static: bool = False
    """As in `x[static 4]`: the caller must pass at least that many."""


class Prototype(NamedTuple):
    declaration: str | None
    """As C, with no typedef names but those of <stddef.h> and <stdint.h>, if that can be done."""
    tags: tuple[str, ...]
    """The structs and unions that it names."""
    parameters: tuple[Declared, ...]
    result: Declared
    passes_aggregates: bool = False
    """Its parameters or its result are then not those of the IR."""
