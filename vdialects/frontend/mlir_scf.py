"""xDSL's `scf` dialect, with all of upstream's custom syntax for `if`, `for` and `parallel`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Self

from xdsl.dialects import scf
from xdsl.dialects.builtin import IndexType, UnitAttr, i1
from xdsl.dialects.utils import parse_assignment
from xdsl.ir import Attribute, Dialect, Operation, Region, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.traits import IsTerminator


def _parse_arrow_types(parser: Parser) -> list[Attribute]:
    """Parses `-> type`, `-> (type, type)`, or nothing."""
    if parser.parse_optional_punctuation("->") is None:
        return []
    several = parser.parse_optional_comma_separated_list(parser.Delimiter.PAREN, parser.parse_type)
    return [parser.parse_type()] if several is None else [*several]


def _parse_body(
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
        condition, types = parser.parse_operand(i1), _parse_arrow_types(parser)
        taken = _parse_body(parser)
        other = _parse_body(parser) if parser.parse_optional_keyword("else") else Region()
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
        types = _parse_arrow_types(parser)
        inits = parser.resolve_operands([init for _, init in carried], types, start)
        counter = parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType()
        first, limit, step = (parser.resolve_operand(bound, counter) for bound in bounds)
        names = [index, *(name for name, _ in carried)]
        body = _parse_body(parser, [n.resolve(type) for n, type in zip(names, [counter, *types])])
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

        names = parser.parse_comma_separated_list(
            paren, lambda: parser.parse_argument(expect_type=False)
        )
        lower, upper, steps = map(parse_bounds, ("=", "to", "step"))
        start, unresolved = parser.pos, list[UnresolvedOperand]()
        if parser.parse_optional_keyword("init"):
            unresolved = parser.parse_comma_separated_list(paren, parser.parse_unresolved_operand)
        types = _parse_arrow_types(parser)
        inits = parser.resolve_operands(unresolved, types, start)
        body = _parse_body(parser, [name.resolve(index) for name in names], scf.ReduceOp.create)
        return cls.build(
            operands=[lower, upper, steps, inits],
            result_types=[types],
            regions=[body],
            attributes=parser.parse_optional_attr_dict(),
        )


_OWN = {op.name: op for op in (IfOp, ForOp, ParallelOp)}
Scf = Dialect("scf", [_OWN.get(op.name, op) for op in scf.Scf.operations])
