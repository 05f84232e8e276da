"""Changes of width in steps, for targets whose instructions only double or halve it."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.expanding.halves import SPLITS, half


def is_far(op: Primitive) -> bool:
    """Whether it takes vectors of data to more than twice or less than half their width."""
    narrow, wide = sorted((op.kind.bits, kind_of(op.inputs[0]).bits))
    return op.kind.is_vector and wide > 2 * narrow > 2


def resize_in_steps(b: Builder, op: Primitive) -> Expression:
    """The step at the wide end comes apart, so that other ops can take it in."""
    wide = max(op.kind.bits, kind_of(op.inputs[0]).bits)
    return op.opcode(b(op.opcode(op.inputs[0]), op.kind.with_bits(wide // 2)))


def extends_half_far(op: Primitive) -> bool:
    return is_far(op) and producer(op.inputs[0], *SPLITS) is not None


def extend_before_split(b: Builder, op: Primitive, bits: int = 0) -> Expression:
    """Both halves then share the extension to `bits`, which by default is all but the last step."""
    split = producer(op.inputs[0])
    assert split is not None
    whole = kind_of(split.inputs[0]).with_bits(bits or op.kind.bits // 2)
    return op.opcode(half(b, b(op.opcode(*split.inputs), whole), split.opcode is o.SplitHigh))
