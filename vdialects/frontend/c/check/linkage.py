"""What attributes, pragmas and options say about a symbol's name, binding and visibility."""

from __future__ import annotations

from vdialects.dialects.data import VISIBILITIES
from vdialects.frontend.c.attributes import Attribute
from vdialects.frontend.c.check import constants, expressions
from vdialects.frontend.c.check.scope import Scope, Unit
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tokens import decode
from vdialects.frontend.c.tree import Function, Global, Symbol

ON_ANY = ("alias", "asm", "section", "used", "visibility", "weak", "weakref")
ON_OBJECTS = (*ON_ANY, "common", "nocommon", "tls_model")
_LAST_PRIORITY = 65535
_TLS_MODELS = ("global-dynamic", "local-dynamic", "initial-exec", "local-exec")


def record(scope: Scope, node: Node, symbol: Symbol, attributes: list[Attribute]) -> None:
    """For one declaration of the symbol."""
    symbol.visibility = symbol.visibility or token_of(node).state.visibility
    if "weakref" in symbol.attributes:
        symbol.attributes.add("weak")
    for attribute in attributes:
        match name := attribute.name:
            case "section":
                symbol.section = string_of(scope, attribute, "a section")
            case "asm" if "register" in node.storage:
                symbol.problem = attribute.at.error("a global register variable is not supported")
            case "asm":
                symbol.name = string_of(scope, attribute, "a symbol")
            case "alias" | "weakref" if attribute.arguments or name == "alias":
                symbol.target = string_of(scope, attribute, "a symbol")
            case "visibility":
                symbol.visibility = _choice(scope, attribute, VISIBILITIES)
            case "tls_model" if _choice(scope, attribute, _TLS_MODELS).endswith("exec"):
                symbol.attributes.add("initial-exec")
            case "constructor" | "destructor" if isinstance(symbol, Function):
                symbol.priorities = {**symbol.priorities, name: _priority(scope, attribute)}
            case _:
                pass


def string_of(scope: Scope, attribute: Attribute, noun: str) -> str:
    tokens = attribute.arguments
    if not tokens or any(token.type != "STRING_LITERAL" for token in tokens):
        raise attribute.at.error(f"the attribute '{attribute.name}' takes a string")
    element, units = constants.string_contents(scope, tokens)
    if element.size != 1 or not units:
        raise attribute.at.error(f"this is no name of {noun}")
    return decode(bytes(units))


def _choice(scope: Scope, attribute: Attribute, choices: tuple[str, ...]) -> str:
    if (word := string_of(scope, attribute, "a choice")) not in choices:
        listed = ", ".join(choices)
        raise attribute.at.error(f"the attribute '{attribute.name}' takes one of {listed}")
    return word


def _priority(scope: Scope, attribute: Attribute) -> int | None:
    if not attribute.arguments:
        return None
    number = (
        expressions.integer_constant(scope, attribute.expression) if attribute.expression else -1
    )
    if not 0 <= number <= _LAST_PRIORITY:
        raise attribute.at.error(f"a priority is a number from 0 to {_LAST_PRIORITY}")
    return None if number == _LAST_PRIORITY else number


def settle(unit: Unit, options: COptions) -> None:
    """Once the file's declarations are known."""
    symbols = unit.symbols
    for name, (target, at) in unit.parser.pragmas.weak_names.items():
        if target is not None:
            if (model := symbols.get(target)) is None:
                raise at.error(f"'{target}' is not defined in this file")
            alias = symbols.setdefault(name, type(model)(name, model.type, at, is_static=False))
            alias.target = model.name
        if name in symbols:
            symbols[name].attributes.add("weak")
    targets = {it.target for it in symbols.values()}
    for symbol in symbols.values():
        if symbol.is_static or not symbol.is_defined:
            continue
        symbol.visibility = symbol.visibility or options.visibility
        if isinstance(symbol, Function):
            is_open = symbol.visibility == "default" and not symbol.is_inline
            if is_open and options.interposable and "always_inline" not in symbol.attributes:
                symbol.attributes.add("noinline")
        elif isinstance(symbol, Global):
            is_plain = not (symbol.initializer or symbol.section or symbol.is_thread_local)
            is_plain &= symbol.name not in targets and not symbol.attributes & {"weak", "nocommon"}
            symbol.is_common = is_plain and (options.common or "common" in symbol.attributes)
