"""Timings, from `llvm-mca -instruction-tables`.

One instruction starts in each cycle, or two where one is as simple as a move and the other could
have a 16-bit encoding. A vector instruction keeps its unit for two cycles, one for each two beats,
so it overlaps with the next only if that goes to another unit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.t32 import t32
from vdialects.transforms.target.timing import Core, Timing, takes


def on_floats(single: int, double: int) -> Callable[[MachineOp], Timing]:
    timings = takes(single, issue=1, multiply=1), takes(double, issue=1, multiply=1)
    return lambda op: timings[op.field("f") == 64]


def on_vectors(
    latency: int, unit: str, float_unit: str | None = None
) -> Callable[[MachineOp], Timing]:
    def timing(op: MachineOp) -> Timing:
        used = float_unit if float_unit and op.field("t") == "f" else unit
        # About every other predicated instruction needs a `vpst` of its own.
        starts_block = "pg" in op.properties and used == "memory"
        return takes(latency, issue=1 + starts_block, **{used: 2})

    return timing


def _store(op: MachineOp) -> Timing:
    """It takes each half of its data as that arrives, so it need not wait for a multiply."""
    return replace(on_vectors(1, "memory")(op), slack=1)


def _each_lane(op: MachineOp) -> Timing:
    """The model prices these as one access; the core makes one for each lane."""
    lanes = 128 // op.number("e")
    return takes(lanes + 2, issue=lanes, memory=lanes)


def _each_line(op: MachineOp) -> Timing:
    lines = 1 + op.row.shape.syntax.count("\n")
    return takes(lines, issue=lines)


TIMINGS: dict[str, Timing | Callable[[MachineOp], Timing]] = {
    "free": Timing(0),
    "alu": lambda op: takes(1 + ("shift" in op.properties), issue=1),
    "slow alu": takes(2, issue=1),
    "two": takes(2, issue=2),
    "each line": _each_line,
    "guard": takes(3, issue=3),
    "divide": takes(4, issue=3),
    "branch": takes(1, issue=1),
    "ldr": takes(2, issue=1),
    "str": takes(1, issue=1),
    "vldr": takes(2, issue=1, memory=1),
    "vstr": takes(1, issue=1, memory=1),
    "float move": takes(1, issue=1, multiply=1),
    "convert": takes(2, issue=1, multiply=1),
    "float": on_floats(2, 15),
    "float multiply": on_floats(2, 21),
    "fused": on_floats(2, 24),
    "float divide": on_floats(16, 30),
    "vector": on_vectors(1, "vector", "multiply"),
    "vector bits": on_vectors(1, "vector"),
    "vector narrow": on_vectors(3, "vector"),
    "vector multiply": on_vectors(2, "multiply"),
    "compare": on_vectors(1, "multiply"),
    "reduce": on_vectors(2, "multiply"),
    "predicate": takes(1, issue=1),
    "vector load": on_vectors(1, "memory"),
    "vector store": _store,
    **{f"records of {n}": takes(2 * n - 1, issue=2 * n - 1, memory=2 * n) for n in (2, 4)},
    "gather": _each_lane,
    "scatter": _each_lane,
}
"""Without the M55's limits on which instructions start together."""

_PAIRABLE = ("free", "branch", "ldr")
_SIMPLE_ROWS = "add_imm sub_imm subs_imm mov mov_imm movw sxtb sxth uxtb uxth"
_SIMPLE = frozenset(t32[name] for name in _SIMPLE_ROWS.split())
_SELECTIONS = frozenset(t32[name] for name in ("csel", "csinc", "csneg", "cset", "csetm"))
_SECOND, _FIRST = takes(1, second=1), takes(1, issue=1)
_SELECTION = replace(_FIRST, alone=1)
_SHIFTED = replace(_SELECTION, latency=2)


def _alu(op: MachineOp) -> Timing:
    if op.row in _SIMPLE:
        return _SECOND
    return _SHIFTED if "shift" in op.properties else _SELECTION if op.row in _SELECTIONS else _FIRST


@cache
def _unpaired(timing: Timing) -> Timing:
    return replace(timing, alone=int(dict(timing.busy)["issue"]))


def _alone(
    timing: Timing | Callable[[MachineOp], Timing],
) -> Timing | Callable[[MachineOp], Timing]:
    return _unpaired(timing) if isinstance(timing, Timing) else lambda op: _unpaired(timing(op))


def _fit_it_block(ops: Sequence[MachineOp]) -> bool:
    return len(ops) <= 4 and all("it" in op.row.fields for op in ops)


CORTEX_M55 = Core(
    name="cortex-m55",
    issue_width=2,
    in_order=True,
    completes_in_order=True,
    units={"issue": 1, "second": 2, "memory": 1, "vector": 1, "multiply": 1},
    timings={
        **{name: each if name in _PAIRABLE else _alone(each) for name, each in TIMINGS.items()},
        "alu": _alu,
        "str": replace(_FIRST, is_last=True),
    },
    copy_cycles={"r": 0.5, "f": 0.5},
    runs_unbranched=_fit_it_block,
    limits_lanes=lambda op: op.row is t32.loop_step and op.number("lanes") > 1,
    vscale=1,
    spill_cycles={"r": 2, "f": 1, "p": 3},
    vector_unrolling=(1, 2),
    scalar_unrolling=(2, 4),
    dispatch_cycles=6,
    price_of_size=0.06,
)
