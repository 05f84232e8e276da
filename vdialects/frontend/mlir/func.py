"""xDSL's `func` dialect, with the addresses of functions and calls through them."""

from __future__ import annotations

from typing import Self

from xdsl.dialects import func
from xdsl.dialects.builtin import FunctionType, SymbolRefAttr
from xdsl.parser import Parser
from xdsl.utils.exceptions import VerifyException

from vdialects.frontend.mlir.syntax import UpstreamOp, define, extended


class CallIndirectOp(UpstreamOp):
    name = "func.call_indirect"

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, callee = parser.pos, parser.parse_unresolved_operand()
        arguments = parser.parse_comma_separated_list(
            parser.Delimiter.PAREN, parser.parse_unresolved_operand
        )
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        type = parser.parse_function_type()
        return cls.create(
            operands=parser.resolve_operands([callee, *arguments], [type, *type.inputs], start),
            result_types=type.outputs.data,
            attributes=attributes,
        )

    def verify_(self) -> None:
        type = FunctionType.from_lists(self.operand_types[1:], self.result_types)
        if self.regions or self.successors or self.operand_types[:1] != (type,):
            raise VerifyException(f"its first operand must be a function of the type {type}")


DIALECT = extended(
    func.Func,
    CallIndirectOp,
    define(
        "func.constant",
        "value=symbol : $r",
        readers={"symbol": lambda parser, _: SymbolRefAttr(parser.parse_symbol_name())},
    ),
)
