"""The `vd-simplify` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp

from vdialects.dialects import vloop
from vdialects.dialects.functions import Form
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.algebra_of_views import OF_VIEWS
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.loops.simplify.carried_masks import carry_own_lanes
from vdialects.transforms.loops.simplify.control import simplify_control
from vdialects.transforms.loops.simplify.counting import carry_distances, count_loop, prove_end
from vdialects.transforms.loops.simplify.dead_stores import remove_dead_stores
from vdialects.transforms.loops.simplify.hoisting import hoist_invariants
from vdialects.transforms.loops.simplify.inductions import close_inductions
from vdialects.transforms.loops.simplify.pinning import pin_vscale
from vdialects.transforms.loops.simplify.redundancy import remove_redundancy
from vdialects.transforms.loops.simplify.sums import keep_sums_in_vectors
from vdialects.transforms.loops.simplify.tables import fold_tables
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.target import Target

_MAX_ROUNDS = 24
_RULES = Rules(ALGEBRA, OF_VIEWS)


@dataclass(frozen=True)
class Simplify(FunctionPass):
    """Folds, removes what is repeated or unused, counts loops and moves invariants out of them.

    Afterwards an induction is a function of its loop's index, not a carried value.
    """

    name = "vd-simplify"
    takes = Form.STRUCTURED

    def run(self, function: FuncOp, target: Target) -> None:
        pin_vscale(function, target.vectors)
        for _ in range(_MAX_ROUNDS):
            apply_rules(function, _RULES)
            changed = simplify_control(function)
            changed |= fold_tables(function)
            changed |= hoist_invariants(function)
            changed |= remove_redundancy(function)
            changed |= remove_dead_stores(function)
            if not changed and not _find_inductions(function, target):
                return


def _find_inductions(function: FuncOp, target: Target) -> bool:
    changed = False
    for loop in reversed(loops_in(function)):
        changed |= carry_own_lanes(loop)
        if isinstance(loop, vloop.LoopOp):
            changed |= carry_distances(loop)
            changed |= prove_end(loop)
            changed |= count_loop(loop, target.pointer_bits)
        elif isinstance(loop, vloop.ForOp):
            changed |= close_inductions(loop)
            changed |= keep_sums_in_vectors(loop, target.vectors)
    return changed
