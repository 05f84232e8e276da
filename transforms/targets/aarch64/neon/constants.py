"""Splats, and vectors of known lanes: by one instruction that can make them, or from memory."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import Kind, bank_of, floating, integer, kind_of
from vdialects.dialects.opcodes import Const, Term
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.machine.finalize.constant_pool import literal
from vdialects.transforms.targets.aarch64.immediates import is_small_float
from vdialects.transforms.targets.aarch64.neon.views import filled


def constant(lanes: Sequence[int], kind: Kind) -> Term:
    """These lanes again and again, through the whole register."""
    data = bytes.fromhex(literal(lanes, kind.bits)) * (128 // kind.bits // len(lanes))
    # Cores know this form of zero, and spend no pipe on it.
    for size in (1, 2, 4, 8) if any(data) else (8,):
        pattern = int.from_bytes(data[:size], "little")
        if data == data[:size] * (16 // size) and (move := _move(pattern, 8 * size)):
            return move
    if len(set(lanes)) == 1 and kind.bits <= 32:
        number = Const(value=lanes[0], kind=kind.element.as_integer)
        return neon.dup(number, kind=filled(kind))
    return neon.ldr_literal(literal=data.hex())


def _move(pattern: int, bits: int) -> Term | None:
    kind = filled(integer(bits))
    if bits == 64:
        if set(pattern.to_bytes(8)) <= {0, 0xFF}:
            return neon.movi(imm=hex(pattern) if pattern else 0, kind=kind)
    else:
        for row, made in ((neon.movi, pattern), (neon.mvni, kind.unsigned(~pattern))):
            for shift in range(0, bits, 8):
                if made == made & 0xFF << shift:
                    return row(imm=made >> shift, amount=shift or None, kind=kind)
    if bits >= 32 and is_small_float(number := floating(bits).decode(pattern)):
        return neon.fmov_imm(imm=str(number), kind=kind)
    return None


def splat(scalar: SSAValue, kind: Kind) -> Term:
    """Its low bits, if the lanes are narrower."""
    if (pattern := constant_of(scalar)) is not None:
        return constant([kind.signed(pattern)], kind)
    if kind_of(scalar).is_float or bank_of(scalar) == "fpr":
        return neon.dup_lane(scalar, lane=0, kind=kind)
    return neon.dup(scalar, kind=kind)
