"""Lets `xdsl-opt` read C: `xdsl-opt kernel.c -f 'c{target=mve}'`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.frontend import Frontend

from vdialects.data_model import CDialect, record_assumptions
from vdialects.diagnostics import CompileError
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.reader import read_c_file
from vdialects.frontend.c.source_file import SourceFile
from vdialects.transforms.passes import target_of


@dataclass(frozen=True)
class CFrontend(Frontend):
    name = "c"

    target: str | None = None
    """Gives the whole data model and the macros, as `vdc` does."""
    features: tuple[str, ...] = ()
    pointer_bits: int | None = None
    signed_char: bool | None = None
    unaligned_access: bool | None = None
    include: tuple[str, ...] = ()
    define: tuple[str, ...] = ()
    short_enums: bool = False
    function: str | None = None
    cx_limited_range: bool = False
    undefine: tuple[str, ...] = ()
    system_include: tuple[str, ...] = ()
    force_include: tuple[str, ...] = ()
    sysroot: str | None = None
    std: str = "gnu11"
    wrapv: bool = False
    strict_aliasing: bool = False

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        data = input.read()

        def read(dialect: CDialect) -> SourceFile:
            options = COptions(
                dialect,
                self.include,
                self.define,
                self.short_enums,
                self.function,
                self.cx_limited_range,
                undefines=self.undefine,
                system_dirs=self.system_include,
                forced_includes=self.force_include,
                sysroot=self.sysroot,
                std=self.std,
                wrapv=self.wrapv,
                strict_aliasing=self.strict_aliasing,
            )
            return read_c_file(data, input_name, options)

        if self.target is None:
            return self._for_any_target(read)
        if (self.pointer_bits, self.unaligned_access) != (None, None):
            raise CompileError("a target sets pointer_bits and unaligned_access")
        target = target_of(choices := ModuleOp([]), self.target, features=self.features)
        module = read(target.c_dialect.with_char(self.signed_char)).module
        module.attributes |= choices.attributes
        return module

    def _for_any_target(self, read: Callable[[CDialect], SourceFile]) -> ModuleOp:
        """Reads it again with each part of the data model changed, to see what it depends on."""
        if self.pointer_bits not in (None, 32, 64):
            raise CompileError("pointer_bits is 32 or 64")
        dialect = CDialect(
            self.pointer_bits or 64,
            bool(self.signed_char),
            (),
            bool(self.unaligned_access),
            array_alignment=16,  # This suits every target.
        )
        file = read(dialect)

        def matters(name: str, value: object) -> bool:
            try:
                other = read(replace(dialect, **{name: value})).module
            except CompileError:
                return True
            return not other.is_structurally_equivalent(file.module)

        fields = {name: None for name, value in _other_choices(dialect) if matters(name, value)}
        # A library may ask for dozens of macros, which are too many to try.
        asked = file.missed_macros.items()
        macros = [name for name, is_ours in asked if not is_ours or matters("macros", (name,))]
        record_assumptions(file.module, dialect, fields, macros)
        return file.module


def _other_choices(dialect: CDialect) -> Iterator[tuple[str, object]]:
    yield "pointer_bits", 96 - dialect.pointer_bits
    yield from (("long_double_digits", digits) for digits in (53, 64))
    yield "vector_alignment", 8
    yield "vscale_bits", 64
    switches = ("signed_char", "signed_wchar", "computes_in_f16", "unprototyped_as_variadic")
    for name in (*switches, "unnamed_fields_align"):
        yield name, not getattr(dialect, name)
    if dialect.unaligned_access:  # Code that does without it suits every target.
        yield "unaligned_access", False
