"""Loops that the hardware counts.

    %trips = hwloop.set_elements %n lanes 4 : i32
    hwloop.loop %trips {
      %active = hwloop.active_mask : vector<4xi1>
      ...
      %done = hwloop.decrement : i1
      vloop.exit if %done
    }

Each loop has a counter of its own. The verifiers tie every op here to exactly one loop.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Attribute, Block, BlockArgument, Dialect, Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    result_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax, vloop
from vdialects.dialects.kinds import Lanes, fixed, i1, kind_of_type, scalable
from vdialects.dialects.numbers import NumberAttr, int_attr, number_of
from vdialects.dialects.quick_checks import QuickChecks

_ONE = fixed(1)


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise VerifyException(problem)


class SetCounter(IRDLOperation, metaclass=QuickChecks):
    """Sets a loop's counter, and gives the number of its iterations.

    With `while` it also gives whether there are any, and the loop goes in a `vloop.if` on that.
    Without, the count must not be zero.
    """

    count = operand_def()
    trips = result_def()
    runs = opt_result_def(i1.type)

    @property
    def step(self) -> Lanes:
        """What each iteration takes from the counter."""
        return _ONE

    def verify_(self) -> None:
        kind = kind_of_type(self.count.type)
        is_integer = kind is not None and kind.is_integer and not kind.is_vector and kind.bits > 1
        _require(is_integer and self.trips.type == self.count.type, "counts in one integer type")
        loops = [
            use.operation
            for use in self.trips.uses
            if isinstance(use.operation, LoopOp) and use.index == 0
        ]
        _require(len(loops) == 1, f"must control one hwloop.loop, not {len(loops)}")
        if self.runs is None:
            _require(loops[0].parent is self.parent, "must be in the same block as its loop")
            return
        guard = loops[0].parent_op()
        _require(
            isinstance(guard, vloop.IfOp)
            and guard.parent is self.parent
            and guard.condition is self.runs
            and loops[0].parent is guard.arms[0],
            "needs its loop in the first arm of a vloop.if on its second result",
        )

    def print(self, printer: Printer) -> None:
        printer.print_string("" if self.runs is None else " while")
        syntax.print_values(printer, self.operands)
        if isinstance(self, SetElementsOp):
            printer.print_string(f" lanes {self.step}")
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        tests = parser.parse_optional_keyword("while") is not None
        count, properties = syntax.parse_value(parser), cls._parse_step(parser)
        types = syntax.parse_result_types(parser)
        if len(types) != 1 + tests:
            parser.raise_error("expected the type of the iterations, and with `while` also i1")
        return cls.create(operands=[count], result_types=types, properties=properties)

    @classmethod
    def _parse_step(cls, parser: Parser) -> dict[str, Attribute]:
        return {}


@irdl_op_definition
class SetIterationsOp(SetCounter):
    name = "hwloop.set_iterations"

    def __init__(self, count: SSAValue, *, tests: bool) -> None:
        super().__init__(operands=[count], result_types=[count.type, i1.type if tests else None])


@irdl_op_definition
class SetElementsOp(SetCounter):
    """The counter holds elements, and each iteration takes `lanes` of them or all that are left."""

    name = "hwloop.set_elements"

    lanes = prop_def(NumberAttr)
    is_scalable = opt_prop_def(UnitAttr, prop_name="scalable")

    def __init__(self, count: SSAValue, lanes: Lanes, *, tests: bool) -> None:
        super().__init__(
            operands=[count],
            result_types=[count.type, i1.type if tests else None],
            properties={
                "lanes": int_attr(lanes.minimum),
                "scalable": UnitAttr() if lanes.scalable else None,
            },
        )

    @property
    def step(self) -> Lanes:
        return (fixed if self.is_scalable is None else scalable)(number_of(self.lanes))

    def verify_(self) -> None:
        super().verify_()
        kind, lanes = kind_of_type(self.count.type), number_of(self.lanes)
        _require(kind is not None and kind.bits >= 32, "counts elements in 32 or 64 bits")
        _require(0 < lanes <= 1 << 16, "takes from 1 to 65536 lanes")

    @classmethod
    def _parse_step(cls, parser: Parser) -> dict[str, Attribute]:
        parser.parse_keyword("lanes")
        if parser.parse_optional_punctuation("[") is None:
            return {"lanes": int_attr(parser.parse_integer())}
        lanes = parser.parse_integer()
        parser.parse_punctuation("]")
        return {"lanes": int_attr(lanes), "scalable": UnitAttr()}


@irdl_op_definition
class LoopOp(vloop.LoopBase):
    """Repeats until an exit is taken. Its last exit is on the result of its one decrement."""

    name = "hwloop.loop"
    CONTROL_OPERANDS: ClassVar[int] = 1
    CONTROL_ARGUMENTS: ClassVar[int] = 0

    trips = operand_def()
    initial = var_operand_def()

    def __init__(
        self, setter: SetCounter, inits: Sequence[SSAValue], result_types: Sequence[Attribute]
    ) -> None:
        """The body starts empty, without its yield."""
        body = Region(Block(arg_types=[init.type for init in inits]))
        super().__init__(
            operands=[setter.trips, inits], result_types=[result_types], regions=[body]
        )

    @property
    def setter(self) -> SetCounter:
        setter = self.trips.owner
        if not isinstance(setter, SetCounter) or self.trips is not setter.trips:
            raise VerifyException("needs the result of hwloop.set_iterations or set_elements")
        return setter

    @property
    def decrement(self) -> DecrementOp:
        found = [op for op in self.body.ops if isinstance(op, DecrementOp)]
        _require(len(found) == 1, f"needs one hwloop.decrement in its body, not {len(found)}")
        return found[0]

    @property
    def counter(self) -> SSAValue | None:
        """The carried value that holds the counter, unless that is implicit."""
        return self.decrement.counter

    def verify_(self) -> None:
        super().verify_()
        setter, decrement, exits = self.setter, self.decrement, self.exits
        _require(
            bool(exits) and exits[-1].condition is decrement.done,
            "its last exit must be on the result of its decrement",
        )
        if (counter := decrement.counter) is not None:
            _require(
                isinstance(counter, BlockArgument)
                and counter.block is self.body
                and self.inits[counter.index] is setter.count
                and self.terminator.values[counter.index] is decrement.left,
                "must carry its counter from the count that was set, through its decrement",
            )

    def print(self, printer: Printer) -> None:
        syntax.print_values(printer, [self.trips])
        self._print_carried_and_body(printer)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls._parse_carried_and_body(parser, [syntax.parse_value(parser)], [])


class _CounterUser(IRDLOperation):
    counter = opt_operand_def()

    def print(self, printer: Printer) -> None:
        syntax.print_values(printer, self.operands)
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operands = syntax.parse_values(parser)
        return cls.create(operands=operands, result_types=syntax.parse_result_types(parser))


@irdl_op_definition
class ActiveMaskOp(_CounterUser):
    """Lane k is whether more than k elements are left when the iteration begins."""

    name = "hwloop.active_mask"

    mask = result_def()

    def __init__(self, lanes: Lanes, counter: SSAValue | None = None) -> None:
        super().__init__(operands=[counter], result_types=[i1.with_lanes(lanes).type])

    def verify_(self) -> None:
        loop = self.parent_op()
        if not isinstance(loop, LoopOp):
            raise VerifyException("belongs directly in the body of a hwloop.loop")
        _require(isinstance(loop.setter, SetElementsOp), "needs a loop that counts elements")
        wanted = i1.with_lanes(loop.setter.step)
        _require(kind_of_type(self.mask.type) is wanted, f"gives {wanted.type} in this loop")
        _require(self.counter is loop.counter, "must name the counter as the decrement does")
        _require(self.is_before_in_block(loop.decrement), "must come before the decrement")


@irdl_op_definition
class DecrementOp(_CounterUser):
    """Takes one iteration off the counter, and gives whether nothing is left.

    With the counter as a value, it also gives what is left.
    """

    name = "hwloop.decrement"

    done = result_def(i1.type)
    left = opt_result_def()

    def __init__(self, counter: SSAValue | None = None) -> None:
        left = None if counter is None else counter.type
        super().__init__(operands=[counter], result_types=[i1.type, left])

    def verify_(self) -> None:
        _require(isinstance(self.parent_op(), LoopOp), "belongs directly in a hwloop.loop")
        _require(
            tuple(self.operand_types) == tuple(self.result_types)[1:],
            "gives a counter if and only if it takes one, of the same type",
        )


OPS: list[type[Operation]] = [SetIterationsOp, SetElementsOp, LoopOp, ActiveMaskOp, DecrementOp]
HWLoop = Dialect("hwloop", OPS, [])
