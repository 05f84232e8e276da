"""Corrects xDSL's parser where it misreads MLIR, and its printer. Importing this is enough.

No pass could tell afterwards, and a plugin cannot give `xdsl-opt` another parser for `.mlir` files.
So these replace methods of xDSL's classes, which is one reason why its version is pinned.
"""

# pyright: reportPrivateUsage=false

from __future__ import annotations

import re
from typing import Any, cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    ComplexType,
    DenseIntOrFPElementsAttr,
    DictionaryAttr,
    VectorType,
    i1,
)
from xdsl.dialects.func import FuncOp
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.utils.lexer import Span

from vdialects.dialects.kinds import HiddenVector, PointerType, kind_of_type

_Element = AttrParser._TensorLiteralElement
_xdsl_element, _xdsl_dense = _Element.to_type, AttrParser.parse_dense_int_or_fp_elements_attr
_xdsl_function, _xdsl_vector = FuncOp.parse.__func__, VectorType.print_builtin
_BYTES = re.compile(r'<\s*"0x((?:[0-9A-Fa-f]{2})*+)"\s*>(\s*:\s*\w+<[^<>]*\b(?:\d+x)*i1>)?')


def _element(self: _Element, parser: AttrParser, type: Any) -> Any:
    """Among floats, `dense<0xFF800000>` is a bit pattern, and no number."""
    if isinstance(type, ComplexType) and isinstance(self.value, tuple):
        parts = zip(self.value, self.span.text.split(","))
        element = cast(Any, type).element_type
        return tuple(_part(parser, number, "0x" in text, element) for number, text in parts)
    kind = kind_of_type(type) if "0x" in self.span.text else None
    if kind is None or not kind.is_float:
        return _xdsl_element(self, parser, type)
    if (pattern := self.to_int(parser)) != kind.unsigned(pattern):
        parser.raise_error(f"this bit pattern does not fit {kind}", self.span)
    return kind.decode(pattern)


def _part(parser: AttrParser, number: Any, is_hexadecimal: bool, type: Any) -> Any:
    if (kind := kind_of_type(type)) is None or not kind.is_float:
        return number
    if is_hexadecimal and number != kind.unsigned(number):
        parser.raise_error(f"this bit pattern does not fit {kind}")
    return kind.decode(number) if is_hexadecimal else float(number)


def _complex(self: AttrParser) -> Any:
    """One part may be a bit pattern while the other is a float."""
    start = self.pos
    if self.parse_optional_punctuation("(") is None:
        return None
    real = self._parse_bool_int_or_float()[0]
    self.parse_punctuation(",")
    imaginary, last = self._parse_bool_int_or_float()
    self.parse_punctuation(")")
    return (real, imaginary), Span(start, last.end, last.input)


def _dense(self: AttrParser, type: Any) -> DenseIntOrFPElementsAttr:
    """Upstream prints many `i1` as a string of bits, in which one byte repeats."""
    start, found = self.pos, _BYTES.match(self.lexer.input.content, self.pos)
    if found is None or not (type.element_type == i1 if type else found[2]):
        return _xdsl_dense(self, type)
    with self.in_angle_brackets():
        self._consume_token()
    if type is None:
        self.parse_punctuation(":")
        type = self._parse_dense_literal_type()
    data, count = bytes.fromhex(found[1]), type.element_count()
    if len(data) != (count + 7) // 8 and data not in (b"\0", b"\xff"):
        self.raise_error(f"these bits do not have the size of {type}", start)
    bits = [data[k // 8 % len(data)] >> k % 8 & 1 for k in range(count)]
    return DenseIntOrFPElementsAttr.from_list(type, bits)


def _vector(self: VectorType[Any], printer: Printer) -> None:
    """MLIR refuses a vector of a type that it does not know, so the generic form hides it."""
    if printer.print_generic_format and isinstance(self.element_type, PointerType):
        printer.print_string(f"!{HiddenVector.name}<{self}>")
    else:
        _xdsl_vector(self, printer)


def _function(cls: type[FuncOp], parser: Parser) -> FuncOp:
    """A declaration keeps the attributes of its arguments, such as `llvm.signext`."""

    def parse_argument() -> DictionaryAttr:
        _ = parser.parse_optional_argument() or parser.parse_type()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_optional_location()
        return DictionaryAttr(attributes)

    start, function, end = parser.pos, _xdsl_function(cls, parser), parser.pos
    if function.is_declaration:
        parser._resume_from(start)
        parser.parse_optional_visibility_keyword()
        parser.parse_symbol_name()
        given = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_argument)
        function.arg_attrs = ArrayAttr(given) if any(each.data for each in given) else None
        parser._resume_from(end)
    return function


for _owner, _name, _method in (
    (_Element, "to_type", _element),
    (AttrParser, "parse_dense_int_or_fp_elements_attr", _dense),
    (AttrParser, "_parse_optional_complex", _complex),
    (VectorType, "print_builtin", _vector),
    (FuncOp, "parse", classmethod(_function)),
):
    setattr(_owner, _name, _method)
