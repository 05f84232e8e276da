"""xDSL's `affine`, with the ops and the custom syntax that it lacks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from xdsl.dialects import affine
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    TensorType,
    i32,
    i64,
)
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.parser import Parser
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects.upstream import ATOMIC_KINDS
from vdialects.frontend.mlir.affine_maps import Subscripts
from vdialects.frontend.mlir.scf import parse_body, parse_index_names
from vdialects.frontend.mlir.syntax import (
    Parts,
    Reader,
    UpstreamOp,
    define,
    extended,
    keyword,
    parse_arrow_types,
    parse_choice,
)


def _parse_dims_and_symbols(parser: Parser) -> list[SSAValue]:
    operands: list[SSAValue] = []
    for delimiter in (parser.Delimiter.PAREN, parser.Delimiter.SQUARE):
        found = parser.parse_optional_comma_separated_list(
            delimiter, lambda: parser.parse_operand(IndexType())
        )
        operands += found or []
    return operands


def _parse_body(parser: Parser, arguments: Sequence[Parser.Argument] = ()) -> Region:
    return parse_body(parser, arguments, affine.YieldOp.get)


class ForOp(affine.ForOp):
    @classmethod
    def parse(cls, parser: Parser) -> affine.ForOp:
        loop = super().parse(parser)
        loop.attributes |= parser.parse_optional_attr_dict()
        return loop


class IfOp(affine.IfOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition, operands = parser.parse_attribute(), _parse_dims_and_symbols(parser)
        types, taken = parse_arrow_types(parser), _parse_body(parser)
        other = _parse_body(parser) if parser.parse_optional_keyword("else") else Region()
        return cls.create(
            operands=operands,
            result_types=types,
            properties={"condition": condition},
            attributes=parser.parse_optional_attr_dict(),
            regions=[taken, other],
        )


class ParallelOp(UpstreamOp):
    name = "affine.parallel"

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        paren, indices = parser.Delimiter.PAREN, parse_index_names(parser)
        operands: list[SSAValue] = []
        properties: dict[str, Attribute] = {}
        for side, before, combiner in (("lower", "=", "max"), ("upper", "to", "min")):
            parser.parse_characters(before)
            bounds, sizes = _parse_bounds(parser, combiner)
            groups = DenseIntOrFPElementsAttr.from_list(TensorType(i32, [len(sizes)]), sizes)
            properties[f"{side}BoundsMap"] = AffineMapAttr(bounds.map)
            properties[f"{side}BoundsGroups"] = groups
            operands += bounds.operands
        steps, kinds = [1] * len(indices), list[Attribute]()
        if parser.parse_optional_keyword("step"):
            steps = parser.parse_comma_separated_list(paren, parser.parse_integer)
        if parser.parse_optional_keyword("reduce"):
            kinds = parser.parse_comma_separated_list(
                paren, lambda: parse_choice(parser, ATOMIC_KINDS)
            )
        properties["steps"] = ArrayAttr(IntegerAttr(step, i64) for step in steps)
        return cls.create(
            operands=operands,
            properties=properties | {"reductions": ArrayAttr(kinds)},
            result_types=parse_arrow_types(parser),
            regions=[_parse_body(parser, indices)],
            attributes=parser.parse_optional_attr_dict(),
        )

    def verify_(self) -> None:
        if len(self.regions) != 1 or any(type != IndexType() for type in self.operand_types):
            raise VerifyException("it takes indices and one region")


def _parse_bounds(parser: Parser, combiner: str) -> tuple[Subscripts, list[int]]:
    """The expressions in `(0, max(%a, %b))`, and how many of them each dimension has."""
    bounds, paren = Subscripts(parser), parser.Delimiter.PAREN

    def parse_group() -> int:
        if parser.parse_optional_keyword(combiner):
            return len(parser.parse_comma_separated_list(paren, bounds.parse_one))
        bounds.parse_one()
        return 1

    return bounds, parser.parse_comma_separated_list(paren, parse_group)


def _symbols(parser: Parser, parts: Parts) -> None:
    square = parser.Delimiter.SQUARE
    symbols = parser.parse_optional_comma_separated_list(square, parser.parse_unresolved_operand)
    parts.groups.append(("i", symbols or []))


def _result_types(parser: Parser, parts: Parts) -> None:
    types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
    parts.result_count = len(types)


_APPLICATION: dict[str, Reader] = {
    "map": lambda parser, _: parser.parse_attribute(),
    "symbols": _symbols,
}
DIALECT = extended(
    affine.Affine,
    *(ForOp, IfOp, ParallelOp),
    *(
        define(f"affine.{name}", "map=map ( %i* ) =symbols", "i", readers=_APPLICATION)
        for name in ("apply", "min", "max")
    ),
    define(
        "affine.delinearize_index",
        "%i into static_basis=(mixed) : =types",
        lambda parts: [IndexType()] * parts.result_count,
        readers={"types": _result_types},
    ),
    define(
        "affine.linearize_index",
        "disjoint=disjoint [ %i* ] by static_basis=(mixed) : $i",
        "i",
        readers={"disjoint": keyword("disjoint")},
        has_segments=True,
    ),
)
