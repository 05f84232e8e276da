"""The call op that `vloop` and `gmir` share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr, SymbolRefAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    opt_prop_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax
from vdialects.dialects.data import SymbolOp
from vdialects.dialects.functions import SIGN_EXTEND, ZERO_EXTEND, Form, form_of
from vdialects.dialects.kinds import Kind, kind_of_type
from vdialects.dialects.numbers import NumberAttr, int_attr, number_of
from vdialects.dialects.passing import VARIADIC

THREAD_ADDRESS = "vd.thread_address"
"""On a selected call: it names a thread-local variable, and asks the system for its address."""


def extensions_of(function: FuncOp) -> list[str]:
    """How it wants its arguments widened, in the words of a call's `extensions`."""
    return [
        "signext" if SIGN_EXTEND in given.data else "zeroext" if ZERO_EXTEND in given.data else ""
        for given in function.arg_attrs or ()
    ]


def _may_agree(ours: Sequence[Attribute], theirs: Sequence[Attribute]) -> bool:
    """A memref stands for several values, and `index` for any width, until they are imported."""
    first, second = ([*filter(None, map(kind_of_type, side))] for side in (ours, theirs))
    if len(first) < len(ours) or len(second) < len(theirs):
        return True
    return len(first) == len(second) and all(
        _may_be(one, other) or _may_be(other, one) for one, other in zip(first, second)
    )


def _may_be(kind: Kind, other: Kind) -> bool:
    return kind is other or (kind.portable and any(kind.with_bits(n) is other for n in (32, 64)))


def _is_address(type: Attribute) -> bool:
    """In the later forms, that is an integer or a register."""
    kind = kind_of_type(type)
    return kind is None or not (kind.is_float or kind.is_vector or kind.bits < 32)


def _listed(types: Sequence[Attribute]) -> str:
    return f"({', '.join(map(str, types))})"


class CallBase(IRDLOperation):
    """A call in the platform's C convention. A callee that the module lacks is external.

    Without a `callee`, it calls the address that is its last operand.
    """

    inputs = var_operand_def()
    returned = var_result_def()
    callee = opt_prop_def(SymbolRefAttr)
    extensions = opt_prop_def(ArrayAttr[StringAttr])
    """For each argument "signext", "zeroext" or "": how its C type widens it in a register."""
    named = opt_prop_def(NumberAttr)
    """For a variadic callee, the number of arguments before the `...`."""

    irdl_options = (ParsePropInAttrDict(),)

    def __init__(
        self,
        callee: str,
        arguments: Sequence[SSAValue],
        result_types: Sequence[Attribute] = (),
        *,
        extensions: Sequence[str] | None = None,
        named: int | None = None,
    ) -> None:
        properties = {
            "callee": SymbolRefAttr(callee),
            "extensions": ArrayAttr(map(StringAttr, extensions)) if extensions else None,
            "named": None if named is None else int_attr(named),
        }
        super().__init__(operands=[arguments], result_types=[result_types], properties=properties)

    @property
    def symbol(self) -> str:
        """Empty for an indirect call."""
        return self.callee.root_reference.data if self.callee else ""

    @property
    def address(self) -> SSAValue | None:
        return None if self.callee else self.inputs[-1]

    @property
    def arguments(self) -> Sequence[SSAValue]:
        return self.inputs if self.callee else self.inputs[:-1]

    def with_arguments(self, arguments: Sequence[SSAValue], results: Sequence[Attribute]) -> Self:
        """A new call of the same function, without the properties that describe its arguments."""
        return self.create(
            operands=[*arguments, *self.inputs[len(self.arguments) :]],
            result_types=results,
            properties={"callee": self.callee} if self.callee else {},
        )

    def verify_(self) -> None:
        if self.callee is None and not (self.inputs and _is_address(self.inputs[-1].type)):
            raise VerifyException("needs a callee, or the address of one as its last operand")
        if self.extensions is not None and (
            len(self.extensions) != len(self.arguments)
            or any(how.data not in ("signext", "zeroext", "") for how in self.extensions)
        ):
            raise VerifyException('extensions needs "signext", "zeroext" or "" for each argument')
        if self.callee is None:
            return
        module = self.parent_op()
        while module is not None and not isinstance(module, ModuleOp):
            module = module.parent_op()
        name = self.callee.root_reference
        ops = module.ops if module else ()
        callee = next((op for op in ops if op.properties.get("sym_name") == name), None)
        if problem := self.misfit(callee):
            raise VerifyException(problem)

    def misfit(self, callee: Operation | None) -> str | None:
        """Why it cannot call this op of its module, as far as their types can be compared yet."""
        if isinstance(callee, SymbolOp) or THREAD_ADDRESS in self.attributes:
            return None
        if not isinstance(callee, FuncOp):
            return callee and f"@{self.symbol} is no function"
        form = Form.STRUCTURED if callee.is_declaration else form_of(callee)
        if form is not (Form.GENERIC if self.dialect_name() == "gmir" else Form.STRUCTURED):
            return None
        given, taken = self.operand_types, callee.function_type.inputs.data
        if self.named is not None and number_of(self.named) < len(given):
            if not callee.is_declaration and VARIADIC not in callee.attributes:
                return f"@{self.symbol} is not variadic"
            given = given if len(given) == len(taken) else given[: number_of(self.named)]
        gives = callee.function_type.outputs.data
        for verb, own, other in (("takes", taken, given), ("gives", gives, self.result_types)):
            if not _may_agree(own, other):
                return f"@{self.symbol} {verb} {_listed(own)}, not {_listed(other)}"
        for number, (how, wanted) in enumerate(zip(self.extensions or (), extensions_of(callee))):
            if wanted not in ("", how.data):
                return f"@{self.symbol} takes its argument {number + 1} as {wanted}"
        return None

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        if self.callee:
            printer.print_attribute(self.callee)
        else:
            printer.print_ssa_value(self.inputs[-1])
        syntax.print_arguments(printer, self.arguments)
        printer.print_op_attributes(
            self.properties | self.attributes, reserved_attr_names=("callee",)
        )
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        address = syntax.parse_optional_value(parser)
        callee = {} if address else {"callee": SymbolRefAttr(parser.parse_symbol_name())}
        arguments = syntax.parse_arguments(parser)
        attributes = parser.parse_optional_attr_dict()
        properties = {n: attributes.pop(n) for n in ("extensions", "named") if n in attributes}
        return cls.create(
            operands=[*arguments, address] if address else arguments,
            properties={**callee, **properties},
            attributes=attributes,
            result_types=syntax.parse_result_types(parser, low_level=cls.dialect_name() == "gmir"),
        )
