"""xDSL's `scf` dialect, with `forall` and all of upstream's custom syntax."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Self

from xdsl.dialects import scf
from xdsl.dialects.builtin import IndexType, UnitAttr, i1
from xdsl.dialects.utils import parse_assignment
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.traits import IsTerminator, NoTerminator
from xdsl.utils.exceptions import VerifyException

from vdialects.frontend.mlir.syntax import (
    SEGMENTS,
    UpstreamOp,
    extended,
    numbers,
    parse_arrow_types,
    parse_mixed,
    segment_sizes,
    traits,
)


def parse_index_names(parser: Parser) -> list[Parser.Argument]:
    return parser.parse_comma_separated_list(
        parser.Delimiter.PAREN,
        lambda: parser.parse_argument(expect_type=False).resolve(IndexType()),
    )


def parse_body(
    parser: Parser,
    arguments: Sequence[Parser.Argument] = (),
    terminator: Callable[[], Operation] = scf.YieldOp,
) -> Region:
    """Parses a region whose terminator may be left out."""
    region = parser.parse_region(arguments)
    block = region.blocks[-1]
    if block.last_op is None or not block.last_op.has_trait(IsTerminator):
        block.add_op(terminator())
    return region


class IfOp(scf.IfOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition, types = parser.parse_operand(i1), parse_arrow_types(parser)
        taken = parse_body(parser)
        other = parse_body(parser) if parser.parse_optional_keyword("else") else Region()
        return cls(condition, types, taken, other, parser.parse_optional_attr_dict())


class ForOp(scf.ForOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        is_unsigned = parser.parse_optional_keyword("unsigned")
        index, lower = parse_assignment(parser)
        bounds = [lower]
        for keyword in ("to", "step"):
            parser.parse_keyword(keyword)
            bounds.append(parser.parse_unresolved_operand())
        start, carried = parser.pos, []
        if parser.parse_optional_keyword("iter_args"):
            paren = parser.Delimiter.PAREN
            carried = parser.parse_comma_separated_list(paren, lambda: parse_assignment(parser))
        types = parse_arrow_types(parser)
        inits = parser.resolve_operands([init for _, init in carried], types, start)
        counter = parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType()
        first, limit, step = (parser.resolve_operand(bound, counter) for bound in bounds)
        names = [index, *(name for name, _ in carried)]
        body = parse_body(parser, [n.resolve(type) for n, type in zip(names, [counter, *types])])
        loop = cls(first, limit, step, inits, body)
        loop.attributes |= parser.parse_optional_attr_dict()
        if is_unsigned:
            loop.attributes["unsignedCmp"] = UnitAttr()
        return loop


class ParallelOp(scf.ParallelOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        paren, index = parser.Delimiter.PAREN, IndexType()

        def parse_bounds(before: str) -> list[SSAValue]:
            parser.parse_characters(before)
            return parser.parse_comma_separated_list(paren, lambda: parser.parse_operand(index))

        indices = parse_index_names(parser)
        lower, upper, steps = map(parse_bounds, ("=", "to", "step"))
        start, unresolved = parser.pos, list[UnresolvedOperand]()
        if parser.parse_optional_keyword("init"):
            unresolved = parser.parse_comma_separated_list(paren, parser.parse_unresolved_operand)
        types = parse_arrow_types(parser)
        inits = parser.resolve_operands(unresolved, types, start)
        body = parse_body(parser, indices, scf.ReduceOp.create)
        return cls.build(
            operands=[lower, upper, steps, inits],
            result_types=[types],
            regions=[body],
            attributes=parser.parse_optional_attr_dict(),
        )


class WhileOp(scf.WhileOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, paren = parser.pos, parser.Delimiter.PAREN
        pairs = parser.parse_optional_comma_separated_list(paren, lambda: parse_assignment(parser))
        parser.parse_punctuation(":")
        type, carried = parser.parse_function_type(), pairs or []
        inits = parser.resolve_operands([init for _, init in carried], type.inputs.data, start)
        test = parser.parse_region([name.resolve(x.type) for (name, _), x in zip(carried, inits)])
        parser.parse_keyword("do")
        loop = cls(inits, type.outputs.data, test, parser.parse_region())
        if attributes := parser.parse_optional_attr_dict_with_keyword():
            loop.attributes |= attributes.data
        return loop


class ExecuteRegionOp(scf.ExecuteRegionOp):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        types = parse_arrow_types(parser)
        parser.parse_optional_keyword("no_inline")
        regions = [parser.parse_region()]
        attributes = parser.parse_optional_attr_dict()
        return cls.create(result_types=types, regions=regions, attributes=attributes)


class InParallelOp(UpstreamOp):
    """Ends a `forall`. It holds ops only while there are tensors."""

    name = "scf.forall.in_parallel"
    traits = traits(IsTerminator(), NoTerminator())

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls.create(regions=[parser.parse_region(())])


class ForallOp(UpstreamOp):
    name = "scf.forall"

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_bounds(before: str) -> tuple[Attribute, list[UnresolvedOperand]]:
            parser.parse_characters(before)
            return parse_mixed(parser, parser.Delimiter.PAREN)

        indices = parse_index_names(parser)
        if parser.parse_optional_keyword("in"):
            zeros, ones = ((numbers([n] * len(indices)), []) for n in (0, 1))
            bounds = [zeros, parse_mixed(parser, parser.Delimiter.PAREN), ones]
        else:
            bounds = [*map(parse_bounds, ("=", "to", "step"))]
        statics, groups = zip(*bounds)
        properties = dict(zip(("staticLowerBound", "staticUpperBound", "staticStep"), statics))
        body = parse_body(parser, indices, lambda: InParallelOp.create(regions=[Region(Block())]))
        return cls.create(
            operands=[parser.resolve_operand(x, IndexType()) for group in groups for x in group],
            properties=properties | {SEGMENTS: segment_sizes(*groups, ())},
            attributes=parser.parse_optional_attr_dict(),
            regions=[body],
        )

    def verify_(self) -> None:
        if len(self.regions) != 1:
            raise VerifyException("it has one region")


DIALECT = extended(
    scf.Scf, IfOp, ForOp, WhileOp, ExecuteRegionOp, ParallelOp, ForallOp, InParallelOp
)
