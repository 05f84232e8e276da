"""Carries a mask with its own lanes, where a loop spreads it out only to take it back."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.algebra_of_views import spread_from
from vdialects.transforms.loops import surgery


def carry_own_lanes(loop: vloop.LoopBase) -> bool:
    changed = False
    for position, carried in enumerate(loop.carried):
        init, following = loop.inits[position], loop.terminator.values[position]
        if not carried.first_use or (own := spread_from(following)) is None:
            continue
        kind, first = kind_of(own), spread_from(init)
        if constant_of(init) != 0 and not (first and kind_of(first) is kind):
            continue
        new = surgery.add_carried(loop, first or Builder.before(loop)(0, kind))
        surgery.set_next(loop, new, own)
        inside = Builder(loop.body, loop.body.first_op)
        carried.replace_all_uses_with(inside(o.RescaleMask(new), kind_of(carried)))
        changed = True
    return changed
