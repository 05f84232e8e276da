"""Lets xDSL's `licm` pass, which knows `scf.for` alone, work on our loops. Importing is enough."""

# pyright: reportPrivateUsage=false

from __future__ import annotations

from xdsl.ir import Operation
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.transforms import loop_invariant_code_motion as licm

from vdialects.dialects.vloop import LoopBase

Pass = licm.LoopInvariantCodeMotionPass
_xdsl_match = licm.LoopInvariantCodeMotion.match_and_rewrite


def _match(self: licm.LoopInvariantCodeMotion, op: Operation, rewriter: PatternRewriter) -> None:
    if isinstance(op, LoopBase):
        licm._move_loop_invariant_code(op.region, rewriter)
    else:
        _xdsl_match(self, op, rewriter)


licm.LoopInvariantCodeMotion.match_and_rewrite = _match
