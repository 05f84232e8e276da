"""xDSL's `memref` dialect, with the custom syntax that it lacks."""

from __future__ import annotations

from typing import Any, Self

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    AffineMapAttr,
    BoolAttr,
    IntegerAttr,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
)
from xdsl.ir import Attribute
from xdsl.parser import Parser
from xdsl.utils.hints import isa

from vdialects.dialects.upstream import EXTERNAL
from vdialects.frontend.mlir.resources import parse_resource
from vdialects.frontend.mlir.syntax import Reader, define, extended


def _parse_initial_value(parser: Parser, type: MemRefType) -> Attribute:
    if parser.parse_optional_keyword("uninitialized"):
        return UnitAttr()
    tensor = TensorType[Any](type.element_type, type.get_shape())
    if parser.parse_optional_keyword("dense_resource"):
        return parse_resource(parser, tensor)
    parser.parse_keyword("dense")
    return parser.parse_dense_int_or_fp_elements_attr(tensor)


class GlobalOp(memref.GlobalOp):
    @classmethod
    def create(cls, **parts: Any) -> Self:
        """Fills in the properties that xDSL needs and upstream may leave out."""
        op = super().create(**parts)
        op.properties.setdefault("sym_visibility", StringAttr("public"))
        if "initial_value" not in op.properties:
            op.properties["initial_value"] = op.attributes[EXTERNAL] = UnitAttr()
        return op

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
        properties["type"] = type
        if parser.parse_optional_punctuation("="):
            properties["initial_value"] = _parse_initial_value(parser, type)
        attributes = parser.parse_optional_attr_dict()
        if "alignment" in attributes:
            properties["alignment"] = attributes.pop("alignment")
        return cls.create(properties=properties, attributes=attributes)


def _either(false: str, true: str) -> Reader:
    return lambda parser, _: BoolAttr.from_bool(parser.parse_keyword_in((false, true)) == true)


DIALECT = extended(
    memref.MemRef,
    GlobalOp,
    define("memref.cast", "%m : $m to $r"),
    define("memref.memory_space_cast", "%m : $m to $r"),
    define("memref.copy", "%m , %n : $m to $n", "", pure=False),
    define("memref.reshape", "%m ( %s ) : ( $m , $s ) -> $r", pure=False),
    define(
        "memref.prefetch",
        "%m [ %i* ] , isWrite=write , locality < localityHint=hint > , isDataCache=data : $m",
        "",
        pure=False,
        readers={
            "write": _either("read", "write"),
            "hint": lambda parser, _: IntegerAttr(parser.parse_integer(), 32),
            "data": _either("instr", "data"),
        },
    ),
    define("memref.realloc", "%m (%i?) : $m to $r", pure=False, inherent={"alignment": None}),
    define(
        "memref.reinterpret_cast",
        "%m to offset : static_offsets=[mixed] , sizes : static_sizes=[mixed] ,"
        " strides : static_strides=[mixed] : $m to $r",
        has_segments=True,
    ),
    define("memref.rank", "%m : $m", "i"),
    define("memref.extract_aligned_pointer_as_index", "%m : $m -> $i", "i"),
    define(
        "memref.transpose",
        "%m permutation=map : $m to $r",
        readers={"map": lambda parser, _: AffineMapAttr(parser.parse_affine_map())},
    ),
)
