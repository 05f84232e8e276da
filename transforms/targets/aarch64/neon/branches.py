"""Branches that need no flags: on a mask, or on one bit."""

from __future__ import annotations

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import a64
from vdialects.dialects.kinds import i64, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.transforms.rewriting.patterns import Rules, c, x
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64 import scalar_rules
from vdialects.transforms.targets.aarch64.neon.mask_rules import in_a_word
from vdialects.transforms.targets.aarch64.neon.views import on_lanes

_BRANCHES = rule = Rules()
for pattern, code in ((o.AnyLane(x, bind="test"), "nz"), (o.Not(o.AnyLane(x, bind="test")), "z")):
    rule(
        pattern,
        lambda s, x, to, code=code: a64.cb(in_a_word(s, x), cc=code, kind=i64, successors=to),
        when=lambda test: on_lanes(test),
    )


def _on_bit(x: SSAValue, bit: int, code: str, to: tuple[Block, ...]) -> Term:
    return a64.tb(x, bit=bit, cc=code, kind=kind_of(x), successors=to)


for signed in (o.SExt(x), x):
    for pattern, code in ((o.SLt(signed, 0), "nz"), (o.SLe(0, signed), "z")):
        rule(pattern, lambda x, to, code=code: _on_bit(x, kind_of(x).bits - 1, code, to))
for test, code in ((o.Ne, "nz"), (o.Eq, "z")):
    rule(
        test(o.And(x, c), 0),
        lambda x, c, to, code=code: _on_bit(x, c.bit_length() - 1, code, to),
        when=lambda c: c > 0 and c.bit_count() == 1,
    )


def branch(s: Selector, value: SSAValue, *successors: Block) -> Term:
    found = s.choose(_BRANCHES, value, to=successors)
    return found or scalar_rules.branch(s, value, *successors)
