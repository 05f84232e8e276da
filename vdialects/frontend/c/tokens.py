"""Splits source text into preprocessing tokens that know where they came from."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from vdialects import limits
from vdialects.diagnostics import CompileError, Location
from vdialects.frontend.c.float_pragmas import FloatRules
from vdialects.frontend.c.loop_pragmas import LoopHints

_PUNCTUATOR_TABLE = """
    ... ELLIPSIS  <<= LSHIFTEQUAL  >>= RSHIFTEQUAL  %:%: PASTE  ++ PLUSPLUS  -- MINUSMINUS  -> ARROW
    && LAND  || LOR  << LSHIFT  >> RSHIFT  <= LE  >= GE  == EQ  != NE  *= TIMESEQUAL  /= DIVEQUAL
    %= MODEQUAL  += PLUSEQUAL  -= MINUSEQUAL  &= ANDEQUAL  |= OREQUAL  ^= XOREQUAL  ## PASTE
    <: LBRACKET  :> RBRACKET  <% LBRACE  %> RBRACE  %: HASH  = EQUALS  + PLUS  - MINUS  * TIMES
    / DIVIDE  % MOD  | OR  & AND  ~ NOT  ^ XOR  ! LNOT  < LT  > GT  ? CONDOP  ( LPAREN  ) RPAREN
    [ LBRACKET  ] RBRACKET  { LBRACE  } RBRACE  , COMMA  . PERIOD  ; SEMI  : COLON  # HASH
"""
PUNCTUATORS: dict[str, str] = dict(re.findall(r"(\S+) (\w+)", _PUNCTUATOR_TABLE))

_TOKEN = re.compile(
    # Without the `(?!)`, Python before 3.11.5 keeps what an unclosed comment has consumed.
    r"(?:[ \t\f\v\ufeff]+|//[^\n]*|/\*.*?\*/|(?!))*+"
    r"(?:(?P<NEWLINE>\n|\Z)"
    r'|(?P<STRING_LITERAL>(?:u8|[uUL])?"(?:[^"\\\n]|\\.)*+")'
    r"|(?P<CHAR_CONST>[uUL]?'(?:[^'\\\n]|\\.)*+')"
    r"|(?P<NUMBER>\.?[0-9](?:[eEpP][+-]|[\w.])*)"
    r"|(?P<ID>[\w$]+)"
    r"|(?P<OPEN_COMMENT>/\*)"
    rf"|(?P<PUNCTUATOR>{'|'.join(map(re.escape, PUNCTUATORS))})"
    r"|(?P<STRAY>.))",
    re.DOTALL,
)
TOO_MANY_TOKENS = f"the file, its headers and macros pass the limit of {limits.C_TOKENS:,} tokens"


def decode(data: bytes) -> str:
    """Bytes that are no UTF-8 survive, so a Latin-1 string literal keeps its value."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return data.decode("utf-8-sig", "surrogateescape")


class Source:
    """The text of a file, with continued lines joined."""

    def __init__(self, name: str, text: str, *, built_in: bool = False) -> None:
        self.name, self.built_in = name, built_in
        self._parts = re.split(r"\\[ \t]*\n", text.replace("\r\n", "\n").replace("\r", "\n"))
        self.text = "".join(self._parts)
        self._line_shift = 0

    @cached_property
    def _line_starts(self) -> list[int]:
        joints = accumulate(map(len, self._parts[:-1]))
        return sorted([0, *joints, *(found.end() for found in re.finditer("\n", self.text))])

    def locate(self, offset: int) -> Location:
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        return Location(self.name, line + self._line_shift, column)

    def renumbered(self, offset: int, next_line: int, name: str | None) -> Source:
        """This text as a `#line` directive that ends at `offset` presents it."""
        shift = next_line - bisect_right(self._line_starts, offset) - 1
        view = copy(self)
        view.name, view._line_shift = name or self.name, shift
        return view


class PragmaState(NamedTuple):
    pack: int | None
    """The largest alignment of a struct's members."""
    floats: FloatRules


class Token:
    __slots__ = ("hidden", "hints", "offset", "source", "spaced", "state", "type", "value")

    state: PragmaState
    """The pragmas in force here, which the parser fills in."""

    def __init__(
        self,
        type: str,
        value: str,
        source: Source,
        offset: int,
        spaced: bool = False,
        hidden: frozenset[str] = frozenset(),
    ) -> None:
        self.type, self.value, self.source, self.offset = type, value, source, offset
        self.spaced = spaced
        self.hidden = hidden
        """The macros that made this token, and so must not expand it again."""
        self.hints: LoopHints | None = None

    @property
    def location(self) -> Location:
        return self.source.locate(self.offset)

    def error(self, message: str) -> CompileError:
        return CompileError(message, self.location)

    def replaced(self, type: str, value: str) -> Token:
        """Another token in this one's place."""
        return Token(type, value, self.source, self.offset, self.spaced, self.hidden)


class Lexer:
    def __init__(self, source: Source) -> None:
        self.source = source

    def lines(self) -> Iterator[list[Token]]:
        """The tokens of each line that has any."""
        line: list[Token] = []
        for found in _TOKEN.finditer(self.source.text):
            type = found.lastgroup or ""
            if type == "NEWLINE":
                if line:
                    yield line
                    line = []
                continue
            value, start = found[type], found.start(type)
            if type == "PUNCTUATOR":
                type = PUNCTUATORS[value]
            token = Token(type, value, self.source, start, start > found.start() or not line)
            if type == "OPEN_COMMENT":
                raise token.error("this comment is never closed")
            line.append(token)
            if len(line) > limits.C_TOKENS:
                raise token.error(TOO_MANY_TOKENS)


def tokenize(text: str, at: Token) -> list[Token]:
    """The tokens of made-up text, all placed at `at`."""
    try:
        tokens = [token for line in Lexer(Source("", text)).lines() for token in line]
    except CompileError as error:
        raise at.error(error.message) from None
    for token in tokens:
        token.source, token.offset = at.source, at.offset
    return tokens


def spell(tokens: list[Token]) -> str:
    return "".join(" " * token.spaced + token.value for token in tokens).lstrip(" ")


def closing(tokens: list[Token], start: int) -> int:
    """The position of the bracket that closes the one at `start`."""
    opener, depth = tokens[start].type, 0
    closer = "R" + opener[1:]
    for position in range(start, len(tokens)):
        type = tokens[position].type
        depth += (type == opener) - (type == closer)
        if depth == 0:
            return position
    raise tokens[start].error(f"this '{tokens[start].value}' is never closed")
