"""Structs, unions and enums: their definitions and layout."""

from __future__ import annotations

from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import declarators, expressions, values
from vdialects.frontend.c.check.layout import LayoutBuilder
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
    Record,
    Unsupported,
)

_ON_RECORDS = ("aligned", "packed")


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
    whole, builder = (
        declarators.decorations(scope, node),
        LayoutBuilder(layout, token_of(node).state.pack),
    )
    members: list[tuple[Node, CType]] = []
    for member in node.decls:
        if isinstance(member, c_ast.StaticAssert):
            expressions.static_assertion(scope, member)
            continue
        type = declarators.resolve(scope, member.type)
        tag = member.type.type
        is_anonymous = isinstance(tag, c_ast.Struct) and not tag.name
        if member.name or member.bitsize or is_anonymous:
            members.append((member, type))
    try:
        if refused := next((it for it in node.attributes if it.name not in _ON_RECORDS), None):
            raise CompileError(refused.refusal)
        all_packed = whole.has("packed")
        for member, type in members:
            own = declarators.decorations(scope, member).only("packed")
            packed = all_packed or own.has("packed")
            if member.bitsize is None:
                builder.add(member.name, type, own.align or 1, packed)
            else:
                width = expressions.integer_constant(scope, member.bitsize)
                builder.add_bit_field(
                    member.name, replace(type, aligned=own.align or type.aligned), width, packed
                )
        builder.finish(whole.align or 1)
        layout.problem = None
    except CompileError as error:
        layout.problem = f"{error.message} (in '{layout.name}')"


def _enum(scope: Scope, node: Node) -> CType:
    if node.underlying:
        return Unsupported("an enum with a fixed type")
    if node.values is None:
        return scope.lookup_tag(node.name) or Unsupported(f"the incomplete 'enum {node.name}'")
    numbers, number = dict[str, int](), -1
    for enumerator in node.values:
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
    if any(attribute.name != "packed" for attribute in node.attributes):
        type = Unsupported("an attribute other than 'packed' on an enum")
    if node.name:
        scope.tags[node.name] = type
    return type
