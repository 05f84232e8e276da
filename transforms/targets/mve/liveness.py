"""Which registers are still needed, once instructions name them."""

from __future__ import annotations

from collections.abc import Iterable

from xdsl.ir import Block, Operation, Region

from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import P0
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import CALLS
from vdialects.dialects.isa.t32 import APSR, LR, SCRATCH, Q, R, t32
from vdialects.transforms.analysis.flow import block_of

Units = frozenset[str]


def units(registers: Iterable[Register]) -> Units:
    return frozenset(unit for register in registers for unit in register.units)


_LOST_IN_CALLS = units((*R.numbered(range(4)), SCRATCH, LR, *Q.numbered(range(4)), P0, APSR))


def reads(op: Operation) -> Units:
    """The link register and the saved registers do not count as read by a return."""
    if not isinstance(op, MachineOp):
        return frozenset()
    if "it" in op.properties:
        return units([*op.reads, *op.writes, APSR])
    return units([LR] if op.row is t32.push else op.reads)


def writes(op: Operation) -> Units:
    if not isinstance(op, MachineOp):
        return frozenset()
    return _LOST_IN_CALLS if CALLS in op.row.traits else units(op.writes)


def touches(op: Operation, register: Register) -> bool:
    return not (reads(op) | writes(op)).isdisjoint(register.units)


def instructions(block: Block) -> list[MachineOp]:
    return [op for op in block.ops if isinstance(op, MachineOp)]


class LiveRegisters:
    def __init__(self, region: Region) -> None:
        self.on_entry: dict[Block, Units] = {}
        written: dict[Block, Units] = {}
        for block in region.blocks:
            read = written[block] = frozenset()
            for op in reversed(block.ops):
                read = read - (own := writes(op)) | reads(op)
                written[block] |= own
            self.on_entry[block] = read
        changed = True
        while changed:
            changed = False
            for block in reversed(region.blocks):
                if passing := self.on_exit(block) - written[block] - self.on_entry[block]:
                    self.on_entry[block] |= passing
                    changed = True

    def on_exit(self, block: Block) -> Units:
        return frozenset[str]().union(*(self.on_entry[each] for each in successors(block)))

    def needs(self, block: Block, register: Register) -> bool:
        return not self.on_entry[block].isdisjoint(register.units)

    def is_read_after(self, op: Operation, wanted: Units) -> bool:
        block, following = block_of(op), op.next_op
        while following is not None and wanted:
            if not wanted.isdisjoint(reads(following)):
                return True
            wanted, following = wanted - writes(following), following.next_op
        return not wanted.isdisjoint(self.on_exit(block))

    def live_after(self, block: Block, register: Register) -> set[Operation]:
        """The ops of the block after which a one-unit register is still needed."""
        (unit,), found = register.units, set[Operation]()
        is_live = unit in self.on_exit(block)
        for op in reversed(block.ops):
            if is_live:
                found.add(op)
            is_live = unit in reads(op) or (is_live and unit not in writes(op))
        return found
