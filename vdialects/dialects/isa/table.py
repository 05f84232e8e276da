"""Instruction tables, and all that it takes to write one."""

from __future__ import annotations

from xdsl.ir import Dialect

from vdialects.dialects.isa.instruction import op_class
from vdialects.dialects.isa.rows import Instruction, Rows, Shape, Slot, Spelling, slot

__all__ = ["Instruction", "Shape", "Slot", "Spelling", "Table", "slot"]


class Table(Rows):
    def dialect(self) -> Dialect:
        ops = [op_class(row) for row in self.rows.values()]
        return Dialect(self.dialect_name, [*ops], [self.register_types[0]])
