"""A target's dot, pairwise, across-lane and matrix instructions, as rows of one table.

    DotShape(USDot, 8, 32, LaneMap(4), on_inputs(avx.vpdpbusd))

The vectorizer, the legalizer and selection all find a row through `DotShape.takes`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.products import MATRIX_OP, SIGNS, dot_of, matrix_map, signs_of
from vdialects.transforms.analysis.ranges import (
    Range,
    signed_limits,
    signed_range,
    unsigned_limits,
    unsigned_range,
)
from vdialects.transforms.expanding.products import without_mask

if TYPE_CHECKING:
    from vdialects.transforms.rewriting.patterns import Rules
    from vdialects.transforms.target.legality import Condition, Legality

ONE = Range(1, 1)
Code = Callable[..., Any]
"""Gives instructions, from the selector, the op and the registers of its total."""


class DotShape(NamedTuple):
    opcode: o.Opcode
    """The dot product that reads its factors as the instruction does."""
    input_bits: int
    sum_bits: int
    lanes: LaneMap | None
    """None if all lanes feed one scalar."""
    code: Code
    is_exact: Callable[[Range, Range], bool] | None = None
    """Given the ranges of the factors, if it is not for all of them."""
    masks: bool = False
    """Its code obeys the op's mask. Otherwise inactive lanes get factors of zero."""
    is_coarse: bool = False
    """It needs the flag `coarse`. The factors of any row for floats are bf16."""

    @property
    def is_matrix(self) -> bool:
        return self.lanes is not None and self.lanes.tile > 1

    def square_depth(self, side: int) -> int | None:
        """Its depth, if its tiles have so many rows and columns."""
        lanes = self.lanes
        return lanes.depth if lanes and lanes.rows == lanes.columns == side else None

    def sums_for(self, lanes: int) -> int | None:
        """How many lanes its sum has, for so many of a factor. None if that is a scalar."""
        if self.lanes is None:
            return None
        return max(lanes * self.lanes.columns * self.lanes.spacing // self.lanes.depth, 1)

    def takes(self, ranges: Iterable[Range], is_coarse: bool) -> bool:
        """Whether it may compute with factors in these ranges."""
        return self.is_coarse <= is_coarse and (self.is_exact is None or self.is_exact(*ranges))

    def order_of(self, ranges: Sequence[Range]) -> tuple[int, int] | None:
        """In which order it takes two integer factors in these ranges, if it does."""
        limits = [(signed_limits if s else unsigned_limits) for s in SIGNS[self.opcode]]
        for order in ((0, 1), (1, 0)):
            given = [ranges[at] for at in order]
            fit = (own.within(limit(self.input_bits)) for own, limit in zip(given, limits))
            if all(fit) and self.takes(given, False):
                return order
        return None

    def has_sums_of(self, other: DotShape) -> bool:
        widths = (self.input_bits, self.sum_bits) == (other.input_bits, other.sum_bits)
        return widths and not self.is_matrix and self.sums_for(64) == other.sums_for(64)

    def serves(self, op: Primitive) -> bool:
        factor = kind_of(op.inputs[1])
        if self.opcode is not dot_of(op) or factor.lanes is None:
            return False
        if factor.bits != self.input_bits or factor.is_float != factor.truncated:
            return False
        if self.lanes is None or op.kind.lanes is None:
            fits = self.lanes is op.kind.lanes and op.kind.bits <= self.sum_bits
        else:
            # A dot product leaves open which sum takes which product, so any map of pairs will do.
            is_alike = (
                self.lanes == matrix_map(op) if op.opcode in o.MATRIX_OPS else not self.is_matrix
            )
            is_whole = self.lanes.sums_for(factor.lanes.minimum) == op.kind.lanes.minimum
            fits = is_alike and is_whole and op.kind.bits == self.sum_bits
        ranges = map(_range, op.inputs[1:], signs_of(op))
        return fits and self.takes(ranges, "coarse" in op.flags)


COUNT = DotShape(o.UDot, 1, 64, None, NotImplemented)
"""For a target that counts the true lanes of a mask quickly. It becomes `count_lanes`."""


def _range(factor: SSAValue, signed: bool) -> Range:
    return (signed_range if signed else unsigned_range)(factor)


def only_adds(left: Range, right: Range) -> bool:
    """For `is_exact` of an instruction that has no second factor."""
    return right == ONE


def on_inputs(row: Callable[..., o.Term], count: int = 3, **fields: Any) -> Code:
    """One instruction, on the total and then the factors: `count` operands in all."""
    return lambda s, op, total: row(total, *op.inputs[1:count], **fields)


def shape_of(op: Primitive, shapes: Iterable[DotShape]) -> DotShape | None:
    return next((shape for shape in shapes if shape.serves(op)), None)


def _opcodes(shapes: Sequence[DotShape]) -> list[o.Opcode]:
    dots = (shape.opcode for shape in shapes if not shape.is_matrix)
    return [*dict.fromkeys((*dots, *(MATRIX_OP[shape.opcode] for shape in shapes if shape.lanes)))]


def allow_dots(rules: Legality, shapes: Sequence[DotShape], when: Condition | None = None) -> None:
    """Makes legal what a row serves. `when` says which vectors the instructions take."""

    def found(op: Primitive) -> DotShape | None:
        return shape_of(op, shapes) if when is None or when(op) else None

    def lacks_mask(op: Primitive) -> bool:
        return op.mask is not None and (shape := found(op)) is not None and not shape.masks

    rules(*_opcodes(shapes)).rewrite(without_mask, lacks_mask).legal(lambda op: bool(found(op)))


def select_dots(rule: Rules, shapes: Sequence[DotShape]) -> None:
    """Adds the rules that select the first row that serves an op."""

    @rule.on(*(opcode() for opcode in _opcodes(shapes)))
    def _first_row(s: Any, op: Primitive) -> Any:
        shape = shape_of(op, (each for each in shapes if each.masks or op.mask is None))
        return shape and shape.code(s, op, op.inputs[0])
