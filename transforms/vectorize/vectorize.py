"""The `vd-vectorize` pass."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from xdsl.dialects.func import FuncOp

from vdialects.dialects import vloop
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.nest import children_of, is_plain, known_trips, loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops.reshape.promotion import write_through
from vdialects.transforms.loops.reshape.scalar_exits import count_limit, unroll_if_rotating
from vdialects.transforms.loops.reshape.versioning import hoist_checks
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import nested_ops, writes
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.folding.fold_tail import FIELDS
from vdialects.transforms.vectorize.folding.tail_forms import fold_known_count
from vdialects.transforms.vectorize.lift.normal_forms import normalize_clamps
from vdialects.transforms.vectorize.search import loops
from vdialects.transforms.vectorize.search.planner import Planner
from vdialects.transforms.vectorize.shared_sums import share_reductions


@dataclass(frozen=True)
class Vectorize(FunctionPass):
    """Replaces each loop or nest with its cheapest plan, behind any checks that it needs.

    Needs the canonical loops of `vd-simplify`. A remark gives the plan, or why there is none. A
    loop's attribute `vd.schedule` forces its plan.
    """

    name = "vd-vectorize"
    takes = Form.STRUCTURED

    vectorize: Literal["auto", "always", "never"] = "auto"
    optimize: Literal["speed", "size"] = "speed"
    show_steps: bool = False
    """Verifies each chosen plan after each of its steps, and prints it as a remark."""

    def run(self, function: FuncOp, target: Target) -> None:
        for_speed, always = self.optimize == "speed", self.vectorize == "always"
        planner = Planner(target, for_speed, always, self.show_steps)
        if for_speed and self.vectorize != "never" and _may_suit_other_unit(function, target):
            from vdialects.transforms.vectorize.search.units import choose_unit

            planner = choose_unit(function, planner)
            target = planner.target
        if self.vectorize == "never":
            for loop in loops.innermost_loops(function):
                if is_plain(loop):
                    loops.keep_scalar(loop, planner, Refusal(Reason.TURNED_OFF, loop))
        else:
            if not all(map(is_innermost, children_of(function))):
                from vdialects.transforms.vectorize.search.nests import replace_nests

                replace_nests(function, planner)
            has_stores = sum(map(writes, nested_ops(function))) > 1
            over_blocks = _loops_over_blocks(function, target) if for_speed else []
            loops.replace_innermost(function, planner)
            for loop in children_of(function):
                normalize_clamps(nested_ops(loop))
            if over_blocks:
                from vdialects.transforms.vectorize.search.stacks import stack_blocks

                stack_blocks(function, target, over_blocks)
            if not target.vectors.sums_into_scalars:
                share_reductions(function)
            if has_stores:
                from vdialects.transforms.vectorize.slp.straight_line import pack_statements

                pack_statements(function, target, always, not for_speed)
        for loop in reversed(loops_in(function)):
            if isinstance(loop, vloop.LoopOp) and not loops.has_vectors(loop):
                counts = count_limit(loop, target.pointer_bits)
                if not counts and for_speed and target.core.in_order:
                    unroll_if_rotating(loop)
            elif for_speed and isinstance(loop, vloop.ForOp):
                if is_innermost(loop):
                    write_through(loop)
                else:
                    hoist_checks(loop)
            elif isinstance(loop, vloop.VectorLoopOp) and _is_a_row(loop, target):
                fold_known_count(loop, target.vectors)


def _may_suit_other_unit(function: FuncOp, target: Target) -> bool:
    tests = target.other_unit.suits if target.other_unit else ()
    innermost = loops.innermost_loops(function) if tests else ()
    return any(suits(loop, target) for loop in innermost for suits in tests)


def _loops_over_blocks(function: FuncOp, target: Target) -> list[vloop.ForOp]:
    """Those around nothing but short rows, if a register is known to hold several."""

    def has_short_rows(loop: vloop.LoopBase) -> bool:
        rows = children_of(loop)
        return bool(rows) and all(is_innermost(e) and 0 < (known_trips(e) or 0) <= 32 for e in rows)

    if target.vectors.are_scalable or target.vectors.register_bits <= 128:
        return []
    return [loop for loop in loops_in(function) if is_plain(loop) and has_short_rows(loop)]


def _is_a_row(loop: vloop.VectorLoopOp, target: Target) -> bool:
    """One of a few, each a single step. As plain code, such rows may stay in registers."""
    around, lanes = loop.parent_op(), loop.lanes.at(target.vectors.least_vscale)
    is_step = 0 < (constant_of(loop.end) or 0) <= lanes and FIELDS not in loop.attributes
    is_step &= target.vectors.are_scalable and kind_of(loop.index).bits >= 32
    if not (is_step and isinstance(around, vloop.ForOp) and known_trips(around)):
        return False
    return isinstance(around.parent_op(), vloop.ForOp)
