"""Parses declarators and declarations."""

from __future__ import annotations

from typing import Literal

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.attributes import ANYWHERE, TYPE_CHANGING, Attribute
from vdialects.frontend.c.c_ast import Declaration, Declarator, TypeDecl
from vdialects.frontend.c.syntax.cursor import unknown_type
from vdialects.frontend.c.syntax.specifiers import SpecifierParser, Specifiers

_Naming = Literal["required", "optional", "forbidden"]
_Derivation = c_ast.PtrDecl | c_ast.ArrayDecl | c_ast.FuncDecl


class DeclarationParser(SpecifierParser):
    def _declaration(self) -> list[Declaration]:
        if self.type == "STATIC_ASSERT":
            return [self._static_assertion()]
        shared = self._specifiers()
        if self._accept("SEMI"):
            return [*self._lone_tag(shared)]
        return self._init_declarators(shared, self._declared(shared, "required"))

    def _lone_tag(self, shared: Specifiers) -> list[c_ast.Decl]:
        if not isinstance(tag := shared.type, c_ast.Struct | c_ast.Enum):
            return []
        return [c_ast.Decl(None, tag, shared.storage, [], [], tag.coord)]

    def _init_declarators(self, shared: Specifiers, node: c_ast.Decl) -> list[Declaration]:
        """The rest of a declaration, after its first declarator."""
        found: list[Declaration] = []
        while True:
            assert node.name is not None and isinstance(node.type, Declarator)
            self._declare(node.name, is_typedef := "typedef" in shared.storage)
            if is_typedef:
                found.append(c_ast.Typedef(node.name, node.type, node.coord))
            else:
                node.init = self._initializer() if self._accept("EQUALS") else None
                found.append(node)
            if not self._accept("COMMA"):
                break
            node = self._declared(shared, "required")
        if self._scopes and self.type == "LBRACE" and isinstance(node.type, c_ast.FuncDecl):
            raise node.coord.error("a function inside a function is not supported")
        self._expect("SEMI")
        return found

    def _static_assertion(self) -> c_ast.StaticAssert:
        keyword, _, test = self._advance(), self._expect("LPAREN"), self._conditional()
        message = self._string() if self._accept("COMMA") else None
        self._expect("RPAREN")
        self._expect("SEMI")
        return c_ast.StaticAssert(test, message, keyword)

    def _members(self) -> list[c_ast.Decl | c_ast.StaticAssert]:
        found: list[c_ast.Decl | c_ast.StaticAssert] = []
        self._expect("LBRACE")
        while not self._accept("RBRACE"):
            if self.type == "STATIC_ASSERT":
                found.append(self._static_assertion())
            elif not self._accept("SEMI"):
                found += self._member_declaration()
        return found

    def _member_declaration(self) -> list[c_ast.Decl]:
        shared = self._required_specifiers()

        def member() -> c_ast.Decl:
            is_unnamed = self.type in ("COLON", "SEMI")
            return self._declared(shared, "forbidden" if is_unnamed else "required", is_member=True)

        found = self._separated(member)
        if self.type != "RBRACE":
            self._expect("SEMI")
        return found

    def _required_specifiers(self) -> Specifiers:
        start, shared = self.position, self._specifiers()
        if self.position == start:
            raise unknown_type(self.token) if self.type == "ID" else self._error("expected a type")
        return shared

    def _type_name(self) -> c_ast.Typename:
        first, shared = self.token, self._required_specifiers()
        if shared.storage:
            raise first.error(f"'{shared.storage[0]}' is no part of a type")
        type, end = self._declarator(shared, "forbidden")
        for attribute in end.attributes:
            if attribute.name not in (*TYPE_CHANGING, *ANYWHERE, "noinline", "always_inline"):
                raise attribute.at.error(attribute.refusal)
        return c_ast.Typename(type, first)

    def _declared(self, shared: Specifiers, naming: _Naming, is_member: bool = False) -> c_ast.Decl:
        type, end = self._declarator(shared, naming)
        node = c_ast.Decl(
            end.declname, type, shared.storage, shared.function, shared.alignments, end.coord
        )
        if is_member and self._accept("COLON"):
            node.bitsize = self._conditional()
        elif keyword := self._accept("ASM"):
            start, name = self.position, self._parenthesized(self._string)
            words = self.tokens[start + 1 : self.position - 1]
            end.attributes.append(Attribute("asm", keyword, words, name))
        end.attributes += self._attributes()
        return node

    def _declarator(self, shared: Specifiers, naming: _Naming) -> tuple[Declarator, TypeDecl]:
        """The declarator, and its end."""
        end = TypeDecl(
            None, shared.qualifiers, shared.type, [*shared.attributes], shared.type.coord
        )
        type: Declarator = end
        for derivation in reversed(self._derivations(end, naming)):
            derivation.type, type = type, derivation
        return type, end

    def _derivations(self, end: TypeDecl, naming: _Naming) -> list[_Derivation]:
        """In order from the name outwards. The name and the attributes go into `end`."""
        pointers, found = list[_Derivation](), list[_Derivation]()
        end.attributes += self._attributes()
        while star := self._accept("TIMES"):
            pointers.append(c_ast.PtrDecl(self._qualifiers(end), end, star))
        if self.type == "LPAREN" and (naming == "required" or not self._at_parameters()):
            found = self._parenthesized(lambda: self._derivations(end, naming))
        elif naming == "required" or (naming == "optional" and self.type == "ID"):
            end.coord = self._expect("ID")
            end.declname = end.coord.value
        while True:
            if self._at_attribute():
                end.attributes += self._attributes()
            elif self.type == "LBRACKET":
                found.append(self._array(end))
            elif self.type == "LPAREN":
                found.append(c_ast.FuncDecl(self._parenthesized(self._parameters), end, end.coord))
            else:
                return found + pointers[::-1]

    def _qualifiers(self, end: TypeDecl) -> list[str]:
        words: list[str] = []
        while True:
            end.attributes += self._attributes()
            if self.type != "QUALIFIER":
                return words
            words.append(self._advance().value)

    def _array(self, end: TypeDecl) -> c_ast.ArrayDecl:
        self._advance()
        node = c_ast.ArrayDecl(end, None, self._qualifiers(end), end.coord)
        if self.token.value == "static":
            node.dim_quals += [self._advance().value, *self._qualifiers(end)]
        if self.type == "TIMES" and self._ahead().type == "RBRACKET":
            node.dim = c_ast.ID("*", self._advance())
        elif self.type != "RBRACKET":
            node.dim = self._assignment()
        self._expect("RBRACKET")
        return node

    def _at_parameters(self) -> bool:
        """Whether this parenthesis starts a list of parameters, and not an inner declarator."""
        token = self.tokens[self._past_attributes(self.position + 1)]
        return token.type in ("RPAREN", "ELLIPSIS") or self._is_specifier(token)

    def _parameters(self) -> c_ast.ParamList | None:
        if self.type == "RPAREN":
            return None
        is_name = self.type == "ID" and not self._is_typedef(self.token.value)
        if is_name and self._ahead().type in ("COMMA", "RPAREN"):
            return c_ast.ParamList([*self._separated(self._name)])
        self._scopes.append({})
        found = self._separated(self._parameter)
        self._scopes.pop()
        return c_ast.ParamList([*found])

    def _parameter(self) -> c_ast.Decl | c_ast.EllipsisParam:
        if dots := self._accept("ELLIPSIS"):
            if self.type != "RPAREN":
                raise self._error("expected ')'")
            return c_ast.EllipsisParam(dots)
        node = self._declared(self._required_specifiers(), "optional")
        if wrong := [word for word in node.storage if word != "register"]:
            raise node.coord.error(f"a parameter cannot be '{wrong[0]}'")
        if node.name:
            self._declare(node.name)
        return node
