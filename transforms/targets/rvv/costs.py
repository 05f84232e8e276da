"""Timings, from `llvm-mca -instruction-tables`. Most grow with the size of the register group."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.target.timing import Core, Mode, Setting, Timing, takes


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


def _operand(op: MachineOp, name: str) -> SSAValue | None:
    return next(
        (v for slot, v in zip(op.operand_slots, operands_of(op)) if slot.name == name), None
    )


def _configures(op: MachineOp) -> bool:
    return op.row.cost == "configure"


def _vector_type(op: MachineOp) -> Setting | None:
    if "lanes" not in op.row.fields or _configures(op):
        return None
    width = None if op.row.traits else op.number("sew")
    return width, op.number("lanes"), ("vl" in op.properties and _operand(op, "vl")) or "all"


def _mask(op: MachineOp) -> Setting | None:
    if op.row.table is not rvv:
        return None
    return next(((v,) for slot, v in zip(op.operand_slots, operands_of(op)) if slot.only), None)


_MAKE_MASKS = ("vector compare", "vector float compare", "mask")
_VECTOR_TYPE = Mode(
    _vector_type,
    lambda op: (None, None, *op.results) if _configures(op) and op.results else None,
    takes(1, alu=1, branch=1),
)
_MASK_IN_V0 = Mode(
    _mask, lambda op: tuple(op.results) if op.row.cost in _MAKE_MASKS else None, takes(4, vint=4)
)
_FLOATS = _by_group("vfloat", (4, 4, 5, 8), (1, 2, 4, 8))
_SIGNS = _by_group("vfloat", (4, 4, 8, 16), (2, 4, 8, 16))
_LOADS = _by_group("vmemory", (3, 4, 8, 16), (3, 4, 8, 16))
_TRIMMING = _by_group("vmemory", (5, 7, 11, 19), (5, 7, 11, 19))

SPACEMIT_X60 = Core(
    name="spacemit-x60",
    issue_width=2,
    in_order=True,
    completes_in_order=True,
    modes=(_VECTOR_TYPE, _MASK_IN_V0),
    limits_lanes=_configures,
    copy_cycles={"x": 0.5, "f": 1, "v": 2},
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
        "vector float": lambda op: (_SIGNS if "sgnj" in op.row.name else _FLOATS)(op),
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
        "vector load": lambda op: (_TRIMMING if op.row is rvv.vleff else _LOADS)(op),
        "vector store": _by_group("vmemory", (3, 4, 8, 19), (3, 4, 8, 19)),
        # llvm-mca makes a gather cheaper than a strided load; both go lane by lane on the core.
        "by element": _unpipelined("vmemory", _lanes),
    },
    vscale=4,
    spill_cycles={"x": 4, "f": 4, "v": 12},
    vector_unrolling=(1, 2),
    scalar_unrolling=(2, 4),
    # A folded loop is a third of the size of one of whole vectors with it, and not much slower.
    price_of_size=0.18,
    row_cycles=6,
)
