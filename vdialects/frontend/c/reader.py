"""Reads C source as `vloop`."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from traceback import walk_tb
from typing import TypeVar

from xdsl.dialects.builtin import IntegerAttr, ModuleOp, StringAttr, i64

from vdialects.diagnostics import CompileError, Location, suggestion
from vdialects.dialects.assembly import FILE_ASSEMBLY
from vdialects.dialects.functions import LEAST_ENUM_BYTES, definitions
from vdialects.dialects.primitive import Primitive
from vdialects.frontend.c.check import linkage
from vdialects.frontend.c.check.declarations import check_file
from vdialects.frontend.c.check.grammar import GRAMMAR
from vdialects.frontend.c.check.scope import Unit
from vdialects.frontend.c.float_pragmas import FloatRules
from vdialects.frontend.c.interface import prototype_of
from vdialects.frontend.c.library import READERS_OF_ERRNO
from vdialects.frontend.c.lower.module import lower_module
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.parser import Parser
from vdialects.frontend.c.preprocess.directives import Preprocessor
from vdialects.frontend.c.preprocess.unused import without_unused
from vdialects.frontend.c.source_file import SourceFile
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Function, Global

_RECURSION_LIMIT = 100_000
_STACK_BYTES = 256 << 20
_Read = TypeVar("_Read")
_deep_recursion = threading.Lock()


def read_c_file(data: bytes, name: str, options: COptions) -> SourceFile:
    """`name` is the file's path: errors show it, and `#include "..."` starts from its folder."""
    return deeply(lambda: _read(data, name, options), name)


def deeply(work: Callable[[], _Read], name: str) -> _Read:
    """Does some work on a file, with room to recurse."""
    try:
        return _with_deep_stack(work)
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
    preprocessor = Preprocessor(options)
    tokens = without_unused(preprocessor.run(data, name))
    if options.strict_aliasing and any(map(_excuses_aliasing, tokens)):
        options = options._replace(strict_aliasing=False)
    sets_errno = options.math_errno
    if sets_errno is None:
        sets_errno = any(token.value in READERS_OF_ERRNO for token in tokens)
    limited_range = options.cx_limited_range or options.fast_math
    rules = FloatRules(limited_range=limited_range, sets_errno=sets_errno)
    rules = rules.made_strict() if options.rounding_math else rules
    parser = Parser(tokens, rules, options.unreserved)
    unit = Unit(parser, options, GRAMMAR)
    unit.has_stand_ins = preprocessor.read_stand_ins
    check_file(unit, parser.parse_file())
    linkage.settle(unit, options)
    declared = set(unit.symbols)
    only = None if options.function is None else _find_function(unit, options.function, name)
    module = lower_module(unit.symbols, only, options.dialect, options.pic)
    if options.wrapv:
        _let_integers_wrap(module)
    if unit.assembly and only is None:
        module.attributes[FILE_ASSEMBLY] = StringAttr("\n".join(unit.assembly))
    module.attributes[LEAST_ENUM_BYTES] = IntegerAttr(1 if options.short_enums else 4, i64)
    symbols, made = [*unit.symbols.values()], {it.sym_name.data for it in definitions(module)}
    functions = (it for it in symbols if isinstance(it, Function) and it.definition)
    prototypes = {it.name: prototype_of(it) for it in functions if it.name in made}
    variables = {it.name: it.type for it in symbols if isinstance(it, Global)}
    (includes, system), warnings = preprocessor.includes(), (*preprocessor.warnings, *unit.warnings)
    missed, undeclared = preprocessor.missed, tuple(unit.symbols.keys() - declared)
    return SourceFile(module, includes, prototypes, variables, missed, system, undeclared, warnings)


def _excuses_aliasing(token: Token) -> bool:
    """An attribute or a pragma that does so for some types or functions counts for the file."""
    return "may_alias" in token.value or "no-strict-aliasing" in token.value


def _let_integers_wrap(module: ModuleOp) -> None:
    for op in module.walk():
        if isinstance(op, Primitive) and "nsw" in op.flags:
            op.flags -= {"nsw"}


def _find_function(unit: Unit, wanted: str, file: str) -> Function:
    defined = [it for it in unit.symbols.values() if isinstance(it, Function) and it.definition]
    for function in defined:
        if function.name == wanted:
            return function
    names = [it.name for it in defined if it.at.location.file == file]
    listing = f"; it defines {', '.join(names[:12])}{', ...' * (len(names) > 12)}" if names else ""
    raise CompileError(f"{file} defines no function '{wanted}'{listing}{suggestion(wanted, names)}")


def _with_deep_stack(work: Callable[[], _Read]) -> _Read:
    """Generated code has expressions of thousands of terms, and every stage here recurses."""
    outcome: list[_Read | Exception] = []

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
