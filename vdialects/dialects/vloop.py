"""Structured loops, conditions and exits, around scalar computations and memory accesses."""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, ClassVar, Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr
from xdsl.ir import Attribute, Block, BlockArgument, Dialect, Operation, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, IsTerminator, MemoryEffect, Pure, get_effects
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from vdialects.dialects import syntax
from vdialects.dialects.assembly import AssemblyBase
from vdialects.dialects.atomics import AtomicBase
from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import GlobalOp, SymbolOp
from vdialects.dialects.kinds import (
    HiddenVector,
    Lanes,
    PointerType,
    fixed,
    i1,
    kind_of,
    kind_of_type,
    scalable,
)
from vdialects.dialects.op_classes import define_primitives
from vdialects.dialects.primitive import FlagsAttr
from vdialects.dialects.quick_ops import QuickIRDLOp, ops_of, quick_op_definition
from vdialects.dialects.traits import Canonicalizes

if TYPE_CHECKING:
    from vdialects.dialects.stubs.vloop import *  # noqa: F403  # pyright: ignore[reportMissingModuleSource]

MAY_NOT_END = "vd.may_not_end"
"""On a `vloop.loop`: it may run for ever, even without a call or a volatile access."""
NO_RETURN = "vd.no_return"
"""On a call: it does not return."""
SCHEDULE = "vd.schedule"
"""On a loop: the schedule that the vectorizer must use for it and the loops inside it."""


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise VerifyException(problem)


def _types(values: Sequence[SSAValue]) -> list[Attribute]:
    return [value.type for value in values]


@quick_op_definition
class YieldOp(QuickIRDLOp):
    """Ends a region: with the next carried values of a loop, or the results of an `if`."""

    name = "vloop.yield"

    values = var_operand_def()

    traits = traits_def(IsTerminator(), Pure())

    def __init__(self, *values: SSAValue) -> None:
        self.set_up(*values)

    def verify_(self) -> None:
        parent = self.parent_op()
        _require(isinstance(parent, LoopBase | IfOp), "belongs in a vloop loop or if")

    def print(self, printer: Printer) -> None:
        syntax.print_values(printer, self.values)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls(*syntax.parse_values(parser))


def yield_of(block: Block) -> YieldOp:
    last = block.last_op
    if not isinstance(last, YieldOp):
        raise VerifyException("its regions must end in vloop.yield")
    return last


def _parse_body(parser: Parser, arguments: Sequence[Parser.Argument] = ()) -> Region:
    region = parser.parse_region(arguments)
    block = region.blocks[-1]
    if not isinstance(block.last_op, YieldOp):
        block.add_op(YieldOp())
    return region


def _print_body(printer: Printer, region: Region) -> None:
    last = region.block.last_op
    implicit = isinstance(last, YieldOp) and not last.operands
    printer.print_string(" ")
    printer.print_region(region, False, False, print_block_terminators=not implicit)


@quick_op_definition
class ExitOp(QuickIRDLOp):
    """If the condition holds, leaves the loop directly around it with these results."""

    name = "vloop.exit"

    condition = operand_def(i1.type)
    values = var_operand_def()

    traits = traits_def(Canonicalizes())

    def __init__(self, condition: SSAValue, *values: SSAValue) -> None:
        self.set_up(condition, *values)

    def verify_(self) -> None:
        loop = self.parent_op()
        if not isinstance(loop, LoopBase):
            raise VerifyException("belongs directly in the body of a loop")
        _require(_types(self.values) == _types(loop.results), "must give the loop's results")

    def print(self, printer: Printer) -> None:
        printer.print_string(" if ")
        printer.print_operand(self.condition)
        if self.values:
            printer.print_string(" with")
            syntax.print_values(printer, self.values)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        parser.parse_keyword("if")
        condition = syntax.parse_value(parser)
        values = syntax.parse_values(parser) if parser.parse_optional_keyword("with") else []
        return cls(condition, *values)


class InnerEffects(MemoryEffect):
    """Those of the ops inside. An exit only leaves the loop, which was sure to end."""

    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance] | None:
        effects = set[EffectInstance]()
        for inner in (each for region in op.regions for each in region.block.ops):
            if not isinstance(inner, ExitOp):
                if (own := get_effects(inner)) is None:
                    return None
                effects |= own
        return effects


class LoopBase(QuickIRDLOp):
    """What all loops have: control operands and block arguments first, then the carried values."""

    CONTROL_OPERANDS: ClassVar[int]
    CONTROL_ARGUMENTS: ClassVar[int]

    outputs = var_result_def()
    region = region_def("single_block")

    traits = traits_def(Canonicalizes())

    @property
    def body(self) -> Block:
        return self.regions[0].block

    @property
    def inits(self) -> tuple[SSAValue, ...]:
        return tuple(self._operands)[self.CONTROL_OPERANDS :]

    @property
    def carried(self) -> tuple[BlockArgument, ...]:
        return self.body.args[self.CONTROL_ARGUMENTS :]

    @property
    def terminator(self) -> YieldOp:
        return yield_of(self.body)

    @property
    def exits(self) -> list[ExitOp]:
        return [op for op in ops_of(self.body) if type(op) is ExitOp]

    def verify_(self) -> None:
        carried = _types(self.inits)
        _require(
            len(self.body.args) >= self.CONTROL_ARGUMENTS and _types(self.carried) == carried,
            "its body's arguments must match the carried values",
        )
        _require(_types(self.terminator.values) == carried, "must yield the carried values")
        self._verify_promise()

    def _verify_promise(self) -> None:
        """A limit that cannot be read must not leave the promise standing."""
        whole, lanes = (self.attributes.get(it) for it in ("vd.independent", "vd.safe_lanes"))
        _require(isinstance(whole, UnitAttr | None), "vd.independent takes no value")
        if lanes is not None:
            is_count = isa(lanes, IntegerAttr) and lanes.value.data > 0
            _require(is_count, "vd.safe_lanes must be a positive integer")
            _require(whole is None, "takes vd.independent or vd.safe_lanes, not both")

    def _print_carried_and_body(self, printer: Printer) -> None:
        for position, (argument, init) in enumerate(zip(self.carried, self.inits)):
            printer.print_string(", " if position else " carry(")
            printer.print_operand(argument)
            printer.print_string(" = ")
            printer.print_operand(init)
        printer.print_string(")" if self.inits else "")
        syntax.print_result_types(printer, self)
        printer.print_op_attributes(self.attributes, print_keyword=True)
        _print_body(printer, self.regions[0])

    @classmethod
    def _parse_carried_and_body(
        cls, parser: Parser, control: Sequence[SSAValue], arguments: list[Parser.Argument]
    ) -> Self:
        def parse_carried() -> SSAValue:
            argument = parser.parse_argument(expect_type=False)
            parser.parse_punctuation("=")
            init = syntax.parse_value(parser)
            arguments.append(argument.resolve(init.type))
            return init

        inits: list[SSAValue] = []
        if parser.parse_optional_keyword("carry"):
            inits = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_carried)
        types = syntax.parse_result_types(parser)
        attributes = parser.parse_optional_attr_dict_with_keyword()
        return cls.create(
            operands=[*control, *inits],
            result_types=types,
            attributes=attributes.data if attributes else {},
            regions=[_parse_body(parser, arguments)],
        )


def _empty_body(*types: Attribute) -> list[Region]:
    return [Region(Block(arg_types=types))]


@quick_op_definition
class LoopOp(LoopBase):
    """Repeats until an exit is taken."""

    name = "vloop.loop"
    CONTROL_OPERANDS: ClassVar[int] = 0
    CONTROL_ARGUMENTS: ClassVar[int] = 0

    initial = var_operand_def()

    def __init__(self, inits: Sequence[SSAValue], result_types: Sequence[Attribute]) -> None:
        """The body starts empty, without its yield."""
        body = _empty_body(*_types(inits))
        self.set_up(*inits, result_types=result_types, regions=body)

    def print(self, printer: Printer) -> None:
        self._print_carried_and_body(printer)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls._parse_carried_and_body(parser, [], [])


class CountedLoop(LoopBase):
    """A loop over a range. Unless an exit is taken, its results are the last carried values."""

    traits = traits_def(InnerEffects(), Canonicalizes())

    @property
    def start(self) -> SSAValue:
        return self._operands[0]

    @property
    def end(self) -> SSAValue:
        return self._operands[1]

    @property
    def index(self) -> BlockArgument:
        return self.body.args[0]

    def verify_(self) -> None:
        super().verify_()
        kind = kind_of_type(self.start.type)
        _require(
            kind is not None and not (kind.is_float or kind.is_vector or kind is i1),
            "counts in an integer or a pointer",
        )
        _require(
            self.start.type == self.end.type == self.index.type,
            "its bounds and its index need one type",
        )
        _require(_types(self.results) == _types(self.inits), "must return the carried values")

    def _print_range(self, printer: Printer) -> None:
        syntax.print_values(printer, self.body.args[: self.CONTROL_ARGUMENTS])
        for word, bound in ((" = ", self.start), (" until ", self.end)):
            printer.print_string(word)
            printer.print_operand(bound)

    @staticmethod
    def _parse_range(parser: Parser) -> list[SSAValue]:
        parser.parse_punctuation("=")
        start = syntax.parse_value(parser)
        parser.parse_keyword("until")
        return [start, syntax.parse_value(parser)]


@quick_op_definition
class ForOp(CountedLoop):
    """Runs for index = start, start + step, ... until the index equals `end`.

    The index may wrap, but it must reach `end` exactly, and before it has gone once round its type.
    """

    name = "vloop.for"
    CONTROL_OPERANDS: ClassVar[int] = 3
    CONTROL_ARGUMENTS: ClassVar[int] = 1

    first = operand_def()
    limit = operand_def()
    step = operand_def()
    initial = var_operand_def()

    def __init__(
        self, start: SSAValue, end: SSAValue, step: SSAValue, inits: Sequence[SSAValue] = ()
    ) -> None:
        """The body starts empty, without its yield."""
        self.set_up(
            *(start, end, step, *inits),
            result_types=_types(inits),
            regions=_empty_body(start.type, *_types(inits)),
        )

    def verify_(self) -> None:
        super().verify_()
        wanted = kind_of(self.start).as_integer
        _require(kind_of_type(self.step.type) is wanted, f"needs a step of type {wanted.type}")

    def print(self, printer: Printer) -> None:
        self._print_range(printer)
        printer.print_string(" step ")
        printer.print_operand(self.step)
        self._print_carried_and_body(printer)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        index = parser.parse_argument(expect_type=False)
        bounds = cls._parse_range(parser)
        parser.parse_keyword("step")
        control = [*bounds, syntax.parse_value(parser)]
        return cls._parse_carried_and_body(parser, control, [index.resolve(bounds[0].type)])


@quick_op_definition
class VectorLoopOp(CountedLoop):
    """Covers the indices from `start` until `end`, unsigned and start <= end, several at a time.

    Each iteration takes any `count` from 1 to min(end - index, lanes). `active` is true in the
    first `count` lanes.
    """

    name = "vloop.vector"
    CONTROL_OPERANDS: ClassVar[int] = 2
    CONTROL_ARGUMENTS: ClassVar[int] = 3

    first = operand_def()
    limit = operand_def()
    initial = var_operand_def()

    def __init__(
        self, start: SSAValue, end: SSAValue, lanes: Lanes, inits: Sequence[SSAValue] = ()
    ) -> None:
        """The body starts empty, without its yield."""
        self.set_up(
            *(start, end, *inits),
            result_types=_types(inits),
            regions=_empty_body(start.type, start.type, i1.with_lanes(lanes).type, *_types(inits)),
        )
        for argument, name in zip(self.body.args, ("i", "count", "active")):
            argument.name_hint = name

    @property
    def count(self) -> BlockArgument:
        return self.body.args[1]

    @property
    def active(self) -> BlockArgument:
        return self.body.args[2]

    @property
    def lanes(self) -> Lanes:
        return kind_of(self.active).vector_lanes

    def verify_(self) -> None:
        super().verify_()
        active = kind_of_type(self.active.type)
        _require(
            kind_of(self.index).is_integer
            and self.count.type == self.index.type
            and active is not None
            and active.is_mask,
            "its body takes an integer index, a count of that type and a mask",
        )

    def print(self, printer: Printer) -> None:
        self._print_range(printer)
        printer.print_string(f" lanes {self.lanes}")
        self._print_carried_and_body(printer)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        names = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, lambda: parser.parse_argument(expect_type=False)
        )
        bounds = cls._parse_range(parser)
        parser.parse_keyword("lanes")
        is_scalable = parser.parse_optional_punctuation("[")
        lanes = (scalable if is_scalable else fixed)(parser.parse_integer(allow_negative=False))
        if lanes.minimum == 0:
            parser.raise_error("a vector has at least one lane")
        if is_scalable:
            parser.parse_punctuation("]")
        types = (bounds[0].type, bounds[0].type, i1.with_lanes(lanes).type)
        if len(names) != len(types):
            parser.raise_error("expected names for the index, the count and the active lanes")
        arguments = [name.resolve(type) for name, type in zip(names, types)]
        return cls._parse_carried_and_body(parser, bounds, arguments)


@quick_op_definition
class IfOp(QuickIRDLOp):
    """Runs one of two regions, and gives what that one yields."""

    name = "vloop.if"

    condition = operand_def(i1.type)
    outputs = var_result_def()
    then_region = region_def("single_block")
    else_region = region_def("single_block")

    traits = traits_def(InnerEffects(), Canonicalizes())

    def __init__(self, condition: SSAValue, result_types: Sequence[Attribute] = ()) -> None:
        """Both arms start empty, without their yields."""
        arms = [*_empty_body(), *_empty_body()]
        self.set_up(condition, result_types=result_types, regions=arms)

    @property
    def arms(self) -> tuple[Block, Block]:
        return self.regions[0].block, self.regions[1].block

    def verify_(self) -> None:
        for arm in self.arms:
            _require(not arm.args, "its arms take no arguments")
            _require(_types(yield_of(arm).values) == _types(self.results), "must yield its results")

    def print(self, printer: Printer) -> None:
        syntax.print_values(printer, self.operands)
        syntax.print_result_types(printer, self)
        printer.print_op_attributes(self.attributes, print_keyword=True)
        _print_body(printer, self.then_region)
        if self.results or len(self.else_region.block.ops) > 1:
            printer.print_string(" else")
            _print_body(printer, self.else_region)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = syntax.parse_value(parser)
        types = syntax.parse_result_types(parser)
        attributes = parser.parse_optional_attr_dict_with_keyword()
        taken = _parse_body(parser)
        has_else = parser.parse_optional_keyword("else")
        other = _parse_body(parser) if has_else else Region(Block([YieldOp()]))
        return cls.create(
            operands=[condition],
            result_types=types,
            attributes=attributes.data if attributes else {},
            regions=[taken, other],
        )


@irdl_op_definition
class CallOp(CallBase):
    name = "vloop.call"


class AssemblyOp(AssemblyBase):
    name = "vloop.asm"


class AtomicOp(AtomicBase):
    name = "vloop.atomic"


PRIMITIVES = define_primitives("vloop", globals())

_STRUCTURE: list[type[Operation]] = [ForOp, VectorLoopOp, LoopOp, IfOp, ExitOp, YieldOp]
VLoop = Dialect(
    "vloop",
    [*_STRUCTURE, CallOp, GlobalOp, SymbolOp, AssemblyOp, AtomicOp, *PRIMITIVES.values()],
    [PointerType, HiddenVector, FlagsAttr],
)
