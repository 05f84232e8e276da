"""Compound values in a loop: the field in each lane, and the ways to and from single fields."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import groupby

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, i32, integer, kind_of
from vdialects.transforms.analysis.slp.nodes import Picked
from vdialects.transforms.expanding.field_ops import blend
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.slp.building import picked_lanes


class Pieces:
    """Vectors of `lanes`, one after the other, hold the fields of records in turn."""

    def __init__(self, lanes: Lanes, vectors: Vectors) -> None:
        self.lanes, self._most = lanes, lanes.at(vectors.longest_vscale)
        self._container_bits = min(vectors.register_bits // lanes.minimum, 32)

    def mask(self, b: Builder, picks: Sequence[bool], piece: int) -> SSAValue:
        """True in the lanes that hold the picked fields."""
        picks = tuple(picks)
        return picked_lanes(b, picks, self.lanes) or self._shifting_mask(b, picks, piece)

    def _shifting_mask(self, b: Builder, picks: Picked, piece: int) -> SSAValue:
        """For records that straddle vectors, so that each piece starts with another field.

        An element's number over the record size, in fixed point, has its field in the fraction.
        """
        size = len(picks)
        bits = next(n for n in (8, 16, 32) if n >= self._container_bits and self._is_exact(n, size))
        numbers, unit = integer(bits).with_lanes(self.lanes), -(-(1 << bits) // size)
        if self.lanes.scalable:
            start = b(o.Mul(b.lane_count(self.lanes, i32), unit * piece))
            first = b(o.Splat(b.resize(start, bits, signed=False), mask=None), numbers)
        else:
            first = b(self.lanes.minimum * unit * piece % (1 << bits), numbers)
        steps = b(o.Mul(b(o.Step(mask=None), numbers), unit, mask=None))
        fraction, masks = b(o.Add(steps, first, mask=None)), list[SSAValue]()
        for is_picked, run in groupby(range(size), picks.__getitem__):
            low, *others = run
            if is_picked:
                above = b(o.Sub(fraction, low * unit, mask=None))
                limit = min((len(others) + 1) * unit, (1 << bits) - low * unit)
                masks.append(b(o.ULt(above, limit, mask=None)))
        return reduce(lambda one, other: b(o.Or(one, other, mask=None)), masks)

    def _is_exact(self, bits: int, size: int) -> bool:
        """Rounding 1 / size up leaves an error that grows with each record."""
        return (self._most + 1) * (-(1 << bits) % size) < (1 << bits) // size

    def repeated(self, b: Builder, scalars: Sequence[SSAValue | None], piece: int) -> SSAValue:
        """The same record throughout."""

        def splat(scalar: SSAValue) -> SSAValue:
            return b(o.Splat(scalar, mask=None), kind_of(scalar).with_lanes(self.lanes))

        return blend(b, scalars, splat, lambda picks: self.mask(b, picks, piece))

    def zipped(self, b: Builder, fields: Sequence[SSAValue], piece: int) -> SSAValue:
        """One of as many pieces as there are fields."""
        if len(fields) == 1:
            return fields[0]
        if len(fields) % 2:
            return self._permuted(b, fields, piece)
        halves = (self.zipped(b, fields[first::2], piece // 2) for first in (0, 1))
        return b((o.ZipHigh if piece % 2 else o.ZipLow)(*halves))

    def _permuted(self, b: Builder, fields: Sequence[SSAValue], piece: int) -> SSAValue:
        numbers = kind_of(fields[0]).as_integer
        if self._most * len(fields) > 1 << numbers.bits:
            raise Unsupported(f"{numbers} cannot number the lanes of {len(fields)} vectors", None)
        start = o.Mul(b.lane_count(self.lanes, numbers.element), piece)
        lanes = b(o.Add(b(o.Step(mask=None), numbers), o.Splat(b(start), mask=None), mask=None))
        records = b(o.UDiv(lanes, len(fields), mask=None))
        mask = partial(self.mask, b, piece=piece)
        return blend(b, fields, lambda field: b(o.Permute(field, records, mask=None)), mask)
