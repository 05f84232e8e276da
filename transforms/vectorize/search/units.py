"""Weighs a function's loops on the other vector unit of a processor that has two."""

from __future__ import annotations

from dataclasses import replace

from xdsl.dialects.builtin import StringAttr
from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import remark
from vdialects.dialects import vloop
from vdialects.dialects.functions import UNIT
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import is_innermost, loop_around
from vdialects.transforms.analysis.nest import children_of, is_plain, known_trips, loops_in
from vdialects.transforms.loops.surgery import as_general
from vdialects.transforms.rewriting.editing import nested_ops, values_in
from vdialects.transforms.target.units import on_other_unit
from vdialects.transforms.vectorize.cost.cost import Cost, cost_of, total
from vdialects.transforms.vectorize.search.exits import best_with_exits
from vdialects.transforms.vectorize.search.planner import Planner

_LEAST_GAIN = 1.15
"""The first unit's code gains again on a core with longer vectors, which the other's cannot."""


def choose_unit(function: FuncOp, planner: Planner) -> Planner:
    """Gives the planner for the faster unit. The function says so if that is the other."""
    if not _can_change_unit(function):
        return planner
    for loop in children_of(function):
        if isinstance(loop, vloop.ForOp) and loop.exits:
            as_general(loop)
    other = replace(planner, target=on_other_unit(planner.target))
    if (gain := _cycles(function, planner) / _cycles(function, other)) < _LEAST_GAIN:
        return planner
    function.attributes[UNIT] = StringAttr(name := other.target.name)
    remark(function, f"this function uses {name} ({gain:.1f} times as fast, modelled)")
    return other


def _can_change_unit(function: FuncOp) -> bool:
    """No nest has exits, and nothing in it was written with one unit in mind."""
    loops = loops_in(function)
    return (
        all(is_plain(e) or (is_innermost(e) and loop_around(e) is function) for e in loops)
        and not any(vloop.SCHEDULE in loop.attributes for loop in loops)
        and not any(kind_of(value).is_vector for value in values_in(function))
        and not any(isinstance(op, vloop.AssemblyOp) for op in nested_ops(function))
    )


def _cycles(function: FuncOp, planner: Planner) -> float:
    """In the innermost loops, with their best plans. Later plans find these timings kept."""

    def planned(loop: vloop.LoopBase) -> Cost | None:
        if not is_innermost(loop):
            return None
        with planner.scope():
            plan = planner.best(loop) if is_plain(loop) else best_with_exits(loop, planner)
        timed, count = plan.timed, known_trips(loop)
        window = timed.parts[0].window.at(timed.core.vscale)
        # A row of one step becomes plain code, whose rows overlap in time.
        cycles = timed.per_element * window if count and count <= window else timed.score(count)
        return lambda trips: cycles

    def free(loop: vloop.LoopBase) -> Cost | None:
        return total(()) if is_innermost(loop) else None

    core = planner.target.core
    return cost_of(function, core, planned)({}) - cost_of(function, core, free)({})
