"""Parses expressions and initializers."""

from __future__ import annotations

from abc import ABC, abstractmethod

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.c_ast import Expression
from vdialects.frontend.c.syntax.cursor import Cursor
from vdialects.frontend.c.tokens import Token

_LEVELS = "LOR, LAND, OR, XOR, AND, EQ NE, LT GT LE GE, LSHIFT RSHIFT, PLUS MINUS, TIMES DIVIDE MOD"
_PRECEDENCE = {
    type: level for level, types in enumerate(_LEVELS.split(","), 1) for type in types.split()
}
_COMPOUND = ("TIMES", "DIV", "MOD", "PLUS", "MINUS", "LSHIFT", "RSHIFT", "AND", "OR", "XOR")
_ASSIGNMENTS = frozenset({"EQUALS", *(f"{type}EQUAL" for type in _COMPOUND)})
_PREFIXES = frozenset(
    {"PLUS", "MINUS", "NOT", "LNOT", "TIMES", "AND", "PLUSPLUS", "MINUSMINUS", "PART"}
)


class ExpressionParser(Cursor, ABC):
    @abstractmethod
    def _type_name(self) -> c_ast.Typename: ...

    @abstractmethod
    def _block_items(self) -> list[c_ast.Statement]: ...

    def _expression(self) -> Expression:
        first = self._assignment()
        if not self._accept("COMMA"):
            return first
        return c_ast.ExprList([first, *self._separated(self._assignment)], first.coord)

    def _type_or_expression(self) -> c_ast.Typename | Expression:
        return self._type_name() if self._is_specifier(self.token) else self._expression()

    def _assignment(self) -> Expression:
        left = self._conditional()
        if self.type not in _ASSIGNMENTS:
            return left
        return c_ast.Assignment(self._advance().value, left, self._assignment(), left.coord)

    def _conditional(self) -> Expression:
        test = self._binary(1)
        if self.type != "CONDOP":
            return test
        self._advance()
        taken = None if self._accept("COLON") else self._expression()
        if taken:
            self._expect("COLON")
        return c_ast.TernaryOp(test, taken, self._conditional(), test.coord)

    def _binary(self, lowest: int) -> Expression:
        left = self._unary()
        while (level := _PRECEDENCE.get(self.type, 0)) >= lowest:
            left = c_ast.BinaryOp(self._advance().value, left, self._binary(level + 1), left.coord)
        return left

    def _unary(self) -> Expression:
        """Also a cast."""
        token, type = self.token, self.type
        if type in _PREFIXES:
            self._advance()
            operand = self._unary()
            return c_ast.UnaryOp(token.value, operand, operand.coord)
        if self._at_cast():
            name = self._parenthesized(self._type_name)
            return self._compound_literal(name, token) or c_ast.Cast(name, self._unary(), token)
        if type == "MEASURE":
            self._advance()
            if not self._at_cast():
                return c_ast.UnaryOp(token.value, self._unary(), token)
            name = self._parenthesized(self._type_name)
            return c_ast.UnaryOp(token.value, self._compound_literal(name, token) or name, token)
        if type == "LAND":
            self._advance()
            return c_ast.LabelAddress(self._name().name, token)
        return self._postfix(self._primary())

    def _at_cast(self) -> bool:
        return self.type == "LPAREN" and self._is_specifier(self._ahead())

    def _compound_literal(self, type: c_ast.Typename, at: Token) -> Expression | None:
        if self.type != "LBRACE":
            return None
        return self._postfix(c_ast.CompoundLiteral(type, self._initializer_list(), at))

    def _postfix(self, node: Expression) -> Expression:
        while True:
            match self.type:
                case "LBRACKET":
                    self._advance()
                    node = c_ast.ArrayRef(node, self._expression(), node.coord)
                    self._expect("RBRACKET")
                case "LPAREN":
                    node = c_ast.FuncCall(node, self._arguments(node), node.coord)
                case "PERIOD" | "ARROW":
                    node = c_ast.StructRef(node, self._advance().value, self._name(), node.coord)
                case "PLUSPLUS" | "MINUSMINUS":
                    node = c_ast.UnaryOp("p" + self._advance().value, node, node.coord)
                case _:
                    return node

    def _arguments(self, callee: Expression) -> c_ast.ExprList | None:
        opener, name = self._advance(), callee.name if isinstance(callee, c_ast.ID) else ""
        if self._accept("RPAREN"):
            return None

        def argument() -> Expression | c_ast.Typename:
            takes_types = name.startswith("__builtin_") and self._is_specifier(self.token)
            return self._type_name() if takes_types else self._assignment()

        if name == "__builtin_offsetof":
            type = self._type_name()
            self._expect("COMMA")
            arguments = [type, self._postfix(self._name())]
        else:
            arguments = self._separated(argument)
        self._expect("RPAREN")
        return c_ast.ExprList(arguments, opener)

    def _primary(self) -> Expression:
        token = self.token
        match self.type:
            case "ID" if not self._is_typedef(token.value):
                return c_ast.ID(self._advance().value, token)
            case "NUMBER":
                return c_ast.Constant("number", self._advance(), token)
            case "CHAR_CONST":
                return c_ast.Constant("char", self._advance(), token)
            case "STRING_LITERAL":
                return self._string()
            case "LPAREN" if (brace := self._ahead()).type == "LBRACE":
                return c_ast.StatementExpression(self._parenthesized(self._block_items), brace)
            case "LPAREN":
                return self._parenthesized(self._expression)
            case "GENERIC":
                return self._generic()
            case _:
                raise self._error("expected an expression")

    def _string(self) -> c_ast.Constant:
        tokens = [self._expect("STRING_LITERAL")]
        while self.type == "STRING_LITERAL":
            tokens.append(self._advance())
        return c_ast.Constant("string", tokens, tokens[0])

    def _generic(self) -> Expression:
        def association() -> c_ast.GenericAssociation:
            type = None if self._accept("DEFAULT") else self._type_name()
            self._expect("COLON")
            return c_ast.GenericAssociation(type, self._assignment())

        keyword, _, control = self._advance(), self._expect("LPAREN"), self._assignment()
        self._expect("COMMA")
        node = c_ast.GenericSelection(control, self._separated(association), keyword)
        self._expect("RPAREN")
        return node

    def _range(self) -> tuple[Expression, Expression | None]:
        return self._conditional(), self._conditional() if self._accept("ELLIPSIS") else None

    def _initializer(self) -> c_ast.Initializer:
        return self._initializer_list() if self.type == "LBRACE" else self._assignment()

    def _initializer_list(self) -> c_ast.InitList:
        node = c_ast.InitList([], self._advance())
        while self.type != "RBRACE":
            token = self.token
            if self.type == "NUMBER" and self._ahead().type == "COMMA":
                # Tables are long lists of bare numbers, which need no descent through the grammar.
                node.exprs.append(self._primary())
            elif designators := self._designators():
                node.exprs.append(c_ast.NamedInitializer(designators, self._initializer(), token))
            else:
                node.exprs.append(self._initializer())
            if not self._accept("COMMA"):
                break
        self._expect("RBRACE")
        return node

    def _designators(self) -> list[c_ast.ID | c_ast.ArrayDesignator]:
        found: list[c_ast.ID | c_ast.ArrayDesignator] = []
        if self.type == "ID" and self._ahead().type == "COLON":
            found.append(self._name())
            self._advance()
            return found
        while self.type in ("PERIOD", "LBRACKET"):
            if (token := self._advance()).type == "PERIOD":
                found.append(self._name())
            else:
                found.append(c_ast.ArrayDesignator(*self._range(), token))
                self._expect("RBRACKET")
        if len(found) == 1 and isinstance(found[0], c_ast.ArrayDesignator):
            self._accept("EQUALS")
        elif found:
            self._expect("EQUALS")
        return found
