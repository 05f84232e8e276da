"""Dot products of each of several rows with each of several columns, as a block of a matrix has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.fields import field_mask
from vdialects.dialects.kinds import Kind, Lanes, fixed, i32, kind_of
from vdialects.dialects.products import MATRIX_OP
from vdialects.transforms.expanding.products import neutral_pair, zip_runs
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.target.dots import DotShape
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried, Changes
from vdialects.transforms.vectorize.carried.reduction import Dot

_SIDE = 2
_Factors = tuple[SSAValue, ...]
"""One for each link of a sum."""


@dataclass(frozen=True)
class Tile(Carried):
    """Two rows by two columns, whose sums share one vector. Its position is that of the first.

    Where the lanes are too few for a matrix op, each stays a dot product.
    """

    name = "tile"

    members: tuple[Dot, ...]
    """Row by row."""
    depth: int
    """That of the matrix op."""

    def _fits(self, lanes: Lanes) -> bool:
        return lanes.minimum >= _SIDE * self.depth

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        """A dot product has as many sums as the tiles do."""
        members = self.members[:1] if self._fits(lanes) else self.members
        return {at: v for each in members for at, v in each.start(b, scalars, lanes).items()}

    def step(self, body: Body) -> None:
        if not self._fits(body.loop.lanes):
            for member in self.members:
                member.step(body)
            return
        b, total = Builder.before(body.loop.terminator), body.loop.carried[self.position]
        for first, last in zip(self.members[0].links, self.members[-1].links):
            rows, columns = (
                self._paired(b, body, [link.inputs[side] for link in (first, last)], zero)
                for side, zero in enumerate(neutral_pair(first), 1)
            )
            for factors in zip(rows, columns):
                options = {"rows": _SIDE, "columns": _SIDE, "flags": first.flags}
                total = b(MATRIX_OP[first.opcode](total, *factors, **options))
        body.pass_on(self.position, total)
        for member in self.members:
            member.forget_incoming(body)

    def _paired(self, b: Builder, body: Body, factors: Values, zero: float) -> list[SSAValue]:
        """Their inactive lanes add nothing."""
        vectors = [body.vectors[factor] for factor in factors]
        own = [b(o.Select(body.loop.active, each, b(zero, kind_of(each)))) for each in vectors]
        return zip_runs(b, own, self.depth)

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        totals, changes = list(lanes), Changes()
        is_shared = not kind_of(lanes[self.members[-1].position]).is_vector
        for place, member in enumerate(self.members):
            if is_shared:
                totals[member.position] = _sums_at(b, lanes[self.position], place, member)
            changes |= member.finish(b, scalars, totals, counter)
        return changes


def _sums_at(b: Builder, tiles: SSAValue, place: int, member: Dot) -> SSAValue:
    kind, places = kind_of(tiles), range(_SIDE * _SIDE)
    if kind.lanes is fixed(len(places)):
        return b(o.Extract(tiles, b(place, i32)), kind.element)
    own = b(field_mask([each == place for each in places]), kind.condition)
    start = b(member.identity or 0, kind.element)
    return b(o.REDUCTIONS[member.combiner](start, tiles, mask=own, flags=frozenset({"reassoc"})))


def with_tiles(carried: Sequence[Carried], shapes: Sequence[DotShape]) -> list[Carried]:
    tiles = list(_find_tiles([each for each in carried if isinstance(each, Dot)], shapes))
    taken = {member.position for tile in tiles for member in tile.members}
    return [*(each for each in carried if each.position not in taken), *tiles]


def _find_tiles(dots: Sequence[Dot], shapes: Sequence[DotShape]) -> Iterator[Tile]:
    """If the sums are one whole block, and that then takes no more instructions.

    A tile takes two in place of four, but each row and each column takes one more.
    """
    grid = {(_factors(dot, 1), _factors(dot, 2)): dot for dot in dots}
    rows, columns = ([*dict.fromkeys(key[side] for key in grid)] for side in (0, 1))
    is_whole = len(rows) * len(columns) == len(grid) and len(rows) % 2 == len(columns) % 2 == 0
    if not is_whole or len(rows) + len(columns) > len(grid) // 2:
        return
    if (depth := _depth_for([*grid.values()], shapes)) is None:
        return
    for row, column in product(range(0, len(rows), _SIDE), range(0, len(columns), _SIDE)):
        corner = product(rows[row : row + _SIDE], columns[column : column + _SIDE])
        members = tuple(grid[key] for key in corner)
        yield Tile(members[0].position, members, depth)


def _factors(dot: Dot, side: int) -> _Factors:
    return tuple(link.inputs[side] for link in dot.links)


def _depth_for(dots: Sequence[Dot], shapes: Sequence[DotShape]) -> int | None:
    """That of a matrix instruction which reads and adds as all of their links do."""
    forms = {(link.opcode, "coarse" in link.flags, dot.shape) for dot in dots for link in dot.links}
    if len(forms) != 1:
        return None
    ((opcode, is_coarse, own),) = forms
    exact = (each for each in shapes if each.is_exact is None and each.is_coarse <= is_coarse)
    for shape in (each for each in exact if each.opcode is opcode):
        widths = (shape.input_bits, shape.sum_bits) == (own.input_bits, own.sum_bits)
        if widths and shape.sums_for(64) == own.sums_for(64) and shape.square_depth(_SIDE):
            return shape.square_depth(_SIDE)
    return None
