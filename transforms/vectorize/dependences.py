"""Which accesses a vector loop must keep in order, and what has to be checked at run time.

A vector loop does one access for several iterations before it does the next. That goes wrong only
where a later access meets what an earlier one touches a few iterations afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from xdsl.ir import Operation

from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.opcodes import SMax, ZExt
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.accesses import Access, is_invariant
from vdialects.transforms.analysis.aliasing import in_different_objects, root_of
from vdialects.transforms.analysis.overlap import Span
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.analysis.ranges import signed_range, unsigned_range
from vdialects.transforms.vectorize.checks import Apart, Check, FarEnough, NotAhead, WideStride
from vdialects.transforms.vectorize.refusal import Refusal, at, restrict_would_help

_MAX_CHECKS, _ROWS = 24, 9
_LARGEST_TABLE = 1 << 14
"""Beyond this many bytes, the check would fail for arrays that merely lie near each other."""


@dataclass(frozen=True)
class Backward:
    """`earlier` touches, `distance` iterations later, what `later` touches now."""

    earlier: Access
    later: Access
    distance: int
    may_swap: bool
    """Nothing else ties them, so it is enough to do `later` first."""

    def __str__(self) -> str:
        when = "the next iteration" if self.distance == 1 else f"{self.distance} iterations later"
        return f"{at(self.earlier.op)} depends on {at(self.later.op)}, {when}"


@dataclass
class Dependences:
    ordered: list[tuple[Access, Access]] = field(default_factory=list[tuple[Access, Access]])
    backward: list[Backward] = field(default_factory=list[Backward])
    checks: dict[Check, None] = field(default_factory=dict[Check, None])


def find_dependences(
    accesses: list[Access], cells: list[list[Access]], trusted: bool, trips: Polynomial
) -> Dependences:
    """`cells` will be kept in registers. If `trusted`, what cannot be told is taken to be safe."""
    found = Dependences()
    cell_of = {access: index for index, cell in enumerate(cells) for access in cell}
    for access in accesses:
        if access.writes and access.affine and access.stride is None:
            found.checks[WideStride(access.affine.stride, access.size)] = None
        elif access.writes and 0 < abs(access.stride or 0) < access.size:
            raise Refusal(f"{at(access.op)} overlaps itself from one iteration to the next")
    for earlier, later in rivals(accesses):
        if _are_other_rows(earlier, later, trips):
            continue
        if cell_of.get(earlier, -1) != cell_of.get(later, -2):
            in_register = earlier in cell_of or later in cell_of
            _add_pair(found, earlier, later, trusted and not in_register, in_register, True)
        if len(found.checks) > _MAX_CHECKS:
            hint = restrict_would_help(*(access.op for access in accesses))
            raise Refusal(f"it needs more than {_MAX_CHECKS} overlap checks{hint}")
    return found


def trips_if_entered(loop: vloop.ForOp, polynomials: Polynomials) -> Polynomial:
    kind, extended = kind_of(loop.end), producer(loop.end, ZExt)
    clamp = producer(extended.inputs[0] if extended else loop.end, SMax)
    if clamp is not None and constant_of(clamp.inputs[1]) == 0:
        return polynomials.extended(clamp.inputs[0], kind, "signed")
    return polynomials.of(loop.end)


def _are_other_rows(first: Access, second: Access, trips: Polynomial) -> bool:
    """Whether one starts at least as far from the other as all the iterations go."""
    a, b, stride = first.affine, second.affine, first.stride
    if not (a and b and stride and first.always and second.always) or trips.kind is not a.base.kind:
        return False
    if stride != second.stride or max(first.size, second.size) > abs(stride) or trips.constant:
        return False
    distances = (b.base - a.base, a.base - b.base)
    if distances[0].constant is not None or not set(distances[0].values) <= set(trips.values):
        return False
    spare = (each - trips * (rows * abs(stride)) for each in distances for rows in range(1, _ROWS))
    return any(each.constant in range(1 << 16) for each in spare if each.constant is not None)


def within_its_table(access: Access, loop: vloop.ForOp, polynomials: Polynomials) -> Access:
    """A narrow index bounds an access, so that a check can tell it from others."""
    if access.affine is not None:
        return access
    address = polynomials.of(access.op.address)
    fixed = address.keeping(lambda m: all(not a.value or is_invariant(a.value, loop) for a in m))
    low = high = 0
    for monomial, scale in (address - fixed).terms:
        index, extension = monomial[0].value, monomial[0].extension
        if len(monomial) > 1 or index is None or kind_of(index).bits > address.kind.bits:
            return access
        bounds = (unsigned_range if extension == "unsigned" else signed_range)(index)
        low, high = low + min(b * scale for b in bounds), high + max(b * scale for b in bounds)
    if high - low > _LARGEST_TABLE:
        return access
    return replace(access, table=(fixed + low, high - low + access.size))


def between(earlier: Access, later: Access) -> Dependences:
    """Those of two rivals. A `Refusal` says that either may depend on the other."""
    _add_pair(found := Dependences(), earlier, later, trusted=False, in_register=False)
    return found


def rivals(accesses: list[Access]) -> Iterator[tuple[Access, Access]]:
    """The pairs that may overlap, of which one at least writes, each in the order of the body."""
    stores: list[Access] = []
    for position, later in enumerate(accesses):
        for earlier in accesses[:position] if later.writes else stores:
            if not in_different_objects(earlier.op, later.op):
                yield earlier, later
        if later.writes:
            stores.append(later)


def _share_a_table(earlier: Access, later: Access) -> bool:
    """Then a check would never pass."""
    is_same = root_of(earlier.op.address) is root_of(later.op.address)
    return is_same and (earlier.table or later.table) is not None


def _add_pair(
    found: Dependences,
    earlier: Access,
    later: Access,
    trusted: bool,
    in_register: bool,
    in_place: bool = False,
) -> None:
    """With `in_place`, a check may also let two pointers be equal."""
    a, b = earlier.affine, later.affine
    in_step = a is not None and b is not None and a.stride == b.stride
    filters = later.lags and earlier.always and not earlier.writes and earlier.size == later.size
    if in_step and filters and not trusted:
        found.checks[NotAhead(Span.of(earlier), Span.of(later))] = None
        found.ordered.append((earlier, later))
        return
    in_step = in_step and not (earlier.lags or later.lags)
    distance = b.base - a.base if a and b and in_step else None
    known, stride = distance.constant if distance else None, earlier.stride
    if known is not None and stride is not None:
        _add_known(found, earlier, later, known, stride)
        return
    size, spans = max(earlier.size, later.size), None
    if trusted:
        pass
    elif not ((a or earlier.table) and (b or later.table)) or _share_a_table(earlier, later):
        raise _may_overlap(earlier, later, "an address is not affine")
    elif a and known == 0:
        found.checks[WideStride(a.stride, size)] = None
    elif distance is not None and stride and size == abs(stride) and not in_register:
        mirrored = distance if stride > 0 else (distance + (later.size - earlier.size)) * -1
        found.checks[FarEnough(mirrored, abs(stride))] = None
    elif any(
        access.affine and access.stride is None and not access.always for access in (earlier, later)
    ):
        raise _may_overlap(earlier, later, "a conditional one has an unknown stride")
    else:
        spans = [Span.of(earlier), Span.of(later)]
    if spans is None:
        found.ordered.append((earlier, later))
    elif in_place and distance is not None and stride and not in_register:
        may_coincide = _allow_in_place(found, earlier, later, distance, stride)
        _keep_apart(found, *spans, may_coincide=may_coincide)
    else:
        _keep_apart(found, *spans, may_coincide=False)


def _allow_in_place(
    found: Dependences, earlier: Access, later: Access, distance: Polynomial, stride: int
) -> bool:
    """Whether with equal pointers a field would at most be read before it is overwritten."""
    _add_known(if_equal := Dependences(), earlier, later, distance.factor_of(), stride)
    if if_equal.backward or (if_equal.ordered and earlier.writes):
        return False
    found.ordered += if_equal.ordered
    return True


def _may_overlap(earlier: Access, later: Access, unchecked: str) -> Refusal:
    hint = restrict_would_help(earlier.op, later.op)
    return Refusal(f"{at(earlier.op)} and {at(later.op)} may overlap, and {unchecked}{hint}")


def _keep_apart(found: Dependences, first: Span, second: Span, may_coincide: bool) -> None:
    """One check serves all the fields of two streams."""
    for check in [each for each in found.checks if isinstance(each, Apart)]:
        for one, other in ((first, second), (second, first)):
            if one.stream == check.first.stream != other.stream == check.second.stream:
                del found.checks[check]
                joined = check.first.joined(one), check.second.joined(other)
                found.checks[Apart(*joined, may_coincide and check.may_coincide)] = None
                return
    found.checks[Apart(first, second, may_coincide)] = None


def _exclude_each_other(first: Operation, second: Operation) -> bool:
    """Whether they are in the two arms of one condition."""
    arm = first.parent
    while arm is not None and isinstance(choice := arm.parent_op(), vloop.IfOp):
        if choice.is_ancestor(second):
            return not arm.is_ancestor(second)
        arm = choice.parent
    return False


def _add_known(found: Dependences, earlier: Access, later: Access, bytes: int, stride: int) -> None:
    """They meet k iterations apart if -later.size < bytes - stride * k < earlier.size."""
    low, high = bytes - earlier.size + 1, bytes + later.size - 1
    if stride == 0:
        if low <= 0 <= high:
            raise Refusal(f"{at(earlier.op)} and {at(later.op)} meet in every iteration")
        return
    if stride < 0:
        low, high, stride = -high, -low, -stride
    first, last = -(-low // stride), high // stride
    in_one_iteration = first <= 0 <= last and not _exclude_each_other(earlier.op, later.op)
    if forward := in_one_iteration or first <= min(last, -1):
        found.ordered.append((earlier, later))
    if max(first, 1) <= last:
        found.backward.append(Backward(earlier, later, max(first, 1), may_swap=not forward))
