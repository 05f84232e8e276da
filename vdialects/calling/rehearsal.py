"""Runs the part of a function that its arguments alone decide, without touching memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from xdsl.ir import Block, Operation, SSAValue

from vdialects.calling.origins import Origins
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.rewriting.folding import FOLDED, compute

Known = int | None
"""A signed bit pattern. None stands for what depends on memory, or on trips that were left out."""
_Values = dict[SSAValue, Known]
_MOST_STEPS, _MOST_TRIPS, _DEEPEST_CALL = 200_000, 256, 32


class _TooLong(Exception):
    pass


class Rehearsal:
    """Makes some of the calls to `hooks` that a real run would make, and no others.

    A counted loop takes its first and its last trips, which is where a tile meets an edge.
    """

    def __init__(
        self, origins: Origins, hooks: Mapping[str, Callable[[Sequence[Known]], None]]
    ) -> None:
        self._origins, self._hooks, self._steps = origins, hooks, 0
        ops = [op for ops in origins.ops.values() for op in ops]
        calls = [op for op in ops if isinstance(op, vloop.CallOp)]
        self._leading: set[Operation] = set()
        """The ops that hold a call to a hook, or to a function that does."""
        callees = list(hooks)
        for callee in callees:
            for call in (call for call in calls if call.symbol == callee):
                op: Operation | None = call
                while op is not None:
                    self._leading.add(op)
                    op = op.parent_op()
            holders = (name for name, it in origins.functions.items() if it in self._leading)
            callees += [name for name in holders if name not in callees]
        asked = (value for call in calls if call.symbol in hooks for value in call.operands)
        self.needed = origins.behind([*asked, *(value for op in ops for value in _controls(op))])

    def run(self, name: str, arguments: Sequence[Known]) -> None:
        self._steps = 0
        with suppress(_TooLong):
            self._block(self._origins.functions[name].body.blocks[0], arguments, {}, 0)

    def _block(
        self, block: Block, arguments: Sequence[Known], values: _Values, depth: int
    ) -> Sequence[Known] | None:
        """What its terminator passes on, or None if it may have left its loop."""
        values.update(zip(block.args, arguments))
        for op in block.ops:
            if isinstance(op, vloop.ExitOp) and values.get(op.condition) != 0:
                return None
            if op is block.last_op:
                return [*map(values.get, op.operands)]
            if op in self._leading or not self.needed.isdisjoint(op.results):
                self._steps += 1
                if self._steps > _MOST_STEPS:
                    raise _TooLong
                results = self._op(op, [*map(values.get, op.operands)], values, depth)
                values.update(zip(op.results, results or [None] * len(op.results)))
        return None

    def _op(
        self, op: Operation, operands: list[Known], values: _Values, depth: int
    ) -> Sequence[Known] | None:
        if isinstance(op, Primitive):
            return [_computed(op, operands)] if op.results else None
        if isinstance(op, vloop.IfOp) and operands[0] is not None:
            return self._block(op.arms[0 if operands[0] else 1], (), values, depth)
        if isinstance(op, vloop.LoopOp | vloop.ForOp):
            return self._loop(op, operands, values, depth)
        if isinstance(op, vloop.CallOp) and op.symbol in self._hooks:
            return self._hooks[op.symbol](operands)
        if isinstance(op, vloop.CallOp) and depth < _DEEPEST_CALL:
            callee = self._origins.functions.get(op.symbol)
            return self._block(callee.body.blocks[0], operands, {}, depth + 1) if callee else None
        return None

    def _loop(
        self, loop: vloop.LoopOp | vloop.ForOp, operands: list[Known], values: _Values, depth: int
    ) -> Sequence[Known] | None:
        controls, inits = operands[: loop.CONTROL_OPERANDS], operands[loop.CONTROL_OPERANDS :]
        passed = zip(inits, loop.carried, loop.terminator.values)
        unchanged = [init if before is after else None for init, before, after in passed]
        carried: Sequence[Known] | None = inits
        for control in _trips(loop, controls) if loop in self._leading else ():
            if carried is None:
                break
            if control is None:
                carried = unchanged
            else:
                carried = self._block(loop.body, [*control, *carried], values, depth)
        return unchanged if isinstance(loop, vloop.ForOp) and not loop.exits else None


def _controls(op: Operation) -> Sequence[SSAValue]:
    if isinstance(op, vloop.LoopBase):
        return op.operands[: op.CONTROL_OPERANDS]
    return [op.condition] if isinstance(op, vloop.IfOp | vloop.ExitOp) else ()


def _trips(loop: vloop.LoopBase, controls: Sequence[Known]) -> Iterator[Sequence[int] | None]:
    """The control arguments of each trip to take. None stands for some that are left out."""
    match controls:
        case []:
            yield from [()] * _MOST_TRIPS
        case [int(start), int(end), int(step)] if step:
            indices = range(start, end, step)
            yield from ((index,) for index in indices[: _MOST_TRIPS if loop.exits else 2])
            if not loop.exits:
                yield from [None] * bool(indices[4:])
                yield from ((index,) for index in indices[2:][-2:])
        case _:
            pass


def _computed(op: Primitive, operands: Sequence[Known]) -> Known:
    if op.kind.is_vector or any(kind_of(value).is_vector for value in op.operands):
        return None
    if op.opcode is o.Const:
        return constant_of(op.result)
    if op.opcode is o.Select:
        return None if operands[0] is None else operands[1 if operands[0] else 2]
    known = [pattern for pattern in operands if pattern is not None]
    return compute(op, known) if op.opcode in FOLDED and len(known) == len(operands) else None
