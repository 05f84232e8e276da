"""Pieces of custom syntax that several dialects use."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer

from vdialects.dialects.kinds import LowLevelType


def parse_optional_value(parser: Parser) -> SSAValue | None:
    """Parses a value defined earlier in the text, so that its type need not be repeated."""
    if (operand := parser.parse_optional_unresolved_operand()) is None:
        return None
    values = parser.ssa_values.get(operand.operand_name, ())
    if operand.index >= len(values):
        parser.raise_error(f"{operand.span.text} is not defined above this use", operand.span)
    return values[operand.index]


def parse_value(parser: Parser) -> SSAValue:
    return parser.expect(lambda: parse_optional_value(parser), "expected a value")


def parse_values(parser: Parser) -> list[SSAValue]:
    """Parses `%a, %b`, or nothing."""
    values = parser.parse_optional_undelimited_comma_separated_list(
        lambda: parse_optional_value(parser), lambda: parse_value(parser)
    )
    return values or []


def parse_arguments(parser: Parser) -> list[SSAValue]:
    """Parses `(%a, %b)`, or nothing."""
    values = parser.parse_optional_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parse_value(parser)
    )
    return values or []


def print_values(printer: Printer, values: Sequence[SSAValue]) -> None:
    if values:
        printer.print_string(" ")
        printer.print_list(values, printer.print_operand)


def print_arguments(printer: Printer, values: Sequence[SSAValue]) -> None:
    with printer.in_parens():
        printer.print_list(values, printer.print_operand)


def parse_result_types(parser: Parser, *, low_level: bool = False) -> list[Attribute]:
    """Parses `: type, type`, or nothing. Low-level types go without their `!gmir.type<>`."""

    def parse_type() -> Attribute:
        return (low_level and LowLevelType.parse_optional_text(parser)) or parser.parse_type()

    if parser.parse_optional_punctuation(":") is None:
        return []
    return parser.parse_comma_separated_list(parser.Delimiter.NONE, parse_type)


def print_result_types(printer: Printer, op: Operation) -> None:
    for index, type in enumerate(op.result_types):
        printer.print_string(", " if index else " : ")
        if isinstance(type, LowLevelType):
            printer.print_string(type.text)
        else:
            printer.print_attribute(type)
