"""Everything that shared code may ask of a target."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError, suggestion
from vdialects.dialects.kinds import Kind, pointer
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.vloop import LoopBase
from vdialects.transforms.target.assembly import Assembly
from vdialects.transforms.target.banks import Banks
from vdialects.transforms.target.convention import Convention
from vdialects.transforms.target.flush_guard import FlushGuard
from vdialects.transforms.target.frame_code import FrameCode
from vdialects.transforms.target.legality import Legality
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.syntax import Syntax
from vdialects.transforms.target.timing import LINE_BYTES, Core
from vdialects.transforms.target.vectors import Vectors


@dataclass(frozen=True)
class HardwareLoops:
    """A counter for one loop at a time. It also counts elements, for any of the vectors' lanes."""

    counter_bits: int
    saved_cycles: float
    """In each iteration."""
    setup_cycles: float
    start_later: Callable[[Block, Block], None]
    """Given a block that ran a loop's trips and now runs its first, and the block that goes on to
    the others: leaves the counter to those."""


class OtherUnit(NamedTuple):
    """A target that every processor of another can also run, with the same calls and cores."""

    target: str
    features: tuple[str, ...]
    suits: tuple[Callable[[LoopBase, Target], bool], ...]
    """It is weighed only for a function with an innermost loop of which one of these holds."""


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
    assembly: Assembly
    hardware_loops: HardwareLoops | None = None
    last_pass: Callable[[FuncOp], None] = lambda function: None
    """Runs once the blocks have their final order."""
    other_cores: tuple[Core, ...] = ()
    other_unit: OtherUnit | None = None
    flush_guard: FlushGuard | None = None
    """How a vector unit that flushes denormals still gives exact results."""

    @property
    def may_flush(self) -> bool:
        return self.vectors.may_flush

    @property
    def fills_cache_lines(self) -> bool:
        """Whether each access to a whole vector straddles two lines, unless it is aligned."""
        return self.vectors.register_bits == 8 * LINE_BYTES

    @property
    def cores(self) -> dict[str, Core]:
        return {core.name: core for core in (self.core, *self.other_cores)}

    def tuned_for(self, cpu: str) -> Target:
        if cpu not in (cores := self.cores):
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
