"""IR and assembly as lines, each with the place in the source that it came from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import StringIO

from xdsl.dialects.builtin import FileLineColLoc, ModuleOp
from xdsl.ir import Operation
from xdsl.printer import Printer

from vdialects import compiling
from vdialects.diagnostics import location_of

Line = tuple[str, tuple[str, int] | None]
"""Its text, and the file and line of its source."""


def ir_lines(module: ModuleOp) -> list[Line]:
    text, places = StringIO(), dict[int, tuple[str, int]]()

    class Tracing(Printer):
        def print_op(self, op: Operation) -> None:
            if isinstance(op.location, FileLineColLoc) and (where := location_of(op)):
                places[text.tell()] = where.file, where.line
            super().print_op(op)

    with compiling.stage("print"):
        Tracing(text).print_op(module)
    lines = re.finditer(r"^( *).*", text.getvalue(), re.MULTILINE)
    return [(line[0], places.get(line.end(1))) for line in lines]


def assembly_lines(assembly: str) -> Iterator[Line]:
    """Takes assembly with line tables, and leaves out all that makes them."""
    files, place = dict[str, str](), None
    for line in assembly.partition("\n\n\t.section .debug_abbrev")[0].split("\n"):
        if found := re.fullmatch(r'\t\.file (\d+) "(.*)"', line):
            data = re.sub(rb"\\([0-7]{3})", lambda it: bytes([int(it[1], 8)]), found[2].encode())
            files[found[1]] = data.decode("utf-8", "surrogateescape")
        elif found := re.fullmatch(r"\t\.loc (\d+) (\d+) \d+", line):
            place = files[found[1]], int(found[2])
        elif not re.fullmatch(r"\.L\d+_(start|end):", line):
            yield line, place if re.match(r"\t[^.]", line) else None
