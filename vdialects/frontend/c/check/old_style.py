"""Definitions without a prototype: `f()`, and `f(a, b) char a; { ... }`."""

from __future__ import annotations

from dataclasses import replace

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import declarators, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.tree import Entry, Expression, Initialize, Variable
from vdialects.frontend.c.types import INT, FunctionType


def signature(scope: Scope, node: c_ast.FuncDef, type: FunctionType) -> FunctionType:
    """Arguments arrive promoted, unless a prototype came first, as GNU C allows."""
    own = [variable.type.unqualified for variable in _declare(scope.inner(), node)]
    earlier = getattr(scope.unit.symbols.get(node.decl.name or ""), "type", None)
    if isinstance(earlier, FunctionType) and len(earlier.parameters or ()) == len(own) > 0:
        passed = [
            it if it == promised else values.promoted_argument(it)
            for it, promised in zip(own, earlier.parameters or ())
        ]
        return replace(type, parameters=tuple(passed), variadic=earlier.variadic)
    return replace(type, parameters=tuple(map(values.promoted_argument, own)), is_old_style=True)


def parameters(
    scope: Scope, node: c_ast.FuncDef, type: FunctionType
) -> tuple[list[Variable], list[Expression]]:
    """What receives the arguments, and what narrows the promoted ones to their declared types."""
    receivers, narrowings = _declare(scope, node), list[Expression]()
    for position, (variable, passed) in enumerate(zip(receivers, type.parameters or ())):
        if variable.type != passed:
            receivers[position] = Variable(variable.name, passed)
            value = values.place_of(receivers[position], scope.model.pointer_bits)
            entry = Entry(0, values.convert(value, variable.type))
            narrowings.append(Initialize(scope.model.pointer(variable.type), variable, [entry]))
            scope.variables.append(variable)
    return receivers, narrowings


def _declare(scope: Scope, node: c_ast.FuncDef) -> list[Variable]:
    assert isinstance(node.decl.type, c_ast.FuncDecl)
    listed = node.decl.type.args.params if node.decl.type.args else []
    names = [it for it in listed if isinstance(it, c_ast.ID)]
    declared: dict[str | None, Variable] = {}
    for it in node.param_decls:
        if not isinstance(it, c_ast.Decl) or it.init or all(it.name != one.name for one in names):
            raise it.coord.error("expected the declaration of a parameter")
        declared[it.name] = declarators.parameter(scope, it, declarators.resolve(scope, it.type))
    variables = [declared.pop(it.name, None) for it in names]
    for position, name in enumerate(names):
        if variables[position] is None:
            variables[position] = variable = Variable(name.name, INT)
            scope.define(name.name, variable, name.coord)
    return [it for it in variables if it]
