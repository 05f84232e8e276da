"""What a function does with each number that it is given, which decides the values worth trying."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.calling.origins import Origins, is_load, is_pointer
from vdialects.calling.signatures import Parameter, Signature
from vdialects.checking.promises import has_promise
from vdialects.dialects import gmir, vloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer


class Role(Enum):
    COUNT = "bounds a loop"
    SENTINEL = "is read until it has some value"
    SHIFT = "is the distance of a shift"
    INDEX = "is part of an address"
    DATA = "is only computed with"


class Roles:
    """The roles of arguments and of the results of loads."""

    def __init__(self, signature: Signature, origins: Origins) -> None:
        self._origins, self._roles = origins, dict[SSAValue, Role]()
        self._parameters: dict[SSAValue, Parameter] = {
            it.values[0]: it for it in signature.parameters
        }
        self.ends: dict[int, Parameter] = {}
        """By position, each pointer that a loop runs up to, and the pointer that it starts from."""
        ops = origins.run_by(signature.name)
        primitives = [op for op in ops if isinstance(op, Primitive)]
        for op in ops:
            self._note_bounds(op)
        shifts = (op.inputs[1] for op in primitives if op.opcode in (o.Shl, o.LShr, o.AShr))
        self._assign(origins.behind(shifts, _is_condition), Role.SHIFT)
        accesses = (op for op in primitives if op.opcode in o.ACCESSES)
        addresses = (value for op in accesses for value in op.inputs[op.address_position :])
        self._assign(origins.behind(addresses, _is_condition), Role.INDEX)

        given: list[SSAValue] = [it.values[0] for it in signature.parameters if not it.is_array]
        given += (op.result for op in primitives if is_load(op))
        self.counts = [value for value in given if self[value] is Role.COUNT]
        self.has_sentinel = any(self[value] is Role.SENTINEL for value in given)
        self.thresholds = list(dict.fromkeys(_compared_constants(primitives)))
        self.is_relaxed = any(op.flags & o.FAST_MATH_FLAGS and _has_floats(op) for op in primitives)
        """Flags let the compiled code round otherwise."""
        self.has_floats = any(map(_has_floats, primitives))
        self.sees_nan_bits = any(map(_shows_float_bits, primitives))
        self.has_promises = any(map(has_promise, ops))
        """Iterations are said to be independent, which not every input would keep true."""

    def __getitem__(self, value: SSAValue) -> Role:
        return self._roles.get(value, Role.DATA)

    def _assign(self, values: Iterable[SSAValue], role: Role) -> None:
        for value in values:
            if role is Role.SENTINEL or kind_of(value).is_integer:
                self._roles.setdefault(value, role)

    def _note_bounds(self, op: Operation) -> None:
        if isinstance(op, vloop.CountedLoop):
            self._note_count(self._origins.behind([op.start, op.end], _is_condition))
        elif isinstance(op, vloop.ExitOp | gmir.BranchOp):
            loop = op.parent_op()
            assert loop is not None
            tests = self._origins.behind([op.condition], lambda value: not _is_condition(value))
            for test in filter(None, map(producer, filter(_is_condition, tests))):
                if not any(map(_is_condition, test.operands)):
                    self._note_test(self._origins.behind(test.operands), loop)

    def _note_test(self, inputs: set[SSAValue], loop: Operation) -> None:
        loads = [op for op in filter(None, map(producer, inputs)) if is_load(op)]
        loads = [op for op in loads if loop.is_ancestor(op)]
        if any(self._varies(self._origins.behind(op.operands), loop) for op in loads):
            self._roles.update(dict.fromkeys((op.result for op in loads), Role.SENTINEL))
        elif self._varies(inputs, loop):
            self._note_count(inputs)

    def _note_count(self, inputs: set[SSAValue]) -> None:
        self._assign(inputs, Role.COUNT)
        given = (self._parameters.get(value) for value in inputs if is_pointer(value))
        pointers = sorted((it for it in given if it and not it.memref), key=lambda it: it.position)
        if len(pointers) == 2:
            self.ends[pointers[1].position] = pointers[0]

    @staticmethod
    def _varies(inputs: set[SSAValue], loop: Operation) -> bool:
        arguments = (value for value in inputs if isinstance(value, BlockArgument))
        return any(
            loop.is_ancestor(value.block)
            and (isinstance(loop, vloop.LoopBase) or value.block.prev_block is not None)
            for value in arguments
        )


def _is_condition(value: SSAValue) -> bool:
    return value.type == i1.type


def _has_floats(op: Primitive) -> bool:
    return any(kind_of(value).is_float for value in op.operands)


def _shows_float_bits(op: Primitive) -> bool:
    return op.opcode in (o.Bitcast, o.CopySign) and _has_floats(op)


def _compared_constants(ops: Sequence[Primitive]) -> Iterator[int | float]:
    for op in ops:
        if op.opcode in (*o.INTEGER_COMPARISONS, *o.FLOAT_COMPARISONS):
            for value in op.inputs:
                if (bits := constant_of(value)) is not None:
                    yield kind_of(value).decode(bits)
