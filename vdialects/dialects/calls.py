"""The call op that `vloop` and `gmir` share."""

from __future__ import annotations

from typing import Self

from xdsl.dialects.builtin import ArrayAttr, IntAttr, StringAttr, SymbolRefAttr
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    opt_prop_def,
    prop_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax


class CallBase(IRDLOperation):
    """A call in the platform's C convention. A callee that the module lacks is external."""

    arguments = var_operand_def()
    returned = var_result_def()
    callee = prop_def(SymbolRefAttr)
    extensions = opt_prop_def(ArrayAttr[StringAttr])
    """For each argument "signext", "zeroext" or "": how its C type widens it in a register."""
    named = opt_prop_def(IntAttr)
    """For a variadic callee, the number of arguments before the `...`."""

    irdl_options = (ParsePropInAttrDict(),)

    @property
    def symbol(self) -> str:
        return self.callee.root_reference.data

    def verify_(self) -> None:
        if self.extensions is not None and (
            len(self.extensions) != len(self.arguments)
            or any(how.data not in ("signext", "zeroext", "") for how in self.extensions)
        ):
            raise VerifyException('extensions needs "signext", "zeroext" or "" for each argument')

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_attribute(self.callee)
        syntax.print_arguments(printer, self.arguments)
        printer.print_op_attributes(
            self.properties | self.attributes, reserved_attr_names=("callee",)
        )
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        callee = SymbolRefAttr(parser.parse_symbol_name())
        arguments = syntax.parse_arguments(parser)
        attributes = parser.parse_optional_attr_dict()
        properties = {n: attributes.pop(n) for n in ("extensions", "named") if n in attributes}
        return cls.create(
            operands=arguments,
            properties={"callee": callee, **properties},
            attributes=attributes,
            result_types=syntax.parse_result_types(parser, low_level=cls.dialect_name() == "gmir"),
        )
