"""What a target's vector unit offers the vectorizer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from vdialects.dialects.kinds import Lanes
from vdialects.dialects.vloop import VectorLoopOp
from vdialects.transforms.target.dots import COUNT, DotShape


@dataclass(frozen=True)
class Tail:
    """A way to run fewer lanes at the end of a vector loop's range."""

    fold: Callable[[VectorLoopOp], object]
    counts_up: bool
    """The folded loop needs its index, so addresses may as well use it."""
    fills_trips: bool = True
    """Only the last trip can have fewer than all lanes."""


@dataclass(frozen=True)
class Vectors:
    lanes: tuple[Lanes, ...]
    """The lane counts that the vectorizer may choose, from few to many."""
    register_bits: int
    """The width of a vector register when vscale is 1."""
    group_bits: int
    """The widest vector that one instruction takes."""
    tail: Tail
    dots: tuple[DotShape, ...] = ()
    """Of those for the narrowest lanes that will do, the first is used."""
    nests_masks: bool = False
    """A comparison can clear the lanes outside of a mask, so each condition builds on the last."""
    record_sizes: tuple[int, ...] = ()
    """The numbers of fields that `load_field` and the `store_fields` ops may have."""
    flushes_denormals: bool = False
    may_flush: bool = False
    """The user accepts that vector instructions flush denormals."""
    prefers_whole: bool = False
    """Making a mask for each trip is slow, so plans take whole vectors first and the rest apart."""
    masks_are_cheap: bool = True
    """One masked step is the best way to do that rest, wherever it is legal."""
    masked_lane_cycles: float = 0
    """If no access takes a mask: what each lane of one loses, as its address waits for the mask."""
    least_vscale: int = 1
    """Without scalable registers, this is the only vscale."""
    is_pinned: bool = False
    """It is with them too, since the code is for one length."""
    longest_vscale: int = 16
    ignores_rounding_mode: bool = False
    """The vector unit always rounds to nearest."""
    fewest_computed_bits: int = 0
    """A float instruction computes this many bits, even for a narrower vector."""
    protection_granule: int | None = None
    """An aligned block of this many bytes is readable if any of them is, so loops read ahead."""
    loads_first_faulting: bool = False
    loads_non_faulting: bool = False
    """It has `load_first_faulting` with the flag `ahead`, which finds out what is readable."""
    permutes: bool = True
    """It has `permute` and `compress`, at least for words."""
    spreads_loads: bool = False
    """For lanes that read the same elements, a load and a `permute` beat a gather."""
    gathers_pairs: bool = False
    """A gather may be misaligned, so one of twice the width reads two neighbours in a table."""
    resizes_halves: bool = False
    """Instructions widen either half of a register and narrow into either, but no access resizes.

    So the narrowest values of a loop should fill a register, and each op be as narrow as it can.
    """

    @property
    def are_scalable(self) -> bool:
        return self.lanes[0].scalable

    @property
    def sums_into_scalars(self) -> bool:
        """Whether adding a vector of integers to a scalar is as quick as adding it to a vector."""
        return any(shape.lanes is None and shape is not COUNT for shape in self.dots)

    @property
    def has_groups(self) -> bool:
        """Whether one instruction can take several registers."""
        return self.group_bits > self.register_bits

    @property
    def known_vscale(self) -> int | None:
        return None if self.are_scalable and not self.is_pinned else self.least_vscale
