"""What an SLP graph covers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects.primitive import Primitive
from vdialects.dialects.vloop import ForOp
from vdialects.transforms.analysis.slp.memory import Place


@dataclass(frozen=True)
class Scope:
    """The code that a graph covers, and what the graph may do with it."""

    packs: Callable[[Primitive], bool]
    """Whether an op may become a lane of a compound op."""
    places: Mapping[SSAValue, Place]
    akin: Callable[[SSAValue, SSAValue], bool]
    """Whether two values that are not packed make a cheap leaf."""
    blends: bool = True
    """Unlike ops are each done on all fields, and blended. Otherwise they make a leaf."""
    longest_swizzle: int = 0
    splats: bool = False
    """One value in every field is made once, and is a leaf."""
    loops: Collection[ForOp] = ()
    """Those that may carry compound values."""
