"""Instruction tables, and all that it takes to write one."""

from __future__ import annotations

from xdsl.ir import Dialect

from vdialects.dialects.isa.inline import InlineOp
from vdialects.dialects.isa.instruction import op_class
from vdialects.dialects.isa.rows import INLINE, Instruction, Rows, Shape, Slot, Spelling, slot
from vdialects.dialects.opcodes import Effect

__all__ = ["Instruction", "Shape", "Slot", "Spelling", "Table", "slot"]


class Table(Rows):
    def add_inline_assembly(self, cost: str) -> None:
        """The row `asm`, which may use any register that the table knows."""
        made = type(f"{self.dialect_name}_asm", (InlineOp,), {"name": f"{self.dialect_name}.asm"})
        made.row = self("asm", Shape(""), cost, Effect.UNKNOWN, traits={INLINE}, op_class=made)

    def dialect(self) -> Dialect:
        """Compiling does without it, and makes the classes of only those rows that it uses."""
        ops = [op_class(row) for row in self.rows.values()]
        return Dialect(self.dialect_name, [*ops], [self.register_types[0]])
