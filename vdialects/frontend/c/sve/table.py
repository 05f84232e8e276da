"""Finds intrinsics by name. Importing the other files fills the table."""

from __future__ import annotations

from functools import cache

from vdialects.frontend.c.sve import arithmetic, dots, floats, lanes, memory, predicates, widths
from vdialects.frontend.c.sve.rows import ROWS, Intrinsic, intrinsics_of, stem_of

__all__ = ["arithmetic", "dots", "floats", "lanes", "memory", "predicates", "widths"]


@cache
def named(name: str) -> list[Intrinsic]:
    """Several, if the name is overloaded."""
    return [it for it in intrinsics_of(stem_of(name)) if name in (it.name, it.overloaded_name)]


def all_intrinsics() -> list[Intrinsic]:
    return [it for stem in ROWS for it in intrinsics_of(stem)]
