"""The op for atomic accesses and fences that `vloop` and `gmir` share."""

from __future__ import annotations

from typing import Self

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, OpTraits, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax
from vdialects.dialects.kinds import Kind, kind_of, kind_of_type
from vdialects.dialects.quick_ops import QuickOp

OPERANDS = {
    "fence": (),
    "load": ("address",),
    **dict.fromkeys(("store", "exchange", "add", "and", "or", "xor"), ("address", "value")),
    "compare_exchange": ("address", "expected", "value"),
}
ACQUIRING, RELEASING = ("acquire", "acq_rel", "seq_cst"), ("release", "acq_rel", "seq_cst")
_ORDERS = {"load": ("relaxed", "acquire", "seq_cst"), "store": ("relaxed", "release", "seq_cst")}


def orders_of(operation: str) -> tuple[str, ...]:
    return _ORDERS.get(operation, ("relaxed", "acquire", *RELEASING))


class AtomicBase(QuickOp):
    """An indivisible access to an aligned integer, or a fence, in one of C's memory orders.

    The operation is `load`, `store`, `exchange`, `add`, `and`, `or`, `xor`, `compare_exchange` or
    `fence`. It takes an address, then what `compare_exchange` expects there, then a value. All but
    `store` and `fence` give what was in memory. No pass moves an access across it.
    """

    traits = OpTraits(lambda: ())

    def __init__(
        self, operation: str, order: str, *operands: SSAValue, result_type: Attribute | None = None
    ) -> None:
        super().__init__(
            operands=operands,
            result_types=[] if result_type is None else [result_type],
            properties=self.properties_for(operation, order),
        )

    @staticmethod
    def properties_for(operation: str, order: str) -> dict[str, Attribute]:
        return {"operation": StringAttr(operation), "order": StringAttr(order)}

    def _word(self, name: str) -> str:
        word = self.properties.get(name)
        return word.data if isinstance(word, StringAttr) else ""

    @property
    def operation(self) -> str:
        return self._word("operation")

    @property
    def order(self) -> str:
        return self._word("order")

    @property
    def kind(self) -> Kind | None:
        """Of what it accesses. None for a fence."""
        return next(map(kind_of, (*self.results, *self.operands[1:])), None)

    def verify_(self) -> None:
        if (names := OPERANDS.get(self.operation)) is None:
            raise VerifyException(f"its operation is one of {', '.join(OPERANDS)}")
        if self.order not in (orders := orders_of(self.operation)):
            raise VerifyException(f"its order is one of {', '.join(orders)}")
        gives = self.operation not in ("store", "fence")
        if (len(self.operands), len(self.results)) != (len(names), gives):
            raise VerifyException(f"takes {len(names)} operands and has {gives:d} results")
        kinds = [*map(kind_of_type, (*self.operand_types, *self.result_types))]
        if not kinds:
            return
        address, data, *others = kinds
        is_address = address and not (address.is_vector or address.is_float) and address.bits >= 32
        is_integer = data and data.is_integer and not data.is_vector and data.bits >= 8
        if not (is_address and is_integer and all(other is data for other in others)):
            raise VerifyException("works on an address, and on integers of one type")

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.operation} {self.order}")
        syntax.print_arguments(printer, self.operands)
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties = cls.properties_for(parser.parse_identifier(), parser.parse_identifier())
        operands = syntax.parse_arguments(parser)
        types = syntax.parse_result_types(parser, low_level=cls.dialect_name() == "gmir")
        return cls.create(operands=operands, properties=properties, result_types=types)
