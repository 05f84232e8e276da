"""Selects inline assembly, and atomic operations as the target's sequences for them.

Either becomes one instruction, so no spill or copy can come between its lines.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.assembly import ESCAPE
from vdialects.dialects.atomics import OPERANDS
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.inline import inline_properties, slot_word
from vdialects.dialects.isa.instruction import op_class
from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.kinds import Kind, kind_of, low_level
from vdialects.transforms.machine.frame.needs import FrameNeeds
from vdialects.transforms.target.target import Target


def select_assembly(
    b: Builder, op: gmir.AssemblyOp | gmir.AtomicOp, target: Target
) -> Sequence[SSAValue]:
    if isinstance(op, gmir.AtomicOp):
        return _atomic(b, op, target)
    kinds, registers = [*map(kind_of, op.results)], _Registers(op, op.clobbers, target)
    return registers.build(b, op.template, op.constraints, kinds, op.operands)


def _atomic(b: Builder, op: gmir.AtomicOp, target: Target) -> Sequence[SSAValue]:
    word, kind = target.convention.word, op.kind or target.convention.word
    if kind.bits > word.bits:
        raise CompileError(f"{target.name} has no atomic operations on {kind}", op)
    is_used = any(result.first_use for result in op.results)
    lines, special = target.assembly.atomic(op.operation, kind.bits, op.order, is_used)
    text, inputs = "\n\t".join(lines), OPERANDS[op.operation]
    mentioned = ["old"] * len(op.results) + [it["name"] for it in re.finditer(ESCAPE, text)]
    outputs = [name for name in dict.fromkeys(mentioned) if name not in inputs]
    numbers = {name: str(number) for number, name in enumerate((*outputs, *inputs))}
    constraints = [special.get(name, "=&r") for name in outputs]
    constraints += [numbers.get(special.get(name, ""), "r") for name in inputs]
    text = re.sub(ESCAPE, lambda it: f"%{it['view']}[{numbers[it['name']]}]", text)
    is_signed = target.convention.extends_sign(kind, "zeroext")
    operands = [b.resize(value, word.bits, signed=is_signed) for value in op.operands]
    made = _Registers(op, (), target).build(b, text, constraints, [word] * len(outputs), operands)
    return [b.resize(old, kind.bits, signed=False) for old in made[: len(op.results)]]


class _Registers:
    """What the operands of one op may be in."""

    def __init__(self, op: Operation, clobbers: Sequence[str], target: Target) -> None:
        self.op, self.target, self.table = op, target, target.assembly
        convention, function = target.convention, op.parent_op()
        if isinstance(function, FuncOp) and FrameNeeds.of(function).grows:
            convention = convention.reserving(target.frame_code.frame_pointer)
        self.allocatable = convention.allocatable
        names = (name.lstrip("%#").lower() for name in clobbers)
        ignored = ("memory", "cc", "redzone")
        self.clobbered = [
            register
            for name in names
            if name not in ignored and name not in self.table.unallocated
            for register in self._clobbered_by(name)
        ]

    def error(self, problem: str) -> CompileError:
        return CompileError(f"in this inline assembly, {problem}", self.op)

    def _clobbered_by(self, name: str) -> list[Register]:
        """Nothing for a register of a kind that this target does not have."""
        if (register := self.table.register_named(name)) is None:
            raise self.error(f"'{name}' is no register of {self.target.name}")
        usable = (*self.table.scratch, *(it for each in self.allocatable.values() for it in each))
        if any(map(register.overlaps, usable)):
            return [register]
        if register.cls is self.target.convention.integer_result.cls:
            raise self.error(f"the reserved register '{name}' cannot be clobbered")
        return []

    def _allowed(self, word: str, cls: RegisterClass) -> list[Register]:
        if word.startswith("{") and (named := self.table.register_named(word[1:-1])):
            found = [it for it in self.allocatable[cls] if it.units[0] == named.units[0]]
            if not found:
                raise self.error(
                    f"the register '{word[1:-1]}' is reserved, or cannot hold this operand"
                )
        elif letter := self.table.letters.get(word):
            numbers = letter.numbers
            found = [it for it in self.allocatable[cls] if numbers is None or it.number in numbers]
        else:
            raise self.error(f"the constraint '{word}' needs vd-translate first")
        if free := [it for it in found if not any(map(it.overlaps, self.clobbered))]:
            return free
        raise self.error(f"the constraint '{word}' leaves no register that is not clobbered")

    def build(
        self,
        b: Builder,
        template: str,
        constraints: Sequence[str],
        kinds: Sequence[Kind],
        operands: Sequence[SSAValue],
    ) -> Sequence[SSAValue]:
        """The results come first among the constraints."""
        banks, count = self.target.banks, len(kinds)
        classes = [banks.register_class(kind, banks.usual(kind)) for kind in kinds]
        classes += map(banks.class_of, operands)
        words = [constraint.lstrip("=&") for constraint in constraints]
        tied = {n: int(it) for n, it in enumerate(words) if it.isdecimal() and int(it) < count <= n}
        allowed = [self._allowed(words[tied.get(n, n)], cls) for n, cls in enumerate(classes)]
        for side in (range(count), range(count, len(words))):
            taken = [allowed[n][0].units[0] for n in side if len(allowed[n]) == 1]
            if len(set(taken)) < len(taken):
                raise self.error("two operands need the same register")
        if len(set(tied.values())) < len(tied):
            raise self.error("two inputs match the same output")
        is_early = any(constraint.startswith("=&") for constraint in constraints)
        slots: list[str] = []
        for number, (cls, only) in enumerate(zip(classes, allowed)):
            if number >= count and len(only) == 1 and only in allowed[:count]:
                tied.setdefault(number, allowed.index(only))
            is_late = number >= count and (is_early or constraints[number].startswith("&"))
            ending = f"@{tied[number]}" if number in tied else "&" * is_late
            is_any = len(only) == len(self.allocatable[cls])
            slots.append(slot_word(cls, None if is_any else only, number < count, ending))
        made = op_class(self.table.row).create(
            operands=operands,
            result_types=[low_level(kind) for kind in kinds],
            properties=inline_properties(template, slots, [*self.clobbered, *self.table.flags]),
        )
        return b.insert(made).results
