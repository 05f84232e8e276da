"""The op for inline assembly that `vloop` and `gmir` share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute, OpTraits, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from vdialects.dialects import syntax
from vdialects.dialects.kinds import kind_of_type
from vdialects.dialects.numbers import NUMBER_TYPES, int_attr, number_of
from vdialects.dialects.quick_ops import QuickOp

FILE_ASSEMBLY = "vd.assembly"
"""On a module: text that goes into its assembly as it is, outside of any function."""
ESCAPE = r"%(?:(?P<view>[a-zA-Z]?)(?:(?P<number>\d+)|\[(?P<name>[^\]]*)\])|(?P<other>.?))"
"""Matches each use of `%` in a template."""


def operand_in(escape: re.Match[str]) -> str | None:
    """The number or the name in a match of `ESCAPE`."""
    return escape["number"] or escape["name"]


class TemplateOp(QuickOp):
    """Assembly text with places for operands, as GNU C writes it. No pass moves or drops it."""

    traits = OpTraits(lambda: ())

    @property
    def template(self) -> str:
        template = self.properties["template"]
        assert isinstance(template, StringAttr)
        return template.data

    def words(self, name: str) -> list[str]:
        """A property that is a list of strings."""
        found = self.properties.get(name, ArrayAttr([]))
        if not isa(found, ArrayAttr[StringAttr]):
            raise VerifyException(f"its {name} must be a list of strings")
        return [word.data for word in found]

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.template)
        syntax.print_arguments(printer, self.operands)
        printer.print_op_attributes(self.properties, reserved_attr_names=("template",))
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        template, operands = StringAttr(parser.parse_str_literal()), syntax.parse_arguments(parser)
        properties: dict[str, Attribute] = {"template": template}
        properties |= parser.parse_optional_attr_dict()
        types = syntax.parse_result_types(parser, low_level=cls.dialect_name() == "gmir")
        return cls.create(operands=operands, properties=properties, result_types=types)


class AssemblyBase(TemplateOp):
    """Inline assembly, which may read and write any memory.

    `constraints` has one entry for each operand of the template. One that starts with `=` is the
    next result, and any other the next operand. With a `*` first, the operand is the address of
    what the template names. `{name}` is one register. `sizes` gives the bytes that each has in C.
    With `labels`, a last i32 result says to which of them the text jumped: from 1, or 0 for none.
    """

    def __init__(
        self,
        template: str,
        operands: Sequence[SSAValue] = (),
        result_types: Sequence[Attribute] = (),
        *,
        constraints: Sequence[str] = (),
        clobbers: Sequence[str] = (),
        sizes: Sequence[int] = (),
        labels: int = 0,
    ) -> None:
        optional: dict[str, Attribute | None] = {
            "constraints": ArrayAttr(map(StringAttr, constraints)) if constraints else None,
            "clobbers": ArrayAttr(map(StringAttr, clobbers)) if clobbers else None,
            "sizes": ArrayAttr(map(int_attr, sizes)) if sizes else None,
            "labels": int_attr(labels) if labels else None,
        }
        properties: dict[str, Attribute] = {"template": StringAttr(template)}
        properties |= {name: value for name, value in optional.items() if value is not None}
        super().__init__(operands=operands, result_types=result_types, properties=properties)

    @property
    def constraints(self) -> list[str]:
        return self.words("constraints")

    @property
    def clobbers(self) -> list[str]:
        return self.words("clobbers")

    @property
    def sizes(self) -> list[int]:
        sizes = self.properties.get("sizes", ArrayAttr([]))
        if not isa(sizes, ArrayAttr) or any(type(it) not in NUMBER_TYPES for it in sizes):
            raise VerifyException("its sizes must be a list of numbers")
        return [*map(number_of, sizes)]

    @property
    def labels(self) -> int:
        labels = self.properties.get("labels")
        return number_of(labels) if type(labels) in NUMBER_TYPES else 0

    @property
    def is_blank(self) -> bool:
        return not self.template.strip()

    def passed_through(self) -> dict[int, int]:
        """For each result that starts out as an operand, the position of that operand."""
        results = [n for n, it in enumerate(self.constraints) if it.startswith("=")]
        inputs = [it for it in self.constraints if not it.startswith("=")]
        return {
            results.index(int(it)): position
            for position, it in enumerate(inputs)
            if it.isdecimal() and int(it) in results
        }

    def verify_(self) -> None:
        known = {"template", "constraints", "clobbers", "sizes", "labels"}
        if unknown := self.properties.keys() - known:
            raise VerifyException(f"has no property {min(unknown)}")
        if not isinstance(self.properties.get("template"), StringAttr):
            raise VerifyException("needs a template")
        constraints, sizes, _ = self.constraints, self.sizes, self.clobbers
        outputs = sum(it.startswith("=") for it in constraints)
        counts = outputs + (self.labels > 0), len(constraints) - outputs
        if (len(self.results), len(self.operands)) != counts or len(sizes) > len(constraints):
            raise VerifyException("needs one constraint for each result and each operand")
        if None in map(kind_of_type, (*self.operand_types, *self.result_types)):
            raise VerifyException("works on numbers, pointers and vectors")
