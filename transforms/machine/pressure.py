"""How many registers are in use along a block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from xdsl.ir import Operation, SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, class_of
from vdialects.dialects.isa.rows import Slot
from vdialects.dialects.quick_ops import operands_of


def _slots(op: Operation) -> Sequence[Slot]:
    return op.operand_slots if isinstance(op, MachineOp) else ()


def units_of(values: Iterable[SSAValue]) -> Counter[str]:
    units = Counter[str]()
    for value in values:
        cls = class_of(value)
        units[cls.file] += cls.width
    return units


def peak_pressure(ops: Sequence[Operation], live_out: Iterable[SSAValue]) -> Counter[str]:
    """The most units of each register file that are live at once."""
    live = set(live_out)
    units = units_of(live)
    peak = units.copy()
    for op in reversed(ops):
        slots, operands = _slots(op), operands_of(op)
        late = {value for slot, value in zip(slots, operands) if slot.late} - live
        for file, count in (units + units_of(late) if late else units).items():
            if count > peak[file]:
                peak[file] = count
        for cls in map(class_of, live.intersection(op.results)):
            units[cls.file] -= cls.width
        live.difference_update(op.results)
        for cls in map(class_of, set(operands) - live):
            units[cls.file] += cls.width
        live.update(operands)
    return peak | units


def excess_in_subsets(ops: Sequence[Operation], live_out: Iterable[SSAValue]) -> Counter[str]:
    """By file, how many too many values are live that need one of a few registers, as p0 to p7."""
    limited: dict[tuple[Register, ...], set[SSAValue]] = {}
    for op in ops:
        for slot, value in zip(_slots(op), operands_of(op)):
            if slot.only is not None and len(slot.only) > 1:
                limited.setdefault(slot.only, set()).add(value)
    excess = Counter[str]()
    for registers, values in limited.items():
        live = values.intersection(live_out)
        for op in reversed(ops):
            live = live.difference(op.results) | values.intersection(operands_of(op))
            # One is kept spare, since the allocator cannot pack live ranges perfectly.
            excess |= Counter({registers[0].cls.file: len(live) + 1 - len(registers)})
    return excess
