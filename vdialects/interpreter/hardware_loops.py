"""The steps of `hwloop`. A loop's counter lives in the slot of the loop op itself."""

from __future__ import annotations

from itertools import repeat

from vdialects.dialects import hwloop
from vdialects.interpreter.control import loop_step, step_for
from vdialects.interpreter.machine import Frame, Scope, Step, assign
from vdialects.interpreter.values import Trap, defined


def _counter_and_step(user: hwloop.ActiveMaskOp | hwloop.DecrementOp, scope: Scope) -> list[int]:
    loop = user.parent_op()
    assert isinstance(loop, hwloop.LoopOp)
    return [scope.slot(loop), loop.setter.step.at(scope.machine.vscale)]


@step_for.register
def set_counter(op: hwloop.SetCounter, scope: Scope) -> Step:
    count, results = scope.slot(op.count), scope.slots(op.results)
    lanes = op.step.at(scope.machine.vscale)

    def step(frame: Frame) -> None:
        total = defined(frame[count], "counts with")
        assign(frame, results, [-(-total // lanes), int(total != 0)])

    return step


@step_for.register
def repeat_body(op: hwloop.LoopOp, scope: Scope) -> Step:
    counter, count = scope.slot(op), scope.slot(op.setter.count)
    run = loop_step(op, scope, lambda trips: repeat(()))

    def step(frame: Frame) -> None:
        if frame[count] == 0:
            raise Trap("is entered with a count of zero, which needs the `while` form")
        frame[counter] = frame[count]
        run(frame)

    return step


@step_for.register
def active_mask(op: hwloop.ActiveMaskOp, scope: Scope) -> Step:
    (counter, lanes), result = _counter_and_step(op, scope), scope.slots(op.results)
    return lambda frame: assign(frame, result, [[int(k < frame[counter]) for k in range(lanes)]])


@step_for.register
def decrement(op: hwloop.DecrementOp, scope: Scope) -> Step:
    (counter, lanes), results = _counter_and_step(op, scope), scope.slots(op.results)

    def step(frame: Frame) -> None:
        frame[counter] = left = max(frame[counter] - lanes, 0)
        assign(frame, results, [int(left == 0), left])

    return step
