"""Runs the directives of a file and of those that it includes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from vdialects import limits
from vdialects.diagnostics import CompileError, CompileWarning, Location
from vdialects.frontend.c import attributes, library, literals
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.preprocess import conditions
from vdialects.frontend.c.preprocess.lines import Directive, Lines
from vdialects.frontend.c.preprocess.macros import Expander, Macro, Macros, quote
from vdialects.frontend.c.preprocess.predefined import as_directives, macros_of
from vdialects.frontend.c.preprocess.search import (
    STAND_IN_HEADERS,
    Folder,
    Header,
    SearchPath,
    identity,
)
from vdialects.frontend.c.tokens import (
    NESTING,
    Source,
    Token,
    closing,
    decode,
    spell,
    tokenize,
    tokens_in,
)

_QUERIES = (
    *("__has_include", "__has_include_next", "__has_attribute", "__has_builtin"),
    *("__has_feature", "__has_extension"),
)
_OPENING = ("if", "ifdef", "ifndef")
_CONDITIONAL = frozenset({*_OPENING, "elif", "elifdef", "elifndef", "else", "endif"})


class _Conditional:
    def __init__(self, start: Directive, decided: bool) -> None:
        self.start, self.active, self.has_else = start, False, False
        self.decided = decided
        """No later branch may be taken."""
        self.is_plain = True
        """It has one branch."""


class Crossing(NamedTuple):
    """The reading went into a header, or came back from one."""

    position: int
    """How many tokens came before."""
    to: Token
    flag: str
    """As in a line marker: 1 for going in, and 2 for coming back."""


class Preprocessor:
    def __init__(self, options: COptions, headers_may_be_missing: bool = False) -> None:
        self._headers_may_be_missing = headers_may_be_missing
        self._options, self.search = options, SearchPath(options)
        self._included: dict[str, bool] = {}
        """The headers that were read, but for the built-in ones, and which are the system's."""
        self.read_stand_ins = False
        self.crossings: list[Crossing] = []
        self.warnings: list[CompileWarning] = []
        self._result: list[Token] = []
        self._asked: dict[str, bool] = {}
        self._open_files: list[Header] = []
        self._includes, self._bytes_left = 0, limits.C_BYTES
        self._included_once: set[object] = set()
        self._guards: dict[str, str] = {}
        """By path, the macro whose definition leaves nothing of a header."""
        self._pushed: dict[str, list[Macro | None]] = {}
        self.macros = Macros()

    def run(self, data: bytes, name: str) -> list[Token]:
        """The tokens of the translation unit. A pragma becomes one token of type PRAGMA."""
        source = Source(name, decode(data), trigraphs=self._options.is_strict)
        self._predefine(name)
        result, depth = self._result, 0
        tokens = iter(Expander(self.macros, [], self._read_unit(source)))
        for token in tokens:
            if token.type in NESTING:
                if (depth := max(depth + NESTING[token.type], 0)) > limits.BRACKET_DEPTH:
                    limit = f"the limit of {limits.BRACKET_DEPTH:,} levels"
                    raise token.error(f"brackets are nested past {limit}")
            elif token.value == "_Pragma":
                result += self._pragma_operator(token, [next(tokens, token) for _ in range(3)])
                continue
            result.append(token)
        return result

    def _predefine(self, main_file: str) -> None:
        counter = count()
        computed: dict[str, Callable[[Token], str]] = {
            "__FILE__": lambda use: quote(use.location.file),
            "__FILE_NAME__": lambda use: quote(os.path.basename(use.location.file)),
            "__BASE_FILE__": lambda _: quote(main_file),
            "__INCLUDE_LEVEL__": lambda _: str(len(self._open_files) - 1),
            "__LINE__": lambda use: str(use.location.line),
            "__COUNTER__": lambda _: str(next(counter)),
        }
        self.macros.update({name: Macro(compute) for name, compute in computed.items()})
        ours = Source("<built-in>", as_directives(macros_of(self._options)), is_system=True)
        given = as_directives(self._options.defines, self._options.undefines)
        for source in (ours, Source("<command line>", given)):
            list(self._read(source, Header("", Folder(""), None)))

    def _read_unit(self, source: Source) -> Iterator[list[Token]]:
        main = Header(source.name, Folder(""), None)
        self._open_files.append(main)
        for name in (os.fspath(it) for it in self._options.forced_includes):
            header, start = self.search.find(name, beside=Folder("")), Token("ID", "", source, 0)
            if header is None and not self._headers_may_be_missing:
                raise CompileError(f"cannot find the file '{name}' that is to be included first")
            yield from self._enter(name, header, start, start)
        self._open_files.pop()
        yield from self._read(source, main)

    def _read(self, source: Source, header: Header) -> Iterator[list[Token]]:
        self._open_files.append(header)
        self._bytes_left -= len(source.text)
        if self._bytes_left < 0:
            limit = f"the limit of {limits.C_BYTES >> 20} MiB"
            raise CompileError(
                f"the file and its headers pass {limit}", Location(source.name, 1, 1)
            )
        lines, stack, active = Lines(source), list[_Conditional](), True
        outermost: list[_Conditional | None] = []
        for start, end, directive in lines:
            if active and start < end and (tokens := self._text(lines.source, start, end)):
                outermost += [None] * (not stack)
                yield tokens
            if directive is None:
                continue
            self.macros.count(1, directive)
            if directive.name in _CONDITIONAL:
                opens_outermost = not stack
                self._branch(directive, stack)
                outermost += stack * opens_outermost
                active = not stack or stack[-1].active
            elif active:
                outermost += [None] * (not stack)
                yield from self._directive(directive, lines)
        if stack:
            raise stack[-1].start.error(f"this #{stack[-1].start.name} has no #endif")
        only = outermost[0] if len(outermost) == 1 else None
        if only and only.is_plain and only.start.name == "ifndef":
            self._guards[header.path] = only.start.macro_name()
        self._open_files.pop()

    def _text(self, source: Source, start: int, end: int) -> list[Token]:
        if tokens := tokens_in(source, start, end, starts_line=True):
            self.macros.count(len(tokens), tokens[-1])
        return tokens

    def _operands(self, directive: Directive) -> list[Token]:
        tokens = directive.operands()
        self.macros.count(len(tokens), directive)
        return tokens

    def _branch(self, directive: Directive, stack: list[_Conditional]) -> None:
        name = directive.name
        if name in _OPENING:
            stack.append(_Conditional(directive, decided=bool(stack) and not stack[-1].active))
        elif not stack:
            raise directive.error(f"#{name} without #if")
        elif name == "endif":
            stack.pop()
            return
        elif stack[-1].has_else:
            raise directive.error(f"#{name} after #else")
        top = stack[-1]
        top.has_else, top.is_plain = name == "else", name in _OPENING
        top.active = not top.decided and (top.has_else or self._holds(directive))
        top.decided |= top.active

    def _holds(self, directive: Directive) -> bool:
        if directive.name.endswith("def"):
            is_defined = self._ask(directive.macro_name(), directive.source)
            return is_defined != directive.name.endswith("ndef")
        expander, tokens = Expander(self.macros, self._operands(directive)), list[Token]()
        for token in expander:
            if token.value == "defined" or token.value in _QUERIES:
                answer = self._answer(token, _operand(token, expander))
                token = token.replaced("NUMBER", "1" if answer else "0")
            elif token.type == "ID":
                self._ask(token.value, token.source)
            tokens.append(token)
        return conditions.holds(tokens, directive.at, self._options.dialect)

    def _ask(self, name: str, asker: Source) -> bool:
        """Whether it is defined."""
        if name in self.macros or name in _QUERIES:
            return True
        self._asked[name] = self._asked.get(name, True) and asker.built_in
        return False

    def includes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The paths of the program's own headers, and of the system's."""
        found = self._included.items()
        own = tuple(path for path, is_system in found if not is_system)
        return own, tuple(path for path, is_system in found if is_system)

    @property
    def missed(self) -> dict[str, bool]:
        """The compiler's macros that conditions asked for in vain, and whether only ours did."""
        asked = self._asked.items()
        # With `__need_`, headers talk to each other.
        reserved = (
            it for it in asked if it[0].startswith("__") and not it[0].startswith("__need_")
        )
        return {name: ours for name, ours in reserved if name not in self.macros}

    def _answer(self, query: Token, operand: list[Token]) -> bool:
        match query.value:
            case "defined":
                return self._ask(_name(query, operand), query.source)
            case "__has_include" | "__has_include_next":
                return self._find(query, operand)[1] is not None
            case "__has_attribute":
                return attributes.is_known(_name(query, operand))
            case "__has_builtin":
                return library.has_builtin(_name(query, operand))
            case _:
                return False

    def _directive(self, directive: Directive, lines: Lines) -> Iterator[list[Token]]:
        if directive.name == "define":
            macro = self.macros[directive.macro_name()] = Macro(directive)
            if not directive.source.is_system:  # Its errors must show even if it goes unused.
                self.macros.count(len(macro.definition(directive.at).body), directive)
            return
        if directive.name == "undef":
            self.macros.pop(directive.macro_name(), None)
            return
        at, rest = directive.at, self._operands(directive)
        match directive.name:
            case "include" | "include_next":
                after = Token("ID", "", lines.source, directive.end + 1)
                yield from self._enter(*self._find(at, rest), rest[0], after)
            case "pragma":
                yield from filter(None, [self._pragma(at, rest)])
            case "error":
                raise at.error(f"#error {spell(rest)}")
            case "warning":
                self.warnings.append(CompileWarning(f"#warning {spell(rest)}", at.location, "cpp"))
            case "ident" | "sccs":
                pass
            case "line":
                self._renumber(directive, rest, lines)
            case name if name.isdecimal():
                self._renumber(directive, [at.replaced("NUMBER", name), *rest], lines)
            case name if name or rest:
                raise at.error(f"unknown directive #{name or rest[0].value}")

    def _renumber(self, directive: Directive, rest: list[Token], lines: Lines) -> None:
        number, *more = list(Expander(self.macros, rest)) or [directive.at]
        if not (number.value.isdecimal() and len(number.value) <= 10):
            raise number.error("expected a line number")
        named = more and more[0].type == "STRING_LITERAL"
        name = decode(bytes(literals.code_units(more[0]))) if named else None
        is_marker = named and directive.name != "line"
        is_system = any(it.value == "3" for it in more) if is_marker else lines.source.is_system
        lines.source = lines.source.renumbered(directive.end, int(number.value), name, is_system)

    def _find(self, directive: Token, rest: list[Token]) -> tuple[str, Header | None]:
        """The name that is written, and its file."""
        if rest and rest[0].type == "ID":
            rest = list(Expander(self.macros, rest))
        text, current, beside = spell(rest), self._open_files[-1], None
        if text.startswith("<") and ">" in text:
            name = text[1 : text.index(">")]
        elif text.startswith('"') and rest[0].type == "STRING_LITERAL":
            name = rest[0].value[1:-1]
            beside = Folder(os.path.dirname(current.path), current.folder.is_system)
        else:
            raise directive.error('expected "file" or <file>')
        after = self.search.position_of(current) if directive.value.endswith("_next") else None
        return name, self.search.find(name, beside=beside, after=after)

    def _enter(
        self, name: str, header: Header | None, at: Token, after: Token
    ) -> Iterator[list[Token]]:
        if header is None:
            if not self._headers_may_be_missing:
                raise at.error(f"cannot find the header '{name}'; {self.search.advice}")
            self._included[name] = False
            return
        path, folder, _ = header
        if self._guards.get(path) in self.macros or identity(path) in self._included_once:
            return
        if len(self._open_files) > limits.INCLUDE_DEPTH:
            limit = f"includes are nested past the limit of {limits.INCLUDE_DEPTH} levels"
            raise at.error(f"{limit}; does '{name}' include itself?")
        self._includes += 1
        if self._includes > limits.INCLUDES:
            raise at.error(f"this passes the limit of {limits.INCLUDES:,} includes")
        try:
            with open(path, "rb") as file:
                # Reading a larger one only takes longer to find that it is too large.
                text = decode(file.read(min(os.path.getsize(path), 4 * limits.C_BYTES + 4)))
        except OSError as error:
            raise at.error(f"cannot read '{path}': {error.strerror}") from None
        self.read_stand_ins |= folder.path == STAND_IN_HEADERS
        if not folder.built_in:
            self._included[path] = folder.is_system
        source = Source(
            f"<{name}>" if folder.built_in else path,
            text,
            path=path,
            built_in=folder.built_in,
            is_system=folder.is_system,
            trigraphs=self._options.is_strict,
        )
        self.crossings.append(Crossing(len(self._result), Token("ID", "", source, 0), "1"))
        yield from self._read(source, header)
        self.crossings.append(Crossing(len(self._result), after, "2"))

    def _pragma_operator(self, keyword: Token, operand: list[Token]) -> list[Token]:
        if [token.type for token in operand] != ["LPAREN", "STRING_LITERAL", "RPAREN"]:
            raise keyword.error("_Pragma takes a string in parentheses")
        text = decode(bytes(literals.code_units(operand[1])))
        return self._pragma(keyword, tokenize(text, keyword))

    def _pragma(self, directive: Token, rest: list[Token]) -> list[Token]:
        match [token.value for token in rest]:
            case ["once"]:
                self._included_once.update(identity(it.path) for it in self._open_files[-1:])
            case ["push_macro", "(", name, ")"]:
                self._pushed.setdefault(name, []).append(self.macros.get(name[1:-1]))
            case ["pop_macro", "(", name, ")"] if self._pushed.get(name):
                self.macros.pop(name[1:-1], None)
                if macro := self._pushed[name].pop():
                    self.macros[name[1:-1]] = macro
            case words:
                # Only what is in parentheses is open to macros, as in `safelen(WIDTH)`.
                start = words.index("(") if "(" in words else len(words)
                expanded = [*rest[:start], *Expander(self.macros, rest[start:])]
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
