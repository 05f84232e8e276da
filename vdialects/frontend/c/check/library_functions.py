"""Declares library functions when they are first named."""

from __future__ import annotations

from vdialects.diagnostics import CompileWarning
from vdialects.frontend.c import c_ast, library
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Parser
from vdialects.frontend.c.tokens import Token, tokenize
from vdialects.frontend.c.tree import Function
from vdialects.frontend.c.types import (
    INT,
    CType,
    FunctionType,
    compatible,
)

BUILTIN = "__builtin_"
_NEVER_CALLED = ("abs", "labs", "llabs", "fabs", "fabsf", "copysign", "copysignf")


def library_type(scope: Scope, name: str, at: Token) -> CType | None:
    if (form := library.prototypes().get(name)) is None:
        return None
    text = form.replace("@", name).replace("size_t", scope.model.size_t.name)
    (declaration,) = Parser(tokenize(f"{text};", at)).parse_file()
    assert isinstance(declaration, c_ast.Decl)
    return scope.grammar.type(Scope(scope.unit), declaration.type)


def library_function(scope: Scope, name: str, at: Token) -> Function | None:
    name = name.removeprefix(BUILTIN)
    known = scope.unit.symbols.get(name)
    if known is None and (type := library_type(scope, name, at)):
        known = scope.unit.symbols[name] = Function(name, type, at, is_static=False)
        known.is_library = True
        if name in ("abort", "exit", "_Exit", "_exit"):
            known.attributes.add("noreturn")
    return known if isinstance(known, Function) and name in library.prototypes() else None


def declare_for_call(scope: Scope, name: str, at: Token) -> None:
    """Of a name that is not in scope. C89 takes any such function to return an `int`."""
    unit = scope.unit
    if library_function(scope, name, at) or name.startswith(BUILTIN):
        return
    if unit.options.takes_old_habits and scope.function:
        if name not in unit.symbols:
            unit.symbols[name] = Function(name, FunctionType(INT, None), at, is_static=False)
            message = f"'{name}' is not declared; it is taken as 'int {name}()'"
            unit.warnings.append(
                CompileWarning(message, at.location, "implicit-function-declaration")
            )
        scope.names[name] = unit.symbols[name]


def undeclared(scope: Scope, name: str, at: Token) -> Function | None:
    """Only a call declares one: that is how a configure script learns what a header declares."""
    is_known = name in scope.unit.symbols or name.startswith("__") or scope.unit.has_stand_ins
    return library_function(scope, name, at) if is_known else None


def is_library(scope: Scope, function: Function) -> bool:
    """Whether it is the library's function, even if the program wrote its own prototype.

    A definition of the program's own is obeyed, unless it is weak or no other compiler calls it.
    """
    yields = "weak" in function.attributes or function.name in _NEVER_CALLED
    if function.is_static or (function.definition and not yields):
        return False
    if not function.is_library and (type := library_type(scope, function.name, function.at)):
        function.is_library = bool(function.signature.parameters) and compatible(
            type, function.type
        )
    return function.is_library
