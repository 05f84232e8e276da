"""How many registers are in use along a block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from xdsl.ir import Operation, SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of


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
        slots = op.operand_slots if isinstance(op, MachineOp) else ()
        late = {value for slot, value in zip(slots, op.operands) if slot.late} - live
        peak |= units + units_of(late)
        units -= units_of(live.intersection(op.results))
        live.difference_update(op.results)
        units += units_of(set(op.operands) - live)
        live.update(op.operands)
    return peak | units
