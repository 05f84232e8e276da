"""Parses a file of C11 and GNU C.

A function's body is parsed only when it is needed, so the functions that go unused may hold
anything.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.float_pragmas import PLAIN_RULES, FloatRules
from vdialects.frontend.c.pragmas import PragmaTracker
from vdialects.frontend.c.syntax.keywords import KEYWORDS, UNRESERVED
from vdialects.frontend.c.syntax.statements import StatementParser
from vdialects.frontend.c.tokens import Source, Token, closing

Node = Any
"""A node of `c_ast`, where the kind is not narrowed."""


def token_of(node: Node) -> Token:
    return node.coord


class Parser(StatementParser):
    def __init__(
        self, tokens: list[Token], rules: FloatRules = PLAIN_RULES, names: Collection[str] = ()
    ) -> None:
        """`names` are the keywords that the chosen standard does not have."""
        self._keywords = {it: KEYWORDS[it] for it in KEYWORDS.keys() - names} if names else KEYWORDS
        self.pragmas = PragmaTracker(rules)
        super().__init__(self._classified(tokens))

    def parse_file(self) -> list[c_ast.External]:
        nodes: list[c_ast.External] = []
        while self.type != "END":
            if not self._accept("SEMI"):
                nodes += self._external_declaration()
        return nodes

    def parse_body(self, body: c_ast.DeferredBody) -> c_ast.Compound:
        self._scopes = [dict.fromkeys(body.parameters, False)]
        self._named_enums.clear()
        self._move_to(body.start)
        return c_ast.Compound(self._block_items(), self.tokens[body.start])

    def _classified(self, tokens: list[Token]) -> list[Token]:
        """Without the pragmas, with keywords told from names, and with an end."""
        kept: list[Token] = []
        for position, token in enumerate(tokens):
            if token.type == "PRAGMA":
                self.pragmas.read(token)
            elif token.value != "__extension__":
                if token.value in self._keywords and _is_keyword(tokens, position):
                    token.type, token.value = KEYWORDS[token.value]
                self.pragmas.mark(token)
                kept.append(token)
        return [
            *kept,
            kept[-1].replaced("END", "") if kept else Token("END", "", Source("", ""), 0),
        ]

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
