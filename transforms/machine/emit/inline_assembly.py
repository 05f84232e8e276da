"""Fills in the template of inline assembly."""

from __future__ import annotations

import re

from vdialects.diagnostics import CompileError
from vdialects.dialects.assembly import ESCAPE, operand_in
from vdialects.dialects.isa.inline import InlineOp
from vdialects.dialects.isa.registers import Register
from vdialects.transforms.target.target import Target


def inline_text(op: InlineOp, unique: str, target: Target) -> str:
    """`unique` is a number that no other piece of assembly in the file gets."""
    table, general = target.assembly, target.convention.integer_result.cls

    def fill(escape: re.Match[str]) -> str:
        register, text = op.field(f"r{operand_in(escape)}"), None
        if isinstance(register, Register):
            views = table.general_views if register.cls is general else table.float_views
            text = views[escape["view"]](register) if escape["view"] in views else None
        if (text := text or {"%%": "%", "%=": unique}.get(escape[0])) is None:
            raise CompileError(f"in this inline assembly, '{escape[0]}' names no register", op)
        return text

    return re.sub(ESCAPE, fill, op.template)
