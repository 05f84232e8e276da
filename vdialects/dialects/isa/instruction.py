"""The op class behind every row of an instruction table.

    %sum = sve.fadd_m %a, %pg, %b, e = s : z        in SSA form
    sve.fadd_m d = z0, a = z0, pg = p0, b = z1, e = s     after the frame is laid out

A slot holds either an SSA value or, as a property, a register by name.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, OpTraits, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax
from vdialects.dialects.isa.registers import Register, RegisterType, register_of
from vdialects.dialects.isa.rows import TABLE, Field, Instruction, Slot, Symbol
from vdialects.dialects.numbers import NUMBER_TYPES, int_attr, number_of
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import QuickOp, is_value
from vdialects.dialects.traits import StatedEffects

_PRESENT = UnitAttr()
_word_attr = cache(StringAttr)


def _attribute(value: Field) -> Attribute:
    if isinstance(value, str):
        return _word_attr(value)
    if isinstance(value, Register):
        return value.type
    return SymbolRefAttr(value.name) if isinstance(value, Symbol) else int_attr(value)


def _field(attribute: Attribute | None) -> Field | None:
    if attribute is None:
        return None
    if isinstance(attribute, RegisterType):
        return attribute.data if isinstance(attribute.data, Register) else None
    if type(attribute) in NUMBER_TYPES:
        return number_of(attribute)
    if type(attribute) is StringAttr:
        return attribute.data
    return Symbol(attribute.root_reference.data) if isinstance(attribute, SymbolRefAttr) else None


class MachineOp(QuickOp):
    row: ClassVar[Instruction]

    @staticmethod
    def make(
        row: Instruction,
        named: Mapping[str, SSAValue | Field | None],
        result_types: Sequence[Attribute] = (),
        successors: Sequence[Block] = (),
    ) -> MachineOp:
        operands: list[SSAValue] = []
        properties: dict[str, Attribute] = {}
        for slot in row.shape.operands:
            if is_value(value := named.get(slot.name)):
                operands.append(value)
                if slot.optional:
                    properties[slot.name] = _PRESENT
        for name, value in named.items():
            if value is not None and not is_value(value):
                properties[name] = _attribute(value)
        return op_class(row).create(
            operands=operands,
            result_types=result_types,
            properties=properties,
            successors=successors,
        )

    @property
    def effect(self) -> Effect:
        if not self.attributes:
            return self.row.effect
        if "volatile" in self.attributes:
            return Effect.UNKNOWN
        return Effect.TRAPS if "traps" in self.attributes else self.row.effect

    @property
    def operand_slots(self) -> Sequence[Slot]:
        """The slot of each SSA operand."""
        if self.properties.keys().isdisjoint(self.row.operand_names):
            return self.row.required_operands
        found = self.properties.get
        return [
            slot
            for slot in self.row.shape.operands
            if (type(found(slot.name)) is UnitAttr if slot.optional else not found(slot.name))
        ]

    @property
    def result_slots(self) -> list[Slot]:
        return [slot for slot in self.row.shape.results if slot.name not in self.properties]

    @property
    def fields(self) -> dict[str, Field]:
        """Everything that it names outside of SSA: immediates, modifiers and registers."""
        found = ((name, _field(attribute)) for name, attribute in self.properties.items())
        return {name: value for name, value in found if value is not None}

    @property
    def named(self) -> dict[str, SSAValue | Field]:
        """What `make` needs to build this op again."""
        return {**self.fields, **{s.name: v for s, v in zip(self.operand_slots, self.operands)}}

    def field(self, name: str) -> Field | None:
        return _field(self.properties.get(name))

    def number(self, name: str, default: int = 0) -> int:
        value = self.field(name)
        return value if isinstance(value, int) else default

    def set_field(self, name: str, value: Field) -> None:
        self.properties[name] = _attribute(value)

    def registers(self, slots: Sequence[Slot]) -> list[Register]:
        return [r for slot in slots if isinstance(r := self.field(slot.name), Register)]

    @property
    def reads(self) -> list[Register]:
        """Once it is out of SSA."""
        return self.registers(self.row.shape.operands)

    @property
    def writes(self) -> list[Register]:
        """Once it is out of SSA."""
        return [*self.registers(self.row.shape.results), *self.row.clobbers]

    @property
    def most_instructions(self) -> int:
        # An entry of a table is a jump, or leads to a landing pad.
        entries = len(self.successors) if TABLE in self.row.traits else 0
        return 1 + self.row.shape.syntax.count("\n") + entries

    def assembly(self, label: Callable[[Block], str], symbol: Callable[[str], str]) -> str:
        fields = self.fields
        texts: dict[str, object] = {"op": self.row.name.partition("_")[0]}
        for name, value in fields.items():
            if isinstance(value, Register):
                texts[name] = _Spelled(self, value, fields)
            else:
                texts[name] = symbol(value.name) if isinstance(value, Symbol) else value
        if self.successors:
            texts["target"] = label(self.successors[0])
        present = (part for part, names in self.row.shape.parts if texts.keys() >= names)
        return "".join(part.format_map(texts) for part in present)

    def verify_(self) -> None:
        if problem := self._shape_problem() or self._register_problem():
            raise VerifyException(f"{self.name}: {problem}")

    def _shape_problem(self) -> str | None:
        row = self.row
        if len(self.operands) != len(self.operand_slots):
            return f"takes the operands {', '.join(slot.name for slot in self.operand_slots)}"
        if len(self.results) != len(self.result_slots):
            return f"has {len(self.result_slots)} results"
        extra = len(self.successors) - (row.successors or 0)
        if extra < 0 or (extra and TABLE not in row.traits) or self.regions:
            return f"has {row.successors or 0} successors and no regions"
        if len(self.successors) > 1 and any(block.args for block in self.successors):
            return "cannot pass block arguments"
        for name, is_required in row.fields.items():
            if is_required and name not in self.properties:
                return f"needs the field {name}"
        for name in self.properties:
            value = self.field(name)
            if name not in row.slots and (name not in row.fields or value is None):
                return f"has no field {name}"
            if name not in row.slots and isinstance(value, Register):
                return f"its field {name} cannot be a register"
            # Words go into the assembly as they are.
            if isinstance(value, str) and not re.fullmatch(r"[\w.+-]*", value, re.ASCII):
                return f"its field {name} must be a plain word"
        return row.table.field_problem(self.fields)

    def _register_problem(self) -> str | None:
        values = zip((*self.operand_slots, *self.result_slots), (*self.operands, *self.results))
        types = {name: self.properties.get(name) for name in self.row.slots}
        types |= {slot.name: value.type for slot, value in values}
        for name, type in types.items():
            classes = self.row.slots[name].classes
            if type is not None and not (isinstance(type, RegisterType) and type.cls in classes):
                return f"{name} must be a register of class {' or '.join(map(str, classes))}"
            if isinstance(self.properties.get(name), RegisterType) and self.field(name) is None:
                return f"{name} must be a value or one particular register"
        return None

    def print(self, printer: Printer) -> None:
        named, separator = self.named, " "
        by_position = True
        for name in (*self.row.slots, *self.row.fields):
            slot, value = self.row.slots.get(name), named.get(name)
            if slot in self.row.shape.operands:
                by_position &= isinstance(value, SSAValue) and not slot.optional
            if value is None:
                continue
            printer.print_string(separator)
            separator = ", "
            if not (isinstance(value, SSAValue) and by_position):
                printer.print_string(f"{name} = ")
            _print_value(printer, value, self.row)
        for block in self.successors:
            printer.print_string(separator)
            separator = ", "
            printer.print_block_name(block)
        printer.print_op_attributes(self.attributes)
        for index, result in enumerate(self.results):
            printer.print_string(", " if index else " : ")
            if isinstance(result.type, RegisterType):
                printer.print_string((register_of(result) or result.type.cls).name)
            else:
                printer.print_attribute(result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        row, successors = cls.row, list[Block]()
        named: dict[str, SSAValue | Field] = {}
        unnamed = (slot.name for slot in row.shape.operands if slot.name not in named)
        content, start = parser.lexer.input.content, parser.pos
        more = "\n" not in content[content.rfind(cls.name, 0, start) : start]
        more &= content[start : start + 1] not in ":{}"
        while more:
            if (block := parser.parse_optional_successor()) is not None:
                successors.append(block)
            elif (value := syntax.parse_optional_value(parser)) is not None:
                named[next(unnamed, "")] = value
            else:
                name = parser.parse_identifier()
                parser.parse_punctuation("=")
                named[name] = _parse_value(parser, row)
            more = parser.parse_optional_punctuation(",") is not None
        if any(isinstance(v, SSAValue) and name not in row.slots for name, v in named.items()):
            parser.raise_error(f"{cls.name} has no slot for one of these values", start)
        attributes = parser.parse_optional_attr_dict()
        types: list[Attribute] = []
        while parser.parse_optional_punctuation("," if types else ":"):
            start = parser.pos
            if (found := row.table.find_register(parser.parse_identifier())) is None:
                parser.raise_error("expected a register or a register class", start)
            types.append(found.type)
        op = MachineOp.make(row, named, types, successors)
        op.attributes |= attributes
        assert isinstance(op, cls)
        return op


@dataclass(frozen=True)
class _Spelled:
    op: MachineOp
    register: Register
    fields: Mapping[str, Field]

    def __format__(self, view: str) -> str:
        return self.op.row.table.spell(self.register, view, self.fields)


def _print_value(printer: Printer, value: SSAValue | Field, row: Instruction) -> None:
    if isinstance(value, SSAValue):
        printer.print_operand(value)
    elif isinstance(value, Symbol):
        printer.print_attribute(_attribute(value))
    elif isinstance(value, str):
        register = row.table.find_register(value)
        is_bare = re.fullmatch(r"[a-z]\w*", value) and not isinstance(register, Register)
        printer.print_string(value) if is_bare else printer.print_string_literal(value)
    else:
        printer.print_string(str(value))


def _parse_value(parser: Parser, row: Instruction) -> SSAValue | Field:
    if (value := syntax.parse_optional_value(parser)) is not None:
        return value
    if (symbol := parser.parse_optional_symbol_name()) is not None:
        return Symbol(symbol.data)
    if (text := parser.parse_optional_str_literal()) is not None:
        return text
    if (word := parser.parse_optional_identifier()) is not None:
        register = row.table.find_register(word)
        return register if isinstance(register, Register) else word
    return parser.parse_integer()


class _InstructionEffects(StatedEffects):
    @classmethod
    def is_bound_to_registers(cls, op: Operation) -> bool:
        """It names a register, or has a value that cannot be kept aside, as flags cannot."""
        types = (*op.operand_types, *op.result_types, *op.properties.values())
        places = [each.data for each in types if isinstance(each, RegisterType)]
        return not places or any(isinstance(it, Register) or it.size == 0 for it in places)


@cache
def op_class(row: Instruction) -> type[MachineOp]:
    if row.op_class is not None:
        return row.op_class
    traits = OpTraits(
        lambda: (_InstructionEffects() if row.successors is None else IsTerminator(),)
    )
    members = {"name": repr(row), "row": row, "traits": traits}
    return type(repr(row).replace(".", "_"), (MachineOp,), members)
