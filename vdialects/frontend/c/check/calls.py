"""Checks calls."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast, library
from vdialects.frontend.c.check import (
    constants,
    expressions,
    unnamed_objects,
    values,
)
from vdialects.frontend.c.check.library_functions import (
    BUILTIN,
    declare_for_call,
    is_library,
    library_type,
)
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tree import Address, Call, Expression, Function
from vdialects.frontend.c.types import (
    FunctionType,
    Pointer,
    Record,
)


def call(scope: Scope, node: Node) -> Expression:
    nodes: list[Node] = node.args.exprs if node.args else []
    name: str = node.name.name if isinstance(node.name, c_ast.ID) else ""
    bare = name.removeprefix(BUILTIN)
    if name != bare and bare in library.QUERIES:
        from vdialects.frontend.c.check import queries

        return queries.answer(scope, bare, nodes, token_of(node))
    if name != bare and bare in library.VARIADIC_BUILTINS:
        from vdialects.frontend.c.check import variadics

        return variadics.builtin(scope, bare, nodes)
    if bare in library.FRAME_BUILTINS and (name != bare or _is_alloca(scope, name)):
        from vdialects.frontend.c.check import frames

        return frames.builtin(scope, bare, nodes)
    if name == "__builtin_convertvector":
        if len(nodes) != 2 or not isinstance(nodes[1], c_ast.Typename):
            raise CompileError(f"{name} takes a vector and a type")
        type = scope.grammar.type(scope, nodes[1].type)
        from vdialects.frontend.c.check import vectors

        return vectors.convert_lanes(expressions.value(scope, nodes[0]), type)
    if name in library.ATOMIC_BUILTINS:
        from vdialects.frontend.c.check import atomic_builtins

        arguments = [expressions.value(scope, it) for it in nodes]
        return atomic_builtins.call(scope, name, arguments, token_of(node))
    if name != bare and (built_in := _built_in(scope, node, bare, nodes)) is not None:
        return built_in
    if name and scope.lookup(name) is None:
        declare_for_call(scope, name, token_of(node.name))
    callee = expressions.value(scope, node.name)
    if not (isinstance(callee.type, Pointer) and isinstance(callee.type.target, FunctionType)):
        raise CompileError(f"expected a function, not '{callee.type}'")
    signature = callee.type.target
    written, arguments = _arguments(scope, signature, nodes)
    may_be_variadic = signature.parameters is None and scope.unit.dialect.unprototyped_as_variadic
    if isinstance(callee, Address) and isinstance(function := callee.target, Function):
        may_be_variadic &= not function.definition
        banned = scope.function.function.not_builtin if scope.function else frozenset[str]()
        banned = banned.union(scope.unit.options.no_builtins)
        if is_library(scope, function) and banned.isdisjoint((function.name, "*")):
            from vdialects.frontend.c.check import builtins, exponents

            if builtins.has_opcode(function.name):
                return builtins.as_opcode(
                    scope, function.name, signature.result, arguments, token_of(node)
                )
            if function.name == "strlen" and (text := _text_of(scope, nodes[0])) is not None:
                return values.constant(signature.result, [*text, 0].index(0))
            if expanded := builtins.small_memory_call(scope, function.name, written, arguments):
                return expanded
            if expanded := exponents.inline(function.name, arguments):
                return expanded
        if scope.function:
            scope.function.callees.append(function)
    count = len(signature.parameters or ()) if signature.is_old_style else len(arguments)
    arguments, unwanted = arguments[:count], arguments[count:]
    if len(arguments) < count:
        signature = FunctionType(signature.result, None)
    if may_be_variadic:
        signature = FunctionType(signature.result, tuple(it.type for it in arguments), True)
    type, result = signature.result.unqualified, None
    if isinstance(type, Record):
        result = values.place_of(scope.new_variable(None, type), scope.model.pointer_bits)
    return values.after(unwanted, Call(type, callee, arguments, signature, result))


def _built_in(scope: Scope, node: Node, bare: str, nodes: list[Node]) -> Expression | None:
    """For a name with the prefix. None if it is an ordinary call."""
    from vdialects.frontend.c.check import builtins

    if bare in library.GNU_BUILTINS:
        # An overflow's predicate asks for the width of a bit-field, which its value has lost.
        read = expressions.check if bare.endswith("_overflow_p") else expressions.value
        return builtins.gnu(scope, bare, [read(scope, it) for it in nodes], token_of(node))
    if bare in library.prototypes() and builtins.has_opcode(bare):
        # The program may define its own function with the plain name.
        signature = library_type(scope, bare, token_of(node))
        assert isinstance(signature, FunctionType)
        arguments = _arguments(scope, signature, nodes)[1]
        return builtins.as_opcode(scope, bare, signature.result, arguments, token_of(node))
    return None


def _text_of(scope: Scope, node: Node) -> list[int] | None:
    """The bytes of a plain string literal."""
    if not (isinstance(node, c_ast.Constant) and isinstance(node.value, list)):
        return None
    element, units = constants.string_contents(scope, node.value)
    return units if element.size == 1 else None


def _is_alloca(scope: Scope, name: str) -> bool:
    """No library can define it, so the plain name means the built-in function too."""
    known = scope.lookup(name)
    is_outside = isinstance(known, Function) and not (known.definition or known.is_static)
    return name == "alloca" and (known is None or is_outside)


def _arguments(
    scope: Scope, signature: FunctionType, nodes: list[Node]
) -> tuple[list[Expression], list[Expression]]:
    """The arguments as they are written and as they are passed."""
    parameters = signature.parameters or ()
    takes_more = signature.variadic or signature.parameters is None
    is_amiss = len(nodes) < len(parameters) or (len(nodes) > len(parameters) and not takes_more)
    if is_amiss and not signature.is_old_style:
        raise CompileError(f"this function takes {len(parameters)} arguments, not {len(nodes)}")
    written, passed = [expressions.value(scope, it) for it in nodes], list[Expression]()
    for position, (node, argument) in enumerate(zip(nodes, written)):
        default = values.promoted_argument(argument.type)
        with expressions.located(token_of(node)):
            type = parameters[position] if position < len(parameters) else default
            if isinstance(type, Record) and type.layout.is_transparent and argument.type != type:
                argument = unnamed_objects.as_union(scope, argument, type, token_of(node))
            convert = values.convert if signature.is_old_style else values.convert_implicitly
            passed.append(convert(argument, type))
    return written, passed
