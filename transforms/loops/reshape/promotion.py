"""Keeps the cells of a scalar loop in registers, though other accesses might reach them."""

from __future__ import annotations

from vdialects.dialects import vloop
from vdialects.transforms.analysis.accesses import accesses_of, has_unknown_effects
from vdialects.transforms.analysis.bounds import Bounds
from vdialects.transforms.analysis.cells import Cell, cells_of, rivals_of
from vdialects.transforms.analysis.nest import Nest, known_trips
from vdialects.transforms.analysis.overlap import Span
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import assume_all, is_worth_copying
from vdialects.transforms.loops.simplify.hoisting import has_fixed_address, keep_in_register
from vdialects.transforms.target.timing import Core

_MOST_CHECKS = 6
_TRIPS_FOR_A_CHECK, _USUAL_TRIPS = 8, 32
"""A check takes about as long as one access does in that many iterations."""


def promote_behind_checks(loop: vloop.ForOp, core: Core) -> int:
    """For a plain innermost loop. Gives the number of checks. A copy runs where one fails."""
    if not (has_fixed_address(loop) and is_worth_copying(loop)):
        return 0
    bounds, chosen, saved = Bounds(nest := Nest(loop)), list[Cell](), 0
    for cell in cells_of(nest.accesses):
        rivals = list(rivals_of(cell, nest.accesses, nest.polynomials))
        # Out of order, the stores that `write_through` leaves take no time.
        is_worth_it = core.in_order or any(each.writes for each in rivals)
        if rivals and is_worth_it and all(each.affine for each in rivals):
            chosen.append(cell)
            saved += len(cell)
            for rival in rivals:
                bounds.keep_apart(Span.of(cell[0]), Span.of(rival))
    checks, trips = len(bounds.assumptions), known_trips(loop) or _USUAL_TRIPS
    if not 0 < checks <= _MOST_CHECKS or saved * trips < checks * _TRIPS_FOR_A_CHECK:
        return 0
    surgery.guard(loop)
    surgery.keep_scalar(assume_all(loop, bounds.assumptions))
    for cell in chosen:
        keep_in_register(loop, cell)
    return checks


def write_through(loop: vloop.ForOp) -> None:
    """A cell that others can only read needs no check: it is still stored, but no longer loaded."""
    if not has_fixed_address(loop) or loop.exits or has_unknown_effects(loop):
        return
    accesses = accesses_of(loop, polynomials := Polynomials())

    def gains(cell: Cell) -> bool:
        is_updated = not cell[0].writes and any(each.writes for each in cell)
        return is_updated and not any(e.writes for e in rivals_of(cell, accesses, polynomials))

    for cell in [*filter(gains, cells_of(accesses))]:
        surgery.guard(loop)
        keep_in_register(loop, cell, is_read=True)
