"""The `vd-lower-hardware-loops` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.dialects import hwloop, vloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.expanding.counters import left_after, set_results
from vdialects.transforms.loops import surgery
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import nested_ops, replace
from vdialects.transforms.rewriting.xdsl_patterns import Restructuring
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class LowerHardwareLoops(FunctionPass):
    """Turns each `hwloop.loop` that the target cannot count into a `vloop.loop` and arithmetic."""

    name = "vd-lower-hardware-loops"
    takes = Form.STRUCTURED

    all: bool = False
    """Also those that it can."""

    def run(self, function: FuncOp, target: Target) -> None:
        pattern = LowerHardwareLoop(None if self.all else target)
        for loop in filter(pattern.matches, reversed(loops_in(function))):
            pattern.restructure(loop)


class LowerHardwareLoop(Restructuring):
    """Turns one `hwloop.loop` into a `vloop.loop`, unless a target is given that can count it."""

    def __init__(self, target: Target | None = None) -> None:
        self.target = target

    def matches(self, op: Operation) -> bool:
        return isinstance(op, hwloop.LoopOp) and not (self.target and _can_count(op, self.target))

    def restructure(self, op: Operation) -> None:
        assert isinstance(op, hwloop.LoopOp)
        _lower(op)


def _can_count(loop: hwloop.LoopOp, target: Target) -> bool:
    hardware, setter = target.hardware_loops, loop.setter
    return (
        hardware is not None
        and kind_of(setter.count).bits == hardware.counter_bits
        and (isinstance(setter, hwloop.SetIterationsOp) or setter.step in target.vectors.lanes)
        and not any(isinstance(op, hwloop.LoopOp) for op in nested_ops(loop))
    )


def _lower(loop: hwloop.LoopOp) -> None:
    setter, decrement = loop.setter, loop.decrement
    counter = loop.counter or surgery.add_carried(loop, setter.count)
    for op in ops_of(loop.body):
        if isinstance(op, hwloop.ActiveMaskOp):
            replace(op, [Builder.before(op)(o.LaneMask(0, counter), kind_of(op.mask))])
    b = Builder.before(decrement)
    left = left_after(b, counter, setter.step)
    loop.terminator.operands[loop.carried.index(counter)] = left
    replace(decrement, [b(o.Eq(left, 0)), left][: len(decrement.results)])
    plain = Builder.before(loop).insert(vloop.LoopOp(loop.inits, loop.result_types))
    surgery.move_body(loop.body, plain.body, plain.carried)
    replace(loop, plain.results)
    results = set_results(Builder.before(setter), setter.count, setter.step)
    replace(setter, results[: len(setter.results)])
