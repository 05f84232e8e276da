"""Parses a file of C11 and GNU C.

A function's body is parsed only when it is needed, so the functions that go unused may hold
anything. A header's prototype that nothing else names is not parsed at all.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.float_pragmas import PLAIN_RULES, FloatRules
from vdialects.frontend.c.pragmas import PragmaTracker
from vdialects.frontend.c.syntax.keywords import KEYWORDS, UNRESERVED
from vdialects.frontend.c.syntax.statements import StatementParser
from vdialects.frontend.c.tokens import Source, Token, closing

Node = Any
"""A node of `c_ast`, where the kind is not narrowed."""

_BEFORE_A_NAME = frozenset({"TYPE", "QUALIFIER", "STORAGE", "FUNCTION_SPECIFIER", "TIMES"})
_DEFINING_ATTRIBUTES = frozenset({"alias", "__alias__", "ifunc", "__ifunc__"})


def token_of(node: Node) -> Token:
    return node.coord


class Parser(StatementParser):
    def __init__(
        self, tokens: list[Token], rules: FloatRules = PLAIN_RULES, file: str | None = None
    ) -> None:
        """Tokens from elsewhere than `file` are those of headers."""
        self.pragmas, self._file = PragmaTracker(rules), file
        super().__init__(self._classified(tokens))
        self._mentions = Counter([token.value for token in tokens] if file else ())

    def parse_file(self) -> list[c_ast.External]:
        nodes: list[c_ast.External] = []
        while self.type != "END":
            if not (self._accept("SEMI") or self._skip_unused_prototype()):
                nodes += self._external_declaration()
        return nodes

    def parse_body(self, body: c_ast.DeferredBody) -> c_ast.Compound:
        self._scopes = [dict.fromkeys(body.parameters, False)]
        self._move_to(body.start)
        return c_ast.Compound(self._block_items(), self.tokens[body.start])

    def _classified(self, tokens: list[Token]) -> list[Token]:
        """Without the pragmas, with keywords told from names, and with an end."""
        kept: list[Token] = []
        for position, token in enumerate(tokens):
            if token.type == "PRAGMA":
                self.pragmas.read(token)
            elif token.value != "__extension__":
                if token.value in KEYWORDS and _is_keyword(tokens, position):
                    token.type, token.value = KEYWORDS[token.value]
                self.pragmas.mark(token)
                kept.append(token)
        return [
            *kept,
            kept[-1].replaced("END", "") if kept else Token("END", "", Source("", ""), 0),
        ]

    def _skip_unused_prototype(self) -> bool:
        tokens, position = self.tokens, self.position
        if self._file in (None, self.token.source.name):
            return False
        while True:
            name = tokens[position := self._past_attributes(position)]
            if name.type not in _BEFORE_A_NAME and not self._is_typedef(name.value):
                break
            position += 1
        if name.type != "ID" or tokens[position + 1].type != "LPAREN":
            return False
        if self._mentions[name.value] > 1 or f"__builtin_{name.value}" in self._mentions:
            return False
        position = closing(tokens, position + 1) + 1
        if tokens[position].type == "ASM" and tokens[position + 1].type == "LPAREN":
            position = closing(tokens, position + 1) + 1
        position = self._past_attributes(position)
        words = [token.value for token in tokens[self.position : position]]
        if tokens[position].type != "SEMI" or not _DEFINING_ATTRIBUTES.isdisjoint(words):
            return False
        self._move_to(position + 1)
        return True

    def _external_declaration(self) -> list[c_ast.External]:
        if self.type == "ASM":
            return [self._assembly()]
        if self.type == "STATIC_ASSERT":
            return [self._static_assertion()]
        shared = self._specifiers()
        if self._accept("SEMI"):
            return [*self._lone_tag(shared)]
        node = self._declared(shared, "required")
        if not isinstance(node.type, c_ast.FuncDecl) or "typedef" in shared.storage:
            return [*self._init_declarators(shared, node)]
        parameters = node.type.args.params if node.type.args else []
        is_old_style = bool(parameters) and isinstance(parameters[0], c_ast.ID)
        if self.type != "LBRACE" and not (is_old_style and self._is_specifier(self.token)):
            return [*self._init_declarators(shared, node)]
        declarations: list[c_ast.Declaration] = []
        self._scopes.append({})
        while self._is_specifier(self.token):
            declarations += self._declaration()
        self._scopes.pop()
        start, _ = self.position, self._expect("LBRACE")
        self._move_to(closing(self.tokens, start) + 1)
        names = [name for it in parameters if (name := getattr(it, "name", None))]
        body = c_ast.DeferredBody(start, self.position - 1, names)
        return [c_ast.FuncDef(node, declarations, body, node.coord)]


def _is_keyword(tokens: list[Token], position: int) -> bool:
    if tokens[position].value not in UNRESERVED:
        return True
    return any(it.type in ("LPAREN", "ID") for it in tokens[position + 1 : position + 2])
