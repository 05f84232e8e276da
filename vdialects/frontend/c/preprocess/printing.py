"""Writes what the preprocessor made as text that a compiler can read again."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from vdialects.frontend.c.preprocess.directives import Crossing
from vdialects.frontend.c.preprocess.lines import Directive
from vdialects.frontend.c.preprocess.macros import Macros, quote
from vdialects.frontend.c.tokens import Source, Token, spell, tokens_in

_MOST_BLANK_LINES = 8
"""A longer gap gets a line marker."""


def tokens_text(
    tokens: Sequence[Token], crossings: Sequence[Crossing], name: str, with_markers: bool
) -> str:
    writer = _Writer(with_markers)
    writer.mark(Token("ID", "", Source(name, ""), 0))
    done = 0
    for position, to, flag in crossings:
        writer.write(tokens[done:position])
        writer.mark(to, flag)
        done = position
    writer.write(tokens[done:])
    writer.end_line()
    return "".join(writer.parts)


def definitions_text(macros: Macros) -> str:
    lines: list[str] = []
    for name, macro in macros.items():
        if isinstance(macro.origin, Directive):
            body = macro.definition(macro.origin.at).body
            head = macro.origin.operands()[1 : -len(body) or None]
            lines.append(f"#define {name}{''.join(it.value for it in head)} {spell(body)}\n")
    return "".join(lines)


class _Writer:
    def __init__(self, with_markers: bool) -> None:
        self.parts: list[str] = []
        self._with_markers, self._file, self._line = with_markers, "", 0
        self._last: Token | None = None
        """On this line."""

    def end_line(self) -> None:
        if self._last:
            self.parts.append("\n")
            self._line, self._last = self._line + 1, None

    def mark(self, at: Token, flag: str = "") -> None:
        self.end_line()
        self._file, self._line = at.source.name, at.location.line
        if self._with_markers:
            flags = "".join(f" {it}" for it in flag + "3" * at.source.is_system)
            self.parts.append(f"# {self._line} {quote(at.source.path)}{flags}\n")

    def write(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            where, is_pragma = token.location, token.type == "PRAGMA"
            if is_pragma:
                self.end_line()
            gap = where.line - self._line
            # What a macro makes after an argument from a later line stays on that line.
            if where.file != self._file or gap > _MOST_BLANK_LINES or (gap < 0 and not self._last):
                self.mark(token)
            elif gap > 0:
                self.end_line()
                self.parts.append("\n" * (where.line - self._line) * self._with_markers)
                self._line = where.line
            if is_pragma:
                self.parts.append("#pragma ")
            elif self._last is None:
                self.parts.append(" " * (where.column - 1))
            elif token.spaced or _would_join(self._last.value, token.value):
                self.parts.append(" ")
            self.parts.append(token.value[is_pragma:])
            self._last = token
            if is_pragma:
                self.end_line()


@lru_cache(maxsize=4096)
def _would_join(left: str, right: str) -> bool:
    if left[-1] + right[0] in ("/*", "//") or left + right == "..":
        return True
    return tokens_in(Source("", left + right), 0, len(left + right))[0].value != left
