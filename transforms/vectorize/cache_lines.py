"""For vectors as long as a cache line. An access takes twice as long unless it is aligned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import Access, accesses_of
from vdialects.transforms.analysis.aliasing import in_different_objects, root_of
from vdialects.transforms.analysis.dependences import Dependences
from vdialects.transforms.analysis.extents import definition_of
from vdialects.transforms.analysis.nest import known_trips
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops.simplify.forwarding import carry_instead
from vdialects.transforms.target.timing import LINE_BYTES

_FEWEST_LINES = 4
"""A shorter loop does not repay any set-up."""
_LINES_FOR_A_GUESS = 16
_FEW_LOADS = 4
_STORE_WEIGHT = 1.5
"""What a store loses by straddling two lines, if a load loses 1."""
_LEAST_SLID_BYTES = 4
"""Narrower lanes take several instructions to slide."""


def most_stencil_rows(loads: list[Access]) -> int:
    """Each row of a block is another stream of split stores, which only many loads repay."""
    starts = {each.start for each in loads if each.size >= _LEAST_SLID_BYTES}
    unslid = sum(each.start is None or each.start + each.size not in starts for each in loads)
    return 2 if unslid > _FEW_LOADS else 1


def must_straddle(accesses: Iterable[Access], vector_ops: int) -> bool:
    """Whether a loop goes up one array and down another, and has little work to hide that behind.

    Only one of the two can be aligned. Of vectors half as long, only every second is split.
    """
    steps = [each.stride // each.size for each in accesses if each.stride]
    return {*steps} == {1, -1} and vector_ops < 2 * len(steps)


def _is_long(loop: vloop.ForOp, size: int) -> bool:
    trips = known_trips(loop)
    return trips is None or trips * size >= _FEWEST_LINES * LINE_BYTES


def slide_neighbors(loop: vloop.ForOp, found: Dependences) -> bool:
    """Of `a[i - 1]`, `a[i]` and `a[i + 1]` only the last is loaded. The others become recurrences.

    The loop must be entered, and run only as vector code under what `found` assumes. That rules
    out a store to what the next iteration of any of these loads reads, since the loads come first.
    """
    accesses = accesses_of(loop, Polynomials())
    size = max((each.size for each in accesses), default=0)
    if size < _LEAST_SLID_BYTES or not _is_long(loop, size):
        return False
    held_back = {each.earlier.op for each in found.backward}
    loads = {e.start: e for e in _first_loads(accesses) if e.start and e.size == e.stride == size}
    loads = {start: each for start, each in loads.items() if each.op not in held_back}
    pairs = [(e, loads[start + size]) for start, e in loads.items() if start + size in loads]
    pairs = [(load, ahead) for load, ahead in pairs if load.op.kind is ahead.op.kind]
    # From the back, so that each load is still there when the one behind it asks for its value.
    for load, ahead in sorted(pairs, key=lambda pair: pair[0].start.factor_of()):  # pyright: ignore
        carry_instead(loop, load, ahead.op.result)
    return bool(pairs)


def _first_loads(accesses: list[Access]) -> Iterator[Access]:
    """The plain ones that every iteration makes before any store that may overlap them."""
    stores: list[Access] = []
    for each in accesses:
        is_plain = each.always and "bits" not in each.op.properties
        if each.writes:
            stores.append(each)
        elif is_plain and all(in_different_objects(each.op, store.op) for store in stores):
            yield each


def iterations_until_aligned(loop: vloop.ForOp, lanes: int) -> SSAValue | None:
    """Built before the loop, if more of its accesses are then likely to fill lines than at first.

    Pointers are taken to be aligned alike if the loop is known to be long, and if it has no sum,
    whose rounding would then depend on an address.
    """
    polynomials, size = Polynomials(), LINE_BYTES // lanes
    trusts_pointers = not loop.carried and (known_trips(loop) or 0) >= _LINES_FOR_A_GUESS * lanes
    groups = defaultdict[Polynomial, list[Access]](list)
    for access in accesses_of(loop, polynomials) if _is_long(loop, size) else ():
        root = root_of(access.op.address)
        fills = access.size == size == abs(access.stride or 0)
        if fills and (trusts_pointers or _starts_a_line(root)):
            gap = _gap(access, polynomials.of(root))
            groups[Polynomial.of(((m, f % LINE_BYTES) for m, f in gap.terms), gap.kind)] += [access]

    def weight(gap: Polynomial) -> tuple[float, bool]:
        return sum(_STORE_WEIGHT if each.writes else 1 for each in groups[gap]), not gap.terms

    if (gap := max(groups, key=weight, default=None)) is None or not gap.terms:
        return None
    b, kind = Builder.before(loop), kind_of(loop.index)
    leader = max(groups[gap], key=lambda each: each.writes)
    if not _starts_a_line(root_of(leader.op.address)):
        gap = _gap(leader, gap * 0)
    elif gap.constant and known_trips(loop):
        return b(gap.constant // size, kind)
    count = b(o.LShr(o.And(gap.build(b), LINE_BYTES - 1), size.bit_length() - 1))
    return b(o.UMin(b.resize(count, kind.bits, signed=False), loop.end))


def _starts_a_line(root: SSAValue) -> bool:
    variable = definition_of(root)
    return variable is not None and variable.align.value.data >= LINE_BYTES


def _gap(access: Access, edge: Polynomial) -> Polynomial:
    """The bytes that it goes until it reaches the `edge`, upward or downward."""
    assert access.start is not None
    return (
        edge - access.start if access.stride == access.size else access.start + access.size - edge
    )
