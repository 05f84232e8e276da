"""A way to run a loop or a nest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vdialects.dialects import vloop
from vdialects.transforms.analysis.assumptions import Assumption
from vdialects.transforms.vectorize.cost.cost import Cost, TimedParts
from vdialects.transforms.vectorize.schedule import Schedule


@dataclass(frozen=True)
class Plan:
    schedule: Schedule
    timed: TimedParts
    """The parts of the loop that has the lanes."""
    cost: Cost
    """That of all it replaces."""
    emit: Callable[[], None]
    """Puts its stored IR in place of the source. That can be done once."""
    assumptions: Sequence[Assumption] = ()
    rivals: Sequence[TimedParts] = ()
    """All the ways to share out the iterations that were weighed."""
    layouts: str | None = None
    """For a remark: what each layout would cost."""
    repeat: Callable[[vloop.ForOp], bool] = lambda _: False
    """Puts the same parts in place of a copy of the loop, if they need no new timing there."""

    @property
    def checks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, self.assumptions)))

    @property
    def has_vectors(self) -> bool:
        return self.schedule.parts[0].lanes is not None
