"""Timings, from `llvm-mca -instruction-tables`. Each unit listed with its subset shares it."""

from collections.abc import Callable

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.timing import Core, Timing, takes


def by_size(narrow: Timing, wide: Timing) -> Callable[[MachineOp], Timing]:
    return lambda op: wide if op.field("e") == "d" else narrow


_SET_FLAGS = ("vector compare", "first-faulting load")


def _predicate(op: MachineOp) -> Timing:
    """A test of a mask is left out where the instruction that made the mask sets the flags."""
    maker = op.operands[0].owner if op.row.name.startswith("ptest") else None
    is_left_out = isinstance(maker, MachineOp) and maker.row.cost in _SET_FLAGS
    return Timing(0) if is_left_out else takes(2, m0=1)


# The two vector pipes are v0 and v1; m0 is the integer pipe that also does predicates.
NEOVERSE_V1 = Core(
    name="neoverse-v1",
    issue_width=8,
    in_order=False,
    units={
        "alu": 4,
        "m0": 1,
        "branch": 2,
        "load": 3,
        "wide": 2,
        "float": 4,
        "vector": 2,
        "v0": 1,
        "v1": 1,
    },
    timings={
        "alu": takes(1, alu=1),
        "multiply": takes(2, alu=1, m0=1),
        "divide": takes(12, m0=5),
        "branch": takes(1, branch=1),
        "load": takes(4, load=1),
        "load_v": takes(6, load=1),
        "store": takes(1, load=1, wide=1),
        "store_v": takes(2, load=1, wide=1, vector=1),
        "float": takes(2, float=1),
        "float multiply": takes(3, float=1),
        "fused": takes(4, float=1),
        "float divide": takes(10, float=14),
        "convert": takes(3, float=2),
        "to vector": takes(3, m0=1),
        "from vector": takes(3, vector=1, v1=1),
        "vector": takes(2, vector=1),
        "vector shift": takes(2, vector=1, v1=1),
        "vector multiply": by_size(takes(4, vector=1, v0=1), takes(5, vector=2, v0=2)),
        "vector float multiply": takes(3, vector=1),
        "vector complex add": takes(3, vector=1),
        "vector complex fused": takes(5, vector=1),
        "vector fused": takes(4, vector=1),
        "vector divide": by_size(takes(12, vector=7, v0=7), takes(20, vector=7, v0=7)),
        "vector round": takes(4, vector=1, v0=1),
        "vector convert": by_size(takes(4, vector=2, v0=2), takes(3, vector=1, v0=1)),
        "vector compare": takes(4, m0=1, vector=1, v0=1),
        "vector float compare": takes(2, vector=1, v0=1),
        "dot": by_size(takes(3, vector=1), takes(4, vector=1, v0=1)),
        "load 2": takes(8, wide=2, vector=2),
        "load 3": takes(11, wide=3, vector=3),
        "load 4": takes(12, wide=4, vector=8),
        "store 2": takes(4, wide=1, vector=2),
        "store 3": takes(7, wide=9, vector=9),
        "store 4": takes(11, wide=9, vector=9),
        "reduce": takes(11, vector=4, v1=3),
        "reduce in order": by_size(takes(11, vector=10, v0=10), takes(8, vector=3)),
        "predicate": _predicate,
        "predicate logic": takes(1, m0=1),
        "while": takes(3, m0=2),
        "vector load": takes(6, load=1, wide=1),
        "first-faulting load": takes(8, load=1, wide=1, m0=1.5),
        "vector store": takes(2, load=1, wide=1),
        # The model prices these as a few micro-ops; the core takes about one access for each lane.
        "gather": by_size(takes(11, load=8, vector=2), takes(9, load=4, vector=2)),
        "scatter": by_size(takes(10, wide=8, vector=4), takes(6, wide=4, vector=2)),
    },
    vscale=2,
    spill_cycles={"x": 0.5, "v": 1, "p": 1},
    vector_unrolling=(2, 4),
    scalar_unrolling=(),
    row_cycles=3,
    copy_cycles={"v": 1},
    copy_unit="vector",
)
