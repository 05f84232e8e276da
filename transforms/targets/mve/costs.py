"""Timings, from `llvm-mca -instruction-tables`.

One instruction starts in each cycle. A vector instruction then keeps its unit for two, so it
overlaps with the next only if that goes to another unit.
"""

from collections.abc import Callable
from dataclasses import replace

from vdialects.dialects.isa.instruction import MachineOp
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


CORTEX_M55 = Core(
    name="cortex-m55",
    issue_width=2,
    in_order=True,
    completes_in_order=True,
    units={"issue": 1, "memory": 1, "vector": 1, "multiply": 1},
    timings={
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
        "vector multiply": on_vectors(2, "multiply"),
        "compare": on_vectors(1, "multiply"),
        "reduce": on_vectors(2, "multiply"),
        "predicate": takes(1, issue=1),
        "vector load": on_vectors(1, "memory"),
        "vector store": _store,
        **{f"records of {n}": takes(2 * n - 1, issue=2 * n - 1, memory=2 * n) for n in (2, 4)},
        "gather": _each_lane,
        "scatter": _each_lane,
    },
    vscale=1,
    spill_cycles={"r": 2, "f": 1, "p": 3},
    vector_unrolling=(1, 2),
    scalar_unrolling=(2, 4),
    dispatch_cycles=6,
)
