"""Lets `xdsl-opt` read C: `xdsl-opt kernel.c -f 'c{pointer_bits=32}'`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.frontend import Frontend

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.frontend.c.reader import COptions, read_c


@dataclass(frozen=True)
class CFrontend(Frontend):
    name = "c"

    pointer_bits: int = 64
    signed_char: bool = False
    unaligned_access: bool = False
    include: tuple[str, ...] = ()
    define: tuple[str, ...] = ()
    short_enums: bool = False
    function: str | None = None
    cx_limited_range: bool = False

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        if self.pointer_bits not in (32, 64):
            raise CompileError("pointer_bits is 32 or 64")
        dialect = CDialect(self.pointer_bits, self.signed_char, (), self.unaligned_access)
        options = COptions(
            dialect,
            self.include,
            self.define,
            self.short_enums,
            self.function,
            self.cx_limited_range,
        )
        return read_c(input.read(), input_name, options)
