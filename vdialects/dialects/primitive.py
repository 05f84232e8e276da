"""The op class behind every opcode: its accessors, its verifier and its syntax.

    %sum = svec.fadd %a, %b mask %m else %old [reassoc] : vector<[4]xf32>

Lanes that the mask turns off have no effect. In the result they are poison, unless `else` names a
pass-through value.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from typing import ClassVar, Self

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Data, Operation, OpResult, SSAValue
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import syntax
from vdialects.dialects.fields import RECORD_SIZES, pattern_of, record_size
from vdialects.dialects.kinds import Kind, LowLevelType, i1, kind_of, kind_of_type
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.numbers import NumberAttr, int_attr, number_of
from vdialects.dialects.opcodes import (
    FIELD_OPS,
    MATRIX_OPS,
    Alloca,
    Bitcast,
    CAdd,
    Const,
    Copy,
    Effect,
    LoadedCount,
    LoadField,
    LoadFirstFaulting,
    Opcode,
    Splat,
    Swizzle,
)
from vdialects.dialects.quick_checks import QuickChecks
from vdialects.dialects.quick_ops import QuickOp, operands_of
from vdialects.dialects.signatures import changes_scalability
from vdialects.dialects.sizes import recorded_vscale

CONSTANT_MAKERS = (Const, Splat, Copy)
_NO_FLAGS = frozenset[str]()


@irdl_attr_definition
class FlagsAttr(Data[frozenset[str]], metaclass=QuickChecks):
    """Promises about an op, such as `nsw` or `reassoc`."""

    name = "vloop.flags"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> frozenset[str]:
        angle = parser.Delimiter.ANGLE
        return frozenset(parser.parse_comma_separated_list(angle, parser.parse_identifier))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{', '.join(sorted(self.data))}>")


flags_attr = cache(FlagsAttr)


@cache
def _effect_of_flags(flags: frozenset[str]) -> Effect | None:
    if "volatile" in flags or "strict" in flags:
        return Effect.UNKNOWN
    return Effect.TRAPS if "traps" in flags or "dynamic" in flags else None


FORBIDS = "vd.forbids"
"""On a float op or a call: a string of the flags, between spaces, that no option may give it."""


def forbidden_flags(op: Operation) -> list[str]:
    forbidden = op.attributes.get(FORBIDS)
    return forbidden.data.split() if isinstance(forbidden, StringAttr) else []


class Primitive(QuickOp):
    """An op that an `Opcode` describes. Operands: its inputs, then a mask, then a pass-through."""

    opcode: ClassVar[Opcode]
    arity: ClassVar[int]
    low_level: ClassVar[bool]

    @property
    def inputs(self) -> tuple[SSAValue, ...]:
        return self._operands[: self.arity]

    @property
    def mask(self) -> SSAValue | None:
        operands, arity = self._operands, self.arity
        return operands[arity] if len(operands) > arity else None

    @property
    def passthrough(self) -> SSAValue | None:
        operands, arity = self._operands, self.arity
        return operands[arity + 1] if len(operands) > arity + 1 else None

    @property
    def has_passthrough(self) -> bool:
        return len(self._operands) > self.arity + 1

    @property
    def result(self) -> OpResult:
        return self.results[0]

    @property
    def kind(self) -> Kind:
        """The kind of the result, or of what a store writes."""
        return kind_of((self.results or self._operands)[0])

    @property
    def flags(self) -> frozenset[str]:
        flags = self.properties.get("flags")
        return flags.data if type(flags) is FlagsAttr else _NO_FLAGS

    @flags.setter
    def flags(self, flags: Iterable[str]) -> None:
        self.properties.pop("flags", None)
        if kept := self.opcode.flags.intersection(flags):
            self.properties["flags"] = flags_attr(kept)

    @property
    def effect(self) -> Effect:
        if "flags" not in self.properties:
            return self.opcode.effect
        return _effect_of_flags(self.flags) or self.opcode.effect

    @property
    def address(self) -> SSAValue:
        """Where a load or store starts."""
        return self._operands[self.opcode.signature.inputs.index("address")]

    @property
    def address_position(self) -> int:
        return self.opcode.signature.inputs.index("address")

    @property
    def memory_bytes(self) -> int:
        """The size in memory of one element of a load or store."""
        return self.number("bits", 8 * self.kind.element_bytes) // 8

    @property
    def symbol(self) -> str:
        symbol = self.properties["symbol"]
        assert isinstance(symbol, SymbolRefAttr)
        return symbol.root_reference.data

    def number(self, name: str, default: int = 0) -> int:
        number = self.properties.get(name)
        return default if number is None else number_of(number)

    def verify_(self) -> None:
        if problem := self._shape_problem() or self._type_problem() or self._value_problem():
            raise VerifyException(f"{self.name}: {problem}")

    def _shape_problem(self) -> str | None:
        opcode, signature = self.opcode, self.opcode.signature
        extra = 0 if signature.masked_like is None else 2 if signature.masked_like < 0 else 1
        if not signature.arity <= len(self._operands) <= signature.arity + extra:
            return f"takes {signature.arity} inputs and {extra} more operands at most"
        if len(self.results) != signature.has_result or self.regions or self.successors:
            return f"has {signature.has_result:d} results, no regions and no successors"
        if missing := set(opcode.required) - set(self.properties):
            return f"needs the property {min(missing)}"
        for name, value in self.properties.items():
            wanted = {"flags": FlagsAttr, "symbol": SymbolRefAttr}.get(name)
            if name not in ("flags", *opcode.properties):
                return f"has no property {name}"
            if not isinstance(value, wanted or NumberAttr):
                return f"its property {name} must be a {wanted.name if wanted else 'number'}"
        if unknown := self.flags - opcode.flags:
            return f"has no flag {min(unknown)}"
        return None

    def _type_problem(self) -> str | None:
        values = (*self._operands, *self.results)
        for value in values:
            is_low_level = isinstance(value.type, LowLevelType)
            if is_low_level != self.low_level or kind_of_type(value.type) is None:
                return f"does not work on the type {value.type}"
        kinds = [kind_of(value) for value in (*self.inputs, *self.results)]
        if problem := self.opcode.signature.check(*kinds):
            return problem
        if not self.low_level and self.opcode.scope == "both":
            home = "svec" if any(kind.is_vector for kind in kinds) else "vloop"
            if self.dialect_name() != home:
                return f"on these types the op is {home}.{self.opcode.name}"
        if self.mask is not None:
            wanted = kinds[self.opcode.signature.masked_like or 0].condition
            if not wanted.is_mask or kind_of(self.mask) is not wanted:
                return "needs a mask with the lanes of its vectors"
        if self.passthrough is not None and kind_of(self.passthrough) is not self.kind:
            return "needs a pass-through value of its result's type"
        return None

    def _value_problem(self) -> str | None:
        if self.opcode is Const and self.kind.signed(self.number("value")) != self.number("value"):
            return f"its value is no signed bit pattern of {self.kind}"
        if "bits" in self.properties and not (
            self.kind.is_integer
            and self.number("bits") in (8, 16, 32)
            and self.number("bits") < self.kind.bits
        ):
            return "bits must be 8, 16 or 32, and below the width of an integer element"
        if (
            "align" in self.properties
            and self.dialect_name() == "vloop"
            and self.opcode is not Alloca
        ):
            return "takes no align: a scalar is aligned to its size"
        for name in ("align", "scale", "lanes", "rows", "columns"):
            if (number := self.number(name, 1)) < 1 or number.bit_count() != 1:
                return f"{name} must be a power of two"
        if self.opcode is LoadField and not 0 <= self.number("field") < self.number("fields"):
            return "field must be below fields"
        if self.opcode in MATRIX_OPS and lane_map_of(self) is None:
            return "its lanes must be whole tiles, with a depth that is a power of two"
        if self.opcode is LoadFirstFaulting and self.passthrough is not None:
            return "takes no pass-through value"
        if self.opcode is LoadedCount and not producer(self.inputs[0], LoadFirstFaulting):
            return "needs the result of a load_first_faulting"
        if self.opcode in (Bitcast, Copy) and (problem := self._length_problem()):
            return problem
        if self.opcode is Alloca and self.number("size") < 0:
            return "size must not be negative"
        return _record_problem(self) if self.opcode in FIELD_OPS else None

    def _length_problem(self) -> str | None:
        """Between a fixed and a scalable vector. A cast is checked once vscale is known."""
        source, result = (kind_of_type(v.type) for v in (self.operands[0], self.result))
        if source is None or result is None or not changes_scalability(source, result):
            return None
        if self.mask is not None:
            return "takes no mask between a fixed and a scalable vector"
        vscale = recorded_vscale(self.get_toplevel_object())
        given, room = source.bit_size, result.bit_size
        if self.opcode is Bitcast or (vscale and given.at(vscale) == room.at(vscale)):
            return None
        return (
            None
            if given.known_at_most(room, vscale or 1) and room.scalable
            else f"{source} may not fit {result}"
        )

    def print(self, printer: Printer) -> None:
        if self.opcode is Const:
            printer.print_string(" " + _literal(self.kind, self.number("value")))
        syntax.print_values(printer, self.inputs)
        for keyword, operand in (("mask", self.mask), ("else", self.passthrough)):
            if operand is not None:
                printer.print_string(f" {keyword} ")
                printer.print_operand(operand)
        for name in self.opcode.properties:
            if name == "symbol":
                printer.print_string(" ")
                printer.print_attribute(self.properties[name])
            elif name != "value" and name in self.properties:
                printer.print_string(f" {name}({self.number(name)})")
        if self.flags:
            printer.print_string(f" [{', '.join(sorted(self.flags))}]")
        printer.print_op_attributes(self.attributes)
        syntax.print_result_types(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        if cls.opcode is Const:
            return cls._parse_constant(parser)
        operands = syntax.parse_values(parser) if cls.opcode.signature.arity else []
        if len(operands) != cls.opcode.signature.arity:
            parser.raise_error(f"{cls.name} takes {cls.opcode.signature.arity} inputs")
        for keyword in ("mask", "else"):
            if parser.parse_optional_keyword(keyword) is None:
                break
            operands.append(syntax.parse_value(parser))
        properties: dict[str, Attribute] = {}
        for name in cls.opcode.properties:
            if name == "symbol":
                properties[name] = SymbolRefAttr(parser.parse_symbol_name())
            elif parser.parse_optional_keyword(name):
                with parser.in_parens():
                    properties[name] = int_attr(parser.parse_integer())
        square = parser.Delimiter.SQUARE
        if flags := parser.parse_optional_comma_separated_list(square, parser.parse_identifier):
            properties["flags"] = flags_attr(frozenset(flags))
        return cls.create(
            operands=operands,
            properties=properties,
            attributes=parser.parse_optional_attr_dict(),
            result_types=syntax.parse_result_types(parser, low_level=cls.low_level),
        )

    @classmethod
    def _parse_constant(cls, parser: Parser) -> Self:
        start = parser.pos
        is_pattern = parser.lexer.input.content.startswith("0x", start)
        number = parser.parse_number(allow_boolean=True)
        attributes = parser.parse_optional_attr_dict()
        types = syntax.parse_result_types(parser, low_level=cls.low_level)
        if len(types) != 1 or (kind := kind_of_type(types[0])) is None:
            parser.raise_error("expected the constant's type", start)
        if kind.is_float and not is_pattern:
            pattern = kind.encode(number)
        elif isinstance(number, int) and number in (kind.signed(number), kind.unsigned(number)):
            pattern = kind.signed(number)
        else:
            parser.raise_error(f"{number} does not fit {kind}", start)
        properties = {"value": int_attr(pattern)}
        return cls.create(properties=properties, attributes=attributes, result_types=types)


def _literal(kind: Kind, pattern: int) -> str:
    if kind is i1:
        return "true" if pattern else "false"
    number = kind.decode(pattern)
    if isinstance(number, int):
        return str(number)
    if not math.isfinite(number):
        return f"0x{kind.unsigned(pattern):X}"
    texts = (repr(float(f"{number:.{digits}g}")) for digits in range(1, 18))
    shortest = next(text for text in texts if kind.encode(float(text)) == pattern)
    return shortest if "." in shortest else shortest.replace("e", ".0e")


def producer(value: SSAValue | None, *opcodes: Opcode) -> Primitive | None:
    """The op that makes `value`, if it has one of `opcodes` (or any) and no pass-through.

    A `strict` op is hidden too, so that no rule folds it into a user or repeats it there.
    """
    op = getattr(value, "op", None)
    if not isinstance(op, Primitive) or (opcodes and op.opcode not in opcodes):
        return None
    is_strict = "flags" in op.properties and "strict" in op.flags
    return None if is_strict or len(operands_of(op)) > op.arity + 1 else op


def constant_of(value: SSAValue | None) -> int | None:
    """The signed bit pattern of a constant, or of a splat of one. True is -1.

    It sees through copies, so that what was legal as a constant still is once it has a bank.
    """
    op = getattr(value, "op", None)
    if not isinstance(op, Primitive) or op.opcode not in CONSTANT_MAKERS:
        return None
    if op.opcode is Const:
        return op.number("value")
    return None if op.has_passthrough else constant_of(operands_of(op)[0])


def lane_map_of(op: Primitive) -> LaneMap | None:
    """That of a matrix op, if it is valid."""
    sums, left, right = (kind_of(value).vector_lanes for value in op.inputs)
    return LaneMap.between(sums, left, right, op.number("rows"), op.number("columns"))


def _record_problem(op: Primitive) -> str | None:
    """What the verifier has against one of `FIELD_OPS`."""
    size, lanes = record_size(op), op.kind.vector_lanes
    # The legalizer knows the target's least vscale, and may count on it.
    if size not in RECORD_SIZES or (lanes.minimum % size and not (op.low_level and lanes.scalable)):
        return "its lanes must be whole records of 2, 4 or 8 fields"
    if "rotation" in op.properties:
        allowed = (90, 270) if op.opcode is CAdd else (0, 90, 180, 270)
        is_allowed = op.number("rotation") in allowed
        return None if is_allowed else f"rotation must be one of {', '.join(map(str, allowed))}"
    name, limit = ("order", size) if op.opcode is Swizzle else ("picks", 2)
    if op.number(name) < 0 or len(pattern_of(op)) > size or max(pattern_of(op)) >= limit:
        return f"{name} must have a digit below {limit} for each field"
    return None
