"""The `linalg` dialect. Its named ops share one syntax, and `vd-import` knows what they mean."""

from __future__ import annotations

from functools import cache
from typing import ClassVar, Self

from xdsl.dialects.builtin import IntegerAttr, i64
from xdsl.dialects.linalg import Linalg, ops
from xdsl.ir import Attribute, Block, Dialect, Operation, Region, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer

from vdialects.frontend.mlir.syntax import (
    SEGMENTS,
    UpstreamOp,
    define,
    numbers,
    parse_arrow_types,
    parse_operands,
    segment_sizes,
)

_BEFORE_OPERANDS = ("kind", "indexing_maps")
_AFTER_OPERANDS = ("dimensions", "permutation")
_INHERENT = ("cast", "strides", "dilations", *_BEFORE_OPERANDS)


def _parse_group(parser: Parser, keyword: str) -> list[SSAValue]:
    """Such as `ins(%a, %b : f32, f32)`."""
    if parser.parse_optional_keyword(keyword) is None:
        return []
    with parser.in_parens():
        start, operands = parser.pos, parse_operands(parser)
        parser.parse_punctuation(":")
        types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
    return [*parser.resolve_operands(operands, types, start)]


def _parse_settings(parser: Parser, names: tuple[str, ...]) -> dict[str, Attribute]:
    """Such as `dimensions = [0, 1]`."""
    settings: dict[str, Attribute] = {}
    while name := parser.parse_optional_keyword_in(names):
        parser.parse_punctuation("=")
        if name in _AFTER_OPERANDS:
            square = parser.Delimiter.SQUARE
            settings[name] = numbers(
                parser.parse_comma_separated_list(square, parser.parse_integer)
            )
        else:
            settings[name] = parser.parse_attribute()
    return settings


class NamedOp(UpstreamOp):
    """An op whose body follows from its name. Only the generic form spells that body out."""

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: dict[str, Attribute] = {}
        if parser.parse_optional_keyword("dimension"):
            with parser.in_parens():
                properties["dimension"] = IntegerAttr(parser.parse_integer(), i64)
        properties |= _parse_settings(parser, _BEFORE_OPERANDS)
        attributes = parser.parse_optional_attr_dict()
        inputs, outputs = _parse_group(parser, "ins"), _parse_group(parser, "outs")
        properties |= _parse_settings(parser, _AFTER_OPERANDS)
        attributes |= parser.parse_optional_attr_dict()
        properties |= {name: attributes.pop(name) for name in _INHERENT if name in attributes}
        return cls.create(
            operands=inputs + outputs,
            result_types=parse_arrow_types(parser),
            properties=properties | {SEGMENTS: segment_sizes(inputs, outputs)},
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        rest = {name: value for name, value in self.properties.items() if name != SEGMENTS}
        if isinstance(dimension := rest.pop("dimension", None), IntegerAttr):
            printer.print_string(f" dimension({dimension.value.data})")
        for name in (name for name in _BEFORE_OPERANDS if name in rest):
            printer.print_string(f" {name} = {rest.pop(name)}")
        last = [(name, rest.pop(name)) for name in _AFTER_OPERANDS if name in rest]
        printer.print_op_attributes(rest | self.attributes)
        for keyword, group in (("ins", self.operands[:-1]), ("outs", self.operands[-1:])):
            printer.print_string(f" {keyword}(")
            printer.print_list(group, printer.print_operand)
            printer.print_string(f" : {', '.join(str(value.type) for value in group)})")
        for name, value in last:
            printer.print_string(f" {name} = {[*getattr(value, 'get_values', list)()]}")
        printer.print_string("".join(f" -> {type}" for type in self.result_types))


@cache
def named_op(name: str) -> type[Operation]:
    return type(name.replace(".", "_"), (NamedOp,), {"name": name})


class _OpWithBody(UpstreamOp):
    """Its body is a region, or the name of the one op in it."""

    READS_OUTPUT: ClassVar[bool]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_argument() -> Parser.Argument:
            argument = parser.parse_argument()
            parser.parse_optional_location()
            return argument

        payload = None
        if parser.parse_optional_punctuation("{"):
            payload = parser._get_op_by_name(parser.parse_identifier())
            flags = parser.parse_optional_attr_dict()
            parser.parse_punctuation("}")
        else:
            flags = {}
        inputs, outputs = _parse_group(parser, "ins"), _parse_group(parser, "outs")
        properties = _parse_settings(parser, _AFTER_OPERANDS)
        attributes = parser.parse_optional_attr_dict()
        if payload is None:
            arguments = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_argument)
            body = parser.parse_region(arguments)
        else:
            body = cls._body_of(payload, flags, inputs + outputs)
        return cls.create(
            operands=inputs + outputs,
            result_types=[value.type for value in outputs if value.type.name == "tensor"],
            properties=properties,
            attributes=attributes,
            regions=[body],
        )

    @classmethod
    def _body_of(
        cls, payload: type[Operation], flags: dict[str, Attribute], operands: list[SSAValue]
    ) -> Region:
        block = Block(arg_types=[getattr(x.type, "element_type", x.type) for x in operands])
        *inputs, output = block.args
        op = payload.create(
            operands=[output, *inputs] if cls.READS_OUTPUT else inputs,
            result_types=[output.type],
            properties=flags,
        )
        block.add_ops([op, ops.YieldOp(*op.results)])
        return Region(block)


class MapOp(_OpWithBody):
    name = "linalg.map"
    READS_OUTPUT = False


class ReduceOp(_OpWithBody):
    name = "linalg.reduce"
    READS_OUTPUT = True


_INDEX = define("linalg.index", "dim=integer : $i", "i", pure=False)
DIALECT = Dialect(
    "linalg", [ops.GenericOp, ops.YieldOp, _INDEX, MapOp, ReduceOp], [*Linalg.attributes]
)
