"""Gives a nest with a depth multiplier a version for one, in which the channels are consecutive.

for c: for m < multiplier: out[c * multiplier + m] = f(in[c], ...)
"""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import Access, is_innermost, is_invariant
from vdialects.transforms.analysis.nest import (
    Nest,
    children_of,
    if_positive,
    is_plain,
    known_trips,
)
from vdialects.transforms.loops.reshape.unroll import unroll_fully
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.rewriting.editing import inputs_of


def assume_no_multiplier(outer: vloop.ForOp) -> bool:
    inner, *others = children_of(outer) or [outer]
    if others or is_innermost(inner) or not (is_plain(outer) and is_plain(inner)):
        return False
    if known_trips(inner) or not (is_invariant(inner.end, outer) and is_worth_copying(outer)):
        return False
    nest = Nest(outer)

    def goes_on(access: Access) -> bool:
        """Whether each run of the inner loop starts where the last one ended."""
        stride = access.strides[inner]
        trips = if_positive(inner.end, stride.kind, nest.polynomials)
        return access.strides.get(outer) == stride * trips

    def is_a_channel(access: Access) -> bool:
        return outer in access.strides and access.strides[outer].constant == access.size

    shared = [each for each in nest.accesses if inner not in each.strides]
    own = [each for each in nest.accesses if inner in each.strides]
    if not (own and all(map(goes_on, own)) and any(map(is_a_channel, shared))):
        return False
    end = inner.end
    assume(outer, Builder.before(outer)(o.Eq(end, 1)))
    for value in [each for each in inputs_of(outer) if kind_of(each).is_integer]:
        count = if_positive(end, kind_of(value), nest.polynomials)
        if value is end or nest.polynomials.of(value) == count:
            one = Builder.before(outer)(1, kind_of(value))
            value.replace_uses_with_if(one, lambda use: outer.is_ancestor(use.operation))
    unroll_fully(inner)
    return True
