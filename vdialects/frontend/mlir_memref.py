"""xDSL's `memref` dialect, with the custom syntax that it lacks."""

from __future__ import annotations

from typing import Any, Self

from xdsl.dialects import memref
from xdsl.dialects.builtin import MemRefType, StringAttr, TensorType, UnitAttr
from xdsl.ir import Attribute, Dialect
from xdsl.parser import Parser
from xdsl.utils.hints import isa


def _parse_two_types(parser: Parser) -> tuple[Attribute, Attribute]:
    parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    source = parser.parse_type()
    parser.parse_keyword("to")
    return source, parser.parse_type()


class CastOp(memref.CastOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        source = parser.parse_unresolved_operand()
        before, after = _parse_two_types(parser)
        return cls.create(operands=[parser.resolve_operand(source, before)], result_types=[after])


class CopyOp(memref.CopyOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        operands = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        return cls.create(
            operands=parser.resolve_operands(operands, _parse_two_types(parser), start)
        )


class PointerAsIndexOp(memref.ExtractAlignedPointerAsIndexOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        source = parser.parse_unresolved_operand()
        parser.parse_punctuation(":")
        operands = [parser.resolve_operand(source, parser.parse_type())]
        parser.parse_punctuation("->")
        return cls.create(operands=operands, result_types=[parser.parse_type()])


class GlobalOp(memref.GlobalOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        visibility = StringAttr(parser.parse_optional_str_literal() or "public")
        properties: dict[str, Attribute] = {"sym_visibility": visibility}
        if parser.parse_optional_keyword("constant"):
            properties["constant"] = UnitAttr()
        properties["sym_name"] = parser.parse_symbol_name()
        parser.parse_punctuation(":")
        start = parser.pos
        if not isa(type := parser.parse_type(), MemRefType) or not type.has_static_shape():
            parser.raise_error("a global needs a memref type with a static shape", start)
        if parser.parse_optional_punctuation("=") is None:
            parser.raise_error("a global needs '= dense<...>' or '= uninitialized'", start)
        properties |= {"type": type, "initial_value": UnitAttr()}
        if parser.parse_optional_keyword("uninitialized") is None:
            parser.parse_keyword("dense")
            tensor = TensorType[Any](type.element_type, type.get_shape())
            properties["initial_value"] = parser.parse_dense_int_or_fp_elements_attr(tensor)
        attributes = parser.parse_optional_attr_dict()
        if "alignment" in attributes:
            properties["alignment"] = attributes.pop("alignment")
        return cls.create(properties=properties, attributes=attributes)


_OWN = {op.name: op for op in (CastOp, CopyOp, PointerAsIndexOp, GlobalOp)}
MemRef = Dialect("memref", [_OWN.get(op.name, op) for op in memref.MemRef.operations])
