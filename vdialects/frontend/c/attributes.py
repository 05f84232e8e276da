"""Which attributes are honored and which change nothing. All others are refused."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from vdialects.frontend.c.tokens import Token, closing

HONORED = frozenset(
    {"aligned", "always_inline", "gnu_inline", "noinline", "packed", "section", "used", "weak"}
    | {"no_builtin", "noipa", "optimize", "optnone", "returns_twice"}
)
_HARMLESS_TABLE = """
    access alloc_align alloc_size artificial assume assume_aligned cold const deprecated error
    fallthrough flatten format format_arg hot leaf malloc may_alias maybe_unused minsize
    no_instrument_function no_sanitize no_sanitize_address no_stack_protector noclone nocommon
    nodebug nodiscard noescape nonnull nonstring noreturn nothrow pure returns_nonnull sentinel
    unavailable unused warn_unused_result warning
"""
_HARMLESS = frozenset(_HARMLESS_TABLE.split())


@dataclass(eq=False)
class Attribute:
    name: str
    at: Token
    arguments: list[Token]
    expression: Any = None
    """The parsed argument of an honored attribute."""

    @property
    def refusal(self) -> str:
        if self.name == "asm":
            return "inline assembly is not supported"
        return f"the attribute '{self.name}' is not supported{' here' * (self.name in HONORED)}"


def is_known(name: str) -> bool:
    return name.strip("_") in HONORED or name.strip("_") in _HARMLESS


def significant(tokens: list[Token]) -> Iterator[Attribute]:
    """Those in a list such as `unused, aligned(8)` that make a difference."""
    position = 0
    while position < len(tokens):
        token, arguments = tokens[position], list[Token]()
        position += 1
        following = tokens[position].type if position < len(tokens) else None
        if following == "LPAREN":
            end = closing(tokens, position)
            arguments, position = tokens[position + 1 : end], end + 1
        if token.type in ("COMMA", "COLON") or following == "COLON":
            continue  # A separator, or the `gnu::` before a name.
        name = token.value.strip("_")
        is_default = name == "visibility" and [it.value for it in arguments] == ['"default"']
        if name not in _HARMLESS and not is_default:
            yield Attribute(name, token, arguments)
