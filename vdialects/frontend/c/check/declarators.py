"""The types that specifiers and declarators name."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from vdialects import limits
from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.attributes import ANYWHERE, TYPE_CHANGING, Attribute
from vdialects.frontend.c.check import expressions, type_attributes, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.syntax.keywords import EXOTIC_TYPES
from vdialects.frontend.c.tree import Assign, Constant, Variable
from vdialects.frontend.c.types import (
    BF16,
    BOOL,
    DOUBLE,
    FLOAT,
    FP16,
    INT,
    INT128,
    LLONG,
    SCHAR,
    SHORT,
    UCHAR,
    UINT,
    UINT128,
    ULLONG,
    USHORT,
    VA_LIST,
    VOID,
    Array,
    Complex,
    CType,
    Floating,
    FunctionType,
    Integer,
    Pointer,
    Record,
    Sizeless,
    Unsupported,
    is_variably_modified,
    ptrdiff_type,
)

_LARGEST_ALIGNMENT = 1 << 28
_BASIC_TYPES: dict[str, CType] = {
    **{"void": VOID, "_Bool": BOOL, "float": FLOAT, "double": DOUBLE},
    **dict.fromkeys(("__int128", "__int128_t"), INT128),
    **dict.fromkeys(("__int128 unsigned", "__uint128_t"), UINT128),
    **{"__fp16": FP16, "__bf16": BF16},
    **{"char signed": SCHAR, "char unsigned": UCHAR, "short": SHORT, "short unsigned": USHORT},
    **{"": INT, "unsigned": UINT, "long long": LLONG, "long long unsigned": ULLONG},
}
_FLOAT_SUFFIXES = {"double long": "l", "__float128": "q"}
_FLOAT_SUFFIXES |= {f"_Float{it}": f"f{it}" for it in ("16", "32", "64", "128", "32x", "64x")}


def resolve(scope: Scope, node: Node) -> CType:
    """The type of a declarator, or of a struct, union or enum specifier."""
    match node:
        case c_ast.TypeDecl():
            type = _qualify(scope, resolve(scope, node.type), node.quals)
            for attribute in node.attributes:
                if attribute.name in TYPE_CHANGING:
                    type = _changed(scope, type, attribute)
            return type
        case c_ast.PtrDecl():
            return _qualify(scope, scope.model.pointer(resolve(scope, node.type)), node.quals)
        case c_ast.ArrayDecl():
            return _array(scope, node)
        case c_ast.FuncDecl():
            return _function(scope, node)
        case c_ast.IdentifierType():
            return _named(scope, node)
        case c_ast.Struct() | c_ast.Enum():
            return scope.grammar.tag(scope, node)
        case c_ast.AtomicType():
            return _qualify(scope, resolve(scope, node.type.type), ["_Atomic"])
        case c_ast.TypeOf():
            if isinstance(node.expr, c_ast.Typename):
                type = resolve(scope, node.expr.type)
            else:
                operand = expressions.check(scope, node.expr)
                type = replace(operand.type, placed=None)
                if is_variably_modified(type):
                    scope.lengths.append(operand)
            return type if node.op == "typeof" else type.unqualified
        case _:
            raise token_of(node).error("__auto_type needs a plain name and an expression")


def _changed(scope: Scope, type: CType, attribute: Attribute) -> CType:
    if attribute.name == "vector_size" and attribute.expression:
        size = expressions.integer_constant(scope, attribute.expression)
        return type_attributes.with_vector_size(scope.model, type, size)
    if attribute.name == "vdc_sizeless" and attribute.expression:
        parts = expressions.integer_constant(scope, attribute.expression)
        return type_attributes.as_sizeless(scope.model, type, parts)
    if attribute.name == "mode" and len(attribute.arguments) == 1:
        return type_attributes.with_mode(scope.model, type, attribute.arguments[0].value)
    return Unsupported(f"the attribute '{attribute.name}'")


def _qualify(scope: Scope, type: CType, words: list[str]) -> CType:
    qualifiers = frozenset(words)
    if "_Atomic" in qualifiers and not isinstance(type, Unsupported):
        if isinstance(type, Array | FunctionType | Sizeless):
            raise CompileError(f"'{type}' cannot be atomic")
        with suppress(CompileError):  # An incomplete type has no size.
            if type.align < type.size <= 16 and type.size.bit_count() == 1:
                type = replace(type, aligned=min(type.size, scope.model.pointer_bits // 4))
    return type.qualified(qualifiers)


def _named(scope: Scope, node: Node) -> CType:
    names: list[str] = node.names
    if len(names) == 1 and isinstance(defined := scope.lookup(names[0]), CType):
        return defined
    if names == [VA_LIST]:
        return scope.model.va_list
    if exotic := set(names).intersection(EXOTIC_TYPES):
        return Unsupported(exotic.pop())
    words = sorted(name for name in names if name != "_Complex")
    if not {"char", "float", "double", "void", "_Bool"}.intersection(words):
        for implied in ("int", "signed" if "unsigned" not in words else ""):
            if implied in words:
                words.remove(implied)
    model, key = scope.model, " ".join(words)
    by_target: dict[str, CType] = {
        "char": model.char,
        "long": model.long,
        "long unsigned": model.ulong,
    }
    if suffix := _FLOAT_SUFFIXES.get(key):
        by_target[key] = model.floats.get(suffix) or Unsupported(key)
    type = DOUBLE if names == ["_Complex"] else by_target.get(key) or _BASIC_TYPES.get(key)
    if type is None:
        raise token_of(node).error(f"'{' '.join(names)}' is no type")
    if isinstance(type, Integer) and type.is_wide and not model.has_int128:
        return Unsupported(str(type))
    if "_Complex" in names:
        least_bits = 8 if isinstance(type, Integer) else 32
        if isinstance(type, Integer | Floating) and type.bits >= least_bits:
            return Complex(type)
        return Unsupported(f"{type} _Complex")
    return type


def _array(scope: Scope, node: Node) -> CType:
    element = resolve(scope, node.type)
    if element == VOID or isinstance(element, FunctionType | Sizeless):
        raise token_of(node).error(f"an array cannot hold '{element}'")
    return Array(element, _length(scope, node.dim), qualifiers=element.qualifiers)


def _length(scope: Scope, node: Node) -> int | Variable | None:
    if node is None or (isinstance(node, c_ast.ID) and node.name == "*"):
        return None
    length, bits = expressions.value(scope, node), scope.model.pointer_bits
    if not isinstance(length.type, Integer):
        raise token_of(node).error("an array's length must be an integer")
    if isinstance(length, Constant):
        if length.value < 0:
            raise token_of(node).error("an array's length must not be negative")
        return int(length.value)
    if scope.parent is None:
        raise token_of(node).error("expected an integer constant")
    variable = scope.new_variable(None, type := ptrdiff_type(bits))
    variable.length = values.convert(length, type)
    scope.lengths.append(Assign(type, values.place_of(variable, bits), variable.length))
    return variable


def _function(scope: Scope, node: Node) -> CType:
    result = resolve(scope, node.type)
    if isinstance(result, Array | FunctionType):
        raise token_of(node).error(f"a function cannot return '{result}'")
    if not has_prototype(node):
        return FunctionType(result, None)
    types = tuple(variable.type.unqualified for variable in parameters(scope.inner(), node))
    _require_few_parts([result, *types], node)
    return FunctionType(result, types, isinstance(node.args.params[-1], c_ast.EllipsisParam))


def _require_few_parts(parts: list[CType], node: Node) -> None:
    """Comparing or printing a type visits every part."""
    for type in parts:
        if len(parts) > limits.TYPE_PARTS:
            raise token_of(node).error(f"this type passes the limit of {limits.TYPE_PARTS:,} parts")
        if isinstance(type, FunctionType):
            parts += (type.result, *(type.parameters or ()))
        elif isinstance(type, Pointer | Array):
            parts.append(type.target if isinstance(type, Pointer) else type.element)


def has_prototype(node: c_ast.FuncDecl) -> bool:
    return node.args is not None and not isinstance(node.args.params[0], c_ast.ID)


def parameters(scope: Scope, node: c_ast.FuncDecl) -> list[Variable]:
    """Declares the parameters of a prototype in `scope`."""
    listed, variables = node.args.params if node.args else [], list[Variable]()
    for it in listed:
        if isinstance(it, c_ast.Decl):
            type = resolve(scope, it.type)
            if type != VOID or it.name or len(listed) > 1:
                variables.append(parameter(scope, it, type))
    return variables


def parameter(scope: Scope, node: c_ast.Decl, type: CType) -> Variable:
    """Declares one that is written with this type."""
    if type == VOID:
        raise node.coord.error("a parameter cannot be void")
    least_length = None
    if isinstance(type, Array):
        words = getattr(node.type, "dim_quals", ())
        least_length = type.length if "static" in words else None
        qualifiers = [it for it in words if it != "static"]
        type = _qualify(scope, scope.model.pointer(values.element_of(type)), qualifiers)
    elif isinstance(type, FunctionType):
        type = scope.model.pointer(type)
    variable = Variable(node.name, type, decorations(scope, node).only().align)
    variable.least_length = least_length
    if node.name:
        scope.define(node.name, variable, node.coord)
    return variable


class Decorations(NamedTuple):
    """What the attributes and alignment specifiers of a declaration say."""

    align: int | None
    others: list[Attribute]

    def has(self, name: str) -> bool:
        return any(attribute.name == name for attribute in self.others)

    def refused(self, *allowed: str) -> Attribute | None:
        """Visibility means nothing in C but on a symbol, and macros put it on types too."""
        allowed = (*allowed, *ANYWHERE, "visibility")
        return next((it for it in self.others if it.name not in allowed), None)

    def only(self, *allowed: str) -> Decorations:
        if refused := self.refused(*allowed):
            raise refused.at.error(refused.refusal)
        return self


def attributes_of(node: Node) -> list[Attribute]:
    while isinstance(getattr(node, "type", None), c_ast.Declarator):
        node = node.type
    return getattr(node, "attributes", [])


def decorations(scope: Scope, node: Node) -> Decorations:
    """Those of a declaration, or of a struct, union or enum specifier."""
    specifiers: list[Node] = getattr(node, "align", None) or []
    found = [it for it in attributes_of(node) if it.name not in TYPE_CHANGING]
    requests = [*specifiers]
    requests += [it.expression for it in found if it.name == "aligned"]
    align = max((_alignment(scope, request) for request in requests), default=0)
    return Decorations(align or None, [it for it in found if it.name != "aligned"])


def _alignment(scope: Scope, node: Node) -> int:
    if node is None:
        return scope.model.pointer_bits // 4
    if isinstance(node, c_ast.Typename):
        with expressions.located(token_of(node)):
            return resolve(scope, node.type).align
    align = expressions.integer_constant(scope, node)
    if not 0 <= align <= _LARGEST_ALIGNMENT or align.bit_count() > 1:
        raise token_of(node).error("an alignment must be a power of two, up to 2^28")
    return align


def defined_type(scope: Scope, node: Node) -> CType:
    """The type that a typedef names."""
    type, found = resolve(scope, node.type), decorations(scope, node)
    if found.has("transparent_union") and isinstance(type, Record):
        type.layout.is_transparent = type.layout.is_union
    if refused := found.refused("transparent_union", "packed"):  # GCC and clang ignore it here.
        return Unsupported(f"the attribute '{refused.name}' on a typedef")
    return replace(type, aligned=found.align) if found.align else type
