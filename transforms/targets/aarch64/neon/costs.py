"""The Neoverse N1's timings, from `llvm-mca -instruction-tables`.

Each unit listed with its subset shares it: m0 is the integer pipe that multiplies, and v0 and v1
are the two vector pipes. An access takes several of the slots to `issue`, but fewer as half a pair.
"""

from collections.abc import Callable

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.timing import Core, Timing, takes


def _takes(latency: int, issue: float = 1, **busy: float) -> Timing:
    return takes(latency, issue=issue, **busy)


def _by(field: str, values: str, special: Timing, usual: Timing) -> Callable[[MachineOp], Timing]:
    chosen = values.split()
    return lambda op: special if op.field(field) in chosen else usual


def _records(latency: int, registers: float) -> Timing:
    return _takes(latency, 2 * registers, load=registers, vector=registers)


_ON_V0, _TWICE_ON_V0 = _takes(4, vector=1, v0=1), _takes(5, 2, vector=2, v0=2)
_DIVIDE = _takes(10, vector=7, v0=7)

NEOVERSE_N1 = Core(
    name="neoverse-n1",
    issue_width=3,
    in_order=False,
    units={"issue": 3, "alu": 3, "m0": 1, "branch": 1, "load": 2, "vector": 2, "v0": 1, "v1": 1},
    timings={
        "alu": _takes(1, alu=1),
        "multiply": _by("r", "x", _takes(4, alu=1, m0=3), _takes(2, alu=1, m0=1)),
        "divide": _takes(12, m0=5),
        "branch": _takes(1, branch=1),
        "load": _takes(4, load=1),
        "load_v": _takes(5, 2, load=1),
        "store": _takes(1, 2, load=1),
        "store_v": _takes(2, 2, load=1, vector=1),
        "float": _takes(2, vector=1),
        "float multiply": _takes(3, vector=1),
        "fused": _takes(4, vector=1),
        "float divide": _DIVIDE,
        "convert": _takes(3, vector=1, v0=1),
        "to vector": _takes(3, alu=1, m0=1),
        "from vector": _takes(2, vector=1, v1=1),
        "simd": _takes(2, vector=1),
        "simd shift": _takes(2, vector=1, v1=1),
        "simd accumulate": _takes(4, vector=1, v1=1),
        "simd multiply": _by("t", "16b 8h 4s", _TWICE_ON_V0, _ON_V0),
        "simd long multiply": _ON_V0,
        "simd dot": _takes(2, vector=1),
        "simd float multiply": _takes(3, vector=1),
        "simd fused": _takes(4, vector=1),
        "simd divide": _DIVIDE,
        "simd convert": _by("t", "8h 4h 4s", _TWICE_ON_V0, _ON_V0),
        "simd resize float": _takes(3, vector=1, v0=1),
        "simd reduce": _by("t", "4s 4h", _takes(3, vector=1, v1=1), _takes(6, 2, vector=2, v1=2)),
        "simd insert": _takes(5, 2, alu=1, m0=1, vector=1),
        "simd load": _takes(5, 1.5, load=1),
        "simd store": _by(
            "size", "q", _takes(2, 3, load=2, vector=1), _takes(2, 2, load=1, vector=1)
        ),
        "simd load 2": _records(7, 2),
        "simd load 3": _records(8, 3),
        "simd load 4": _records(10, 4),
        "simd store 2": _records(5, 2),
        "simd store 3": _records(6, 3),
        "simd store 4": _records(9, 6),
    },
    vscale=1,
    spill_cycles={"x": 0.7, "v": 1.5},
    vector_unrolling=(2, 4),
    scalar_unrolling=(2, 4),
    price_of_size=0.025,
    row_cycles=3,
)
