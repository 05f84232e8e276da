"""Timings, from `llvm-mca -instruction-tables`. Most grow with the size of the register group."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.timing import Core, Timing, takes


def group_of(op: MachineOp) -> int:
    return max(op.number("sew") * op.number("lanes") // 64, 1)


def _by_group(
    unit: str, latencies: tuple[int, ...], busy: tuple[int, ...]
) -> Callable[[MachineOp], Timing]:
    """For groups of 1, 2, 4 and 8 registers."""
    timings = {1 << size: Timing(latencies[size], ((unit, busy[size]),)) for size in range(4)}
    return lambda op: timings[group_of(op)]


def _unpipelined(unit: str, cycles: Callable[[MachineOp], int]) -> Callable[[MachineOp], Timing]:
    return lambda op: Timing(cycles(op), ((unit, cycles(op)),))


def _lanes(op: MachineOp) -> int:
    return 4 * op.number("lanes")


def _mode(op: MachineOp) -> object:
    needs_width = "lanes" in op.row.fields and op.row.cost != "configure" and not op.row.traits
    return op.number("sew") if needs_width else None


SPACEMIT_X60 = Core(
    name="spacemit-x60",
    issue_width=2,
    in_order=True,
    completes_in_order=True,
    mode=_mode,
    units={"alu": 2, "branch": 1, "memory": 2, "fpu": 1, "vint": 1, "vfloat": 1, "vmemory": 1},
    timings={
        "alu": takes(1, alu=1),
        "multiply": takes(6, alu=1),
        "multiply word": takes(3, alu=1),
        "divide": takes(20, branch=20),
        "divide word": takes(12, branch=12),
        "branch": takes(1, alu=1, branch=1),
        "configure": takes(1, alu=1, branch=1),
        "load": takes(4, memory=1),
        "store": takes(4, memory=1),
        "float": takes(4, fpu=1),
        "fused": takes(5, fpu=1),
        "float divide": takes(15, fpu=15),
        "float compare": takes(6, fpu=1),
        "convert": takes(4, alu=1),
        "vector": _by_group("vint", (4, 4, 8, 16), (2, 4, 8, 16)),
        "vector minimum": _by_group("vint", (4, 4, 5, 8), (1, 2, 4, 8)),
        "vector multiply": _by_group("vint", (7, 8, 16, 32), (1, 2, 4, 8)),
        "vector divide": _unpipelined("vint", lambda op: 24 * group_of(op)),
        "vector widen": _by_group("vint", (4, 5, 8, 8), (2, 4, 8, 8)),
        "vector narrow": _by_group("vint", (4, 8, 16, 16), (4, 8, 16, 16)),
        "vector compare": _by_group("vint", (4, 6, 10, 18), (2, 4, 8, 18)),
        "vector float": _by_group("vfloat", (4, 4, 5, 8), (1, 2, 4, 8)),
        "vector fused": _by_group("vfloat", (5, 5, 5, 8), (1, 2, 4, 8)),
        "vector float divide": _unpipelined("vfloat", lambda op: 40 * group_of(op)),
        "vector float compare": _by_group("vfloat", (4, 6, 10, 18), (2, 4, 8, 18)),
        "vector convert": _by_group("vfloat", (4, 4, 8, 16), (2, 4, 8, 16)),
        "vector convert width": _by_group("vfloat", (4, 8, 16, 16), (4, 8, 16, 16)),
        "slide": _by_group("vint", (4, 5, 9, 17), (3, 5, 9, 17)),
        "permute": _unpipelined("vint", lambda op: 4 * group_of(op) ** 2),
        "segment": _unpipelined("vmemory", lambda op: _lanes(op) * int(op.row.name[-1])),
        "mask": takes(4, vint=1),
        "mask test": takes(6, vint=2),
        "lane zero": takes(5, vint=5),
        "reduce": _by_group("vint", (7, 11, 19, 35), (2, 4, 10, 35)),
        "reduce float": _by_group("vfloat", (15, 21, 33, 57), (8, 14, 20, 57)),
        "reduce in order": _unpipelined("vfloat", lambda op: 3 * _lanes(op)),
        "vector load": _by_group("vmemory", (3, 4, 8, 16), (3, 4, 8, 16)),
        "vector store": _by_group("vmemory", (3, 4, 8, 19), (3, 4, 8, 19)),
        # llvm-mca makes a gather cheaper than a strided load; both go lane by lane on the core.
        "by element": _unpipelined("vmemory", _lanes),
    },
    vscale=4,
    spill_cycles={"x": 4, "f": 4, "v": 12},
    vector_unrolling=(1, 2),
    scalar_unrolling=(2, 4),
    # A folded loop is a third of the size of one of whole vectors with it, and not much slower.
    price_of_size=0.14,
    row_cycles=6,
)
