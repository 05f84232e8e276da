"""Structs, unions and enums: their definitions and layout."""

from __future__ import annotations

from pycparser import c_ast

from vdialects.diagnostics import CompileError
from vdialects.frontend.c.check import declarations, declarators, expressions, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.types import (
    INT,
    LLONG,
    SCHAR,
    SHORT,
    UCHAR,
    UINT,
    ULLONG,
    USHORT,
    CType,
    Layout,
    Member,
    Record,
    Unsupported,
    has_variable_size,
    is_flexible,
)


def resolve(scope: Scope, node: Node) -> CType:
    known = scope.unit.tag_types
    if node not in known:
        known[node] = (_enum if isinstance(node, c_ast.Enum) else _record)(scope, node)
    return known[node]


def declare(scope: Scope, node: Node) -> None:
    """A specifier that stands alone. `struct s;` hides an outer struct of that name."""
    if not isinstance(node, c_ast.Enum) and node.decls is None:
        scope.tags.setdefault(node.name, _new_record(node))
    resolve(scope, node)


def _new_record(node: Node) -> Record:
    return Record(Layout("union" if isinstance(node, c_ast.Union) else "struct", node.name))


def _record(scope: Scope, node: Node) -> CType:
    defines = node.decls is not None
    type = (scope.tags.get(node.name) if defines else scope.lookup_tag(node.name)) or _new_record(
        node
    )
    if not isinstance(type, Record) or type.layout.is_union != isinstance(node, c_ast.Union):
        raise token_of(node).error(f"'{node.name}' is another kind of tag")
    if node.name and (defines or not scope.lookup_tag(node.name)):
        scope.tags[node.name] = type
    if defines:
        if type.layout.is_defined:
            raise token_of(node).error(f"'{type}' is defined twice")
        type.layout.is_defined = True
        _lay_out(scope, node, type.layout)
    elif node.attributes:
        raise node.attributes[0].at.error(node.attributes[0].refusal)
    return type


def _lay_out(scope: Scope, node: Node, layout: Layout) -> None:
    """What cannot be laid out is an error only where the type is used."""
    whole, problems = declarators.decorations(scope, node), list[str]()
    if refused := whole.refused("packed"):
        problems.append(refused.refusal)
    end = 0
    for declaration in node.decls:
        if isinstance(declaration, c_ast.StaticAssert):
            declarations.static_assertion(scope, declaration)
            continue
        if declaration.bitsize is not None:
            problems.append(f"bit-fields are not supported, and '{layout.name}' has one")
            continue
        type = declarators.resolve(scope, declaration.type)
        if declaration.name is None and not (
            isinstance(type, Record) and getattr(declaration.type, "name", "") is None
        ):
            continue
        own = declarators.decorations(scope, declaration)
        try:
            if has_variable_size(type):
                raise CompileError("a member of variable length is not supported")
            is_packed = own.only("packed").has("packed") or whole.has("packed")
            align = max(1 if is_packed else type.align, own.align or 1)
            size = 0 if is_flexible(type) else type.size
        except CompileError as error:
            problems.append(f"{error.message}, and '{layout.name}' needs it")
            continue
        align = min(align, token_of(node).state.pack or align)
        offset = 0 if layout.is_union else _round_up(end, align)
        layout.members.append(Member(declaration.name, type, offset))
        layout.align, end = max(layout.align, align), max(end, offset + size)
    layout.align = max(layout.align, whole.align or 1)
    layout.size = _round_up(end, layout.align)
    layout.problem = problems[0] if problems else None


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def _enum(scope: Scope, node: Node) -> CType:
    if node.values is None:
        return scope.lookup_tag(node.name) or Unsupported(f"the incomplete 'enum {node.name}'")
    numbers, number = dict[str, int](), -1
    for enumerator in node.values.enumerators:
        number = (
            expressions.integer_constant(scope, enumerator.value)
            if enumerator.value
            else number + 1
        )
        numbers[enumerator.name] = number
        type = next((it for it in (INT, UINT, LLONG) if it.holds(number)), ULLONG)
        scope.define(enumerator.name, values.constant(type, number), token_of(enumerator))
    found, model = declarators.decorations(scope, node), scope.model
    types = [UINT, INT, model.ulong, model.long, ULLONG, LLONG]
    if scope.unit.short_enums or found.has("packed"):
        types = [UCHAR, SCHAR, USHORT, SHORT, *types]
    low, high = min(numbers.values()), max(numbers.values())
    if (type := next((it for it in types if it.holds(low) and it.holds(high)), None)) is None:
        raise token_of(node).error("no integer type holds all values of this enum")
    for name, number in numbers.items():
        if not INT.holds(number):
            scope.names[name] = values.constant(type, number)
    if found.align or found.refused("packed"):
        type = Unsupported("an attribute other than 'packed' on an enum")
    if node.name:
        scope.tags[node.name] = type
    return type
