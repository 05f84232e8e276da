"""Prepares the loops inside the one that will have the lanes."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.accumulation import accumulation_of
from vdialects.transforms.analysis.nest import children_of, is_plain, loops_in
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.rewriting.editing import replace_elsewhere
from vdialects.transforms.rewriting.folding import identity_of

_COUNTER_BITS = 32


def forward_inner_stores(loop: vloop.ForOp) -> None:
    """A vector that is loaded just after its store is slow to come, above all under a mask."""
    for inner in loops_in(loop):
        if is_plain(inner) and is_innermost(inner) and (pairs := forwardings(inner)):
            surgery.guard(inner)
            forward_stores(inner, pairs)


def detach_accumulations(loop: vloop.ForOp) -> None:
    """An inner loop that adds to a total gets one of its own, which is added afterwards."""
    children = children_of(loop)
    for carried in loop.carried if children else ():
        if (found := accumulation_of(loop, carried)) is None or not found.is_associative:
            continue
        for step in found.steps:
            step.flags -= o.WRAP_FLAGS
        for inner in children:
            own = [at for at, init in enumerate(inner.operands) if init in found.values]
            if len(own) != 1:
                continue
            before, kind, b = inner.operands[own[0]], kind_of(carried), Builder.after(inner)
            identity = Builder.before(inner).pattern(identity_of(found.combiner, kind), kind)
            inner.operands[own[0]] = identity
            for result in (each for each in inner.results if each in found.values):
                total = b(found.combiner(before, result, flags=frozenset({"reassoc"})))
                replace_elsewhere(result, total)


def spell_out_exits(loop: vloop.ForOp) -> None:
    """Where the lanes run a counted loop for different ranges, its end is an exit like another."""
    counted = [inner for inner in loops_in(loop) if isinstance(inner, vloop.ForOp)]
    for inner in filter(Uniformity(loop).diverges, counted) if counted else ():
        is_short = is_plain(inner) and fits(inner.end, _COUNTER_BITS, signed=False)
        surgery.as_general(inner, _COUNTER_BITS if is_short else None)
