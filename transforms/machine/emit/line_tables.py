"""DWARF 4 that leads from each instruction to its source line. It describes no variables."""

from __future__ import annotations

import os
from collections.abc import Iterator

from xdsl.dialects.builtin import FileLineColLoc
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.diagnostics import Location, location_of

_UNIT, _FUNCTION = 1, 2
_ABBREVIATIONS = (
    # A compile unit with children: producer, language, name, folder, lines, base address, ranges.
    (_UNIT, 0x11, 1, 0x25, 8, 0x13, 5, 3, 8, 0x1B, 8, 0x10, 0x17, 0x11, 1, 0x55, 0x17, 0, 0),
    # A subprogram: name, whether it is external, file, line, first and last address.
    (_FUNCTION, 0x2E, 0, 3, 8, 0x3F, 0x0C, 0x3A, 6, 0x3B, 6, 0x11, 1, 0x12, 1, 0, 0),
    (0,),
)
_C99 = 0x0C
_LAST_LINE, _LAST_COLUMN = (1 << 31) - 1, (1 << 16) - 1


def quoted(text: str) -> str:
    """A string for an assembler or for C, whatever the text holds."""
    data = text.encode("utf-8", "surrogateescape").replace(b"\0", b"?")
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in data)
    return f'"{"".join(plain)}"'


class LineTables:
    """The assembler makes the table itself from `.loc`. The rest leads a debugger to it."""

    def __init__(self, pointer_bits: int) -> None:
        self._address_bytes = pointer_bits // 8
        self._files: dict[str, int] = {}
        self._functions: list[tuple[FuncOp, str, Location]] = []
        self._last: Location | None = None

    def start_function(self, function: FuncOp, prefix: str) -> Iterator[str]:
        where = _usable(location_of(function)) or Location("<unknown>", 1, 0)
        self._functions.append((function, prefix, where))
        self._last = None
        yield f"{prefix}start:"
        yield from self._move_to(where)

    def end_function(self) -> Iterator[str]:
        yield f"{self._functions[-1][1]}end:"

    def before(self, op: Operation) -> Iterator[str]:
        """An instruction without a place of its own, such as a copy, goes with the one before."""
        if isinstance(op.location, FileLineColLoc) and (where := _usable(location_of(op))):
            yield from self._move_to(where)

    def _move_to(self, where: Location) -> Iterator[str]:
        if where.file not in self._files:
            self._files[where.file] = len(self._files) + 1
            yield f"\t.file {len(self._files)} {quoted(where.file or '<unknown>')}"
        if where != self._last:
            column = where.column if 0 <= where.column <= _LAST_COLUMN else 0
            yield f"\t.loc {self._files[where.file]} {where.line} {column}"
        self._last = where

    def sections(self) -> Iterator[str]:
        if not self._functions:
            return
        address = f"\t.{self._address_bytes}byte"
        yield from _section("abbrev")
        yield from (f"\t.byte {', '.join(map(str, row))}" for row in _ABBREVIATIONS)
        yield from _section("ranges")
        yield from (f"{address} {prefix}start, {prefix}end" for _, prefix, _ in self._functions)
        yield f"{address} 0, 0"
        yield from _section("info")
        yield "\t.4byte .Ldebug_end - .Ldebug_info - 4\n\t.2byte 4\n\t.4byte .Ldebug_abbrev"
        yield f'\t.byte {self._address_bytes}, {_UNIT}\n\t.asciz "vdc"\n\t.2byte {_C99}'
        yield f"\t.asciz {quoted(self._functions[-1][2].file)}\n\t.asciz {quoted(os.getcwd())}"
        yield f"\t.4byte .Ldebug_line\n{address} 0\n\t.4byte .Ldebug_ranges"
        for function, prefix, where in self._functions:
            is_external = not function.sym_visibility or function.sym_visibility.data == "public"
            yield f"\t.byte {_FUNCTION}\n\t.asciz {quoted(function.sym_name.data)}"
            yield f"\t.byte {is_external:d}\n\t.4byte {self._files[where.file]}, {where.line}"
            yield f"{address} {prefix}start, {prefix}end"
        yield "\t.byte 0\n.Ldebug_end:"
        yield from _section("line")


def _usable(where: Location | None) -> Location | None:
    return where if where and 1 <= where.line <= _LAST_LINE else None


def _section(name: str) -> Iterator[str]:
    yield f'\n\t.section .debug_{name},"",%progbits\n.Ldebug_{name}:'
