"""xDSL's `memref` dialect, with the custom syntax that it lacks."""

from __future__ import annotations

from typing import Any, Self

from xdsl.dialects import memref
from xdsl.dialects.builtin import AffineMapAttr, MemRefType, StringAttr, TensorType, UnitAttr
from xdsl.ir import Attribute
from xdsl.parser import Parser
from xdsl.utils.hints import isa

from vdialects.frontend.mlir.resources import parse_resource
from vdialects.frontend.mlir.syntax import define, extended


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
            tensor = TensorType[Any](type.element_type, type.get_shape())
            if parser.parse_optional_keyword("dense_resource"):
                properties["initial_value"] = parse_resource(parser, tensor)
            else:
                parser.parse_keyword("dense")
                properties["initial_value"] = parser.parse_dense_int_or_fp_elements_attr(tensor)
        attributes = parser.parse_optional_attr_dict()
        if "alignment" in attributes:
            properties["alignment"] = attributes.pop("alignment")
        return cls.create(properties=properties, attributes=attributes)


DIALECT = extended(
    memref.MemRef,
    GlobalOp,
    define("memref.cast", "%m : $m to $r"),
    define("memref.memory_space_cast", "%m : $m to $r"),
    define("memref.copy", "%m , %n : $m to $n", "", pure=False),
    define("memref.reshape", "%m ( %s ) : ( $m , $s ) -> $r", pure=False),
    define("memref.rank", "%m : $m", "i"),
    define("memref.extract_aligned_pointer_as_index", "%m : $m -> $i", "i"),
    define(
        "memref.transpose",
        "%m permutation=map : $m to $r",
        readers={"map": lambda parser, _: AffineMapAttr(parser.parse_affine_map())},
    ),
)
