"""Declares variables, functions and typedef names."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.attributes import HONORED, KEEPING, Attribute
from vdialects.frontend.c.check import (
    declarators,
    expressions,
    frames,
    initializers,
    linkage,
    old_style,
    tags,
    unnamed_objects,
    values,
)
from vdialects.frontend.c.check.scope import DynamicArray, Scope, Unit
from vdialects.frontend.c.float_pragmas import PLAIN_RULES, gcc_options, under
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tree import (
    Assign,
    Constant,
    Entry,
    Expression,
    Function,
    Global,
    Initialize,
    Symbol,
    Variable,
)
from vdialects.frontend.c.types import (
    MAX_PIECES,
    Array,
    CType,
    FunctionType,
    Scalar,
    Sizeless,
    Unsupported,
    compatible,
    has_variable_size,
    is_flexible,
    is_lack,
)

_ON_FUNCTIONS = (
    "asm",
    *HONORED - {"packed", "cleanup", "transparent_union", "common", "tls_model"},
)


def check_file(unit: Unit, nodes: list[Node]) -> None:
    """Fills in the unit's symbols. Bodies and initializers wait until they are needed."""
    scope = Scope(unit)
    for node in nodes:
        try:
            _check_external(scope, node)
        except CompileError as error:
            _defer(scope, node, error)
    for symbol in unit.symbols.values():
        is_tentative = isinstance(symbol, Global) and symbol.has_storage
        if is_tentative and isinstance(symbol.type, Array) and is_flexible(symbol.type):
            symbol.type = replace(symbol.type, length=1)


def _check_external(scope: Scope, node: c_ast.External) -> None:
    if isinstance(node, c_ast.FuncDef):
        with expressions.located(token_of(node)):
            _define_function(scope, node)
    elif isinstance(node, c_ast.Asm):
        from vdialects.frontend.c.check import assembly

        assembly.at_file_scope(scope, node)
    else:
        declare(scope, node)


def _defer(scope: Scope, node: c_ast.External, error: CompileError) -> None:
    """Valid C that we lack is an error only where it is used, unless the file must emit it."""
    own = node.decl if isinstance(node, c_ast.FuncDef) else node
    if not (is_lack(error) and isinstance(own, c_ast.Decl | c_ast.Typedef) and own.name):
        raise error
    type = Unsupported(f"the declaration of '{own.name}' at {own.coord.location}")
    if isinstance(own, c_ast.Typedef):
        scope.names[own.name] = type
        return
    is_extern = "extern" in own.storage or isinstance(own.type, c_ast.FuncDecl)
    is_local = "static" in own.storage or "inline" in own.funcspec
    is_needed = not is_local and (own is not node or own.init or not is_extern)
    if is_needed or any(it.name in KEEPING for it in declarators.attributes_of(own)):
        raise error
    symbol = scope.unit.symbols.setdefault(
        own.name, Symbol(own.name, type, own.coord, is_static=True)
    )
    symbol.problem, scope.names[own.name] = error, symbol


def declare(scope: Scope, node: Node) -> list[Expression]:
    """Returns what must run where the declaration stands."""
    effects: list[Expression] = []
    with expressions.located(token_of(node)):
        if isinstance(node, c_ast.StaticAssert):
            expressions.static_assertion(scope, node)
        elif isinstance(node.type, c_ast.Struct | c_ast.Enum):
            tags.declare(scope, node.type)
        elif isinstance(node, c_ast.Typedef):
            _typedef(scope, node)
        elif _is_inferred(node):
            effects = _inferred(scope, node)
        else:
            type = declarators.resolve(scope, node.type)
            effects = scope.take_lengths()
            if isinstance(type, FunctionType):
                _function(scope, node, type)
            elif not _is_automatic(scope, node):
                _global(scope, node, type)
            else:
                effects += _local(scope, node, type)
    effects += scope.take_lengths()
    for effect in effects:
        effect.at = effect.at or token_of(node)
    return effects


def _is_automatic(scope: Scope, node: c_ast.Decl) -> bool:
    return scope.parent is not None and node.storage in ([], ["auto"], ["register"])


def _is_inferred(node: c_ast.Decl) -> bool:
    is_plain = isinstance(node.type, c_ast.TypeDecl) and isinstance(node.init, c_ast.Expression)
    return is_plain and isinstance(getattr(node.type, "type", None), c_ast.InferredType)


def _inferred(scope: Scope, node: Node) -> list[Expression]:
    """`__auto_type`. Macros nest it deeply, so a local's initializer is checked only once."""
    value = expressions.value(scope, node.init)
    type = replace(value.type.unqualified, placed=None).qualified(frozenset(node.type.quals))
    if _is_automatic(scope, node):
        return _local(scope, node, type, [Entry(0, values.convert(value, type))])
    _global(scope, node, type)
    return []


def _typedef(scope: Scope, node: Node) -> None:
    type, earlier = declarators.defined_type(scope, node), scope.names.get(node.name)
    if re.fullmatch(r"(size|ptrdiff|u?int(ptr|max|(_least|_fast)?(8|16|32|64)))_t", node.name):
        type = replace(type, standard_name=node.name)
    if not (isinstance(earlier, CType) and compatible(earlier, type)):
        scope.define(node.name, type, token_of(node))
    elif type.aligned:
        scope.names[node.name] = type


def _link(scope: Scope, node: Node, new: Symbol) -> Symbol:
    """The symbol that all declarations of this name share."""
    symbol = scope.unit.symbols.setdefault(new.name, new)
    if type(symbol) is not type(new) or not compatible(symbol.type, new.type):
        raise CompileError(f"'{new.name}' was declared as '{symbol.type}' at {symbol.at.location}")
    if new.is_static and not symbol.is_static:
        raise CompileError(f"'{new.name}' was declared without 'static' at {symbol.at.location}")
    if not is_flexible(new.type) and getattr(new.type, "parameters", ()) is not None:
        symbol.type = new.type
    scope.define(node.name, symbol, token_of(node))
    return symbol


def _decorate(scope: Scope, node: Node, symbol: Symbol, allowed: tuple[str, ...]) -> None:
    found = declarators.decorations(scope, node)
    if refused := found.refused(*allowed):
        symbol.problem = refused.at.error(refused.refusal)
    symbol.attributes.update(attribute.name for attribute in found.others)
    symbol.align = max(found.align or 0, symbol.align or 0) or None
    linkage.record(scope, node, symbol, found.others)


def _function(scope: Scope, node: Node, type: FunctionType) -> Function:
    if node.init is not None:
        raise CompileError("a function cannot have an initializer")
    function = _link(
        scope, node, Function(node.name, type, token_of(node), is_static="static" in node.storage)
    )
    assert isinstance(function, Function)
    _decorate(scope, node, function, _ON_FUNCTIONS)
    for attribute in declarators.decorations(scope, node).others:
        _tune(function, attribute)
    if "_Noreturn" in node.funcspec:
        function.attributes.add("noreturn")
    is_inline = "inline" in node.funcspec
    function.is_inline |= is_inline
    if scope.parent is None and not _has_gnu_inline(scope, function):
        function.is_inline_only &= is_inline and "extern" not in node.storage
    return function


def _has_gnu_inline(scope: Scope, function: Function) -> bool:
    """Then its definition alone says whether it is only for inlining, and another may follow."""
    return "gnu_inline" in function.attributes or scope.unit.options.has_gnu_inline


def _tune(function: Function, attribute: Attribute) -> None:
    """The attributes that stand for options of the command line."""
    words = [it.value.strip('"') for it in attribute.arguments if it.type != "COMMA"]
    if attribute.name in ("noipa", "optnone"):
        function.attributes.add("noinline")
    if attribute.name == "no_builtin":
        function.not_builtin |= set(words or "*")
    if attribute.name in ("optimize", "optnone"):
        words = words if attribute.name == "optimize" else ["no-fast-math"]
        try:
            options = gcc_options(words, "the attribute 'optimize' with")
            function.float_options = {**function.float_options, **options}
        except CompileError as error:
            function.problem = attribute.at.error(error.message)


def _define_function(scope: Scope, node: Node) -> None:
    type = declarators.resolve(scope, node.decl.type)
    if not isinstance(type, FunctionType) or not isinstance(node.decl.type, c_ast.FuncDecl):
        raise CompileError(f"expected ';' after the declaration of '{node.decl.name}'")
    if not declarators.has_prototype(node.decl.type):
        type = old_style.signature(scope, node, type)
    function = _function(scope, node.decl, type)
    is_gnu = _has_gnu_inline(scope, function)
    if function.definition and not (is_gnu and function.is_inline_only):
        raise CompileError(f"'{function.name}' is defined twice")
    if is_gnu:
        function.is_inline_only = "inline" in node.decl.funcspec and "extern" in node.decl.storage
    function.at = token_of(node)
    function.definition = lambda: scope.grammar.function_body(scope, function, node)


def _global(scope: Scope, node: Node, type: CType) -> None:
    is_static = "static" in node.storage
    if has_variable_size(type):
        raise CompileError("an array with static storage needs a constant length")
    if isinstance(type, Sizeless):
        raise CompileError(f"an object with static storage cannot have the sizeless type '{type}'")
    if is_static and scope.function:
        symbol = scope.unit.add_private(
            f"{scope.function.function.name}.{node.name}", type, token_of(node)
        )
        scope.define(node.name, symbol, token_of(node))
    else:
        symbol = _link(scope, node, Global(node.name, type, token_of(node), is_static=is_static))
    assert isinstance(symbol, Global)
    _decorate(scope, node, symbol, linkage.ON_OBJECTS)
    symbol.has_storage |= "extern" not in node.storage or node.init is not None
    symbol.is_read_only = "const" in type.qualifiers and not type.holds_volatile
    symbol.is_thread_local |= "_Thread_local" in node.storage
    if scope.parent is not None and node.storage == ["_Thread_local"]:
        raise CompileError("in a function, a thread-local variable must be static or extern")
    if node.init is None:
        return
    if symbol.initializer:
        raise CompileError(f"'{node.name}' is defined twice")
    symbol.at, symbol.initializer = token_of(node), _deferred_initializer(scope, symbol, node.init)
    if scope.function or is_flexible(symbol.type):
        try:
            symbol.initializer()
        except CompileError as error:
            symbol.problem = error


def _deferred_initializer(
    scope: Scope, symbol: Global, node: Node
) -> Callable[[], Sequence[Entry]]:
    def check() -> Sequence[Entry]:
        symbol.initializer = None  # The initializer may name its own object.
        constant_scope = scope.inner() if scope.function else scope
        constant_scope.function = None
        with under(PLAIN_RULES):  # C computes it at translation time.
            symbol.type, entries = initializers.flatten(
                constant_scope, symbol.type, node, may_grow=True
            )
        symbol.initializer = lambda: entries
        return entries

    return check


def _local(
    scope: Scope, node: Node, type: CType, entries: list[Entry] | None = None
) -> list[Expression]:
    allowed = ["cleanup", *["asm"] * ("register" in node.storage)]
    found = declarators.decorations(scope, node).only(*allowed)
    align = found.align
    if has_variable_size(type):
        return [_dynamic_array(scope, node, type, max(align or 1, type.align))]
    variable = scope.new_variable(node.name, type, align)
    for attribute in (it for it in found.others if it.name == "asm"):
        variable.register = linkage.string_of(scope, attribute, "a register")
    scope.define(node.name, variable, token_of(node))
    if isinstance(type, Sizeless):
        return _sizeless_start(scope, variable, node.init, entries)
    if node.init is not None and entries is None:
        variable.type, entries = initializers.flatten(scope, type, node.init)
    _check_size(scope, variable.type)
    if entries is None:
        return []
    known = [entry.value for entry in entries if isinstance(entry.value, Constant)]
    is_const = type.qualifiers == {"const"}
    if isinstance(type, Scalar) and is_const and known:
        variable.constant = known[0]
    if isinstance(type, Array) and len(known) == len(entries):
        if is_const:
            table = scope.names[node.name] = unnamed_objects.table(
                scope, node.name, variable.type, entries, token_of(node)
            )
            table.align = align
            scope.variables.remove(variable)
            return []
        if len(entries) > MAX_PIECES:
            table = unnamed_objects.table(scope, node.name, variable.type, entries, token_of(node))
            entries = [Entry(0, values.place_of(table, scope.model.pointer_bits))]
    return [Initialize(scope.model.pointer(variable.type), variable, entries)]


def _sizeless_start(
    scope: Scope, variable: Variable, init: Node, entries: list[Entry] | None
) -> list[Expression]:
    type, place = variable.type.unqualified, values.place_of(variable, scope.model.pointer_bits)
    if isinstance(init, c_ast.InitList):
        if len(init.exprs) != 1 or not expressions.is_expression(init.exprs[0]):
            raise CompileError(f"'{type}' takes a single value")
        init = init.exprs[0]
    if init is None:
        return []
    value = entries[0].value if entries else expressions.converted(scope, init, type)
    return [Assign(type, place, value)]


def _check_size(scope: Scope, type: CType) -> None:
    if type.size >> scope.model.pointer_bits - 1:
        raise CompileError(f"'{type}' is too large")


def _dynamic_array(scope: Scope, node: Node, type: CType, align: int) -> Expression:
    if node.init is not None:
        raise CompileError("a variable-length array cannot have an initializer")
    bits, pointer = scope.model.pointer_bits, scope.model.pointer(type)
    start = scope.new_variable(node.name, pointer)
    scope.define(node.name, DynamicArray(type, start), token_of(node))
    scope.grows_stack = True
    block = frames.stack_block(scope, values.size_of(type, bits), align)
    return Assign(pointer, values.place_of(start, bits), values.retype(block, pointer))


def compound_literal(scope: Scope, node: Node) -> Expression:
    type, lengths = expressions.named_type(scope, node.type)
    if has_variable_size(type):
        raise CompileError("a compound literal cannot have a variable length")
    type, entries = initializers.flatten(scope, type, node.init)
    _check_size(scope, type)
    place = unnamed_objects.literal(scope, type, entries, token_of(node))
    return replace(place, address=values.after(lengths, place.address))
