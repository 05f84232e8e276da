"""Selects the RISC-V instructions for records of lanes."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import field_mask, pattern_of
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, i8, scalable
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, x
from vdialects.transforms.target.selector import Selector

RULES = rule = Rules()


@rule.on(o.FieldMask())
def _field_mask(op: Primitive) -> Term:
    """The same byte throughout one register."""
    picks = pattern_of(op)
    byte = sum(picks[lane % len(picks)] << lane for lane in range(8))
    return rvv.vmv_v_x(i8.signed(byte), kind=i8.with_lanes(scalable(8)))


@rule.on(o.Swizzle(x))
def _slide_fields(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> SSAValue:
    """One slide for each distance: a gather would take time in the square of the group's size."""
    distances = [source - field for field, source in enumerate(pattern_of(op))]
    result = None
    # The fields that stay come last: to slide into `x` itself would take a copy of it.
    for distance in sorted(set(distances), key=lambda each: (each == 0, -each)):
        mask = result and s(field_mask([each == distance for each in distances]), kind.condition)
        if distance == 0:
            return s(rvv.vmerge_vvm(result, x, mask)) if result else x
        row = rvv.vslidedown_vi if distance > 0 else rvv.vslideup_vi
        result = s(row(x, imm=abs(distance), old=result, mask=mask))
    assert result is not None
    return result
