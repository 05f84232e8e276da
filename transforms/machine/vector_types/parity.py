"""Keeps a vector of two registers as its even and its odd lanes, where the order cancels out.

That is so between the ops that widen one register and those that narrow back to one, if all work
lane by lane. A target with bottom and top instructions then needs no shuffle at either end.
"""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.expanding.fixed_point import first_narrowing
from vdialects.transforms.expanding.halves import concat, half_kind, halves
from vdialects.transforms.rewriting.editing import primitives_in, replace, users

_EXTENSIONS, _NARROWINGS = (o.SExt, o.ZExt), (o.Trunc, *o.NARROWINGS)


def order_by_parity(function: FuncOp, register_bits: int) -> None:
    seen = set[SSAValue]()
    for first in [op.result for op in primitives_in(function, *_EXTENSIONS)]:
        kind = kind_of(first)
        if kind.is_vector and kind.minimum_bits == 2 * register_bits and first not in seen:
            seen.update(web := closure([first], _neighbours))
            if all(map(_is_free_to_move, web)):
                for value in web:
                    _reorder_at_borders(value)


def _plain(op: object) -> Primitive | None:
    if not (isinstance(op, Primitive) and op.opcode.signature.lanewise):
        return None
    return op if op.effect is o.Effect.NONE and op.passthrough is None else None


def _neighbours(value: SSAValue) -> Iterator[SSAValue]:
    """Those of the same width. A splat is the same in any order, so it joins nothing."""
    for op in filter(None, map(_plain, (value.owner, *users(value)))):
        for each in (*op.inputs, op.result):
            is_splat = (splat := producer(each, o.Splat)) and splat.mask is None
            if kind_of(each).bits == kind_of(value).bits and not is_splat:
                yield each


def _is_free_to_move(value: SSAValue) -> bool:
    def suits(op: Primitive | None, borders: tuple[o.Opcode, ...]) -> bool:
        if op is None:
            return False
        others = {kind_of(each).bits for each in (*op.inputs, op.result)} - {kind_of(value).bits}
        return not others or (op.opcode in borders and 1 not in others)

    is_made_so = suits(_plain(value.owner), _EXTENSIONS)
    return is_made_so and all(suits(_plain(op), _NARROWINGS) for op in users(value))


def _reorder_at_borders(value: SSAValue) -> None:
    register = kind_of(value).with_bits(kind_of(value).bits // 2)
    if op := producer(value, *_EXTENSIONS):
        b = Builder.before(op)
        whole = b.resize(op.inputs[0], register.bits, signed=op.opcode is o.SExt)
        op.operands[0] = concat(b, o.EvenLanes(whole), o.OddLanes(whole), register)
    for op in list(users(value)):
        if isinstance(op, Primitive) and op.opcode in _NARROWINGS:
            b, is_last = Builder.before(op), op.kind is register
            first = op.opcode if is_last else first_narrowing(op.opcode)
            parts = [b(first(part), half_kind(register)) for part in halves(b, value)]
            whole = b(o.Interleave(*parts), register)
            replace(op, [whole if is_last else b(op.opcode(whole), op.kind)])
