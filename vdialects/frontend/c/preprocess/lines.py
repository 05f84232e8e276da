"""Finds the directives of a file without making tokens: most of a system header is never used."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vdialects.diagnostics import CompileError
from vdialects.frontend.c.tokens import COMMENT, OPEN_COMMENT, QUOTED, Source, Token, tokens_in

_BLANK = rf"[ \t\f\v\ufeff]*+(?:{COMMENT}[ \t\f\v\ufeff]*+|(?!))*+"
_LINE = rf"""(?:[^\n/"']++|{COMMENT}|//[^\n]*+|{QUOTED}|/(?!\*)|["']|(?!))*+"""
_HASH = "(?:#(?!#)|%:(?!%:))"
_GROUP = re.compile(
    rf"((?:{_BLANK}(?!{_HASH}|\Z){_LINE}(?:\n|\Z)|(?!))*+)"
    rf"{_BLANK}(?:{_HASH}{_BLANK}(\w*+){_BLANK}((?![0-9])[\w$]++)?)?{_LINE}(\n|\Z)?"
)


class Directive:
    __slots__ = ("_found", "name", "source", "word")

    def __init__(self, source: Source, found: re.Match[str]) -> None:
        self.source, self._found = source, found
        self.name: str = found[2]
        self.word: str | None = found[3]
        """The identifier that follows the name, if one does."""

    @property
    def at(self) -> Token:
        return Token("ID", self.name, self.source, self._found.start(2))

    @property
    def end(self) -> int:
        return self._found.start(4)

    def error(self, message: str) -> CompileError:
        return self.at.error(message)

    def operands(self) -> list[Token]:
        return tokens_in(self.source, self._found.end(2), self.end)

    def macro_name(self) -> str:
        if self.word is None:
            raise self.error(f"expected a name after '{self.name}'")
        return self.word


class Lines:
    def __init__(self, source: Source) -> None:
        self.source = source
        """`#line` replaces it."""

    def __iter__(self) -> Iterator[tuple[int, int, Directive | None]]:
        """The span of each run of other lines, and the directive that ends it."""
        for found in _GROUP.finditer(self.source.text):
            if found[4] is None:
                raise CompileError(OPEN_COMMENT, self.source.locate(found.end()))
            start, end = found.span(1)
            yield start, end, None if found[2] is None else Directive(self.source, found)
