"""What a target's assembly needs besides its instructions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from xdsl.dialects.builtin import ModuleOp

_GNU_PROPERTY = 5


@dataclass(frozen=True)
class BranchProtection:
    call_pad: str
    jump_pad: str
    note_type: int
    features: int

    def note(self) -> list[str]:
        """For a 64-bit object."""
        return [
            '\n\t.section .note.gnu.property,"a",%note',
            "\t.p2align 3",
            f"\t.4byte 4, 16, {_GNU_PROPERTY}",
            '\t.asciz "GNU"',
            f"\t.4byte {self.note_type:#x}, 4, {self.features}, 0",
        ]


@dataclass(frozen=True)
class Syntax:
    header: tuple[str, ...]
    """The directives that name the instruction set."""
    function_alignment: int
    fetch_window: int = 0
    """A short loop should lie within one. Both are powers of two."""
    function_start: tuple[str, ...] = ()
    function_end: tuple[str, ...] = ()
    is_reserved: Callable[[str], object] = lambda name: False
    """Whether the assembler would take a bare symbol of this name for something else."""
    notes_stack: bool = True
    """Says that the stack need not be executable. On bare metal that makes GNU ld warn."""
    protection: BranchProtection | None = None
    attributes: Callable[[ModuleOp], Iterable[str]] = lambda module: ()
    """The directives that tell a linker what the code assumes."""
    routines: Mapping[str, Sequence[str]] = field(default_factory=dict[str, Sequence[str]])
    """The instructions of those that the runtime library lacks. A file gets the ones it calls."""
