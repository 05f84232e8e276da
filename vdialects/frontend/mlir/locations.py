"""Reads `loc(...)`, and keeps of each location the first place in a file that it names."""

from __future__ import annotations

import re
from functools import cached_property

from xdsl.dialects.builtin import FileLineColLoc, IntAttr, LocationAttr, StringAttr, UnknownLoc
from xdsl.parser import Parser
from xdsl.utils.mlir_lexer import MLIRTokenKind


def _first_known(*locations: LocationAttr) -> LocationAttr:
    return next((each for each in locations if isinstance(each, FileLineColLoc)), UnknownLoc())


class LocationParser(Parser):
    @cached_property
    def _aliases(self) -> dict[str, int | LocationAttr]:
        """Each alias's location, or where that is written. Most are defined after their use."""
        definitions = re.finditer(r"(?m)^[ \t]*(#[\w$.-]+) *= *loc *\(", self.lexer.input.content)
        return {found[1]: found.end() for found in definitions}

    def _parse_location(self) -> LocationAttr:
        if self._current_token.kind is MLIRTokenKind.HASH_IDENT:
            return self._parse_alias()
        if (name := self.parse_optional_str_literal()) is not None:
            return self._parse_after_name(name)
        if self.parse_optional_keyword("callsite"):
            with self.in_parens():
                callee = self._parse_location()
                self.parse_keyword("at")
                return _first_known(callee, self._parse_location())
        if self.parse_optional_keyword("fused"):
            self.parse_paramattr_parameters()
            square = self.Delimiter.SQUARE
            return _first_known(*self.parse_comma_separated_list(square, self._parse_location))
        return super()._parse_location()

    def _parse_alias(self) -> LocationAttr:
        name = self._current_token.text
        if (location := self._aliases.get(name)) is None:
            return super()._parse_location()
        self._consume_token()
        if isinstance(location, int):
            # An alias that refers to itself is unknown.
            after, self._aliases[name] = self.pos, UnknownLoc()
            self._resume_from(location)
            location = self._aliases[name] = self._parse_location()
            self._resume_from(after)
        return location

    def _parse_after_name(self, name: str) -> LocationAttr:
        if self.parse_optional_punctuation("("):
            inner = self._parse_location()
            self.parse_punctuation(")")
            return inner
        if self.parse_optional_punctuation(":") is None:
            return UnknownLoc()
        line = self.parse_integer(False, False)
        column = self.parse_integer(False, False) if self.parse_optional_punctuation(":") else 1
        if self.parse_optional_keyword("to"):
            self.parse_optional_integer()
            self.parse_punctuation(":")
            self.parse_integer()
        if line == 0:
            return UnknownLoc()
        return FileLineColLoc(StringAttr(name), IntAttr(line), IntAttr(max(column, 1)))
