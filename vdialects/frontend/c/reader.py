"""Reads C source as `vloop`."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from traceback import walk_tb

from xdsl.dialects.builtin import IntegerAttr, i64

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError, Location, suggestion
from vdialects.dialects.functions import LEAST_ENUM_BYTES, definitions
from vdialects.frontend.c.check.declarations import check_file
from vdialects.frontend.c.check.grammar import GRAMMAR
from vdialects.frontend.c.check.scope import Unit
from vdialects.frontend.c.float_pragmas import FloatRules
from vdialects.frontend.c.interface import prototype_of
from vdialects.frontend.c.library import READERS_OF_ERRNO
from vdialects.frontend.c.lower.module import lower_module
from vdialects.frontend.c.parser import Parser
from vdialects.frontend.c.preprocess.directives import Preprocessor
from vdialects.frontend.c.source_file import SourceFile
from vdialects.frontend.c.tokens import Source, Token, decode
from vdialects.frontend.c.tree import Function, Global

_RECURSION_LIMIT = 100_000
_STACK_BYTES = 256 << 20
_deep_recursion = threading.Lock()


@dataclass(frozen=True)
class COptions:
    dialect: CDialect
    include_dirs: Sequence[str | os.PathLike[str]] = ()
    defines: Sequence[str] = ()
    """Macros, as "NAME" or "NAME=VALUE"."""
    short_enums: bool = False
    function: str | None = None
    """Compiles only this function and what it needs."""
    cx_limited_range: bool = False


def read_c_file(data: bytes, name: str, options: COptions) -> SourceFile:
    """`name` is the file's path: errors show it, and `#include "..."` starts from its folder."""
    try:
        return _with_deep_stack(lambda: _read(data, name, options))
    except RecursionError as error:
        problem = "an expression, a type or a chain of statements passes the limit of about"
        raise CompileError(f"{problem} 10,000 terms", _last_place(error, name)) from None


def _last_place(error: RecursionError, name: str) -> Location:
    """Any of the recursive functions may be the one to overflow, so none of them catches it."""
    for frame, _ in reversed(list(walk_tb(error.__traceback__))):
        for value in frame.f_locals.values():
            if isinstance(token := getattr(value, "coord", value), Token):
                return token.location
    return Location(name, 1, 1)


def _read(data: bytes, name: str, options: COptions) -> SourceFile:
    preprocessor = Preprocessor(options.dialect, options.include_dirs)
    defines = (f"__vdc_enum_bytes__={1 if options.short_enums else 4}", *options.defines)
    tokens = preprocessor.run(Source(name, decode(data)), defines)
    reads_errno = any(token.value in READERS_OF_ERRNO for token in tokens)
    rules = FloatRules(limited_range=options.cx_limited_range, sets_errno=reads_errno)
    parser = Parser(tokens, rules, name)
    unit = Unit(parser, options.dialect, options.short_enums, GRAMMAR)
    check_file(unit, parser.parse_file())
    only = None if options.function is None else _find_function(unit, options.function, name)
    module = lower_module(unit.symbols, only, options.dialect)
    module.attributes[LEAST_ENUM_BYTES] = IntegerAttr(1 if options.short_enums else 4, i64)
    symbols, made = [*unit.symbols.values()], {it.sym_name.data for it in definitions(module)}
    functions = (it for it in symbols if isinstance(it, Function) and it.definition)
    prototypes = {it.name: prototype_of(it) for it in functions if it.name in made}
    variables = {it.name: it.type for it in symbols if isinstance(it, Global)}
    includes = tuple(preprocessor.included)
    return SourceFile(module, includes, prototypes, variables, preprocessor.missed)


def _find_function(unit: Unit, wanted: str, file: str) -> Function:
    defined = [it for it in unit.symbols.values() if isinstance(it, Function) and it.definition]
    for function in defined:
        if function.name == wanted:
            return function
    names = [it.name for it in defined if it.at.location.file == file]
    listing = f"; it defines {', '.join(names[:12])}{', ...' * (len(names) > 12)}" if names else ""
    raise CompileError(f"{file} defines no function '{wanted}'{listing}{suggestion(wanted, names)}")


def _with_deep_stack(work: Callable[[], SourceFile]) -> SourceFile:
    """Generated code has expressions of thousands of terms, and every stage here recurses."""
    outcome: list[SourceFile | Exception] = []

    def run() -> None:
        try:
            outcome.append(work())
        except Exception as error:
            outcome.append(error)

    with _deep_recursion:
        limit, stack_bytes = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
        sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
        try:
            worker = threading.Thread(target=run, daemon=True)
            worker.start()
            worker.join()
        finally:
            threading.stack_size(stack_bytes)
            sys.setrecursionlimit(limit)
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]
