"""Upstream ops as rows of a table: a line of syntax gives an op its parser and its verifier.

    define("vector.maskedload", "%m [ %i* ] , %k , %v : $m , $k , $v into $v", gives="v")

| Word | Reads |
|---|---|
| `%x`, `%x*`, `%x?` | An operand of the type `x`; a list of them; perhaps a comma and one more |
| `(%x?)` | Perhaps an operand in parentheses |
| `$x`, `$x?` | The type `x`; perhaps a comma and that type. `i` is always `index`. |
| `name=how` | The property `name`, in one of the ways in `_PROPERTIES` |
| `:` | Any attributes, then the colon |
| Any other | Itself |

Such an op holds what upstream's generic form holds, and prints in that form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseArrayBase,
    IndexType,
    IntegerAttr,
    UnitAttr,
    UnregisteredAttr,
    VectorType,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation, OpTraits
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.traits import OpTrait, Pure
from xdsl.utils.exceptions import VerifyException

SEGMENTS = "operandSegmentSizes"


@dataclass
class Parts:
    """What has been read of an op."""

    types: dict[str, Attribute] = field(default_factory=lambda: {"i": IndexType()})
    groups: list[tuple[str, list[UnresolvedOperand]]] = field(default_factory=list)
    properties: dict[str, Attribute] = field(default_factory=dict)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    result_count: int = 0


Derivation = Callable[[Parts], Attribute]
"""Gives a type or a property that the text leaves out."""


def shaped_like(type: Attribute, element: Attribute) -> Attribute:
    if isinstance(type, VectorType):
        return VectorType[Any](element, type.shape, type.scalable_dims)
    return element


def condition_of(name: str) -> Derivation:
    return lambda parts: shaped_like(parts.types[name], i1)


def element_of(name: str) -> Derivation:
    return lambda parts: getattr(parts.types[name], "element_type", parts.types[name])


def numbers(values: Iterable[int]) -> Attribute:
    return DenseArrayBase.from_list(i64, [*values])


def segment_sizes(*groups: Sequence[object]) -> Attribute:
    return DenseArrayBase.from_list(i32, [*map(len, groups)])


def enumerator(name: str, value: str) -> Attribute:
    """An attribute such as `#vector.kind<add>`."""
    return UnregisteredAttr.with_name_and_type(name, False)(name, False, False, value)


def parse_mixed(parser: Parser, delimiter: Any) -> tuple[Attribute, list[UnresolvedOperand]]:
    """A list such as `[%i, 4]`: its numbers, with a mark for each operand, and its operands."""
    items = parser.parse_comma_separated_list(
        delimiter, lambda: parser.parse_optional_unresolved_operand() or parser.parse_integer()
    )
    static = numbers(item if isinstance(item, int) else DYNAMIC_INDEX for item in items)
    return static, [item for item in items if not isinstance(item, int)]


def parse_operands(parser: Parser) -> list[UnresolvedOperand]:
    operands = parser.parse_optional_undelimited_comma_separated_list(
        parser.parse_optional_unresolved_operand, parser.parse_unresolved_operand
    )
    return operands or []


def parse_arrow_types(parser: Parser) -> list[Attribute]:
    """Parses `-> type`, `-> (type, type)`, or nothing."""
    if parser.parse_optional_punctuation("->") is None:
        return []
    several = parser.parse_optional_comma_separated_list(parser.Delimiter.PAREN, parser.parse_type)
    return [parser.parse_type()] if several is None else [*several]


def parse_choice(parser: Parser, names: Sequence[str]) -> Attribute:
    """One of `names`, as its number."""
    start = parser.pos
    if (name := parser.parse_identifier_or_str_literal()) not in names:
        parser.raise_error(f"expected one of {', '.join(names)}", start)
    return IntegerAttr(names.index(name), i64)


Reader = Callable[[Parser, Parts], Attribute | None]


def _mixed(delimiter: Any) -> Reader:
    def read(parser: Parser, parts: Parts) -> Attribute:
        static, operands = parse_mixed(parser, delimiter)
        parts.groups.append(("i", operands))
        return static

    return read


def _integers(parser: Parser, parts: Parts) -> Attribute:
    return numbers(parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer))


def keyword(word: str) -> Reader:
    return lambda parser, _: UnitAttr() if parser.parse_optional_keyword(word) else None


_PROPERTIES: dict[str, Reader] = {
    "integer": lambda parser, _: IntegerAttr(parser.parse_integer(), i64),
    "integers": _integers,
    "attribute": lambda parser, _: parser.parse_attribute(),
    "[mixed]": _mixed(Parser.Delimiter.SQUARE),
    "(mixed)": _mixed(Parser.Delimiter.PAREN),
}


@dataclass(frozen=True)
class Syntax:
    words: Sequence[str]
    gives: Callable[[Parts], Sequence[Attribute]]
    derived: Mapping[str, Derivation]
    """The types that follow from the others."""
    readers: Mapping[str, Reader]
    inherent: Mapping[str, Derivation | None]
    """The properties that stand among the attributes, and their defaults."""
    has_segments: bool

    @property
    def operands(self) -> list[str]:
        """A word for each group of operands."""
        words = (word.strip("()") if word.startswith("(%") else word for word in self.words)
        lists = (word if word[0] == "%" else "%i*" * ("mixed" in word) for word in words)
        return [word for word in lists if word]

    def read(self, parser: Parser, word: str, parts: Parts) -> None:
        name, _, how = word.partition("=")
        if word[0] in "%$" and word[-1] == "?" and parser.parse_optional_punctuation(",") is None:
            parts.groups += [(word[1], [])] if word[0] == "%" else []
        elif word.startswith("(%"):
            operands = parser.parse_optional_comma_separated_list(
                parser.Delimiter.PAREN, parser.parse_unresolved_operand
            )
            parts.groups.append((word[2], [*(operands or ())]))
        elif word[0] == "%":
            many = word[-1] == "*"
            operands = parse_operands(parser) if many else [parser.parse_unresolved_operand()]
            parts.groups.append((word[1], operands))
        elif word[0] == "$":
            start, type = parser.pos, parser.parse_type()
            if parts.types.setdefault(word[1], type) != type:
                parser.raise_error(f"expected the type {parts.types[word[1]]}", start)
        elif how:
            if (value := (self.readers.get(how) or _PROPERTIES[how])(parser, parts)) is not None:
                parts.properties[name] = value
        else:
            if word == ":":
                parts.attributes |= parser.parse_optional_attr_dict()
            parser.parse_characters(word)

    def type_of(self, name: str, parts: Parts) -> Attribute:
        return parts.types[name] if name in parts.types else self.derived[name](parts)


class UpstreamOp(Operation):
    """An op that checks only its shape. `vd-import` checks the rest as it takes the op apart."""

    traits: ClassVar[OpTraits] = OpTraits(lambda: ())


class _TableOp(UpstreamOp):
    syntax: ClassVar[Syntax]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        syntax, parts = cls.syntax, Parts()
        for word in syntax.words:
            syntax.read(parser, word, parts)
        parts.attributes |= parser.parse_optional_attr_dict()
        for name, default in syntax.inherent.items():
            if name in parts.attributes:
                parts.properties[name] = parts.attributes.pop(name)
            elif default is not None:
                parts.properties[name] = default(parts)
        if syntax.has_segments:
            parts.properties[SEGMENTS] = segment_sizes(*(group for _, group in parts.groups))
        return cls.create(
            operands=[
                parser.resolve_operand(operand, syntax.type_of(name, parts))
                for name, group in parts.groups
                for operand in group
            ],
            result_types=syntax.gives(parts),
            properties=parts.properties,
            attributes=parts.attributes,
        )

    def verify_(self) -> None:
        parts = Parts(properties=self.properties, result_count=len(self.results))
        rest = iter(self.operand_types)
        if self.regions or self.successors:
            raise VerifyException("it has no regions and no successors")
        for word, size in zip(self.syntax.operands, self._group_sizes()):
            for type in (next(rest) for _ in range(size)):
                if parts.types.setdefault(word[1], type) != type:
                    raise VerifyException(f"it needs a {parts.types[word[1]]}, not a {type}")
        if self.results:
            parts.types.setdefault("r", self.result_types[0])
        if [*self.result_types] != [*self.syntax.gives(parts)]:
            raise VerifyException("its results do not agree with its operands")

    def _group_sizes(self) -> list[int]:
        words, stated = self.syntax.operands, self.properties.get(SEGMENTS)
        spare = len(self.operands) - sum(len(word) == 2 for word in words)
        sizes = [1 if len(word) == 2 else spare for word in words]
        if self.syntax.has_segments:
            sizes = [*map(int, stated.get_values())] if isinstance(stated, DenseArrayBase) else []
        allowed = {"": range(1, 2), "?": range(2), "*": range(len(self.operands) + 1)}
        fits = all(size in allowed[word[2:]] for word, size in zip(words, sizes))
        if not fits or len(sizes) != len(words) or sum(sizes) != len(self.operands):
            raise VerifyException("it has the wrong number of operands")
        return sizes


def define(
    name: str,
    text: str,
    gives: str | Callable[[Parts], Sequence[Attribute]] = "r",
    *,
    pure: bool = True,
    derived: Mapping[str, Derivation] = {},
    readers: Mapping[str, Reader] = {},
    inherent: Mapping[str, Derivation | None] = {},
    has_segments: bool = False,
) -> type[Operation]:
    """`gives` has a letter for the type of each result. `r` is one that no operand has."""

    def results(parts: Parts) -> Sequence[Attribute]:
        return [syntax.type_of(x, parts) for x in gives] if isinstance(gives, str) else gives(parts)

    syntax = Syntax(text.split(), results, derived, readers, inherent, has_segments)
    members = {"name": name, "syntax": syntax, "traits": traits(Pure()) if pure else traits()}
    return type(name.replace(".", "_"), (_TableOp,), members)


def traits(*held: OpTrait) -> OpTraits:
    return OpTraits(lambda: held)


def extended(dialect: Dialect, *own: type[Operation]) -> Dialect:
    """xDSL's dialect, with `own` ops added or put in place of their namesakes."""
    ops = {op.name: op for op in (*dialect.operations, *own)}
    return Dialect(dialect.name, [*ops.values()], [*dialect.attributes])
