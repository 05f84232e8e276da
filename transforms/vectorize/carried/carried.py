"""What every kind of carried value tells the vectorizer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import SSAValue

from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.vectorize.body import Body

Changes = dict[int, SSAValue]
"""By position among the loop's carried values."""


@dataclass(frozen=True)
class Carried(ABC):
    position: int

    name: ClassVar[str]
    """That of its step."""
    holds_up: ClassVar[bool] = False
    """Passing it along takes so long that unrolling gains nothing."""

    @property
    def splits(self) -> bool:
        """Unrolled vectors each have their own, which `merge` joins. Otherwise they pass one on."""
        return False

    @property
    def source(self) -> SSAValue | None:
        """What all lanes must compute before any of them can read the carried value."""
        return None

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        """What the vector loop carries in place of the scalars, if anything."""
        return {}

    @abstractmethod
    def step(self, body: Body) -> None:
        """Rewrites the base plan so that the value passes between lanes and trips."""

    def merge(self, b: Builder, parts: Values) -> SSAValue:
        (only,) = parts
        return only

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        """The scalar results, from the values before the loop and those that it ended with."""
        return {}
