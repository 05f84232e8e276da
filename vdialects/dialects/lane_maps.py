"""Which lanes of two factors feed each lane of a sum."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from vdialects.dialects.kinds import Lanes


class LaneMap(NamedTuple):
    """The sums form tiles of `rows` x `columns`, row by row.

    For each tile, the left factor has `rows` runs of `depth` lanes, and the right one `columns`. A
    sum takes the products of its row's run and its column's. A dot product has tiles of one sum.
    """

    depth: int
    rows: int = 1
    columns: int = 1
    spacing: int = 1
    """Only the first of each so many lanes is a sum. The others get nothing."""

    @property
    def tile(self) -> int:
        return self.rows * self.columns

    def feeds(self, lane: int) -> Iterator[tuple[int, int]]:
        """The lanes of the left and of the right factor whose products this lane takes."""
        if lane % self.spacing == 0:
            tile, place = divmod(lane // self.spacing, self.tile)
            row, column = divmod(place, self.columns)
            left, right = tile * self.rows + row, tile * self.columns + column
            yield from ((left * self.depth + k, right * self.depth + k) for k in range(self.depth))

    def sums_for(self, left: int) -> int:
        """The lanes of the sum for so many of the left factor, or 0 if they are no whole tiles."""
        tiles, rest = divmod(left, self.rows * self.depth)
        return 0 if rest else tiles * self.tile * self.spacing

    @staticmethod
    def between(sums: Lanes, left: Lanes, right: Lanes, rows: int, columns: int) -> LaneMap | None:
        """The map with such tiles for vectors of these lanes, if its depth is a power of two."""
        found = LaneMap(left.minimum * columns // sums.minimum, rows, columns)
        is_whole = found.depth.bit_count() == 1 and found.sums_for(left.minimum) == sums.minimum
        agree = sums.scalable == left.scalable and right.times(rows) is left.times(columns)
        return found if is_whole and agree else None
