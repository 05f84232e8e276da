"""Weighs a function's loops on the other vector unit of a processor that has two."""

from __future__ import annotations

from dataclasses import replace

from xdsl.dialects.builtin import StringAttr
from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import remark
from vdialects.dialects import vloop
from vdialects.dialects.functions import UNIT
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.nest import is_plain, known_trips, loops_in
from vdialects.transforms.rewriting.editing import nested_ops, values_in
from vdialects.transforms.target.units import on_other_unit
from vdialects.transforms.vectorize.cost.cost import Cost, cost_of
from vdialects.transforms.vectorize.search.planner import Planner

_LEAST_GAIN = 1.2
"""The first unit's code also gains on a core with longer vectors, which the other's cannot."""


def choose_unit(function: FuncOp, planner: Planner) -> Planner:
    """Gives the planner for the faster unit. The function says so if that is the other."""
    if not _can_change_unit(function):
        return planner
    other = replace(planner, target=on_other_unit(planner.target))
    if (gain := _cycles(function, planner) / _cycles(function, other)) < _LEAST_GAIN:
        return planner
    function.attributes[UNIT] = StringAttr(name := other.target.name)
    remark(function, f"this function uses {name} ({gain:.1f} times as fast, modelled)")
    return other


def _can_change_unit(function: FuncOp) -> bool:
    """Its loops are all counted, and nothing in it was written with one unit in mind."""
    return (
        all(is_plain(loop) and vloop.SCHEDULE not in loop.attributes for loop in loops_in(function))
        and not any(kind_of(value).is_vector for value in values_in(function))
        and not any(isinstance(op, vloop.AssemblyOp) for op in nested_ops(function))
    )


def _cycles(function: FuncOp, planner: Planner) -> float:
    """With the best plan for each innermost loop. The plans that follow find their timings kept."""

    def planned(loop: vloop.LoopBase) -> Cost | None:
        if not is_innermost(loop):
            return None
        with planner.scope():
            timed, count = planner.best(loop).timed, known_trips(loop)
        window = timed.parts[0].window.at(timed.core.vscale)
        # A row of one step becomes plain code, whose rows overlap in time.
        cycles = timed.per_element * window if count and count <= window else timed.score(count)
        return lambda trips: cycles

    return cost_of(function, planner.target.core, planned)({})
