"""The `vd-restructure` pass."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.dialects import vloop
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import i32, kind_of
from vdialects.transforms.analysis.accesses import (
    accesses_of,
    is_access,
    is_canonical,
    is_innermost,
)
from vdialects.transforms.analysis.nest import children_of, is_plain, loops_in
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops.reshape import (
    cursor_forms,
    searches,
    selections,
    sums_of_products,
    versioning,
    windows,
)
from vdialects.transforms.loops.reshape.blocks import unroll_row
from vdialects.transforms.loops.reshape.clipping import clip_to_guards
from vdialects.transforms.loops.reshape.crossings import split_at_crossing
from vdialects.transforms.loops.reshape.fatal_calls import exit_before_fatal_calls
from vdialects.transforms.loops.reshape.fixed_memory import assume_fixed_memory
from vdialects.transforms.loops.reshape.flags import exit_where_flag_is_set
from vdialects.transforms.loops.reshape.packed_factors import unpack_factors
from vdialects.transforms.loops.reshape.peeling import peel_first_iteration
from vdialects.transforms.loops.reshape.periods import unroll_by_period
from vdialects.transforms.loops.reshape.ring_counters import skip_to_resets, split_at_resets
from vdialects.transforms.loops.reshape.thresholds import split_at_threshold, split_off_clamped_ends
from vdialects.transforms.loops.reshape.unroll import unroll_if_short
from vdialects.transforms.loops.reshape.wrapping import split_at_wraps
from vdialects.transforms.loops.simplify.inductions import step_of
from vdialects.transforms.loops.simplify.simplify import Simplify
from vdialects.transforms.loops.surgery import SCALAR
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.target.target import Target

_FLAGS = _UNSWITCHED_CONDITIONS = _PEELED_ITERATIONS = 2
_FIXED_LEVELS = 3


@dataclass(frozen=True)
class Restructure(FunctionPass):
    """Reshapes loops so that more of them vectorize, and simplifies what it changed.

    It rolls up loops that were unrolled by hand, gives one form to searches, filters, and flags or
    calls that end a loop, and splits a loop where an index or a ring counter wraps. For speed, it
    also unrolls short constant loops fully, peels special first iterations, splits where two
    accesses cross or the index passes a bound, joins the loops over a dense array, and makes
    versions: for bounds and pointers in memory, sliding windows, invariant conditions, and strides
    of one.
    """

    name = "vd-restructure"
    takes = Form.STRUCTURED
    needs_loops = True

    vectorize: Literal["auto", "always", "never"] = "auto"
    optimize: Literal["speed", "size"] = "speed"

    def run(self, function: FuncOp, target: Target) -> None:
        def apply(transform: Callable[[vloop.ForOp], bool], in_nests: bool = False) -> bool:
            loops = _open_loops(function) if in_nests else _innermost(function)
            counted = [
                loop for loop in loops if isinstance(loop, vloop.ForOp) and is_canonical(loop)
            ]
            return simplify_if(sum(map(transform, counted)))

        def apply_to_general(transform: Callable[[vloop.LoopOp], bool]) -> bool:
            loops = (loop for loop in _open_loops(function) if isinstance(loop, vloop.LoopOp))
            return simplify_if(sum(map(transform, loops)))

        def apply_to_nests(transform: Callable[[vloop.LoopBase], bool]) -> bool:
            return simplify_if(_from_outside(function, transform))

        def simplify_if(changes: int) -> bool:
            if changes:
                Simplify().run(function, target)
            return changes > 0

        for_speed, for_vectors = self.optimize == "speed", self.vectorize != "never"
        if for_vectors:
            simplify_if(sum(map(exit_before_fatal_calls, _innermost(function))))
        for _ in range(_FLAGS * for_vectors):
            if not apply_to_general(exit_where_flag_is_set):
                break
        if for_vectors and target.vectors.ignores_rounding_mode:
            from vdialects.transforms.loops.reshape.rounding_mode import assume_rounding_to_nearest

            simplify_if(assume_rounding_to_nearest(function))
        if for_speed and for_vectors:
            bits = target.pointer_bits
            if has_nests := not all(map(is_innermost, children_of(function))):
                from vdialects.transforms.loops.reshape import assumed_counts, narrow_indices

                apply_to_nests(partial(assumed_counts.assume_counts, pointer_bits=bits))
                apply(assumed_counts.assume_equal_counts, in_nests=True)
                apply_to_nests(narrow_indices.widen_subscripts)
                apply_to_nests(partial(_fix_memory, pointer_bits=bits))
            apply_to_general(partial(_count_strided, pointer_bits=bits))
            for height in range(_FIXED_LEVELS):
                loops = [each for each in _open_loops(function) if _height(each) == height]
                simplify_if(sum(_fix_memory(loop, target.pointer_bits) for loop in loops))
            apply(windows.assume_usual_steps, in_nests=True)
            if has_nests:
                from vdialects.transforms.loops.reshape import borders, collapsing

                while apply(collapsing.collapse, in_nests=True):
                    pass
                apply(collapsing.assume_no_multiplier, in_nests=True)
                apply(borders.split_borders, in_nests=True)
            apply(windows.assume_windows_do_not_wrap, in_nests=True)
        width, capacity = target.registers_for(i32.with_lanes(target.vectors.lanes[0]))
        while for_speed and apply(partial(unroll_if_short, vector_registers=capacity // width)):
            pass
        if for_speed:
            apply(partial(unroll_row, may_transpose=for_vectors and target.vectors.permutes))
        while for_speed and apply(clip_to_guards, in_nests=True):
            pass
        if for_vectors:
            apply(unpack_factors)
            apply(_reroll)
        if for_speed:
            apply(partial(sums_of_products.narrow_scaled_sums, word_bits=target.pointer_bits))
        if for_speed and for_vectors and target.vectors.dots:
            apply(sums_of_products.separate_differences)
            apply(sums_of_products.fold_zero_points)
        if for_speed and for_vectors and target.vectors.sums_into_scalars:
            apply(partial(sums_of_products.split_crowded_sums, target=target))
        for _ in range(_UNSWITCHED_CONDITIONS * for_speed):
            apply(versioning.unswitch)
        if for_vectors:
            apply(searches.carry_best_element)
            apply(searches.leave_once_settled)
            for transform in (selections.flatten_selections, cursor_forms.step_where_used):
                simplify_if(sum(map(transform, _open_loops(function))))
            apply(selections.note_index_instead, in_nests=True)
            apply(searches.assume_no_nan, in_nests=True)
            apply(partial(split_at_resets, may_copy=for_speed), in_nests=True)
            apply(partial(split_at_wraps, may_copy=for_speed))
        if for_speed and for_vectors:
            apply_to_general(partial(skip_to_resets, pointer_bits=target.pointer_bits))
            apply(cursor_forms.widen_unsigned_cursor, in_nests=True)
            for _ in range(_PEELED_ITERATIONS):
                apply(peel_first_iteration)
            apply(unroll_by_period)
            apply(split_at_crossing)
            apply(split_at_threshold)
            apply(split_off_clamped_ends)
            apply(versioning.assume_unit_strides)


def _open_loops(function: FuncOp) -> list[vloop.LoopBase]:
    loops = reversed(loops_in(function))
    return [
        loop
        for loop in loops
        if isinstance(loop, vloop.ForOp | vloop.LoopOp) and SCALAR not in loop.attributes
    ]


def _innermost(function: FuncOp) -> list[vloop.LoopBase]:
    return [*filter(is_innermost, _open_loops(function))]


def _from_outside(parent: Operation, transform: Callable[[vloop.LoopBase], bool]) -> int:
    """To the outermost loop of each nest that it changes. None may have versions inside."""
    changes = 0
    for loop in children_of(parent):
        if SCALAR not in loop.attributes and (inner := loops_in(loop)):
            is_open = not any(SCALAR in each.attributes for each in inner)
            changes += (is_open and transform(loop)) or _from_outside(loop, transform)
    return changes


def _height(loop: vloop.LoopBase) -> int:
    return max((1 + _height(inner) for inner in children_of(loop)), default=0)


def _fix_memory(loop: vloop.LoopBase, pointer_bits: int) -> bool:
    """Not around a loop that has versions of its own."""
    is_open = not any(SCALAR in inner.attributes for inner in loops_in(loop))
    if is_open and (is_plain(loop) or isinstance(loop, vloop.LoopOp)):
        return assume_fixed_memory(loop, pointer_bits)
    return False


def _count_strided(loop: vloop.LoopOp, pointer_bits: int) -> bool:
    """For an innermost loop whose counter has a step that is no constant."""
    steps = (step_of(loop, value, kind_of(value).as_integer) for value in loop.carried)
    if not (is_innermost(loop) and any(step and step.constant is None for step in steps)):
        return False
    from vdialects.transforms.loops.reshape.assumed_counts import assume_counts

    return assume_counts(loop, pointer_bits)


def _reroll(loop: vloop.ForOp) -> bool:
    # Each copy of a body has an access of its own, and each of those then skips elements.
    accesses = [op for op in loop.body.ops if is_access(op)]
    if len(accesses) < 2 or all(a.stride == a.size for a in accesses_of(loop, Polynomials())):
        return False
    from vdialects.transforms.loops.reshape.rerolling import reroll

    return reroll(loop)
