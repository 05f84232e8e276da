"""Why a loop stays as it is, and what would help."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum

from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import location_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.aliasing import root_of

_PROMISE = "if the iterations are independent, say so with restrict, noalias or #pragma omp simd"
_OWN_ELEMENT = "give each iteration its own element, or keep the shared one in a local variable"
_OTHER_ARRAY = "write to another array than the one that is read, if the order is not needed"
_STREAMS = (
    "run several independent streams in one loop, or rewrite the feedback as a sum, a minimum or a"
    " maximum"
)
_TWO_LOOPS = "find the end in one loop, and do the work in a second one that counts up to it"


class Reason(Enum):
    """Its wording, in which a number in braces is one of the ops concerned; then its advice."""

    TURNED_OFF = "vectorization is turned off", "leave out --vectorize never"
    SCALAR_IS_CHEAPER = (
        "scalar code is cheaper ({scalar:.2f} cycles an element against {vector:.2f} and a longer"
        " set-up, modelled)",
        "--vectorize always takes the vector plan anyway; vdc bench compares the two",
    )
    TARGET_LACKS = (
        "{lack}",
        "narrower elements or another operation may have vector instructions on this target",
    )
    BAD_SCHEDULE = "{problem}", None

    CALL = (
        "{0} has no vector form",
        "define the function as static in this file, so that it is inlined, or move the call to"
        " a loop of its own; --fast-math inlines exp, log, tanh, erf, sin and cos",
    )
    NO_VECTOR_FORM = "{0} has no vector form", "move that part to a loop of its own"
    ONCE_EACH = (
        "{0} must happen once for each iteration",
        "move the volatile access, or the local variable whose address is taken, out of the loop",
    )
    HAS_VECTORS = "it works on vectors already", None

    FEEDBACK = "each iteration needs {value} from the one before, made by {0}", _STREAMS
    ROTATION = "each iteration needs {value} from the one before", _STREAMS
    ORDERED = "{value} must be combined in order by {0}", None
    FIELDS_APART = "the fields of a record must be accessed one by one", None
    FIELDS_DIFFER = "{lack}", "give its fields the same operations"

    MAY_OVERLAP = "{0} and {1} may overlap, and an address is not affine", _PROMISE
    TOO_MANY_CHECKS = "it needs more than {most} overlap checks", _PROMISE
    UNKNOWN_RANGE = "the range of {0} is not known before the nest", _PROMISE
    OVERLAPS_ITSELF = "{0} overlaps itself from one iteration to the next", _OWN_ELEMENT
    ALWAYS_MEET = "{0} and {1} meet in every iteration", _OWN_ELEMENT
    MAY_MEET = "{0} may meet {1} in another iteration", _OTHER_ARRAY
    DEPENDS = "{0} depends on {1}, the next iteration", _OTHER_ARRAY
    SHORT_DISTANCE = (
        "a dependence allows only {most} iterations at a time",
        "move the accesses further apart, or write to another array",
    )

    NEVER_ENDS = "it never ends", None
    UNREADABLE = (
        "{0} would read ahead, into memory that is not known to be readable",
        "search an array of a declared size, or a memref",
    )
    EXIT_STRIDE = "{0} decides an exit, and has no short and constant stride", _TWO_LOOPS
    EXIT_TRAPS = "{0} decides an exit, and may trap or never end beyond it", _TWO_LOOPS
    EXIT_DEPENDS = "{0} decides an exit, and depends on {1}", _TWO_LOOPS
    EXIT_CONDITIONAL = "{0} is conditional, and the loop may leave before it happens", _TWO_LOOPS

    NOT_RECTANGULAR = "the trip count of {0} is not known before the loops around it", None
    BETWEEN_LOOPS = "{0} stands between the loops", None
    ORDER_MATTERS = "a value that {0} carries depends on the order of the iterations", None
    NEEDS_EARLIER = "an iteration of {0} needs what an earlier one wrote", _OTHER_ARRAY
    UNLIKE_ITERATIONS = "the iterations of {0} do not run the same inner loops", None
    NO_COLUMNS = "no column is read alike in all iterations of {0}", None
    NO_WORK = "{0} has no work to do", None


class Refusal(Exception):
    """Its text completes "loop not vectorized: "."""

    def __init__(self, reason: Reason, *ops: Operation, **details: object) -> None:
        self.reason, self.ops, self.details = reason, ops, details

    @property
    def cause(self) -> str:
        return self.reason.value[0].format(*map(name_of, self.ops), **self.details)

    @property
    def advice(self) -> str | None:
        return self._hint() or self.reason.value[1]

    def _hint(self) -> str | None:
        """Advice that is short and sure enough for the remark itself."""
        if self.reason is Reason.ORDERED:
            return "--reassociate or --fast-math would allow that"
        if self.reason in (Reason.MAY_OVERLAP, Reason.TOO_MANY_CHECKS):
            return _restrict([op for op in self.ops if isinstance(op, Primitive)])
        return None

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.cause, self._hint())))


def name_of(op: Operation) -> str:
    """For a remark: "the load at line 7"."""
    where, what = location_of(op), "loop" if op.regions else op.name.partition(".")[2]
    return f"the {what}" + (f" at line {where.line}" if where else "")


def names_of(values: Iterable[SSAValue], otherwise: str) -> str:
    names = dict.fromkeys(f"'{value.name_hint}'" for value in values if value.name_hint)
    return " and ".join(names) or otherwise


def _restrict(accesses: list[Primitive]) -> str | None:
    if len({root_of(op.address) for op in accesses}) == 1:
        return None
    written = (root_of(op.address) for op in accesses if not op.results)
    return f"add restrict or noalias to {names_of(written, 'their pointers')}"
