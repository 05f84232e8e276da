"""The SiFive P670, by `llvm-mca -instruction-tables`: out of order, with two pipes of 128 bits."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.timing import Core, Timing, takes
from vdialects.transforms.targets.rvv.costs import SPACEMIT_X60, group_of

_VSCALE = 2


def _each_register(latency: int, growth: int = 0, **busy: int) -> Callable[[MachineOp], Timing]:
    def timing(op: MachineOp) -> Timing:
        registers = group_of(op)
        return takes(latency + growth * registers, **{u: n * registers for u, n in busy.items()})

    return timing


def _each_lane(latency: int, unit: str, fields: bool = False) -> Callable[[MachineOp], Timing]:
    def timing(op: MachineOp) -> Timing:
        count = _VSCALE * op.number("lanes") * (int(op.row.name[-1]) if fields else 1)
        return takes(latency + count, **{unit: count + latency * fields})

    return timing


_SIMPLE, _LONG = _each_register(2, vector=1), _each_register(6, vector=1)
_COMPARING = _each_register(2, vector=1, v0=1)

SIFIVE_P670 = Core(
    name="sifive-p670",
    issue_width=4,
    in_order=False,
    units={
        **SPACEMIT_X60.units,
        **{"alu": 4, "branch": 2, "fpu": 2, "divider": 1},
        **{"vector": 2, "v0": 1, "v1": 1, "vload": 1, "vstore": 1},
    },
    timings={
        **SPACEMIT_X60.timings,
        **dict.fromkeys(("multiply", "multiply word", "convert"), takes(2, alu=1, divider=1)),
        "divide": takes(35, divider=34),
        "divide word": takes(20, divider=19),
        "store": takes(1, memory=1),
        "float": takes(2, fpu=1),
        "fused": takes(4, fpu=1),
        "float divide": takes(6, fpu=12),
        "float compare": takes(2, fpu=2),
        **dict.fromkeys(("vector", "vector minimum", "vector narrow"), _SIMPLE),
        **dict.fromkeys(("vector multiply", "vector widen", "vector convert width"), _LONG),
        **dict.fromkeys(("vector float", "vector fused"), _LONG),
        **dict.fromkeys(("vector compare", "vector float compare", "slide"), _COMPARING),
        "vector convert": _each_register(3, vector=1),
        "vector divide": _each_register(0, 42, v1=42),
        "vector float divide": _each_register(0, 25, v1=25),
        "permute": lambda op: takes(2 + group_of(op), v1=group_of(op) ** 2),
        "segment": _each_lane(12, "vload", fields=True),
        "mask": takes(2, vector=1, v0=1),
        "mask test": takes(2, vector=2, v0=2),
        "lane zero": takes(2, vector=2),
        "reduce": _each_register(0, 2, v1=1),
        "reduce float": _each_register(6, 4, v1=4),
        "reduce in order": _each_register(0, 10, v1=10),
        "vector load": _each_register(8, vload=1),
        "vector store": _each_register(8, vstore=1),
        "by element": _each_lane(14, "vload"),
    },
    vscale=_VSCALE,
    spill_cycles={"x": 1, "f": 1, "v": 2},
    vector_unrolling=(1,),
    scalar_unrolling=(2, 4),
    row_cycles=SPACEMIT_X60.row_cycles,
)
