"""The lanes of a vector of fixed length that is computed from `step` and constants alone."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.rewriting.folding import FOLDED_ON_INTEGERS, compute

KNOWABLE = (
    *FOLDED_ON_INTEGERS,
    o.Step,
    o.LaneMask,
    o.Select,
    o.Concat,
    o.SplitLow,
    o.SplitHigh,
    o.Copy,
)
_MOST_OPS = 32


def known_lanes(value: SSAValue) -> list[int] | None:
    """The bit pattern of each lane. One that is inactive has what it would have if active."""
    return _Evaluation().of(value) if _has_constant_leaves(value) else None


def _has_constant_leaves(value: SSAValue) -> bool:
    """Goes breadth first, since most vectors are only a step or two from a load."""
    reached, ops = [value], 0
    for each in reached:
        if constant_of(each) is not None:
            continue
        if (op := producer(each)) is None or op.opcode not in KNOWABLE:
            return False
        ops += op.opcode is not o.Copy
        if ops > _MOST_OPS:
            return False
        reached += (operand for operand in op.inputs if operand not in reached)
    return True


class _Evaluation:
    def __init__(self) -> None:
        self.known: dict[SSAValue, list[int] | None] = {}

    def of(self, value: SSAValue) -> list[int] | None:
        while copy := producer(value, o.Copy):
            value = copy.inputs[0]
        if value not in self.known:
            self.known[value] = self._compute(value)
        return self.known[value]

    def _compute(self, value: SSAValue) -> list[int] | None:
        op = producer(value)
        if op is None or (lanes := kind_of(value).lanes) is None or lanes.scalable:
            return None
        if (pattern := constant_of(value)) is not None:
            return [pattern] * lanes.minimum
        if op.kind.is_float:
            return None
        if op.opcode is o.Step:
            return [op.kind.signed(lane) for lane in range(lanes.minimum)]
        if op.opcode is o.LaneMask:
            return _lanes_below(op, lanes.minimum)
        inputs: list[list[int]] = []
        for operand in op.inputs:
            if (found := self.of(operand)) is None:
                return None
            inputs.append(found)
        return _from_inputs(op, inputs, lanes.minimum)


def _lanes_below(op: Primitive, count: int) -> list[int] | None:
    first, end = map(constant_of, op.inputs)
    if first is None or end is None:
        return None
    unsigned = kind_of(op.inputs[0]).unsigned
    return [-(unsigned(first) + lane < unsigned(end)) for lane in range(count)]


def _from_inputs(op: Primitive, inputs: list[list[int]], count: int) -> list[int] | None:
    match op.opcode:
        case o.Concat:
            return inputs[0] + inputs[1]
        case o.SplitLow:
            return inputs[0][:count]
        case o.SplitHigh:
            return inputs[0][count:]
        case o.Select:
            return [taken if holds else other for holds, taken, other in zip(*inputs)]
        case _:
            results = [compute(op, patterns) for patterns in zip(*inputs)]
            known = [op.kind.signed(result) for result in results if result is not None]
            return known if len(known) == len(inputs[0]) == count else None
