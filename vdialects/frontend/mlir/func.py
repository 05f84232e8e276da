"""xDSL's `func`, which forgets the attributes of a declaration's arguments."""

from __future__ import annotations

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr
from xdsl.parser import Parser

from vdialects.frontend.mlir.syntax import extended


class FuncOp(func.FuncOp):
    @classmethod
    def parse(cls, parser: Parser) -> func.FuncOp:
        def parse_argument() -> DictionaryAttr:
            _ = parser.parse_optional_argument() or parser.parse_type()
            attributes = parser.parse_optional_attr_dict()
            parser.parse_optional_location()
            return DictionaryAttr(attributes)

        start, function, end = parser.pos, super().parse(parser), parser.pos
        if function.is_declaration:
            parser._resume_from(start)
            parser.parse_optional_visibility_keyword()
            parser.parse_symbol_name()
            given = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_argument)
            function.arg_attrs = ArrayAttr(given) if any(each.data for each in given) else None
            parser._resume_from(end)
        return function


DIALECT = extended(func.Func, FuncOp)
