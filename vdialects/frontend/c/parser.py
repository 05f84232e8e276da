"""pycparser's parser, fed with our tokens and taught the GNU spellings.

A node's `coord` is its token. A function's body is parsed only when it is needed, so a header may
hold anything in the functions that go unused. This overrides private methods of pycparser, which is
why its version is pinned.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import islice
from typing import Any, NamedTuple, NoReturn

from pycparser import c_ast
from pycparser.c_parser import CParser

from vdialects.frontend.c import attributes
from vdialects.frontend.c.attributes import Attribute
from vdialects.frontend.c.float_pragmas import PLAIN_RULES, FloatRules
from vdialects.frontend.c.loop_pragmas import DOUBT
from vdialects.frontend.c.pragmas import PragmaTracker
from vdialects.frontend.c.tokens import PUNCTUATORS, Token, closing

Node = Any
"""A node of `pycparser.c_ast`, whose fields have no types."""

_STANDARD = """
    auto break case char const continue default do double else enum extern float for goto if inline
    int long register restrict return short signed sizeof static struct switch typedef union
    unsigned void volatile while _Bool _Complex _Generic _Noreturn _Thread_local _Static_assert
    _Atomic _Alignas __builtin_va_arg
"""
EXOTIC_TYPES = (
    *("__int128", "__int128_t", "__uint128_t", "_Float128"),
    *("__float128", "__builtin_va_list"),
)
# Each keyword's token type and usual spelling. Some borrow the grammar of another token.
_KEYWORDS = {word: (word.upper(), word) for word in _STANDARD.split()}
_KEYWORDS |= {
    spelling: _KEYWORDS[word]
    for word in ("const", "inline", "restrict", "signed", "volatile")
    for spelling in (f"__{word}", f"__{word}__")
}
_KEYWORDS |= {name: ("__INT128", name) for name in (*EXOTIC_TYPES, "_Float16", "__fp16", "__bf16")}
_KEYWORDS |= dict.fromkeys(("typeof", "__typeof", "__typeof__"), ("TYPEOF", "typeof"))
_KEYWORDS |= dict.fromkeys(("_Alignof", "__alignof", "__alignof__"), ("SIZEOF", "_Alignof"))
_KEYWORDS |= dict.fromkeys(("__real", "__real__"), ("NOT", "__real__"))
_KEYWORDS |= dict.fromkeys(("__imag", "__imag__"), ("NOT", "__imag__"))
_KEYWORDS |= {
    "__complex__": _KEYWORDS["_Complex"],
    "__thread": _KEYWORDS["_Thread_local"],
    "__builtin_offsetof": ("OFFSETOF", "__builtin_offsetof"),
}
# What a syntax error between two tokens most likely is.
_GNU_SYNTAX: dict[tuple[str | None, str], str] = {
    ("CONDOP", "COLON"): "'?:' without a middle operand",
    ("GOTO", "TIMES"): "a computed goto",
    **dict.fromkeys((("EQUALS", "LAND"), ("LBRACE", "LAND")), "the address of a label"),
    (None, "ELLIPSIS"): "a range with '...'",
}
_AFTER_A_TYPE = ("ID", "TYPEID", "TIMES")
_SPELLINGS = {type: f"'{text}'" for text, type in PUNCTUATORS.items()} | {"WHILE": "'while'"}


def token_of(node: Node) -> Token:
    return node.coord


class StatementExpression(c_ast.Compound):
    """`({ ... })`, which pycparser does not tell from a block."""


class DeferredBody(NamedTuple):
    start: int
    end: int
    visible_names: int
    """How many names the file had declared by then."""
    parameters: dict[str, bool]


class _Stream:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position = tokens, 0

    def peek(self, ahead: int = 1) -> Token | None:
        position = self.position + ahead - 1
        return self.tokens[position] if position < len(self.tokens) else None

    def next(self) -> Token | None:
        token = self.peek()
        self.position += 1
        return token

    def mark(self) -> int:
        return self.position

    def reset(self, mark: int) -> None:
        self.position = mark


class Parser(CParser):
    _tokens: Any

    def __init__(self, tokens: list[Token], rules: FloatRules = PLAIN_RULES) -> None:
        super().__init__()
        self.pragmas = PragmaTracker(rules)
        self._attributes: dict[int, list[Attribute]] = {}
        """Attributes leave the stream. Each is kept by the position of the token after it."""
        self._tokens = _Stream(self._prepare(tokens))
        self._positions = list(self._attributes)
        self._owners: dict[int, object] = {}

    def parse_file(self) -> list[Node]:
        nodes = self._parse_translation_unit()
        self._refuse_unclaimed(0, len(self._tokens.tokens))
        return nodes

    def parse_body(self, body: DeferredBody) -> Node:
        file_scope = self._scope_stack[0]
        self._scope_stack = [dict(islice(file_scope.items(), body.visible_names)), body.parameters]
        for position in self._attributed(body.start + 1, body.end):
            del self._owners[position]
        self._reset(body.start)
        try:
            node = super()._parse_compound_statement(new_scope=False)
        finally:
            self._scope_stack = [file_scope]
        self._refuse_unclaimed(body.start + 1, body.end)
        return node

    def raises_doubt(self, start: int, end: int) -> bool:
        """Whether a pragma that is not understood stands before one of these tokens."""
        return any(it.hints and it.hints.in_doubt for it in self._tokens.tokens[start:end])

    @property
    def current(self) -> Token:
        tokens = self._tokens.tokens
        return tokens[min(self._mark(), len(tokens) - 1)]

    def _prepare(self, tokens: list[Token]) -> list[Token]:
        kept: list[Token] = []
        position = 0
        while position < len(tokens):
            token = tokens[position]
            position += 1
            if token.type == "PRAGMA":
                self.pragmas.read(token)
            elif extension := _extension(tokens, position - 1):
                found, position = extension
                if found:
                    self._attributes.setdefault(len(kept), []).extend(found)
            else:
                kept.append(self._classify(token))
        return kept

    def _classify(self, token: Token) -> Token:
        if token.type == "NUMBER":
            token.type = "FLOAT_CONST"
        elif token.value in _KEYWORDS:
            token.type, token.value = _KEYWORDS[token.value]
        self.pragmas.mark(token)
        return token

    def _attributed(self, first: int, last: int) -> list[int]:
        positions = self._positions
        return positions[bisect_left(positions, first) : bisect_right(positions, last)]

    def _claim(self, first: int, last: int, owner: object) -> list[Attribute]:
        """The attributes in a range that no inner construct took. Backtracking may ask again."""
        claimed = [
            attribute
            for position in self._attributed(first, last)
            if self._owners.setdefault(position, owner) == owner
            for attribute in self._attributes[position]
        ]
        for attribute in claimed:
            if attribute.arguments and attribute.name in attributes.HONORED:
                outer = self._tokens
                self._tokens = _Stream([self._classify(token) for token in attribute.arguments])
                positions, self._positions = self._positions, []
                attribute.expression = self._parse_expression()
                self._tokens, self._positions = outer, positions
        return claimed

    def _refuse_unclaimed(self, first: int, last: int) -> None:
        for position in self._attributed(first, last):
            if position not in self._owners:
                attribute = self._attributes[position][0]
                raise attribute.at.error(attribute.refusal)

    def _parse_specifiers(self, *, allow_storage_and_function: bool) -> Any:
        start = self._mark()
        result: Any = super()._parse_specifiers(
            allow_storage_and_function=allow_storage_and_function
        )
        if result[0] is not None:
            result[0]["qual"] += self._claim(start, self._mark(), ("specifiers", start))
        if not result[1] and self._peek_type() == "ID" and self._peek_type(2) in _AFTER_A_TYPE:
            raise self.current.error(f"unknown type name '{self.current.value}'")
        return result

    def _parse_struct_or_union_specifier(self) -> Node:
        return self._with_tag_attributes(self._mark(), super()._parse_struct_or_union_specifier())

    def _parse_enum_specifier(self) -> Node:
        return self._with_tag_attributes(self._mark(), super()._parse_enum_specifier())

    def _with_tag_attributes(self, start: int, node: Node) -> Node:
        has_body = self._tokens.tokens[self._mark() - 1].type == "RBRACE"
        node.attributes = self._claim(
            start + 1, self._mark() if has_body else start + 1, ("tag", start)
        )
        return node

    def _parse_declarator_kind(self, kind: str, allow_paren: bool) -> Node:
        start = self._mark()
        innermost = node = super()._parse_declarator_kind(kind, allow_paren)
        while not isinstance(innermost, c_ast.TypeDecl):
            innermost = innermost.type  # pyright: ignore[reportAttributeAccessIssue]
        innermost.attributes += self._claim(start, self._mark(), ("declarator", start))
        return node

    def _parse_struct_declarator(self) -> Any:
        start = self._mark()
        found: Any = super()._parse_struct_declarator()
        if isinstance(found["decl"], c_ast.TypeDecl):
            found["decl"].attributes += self._claim(start, self._mark(), ("bit-field", start))
        return found

    def _parse_compound_statement(self, *, new_scope: bool = True) -> Node:
        if new_scope:
            is_expression = self._tokens.tokens[self._mark() - 1].type == "LPAREN"
            block: Node = super()._parse_compound_statement()
            return StatementExpression(block.block_items, block.coord) if is_expression else block
        start = self._mark()
        end = closing(self._tokens.tokens, start)
        self._owners.update(dict.fromkeys(self._attributed(start + 1, end)))
        self._reset(end + 1)
        return DeferredBody(start, end, len(self._scope_stack[0]), self._scope_stack[-1])

    def _parse_iteration_statement(self) -> Node:
        keyword, start, node = self.current, self._mark(), super()._parse_iteration_statement()
        if keyword.hints and self.raises_doubt(start, self._mark()):
            keyword.hints = keyword.hints.merged(DOUBT)
        return node

    def _parse_initializer(self) -> Node:
        first, node = self.current, super()._parse_initializer()
        if isinstance(node, c_ast.InitList):
            node.coord = first
        return node

    def _parse_assignment_expression(self) -> Node:
        # Tables are long lists of bare numbers, which need no descent through the grammar.
        if self._peek_type() == "FLOAT_CONST" and self._peek_type(2) == "COMMA":
            return self._parse_constant()
        return super()._parse_assignment_expression()

    def _parse_constant(self) -> Node:
        token = self._advance()
        return c_ast.Constant("char" if token.type == "CHAR_CONST" else "number", token, token)

    def _parse_unified_string_literal(self) -> Node:
        tokens = [self._expect("STRING_LITERAL")]
        while self._peek_type() == "STRING_LITERAL":
            tokens.append(self._advance())
        return c_ast.Constant("string", tokens, tokens[0])

    def _tok_coord(self, tok: Any) -> Any:
        return tok

    def _expect(self, token_type: str) -> Any:
        if self._peek_type() != token_type:
            self._parse_error(f"expected {_SPELLINGS.get(token_type, 'a name')}", None)
        return self._advance()

    def _parse_error(self, msg: str, coord: Any) -> NoReturn:
        is_vague, token = msg.startswith(("before", "At end")), self.current
        message = "syntax error" if is_vague else msg[0].lower() + msg[1:]
        if self._peek() is None:
            raise token.error(f"{message} at the end of the input")
        if token.type == "STRAY":
            stray = (
                "this quote is never closed" if token.value in "'\"" else f"stray {token.value!a}"
            )
            raise token.error(stray)
        previous = self._tokens.tokens[max(self._mark() - 1, 0)].type
        if construct := _GNU_SYNTAX.get((previous, token.type)) or _GNU_SYNTAX.get(
            (None, token.type)
        ):
            raise token.error(f"{construct} is not supported")
        if name := self._unknown_type():
            raise name.error(f"unknown type name '{name.value}'")
        if isinstance(coord, Token):
            raise coord.error(message)
        raise token.error(f"{message} before '{token.value}'")

    def _unknown_type(self) -> Token | None:
        """The name that the parser just read, if what follows looks like a declarator."""
        name, token = self._tokens.tokens[max(self._mark() - 1, 0)], self.current
        fits = name is not token and name.type == "ID" and token.type in _AFTER_A_TYPE
        return name if fits and name.location.line == token.location.line else None


def _extension(tokens: list[Token], start: int) -> tuple[list[Attribute], int] | None:
    """The attributes or assembly at `start`, and the position after them."""
    token, position = tokens[start], start + 1
    if token.value == "__extension__":
        return [], position
    if token.type == "LBRACKET" and position < len(tokens) and tokens[position].type == "LBRACKET":
        end = closing(tokens, start)
        return list(attributes.significant(tokens[start + 2 : end - 1])), end + 1
    is_assembly = token.value in ("asm", "__asm", "__asm__")
    if not is_assembly and token.value not in ("__attribute__", "__attribute"):
        return None
    while is_assembly and position < len(tokens) and tokens[position].type == "ID":
        position += 1
    if position == len(tokens) or tokens[position].type != "LPAREN":
        return None
    end = closing(tokens, position)
    if is_assembly:
        return [Attribute("asm", token, [])], end + 1
    return list(attributes.significant(tokens[position + 2 : end - 1])), end + 1
