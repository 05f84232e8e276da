"""Macro definition and expansion."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vdialects import limits
from vdialects.frontend.c.tokens import TOO_MANY_TOKENS, Token, closing, spell, tokenize

_CHARACTERS_PER_TOKEN = 8
"""A long token that `#` or `##` makes counts as several."""


class Macro(NamedTuple):
    body: list[Token] | Callable[[Token], str]
    parameters: tuple[str, ...] | None = None
    variadic: bool = False


class Macros(dict[str, Macro]):
    """The definitions, and how much work the file has taken."""

    tokens = 0
    tokens_of_use = 0

    def count(self, tokens: int, at: Token) -> None:
        self.tokens += tokens
        if self.tokens > limits.C_TOKENS:
            raise at.error(TOO_MANY_TOKENS)

    def count_for_use(self, tokens: int, use: Token) -> None:
        self.tokens_of_use += tokens
        if self.tokens_of_use > limits.MACRO_TOKENS:
            raise use.error(f"this macro expands past the limit of {limits.MACRO_TOKENS:,} tokens")
        self.count(tokens, use)


def parse_definition(line: list[Token]) -> Macro:
    """Reads what follows `#define`, from the macro's name on."""
    macro, body = Macro(line[1:]), line[1:]
    if body and body[0].type == "LPAREN" and not body[0].spaced:
        end = closing(line, 1)
        names = [name.strip() for name in spell(line[2:end]).split(",")] if end > 2 else []
        if variadic := bool(names) and names[-1].endswith("..."):
            names[-1] = names[-1][:-3].strip() or "__VA_ARGS__"
        if not all(name.replace("$", "_").isidentifier() for name in names):
            raise line[1].error("expected the names of the macro's parameters")
        body = line[end + 1 :]
        macro = Macro(body, tuple(names), variadic)
    if body and "PASTE" in (body[0].type, body[-1].type):
        raise line[0].error("'##' cannot be at either end of a macro")
    return macro


class Expander:
    """Iterates over tokens with their macros replaced."""

    def __init__(self, macros: Macros, tokens: Iterable[Token], depth: int = 0) -> None:
        """`depth` counts the macros whose arguments these tokens are in."""
        self._macros, self._rest, self._depth = macros, iter(tokens), depth
        self._pending: list[Token] = []

    def next_unexpanded(self) -> Token | None:
        if self._pending:
            return self._pending.pop()
        if self._depth == 0:
            self._macros.tokens_of_use = 0
        return next(self._rest, None)

    def __iter__(self) -> Iterator[Token]:
        while token := self.next_unexpanded():
            macro = self._macros.get(token.value)
            if macro is None or token.value in token.hidden or not self._expand(token, macro):
                yield token

    def _expand(self, name: Token, macro: Macro) -> bool:
        hidden, arguments = name.hidden, dict[str, list[Token]]()
        if macro.parameters is not None:
            following = self.next_unexpanded()
            if following is None or following.type != "LPAREN":
                self._pending += [following] if following else []
                return False
            arguments, end = self._read_arguments(name, macro)
            hidden &= end.hidden
        hidden |= {name.value}
        if max(len(hidden), self._depth) > limits.MACRO_DEPTH:
            raise name.error(f"macros are nested past the limit of {limits.MACRO_DEPTH:,} levels")
        self._macros.count_for_use(1 + sum(map(len, arguments.values())), name)
        body = tokenize(macro.body(name), name) if callable(macro.body) else macro.body
        result = _Substitution(self._macros, name, macro, arguments, self._depth).apply(body)
        for token in result:
            token.hidden = token.hidden | hidden if token.hidden else hidden
        if result:
            result[0].spaced = name.spaced
        self._pending += reversed(result)
        return True

    def _read_arguments(self, name: Token, macro: Macro) -> tuple[dict[str, list[Token]], Token]:
        parameters = macro.parameters or ()
        arguments: list[list[Token]] = [[]]
        depth = 0
        while (token := self.next_unexpanded()) and (depth or token.type != "RPAREN"):
            depth += (token.type == "LPAREN") - (token.type == "RPAREN")
            takes_rest = macro.variadic and len(arguments) == len(parameters)
            if token.type == "COMMA" and not depth and not takes_rest:
                arguments.append([])
            else:
                arguments[-1].append(token)
        if token is None:
            raise name.error(f"the arguments of the macro '{name.value}' are never closed")
        if macro.variadic and len(arguments) == len(parameters) - 1:
            arguments.append([])
        if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
            raise name.error(
                f"the macro '{name.value}' takes {len(parameters)} arguments, not {len(arguments)}"
            )
        return dict(zip(parameters, arguments)), token


class _Substitution:
    """One use of a macro. Its own tokens move to that use; those of arguments stay in place."""

    def __init__(
        self,
        macros: Macros,
        use: Token,
        macro: Macro,
        arguments: dict[str, list[Token]],
        depth: int,
    ) -> None:
        self._macros, self._use, self._arguments, self._depth = macros, use, arguments, depth
        self._rest = macro.parameters[-1] if macro.variadic and macro.parameters else None
        self._expansions: dict[str, list[Token]] = {}

    def apply(self, body: list[Token]) -> list[Token]:
        result: list[Token] = []
        position, pastes, left_is_empty = 0, False, True
        while position < len(body):
            first = body[position]
            if first.type == "PASTE":
                position, pastes = position + 1, True
                continue
            tokens, position = self._operand(body, position, pastes)
            if not pastes or left_is_empty:
                left_is_empty = not tokens
            elif first.value == self._rest and result[-1].type == "COMMA":
                # GNU's `, ## __VA_ARGS__` drops the comma when nothing follows it.
                if left_is_empty := not tokens:
                    result.pop()
            elif tokens:
                tokens[0] = self._paste(result.pop(), tokens[0])
            is_new = pastes or first.type == "HASH"
            length = len(tokens[0].value) // _CHARACTERS_PER_TOKEN if tokens and is_new else 0
            self._macros.count_for_use(len(tokens) + length, self._use)
            result += tokens
            pastes = False
        return result

    def _operand(self, body: list[Token], position: int, pasted: bool) -> tuple[list[Token], int]:
        """Fresh tokens for what starts at `position`, and the position after it."""
        token, use, end = body[position], self._use, position + 1
        following = body[end] if end < len(body) else token
        if token.type == "HASH" and following.value in self._arguments:
            tokens = [use.replaced("STRING_LITERAL", _quote(self._arguments[following.value]))]
            end += 1
        elif token.value in self._arguments:
            is_raw = pasted or following.type == "PASTE"
            argument = self._arguments[token.value] if is_raw else self._expanded(token.value)
            tokens = [each.replaced(each.type, each.value) for each in argument]
        elif token.value == "__VA_OPT__" and self._rest and following.type == "LPAREN":
            end = closing(body, end) + 1
            tokens = self.apply(body[position + 2 : end - 1]) if self._expanded(self._rest) else []
        else:
            tokens = [Token(token.type, token.value, use.source, use.offset)]
        if tokens:
            tokens[0].spaced = token.spaced
        return tokens, end

    def _expanded(self, parameter: str) -> list[Token]:
        if parameter not in self._expansions:
            tokens = self._arguments[parameter]
            self._expansions[parameter] = list(Expander(self._macros, tokens, self._depth + 1))
        return self._expansions[parameter]

    def _paste(self, left: Token, right: Token) -> Token:
        joined = tokenize(left.value + right.value, self._use)
        if len(joined) != 1:
            raise self._use.error(f"pasting '{left.value}' and '{right.value}' gives no token")
        joined[0].spaced = left.spaced
        return joined[0]


def quote(text: str) -> str:
    return '"' + _escape(text) + '"'


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def _quote(tokens: list[Token]) -> str:
    quoted = ("STRING_LITERAL", "CHAR_CONST")
    escaped = [t.replaced(t.type, _escape(t.value)) if t.type in quoted else t for t in tokens]
    return f'"{spell(escaped)}"'
