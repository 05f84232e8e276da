"""Live ranges, and bundles of values that are to share a register.

A set of program points is the bits of an integer. Op number n reads its operands at point 2n and
writes its results at point 2n + 1.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import (
    Register,
    RegisterClass,
    RegisterType,
    class_of,
    register_of,
)
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.flow import Flow, Liveness, block_of
from vdialects.transforms.machine.regalloc.frequencies import block_frequencies
from vdialects.transforms.machine.schedule.code_motion import is_movable
from vdialects.transforms.machine.symbols import returns_twice
from vdialects.transforms.rewriting.editing import is_copy
from vdialects.transforms.target.convention import Convention


@dataclass(eq=False)
class Bundle:
    values: list[SSAValue]
    cls: RegisterClass
    allowed: tuple[Register, ...]
    points: int
    by_origin: dict[SSAValue, int]
    """Its points, by the value that it then holds a copy of. Copies of one value may overlap."""
    register: Register | None
    is_fixed: bool
    ops: list[Operation] = field(default_factory=list[Operation])
    """Those that spilling it would add a load or a store to."""
    spill_cost: float = 0
    weight: float = 0
    """That cost for each point that spilling would free."""
    saveable: tuple[Register, ...] = ()
    """More registers, which calls overwrite, if saving them there costs less than spilling."""
    partners: list[tuple[float, Bundle, SSAValue]] = field(default_factory=list)
    """The other ends of its copies, with their frequency and the value copied."""

    def overlap(self, other: Bundle, origin: SSAValue) -> int:
        """The points where the two would need different registers."""
        agreeing = self.by_origin.get(origin, 0) & other.by_origin.get(origin, 0)
        return self.points & other.points & ~agreeing


def in_register(value: SSAValue) -> bool:
    return isinstance(value.type, RegisterType)


def origin_of(value: SSAValue) -> SSAValue:
    while is_copy(value.owner):
        value = value.owner.operands[0]  # pyright: ignore[reportAttributeAccessIssue]
    return value


def constant_op(value: SSAValue) -> Operation | None:
    """The op that makes the value from nothing, if it can do so again anywhere."""
    op = value.owner
    if not isinstance(op, Operation) or operands_of(op) or len(op.results) != 1:
        return None
    return op if is_movable(op) and not (isinstance(op, MachineOp) and op.row.clobbers) else None


def constant_maker(bundle: Bundle) -> Operation | None:
    origin, *others = bundle.by_origin
    return None if others else constant_op(origin)


class Bundles:
    """`brief` are the values that spilling has made, and that cannot be spilled again.

    `borders` are the copies that splitting has made, and that are not coalesced again.
    """

    def __init__(
        self,
        function: FuncOp,
        flow: Flow,
        convention: Convention,
        brief: Collection[SSAValue],
        borders: Collection[SSAValue],
    ) -> None:
        self.flow, self.convention, self.brief, self.borders = flow, convention, brief, borders
        self.frequency = block_frequencies(flow)
        self.block_points: dict[Block, int] = {}
        self.numbers: dict[Operation, int] = {}
        self.call_at: dict[int, gmir.CallOp] = {}
        self.ops = [op for block in function.body.blocks for op in ops_of(block)]
        self.clobbered: dict[str, int] = {}
        """The points at which instructions overwrite each unit."""
        self.calls: dict[tuple[Register, ...], int] = {}
        """The points of the calls that preserve these registers."""
        self.second_returns = 0
        """The points of the calls that return twice."""
        self.ranges = self._live_ranges(function)
        self.of = {value: self._bundle(value, points) for value, points in self.ranges.items()}
        self._apply_constraints()
        self._coalesce()
        self._weigh()

    def __iter__(self) -> Iterator[Bundle]:
        return iter(dict.fromkeys(self.of.values()))

    def calls_across(self, bundle: Bundle) -> Iterator[tuple[gmir.CallOp, SSAValue]]:
        """Each with the value that the bundle holds there."""
        crossed = bundle.points & sum(self.calls.values())
        for value in bundle.values:
            while own := crossed & self.ranges[value]:
                point = own.bit_length() - 1
                crossed ^= 1 << point
                yield self.call_at[point], value

    def part_of(self, bundle: Bundle, points: int, ops: Iterable[Operation]) -> Bundle:
        """What splitting would make of it. The registers that calls deny it count again."""
        allowed, points = self.convention.allocatable[bundle.cls], bundle.points & points
        part = Bundle(bundle.values, bundle.cls, allowed, points, bundle.by_origin, None, False)
        part.spill_cost = sum(self.frequency[block_of(op)] for op in ops)
        self._settle(part)
        return part

    def points_of(self, first: Operation, last: Operation) -> int:
        """From the reading of one op to that of a later one."""
        return (2 << 2 * self.numbers[last]) - (1 << 2 * self.numbers[first])

    def _live_ranges(self, function: FuncOp) -> dict[SSAValue, int]:
        live_out, first = Liveness(function.body).live_out, 0
        ranges: dict[SSAValue, int] = {
            value: 0
            for block in function.body.blocks
            for value in (*block.args, *(result for op in ops_of(block) for result in op.results))
        }
        for block in function.body.blocks:
            first = self._add_block(block, first, live_out[block], ranges)
        return {value: points for value, points in ranges.items() if in_register(value)}

    def _add_block(
        self, block: Block, first: int, live_out: set[SSAValue], ranges: dict[SSAValue, int]
    ) -> int:
        """`first` is the number of the block's start, and the result that of the next block's."""
        ops = ops_of(block)
        end = dict.fromkeys(live_out, 2 * (first + len(ops)) + 1)

        def close(value: SSAValue, start: int) -> None:
            ranges[value] |= (1 << end.pop(value, start) - start + 1) - 1 << start

        for number, op in reversed(list(enumerate(ops, first + 1))):
            self.numbers[op], writes = number, 2 * number + 1
            for result in op.results:
                close(result, writes)
            late = [slot.late for slot in op.operand_slots] if isinstance(op, MachineOp) else []
            for index, value in enumerate(operands_of(op)):
                last = writes if late and late[index] else writes - 1
                end[value] = max(end.get(value, 0), last)
            if isinstance(op, gmir.CallOp):
                kept = self.convention.kept_by(op)
                self.call_at[writes] = op
                self.calls[kept] = self.calls.get(kept, 0) | 1 << writes
                self.second_returns |= returns_twice(op) << writes
            for register in op.row.clobbers if isinstance(op, MachineOp) else ():
                for unit in register.units:
                    self.clobbered[unit] = self.clobbered.get(unit, 0) | 1 << writes
        for value in {*end, *block.args}:
            close(value, 2 * first + 1)
        self.block_points[block] = (1 << 2 * len(ops) + 2) - 1 << 2 * first
        return first + len(ops) + 1

    def _bundle(self, value: SSAValue, points: int) -> Bundle:
        cls, fixed = class_of(value), register_of(value)
        allowed = (fixed,) if fixed else self.convention.allocatable[cls]
        return Bundle([value], cls, allowed, points, {origin_of(value): points}, fixed, bool(fixed))

    def _merge(self, first: Bundle, second: Bundle) -> None:
        if first is second:
            return
        if len(first.values) < len(second.values):
            first, second = second, first
        first.values += second.values
        first.points |= second.points
        if first.allowed is not second.allowed:
            first.allowed = tuple(each for each in first.allowed if each in second.allowed)
        first.register, first.is_fixed = (
            first.register or second.register,
            first.is_fixed or second.is_fixed,
        )
        for origin, points in second.by_origin.items():
            first.by_origin[origin] = first.by_origin.get(origin, 0) | points
        self.of |= dict.fromkeys(second.values, first)

    def _apply_constraints(self) -> None:
        for op in self.ops:
            if isinstance(op, gmir.JumpOp):
                for value, argument in zip(op.arguments, op.destination.args):
                    if in_register(value):
                        self._merge(self.of[value], self.of[argument])
            elif isinstance(op, MachineOp):
                slots = (*op.operand_slots, *op.result_slots)
                for slot, value in zip(slots, (*operands_of(op), *op.results)):
                    bundle = self.of[value]
                    if slot.only is not None:
                        bundle.allowed = tuple(each for each in bundle.allowed if each in slot.only)
                    if slot.tied:
                        self._merge(bundle, self.of[op.results[slot.tied_to]])

    def _copies(self) -> list[tuple[float, SSAValue, SSAValue]]:
        copies = [
            (self.frequency[block_of(op)], operands_of(op)[0], op.results[0])
            for op in self.ops
            if is_copy(op) and in_register(operands_of(op)[0]) and in_register(op.results[0])
        ]
        return sorted(copies, key=lambda copy: -copy[0])

    def _coalesce(self) -> None:
        """A named register or a brief value is only a hint, so that the other end can spill."""
        copies = self._copies()
        brief = {self.of[value] for value in self.brief if value in self.of}
        for _, source, copy in copies:
            first, second = self.of[source], self.of[copy]
            pinned = any(each.is_fixed or each in brief for each in (first, second))
            pinned |= copy in self.borders
            # What `longjmp` comes back to must still be in its slot, though it seems dead by then.
            pinned |= bool((first.points | second.points) & self.second_returns)
            alike = first.cls is second.cls and not set(first.allowed).isdisjoint(second.allowed)
            if alike and not pinned and not first.overlap(second, origin_of(source)):
                self._merge(first, second)
        for frequency, source, copy in copies:
            first, second = self.of[source], self.of[copy]
            if first is not second:
                first.partners.append((frequency, second, origin_of(source)))
                second.partners.append((frequency, first, origin_of(source)))

    def _needs_registers(self, op: Operation) -> bool:
        if is_copy(op) and in_register(operands_of(op)[0]) and in_register(op.results[0]):
            return self.of[operands_of(op)[0]] is not self.of[op.results[0]]
        return not isinstance(op, gmir.JumpOp)

    def _weigh(self) -> None:
        for op in filter(self._needs_registers, self.ops):
            frequency = self.frequency[block_of(op)]
            for bundle in {*filter(None, map(self.of.get, (*operands_of(op), *op.results)))}:
                bundle.spill_cost += frequency
                bundle.ops.append(op)
        for bundle in self:
            self._settle(bundle)

    def _settle(self, bundle: Bundle) -> None:
        """Its weight, and what the calls that it lives across leave it."""
        bundle.spill_cost /= 4 if constant_maker(bundle) else 1
        bundle.weight = bundle.spill_cost / (bundle.points.bit_count() + 20)
        if bundle.cls.size == 0 or any(value in self.brief for value in bundle.values):
            bundle.weight = math.inf
        allowed = bundle.allowed
        for kept, points in self.calls.items():
            if bundle.points & points and not bundle.is_fixed:
                bundle.allowed = tuple(each for each in bundle.allowed if each in kept)
        may_save = bundle.allowed is not allowed and bundle.cls.size and not self.second_returns
        if may_save and self._saving_pays(bundle):
            bundle.saveable = tuple(each for each in allowed if each not in bundle.allowed)

    def _saving_pays(self, bundle: Bundle) -> bool:
        cost = 0.0
        for call, value in self.calls_across(bundle):
            at_call = self.frequency[block_of(call)]
            cost += at_call + min(at_call, self.frequency[block_of(value)])
            if cost >= bundle.spill_cost:
                return False
        return True
