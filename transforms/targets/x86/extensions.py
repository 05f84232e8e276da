"""VNNI and BF16, which add up products, and VBMI and VBMI2, which move bytes."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, i8
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.known_lanes import known_lanes
from vdialects.transforms.expanding import fixed_lanes
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y
from vdialects.transforms.target.dots import DotShape, allow_dots, select_dots, shape_of
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.legality import Legality
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.dots import SUMS_OF_BYTES
from vdialects.transforms.targets.x86.target import AVX512
from vdialects.transforms.targets.x86.views import has_avx512, lane_count, vector_constant


def _legality() -> Legality:
    return AVX512.legality.blank()


# VNNI.
def _encoding(s: Selector) -> dict[str, Any]:
    return {} if has_avx512(s) else {"encoding": "vex"}


def _dpbusd(s: Selector, total: Operand, unsigned: Operand, signed: Operand) -> Term:
    return avx.vpdpbusd(total, unsigned, signed, **_encoding(s))


def _mixed_bytes(s: Selector, op: Primitive, total: SSAValue) -> Term:
    return _dpbusd(s, total, *op.inputs[1:])


def _bytes_of_one_sign(s: Selector, op: Primitive, total: SSAValue) -> Term:
    """Flipping its top bit moves one factor by 128, into the other range. That is taken off."""
    (moved, kept), top = _load_last(op)[::-1], s(constant(s, 0x8080_8080, op.kind))
    order = 1 if op.opcode in (o.SDot, o.SMma) else -1
    excess = _dpbusd(s, constant(s, 0, op.kind), *(top, kept)[::order])
    return _dpbusd(s, avx.vpsub(total, excess), *(avx.vpxor(moved, top), kept)[::order])


def _load_last(op: Primitive) -> list[SSAValue]:
    """The factors. The last can come from memory."""
    return sorted(op.inputs[1:], key=lambda v: v.has_one_use() and bool(producer(v, o.Load)))


def _words(s: Selector, op: Primitive, total: SSAValue) -> Term:
    return avx.vpdpwssd(total, *_load_last(op), **_encoding(s))


# An addition has a shorter wait than these, so `vpsadbw` stays ahead of them.
_VNNI_DOTS = (
    *SUMS_OF_BYTES,
    DotShape(o.USDot, 8, 32, LaneMap(4), _mixed_bytes),
    DotShape(o.SDot, 8, 32, LaneMap(4), _bytes_of_one_sign),
    DotShape(o.UDot, 8, 32, LaneMap(4), _bytes_of_one_sign),
    DotShape(o.SDot, 16, 32, LaneMap(2), _words),
)
_VNNI = Rules(only=lambda op: shape_of(op, SUMS_OF_BYTES) is None)
select_dots(_VNNI, _VNNI_DOTS)

AVX512VNNI = Feature(".arch .avx512_vnni", (), _VNNI, dots=_VNNI_DOTS)
AVXVNNI = Feature(".arch .avx_vnni", (), _VNNI, dots=_VNNI_DOTS)


# BF16. Its conversion from f32 flushes denormals, and is not used.
def _pairs_of_bf16(s: Selector, op: Primitive, total: SSAValue) -> Term:
    return avx.vdpbf16ps(total, *_load_last(op))


_BF16_DOTS = (DotShape(o.FDot, 16, 32, LaneMap(2), _pairs_of_bf16, is_coarse=True),)
allow_dots(_BF16_LEGALITY := _legality(), _BF16_DOTS)
select_dots(_BF16 := Rules(), _BF16_DOTS)

AVX512BF16 = Feature(".arch .avx512_bf16", (), _BF16, _BF16_LEGALITY, dots=_BF16_DOTS, is_bf16=True)


# VBMI.
def _on_long_bytes(op: Primitive) -> bool:
    return op.kind.element is i8 and lane_count(op.kind) in (32, 64)


_VBMI_LEGALITY = _legality()
_VBMI_LEGALITY(o.Permute).legal(
    lambda op: _on_long_bytes(op) and fixed_lanes.stays_within_lanes(op)
).rewrite(
    fixed_lanes.permute_within_lanes,
    lambda op: _on_long_bytes(op) and known_lanes(op.inputs[1]) is None,
)
_VBMI = rule = Rules(only=_on_long_bytes)


@rule.on(o.Permute(x, y))
def _permute(x: SSAValue, y: SSAValue) -> Term | None:
    """`vpshufb` is quicker for an order that stays inside each 128 bits."""
    order = known_lanes(y)
    is_local = order and all(source // 16 == at // 16 for at, source in enumerate(order))
    return None if is_local else avx.vperm(y, x)


@rule.on(o.Reverse(x))
def _reverse(x: SSAValue, kind: Kind) -> Term:
    return avx.vperm(vector_constant(range(lane_count(kind))[::-1], kind), x)


AVX512VBMI = Feature(".arch .avx512vbmi", (), _VBMI, _VBMI_LEGALITY)

# VBMI2. The target's own rules select the forms of `vpcompress` and `vpexpand` that it adds.
_VBMI2_LEGALITY = _legality()
_VBMI2_LEGALITY(o.Compress, o.Expand).legal(lambda op: op.kind.bits > 1)
_VBMI2 = rule = Rules(only=lambda op: op.kind.is_vector and op.kind.bits >= 16)
rule(
    o.Or(o.Shl(x, c, once=True), o.LShr(y, d, once=True)),
    avx.vpshld(x, y, imm=c),
    when=lambda c, d, kind: c > 0 and d > 0 and c + d == kind.bits,
)

AVX512VBMI2 = Feature(".arch .avx512_vbmi2", (), _VBMI2, _VBMI2_LEGALITY)
