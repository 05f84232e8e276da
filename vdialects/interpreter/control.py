"""The steps of blocks, loops, conditions, jumps, calls and functions.

To give a meaning to a new op, register a function with `step_for`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import singledispatch
from itertools import repeat

from xdsl.dialects import func
from xdsl.ir import Block, Operation

from vdialects.dialects import gmir, vloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.calls import CallBase
from vdialects.dialects.kinds import Kind, kind_of, kind_of_type
from vdialects.dialects.lanewise import LanewiseOp, lowered
from vdialects.dialects.passing import Passing
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.accesses import MEMORY_STEPS
from vdialects.interpreter.computations import computation_step
from vdialects.interpreter.frames import FRAME_STEPS, settled, variadic_area
from vdialects.interpreter.machine import (
    ALLOCAS,
    DYNAMIC_ALLOCAS,
    Frame,
    Machine,
    Scope,
    Step,
    assign,
)
from vdialects.interpreter.values import InterpreterError, Poison, Trap, Value, defined

_EXITED = object()
"""What a loop's body gives when an exit has set the loop's results."""


def function_runner(
    function: func.FuncOp, machine: Machine
) -> Callable[[Sequence[Value]], list[Value]]:
    scope, entry = Scope(machine), function.body.blocks[0]
    parameters, area = scope.slots(entry.args), scope.slot(function)
    blocks = {block: block_step(block, scope) for block in function.body.blocks}

    def run(arguments: Sequence[Value]) -> list[Value]:
        frame = scope.new_frame()
        assign(frame, parameters, arguments)
        frame[area], machine.variadic_area = machine.variadic_area, 0
        try:
            outcome = blocks[entry](frame)
            while type(outcome) is Block:
                outcome = blocks[outcome](frame)
            return outcome
        finally:
            for buffer in (*frame[ALLOCAS].values(), *frame[DYNAMIC_ALLOCAS]):
                machine.memory.release(buffer)

    return run


def block_step(block: Block, scope: Scope) -> Step:
    """Gives what ends the block: yielded or returned values, the next block, or `_EXITED`."""
    steps, machine = [(step_for(op, scope), op) for op in block.ops], scope.machine

    def run(frame: Frame) -> object:
        machine.steps += len(steps)
        if machine.steps > machine.step_limit:
            problem = f"the run passes the interpreter's limit of {machine.step_limit} steps"
            raise InterpreterError(problem, block.parent_op())
        for step, op in steps:
            try:
                if (outcome := step(frame)) is not None:
                    return outcome
            except Trap as trap:
                raise InterpreterError(f"{op.name} {trap}", op) from None
        raise InterpreterError("a block has no terminator", block.parent_op())

    return run


@singledispatch
def step_for(op: Operation, scope: Scope) -> Step:
    if scope.machine.foreign_step is not None:
        return scope.machine.foreign_step(op, scope)
    problem = "the interpreter runs code between import and instruction selection"
    raise InterpreterError(f"cannot run {op.name}: {problem}", op)


@step_for.register
def _primitive(op: Primitive, scope: Scope) -> Step:
    is_selected = any(kind_of_type(type) is None for type in op.result_types)
    if is_selected or op.opcode in (o.PushFloat, o.PopFloat):
        return step_for.dispatch(Operation)(op, scope)
    if op.opcode in MEMORY_STEPS:
        return scope.machine.memory.watch(op, MEMORY_STEPS[op.opcode](op, scope))
    return FRAME_STEPS.get(op.opcode, computation_step)(op, scope)


@step_for.register
def _lanewise(op: LanewiseOp, scope: Scope) -> Step:
    """It means what it lowers to."""
    b = Builder(block := Block(arg_types=op.operand_types))
    b.location = op.location
    b.insert(vloop.YieldOp(lowered(op, b, block.args)))
    operands, arguments = scope.slots(op.operands), scope.slots(block.args)
    results, body = scope.slots(op.results), block_step(block, scope)

    def step(frame: Frame) -> None:
        assign(frame, arguments, [frame[slot] for slot in operands])
        assign(frame, results, body(frame))

    return step


@step_for.register
def _yield(op: vloop.YieldOp, scope: Scope) -> Step:
    values = scope.slots(op.operands)
    return lambda frame: [frame[slot] for slot in values]


@step_for.register
def _return(op: func.ReturnOp | gmir.ReturnOp, scope: Scope) -> Step:
    slots, kinds = scope.slots(op.operands), [*map(kind_of, op.operands)]
    function = op.parent_op()
    in_parts = function is not None and Passing.of(function).results_in_registers

    def step(frame: Frame) -> list[Value]:
        values = [*map(settled, (frame[slot] for slot in slots), kinds)]
        for value in () if in_parts else values:
            for lane in value if type(value) is list else [value]:
                if type(lane) is Poison:
                    raise Trap(f"returns {lane}")
        return values

    return step


@step_for.register
def _call(op: CallBase, scope: Scope) -> Step:
    arguments, results = scope.slots(op.arguments), scope.slots(op.results)
    kinds = [*map(kind_of, op.arguments)], [*map(kind_of, op.results)]
    machine, symbol, address = scope.machine, op.symbol, op.address and scope.slot(op.address)

    def step(frame: Frame) -> None:
        callee = machine.function_at(defined(frame[address], "calls")) if address else symbol
        values = [*map(settled, (frame[slot] for slot in arguments), kinds[0])]
        if (named := machine.variadic.get(callee)) is None:
            assign(frame, results, machine.call(callee, values, *kinds))
            return
        area = variadic_area(machine.memory, values, kinds[0], Passing.of(op), named)
        machine.variadic_area = area.start
        try:
            assign(frame, results, machine.call(callee, values[:named], kinds[0][:named], kinds[1]))
        finally:
            machine.memory.release(area)

    return step


@step_for.register
def _jump(op: gmir.JumpOp, scope: Scope) -> Step:
    destination = op.destination
    arguments, parameters = scope.slots(op.operands), scope.slots(destination.args)

    def step(frame: Frame) -> Block:
        assign(frame, parameters, [frame[slot] for slot in arguments])
        return destination

    return step


@step_for.register
def _branch(op: gmir.BranchOp, scope: Scope) -> Step:
    condition, taken, other = scope.slot(op.condition), op.taken, op.other
    return lambda frame: taken if defined(frame[condition], "branches on") else other


@step_for.register
def _switch(op: gmir.SwitchOp, scope: Scope) -> Step:
    index = scope.slot(op.index)
    return lambda frame: table_entry(op, frame[index])


def table_entry(op: gmir.SwitchOp, index: Value) -> Block:
    number = defined(index, "branches on")
    if not 0 <= number < len(op.successors):
        raise Trap(f"has no entry {number}")
    return op.successors[number]


@step_for.register
def _if(op: vloop.IfOp, scope: Scope) -> Step:
    condition, results = scope.slot(op.condition), scope.slots(op.results)
    taken, other = (block_step(arm, scope) for arm in op.arms)

    def step(frame: Frame) -> None:
        arm = taken if defined(frame[condition], "branches on") else other
        assign(frame, results, arm(frame))

    return step


@step_for.register
def _exit(op: vloop.ExitOp, scope: Scope) -> Step:
    loop = op.parent_op()
    assert loop is not None
    condition, values = scope.slot(op.condition), scope.slots(op.values)
    results = scope.slots(loop.results)

    def step(frame: Frame) -> object:
        if not defined(frame[condition], "branches on"):
            return None
        assign(frame, results, [frame[slot] for slot in values])
        return _EXITED

    return step


def loop_step(
    op: vloop.LoopBase, scope: Scope, iterations: Callable[..., Iterable[Sequence[Value]]]
) -> Step:
    """`iterations` takes the control operands, and gives the control arguments of each trip."""
    controls, inits = scope.slots(op.operands[: op.CONTROL_OPERANDS]), scope.slots(op.inits)
    arguments, results = scope.slots(op.body.args), scope.slots(op.results)
    body = block_step(op.body, scope)

    def step(frame: Frame) -> None:
        carried = [frame[slot] for slot in inits]
        for control in iterations(*[defined(frame[slot], "counts with") for slot in controls]):
            assign(frame, arguments, (*control, *carried))
            if (carried := body(frame)) is _EXITED:
                return
        assign(frame, results, carried)

    return step


@step_for.register
def _loop(op: vloop.LoopOp, scope: Scope) -> Step:
    return loop_step(op, scope, lambda: repeat(()))


def _trip_count(start: int, end: int, step: int, kind: Kind) -> int:
    if start == end:
        return 0
    for direction in (1, -1):
        distance, stride = (kind.unsigned(direction * n) for n in (end - start, step))
        if stride and distance % stride == 0:
            return distance // stride
    start, end, step = map(kind.signed, (start, end, step))
    raise Trap(f"does not reach {end} exactly from {start} in steps of {step}")


@step_for.register
def _for(op: vloop.ForOp, scope: Scope) -> Step:
    kind = kind_of(op.index)
    ones = kind.unsigned(-1)

    def iterations(start: int, end: int, step: int) -> Iterable[Sequence[Value]]:
        return ((start + k * step & ones,) for k in range(_trip_count(start, end, step, kind)))

    return loop_step(op, scope, iterations)


@step_for.register
def _vector_loop(op: vloop.VectorLoopOp, scope: Scope) -> Step:
    lanes = op.lanes.at(scope.machine.vscale)

    def iterations(index: int, end: int) -> Iterable[Sequence[Value]]:
        if index > end:
            raise Trap(f"starts at {index}, beyond its end {end}")
        while index < end:
            count = scope.machine.choose_count(end - index, lanes)
            yield index, count, [1] * count + [0] * (lanes - count)
            index += count

    return loop_step(op, scope, iterations)
