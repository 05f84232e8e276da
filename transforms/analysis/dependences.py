"""Which accesses a vector loop must keep in order, and what has to be tested at run time.

A vector loop does one access for several iterations before it does the next. That goes wrong only
where a later access meets what an earlier one touches a few iterations afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, combinations_with_replacement

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import vloop
from vdialects.transforms.analysis.accesses import Access, is_invariant
from vdialects.transforms.analysis.aliasing import (
    in_different_objects,
    may_overlap,
    root_of,
    type_of,
)
from vdialects.transforms.analysis.assumptions import (
    Apart,
    FarEnough,
    NotAhead,
    OtherColumns,
    wide_stride,
)
from vdialects.transforms.analysis.bounds import Bounds, range_of
from vdialects.transforms.analysis.cells import stays_clear
from vdialects.transforms.analysis.extents import whole_size
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.analysis.overlap import Span
from vdialects.transforms.analysis.pitches import Pair, divide
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.refusal import Reason, Refusal

_MOST_TESTS, _ROWS = 24, 9
_LONGEST_ROW = 256
"""Further apart than this many bytes, two strided accesses are hardly in one row."""
_LARGEST_TABLE = 1 << 14
"""Beyond this many bytes, the test would fail for arrays that merely lie near each other."""


@dataclass(frozen=True)
class Backward:
    """`earlier` touches, `distance` iterations later, what `later` touches now."""

    earlier: Access
    later: Access
    distance: int
    may_swap: bool
    """Nothing else ties them, so it is enough to do `later` first."""


def rivals(accesses: Sequence[Access]) -> Iterator[tuple[Access, Access]]:
    """The pairs that may overlap, of which one at least writes, each in the order of the body."""
    stores: list[Access] = []
    for position, later in enumerate(accesses):
        for earlier in accesses[:position] if later.writes else stores:
            if not in_different_objects(earlier.op, later.op):
                yield earlier, later
        if later.writes:
            stores.append(later)


def within_its_table(access: Access, nest: Nest) -> Access:
    """A narrow index or a variable's size bounds an access, so a test can tell it from others."""
    if access.start is not None:
        return access
    address = nest.polynomials.of(access.op.address)
    fixed = address.over(lambda value: is_invariant(value, nest.root))
    if (reach := range_of(address - fixed)) and reach.high - reach.low <= _LARGEST_TABLE:
        return replace(access, table=(fixed + reach.low, reach.high - reach.low + access.size))
    root = root_of(access.op.address)
    size = whole_size(root) if is_invariant(root, nest.root) else None
    return replace(access, table=(nest.polynomials.of(root), size)) if size else access


class Dependences(Bounds):
    """Those between the iterations of a nest's outermost loop. Its methods raise a `Refusal`."""

    def __init__(self, nest: Nest, in_place: bool = False) -> None:
        """With `in_place`, a test may also let two pointers be equal."""
        super().__init__(nest)
        self.in_place = in_place
        self.ordered: list[tuple[Access, Access]] = []
        self.backward: list[Backward] = []
        self._row_widths: dict[Polynomial, int] = {}
        self._column_widths: dict[tuple[Polynomial, Polynomial], int] = {}

    def add_all(self, accesses: list[Access], cells: list[list[Access]], trusted: bool) -> None:
        """`cells` will be kept in registers. If `trusted`, what cannot be told is taken as safe."""
        cell_of = {access: index for index, cell in enumerate(cells) for access in cell}
        for access in (each for each in accesses if each.writes):
            if access.is_nested:
                self.add(access, access, trusted)
            elif access.affine and access.stride is None:
                self._keep_rows_apart(access.affine.stride, access.size)
            elif 0 < abs(access.stride or 0) < access.size:
                raise Refusal(Reason.OVERLAPS_ITSELF, access.op)
        for earlier, later in rivals(accesses):
            is_one_cell = cell_of.get(earlier, -1) == cell_of.get(later, -2)
            in_register = earlier in cell_of or later in cell_of
            fixed, other = (earlier, later) if earlier in cell_of else (later, earlier)
            is_clear = in_register and stays_clear(other, fixed.op, self.nest.polynomials)
            if not (is_one_cell or is_clear or self._are_other_rows(earlier, later)):
                self.add(earlier, later, trusted and not in_register, in_register)
            if len(self.assumptions) > _MOST_TESTS:
                raise Refusal(Reason.TOO_MANY_CHECKS, *(a.op for a in accesses), most=_MOST_TESTS)
        self._bound_rows()

    def _bound_rows(self) -> None:
        """Accesses that are a multiple of the loop's whole range apart meet in one iteration or
        never, unless that product wraps. Testing the size of its factors may take fewer checks."""
        tests = [each for each in self.assumptions if isinstance(each, FarEnough)]
        trips = self.nest.most_trips(self.nest.root, tests[0].distance.kind) if tests[2:] else None
        if not trips or trips.constant is not None:
            return
        rows = [e for e in tests if not divide(e.distance, trips * e.stride)[1].terms]
        sizes = [trips * e.stride for e in rows] + [e.distance for e in rows]
        if len({v for size in sizes for v in size.values}) < len(rows) and self.no_wrap(sizes):
            for each in rows:
                del self.assumptions[each]

    def keep_order(self, earlier: Access, later: Access) -> None:
        """For two that running side by side does not disturb."""
        together = earlier.loops == later.loops
        if not together or may_overlap(earlier.op, later.op, self.nest.polynomials):
            self.ordered.append((earlier, later))

    def add(
        self, earlier: Access, later: Access, trusted: bool = False, in_register: bool = False
    ) -> None:
        is_affine = earlier.start is not None and later.start is not None
        if earlier.is_nested or later.is_nested:
            is_steady = is_affine and not (earlier.cursor or later.cursor)
            if is_steady and earlier.base is later.base:
                Pair(self, self.nest.root, (), earlier, later).never_meets()
                return self.keep_order(earlier, later)
            distance = None
        elif (distance := _distance(earlier, later)) and later.cursor is not earlier.cursor:
            filters = earlier.always and not earlier.writes and earlier.size == later.size
            if filters and not trusted:
                return self._add_filter(earlier, later, distance)
            distance = None
        known, stride = distance and distance.constant, earlier.stride
        size = max(earlier.size, later.size)
        if isinstance(known, int) and stride is not None:
            return self._add_known(earlier, later, known, stride)
        if trusted:
            pass
        elif not all(a.start or a.table for a in (earlier, later)) or _share(earlier, later):
            raise Refusal(Reason.MAY_OVERLAP, earlier.op, later.op)
        elif earlier.affine and isinstance(known, int) and abs(known) <= _LONGEST_ROW:
            width = max(earlier.size, known + later.size) - min(known, 0)
            self._keep_rows_apart(earlier.affine.stride, width)
            if not -later.size < known < earlier.size:
                return None
        elif distance and _are_columns(earlier, later, distance):
            return self._keep_columns_apart(earlier, later, distance)
        elif distance and stride and size == abs(stride) and not in_register:
            mirrored = distance if stride > 0 else (distance + (later.size - earlier.size)) * -1
            self.assume(FarEnough(mirrored, abs(stride)))
        else:
            may_coincide = bool(self.in_place and distance and stride and not in_register)
            may_coincide = may_coincide and self._allow_in_place(earlier, later)
            return self.keep_apart(self.span(earlier), self.span(later), may_coincide)
        self.ordered.append((earlier, later))

    def _keep_rows_apart(self, stride: Polynomial, width: int) -> None:
        """One test, for the widest row, serves all the accesses with a stride."""
        if width > (before := self._row_widths.get(stride, 0)):
            self.assumptions.pop(wide_stride(stride, before), None)
            self.assume(wide_stride(stride, width))
            self._row_widths[stride] = width

    def _keep_columns_apart(self, earlier: Access, later: Access, distance: Polynomial) -> None:
        """One test, for the widest fields, serves all the accesses to two columns."""
        assert earlier.affine is not None
        offset, variable = distance.factor_of(), distance.keeping(bool)
        width = max(earlier.size, offset + later.size) - min(offset, 0)
        key = variable * (1 if variable.terms[0][1] > 0 else -1), earlier.affine.stride
        if width > (before := self._column_widths.get(key, 0)):
            self.assumptions.pop(OtherColumns(*key, before), None)
            self.assume(OtherColumns(*key, width))
            self._column_widths[key] = width

    def _add_filter(self, load: Access, lagging: Access, distance: Polynomial) -> None:
        """In place, each field is only ever stored where that same field has been read."""
        stride, known = load.stride or 0, distance.constant
        is_a_field = known is not None and abs(known) < stride and known % load.size == 0
        if not (is_a_field and stride % load.size == 0):
            self.assume(NotAhead(distance, stride))
        self.ordered.append((load, lagging))

    def _allow_in_place(self, earlier: Access, later: Access) -> bool:
        """Whether with equal pointers a field would at most be read before it is overwritten."""
        distance, if_equal = _distance(earlier, later), Dependences(self.nest)
        assert distance is not None and earlier.stride is not None
        if_equal._add_known(earlier, later, distance.factor_of(), earlier.stride)
        if if_equal.backward or (if_equal.ordered and earlier.writes):
            return False
        self.ordered += if_equal.ordered
        return True

    def _add_known(self, earlier: Access, later: Access, bytes: int, stride: int) -> None:
        """They meet k iterations apart if -later.size < bytes - stride * k < earlier.size."""
        low, high = bytes - earlier.size + 1, bytes + later.size - 1
        if stride == 0:
            if low <= 0 <= high:
                raise Refusal(Reason.ALWAYS_MEET, earlier.op, later.op)
            return
        if stride < 0:
            low, high, stride = -high, -low, -stride
        first, last = -(-low // stride), high // stride
        in_one_iteration = first <= 0 <= last and not _exclude_each_other(earlier.op, later.op)
        if forward := in_one_iteration or first <= min(last, -1):
            self.ordered.append((earlier, later))
        if max(first, 1) <= last:
            self.backward.append(Backward(earlier, later, max(first, 1), may_swap=not forward))

    def _are_other_rows(self, first: Access, second: Access) -> bool:
        """Whether one starts at least as far from the other as all the iterations go."""
        distance, stride = _distance(first, second), abs(first.stride or 0)
        if not (distance and first.always and second.always) or distance.constant is not None:
            return False
        trips = self.nest.most_trips(self.nest.root, distance.kind)
        if not trips or trips.constant or max(first.size, second.size) > stride:
            return False
        if not set(distance.values) <= set(trips.values):
            return False
        spare = (distance * s - trips * (n * stride) for s in (1, -1) for n in range(1, _ROWS))
        # The last record of a row ends with its last field.
        room = range(max(first.size, second.size) - stride, 1 << 16)
        return any(each.constant in room for each in spare if each.constant is not None)

    def reorder(self, loop: vloop.LoopBase, within: vloop.LoopBase, freely: bool = True) -> None:
        """For any two iterations of a loop further in, during one run of the loop `within`.

        The pointers must be `separate`. Unless `freely`, the iterations only run side by side.
        """
        fixed = self.nest.path(within)[:-1]
        pairs = combinations_with_replacement(self.nest.accesses_in(loop), 2)
        rivals = ((a, b) for a, b in pairs if (a.writes or b.writes) and a.base is b.base)
        if not all([Pair(self, loop, fixed, *pair).never_meets() for pair in rivals]) and freely:
            raise Refusal(Reason.NEEDS_EARLIER, loop)

    def separate(self) -> None:
        """What is written through one pointer is not touched through another, in all the nest."""
        by_base: dict[SSAValue, list[Access]] = {}
        for access in self.nest.accesses:
            by_base.setdefault(access.base, []).append(access)
        groups = combinations(by_base.values(), 2)
        written = ((a, b) for a, b in groups if any(access.writes for access in a + b))
        pairs = [pair for pair in written if not self._are_different(*pair)]
        if len(pairs) > _MOST_TESTS:
            ops = (access.op for access in self.nest.accesses)
            raise Refusal(Reason.TOO_MANY_CHECKS, *ops, most=_MOST_TESTS)
        for pair in pairs:
            if any(access.start is None for group in pair for access in group):
                raise Refusal(Reason.MAY_OVERLAP, pair[0][0].op, pair[1][0].op)
            spans = ([self.span(access, whole=True) for access in group] for group in pair)
            first, second = (reduce(Span.joined, each) for each in spans)
            self.assume(Apart(self.tightened(first), self.tightened(second)))

    def _are_different(self, first: list[Access], second: list[Access]) -> bool:
        # Of the accesses through one pointer, only their types can make some differ from the rest.
        ones, others = ({type_of(a.op): a.op for a in each}.values() for each in (first, second))
        return all(in_different_objects(one, other) for one in ones for other in others)


def _distance(first: Access, second: Access) -> Polynomial | None:
    """If they move in step."""
    a, b = first.affine, second.affine
    return b.base - a.base if a and b and a.stride == b.stride else None


def _are_columns(earlier: Access, later: Access, distance: Polynomial) -> bool:
    """Of one array, as in a pass of an FFT. Their ranges then overlap, though they do not."""
    if earlier.affine is None or earlier.base is not later.base or distance.constant is not None:
        return False
    is_long = earlier.stride is None or abs(earlier.stride) > _LONGEST_ROW
    return is_long and not divide(distance.keeping(bool), earlier.affine.stride)[0].terms


def _share(earlier: Access, later: Access) -> bool:
    """Whether they go to one table or are one access, so that a test would never pass."""
    is_same = root_of(earlier.op.address) is root_of(later.op.address)
    return earlier is later or (is_same and (earlier.table or later.table) is not None)


def _exclude_each_other(first: Operation, second: Operation) -> bool:
    """Whether they are in the two arms of one condition."""
    arm = first.parent
    while arm is not None and isinstance(choice := arm.parent_op(), vloop.IfOp):
        if choice.is_ancestor(second):
            return not arm.is_ancestor(second)
        arm = choice.parent
    return False
