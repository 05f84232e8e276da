"""Where the Neoverse V2 differs from the V1, by `llvm-mca -instruction-tables`.

It has four vector pipes of 128 bits. Here v0 and v1 each stand for two of them.
"""

from dataclasses import replace

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.timing import Timing, takes
from vdialects.transforms.targets.aarch64.sve.costs import NEOVERSE_V1, by_size


def _shift(op: MachineOp) -> Timing:
    """One pipe alone moves lanes by a predicate."""
    is_by_lanes = op.row.name in ("splice", "insr", "lastb")
    return takes(3, vector=1, v1=2) if is_by_lanes else takes(2, vector=1, v1=1)


def _multiply(op: MachineOp) -> Timing:
    if op.field("e") == "d":
        return takes(5, 2, vector=2, v0=2)
    pipes = 2 if op.row.name.startswith(("mla", "mls", "mad", "msb")) else 1
    return takes(4, vector=pipes, v0=pipes)


NEOVERSE_V2 = replace(
    NEOVERSE_V1,
    name="neoverse-v2",
    issue_width=6,
    vscale=1,
    units={**NEOVERSE_V1.units, "alu": 6, "m0": 2, "vector": 4, "v0": 2, "v1": 2},
    timings={
        **NEOVERSE_V1.timings,
        "divide": takes(12, m0=24),
        "float divide": takes(10, float=4),
        "to vector": takes(3, m0=2),
        "from vector": takes(2, vector=2),
        "vector divide": by_size(takes(10, vector=9, v0=9), takes(15, vector=14, v0=14)),
        "vector round": takes(4, vector=2, v0=2),
        "vector compare": takes(5, 2, m0=2, vector=1, v0=2),
        "vector float compare": takes(2, vector=1, v0=2),
        "load 2": takes(8, 4, load=2, vector=2),
        "load 3": takes(9, 6, load=3, vector=3),
        "load 4": takes(9, 12, load=4, vector=8),
        "reduce": takes(6, vector=4),
        "reduce in order": by_size(takes(6, vector=5, v1=10), takes(4, vector=1)),
        "predicate logic": takes(1, m0=2),
        # With its two micro-ops, even the shortest loop that makes a mask takes two cycles a trip.
        "while": takes(3, 2, m0=2, branch=3),
        "store": takes(1, 2, load=1, wide=1),
        "store_v": takes(2, 2, load=1, wide=1, vector=1),
        "store 2": takes(4, 2, wide=1, vector=2),
        "vector store": takes(2, 2, load=1, wide=1, vector=1),
        "first-faulting load": takes(8, 7, load=1, m0=8),
        "vector shift": _shift,
        "vector multiply": _multiply,
        "vector load": takes(6, load=1),
        "gather": by_size(takes(10, 7, load=6, vector=6), takes(9, 4, load=2, vector=3)),
        "scatter": by_size(takes(4, 8, wide=4, vector=8), takes(2, 4, wide=2, vector=4)),
    },
)
