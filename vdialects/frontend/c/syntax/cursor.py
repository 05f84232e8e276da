"""A position among the tokens, the typedef names in scope there, and syntax errors."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.tokens import PUNCTUATORS, Token

_T = TypeVar("_T")
_SPELLINGS = {type: f"'{text}'" for text, type in PUNCTUATORS.items() if text not in "<::><%%>"}
_SPELLINGS |= {"COLON": "':'", "WHILE": "'while'", "ID": "a name", "STRING_LITERAL": "a string"}
_SPECIFIERS = frozenset(
    {"TYPE", "QUALIFIER", "STORAGE", "FUNCTION_SPECIFIER", "RECORD", "ENUM", "TYPEOF"}
    | {"ALIGNAS", "AUTO_TYPE", "ATTRIBUTE"}
)
AFTER_A_TYPE = ("ID", "TIMES", "QUALIFIER")


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        """The last token has the type "END"."""
        self.tokens = tokens
        self._file_typedefs: dict[str, int] = {}
        """With the position from which each is one, since function bodies are parsed later."""
        self._scopes: list[dict[str, bool]] = []
        """For each open block, whether each of its names is a typedef name."""
        self._named_enums: dict[str, list[c_ast.Enum]] = {}
        """By tag, those without a body since its last definition."""
        self._move_to(0)

    def _move_to(self, position: int) -> None:
        self.position = position
        self.token = self.tokens[position]
        self.type = self.token.type

    def _advance(self) -> Token:
        passed = self.token
        self.position += 1
        self.token = token = self.tokens[self.position]
        self.type = token.type
        return passed

    def _ahead(self, distance: int = 1) -> Token:
        return self.tokens[min(self.position + distance, len(self.tokens) - 1)]

    def _accept(self, type: str) -> Token | None:
        return self._advance() if self.type == type else None

    def _expect(self, type: str) -> Token:
        if self.type != type:
            raise self._error(f"expected {_SPELLINGS[type]}")
        return self._advance()

    def _separated(self, item: Callable[[], _T]) -> list[_T]:
        items = [item()]
        while self._accept("COMMA"):
            items.append(item())
        return items

    def _parenthesized(self, inside: Callable[[], _T]) -> _T:
        self._expect("LPAREN")
        found = inside()
        self._expect("RPAREN")
        return found

    def _name(self) -> c_ast.ID:
        token = self._expect("ID")
        return c_ast.ID(token.value, token)

    def _declare(self, name: str, is_typedef: bool = False) -> None:
        if self._scopes:
            self._scopes[-1][name] = is_typedef
        elif is_typedef:
            self._file_typedefs.setdefault(name, self.position)

    def _is_typedef(self, name: str) -> bool:
        for scope in reversed(self._scopes):
            if name in scope:
                return scope[name]
        return name in self._file_typedefs and self._file_typedefs[name] <= self.position

    def _is_specifier(self, token: Token) -> bool:
        return self._is_typedef(token.value) if token.type == "ID" else token.type in _SPECIFIERS

    def _error(self, problem: str) -> CompileError:
        token, previous = self.token, self.tokens[max(self.position - 1, 0)]
        if token.type == "END":
            return token.error(f"{problem} at the end of the input")
        if token.type == "STRAY":
            is_quote = token.value in "'\""
            return token.error(
                "this quote is never closed" if is_quote else f"stray {token.value!a}"
            )
        is_declarator = previous is not token and previous.type == "ID" and token.type == "ID"
        if is_declarator and previous.location.line == token.location.line:
            return unknown_type(previous)
        return token.error(f"{problem} before '{token.value}'")


def unknown_type(name: Token) -> CompileError:
    return name.error(f"unknown type name '{name.value}'")
