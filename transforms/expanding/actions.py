"""What the legalizer can do with an op that a target lacks."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.ranges import Range, signed_range, unsigned_range
from vdialects.transforms.expanding.expansions import EXPANSIONS


def expand(b: Builder, op: Primitive) -> Expression:
    rule, bindings = next(EXPANSIONS.matches(op, b=b))
    return rule.build(bindings)


def select_passthrough(b: Builder, op: Primitive) -> Expression:
    plain = op.opcode(*op.inputs, **options_of(op, passthrough=None))
    return o.Select(op.mask, b(plain), op.passthrough, mask=None)


def widen(b: Builder, op: Primitive, bits: int) -> Expression:
    def is_narrow(kind: Kind) -> bool:
        return kind.is_integer and kind.bits < bits

    signed, narrow = op.opcode.reads_as == "signed", op.kind
    inputs = [b.resize(v, bits, signed=signed) if is_narrow(kind_of(v)) else v for v in op.inputs]
    if op.opcode.signature.compares or not is_narrow(narrow):
        return op.opcode(*inputs, **options_of(op))
    if op.opcode is o.Cttz:
        inputs = [b(o.Or(inputs[0], 1 << narrow.bits))]
    wide = b(op.opcode(*inputs, **options_of(op, kind=narrow.with_bits(bits), flags=())))
    return o.Trunc(b(o.Sub(wide, bits - narrow.bits)) if op.opcode is o.Ctlz else wide)


def convert_through(b: Builder, op: Primitive, bits: int) -> Expression:
    """Does a conversion in two steps, with an integer of `bits` in between."""
    value = op.inputs[0]
    if kind_of(value).is_float:
        return o.Trunc(b(op.opcode(value), op.kind.as_integer.with_bits(bits)))
    return op.opcode(b.resize(value, bits, signed=op.opcode.reads_as == "signed"))


def indices_of(op: Primitive) -> SSAValue:
    return op.inputs[-1]


def index_range(op: Primitive) -> Range:
    """The bounds of a gather's or scatter's indices, as it reads them."""
    return (unsigned_range if "unsigned_index" in op.flags else signed_range)(indices_of(op))


def rescale_indices(
    b: Builder, op: Primitive, bits: int, scale: int, *, unsigned: bool
) -> Expression:
    """The same gather or scatter with indices of `bits` in units of `scale`. They must fit."""
    indices = b.resize(indices_of(op), bits, signed="unsigned_index" not in op.flags)
    if (factor := op.number("scale") // scale) > 1:
        indices = b(o.Shl(indices, factor.bit_length() - 1))
    flags = op.flags - {"unsigned_index"} | ({"unsigned_index"} if unsigned else set())
    return op.opcode(*op.inputs[:-1], indices, **options_of(op, scale=scale, flags=flags))
