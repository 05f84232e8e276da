"""The sums of products that I8MM and BF16 add to both SVE and Neon, under the same names."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.table import Table
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.dots import Code, DotShape, on_inputs
from vdialects.transforms.target.selector import Selector


def bottom_and_top(table: Table, name: str, source: str) -> Code:
    """One instruction for the even lanes of the factors, and one for the odd ones."""

    def code(s: Selector, op: Primitive, total: SSAValue) -> o.Term:
        even = table[f"{name}b"](total, *op.inputs[1:], source=source)
        return table[f"{name}t"](even, *op.inputs[1:], source=source)

    return code


def of_bytes(table: Table, source: str) -> tuple[DotShape, ...]:
    return tuple(
        DotShape(dot, 8, 32, LaneMap(8, rows=2, columns=2), on_inputs(table[name], source=source))
        for dot, name in ((o.SDot, "smmla"), (o.UDot, "ummla"), (o.USDot, "usmmla"))
    )


def of_bf16(table: Table, source: str) -> tuple[DotShape, ...]:
    """Only `bfmlalb` and `bfmlalt` round as any fused multiply-add does."""
    pairs, tiles = LaneMap(2), LaneMap(4, rows=2, columns=2)
    return (
        DotShape(o.FDot, 16, 32, pairs, on_inputs(table.bfdot, source=source), is_coarse=True),
        DotShape(o.FDot, 16, 32, pairs, bottom_and_top(table, "bfmlal", source)),
        DotShape(o.FDot, 16, 32, tiles, on_inputs(table.bfmmla, source=source), is_coarse=True),
    )
