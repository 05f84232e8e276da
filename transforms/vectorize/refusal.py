"""Why a loop stays scalar."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.diagnostics import location_of


class Refusal(Exception):
    """Its text completes "loop not vectorized: "."""


def at(op: Operation) -> str:
    """Names an op for a remark: "the load at line 7"."""
    where = location_of(op)
    return f"the {op.name.partition('.')[2]}" + (f" at line {where.line}" if where else "")
