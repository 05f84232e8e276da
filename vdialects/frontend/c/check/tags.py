"""Structs, unions and enums: their definitions and layout."""

from __future__ import annotations

from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import declarators, expressions, values
from vdialects.frontend.c.check.layout import LayoutBuilder
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tree import Symbol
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
    Integer,
    Layout,
    Record,
    Unsupported,
    is_flexible,
    is_lack,
)

_ON_RECORDS = ("visibility", "aligned", "packed", "transparent_union")


def resolve(scope: Scope, node: Node) -> CType:
    known = scope.unit.tag_types
    if node not in known:
        known[node] = (_enum if isinstance(node, c_ast.Enum) else _record)(scope, node)
    elif getattr(node, "decls", None) or getattr(node, "values", None):
        _bring_into(scope, node, known[node])
    return known[node]


def _bring_into(scope: Scope, node: Node, type: CType) -> None:
    """What a parameter defines is named again in the scope of the function's body."""
    if node.name:
        scope.tags.setdefault(node.name, type)
    if isinstance(node, c_ast.Enum) and node.values and node.values[0].name not in scope.names:
        _define_enum(scope, node)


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
    return type


def _lay_out(scope: Scope, node: Node, layout: Layout) -> None:
    """What cannot be laid out is an error only where the type is used."""
    whole, builder = (
        declarators.decorations(scope, node),
        LayoutBuilder(layout, token_of(node).state.pack, scope.unit.dialect.unnamed_fields_align),
    )
    members: list[tuple[Node, CType]] = []
    for member in node.decls:
        if isinstance(member, c_ast.StaticAssert):
            expressions.static_assertion(scope, member)
            continue
        type = _member_type(scope, member)
        tag = member.type.type
        is_anonymous = isinstance(tag, c_ast.Struct) and not tag.name
        if member.name or member.bitsize or is_anonymous:
            members.append((member, type))
    _check_members(members, layout)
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
                builder.add_bit_field(member.name, type, width, own.align or 0, packed)
        builder.finish(whole.align or 1)
        layout.problem = None
        layout.is_transparent = layout.is_union and whole.has("transparent_union")
    except CompileError as error:
        layout.problem = f"{error.message} (in '{layout.name}')"


def _check_members(members: list[tuple[Node, CType]], layout: Layout) -> None:
    names: set[str] = set()
    for member, type in members:
        if member.storage:
            raise token_of(member).error(f"a member cannot be '{member.storage[0]}'")
        if member.name and member.name in names:
            raise token_of(member).error(f"the member '{member.name}' is defined twice")
        if is_flexible(type) and not layout.is_union and member is not members[-1][0]:
            raise token_of(member).error("a flexible array member must be the last")
        names.add(member.name)


def _member_type(scope: Scope, member: c_ast.Decl) -> CType:
    try:
        return declarators.resolve(scope, member.type)
    except CompileError as error:
        if not is_lack(error):
            raise
        return Unsupported(f"the member at {member.coord.location}")


def _enum(scope: Scope, node: Node) -> CType:
    if node.values is not None:
        try:
            type = _define_enum(scope, node)
        except CompileError as error:
            type = _refuse_enum(scope, node, error)
    elif known := scope.lookup_tag(node.name):
        return known
    elif node.definition:
        type = _foresee_enum(scope, node.definition)
    elif node.underlying:
        type = _fixed_type(scope, node.underlying)
    else:
        return Unsupported(f"the incomplete 'enum {node.name}'")
    if node.name and (earlier := scope.tags.setdefault(node.name, type)) is not type:
        if isinstance(earlier, Record):
            raise token_of(node).error(f"'{node.name}' is another kind of tag")
        if getattr(earlier, "enum", None) not in (node, None):
            raise token_of(node).error(f"'enum {node.name}' is defined twice")
        if earlier != type:
            raise token_of(node).error("naming this enum before its definition is not supported")
    return type


def _foresee_enum(scope: Scope, definition: c_ast.Enum) -> CType:
    """The type of an enum that is named before its definition, which checks it again."""
    try:
        return _define_enum(scope.inner(), definition)
    except CompileError:
        return replace(UINT, enum=definition)


def _refuse_enum(scope: Scope, node: Node, error: CompileError) -> CType:
    """Keeps the error for where the enum or an enumerator is used."""
    if not is_lack(error):
        raise error
    type = Unsupported(f"the enum at {token_of(node).location}")
    for enumerator in node.values:
        stand_in = Symbol(enumerator.name, type, enumerator.coord, is_static=True)
        stand_in.problem, scope.names[enumerator.name] = error, stand_in
    return type


def _fixed_type(scope: Scope, node: c_ast.Typename) -> Integer:
    if not isinstance(type := declarators.resolve(scope, node.type), Integer):
        raise node.coord.error(f"an enum's type must be an integer, not '{type}'")
    return type.unqualified


def _define_enum(scope: Scope, node: Node) -> CType:
    numbers, number = dict[str, int](), -1
    fixed = [_fixed_type(scope, node.underlying)] if node.underlying else []
    for enumerator in node.values:
        number = (
            expressions.integer_constant(scope, enumerator.value)
            if enumerator.value
            else number + 1
        )
        numbers[enumerator.name] = number
        type = next((it for it in (*fixed, INT, UINT, LLONG) if it.holds(number)), ULLONG)
        scope.define(enumerator.name, values.constant(type, number), token_of(enumerator))
    found, model = declarators.decorations(scope, node), scope.model
    types = [UINT, INT, model.ulong, model.long, ULLONG, LLONG]
    if scope.unit.short_enums or found.has("packed"):
        types = [UCHAR, SCHAR, USHORT, SHORT, *types]
    low, high = min(numbers.values()), max(numbers.values())
    if not (fitting := [it for it in fixed or types if it.holds(low) and it.holds(high)]):
        holder = f"'{fixed[0]}' does not hold" if fixed else "no integer type holds"
        raise token_of(node).error(f"{holder} all values of this enum")
    for name, number in numbers.items():
        if not INT.holds(number):
            scope.names[name] = values.constant(fitting[0], number)
    if any(attribute.name not in ("packed", "visibility") for attribute in node.attributes):
        return Unsupported("an attribute other than 'packed' on an enum")
    return replace(fitting[0], enum=node)
