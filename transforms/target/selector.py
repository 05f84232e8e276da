"""The builder that selection rules get as `s`. It takes terms of instructions or `gmir`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Protocol, cast

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, SSAValue

from vdialects.diagnostics import suggestion
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.table import Instruction, Slot
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import ENVIRONMENT_FLAGS, Effect, FEq, Load, SExt, Store, Term, ZExt
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.banks import Banks
from vdialects.transforms.target.convention import Convention
from vdialects.transforms.target.vectors import Vectors

_ACCESSES = (Effect.READS, Effect.WRITES)
LoadFolder = Callable[[MachineOp, MachineOp, str], MachineOp | None]
"""Given a load, its user and the slot that it fills: a new instruction for both, or None."""


@dataclass(frozen=True)
class Selection:
    rules: Rules
    branch: Callable[[Selector, SSAValue, Block, Block], Term]
    """The terminator that goes to the first block if the condition holds."""
    implied: Mapping[str, Callable[[Selector, Kind], Any]]
    """Fills each slot or field of this name that a rule leaves out, given the term's kind."""
    fold_load: LoadFolder | None = None
    conditions: Rules = field(default_factory=Rules)
    """Rules that set the flags for a condition, where several rule sets have such."""

    @cached_property
    def implied_in(self) -> Callable[[Instruction], list[tuple[str, Any]]]:
        """Those of `implied` that a row has."""
        items = self.implied.items()
        return cache(lambda row: [e for e in items if e[0] in row.slots or e[0] in row.fields])

    def problem_with(self, term: Term) -> str | None:
        """What keeps `Selector.emit` from taking the term of an instruction."""
        row: Instruction = term.head
        known = (*row.slots, *row.fields, "kind", "result", "successors")
        if unknown := next((name for name in term.options if name not in known), None):
            return f"{row} has no operand or field '{unknown}'{suggestion(unknown, known)}"
        placed = (slot.name for slot in row.shape.operands[: len(term.arguments)])
        return row.problem_with(len(term.arguments), {*placed, *term.options, *self.implied})


class SelectedFor(Protocol):
    """What selection asks of a `Target`."""

    @property
    def vectors(self) -> Vectors: ...

    @property
    def banks(self) -> Banks: ...

    @property
    def convention(self) -> Convention: ...

    @property
    def selection(self) -> Selection: ...


class Selector(Builder):
    """A term's `kind` is the root's unless it names one. Ops of `gmir` are selected later."""

    def __init__(self, root: Operation, target: SelectedFor) -> None:
        super().__init__(block_of(root), root, generic=True)
        self.root, self.target = root, target

    @property
    def primitive(self) -> Primitive:
        assert isinstance(self.root, Primitive)
        return self.root

    def __call__(self, expression: Expression, kind: Kind | None = None) -> SSAValue:
        if isinstance(expression, Term) and isinstance(expression.head, Instruction):
            return self.emit(expression, kind).results[0]
        return super().__call__(expression, kind)

    def emit(self, term: Term, kind: Kind | None = None) -> MachineOp:
        row: Instruction = term.head
        named = dict(zip(row.operand_names, term.arguments), **term.options)
        root = self.root if isinstance(self.root, Primitive) else None
        kind = kind or (root.kind if root else self.target.convention.word)
        kind = cast(Kind, named.pop("kind", kind))
        successors, result_kind = named.pop("successors", ()), named.pop("result", kind)
        for name, implied in self.target.selection.implied_in(row):
            if name not in named:
                named[name] = implied(self, kind)
        if problem := row.problem_with(len(term.arguments), named):
            raise TypeError(problem)
        for name, value in named.items():
            if isinstance(value, Term):
                named[name] = self(value, kind)
            elif isinstance(value, int) and name in row.slots:
                named[name] = self(value, self.target.convention.word if kind.is_vector else kind)
        if root and row.effect in _ACCESSES and root.opcode.effect is row.effect:
            named["object"] = root.number("object") if "object" in root.properties else None
            named["bytes"] = _extent(root)
        types = [
            self._class_for(slot, result_kind).type
            for slot in row.shape.results
            if slot.name not in named
        ]
        op = self.insert(MachineOp.make(row, named, types, successors))
        if root and (flags := root.flags):
            if "volatile" in flags and row.effect is not Effect.NONE:
                op.attributes["volatile"] = UnitAttr()
            if flags & ENVIRONMENT_FLAGS and row.effect is Effect.NONE and op.operands:
                op.attributes["volatile" if "strict" in flags else "traps"] = UnitAttr()
        return op

    def _class_for(self, slot: Slot, kind: Kind) -> Any:
        if len(slot.classes) == 1:
            return slot.classes[0]
        banks = self.target.banks
        return banks.register_class(kind, banks.usual(kind))

    def choose(self, rules: Rules, value: SSAValue, **context: Any) -> Any:
        """What the first of `rules` that matches `value` gives, or None."""
        op = self.primitive if value.owner is self.root else producer(value)
        for rule, bindings in rules.matches(op, s=self, **context) if op else ():
            if (result := rule.build(bindings)) is not None:
                return result
        return None


def shift_count(value: SSAValue) -> SSAValue:
    """For an instruction that reads only its lowest six bits, and so needs no extension."""
    extension = producer(value, SExt, ZExt)
    return extension.inputs[0] if extension and kind_of(extension.inputs[0]).bits >= 8 else value


def signals(comparison: Primitive) -> bool:
    """Whether it must raise "invalid" for a quiet NaN, as C's `<` does."""
    return "strict" in comparison.flags and comparison.opcode is not FEq


def _extent(access: Primitive) -> int | None:
    """The bytes from its address on that it covers, if they are known."""
    if (lanes := access.kind.lanes) is None:
        return access.memory_bytes
    is_known = not lanes.scalable and access.opcode in (Load, Store) and access.kind.bits > 1
    return access.memory_bytes * lanes.minimum if is_known else None
