"""Macro definition and expansion."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from vdialects import limits
from vdialects.frontend.c.preprocess.lines import Directive
from vdialects.frontend.c.tokens import TOO_MANY_TOKENS, Token, closing, spell, tokenize

_CHARACTERS_PER_TOKEN = 8
"""A long token that `#` or `##` makes counts as several."""
_END = "END_OF_MACRO"
"""The type of a mark that follows a macro's replacement."""
# What a step of a replacement makes.
_ITSELF, _EXPANDED, _AS_WRITTEN, _QUOTED, _OPTIONAL = range(5)


class _Step(NamedTuple):
    kind: int
    token: Token
    pastes: bool
    """`##` stands before it."""
    parameter: int = -1
    repeats: bool = False
    """An earlier step may have taken the same tokens, which must not be shared."""
    inner: tuple[_Step, ...] = ()


class Definition(NamedTuple):
    parameters: tuple[str, ...] | None
    variadic: bool
    body: list[Token]
    steps: tuple[_Step, ...]


class Macro:
    """Its directive is read when that is first needed."""

    __slots__ = ("_definition", "is_expanding", "origin")

    def __init__(self, origin: Directive | Callable[[Token], str]) -> None:
        self.origin, self.is_expanding = origin, False
        self._definition: Definition | None = None

    def definition(self, use: Token) -> Definition:
        if not isinstance(self.origin, Directive):
            return _parse([use, *tokenize(self.origin(use), use)])
        if self._definition is None:
            self._definition = _parse(self.origin.operands())
        return self._definition


class Macros(dict[str, Macro]):
    """The definitions, and how much work the file has taken."""

    tokens = 0
    tokens_of_use = 0
    depth = 0

    def count(self, tokens: int, at: Token | Directive) -> None:
        self.tokens += tokens
        if self.tokens > limits.C_TOKENS:
            raise at.error(TOO_MANY_TOKENS)

    def count_for_use(self, tokens: int, use: Token) -> None:
        self.tokens_of_use += tokens
        if self.tokens_of_use > limits.MACRO_TOKENS:
            raise use.error(f"this macro expands past the limit of {limits.MACRO_TOKENS:,} tokens")
        self.count(tokens, use)


def _parse(line: list[Token]) -> Definition:
    """Reads what follows `#define`, from the macro's name on."""
    body, parameters, variadic = line[1:], None, False
    if body and body[0].type == "LPAREN" and not body[0].spaced:
        end = closing(line, 1)
        names = [name.strip() for name in spell(line[2:end]).split(",")] if end > 2 else []
        if variadic := bool(names) and names[-1].endswith("..."):
            names[-1] = names[-1][:-3].strip() or "__VA_ARGS__"
        if not all(name.replace("$", "_").isidentifier() for name in names):
            raise line[1].error("expected the names of the macro's parameters")
        body, parameters = line[end + 1 :], tuple(names)
    if body and "PASTE" in (body[0].type, body[-1].type):
        raise line[0].error("'##' cannot be at either end of a macro")
    numbers = {name: number for number, name in enumerate(parameters or ())}
    return Definition(parameters, variadic, body, tuple(_steps(body, numbers, variadic, set())))


def _steps(
    body: list[Token], parameters: dict[str, int], variadic: bool, taken: set[str]
) -> Iterator[_Step]:
    position, pastes = 0, False
    while position < len(body):
        token, position = body[position], position + 1
        following = body[position] if position < len(body) else token
        if token.type == "PASTE":
            pastes = True
            continue
        if token.type == "HASH" and following.value in parameters:
            yield _Step(_QUOTED, token, pastes, parameters[following.value])
            position += 1
        elif token.value in parameters:
            kind = _AS_WRITTEN if pastes or following.type == "PASTE" else _EXPANDED
            yield _Step(kind, token, pastes, parameters[token.value], token.value in taken)
            taken.add(token.value)
        elif token.value == "__VA_OPT__" and variadic and following.type == "LPAREN":
            end = closing(body, position)
            inner = _steps(body[position + 1 : end], parameters, variadic, taken)
            yield _Step(_OPTIONAL, token, pastes, len(parameters) - 1, inner=tuple(inner))
            position = end + 1
        else:
            yield _Step(_ITSELF, token, pastes)
        pastes = False


class Expander:
    """Iterates over tokens with their macros replaced."""

    def __init__(
        self, macros: Macros, tokens: list[Token], more: Iterator[list[Token]] | None = None
    ) -> None:
        """`more` gives the rest of a file, as its directives are run."""
        self._macros, self._more = macros, more
        self._pending = tokens[::-1]
        self._expanding: list[Macro] = []

    def next_unexpanded(self) -> Token | None:
        while self._pending or self._refill():
            token = self._pending.pop()
            if token.type != _END:
                macro = self._macros.get(token.value)
                return _final(token) if macro and macro.is_expanding else token
            self._leave()
        return None

    def __iter__(self) -> Iterator[Token]:
        pending, find = self._pending, self._macros.get
        while pending or self._refill():
            token = pending.pop()
            if (macro := find(token.value)) is None or token.is_final:
                if token.type != _END:
                    yield token
                else:
                    self._leave()
            elif macro.is_expanding:
                yield _final(token)
            elif not self._expand(token, macro):
                yield token

    def _refill(self) -> bool:
        self._pending += reversed(next(self._more, ()) if self._more else ())
        return bool(self._pending)

    def _leave(self) -> None:
        self._expanding.pop().is_expanding = False
        self._macros.depth -= 1

    def _expand(self, name: Token, macro: Macro) -> bool:
        macros, definition, arguments = self._macros, macro.definition(name), []
        if macros.depth == 0:
            macros.tokens_of_use = 0
        if definition.parameters is not None:
            following = self.next_unexpanded()
            if following is None or following.type != "LPAREN":
                self._pending += [following] if following else []
                return False
            arguments = self._read_arguments(name, len(definition.parameters), definition.variadic)
        macros.depth += 1
        if macros.depth > limits.MACRO_DEPTH:
            raise name.error(f"macros are nested past the limit of {limits.MACRO_DEPTH:,} levels")
        result = _Substitution(macros, name, arguments, definition.variadic).apply(definition.steps)
        macros.count_for_use(1 + len(definition.steps) + sum(map(len, arguments)), name)
        _space(result, name.spaced)
        macro.is_expanding = True
        self._expanding.append(macro)
        self._pending += [Token(_END, "", name.source, name.offset), *reversed(result)]
        return True

    def _read_arguments(self, name: Token, wanted: int, variadic: bool) -> list[list[Token]]:
        arguments: list[list[Token]] = [[]]
        depth = 0
        while token := self.next_unexpanded():
            if token.type == "COMMA" and not depth and not (variadic and len(arguments) == wanted):
                arguments.append([])
                continue
            if token.type == "LPAREN":
                depth += 1
            elif token.type == "RPAREN" and (depth := depth - 1) < 0:
                break
            arguments[-1].append(token)
        else:
            raise name.error(f"the arguments of the macro '{name.value}' are never closed")
        if variadic and len(arguments) == wanted - 1:
            arguments.append([])
        if len(arguments) != wanted and (wanted or arguments != [[]]):
            raise name.error(
                f"the macro '{name.value}' takes {wanted} arguments, not {len(arguments)}"
            )
        return arguments


def _final(token: Token) -> Token:
    return Token(token.type, token.value, token.source, token.offset, token.spaced, True)


def _space(tokens: list[Token], spaced: bool) -> None:
    """The first may belong to an argument, which has other uses."""
    if tokens and (first := tokens[0]).spaced != spaced:
        tokens[0] = first.replaced(first.type, first.value)
        tokens[0].spaced = spaced


class _Substitution:
    """One use of a macro. Its own tokens move to that use; those of arguments stay in place."""

    def __init__(
        self, macros: Macros, use: Token, arguments: list[list[Token]], variadic: bool
    ) -> None:
        self._macros, self._use, self._arguments = macros, use, arguments
        self._rest = len(arguments) - 1 if variadic else None
        self._expansions: dict[int, list[Token]] = {}

    def apply(self, steps: tuple[_Step, ...]) -> list[Token]:
        result: list[Token] = []
        source, offset, left_is_empty = self._use.source, self._use.offset, True
        for step in steps:
            if step.kind == _ITSELF and not step.pastes:
                token, left_is_empty = step.token, False
                result.append(Token(token.type, token.value, source, offset, token.spaced))
                continue
            tokens = self._operand(step)
            _space(tokens, step.token.spaced)
            if not step.pastes or left_is_empty:
                left_is_empty = not tokens
            elif step.parameter == self._rest and result[-1].type == "COMMA":
                # GNU's `, ## __VA_ARGS__` drops the comma when nothing follows it.
                if left_is_empty := not tokens:
                    result.pop()
            elif tokens:
                tokens[0] = self._paste(result.pop(), tokens[0])
            is_new = step.pastes or step.kind == _QUOTED
            length = len(tokens[0].value) // _CHARACTERS_PER_TOKEN if tokens and is_new else 0
            self._macros.count_for_use(len(tokens) + length, self._use)
            result += tokens
        return result

    def _operand(self, step: _Step) -> list[Token]:
        if step.kind == _ITSELF:
            return [Token(step.token.type, step.token.value, self._use.source, self._use.offset)]
        written = self._arguments[step.parameter]
        if step.kind == _QUOTED:
            return [self._use.replaced("STRING_LITERAL", _quote(written))]
        tokens = written if step.kind == _AS_WRITTEN else self._expanded(step.parameter)
        if step.kind == _OPTIONAL:
            return self.apply(step.inner) if tokens else []
        return [it.replaced(it.type, it.value) for it in tokens] if step.repeats else tokens[:]

    def _expanded(self, parameter: int) -> list[Token]:
        if (tokens := self._expansions.get(parameter)) is None:
            tokens = self._arguments[parameter]
            if not self._macros.keys().isdisjoint([it.value for it in tokens]):
                tokens = list(Expander(self._macros, tokens))
            self._expansions[parameter] = tokens
        return tokens

    def _paste(self, left: Token, right: Token) -> Token:
        text, use = left.value + right.value, self._use
        if left.type == right.type == "ID":
            return Token("ID", text, use.source, use.offset, left.spaced)
        if len(joined := tokenize(text, use)) != 1:
            raise use.error(f"pasting '{left.value}' and '{right.value}' gives no token")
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
