"""Expansions that are made while code is structured: some need loops, and all want simplifying."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding.actions import select_passthrough
from vdialects.transforms.expanding.halves import halves


def expand_structured(b: Builder, op: Primitive) -> Expression:
    """For one of `opcodes.EXPANDED_EARLY`."""
    if op.passthrough is not None and op.opcode.signature.lanewise:
        return select_passthrough(b, op)
    return _EXPANSIONS[op.opcode](b, op)


def _rescale_as_data(b: Builder, op: Primitive) -> Expression:
    """Each lane of the finer mask is a byte."""
    source = kind_of(op.inputs[0])
    bits = 8 * max(source.minimum_bits, op.kind.minimum_bits)
    data = b.resize(op.inputs[0], bits // source.minimum_bits, signed=False)
    return o.Trunc(b(o.Reinterpret(data), op.kind.with_bits(bits // op.kind.minimum_bits)))


def _clamp_then_convert(b: Builder, op: Primitive) -> Expression:
    """The bounds are powers of two, so they are exact, or else infinite."""
    (number,), kind, is_signed = op.inputs, op.kind, op.opcode is o.FPToSISat
    end = 1 << kind.bits - is_signed
    plain = b((o.FPToSI if is_signed else o.FPToUI)(number), kind)
    lowest = b(o.Select(o.FEq(number, number), -end, 0), kind) if is_signed else 0
    inside = b(o.Select(o.FLt(float(-end * is_signed), number), plain, lowest))
    return o.Select(o.FLe(float(end), number), end - 1, inside)


def _sum_level_by_level(b: Builder, op: Primitive) -> Expression:
    """Each step leaves the sums of neighbours in the first half, so lane 0 ends with the total."""

    def pair_up(*parts: SSAValue) -> SSAValue:
        return b(o.FAdd(b(o.UnzipEven(*parts)), b(o.UnzipOdd(*parts))))

    sums, lanes = op.inputs[0], kind_of(op.inputs[0]).vector_lanes
    if lanes.scalable:
        loop = b.insert(vloop.LoopOp([sums, b.lane_count(lanes, i32)], [sums.type]))
        with b.inside(loop.body):
            sums, count = loop.carried
            b.insert(vloop.ExitOp(b(o.Eq(count, 1)), sums))
            b.insert(vloop.YieldOp(pair_up(sums, sums), b(o.LShr(count, 1))))
        sums = loop.results[0]
    else:
        while kind_of(sums).vector_lanes.minimum > 1:
            sums = pair_up(*halves(b, sums))
    return o.Extract(sums, b(0, i32))


def _index_from_null(b: Builder, op: Primitive) -> Expression:
    *stored, pointers = op.inputs
    null = b(0, kind_of(pointers).element)
    addresses = b(o.Bitcast(pointers), kind_of(pointers).as_integer)
    access = o.Scatter if stored else o.Gather
    return access(*stored, null, addresses, **options_of(op, scale=1))


_EXPANSIONS = {
    o.GatherAt: _index_from_null,
    o.ScatterAt: _index_from_null,
    o.RescaleMask: _rescale_as_data,
    o.FPToSISat: _clamp_then_convert,
    o.FPToUISat: _clamp_then_convert,
    o.PairwiseSum: _sum_level_by_level,
}
