"""Why a loop stays scalar."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.diagnostics import location_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.aliasing import root_of


class Refusal(Exception):
    """Its text completes "loop not vectorized: ". What follows a "; " in it is advice."""

    def __init__(self, cause: str, advice: str | None = None) -> None:
        """`advice` says what would help, where that is too long for a remark."""
        super().__init__(cause)
        self.advice = advice


def at(op: Operation) -> str:
    """Names an op for a remark: "the load at line 7"."""
    where = location_of(op)
    return f"the {op.name.partition('.')[2]}" + (f" at line {where.line}" if where else "")


def restrict_would_help(*accesses: Primitive) -> str:
    """The end of a remark on accesses that may overlap. Nothing, if they are to one array."""
    roots = {root_of(op.address) for op in accesses}
    written = (root_of(op.address) for op in accesses if not op.results)
    names = dict.fromkeys(f"'{root.name_hint}'" for root in written if root.name_hint)
    if len(roots) == 1:
        return ""
    return f"; add restrict or noalias to {' and '.join(names) or 'their pointers'}"
