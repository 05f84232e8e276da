"""Generic machine IR: blocks with arguments, and every opcode on low-level types.

Only `gmir.jump` passes block arguments, so every edge that needs copies has a block for them.
Jumps, calls, returns, copies and stack addresses also work on registers: they outlive instruction
selection, and become instructions when the frame is laid out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Block, Data, Dialect, Operation, SSAValue, TypeAttribute
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    successor_def,
    traits_def,
    var_operand_def,
    var_successor_def,
)
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax
from vdialects.dialects.assembly import AssemblyBase
from vdialects.dialects.atomics import AtomicBase
from vdialects.dialects.calls import CallBase
from vdialects.dialects.kinds import LowLevelType, i1, i32, i64, kind_of_type
from vdialects.dialects.numbers import NumberAttr, int_attr, number_of
from vdialects.dialects.op_classes import define_primitives
from vdialects.dialects.opcodes import Copy, Effect, Undef
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_checks import QuickChecks
from vdialects.dialects.quick_ops import QuickIRDLOp, quick_op_definition
from vdialects.dialects.traits import StatedEffects

if TYPE_CHECKING:
    from vdialects.dialects.stubs.gmir import *  # noqa: F403  # pyright: ignore[reportMissingModuleSource]


@irdl_attr_definition
class SlotType(Data[int], TypeAttribute):
    """A spill slot. A copy to it is a store, and a copy from it is a load."""

    name = "gmir.slot"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        with parser.in_angle_brackets():
            return parser.parse_integer(allow_negative=False)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


@quick_op_definition
class JumpOp(QuickIRDLOp):
    """Goes to a block, and gives it its arguments."""

    name = "gmir.jump"

    arguments = var_operand_def()
    destination = successor_def()

    traits = traits_def(IsTerminator())

    def __init__(self, destination: Block, *arguments: SSAValue) -> None:
        self.set_up(*arguments, successors=[destination])

    def verify_(self) -> None:
        if tuple(self.operand_types) != tuple(self.destination.arg_types):
            raise VerifyException("must pass the arguments that its destination takes")

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_block_name(self.destination)
        if self.arguments:
            syntax.print_arguments(printer, self.arguments)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls(parser.parse_successor(), *syntax.parse_arguments(parser))


@quick_op_definition
class BranchOp(QuickIRDLOp):
    """Goes to the first block if the condition holds, else to the second."""

    name = "gmir.branch"

    condition = operand_def(LowLevelType)
    taken = successor_def()
    other = successor_def()

    traits = traits_def(IsTerminator())

    def __init__(self, condition: SSAValue, taken: Block, other: Block) -> None:
        self.set_up(condition, successors=[taken, other])

    def verify_(self) -> None:
        if kind_of_type(self.condition.type) is not i1:
            raise VerifyException("needs a condition of type i1")
        if self.taken.args or self.other.args:
            raise VerifyException("cannot pass block arguments; go through a block with a jump")

    def print(self, printer: Printer) -> None:
        _print_choice(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = syntax.parse_value(parser)
        parser.parse_punctuation(",")
        taken = parser.parse_successor()
        parser.parse_punctuation(",")
        return cls(condition, taken, parser.parse_successor())


@irdl_op_definition
class SwitchOp(IRDLOperation):
    """Goes to the block with this index, through a jump table. Any other index is an error."""

    name = "gmir.switch"

    index = operand_def(LowLevelType)
    entries = var_successor_def()

    traits = traits_def(IsTerminator())

    def __init__(self, index: SSAValue, entries: Sequence[Block]) -> None:
        super().__init__(operands=[index], successors=[entries])

    def verify_(self) -> None:
        if kind_of_type(self.index.type) not in (i32, i64):
            raise VerifyException("needs an index of type i32 or i64")
        if len(self.successors) < 3 or any(block.args for block in self.successors):
            raise VerifyException("needs three blocks or more, without arguments")

    def print(self, printer: Printer) -> None:
        _print_choice(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        index = syntax.parse_value(parser)
        parser.parse_punctuation(",")
        entries = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_successor)
        return cls(index, entries)


def _print_choice(printer: Printer, op: Operation) -> None:
    syntax.print_values(printer, op.operands)
    for block in op.successors:
        printer.print_string(", ")
        printer.print_block_name(block)


@quick_op_definition
class ReturnOp(QuickIRDLOp):
    """Leaves the function, with these results."""

    name = "gmir.return"

    values = var_operand_def()

    traits = traits_def(IsTerminator())

    def __init__(self, *values: SSAValue) -> None:
        self.set_up(*values)

    def verify_(self) -> None:
        signature = getattr(self.parent_op(), "function_type", None)
        wanted = None if signature is None else [*map(kind_of_type, signature.outputs)]
        if [*map(kind_of_type, self.operand_types)] != wanted:
            raise VerifyException("must return the results of the function around it")

    def print(self, printer: Printer) -> None:
        syntax.print_values(printer, self.values)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls(*syntax.parse_values(parser))


@irdl_op_definition
class CallOp(CallBase):
    name = "gmir.call"


class AssemblyOp(AssemblyBase):
    name = "gmir.asm"


class AtomicOp(AtomicBase):
    name = "gmir.atomic"


STACK_AREAS = ("incoming", "outgoing", "local", "scalable", "frame", "link")


@irdl_op_definition
class StackAddressOp(IRDLOperation, metaclass=QuickChecks):
    """An address among the incoming stack arguments, the outgoing ones, or the locals.

    In the area of the scalable locals, the offset counts in units of vscale bytes. "frame" is where
    the frame pointer points, and "link" where the return address is saved.
    """

    name = "gmir.stack_address"

    area = prop_def(StringAttr)
    offset = prop_def(NumberAttr)
    result = result_def()

    traits = traits_def(StatedEffects())

    @property
    def effect(self) -> Effect:
        return Effect.NONE

    def __init__(self, area: str, offset: int, type: Attribute) -> None:
        properties = {"area": StringAttr(area), "offset": int_attr(offset)}
        super().__init__(properties=properties, result_types=[type])

    def verify_(self) -> None:
        if self.area.data not in STACK_AREAS:
            raise VerifyException(f"its area is one of {', '.join(STACK_AREAS)}")

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.area.data} {number_of(self.offset)}")
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        area, offset = parser.parse_identifier(), parser.parse_integer()
        properties = {"area": StringAttr(area), "offset": int_attr(offset)}
        types = syntax.parse_result_types(parser, low_level=True)
        return cls.create(properties=properties, result_types=types)


@irdl_op_definition
class UnwindOp(IRDLOperation):
    """A call-frame directive, without its `.cfi_` prefix."""

    name = "gmir.cfi"

    directive = prop_def(StringAttr)

    assembly_format = "$directive attr-dict"

    def __init__(self, directive: str) -> None:
        super().__init__(properties={"directive": StringAttr(directive)})

    def verify_(self) -> None:
        if not re.fullmatch(r"[\w%, -]+", self.directive.data, re.ASCII):
            raise VerifyException("holds a directive's name, registers and numbers only")


class _AlsoOnRegisters(Primitive):
    def _type_problem(self) -> str | None:
        selected = all(kind_of_type(v.type) is None for v in (*self.operands, *self.results))
        return None if selected else super()._type_problem()


PRIMITIVES = define_primitives("gmir", globals(), dict.fromkeys((Copy, Undef), _AlsoOnRegisters))

_OTHERS: list[type[Operation]] = [JumpOp, BranchOp, SwitchOp, ReturnOp, CallOp, StackAddressOp]
GMIR = Dialect(
    "gmir",
    [*_OTHERS, UnwindOp, AssemblyOp, AtomicOp, *PRIMITIVES.values()],
    [LowLevelType, SlotType],
)
