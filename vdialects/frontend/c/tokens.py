"""Splits source text into preprocessing tokens that know where they came from."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from copy import copy
from functools import cached_property
from itertools import accumulate, islice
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
NESTING = {"LPAREN": 1, "LBRACKET": 1, "LBRACE": 1, "RPAREN": -1, "RBRACKET": -1, "RBRACE": -1}

COMMENT = r"/\*[^*]*+(?:\*(?!/)[^*]*+|(?!))*+\*/"
"""Without each `(?!)`, Python before 3.11.5 keeps what a failed repetition has consumed."""
QUOTED = r"""'(?:[^'\\\n]|\\.|(?!))*+'|"(?:[^"\\\n]|\\.|(?!))*+["]"""
_UNIVERSAL_NAME = r"\\(?:u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})"
_TOKEN = re.compile(
    rf"((?:[ \t\n\f\v\ufeff]++|//[^\n]*+|{COMMENT}|(?!))*+)"
    rf"""(?:((?!u8"|[uUL]["']|[0-9])(?:[\w$]++|{_UNIVERSAL_NAME}|(?!))++)"""
    rf"|([(),;]|\.?[0-9](?:[eEpP][+-]|[\w.])*+|(?:u8|[uUL])?(?:{QUOTED})|\w++|/\*"
    rf"|{'|'.join(re.escape(it) for it in PUNCTUATORS if len(it) > 1)}|.|\Z))"
)
_CONTINUATION = re.compile(r"\\[ \t]*\n")
_TRIGRAPHS = dict(zip("=/'()!<>-", "#\\^[]|{}~"))
OPEN_COMMENT = "this comment is never closed"
TOO_MANY_TOKENS = f"the file, its headers and macros pass the limit of {limits.C_TOKENS:,} tokens"


def decode(data: bytes) -> str:
    """Bytes that are no UTF-8 survive, so a Latin-1 string literal keeps its value."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return data.decode("utf-8-sig", "surrogateescape")


class Source:
    """The text of a file, with continued lines joined."""

    def __init__(
        self,
        name: str,
        text: str,
        *,
        path: str | None = None,
        built_in: bool = False,
        is_system: bool = False,
        trigraphs: bool = False,
    ) -> None:
        self.name, self.built_in, self.is_system = name, built_in, is_system or built_in
        self.path = path or name
        if trigraphs:
            text = re.sub(r"\?\?([=/'()!<>-])", lambda found: _TRIGRAPHS[found[1]], text)
        self._parts = _CONTINUATION.split(text.replace("\r\n", "\n").replace("\r", "\n"))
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

    def renumbered(self, offset: int, next_line: int, name: str | None, is_system: bool) -> Source:
        """This text as a `#line` directive that ends at `offset` presents it."""
        shift = next_line - bisect_right(self._line_starts, offset) - 1
        view = copy(self)
        view.name, view._line_shift, view.is_system = name or self.name, shift, is_system
        view.path = name or self.path
        return view


class PragmaState(NamedTuple):
    pack: int | None
    """The largest alignment of a struct's members."""
    floats: FloatRules
    visibility: str | None = None


class Token:
    __slots__ = ("hints", "is_final", "offset", "source", "spaced", "state", "type", "value")

    state: PragmaState
    """The pragmas in force here, which the parser fills in."""

    def __init__(
        self,
        type: str,
        value: str,
        source: Source,
        offset: int,
        spaced: bool = False,
        is_final: bool = False,
    ) -> None:
        self.type, self.value, self.source, self.offset = type, value, source, offset
        self.spaced = spaced
        self.is_final = is_final
        """It names a macro that it came from, and so is never expanded."""
        self.hints: LoopHints | None = None

    @property
    def location(self) -> Location:
        return self.source.locate(self.offset)

    def error(self, message: str) -> CompileError:
        return CompileError(message, self.location)

    def replaced(self, type: str, value: str) -> Token:
        """Another token in this one's place."""
        return Token(type, value, self.source, self.offset, self.spaced, self.is_final)


def tokens_in(source: Source, start: int, end: int, *, starts_line: bool = False) -> list[Token]:
    """Those of a part of the text."""
    tokens: list[Token] = []
    found = islice(_TOKEN.finditer(source.text, start, end), limits.C_TOKENS + 1)
    for blank, name, other in map(re.Match[str].groups, found):
        start += len(blank)
        if name:
            value = re.sub(_UNIVERSAL_NAME, _character, name) if "\\" in name else name
            tokens.append(Token("ID", value, source, start, blank != ""))
            start += len(name)
        elif other:
            type = PUNCTUATORS.get(other) or _type_of(other)
            tokens.append(Token(type, other, source, start, blank != ""))
            if other == "/*":
                raise tokens[-1].error(OPEN_COMMENT)
            start += len(other)
    if len(tokens) > limits.C_TOKENS:
        raise tokens[-1].error(TOO_MANY_TOKENS)
    if tokens and starts_line:
        tokens[0].spaced = True
    return tokens


def _character(universal_name: re.Match[str]) -> str:
    """One that C forbids in a name stays as it is spelled."""
    character = chr(int(universal_name[0][2:], 16))
    return character if character > "\x9f" and character.isprintable() else universal_name[0]


def _type_of(text: str) -> str:
    if text[0] in "0123456789.":
        return "NUMBER"
    if len(text) > 1 and text[-1] in "'\"":
        return "CHAR_CONST" if text[-1] == "'" else "STRING_LITERAL"
    return "ID" if text[0] in "uUL" else "STRAY"


def tokenize(text: str, at: Token) -> list[Token]:
    """The tokens of made-up text, all placed at `at`."""
    try:
        source = Source("", text)
        tokens = tokens_in(source, 0, len(source.text), starts_line=True)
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
