"""Checks the syntax of an expression and gives its typed tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import (
    assignments,
    constants,
    labels,
    operators,
    unnamed_objects,
    values,
)
from vdialects.frontend.c.check.chains import if_chain
from vdialects.frontend.c.check.layout import in_container
from vdialects.frontend.c.check.library_functions import undeclared
from vdialects.frontend.c.check.scope import DynamicArray, Scope
from vdialects.frontend.c.check.values import after, choose, convert, place_of, rvalue, truth
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tokens import Token, spell
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Constant,
    Evaluate,
    Expression,
    Place,
    Run,
    Symbol,
    Variable,
)
from vdialects.frontend.c.types import (
    VOID,
    Arithmetic,
    Complex,
    CType,
    FunctionType,
    Integer,
    Pointer,
    Record,
    Sizeless,
    Vector,
    compatible,
)

_LONGEST_NESTED_CHAIN = 8


@contextmanager
def located(at: Token) -> Iterator[None]:
    """Gives errors without a location this one."""
    try:
        yield
    except CompileError as error:
        error.location = error.location or at.location
        raise


def check(scope: Scope, node: Node) -> Expression:
    """The expression as it is written, which may be an lvalue, an array or a function."""
    if scope.function:
        scope.function.size += 1
    try:
        result = _CHECKERS[type(node)](scope, node)
    except CompileError as error:
        error.location = error.location or token_of(node).location
        raise
    if scope.unit.options.strict_aliasing and type(result) is Place:
        result = replace(result, is_typed=True)
    result.at = result.at or token_of(node)
    return result


def value(scope: Scope, node: Node) -> Expression:
    result = check(scope, node)
    with located(token_of(node)):
        return read(scope, result)


def read(scope: Scope, operand: Expression) -> Expression:
    """The value of what `check` gave."""
    if isinstance(operand, Place) and operand.type.is_atomic and operand.at:
        from vdialects.frontend.c.check import atomics

        return atomics.load(scope, operand, operand.at)
    return rvalue(operand)


def converted(scope: Scope, node: Node, type: CType) -> Expression:
    with located(token_of(node)):
        return values.convert_implicitly(value(scope, node), type)


def condition(scope: Scope, node: Node) -> Expression:
    with located(token_of(node)):
        return truth(value(scope, node))


def integer_constant(scope: Scope, node: Node) -> int:
    outer, scope.unit.needs_constant = scope.unit.needs_constant, True
    try:
        result = value(scope, node)
    finally:
        scope.unit.needs_constant = outer
    if not (isinstance(result, Constant) and isinstance(result.type, Integer)):
        raise token_of(node).error("expected an integer constant")
    return int(result.value)


def named_type(scope: Scope, node: c_ast.Typename) -> tuple[CType, list[Expression]]:
    """The type, and what computes its variable lengths."""
    of_the_declarator_around = scope.take_lengths()
    type = scope.grammar.type(scope, node.type)
    lengths, scope.lengths = scope.lengths, of_the_declarator_around
    return type, lengths


def _constant(scope: Scope, node: Node) -> Expression:
    if node.type == "string":
        return constants.string(
            scope, *constants.string_contents(scope, node.value), token_of(node)
        )
    return (constants.character if node.type == "char" else constants.number)(scope, node.value)


def _identifier(scope: Scope, node: Node) -> Expression:
    bits = scope.model.pointer_bits
    match meaning := scope.lookup(node.name) or undeclared(scope, node.name, token_of(node)):
        case Symbol(problem=CompileError() as problem):
            raise problem
        case Variable() | Symbol():
            return place_of(meaning, bits)
        case DynamicArray(type, start):
            return Place(type, place_of(start, bits))
        case Constant():
            return Constant(meaning.type, meaning.pattern)
        case None if scope.function and node.name in (
            "__func__",
            "__FUNCTION__",
            "__PRETTY_FUNCTION__",
        ):
            name = list(scope.function.function.identifier.encode())
            return constants.string(scope, scope.model.char, name, token_of(node))
        case _ if node.name.startswith("__builtin_"):
            raise CompileError(f"{node.name} is not supported")
        case _:
            raise CompileError(f"'{node.name}' is not declared")


def _binary(scope: Scope, node: Node) -> Expression:
    return operators.binary(node.op, value(scope, node.left), value(scope, node.right))


def _unary(scope: Scope, node: Node) -> Expression:
    symbol: str = node.op
    if symbol in ("sizeof", "_Alignof"):
        return _measure(scope, symbol, node.expr)
    operand = check(scope, node.expr)
    match symbol:
        case "++" | "--" | "p++" | "p--":
            return assignments.increment(scope, symbol[-1], operand, gives_old=symbol[0] == "p")
        case "&":
            if not isinstance(operand, Place) or operand.bits:
                raise CompileError("this expression has no address")
            return values.address_of(operand)
        case "*":
            return _dereference(read(scope, operand))
        case "__real__" | "__imag__":
            return _part(operand, symbol == "__imag__")
        case _:
            return operators.unary(symbol, read(scope, operand))


def _measure(scope: Scope, symbol: str, node: Node) -> Expression:
    operand = None if isinstance(node, c_ast.Typename) else check(scope, node)
    type, lengths = (operand.type, [operand]) if operand else named_type(scope, node)
    size_t = scope.model.size_t
    if symbol == "sizeof" or isinstance(type, Sizeless):
        size = convert(values.size_of(type, scope.model.pointer_bits), size_t)
        return size if isinstance(size, Constant) else after(lengths, size)
    own = getattr(values.named_object(operand), "align", None) if operand else None
    if isinstance(node, c_ast.StructRef):
        holder = value(scope, node.name).type
        record = holder.target if isinstance(holder, Pointer) else holder
        own = isinstance(record, Record) and record.layout.raised_alignments.get(node.field.name)
    if type == VOID or isinstance(type, FunctionType):  # As clang answers.
        return values.constant(size_t, own or (1 if type == VOID else 4))
    return values.constant(size_t, own or type.align)


def _dereference(pointer: Expression) -> Place:
    if not isinstance(pointer.type, Pointer):
        raise CompileError(f"expected a pointer, not '{pointer.type}'")
    return Place(pointer.type.target, pointer)


def _part(number: Expression, is_imaginary: bool) -> Expression:
    if not isinstance(number.type, Complex):
        zero = values.constant(number.type.unqualified, 0)
        return after([number], zero) if is_imaginary else number
    if not isinstance(number, Place):
        return values.with_parts(number, lambda *parts: parts[is_imaginary])
    element = number.type.element
    return values.part_of(number, element.size * is_imaginary, element)


def _subscript(scope: Scope, node: Node) -> Expression:
    base, index = value(scope, node.name), value(scope, node.subscript)
    if isinstance(base.type, Vector):
        from vdialects.frontend.c.check import vectors

        return vectors.subscript(base, index, partial(operators.binary, "+"))
    if not isinstance(base.type, Pointer) and not isinstance(index.type, Pointer):
        raise CompileError(f"expected an array or a pointer, not '{base.type}'")
    return _dereference(operators.binary("+", base, index))


def _member(scope: Scope, node: Node) -> Expression:
    whole = check(scope, node.name)
    return member(
        scope, _dereference(read(scope, whole)) if node.type == "->" else whole, node.field
    )


def member(scope: Scope, whole: Expression, field: Node) -> Place:
    if not isinstance(whole.type, Record):
        raise CompileError(f"expected a struct or a union, not '{whole.type}'")
    if not (path := whole.type.path_to(field.name)):
        raise token_of(field).error(f"'{whole.type}' has no member '{field.name}'")
    if not isinstance(whole, Place):
        whole = Place(whole.type, values.retype(whole, scope.model.pointer(whole.type)))
    for position in path:
        assert isinstance(whole.type, Record)
        found = whole.type.complete.members[position]
        if found.bits and (found.type.is_volatile or whole.type.is_volatile):
            found = in_container(whole.type.complete, found)
        _, type, offset, bits = found
        if whole.type.layout.is_union and scope.unit.options.strict_aliasing:
            type = replace(type, in_union=True)
        whole = replace(values.part_of(whole, offset, type), bits=bits)
    return whole


def _assignment(scope: Scope, node: Node) -> Expression:
    return assignments.assign(scope, node.op, check(scope, node.lvalue), value(scope, node.rvalue))


def _cast(scope: Scope, node: Node) -> Expression:
    (type, lengths), operand = named_type(scope, node.to_type), value(scope, node.expr)
    if isinstance(type, Record) and type.layout.is_union and operand.type != type:
        return unnamed_objects.as_union(scope, operand, type, token_of(node))
    return after(lengths, convert(operand, type))


def _comma(scope: Scope, node: Node) -> Expression:
    *effects, last = [value(scope, it) for it in node.exprs]
    return after(effects, last)


def _conditional(scope: Scope, node: Node) -> Expression:
    if node.iftrue is None:
        first, second = value(scope, node.cond), value(scope, node.iffalse)
        type = _merged_type(first, second)
        return values.bind(
            first, lambda it: choose(truth(it), convert(it, type), convert(second, type))
        )
    at, arms = token_of(node), list[tuple[Expression, Expression]]()
    while isinstance(node, c_ast.TernaryOp) and node.iftrue:
        arms.append((condition(scope, node.cond), value(scope, node.iftrue)))
        node = node.iffalse
    result = value(scope, node)
    alike = all(arm.type == result.type != VOID for _, arm in arms)
    is_long = len(arms) > _LONGEST_NESTED_CHAIN and not isinstance(arms[0][0], Constant)
    if alike and isinstance(result.type, Record):
        return _choose_into_variable(scope, arms, result, at)
    if is_long and (type := _flat_type([*(arm for _, arm in arms), result])):
        arms = [(test, convert(arm, type)) for test, arm in arms]
        return _choose_into_variable(scope, arms, convert(result, type), at)
    for test, taken in reversed(arms):
        type = _merged_type(taken, result)
        result = choose(test, convert(taken, type), convert(result, type))
    return result


def _flat_type(arms: list[Expression]) -> CType | None:
    """The type of a chain of `?:`, if converting each arm straight to it gives the same value."""
    type = _merged_type(arms[-2], arms[-1])
    for arm in reversed(arms[:-2]):
        if (merged := _merged_type(arm, Expression(type))) != type:
            return None
        type = merged
    return None if type == VOID else type


def _choose_into_variable(
    scope: Scope, arms: list[tuple[Expression, Expression]], last: Expression, at: Token
) -> Expression:
    type = replace(last.type.unqualified, placed=None)
    place = place_of(scope.new_variable(None, type), scope.model.pointer_bits)
    stores = [(test, Evaluate(Assign(type, place, arm)), at) for test, arm in arms]
    chain = if_chain(stores, Evaluate(Assign(type, place, last)))
    return after([Run(VOID, Block([chain]))], place)


def _merged_type(a: Expression, b: Expression) -> CType:
    if isinstance(a.type, Arithmetic) and isinstance(b.type, Arithmetic):
        return values.common_type(a.type, b.type)
    if VOID in (a.type, b.type):
        return VOID
    if isinstance(a.type, Vector | Sizeless) and type(a.type) is type(b.type):
        return a.type.unqualified
    for pointer, other in ((a.type, b), (b.type, a)):
        if isinstance(pointer, Pointer) and (
            values.is_null(other) or isinstance(other.type, Integer)
        ):
            return pointer.unqualified
    if isinstance(a.type, Pointer) and isinstance(b.type, Pointer):
        first, second = a.type.target, b.type.target
        target = first if compatible(first, second) else VOID
        with suppress(CompileError):  # An incomplete type has no alignment.
            target = target.placed_at(second.align)
        return Pointer(a.type.bits, target.qualified(first.qualifiers | second.qualifiers))
    raise CompileError(f"the arms of '?:' have the types '{a.type}' and '{b.type}'")


def _generic(scope: Scope, node: Node) -> Expression:
    type, default = value(scope, node.expr).type, None
    for association in node.associations:
        if association.type is None:
            default = association
            continue
        offered = named_type(scope, association.type)[0]
        if not offered.qualifiers and compatible(offered, type):
            return check(scope, association.expr)
    if default is None:
        raise CompileError(f"_Generic has no case for '{type}'")
    return check(scope, default.expr)


def _misplaced_type(scope: Scope, node: Node) -> Expression:
    raise CompileError("expected an expression, not a type")


# The modules of this package call each other, so their functions are looked up late.
_CHECKERS: dict[type, Callable[[Scope, Node], Expression]] = {
    c_ast.ArrayRef: _subscript,
    c_ast.Assignment: _assignment,
    c_ast.BinaryOp: _binary,
    c_ast.Cast: _cast,
    c_ast.StatementExpression: lambda scope, node: scope.grammar.statement_expression(scope, node),
    c_ast.CompoundLiteral: lambda scope, node: scope.grammar.compound_literal(scope, node),
    c_ast.Constant: _constant,
    c_ast.ExprList: _comma,
    c_ast.FuncCall: lambda scope, node: scope.grammar.call(scope, node),
    c_ast.GenericSelection: _generic,
    c_ast.ID: _identifier,
    c_ast.LabelAddress: lambda scope, node: labels.address_of(scope, node.name, token_of(node)),
    c_ast.Typename: _misplaced_type,
    c_ast.StructRef: _member,
    c_ast.TernaryOp: _conditional,
    c_ast.UnaryOp: _unary,
}


def is_expression(node: Node) -> bool:
    return type(node) in _CHECKERS


def static_assertion(scope: Scope, node: Node) -> None:
    if not integer_constant(scope, node.cond):
        message = f": {spell(node.message.value)}" if node.message else ""
        raise token_of(node).error(f"static assertion failed{message}")
