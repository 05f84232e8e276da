"""Matches sums against base + index * scale + offset."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.opcodes import Add, Shl
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.target.selector import Selector

_REACH = 1 << 27
"""Four constants of this size, one of them scaled by 8, still fit a displacement."""


def _split_constant(value: SSAValue) -> tuple[SSAValue, int]:
    """An induction's next value stays whole, since the old one then need not outlive it."""
    total = producer(value, Add)
    number = constant_of(total.inputs[1]) if total else None
    if total is None or number is None or abs(number) >= _REACH:
        return value, 0
    if any(isinstance(user, gmir.JumpOp) for user in users(value)):
        return value, 0
    return total.inputs[0], number


def _split_scale(value: SSAValue) -> tuple[SSAValue, int]:
    shift = producer(value, Shl)
    amount = constant_of(shift.inputs[1]) if shift else None
    return (shift.inputs[0], 1 << amount) if shift and amount in (1, 2, 3) else (value, 1)


def sum_of(first: SSAValue, second: SSAValue, offset: int = 0) -> dict[str, Any]:
    (base, near), (index, far) = _split_constant(first), _split_constant(second)
    if _split_scale(index)[1] == 1 and _split_scale(base)[1] > 1:
        base, index = index, base
    index, scale = _split_scale(index)
    index, steps = _split_constant(index) if scale > 1 else (index, 0)
    offset += near + far + steps * scale
    return {"base": base, "index": index, "scale": scale, "offset": offset}


def address_of(s: Selector, value: SSAValue) -> dict[str, Any]:
    """A sum from another block stays there, where it may run less often and takes one register."""
    base, offset = _split_constant(value)
    total = producer(base, Add)
    if total is None or total.parent is not s.block or constant_of(total.inputs[1]) is not None:
        return {"base": base, "offset": offset}
    return sum_of(total.inputs[0], total.inputs[1], offset)
