"""Puts the chosen plan in place of a loop, behind the checks that it needs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.vectorize.checks import Check, Extent, FarEnough, WindowWithin
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.plans import Part, Plan, build_plan, window_of

_FEWEST_LANES = 4
"""Where a dependence allows fewer, scalar code is faster."""


def emit(loop: vloop.ForOp, candidate: Candidate, plan: Plan, masked: Lanes | None) -> None:
    """Where a dependence proves too short for the plan, some of the `masked` lanes do the work."""
    b = Builder.before(loop)
    checks = list(candidate.checks)
    if candidate.max_window is not None and plan[0].window.scalable:
        checks.append(WindowWithin(candidate.max_window))

    def hold(checks: Sequence[Check], window: SSAValue) -> SSAValue:
        return all_of(b, [check.holds(b, Extent(loop.end, window)) for check in checks])

    def is_safe() -> SSAValue:
        return hold(checks, window_of(b, plan, loop.index))

    def limited() -> Sequence[SSAValue]:
        assert masked is not None
        kind = kind_of(loop.index)
        limits = [check.limit(b, kind) for check in checks if isinstance(check, FarEnough)]
        limits += [b(candidate.max_window, kind)] if candidate.max_window else []
        most = reduce(lambda one, other: b(o.UMin(one, other)), limits)
        others = [check for check in checks if not isinstance(check, FarEnough | WindowWithin)]

        def pays() -> SSAValue:
            return b(o.And(b(o.ULe(_FEWEST_LANES, most)), hold(others, most)))

        return build_plan(b, loop, candidate, (Part(masked, at_most=most),), pays)

    otherwise = limited if masked is not None and any(map(_may_be_short, checks)) else None
    replace(loop, build_plan(b, loop, candidate, plan, is_safe if checks else None, otherwise))


def _may_be_short(check: Check) -> bool:
    """Two arrays are hardly ever a few elements apart, but two places in one array often are."""
    if isinstance(check, FarEnough):
        return not any(kind_of(value).is_pointer for value in check.distance.values)
    return isinstance(check, WindowWithin)
