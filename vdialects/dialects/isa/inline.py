"""Inline assembly as an instruction, whose row follows from its properties.

    %sum = sve.asm "add %x[0], %x[1], #1"(%a) {slots = "=x x", clobbers = "nzcv"} : !a64.reg<x>

`slots` has a word for each operand of the template: `=` for a result, a register class, perhaps
the only registers allowed after `:`, then `&` if no result may overlap it, or `@` and the result
that overwrites it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any, Self

from xdsl.dialects.builtin import StringAttr
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects.assembly import TemplateOp
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.isa.rows import Instruction, Shape, Slot

_TEXTS = ("template", "slots", "clobbers")
_INSTRUCTIONS_PER_STATEMENT = 2
_INSTRUCTIONS_OF_A_DIRECTIVE = 2048
"""A directive may stand for any amount of code. This is more than a short branch can cover."""


def slot_word(
    cls: RegisterClass, only: Iterable[Register] | None, is_result: bool, ending: str = ""
) -> str:
    listed = "" if only is None else ":" + "/".join(register.name for register in only)
    return f"{'=' * is_result}{cls.name}{listed}{ending}"


class InlineOp(TemplateOp, MachineOp):
    """Inline assembly. The operand `%[n]` of its template is in the slot `rn`."""

    @classmethod
    def create(cls, **parts: Any) -> Self:
        op = super().create(**parts)
        texts = [op.field(name) for name in _TEXTS]
        if all(isinstance(text, str) for text in texts):
            vars(op)["row"] = _row(cls.row, *texts[1:]) or cls.row
        return op

    @property
    def most_instructions(self) -> int:
        statements = [it for it in re.split(r"[\n;]", self.template) if it.strip()]
        has_directive = any(re.match(r"\s*(\S+:\s*)*\.\w+(\s|$)", it) for it in statements)
        plain = _INSTRUCTIONS_PER_STATEMENT * len(statements)
        return plain + _INSTRUCTIONS_OF_A_DIRECTIVE * has_directive

    def _shape_problem(self) -> str | None:
        counts = len(self.operand_slots), len(self.result_slots)
        if self.row is type(self).row or (len(self.operands), len(self.results)) != counts:
            return "needs a template, clobbers, and a slot for each result and each operand"
        return None


@cache
def _row(general: Instruction, slots: str, clobbers: str) -> Instruction | None:
    """None if the words are wrong."""

    def find(name: str, wanted: type[Any]) -> Any:
        if not isinstance(found := general.table.find_register(name), wanted):
            raise VerifyException(name)
        return found

    results, operands = list[Slot](), list[Slot]()
    try:
        for number, word in enumerate(slots.split()):
            parts = re.fullmatch(r"(=?)(\w+)(?::([\w/]+))?(&?)(?:@(\d+))?", word)
            if parts is None or int(parts[5] or -1) >= len(results):
                return None
            only = tuple(find(it, Register) for it in parts[3].split("/")) if parts[3] else None
            made = Slot(
                f"r{number}", (find(parts[2], RegisterClass),), late=bool(parts[4]), only=only
            )
            tied = replace(made, tied=True, tied_to=int(parts[5])) if parts[5] else made
            (results if parts[1] else operands).append(tied)
        lost = tuple(find(name, Register) for name in clobbers.split())
    except VerifyException:
        return None
    return replace(general, shape=Shape("", tuple(results), tuple(operands), _TEXTS), clobbers=lost)


def inline_properties(
    template: str, slots: Iterable[str], clobbers: Iterable[Register]
) -> dict[str, StringAttr]:
    texts = template, " ".join(slots), " ".join(register.name for register in clobbers)
    return dict(zip(_TEXTS, map(StringAttr, texts)))
