"""Everything that shared code may ask of a target."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError, suggestion
from vdialects.dialects.kinds import Kind, Lanes, pointer
from vdialects.dialects.opcodes import Opcode, SDot, UDot

if TYPE_CHECKING:
    from xdsl.dialects.func import FuncOp

    from vdialects.dialects.primitive import Primitive
    from vdialects.dialects.vloop import VectorLoopOp
    from vdialects.transforms.machine.banks import Banks
    from vdialects.transforms.machine.convention import Convention
    from vdialects.transforms.machine.denormals.capability import FlushGuard
    from vdialects.transforms.machine.emit import Syntax
    from vdialects.transforms.machine.frame_code import FrameCode
    from vdialects.transforms.machine.legality import Legality
    from vdialects.transforms.machine.selector import Selection
    from vdialects.transforms.machine.timing import Core


@dataclass(frozen=True)
class Tail:
    """A way to run fewer lanes at the end of a vector loop's range."""

    fold: Callable[[VectorLoopOp], None]
    counts_up: bool
    """The folded loop needs its index, so addresses may as well use it."""
    fills_trips: bool = True
    """Only the last trip can have fewer than all lanes."""


@dataclass(frozen=True)
class DotShape:
    """A form of `sdot` and `udot` that the target has."""

    input_bits: int
    sum_bits: int
    lanes_per_sum: int | None
    """None if the sum is a scalar."""
    opcodes: tuple[Opcode, ...] = (SDot, UDot)


COUNT = DotShape(1, 64, None, (UDot,))
"""For a target that counts the true lanes of a mask quickly."""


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
    """The first that is wide enough is used."""
    nests_masks: bool = False
    """A comparison can clear the lanes outside of a mask, so each condition builds on the last."""
    record_sizes: tuple[int, ...] = ()
    """The numbers of fields that `load_field` and the `store_fields` ops may have."""
    flushes_denormals: bool = False
    prefers_whole: bool = False
    """Making a mask for each trip is slow, so plans take whole vectors first and the rest apart."""
    masks_are_cheap: bool = True
    """One masked step is the best way to do that rest, wherever it is legal."""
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

    @property
    def are_scalable(self) -> bool:
        return self.lanes[0].scalable

    @property
    def has_groups(self) -> bool:
        """Whether one instruction can take several registers."""
        return self.group_bits > self.register_bits

    @property
    def known_vscale(self) -> int | None:
        return None if self.are_scalable and not self.is_pinned else self.least_vscale


@dataclass(frozen=True)
class HardwareLoops:
    """A counter for one loop at a time. It also counts elements, for any of the vectors' lanes."""

    counter_bits: int
    saved_cycles: float
    """In each iteration."""
    setup_cycles: float


@dataclass(frozen=True)
class Target:
    name: str
    c_dialect: CDialect
    vectors: Vectors
    has_indexed_address: Callable[[Primitive, int, bool], bool]
    """Whether an access can go to base + index * scale, given the scale, and with an offset."""
    legality: Legality
    banks: Banks
    convention: Convention
    selection: Selection
    core: Core
    frame_code: type[FrameCode]
    late_pass: Callable[[FuncOp], None]
    """Runs once every op names its registers, before the blocks get their final order."""
    syntax: Syntax
    hardware_loops: HardwareLoops | None = None
    last_pass: Callable[[FuncOp], None] = lambda function: None
    """Runs once the blocks have their final order."""
    other_cores: tuple[Core, ...] = ()
    flush_guard: FlushGuard | None = None
    """How a vector unit that flushes denormals still gives exact results."""
    may_flush: bool = False
    """The user accepts that the vector unit flushes denormals."""

    def tuned_for(self, cpu: str) -> Target:
        cores = {core.name: core for core in (self.core, *self.other_cores)}
        if cpu not in cores:
            listed = f"those of {self.name} are {', '.join(cores)}{suggestion(cpu, cores)}"
            raise CompileError(f"unknown cpu '{cpu}'; {listed}")
        return replace(self, core=cores[cpu])

    def with_vscale(self, vscale: int) -> Target:
        """The same target for one length of its scalable vectors."""
        vectors = replace(self.vectors, least_vscale=vscale, longest_vscale=vscale, is_pinned=True)
        legality = self.legality.at_vscale(self.legality, vscale)
        return replace(
            self, vectors=vectors, core=replace(self.core, vscale=vscale), legality=legality
        )

    def registers_for(self, kind: Kind) -> tuple[int, int]:
        """The units that a value takes of its register file, and how many that has."""
        registers = self.banks.register_class(kind, self.banks.usual(kind))
        return registers.width, self.convention.capacity[registers.file]

    @property
    def pointer_bits(self) -> int:
        return self.c_dialect.pointer_bits

    @property
    def pointer(self) -> Kind:
        return pointer(self.pointer_bits)

    @property
    def pinned_bits(self) -> int | None:
        """The one vector length that the code is for, if one was asked for."""
        return self.vectors.least_vscale * self.vscale_bits if self.vectors.is_pinned else None

    @property
    def vscale_bits(self) -> int:
        return self.vectors.register_bits // (
            1 if self.vectors.are_scalable else self.vectors.least_vscale
        )
