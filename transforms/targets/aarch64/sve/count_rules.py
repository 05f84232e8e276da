"""Selects the scalar code that only SVE has: multiples of vscale, and tests of masks."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import ZR, a64
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import vscale_multiple
from vdialects.transforms.machine.select.first_faulting import extent_loaded
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.scalar_rules import integer_view, or_zero
from vdialects.transforms.targets.arm_conditions import INTEGER_CODES

RULES = rule = Rules()
CONDITIONS = condition = Rules()


# Multiples of vscale, which is what `cntd` counts twice.
def _count_fields(multiple: int) -> dict[str, Any]:
    for size, lanes in (("b", 16), ("h", 8), ("w", 4), ("d", 2)):
        if multiple % lanes == 0 and 1 <= multiple // lanes <= 16:
            return {"size": size, "times": multiple // lanes if multiple > lanes else None}
    return {}


def _whole_vectors(multiple: int) -> bool:
    return multiple % 16 == 0 and -32 <= multiple // 16 < 32


_SCALED = o.Mul(o.VScale(), c)
rule(o.VScale(), a64.lsr_imm(sve.cnt_lanes(size="d"), imm=1))
rule(_SCALED, lambda c: sve.cnt_lanes(**_count_fields(c)), when=lambda c: _count_fields(c))
rule(_SCALED, lambda c: sve.rdvl(imm=c // 16), when=lambda c: _whole_vectors(c))


def _shifted_count(value: SSAValue) -> dict[str, Any] | None:
    """As an operand, one `cntd` serves several multiples. Only one pipe can count."""
    multiple = abs(vscale_multiple(value) or 0)
    if multiple not in (4, 8, 16, 32):
        return None
    return {"b": sve.cnt_lanes(size="d"), "shift": "lsl", "amount": multiple.bit_length() - 2}


@rule.on(o.Add(x, _SCALED), o.Sub(x, _SCALED))
def _step_by_vectors(op: Primitive, x: SSAValue, c: int) -> Term | None:
    count = _shifted_count(op.inputs[op.inputs[0] is x])
    adds = (op.opcode is o.Add) == (c > 0)
    return None if count is None else (a64.add if adds else a64.sub)(or_zero(x), **count)


rule(o.Neg(_SCALED), lambda c: sve.rdvl(imm=-c // 16), when=lambda c: _whole_vectors(-c))


@condition.on(
    o.Ne(o.LoadedCount(x), _SCALED), when=lambda x, c: c == kind_of(x).vector_lanes.minimum
)
def _was_cut_short(s: Selector, x: SSAValue) -> tuple[SSAValue, str]:
    """The carry says that the last lane is false."""
    lanes = s(sve.ptrue(), kind_of(x).condition)
    return s(sve.ptest_under(extent_loaded(s, x), lanes), kind_of(x)), "hs"


@condition.on(*(opcode(x, y) for opcode in INTEGER_CODES))
def _compare_with_count(
    s: Selector, op: Primitive, x: SSAValue, y: SSAValue
) -> tuple[SSAValue, str] | None:
    for code, value, other in zip(INTEGER_CODES[op.opcode], (x, y), (y, x)):
        is_count = constant_of(value) is None and (vscale_multiple(other) or 0) > 0
        if is_count and (count := _shifted_count(other)):
            return s(a64.cmp(value, **count), kind_of(x)), code
    return None


def _before_bias(bound: SSAValue) -> SSAValue | Register | None:
    """The signed number that it is, but for the top bit."""
    lowest, flipped = -1 << kind_of(bound).bits - 1, producer(bound, o.Xor)
    if constant_of(bound) == lowest:
        return ZR
    return flipped.inputs[0] if flipped and constant_of(flipped.inputs[1]) == lowest else None


def while_below(first: SSAValue, limit: SSAValue, kind: Kind) -> Term:
    fields = {"r": integer_view(kind_of(first)), "kind": kind}
    if None not in (signed := [*map(_before_bias, (first, limit))]):
        return sve.whilelt(*signed, **fields)
    return sve.whilelo(or_zero(first), limit, **fields)


@condition.on(o.AnyLane(o.LaneMask(x, y, bind="mask")))
def _test_lane_mask(
    s: Selector, op: Primitive, mask: Primitive, x: SSAValue, y: SSAValue
) -> tuple[SSAValue, str]:
    """The instruction that sets the flags also serves the blocks below as their mask."""
    made = s.emit(while_below(x, y, mask.kind))
    nearby = [user for user in users(mask.result) if user.parent is s.block]
    if s.root.successors and mask.parent is s.block and nearby == [op]:
        mask.result.replace_uses_with_if(made.results[0], lambda use: use.operation is not op)
    return made.results[1], "mi"


condition(o.AnyLane(x), lambda s, x: (s(sve.ptest(x)), "ne"))
