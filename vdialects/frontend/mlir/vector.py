"""The `vector` dialect."""

from __future__ import annotations

from math import prod
from typing import Any, Self

from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    ShapedType,
    StringAttr,
    VectorType,
    i1,
)
from xdsl.dialects.utils import AbstractYieldOperation
from xdsl.ir import Attribute, Dialect, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap
from xdsl.irdl import irdl_op_definition, traits_def
from xdsl.parser import Parser
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from vdialects.frontend.mlir.arith import FAST_MATH
from vdialects.frontend.mlir.syntax import (
    Parts,
    UpstreamOp,
    define,
    element_of,
    enumerator,
    parse_arrow_types,
)


@irdl_op_definition
class YieldOp(AbstractYieldOperation[Attribute]):
    name = "vector.yield"

    traits = traits_def(IsTerminator())


class MaskOp(UpstreamOp):
    name = "vector.mask"

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        operands = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        region = parser.parse_region(())
        if not isinstance(last := region.block.last_op, YieldOp):
            region.block.add_op(YieldOp(*(last.results if last else ())))
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        mask, results = parser.parse_type(), parse_arrow_types(parser)
        return cls.create(
            operands=parser.resolve_operands(operands, [mask, *results][: len(operands)], start),
            result_types=results,
            attributes=attributes,
            regions=[region],
        )

    def verify_(self) -> None:
        if len(self.operands) not in (1, 2) or len(self.regions) != 1:
            raise VerifyException("it takes a mask, perhaps a pass-through value, and a region")


class PrintOp(UpstreamOp):
    name = "vector.print"

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operands, properties = list[SSAValue](), dict[str, Attribute]()
        if source := parser.parse_optional_unresolved_operand():
            parser.parse_punctuation(":")
            operands.append(parser.resolve_operand(source, parser.parse_type()))
        while word := parser.parse_optional_keyword_in(("str", "punctuation")):
            if word == "str":
                properties["stringLiteral"] = parser.parse_attribute()
            else:
                with parser.in_angle_brackets():
                    properties[word] = enumerator("vector.punctuation", parser.parse_identifier())
        attributes = parser.parse_optional_attr_dict()
        return cls.create(operands=operands, properties=properties, attributes=attributes)

    def verify_(self) -> None:
        if len(self.operands) > 1 or self.results or self.regions or self.successors:
            raise VerifyException("it takes one value at most, and gives none")


Dimension = tuple[int, bool]
"""A size, and whether it is scalable."""


def _dimensions(type: Attribute) -> list[Dimension]:
    return [*zip(type.get_shape(), type.get_scalable_dims())] if isa(type, VectorType) else []


def _vector(element: Attribute, dimensions: list[Dimension]) -> Attribute:
    scalable = ArrayAttr(BoolAttr.from_bool(flag) for _, flag in dimensions)
    return VectorType[Any](element, [size for size, _ in dimensions], scalable)


def _transferred(parts: Parts) -> list[Dimension]:
    """Without the dimensions of the memref's own elements."""
    whole = _dimensions(parts.types.get("v") or parts.types["r"])
    return whole[: len(whole) - len(_dimensions(element_of("m")(parts)))]


def _minor_identity(parts: Parts) -> Attribute:
    memory, rank = parts.types["m"], len(_transferred(parts))
    if not isinstance(memory, ShapedType) or memory.get_num_dims() < rank:
        raise ValueError("a vector of a higher rank than its memref needs a permutation_map")
    return AffineMapAttr(AffineMap.minor_identity(memory.get_num_dims(), rank))


def _transfer_mask(parts: Parts) -> Attribute:
    """It has the dimensions that are not broadcast, in their order in memory."""
    map = parts.properties["permutation_map"]
    assert isinstance(map, AffineMapAttr)
    pairs = zip(map.data.results, _transferred(parts))
    read = sorted((d.position, size) for d, size in pairs if isinstance(d, AffineDimExpr))
    return _vector(i1, [size for _, size in read] or [(1, False)])


def _outer_product(parts: Parts) -> Attribute:
    left, right = parts.types["x"], parts.types["y"]
    return _vector(element_of("x")(parts), _dimensions(left) + _dimensions(right))


def _shuffled(parts: Parts) -> list[Attribute]:
    picks = parts.properties["mask"]
    assert isinstance(picks, DenseArrayBase)
    rest = _dimensions(parts.types["x"])[1:]
    return [_vector(element_of("x")(parts), [(len(picks), False), *rest])]


def _elements(parts: Parts) -> list[Attribute]:
    return [element_of("v")(parts)] * prod(size for size, _ in _dimensions(parts.types["v"]))


def _kind(parser: Parser, parts: Parts) -> Attribute:
    with parser.in_angle_brackets():
        return enumerator("vector.kind", parser.parse_identifier())


def _contraction_traits(parser: Parser, parts: Parts) -> None:
    traits = dict(getattr(parser.parse_attribute(), "data", {}))
    if isa(names := traits.get("iterator_types"), ArrayAttr[StringAttr]):
        kinds = (enumerator("vector.iterator_type", name.data) for name in names)
        traits["iterator_types"] = ArrayAttr(kinds)
    parts.attributes |= traits


_ACCESS: dict[str, Any] = {"pure": False, "inherent": {"alignment": None, "nontemporal": None}}
_TRANSFER: dict[str, Any] = {
    "pure": False,
    "has_segments": True,
    "derived": {"e": element_of("m"), "k": _transfer_mask},
    "inherent": {
        "permutation_map": _minor_identity,
        "in_bounds": lambda parts: ArrayAttr(
            BoolAttr.from_bool(False) for _ in _transferred(parts)
        ),
    },
}
_READERS = FAST_MATH | {"kind": _kind, "traits": _contraction_traits}
_ADDS = {"kind": lambda _: enumerator("vector.kind", "add")}
_SLICE: dict[str, None] = dict.fromkeys(("offsets", "sizes", "strides"))

# fmt: off
DIALECT = Dialect("vector", [
    MaskOp,
    PrintOp,
    YieldOp,
    define("vector.load", "%m [ %i* ] : $m , $r", **_ACCESS),
    define("vector.store", "%v , %m [ %i* ] : $m , $v", "", **_ACCESS),
    define("vector.maskedload", "%m [ %i* ] , %k , %v : $m , $k , $v into $v", "v", **_ACCESS),
    define("vector.maskedstore", "%m [ %i* ] , %k , %v : $m , $k , $v", "", **_ACCESS),
    define("vector.gather", "%m [ %i* ] [ %n ] , %k , %v : $m , $n , $k , $v into $v", "v",
           **_ACCESS),
    define("vector.scatter", "%m [ %i* ] [ %n ] , %k , %v : $m , $n , $k , $v", "", **_ACCESS),
    define("vector.expandload", "%m [ %i* ] , %k , %v : $m , $k , $v into $v", "v", **_ACCESS),
    define("vector.compressstore", "%m [ %i* ] , %k , %v : $m , $k , $v", "", **_ACCESS),
    define("vector.transfer_read", "%m [ %i* ] , %e %k? : $m , $r", **_TRANSFER),
    define("vector.transfer_write", "%v , %m [ %i* ] %k? : $v , $m", "", **_TRANSFER),

    define("vector.vscale", "", "i"),
    define("vector.step", ": $r"),
    define("vector.create_mask", "%i* : $r"),
    define("vector.constant_mask", "mask_dim_sizes=integers : $r"),
    define("vector.from_elements", "%e* : $r", derived={"e": element_of("r")}),
    define("vector.to_elements", "%v : $v", _elements),

    define("vector.broadcast", "%v : $v to $r"),
    define("vector.shape_cast", "%v : $v to $r"),
    define("vector.bitcast", "%v : $v to $r"),
    define("vector.type_cast", "%m : $m to $r"),
    define("vector.transpose", "%v , permutation=integers : $v to $r"),
    define("vector.extract", "%v static_position=[mixed] : $r from $v"),
    define("vector.insert", "%x , %v static_position=[mixed] : $x into $v", "v"),
    define("vector.extract_strided_slice", "%v : $v to $r", inherent=_SLICE),
    define("vector.insert_strided_slice", "%x , %v : $x into $v", "v", inherent=_SLICE),
    define("vector.shuffle", "%x , %y mask=integers : $x , $y", _shuffled),
    define("vector.interleave", "%v , %v : $v -> $r"),
    define("vector.deinterleave", "%v : $v -> $r", "rr"),
    define("vector.scalable.extract", "%v [ pos=integer ] : $r from $v"),
    define("vector.scalable.insert", "%x , %v [ pos=integer ] : $x into $v", "v"),

    define("vector.fma", "%v , %v , %v : $v", "v"),
    define("vector.reduction", "kind=kind , %v %r? fastmath=fastmath : $v into $r",
           readers=_READERS),
    define("vector.multi_reduction", "kind=kind , %v , %r reduction_dims=integers : $v to $r",
           readers=_READERS),
    define("vector.scan", "kind=kind , %v , %s : $v , $s", "vs", readers=_READERS,
           inherent=dict.fromkeys(("inclusive", "reduction_dim"))),
    define("vector.outerproduct", "%x , %y %z? : $x , $y", "z",
           derived={"z": _outer_product}, inherent=_ADDS),
    define("vector.contract", "=traits %x , %y , %r : $x , $y into $r",
           readers=_READERS, inherent=_ADDS | {"indexing_maps": None, "iterator_types": None}),
])
# fmt: on
