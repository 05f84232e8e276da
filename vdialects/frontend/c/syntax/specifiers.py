"""Parses declaration specifiers and attributes."""

from __future__ import annotations

from abc import abstractmethod

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import attributes, c_ast
from vdialects.frontend.c.attributes import Attribute
from vdialects.frontend.c.syntax.cursor import AFTER_A_TYPE, unknown_type
from vdialects.frontend.c.syntax.expressions import ExpressionParser
from vdialects.frontend.c.syntax.keywords import INTERCHANGE_FLOATS
from vdialects.frontend.c.tokens import Token, closing

_PARENTHESES, _BRACKETS = ("LPAREN", "RPAREN"), ("LBRACKET", "RBRACKET")


class Specifiers:
    """What the declarators of a declaration share."""

    type: c_ast.Specifier

    def __init__(self) -> None:
        self.qualifiers: list[str] = []
        self.storage: list[str] = []
        self.function: list[str] = []
        self.alignments: list[c_ast.Expression | c_ast.Typename] = []
        self.attributes: list[Attribute] = []


class SpecifierParser(ExpressionParser):
    @abstractmethod
    def _members(self) -> list[c_ast.Decl | c_ast.StaticAssert]: ...

    def _specifiers(self) -> Specifiers:
        found, first, type = Specifiers(), self.token, None
        while True:
            token = self.token
            match self.type:
                case "QUALIFIER" if token.value != "_Atomic" or self._ahead().type != "LPAREN":
                    found.qualifiers.append(self._advance().value)
                case "STORAGE":
                    found.storage.append(self._advance().value)
                    if len({*found.storage} - {"_Thread_local"}) > 1:
                        raise token.error("this declaration already has a storage class")
                case "FUNCTION_SPECIFIER":
                    found.function.append(self._advance().value)
                case "ALIGNAS":
                    self._advance()
                    found.alignments.append(self._parenthesized(self._type_or_expression))
                case "ATTRIBUTE" | "LBRACKET" if self._at_attribute():
                    found.attributes += self._attributes()
                case "TYPE" if type and self._redefines_float(found):
                    break
                case "TYPE" if isinstance(type, c_ast.IdentifierType):
                    type.names.append(self._type_keyword())
                case "TYPE" | "QUALIFIER" | "RECORD" | "ENUM" | "TYPEOF" | "AUTO_TYPE":
                    if type:
                        raise token.error("this declaration already has a type")
                    type = self._type_specifier()
                case "ID" if type is None and self._is_typedef(token.value):
                    type = c_ast.IdentifierType([self._advance().value], token)
                case "ID" if type is None and self._ahead().type in AFTER_A_TYPE:
                    raise unknown_type(token)
                case _:
                    break
        found.type = type or c_ast.IdentifierType(["int"], first)
        return found

    def _redefines_float(self, found: Specifiers) -> bool:
        """Whether this is the name in glibc's `typedef float _Float32;`."""
        is_name = self.token.value in INTERCHANGE_FLOATS and self._ahead().type == "SEMI"
        if is_name := is_name and "typedef" in found.storage:
            self.type = self.token.type = "ID"
        return is_name

    def _type_keyword(self) -> str:
        word = self._advance().value
        if word == "_BitInt":
            self._parenthesized(self._conditional)
        return word

    def _type_specifier(self) -> c_ast.Specifier:
        if self.type == "TYPE":
            token = self.token
            return c_ast.IdentifierType([self._type_keyword()], token)
        match (token := self._advance()).type:
            case "RECORD":
                return self._record(token)
            case "ENUM":
                return self._enum(token)
            case "TYPEOF":
                operand = self._parenthesized(self._type_or_expression)
                return c_ast.TypeOf(token.value, operand, token)
            case "AUTO_TYPE":
                return c_ast.InferredType(token)
            case _:
                return c_ast.AtomicType(self._parenthesized(self._type_name), token)

    def _record(self, keyword: Token) -> c_ast.Struct:
        own, at, tag = self._attributes(), self.token, self._accept("ID")
        members = None
        if not tag or self.type == "LBRACE":
            members = self._members()
            own += self._attributes()
        kind = c_ast.Union if keyword.value == "union" else c_ast.Struct
        return kind(tag and tag.value, members, own, at)

    def _enum(self, keyword: Token) -> c_ast.Enum:
        own, tag = self._attributes(), self._accept("ID")
        node = c_ast.Enum(tag and tag.value, None, None, own, keyword)
        if self.type == "COLON" and self._is_specifier(self._ahead()):
            self._advance()
            node.underlying = self._type_name()
        if tag and self.type != "LBRACE":
            self._named_enums.setdefault(tag.value, []).append(node)
            return node
        for earlier in self._named_enums.pop(tag.value, ()) if tag else ():
            earlier.definition = node
        self._expect("LBRACE")
        node.values = [self._enumerator()]
        while self._accept("COMMA") and self.type != "RBRACE":
            node.values.append(self._enumerator())
        self._expect("RBRACE")
        own += self._attributes()
        return node

    def _enumerator(self) -> c_ast.Enumerator:
        name = self._expect("ID")
        self._attributes()  # Those that an enumerator can have only warn.
        value = self._conditional() if self._accept("EQUALS") else None
        self._declare(name.value)
        return c_ast.Enumerator(name.value, value, name)

    def _at_attribute(self) -> bool:
        return self.type == "ATTRIBUTE" or self.type == "LBRACKET" == self._ahead().type

    def _past_attributes(self, position: int) -> int:
        tokens = self.tokens
        while True:
            if tokens[position].type == "ATTRIBUTE" and tokens[position + 1].type == "LPAREN":
                position = closing(tokens, position + 1) + 1
            elif tokens[position].type == "LBRACKET" == tokens[position + 1].type:
                position = closing(tokens, position) + 1
            else:
                return position

    def _attributes(self) -> list[Attribute]:
        """Those of any `__attribute__((...))` and `[[...]]` here that make a difference."""
        found: list[Attribute] = []
        while self._at_attribute():
            opener, closer = _PARENTHESES if self._accept("ATTRIBUTE") else _BRACKETS
            self._expect(opener)
            self._expect(opener)
            while self.type != closer:
                if not self._accept("COMMA") and (attribute := self._attribute()):
                    found.append(attribute)
            self._expect(closer)
            self._expect(closer)
        return found

    def _attribute(self) -> Attribute | None:
        if self._ahead().type == "COLON" == self._ahead(2).type:  # As in `gnu::packed`.
            self._move_to(self.position + 3)
        if self.type == "END" or not self.token.value.isidentifier():
            raise self._error("expected an attribute")
        name, start = self._advance(), self.position
        end = closing(self.tokens, start) + 1 if self.type == "LPAREN" else start
        arguments = self.tokens[start + 1 : end - 1] if end > start else []
        attribute = Attribute(name.value.strip("_"), name, arguments)
        is_significant = attributes.is_significant(attribute)
        if is_significant and arguments:
            depth = len(self._scopes)
            try:
                attribute.expression = self._parenthesized(self._expression)
            except CompileError:
                del self._scopes[depth:]
                if attribute.name in attributes.HONORED:
                    raise
        self._move_to(end)
        return attribute if is_significant else None
