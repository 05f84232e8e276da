"""MVE's sums across lanes. Each adds to a general register, or to a pair."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.dots import Code, DotShape, only_adds
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.mve.masks import predicates


def _across(row: Instruction, sign: str, factors: int) -> Code:
    def code(s: Selector, op: Primitive, *total: SSAValue) -> o.Term:
        given = op.inputs[1 : 1 + factors]
        return row(*total, *given, t=sign, kind=kind_of(given[0]), **predicates(op.mask))

    return code


DOTS = tuple(
    DotShape(dot, bits, sum_bits, None, _across(row, sign, factors), exact, masks=True)
    for row, factors, exact, widths, sum_bits in (
        (mve.vaddva, 1, only_adds, (8, 16, 32), 32),
        (mve.vmlava, 2, None, (8, 16, 32), 32),
        (mve.vaddlva, 1, only_adds, (32,), 64),
        (mve.vmlalva, 2, None, (16, 32), 64),
    )
    for bits in widths
    for dot, sign in ((o.SDot, "s"), (o.UDot, "u"))
)
