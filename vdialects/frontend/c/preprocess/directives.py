"""Runs the directives of a file and of those that it includes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from vdialects import limits
from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError, Location
from vdialects.frontend.c import attributes, library, literals
from vdialects.frontend.c.preprocess import conditions
from vdialects.frontend.c.preprocess.macros import Expander, Macro, Macros, parse_definition, quote
from vdialects.frontend.c.preprocess.predefined import as_directives, predefined_macros
from vdialects.frontend.c.tokens import Lexer, Source, Token, closing, decode, spell, tokenize

BUILT_IN_HEADERS = str(Path(__file__).parent.parent / "include")
_NESTING = {"LPAREN": 1, "LBRACKET": 1, "LBRACE": 1, "RPAREN": -1, "RBRACKET": -1, "RBRACE": -1}
_QUERIES = ("__has_include", "__has_attribute", "__has_builtin", "__has_feature", "__has_extension")


@dataclass
class _Conditional:
    start: Token
    active: bool
    decided: bool
    """No later branch may be taken."""
    has_else: bool = False


class Preprocessor:
    def __init__(self, dialect: CDialect, include_dirs: Sequence[str | os.PathLike[str]]) -> None:
        self._dialect = dialect
        self._search_path = [os.fspath(it) for it in (*include_dirs, BUILT_IN_HEADERS)]
        self.included: dict[str, None] = {}
        """The paths of the headers that were read, in order, without the built-in ones."""
        self._asked: list[Token] = []
        self._open_files: list[str] = []
        self._includes, self._bytes_left = 0, limits.C_BYTES
        self._included_once: set[str] = set()
        self._pushed: dict[str, list[Macro | None]] = {}
        counter = count()
        self._macros = Macros(
            __FILE__=Macro(lambda use: quote(use.location.file)),
            __LINE__=Macro(lambda use: str(use.location.line)),
            __COUNTER__=Macro(lambda _: str(next(counter))),
        )

    def run(self, source: Source, defines: Sequence[str]) -> list[Token]:
        """The tokens of the translation unit. A pragma becomes one token of type PRAGMA."""
        for name, macros in (
            ("<built-in>", predefined_macros(self._dialect)),
            ("<command line>", defines),
        ):
            list(self._read(Source(name, as_directives(macros)), name))
        result: list[Token] = []
        tokens, depth = iter(Expander(self._macros, self._read(source, source.name))), 0
        for token in tokens:
            if (depth := max(depth + _NESTING.get(token.type, 0), 0)) > limits.BRACKET_DEPTH:
                limit = f"the limit of {limits.BRACKET_DEPTH:,} levels"
                raise token.error(f"brackets are nested past {limit}")
            if token.value == "_Pragma":
                result += self._pragma_operator(token, [next(tokens, token) for _ in range(3)])
            else:
                result.append(token)
        return result

    def _read(self, source: Source, path: str) -> Iterator[Token]:
        self._open_files.append(path)
        self._bytes_left -= len(source.text)
        if self._bytes_left < 0:
            limit = f"the limit of {limits.C_BYTES >> 20} MiB"
            raise CompileError(
                f"the file and its headers pass {limit}", Location(source.name, 1, 1)
            )
        lexer, stack = Lexer(source), list[_Conditional]()
        for line in lexer.lines():
            self._macros.count(len(line), line[0])
            active = not stack or stack[-1].active
            if line[0].type != "HASH":
                if active:
                    yield from line
            elif len(line) > 1 and not self._branch(line[1], line[2:], stack) and active:
                yield from self._directive(line[1], line[2:], lexer)
        if stack:
            raise stack[-1].start.error(f"this #{stack[-1].start.value} has no #endif")
        self._open_files.pop()

    def _branch(self, name: Token, rest: list[Token], stack: list[_Conditional]) -> bool:
        """Handles the directive if it is a conditional one."""
        if name.value in ("if", "ifdef", "ifndef"):
            stack.append(_Conditional(name, False, decided=bool(stack) and not stack[-1].active))
        elif name.value not in ("elif", "elifdef", "elifndef", "else", "endif"):
            return False
        elif not stack:
            raise name.error(f"#{name.value} without #if")
        elif name.value == "endif":
            stack.pop()
            return True
        elif stack[-1].has_else:
            raise name.error(f"#{name.value} after #else")
        top = stack[-1]
        top.has_else = name.value == "else"
        top.active = not top.decided and (top.has_else or self._holds(name, rest))
        top.decided |= top.active
        return True

    def _holds(self, directive: Token, rest: list[Token]) -> bool:
        self._asked += rest
        if directive.value.endswith("def"):
            return self._is_defined(_name(directive, rest)) != directive.value.endswith("ndef")
        expander, tokens = Expander(self._macros, rest), list[Token]()
        for token in expander:
            if token.value == "defined" or token.value in _QUERIES:
                answer = self._answer(token, _operand(token, expander))
                token = token.replaced("NUMBER", str(int(answer)))
            self._asked.append(token)
            tokens.append(token)
        return conditions.holds(tokens, directive, self._dialect)

    @property
    def missed(self) -> dict[str, bool]:
        """The compiler's macros that conditions asked for in vain, and whether only ours did."""
        missed: dict[str, bool] = {}
        for token in self._asked:
            if token.value.startswith("__") and not self._is_defined(token.value):
                missed[token.value] = missed.get(token.value, True) and token.source.built_in
        return missed

    def _is_defined(self, name: str) -> bool:
        return name in self._macros or name in _QUERIES

    def _answer(self, query: Token, operand: list[Token]) -> bool:
        match query.value:
            case "defined":
                return self._is_defined(_name(query, operand))
            case "__has_include":
                return self._find(*self._header_name(query, operand)) is not None
            case "__has_attribute":
                return attributes.is_known(_name(query, operand))
            case "__has_builtin":
                return library.has_builtin(_name(query, operand))
            case _:
                return False

    def _directive(self, name: Token, rest: list[Token], lexer: Lexer) -> Iterator[Token]:
        match name.value:
            case "define":
                defined = _name(name, rest)
                self._macros[defined] = parse_definition(rest)
            case "undef":
                self._macros.pop(_name(name, rest), None)
            case "include" | "include_next":
                yield from self._include(name, rest)
            case "pragma":
                yield from self._pragma(name, rest)
            case "error":
                raise name.error(f"#error {spell(rest)}")
            case "warning" | "ident":
                pass
            case "line":
                self._renumber(name, rest, lexer)
            case _ if name.type == "NUMBER":
                self._renumber(name, [name, *rest], lexer)
            case _:
                raise name.error(f"unknown directive #{name.value}")

    def _renumber(self, directive: Token, rest: list[Token], lexer: Lexer) -> None:
        number, *more = list(Expander(self._macros, rest)) or [directive]
        if not (number.value.isdecimal() and len(number.value) <= 10):
            raise number.error("expected a line number")
        named = more and more[0].type == "STRING_LITERAL"
        name = decode(bytes(literals.code_units(more[0]))) if named else None
        lexer.source = lexer.source.renumbered(rest[-1].offset, int(number.value), name)

    def _header_name(self, directive: Token, rest: list[Token]) -> tuple[str, list[str]]:
        """The header that is named, and the folders to look in."""
        if rest and rest[0].type == "ID":
            rest = list(Expander(self._macros, rest))
        text, folders = spell(rest), self._search_path
        here = os.path.dirname(self._open_files[-1])
        if text.startswith("<") and ">" in text:
            name = text[1 : text.index(">")]
        elif text.startswith('"') and rest[0].type == "STRING_LITERAL":
            name, folders = rest[0].value[1:-1], [here, *folders]
        else:
            raise directive.error('expected "file" or <file>')
        if directive.value == "include_next":
            own = [at for at, it in enumerate(folders) if Path(it) == Path(here)]
            folders = folders[max(own, default=-1) + 1 :]
        return name, folders

    def _find(self, name: str, folders: list[str]) -> str | None:
        return next(filter(os.path.isfile, (os.path.join(it, name) for it in folders)), None)

    def _include(self, directive: Token, rest: list[Token]) -> Iterator[Token]:
        name, folders = self._header_name(directive, rest)
        if (path := self._find(name, folders)) is None:
            raise rest[0].error(f"cannot find the header '{name}'; name its folder with -I")
        if os.path.realpath(path) in self._included_once:
            return
        if len(self._open_files) > limits.INCLUDE_DEPTH:
            limit = f"includes are nested past the limit of {limits.INCLUDE_DEPTH} levels"
            raise rest[0].error(f"{limit}; does '{name}' include itself?")
        self._includes += 1
        if self._includes > limits.INCLUDES:
            raise rest[0].error(f"this passes the limit of {limits.INCLUDES:,} includes")
        try:
            with open(path, "rb") as file:
                # Reading a larger one only takes longer to find that it is too large.
                text = decode(file.read(min(os.path.getsize(path), 4 * limits.C_BYTES + 4)))
        except OSError as error:
            raise rest[0].error(f"cannot read '{path}': {error.strerror}") from None
        if not (built_in := path.startswith(BUILT_IN_HEADERS)):
            self.included[path] = None
        yield from self._read(
            Source(f"<{name}>" if built_in else path, text, built_in=built_in), path
        )

    def _pragma_operator(self, keyword: Token, operand: list[Token]) -> list[Token]:
        if [token.type for token in operand] != ["LPAREN", "STRING_LITERAL", "RPAREN"]:
            raise keyword.error("_Pragma takes a string in parentheses")
        text = decode(bytes(literals.code_units(operand[1])))
        return self._pragma(keyword, tokenize(text, keyword))

    def _pragma(self, directive: Token, rest: list[Token]) -> list[Token]:
        match [token.value for token in rest]:
            case ["once"]:
                self._included_once.update(map(os.path.realpath, self._open_files[-1:]))
            case ["push_macro", "(", name, ")"]:
                self._pushed.setdefault(name, []).append(self._macros.get(name[1:-1]))
            case ["pop_macro", "(", name, ")"] if self._pushed.get(name):
                self._macros.pop(name[1:-1], None)
                if macro := self._pushed[name].pop():
                    self._macros[name[1:-1]] = macro
            case words:
                # Only what is in parentheses is open to macros, as in `safelen(WIDTH)`.
                start = words.index("(") if "(" in words else len(words)
                expanded = [*rest[:start], *Expander(self._macros, rest[start:])]
                return [directive.replaced("PRAGMA", "#" + " ".join(t.value for t in expanded))]
        return []


def _name(before: Token, tokens: list[Token]) -> str:
    if not tokens or tokens[0].type != "ID":
        raise before.error(f"expected a name after '{before.value}'")
    return tokens[0].value


def _operand(query: Token, expander: Expander) -> list[Token]:
    """The next token, or what the next parentheses hold."""
    tokens: list[Token] = []
    while token := expander.next_unexpanded():
        tokens.append(token)
        if tokens[0].type != "LPAREN":
            return tokens
        if token.type == "RPAREN":
            break
    if not tokens:
        raise query.error(f"expected a name after '{query.value}'")
    return tokens[1 : closing(tokens, 0)]
