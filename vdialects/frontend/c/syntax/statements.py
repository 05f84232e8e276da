"""Parses statements."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.attributes import ANYWHERE
from vdialects.frontend.c.c_ast import Expression, Statement
from vdialects.frontend.c.loop_pragmas import DOUBT
from vdialects.frontend.c.syntax.declarations import DeclarationParser

_T = TypeVar("_T")


class StatementParser(DeclarationParser):
    def raises_doubt(self, start: int, end: int) -> bool:
        """Whether a pragma that is not understood stands before one of these tokens."""
        return any(it.hints and it.hints.in_doubt for it in self.tokens[start:end])

    def _block_items(self) -> list[Statement]:
        items: list[Statement] = []
        self._expect("LBRACE")
        self._scopes.append({})
        while not self._accept("RBRACE"):
            items += self._declaration() if self._at_declaration() else [self._statement()]
        self._scopes.pop()
        return items

    def _at_declaration(self) -> bool:
        position = self._past_attributes(self.position)
        token = self.tokens[position]
        if token.type == "ID" and self.tokens[position + 1].type == "COLON":
            return False
        return token.type == "STATIC_ASSERT" or self._is_specifier(token)

    def _statement(self) -> Statement:
        for attribute in self._attributes():
            if attribute.name not in ANYWHERE:
                raise attribute.at.error(attribute.refusal)
        token = self.token
        match self.type:
            case "ID" if self._ahead().type == "COLON":
                return c_ast.Label(self._advance().value, self._labelled(), token)
            case "CASE":
                self._advance()
                return c_ast.Case(*self._range(), [self._labelled()], token)
            case "DEFAULT":
                self._advance()
                return c_ast.Default([self._labelled()], token)
            case "LBRACE":
                return c_ast.Compound(self._block_items(), token)
            case "IF" | "SWITCH" | "WHILE" | "DO" | "FOR":
                start = self.position
                self._scopes.append({})
                node = self._control()
                self._scopes.pop()
                if token.hints and self.raises_doubt(start, self.position):
                    token.hints = token.hints.merged(DOUBT)
                return node
            case "ASM":
                return self._assembly()
            case _:
                node = self._simple_statement()
                self._expect("SEMI")
                return node

    def _labelled(self) -> Statement:
        colon = self._expect("COLON")
        if self.type == "RBRACE" or self._at_declaration():
            return c_ast.EmptyStatement(colon)
        return self._statement()

    def _simple_statement(self) -> Statement:
        token = self.token
        if self.type not in ("GOTO", "BREAK", "CONTINUE", "RETURN", "LABEL"):
            return self._expression_before("SEMI") or c_ast.EmptyStatement(token)
        match self._advance().type:
            case "GOTO" if self._accept("TIMES"):
                return c_ast.ComputedGoto(self._expression(), token)
            case "GOTO":
                return c_ast.Goto(self._name().name, token)
            case "BREAK":
                return c_ast.Break(token)
            case "CONTINUE":
                return c_ast.Continue(token)
            case "RETURN":
                return c_ast.Return(self._expression_before("SEMI"), token)
            case _:
                return c_ast.LabelDeclaration(self._separated(self._name), token)

    def _expression_before(self, end: str) -> Expression | None:
        return None if self.type == end else self._expression()

    def _control(self) -> Statement:
        keyword = self._advance()
        if keyword.type == "FOR":
            self._expect("LPAREN")
            if self._at_declaration():
                start = c_ast.DeclList(self._declaration(), keyword)
            else:
                start, _ = self._expression_before("SEMI"), self._expect("SEMI")
            test, _ = self._expression_before("SEMI"), self._expect("SEMI")
            step, _ = self._expression_before("RPAREN"), self._expect("RPAREN")
            return c_ast.For(start, test, step, self._statement(), keyword)
        if keyword.type == "DO":
            body, _ = self._statement(), self._expect("WHILE")
            test, _ = self._parenthesized(self._expression), self._expect("SEMI")
            return c_ast.DoWhile(test, body, keyword)
        test, body = self._parenthesized(self._expression), self._statement()
        if keyword.type == "IF":
            other = self._statement() if self._accept("ELSE") else None
            return c_ast.If(test, body, other, keyword)
        return (c_ast.While if keyword.type == "WHILE" else c_ast.Switch)(test, body, keyword)

    def _assembly(self) -> c_ast.Asm:
        def section(item: Callable[[], _T]) -> list[_T]:
            has_items = self._accept("COLON") and self.type not in ("COLON", "RPAREN")
            return self._separated(item) if has_items else []

        keyword, qualifiers = self._advance(), list[str]()
        while self.token.value in ("volatile", "inline", "goto"):
            qualifiers.append(self._advance().value)
        self._expect("LPAREN")
        template, is_basic = self._string(), self.type != "COLON"
        outputs, inputs = section(self._assembly_operand), section(self._assembly_operand)
        clobbers, labels = section(self._string), section(self._name)
        self._expect("RPAREN")
        self._expect("SEMI")
        return c_ast.Asm(qualifiers, template, is_basic, outputs, inputs, clobbers, labels, keyword)

    def _assembly_operand(self) -> c_ast.AsmOperand:
        name = None
        if self._accept("LBRACKET"):
            name, _ = self._name().name, self._expect("RBRACKET")
        return c_ast.AsmOperand(name, self._string(), self._parenthesized(self._expression))
