"""The `vd-hardware-loops` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.diagnostics import remark
from vdialects.dialects import hwloop, vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.loops.simplify.control import remove_unused
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.target import HardwareLoops, Target

_UNKNOWN_TRIPS = 30


@dataclass(frozen=True)
class MakeHardwareLoops(FunctionPass):
    """Turns counted loops into `hwloop.loop`, where the target has a counter and that pays.

    There is one counter, so of a loop and the loops inside it, it takes whichever gain more.
    """

    name = "vd-hardware-loops"
    takes = Form.STRUCTURED
    needs_loops = True

    def run(self, function: FuncOp, target: Target) -> None:
        if target.hardware_loops is None:
            return
        from vdialects.transforms.hardware_loops.building import count_iterations, trip_count

        hardware = target.hardware_loops
        apply_rules(function, ALGEBRA)  # Steps become constants.
        for loop in _best(function, hardware).loops:
            trips = trip_count(Builder.before(loop), loop, hardware.counter_bits)
            if trips is None:
                bits = hardware.counter_bits
                remark(loop, f"no hardware loop: its trip count may not fit {bits} bits")
            else:
                count_iterations(loop, trips)
        remove_unused(function)


@dataclass(frozen=True)
class _Choice:
    gain: float
    """In cycles, for one run of the op that the choice is for."""
    loops: tuple[vloop.ForOp, ...] = ()
    is_taken: bool = False
    """A loop inside has the counter already."""


def _best(op: Operation, hardware: HardwareLoops) -> _Choice:
    if isinstance(op, hwloop.LoopOp):
        return _Choice(0, is_taken=True)
    inner = [_best(each, hardware) for r in op.regions for each in r.block.ops if each.regions]
    trips = _trips(op)
    below = _Choice(
        trips * sum(choice.gain for choice in inner),
        tuple(loop for choice in inner for loop in choice.loops),
        any(choice.is_taken for choice in inner),
    )
    if below.is_taken or not isinstance(op, vloop.ForOp) or not constant_of(op.step):
        return below
    own = trips * hardware.saved_cycles - hardware.setup_cycles
    if own <= below.gain:
        return below
    if any(isinstance(each, vloop.CallOp) for each in nested_ops(op)):
        remark(op, "no hardware loop: a call would overwrite its counter")
        return below
    return _Choice(own, (op,))


def _trips(op: Operation) -> int:
    if not isinstance(op, vloop.ForOp):
        return _UNKNOWN_TRIPS if isinstance(op, vloop.LoopBase) else 1
    start, end, step = (constant_of(value) for value in (op.start, op.end, op.step))
    if start is None or end is None or not step:
        return _UNKNOWN_TRIPS
    return kind_of(op.step).unsigned(end - start if step > 0 else start - end) // abs(step)
