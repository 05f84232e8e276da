"""Timings, rounded to classes of instructions. Each unit listed with its subset shares it.

Those of Zen 4 and Sapphire Rapids follow `llvm-mca -instruction-tables`, except for Zen 4's gathers
and scatters, which it prices as one access. The others are estimates.

A loop is taken to need two cycles a trip at least, since the front end seldom sustains less.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.timing import Core, Timing, takes

Timings = Mapping[str, Timing | Callable[[MachineOp], Timing]]


def _by(field: str, default: Timing, **others: Timing) -> Callable[[MachineOp], Timing]:
    return lambda op: others.get(str(op.field(field)), default)


def _with_memory_forms(timings: Timings, **loads: Timing) -> Timings:
    """A folded load takes a load unit. It starts early, so it adds nothing to a recurrence."""

    def with_load(timing: Timing | Callable[[MachineOp], Timing]) -> Callable[[MachineOp], Timing]:
        def timed(op: MachineOp) -> Timing:
            own = timing if isinstance(timing, Timing) else timing(op)
            return Timing(own.latency, (*own.busy, ("load", 1)))

        return timed

    folded = {f"{name} from memory": with_load(timing) for name, timing in timings.items()}
    plain = dict.fromkeys(("vector move from memory", "broadcast from memory"), loads["vector"])
    return {**timings, **folded, **plain, "move from memory": loads["scalar"]}


ZEN_3 = Core(
    name="znver3",
    issue_width=6,
    in_order=False,
    units={
        "alu": 4,
        "shift": 2,
        "multiply": 1,
        "divide": 1,
        "branch": 1,
        "load": 2,
        "store": 2,
        "vector_store": 1,
        "vector": 4,
        "float_add": 2,
        "float_multiply": 2,
        "shuffle": 2,
        "float_divide": 1,
        "transfer": 1,
    },
    timings=_with_memory_forms(
        {
            "move": takes(0),
            "alu": takes(1, alu=1),
            "shift": takes(1, alu=1, shift=1),
            "multiply": takes(3, alu=1, multiply=1),
            "divide": _by("r", takes(12, divide=6), q=takes(18, divide=10)),
            "branch": takes(1, branch=2),
            "store": takes(1, store=1),
            "vector move": takes(0),
            "vector store": takes(1, store=1, vector_store=1),
            "vector": takes(1, vector=1),
            "vector multiply": takes(3, vector=1, float_multiply=1),
            "vector shift": takes(1, vector=1, shuffle=1),
            "shuffle": takes(1, vector=1, shuffle=1),
            "broadcast": takes(2, vector=1, shuffle=1),
            "extend": takes(3, vector=1, shuffle=1),
            "across lanes": takes(4, vector=1, shuffle=2),
            "blend": takes(1, vector=1, float_multiply=1),
            "float": takes(3, vector=1, float_add=1),
            "float multiply": takes(3, vector=1, float_multiply=1),
            "float compare": takes(1, vector=1, float_multiply=1),
            "fused": takes(4, vector=1, float_multiply=1),
            "float divide": takes(12, float_divide=4),
            "convert": takes(3, vector=1, float_add=1),
            "to vector": takes(3, transfer=1),
            "to float": takes(4, transfer=1, float_add=1),
            "from vector": takes(4, vector_store=1),
            "masked load": takes(8, load=1, vector=1),
            # These two are microcoded.
            "masked store": _by("w", takes(12, vector_store=6), y=takes(18, vector_store=12)),
            "compare to mask": takes(3, vector=1, float_add=1),
            "mask logic": takes(1, float_add=1),
            "scatter": _by("w", takes(22, vector_store=22), z=takes(66, vector_store=66)),
            "gather": _by("w", takes(17, load=10, vector=16), y=takes(22, load=16, vector=32)),
        },
        scalar=takes(4, load=1),
        vector=takes(8, load=1),
    ),
    vscale=1,
    spill_cycles={"r": 0.5, "v": 1},
    vector_unrolling=(2, 4),
    scalar_unrolling=(4,),
    row_cycles=3,
)

# While 512-bit instructions run, there are two vector ports, and one of them does all shuffles.
SKYLAKE_SERVER = Core(
    name="skylake-avx512",
    issue_width=4,
    in_order=False,
    units={"alu": 4, "shift": 2, "p1": 1, "p0": 1, "p5": 1, "divide": 1}
    | {"branch": 1, "load": 2, "store": 1, "vector": 2},
    timings=_with_memory_forms(
        {
            "move": takes(0),
            "alu": takes(1, alu=1),
            "shift": takes(1, alu=1, shift=1),
            "multiply": takes(3, alu=1, p1=1),
            "divide": _by("r", takes(26, divide=6), q=takes(42, divide=24)),
            "branch": takes(1, branch=2),
            "store": takes(1, store=1),
            "vector move": takes(1, vector=1),
            "vector store": takes(1, store=1),
            "vector": takes(1, vector=1),
            "vector multiply": _by(
                "e", takes(5, vector=1), d=takes(10, vector=2), q=takes(15, vector=3)
            ),
            "vector shift": takes(1, vector=1, p0=1),
            "shuffle": takes(1, vector=1, p5=1),
            "broadcast": takes(3, vector=1, p5=1),
            "extend": takes(3, vector=1, p5=1),
            "across lanes": takes(3, vector=1, p5=1),
            "blend": takes(2, vector=2),
            "float": takes(4, vector=1),
            "float multiply": takes(4, vector=1),
            "float compare": takes(4, vector=1),
            "fused": takes(4, vector=1),
            "float divide": _by(
                "w", takes(13, divide=4), y=takes(13, divide=8), z=takes(20, divide=16)
            ),
            "convert": takes(4, vector=1),
            "to vector": takes(3, vector=1, p5=1),
            "to float": takes(5, vector=2, p5=1),
            "from vector": takes(3, vector=1, p0=1),
            "compare to mask": takes(3, vector=1, p5=1),
            "mask logic": takes(1, p0=1),
            "masked load": takes(9, load=1, vector=1),
            "masked store": takes(14, store=1, p0=1),
            "gather": _by("w", takes(22, load=8, vector=2), z=takes(26, load=16, vector=3)),
            "scatter": _by("w", takes(11, store=8), z=takes(16, store=16)),
        },
        scalar=takes(5, load=1),
        vector=takes(8, load=1),
    ),
    vscale=1,
    spill_cycles={"r": 0.5, "v": 1, "k": 1},
    vector_unrolling=(2, 4),
    scalar_unrolling=(4,),
    price_of_size=0.12,
    row_cycles=3,
)


def _in_two_halves(timing: Timing | Callable[[MachineOp], Timing]) -> Callable[[MachineOp], Timing]:
    def timed(op: MachineOp) -> Timing:
        own = timing if isinstance(timing, Timing) else timing(op)
        halves = 2 if op.field("w") == "z" else 1
        return Timing(own.latency, tuple((unit, halves * cycles) for unit, cycles in own.busy))

    return timed


# Zen 3's units, each of which a 512-bit instruction takes twice.
ZEN_4 = replace(
    ZEN_3,
    name="znver4",
    timings={
        **{name: _in_two_halves(timing) for name, timing in ZEN_3.timings.items()},
        "scatter": ZEN_3.timings["scatter"],
        "gather": _by(
            "w", takes(17, load=16, vector=16), y=takes(22, load=20), z=takes(36, load=36)
        ),
    },
    spill_cycles={**ZEN_3.spill_cycles, "k": 1},
)

# It has a second port for stores, which a 512-bit store also takes.
_STORE_ON_TWO_PORTS = _by("w", takes(1, store=1), z=takes(1, store=2))
_QUICK_DIVISION = _by("r", takes(15, divide=6), q=takes(18, divide=10))
ICE_LAKE = replace(
    SKYLAKE_SERVER,
    name="icelake-server",
    issue_width=5,
    units={**SKYLAKE_SERVER.units, "store": 2},
    timings={
        **SKYLAKE_SERVER.timings,
        "divide": _QUICK_DIVISION,
        "vector store": _STORE_ON_TWO_PORTS,
        "masked store": takes(14, store=2, p0=1),
        # As measured: a gather takes about as long at any width.
        "gather": takes(29, load=58, vector=3),
        "scatter": _by("w", takes(11, store=14), z=takes(16, store=22)),
    },
)

SAPPHIRE_RAPIDS = replace(
    SKYLAKE_SERVER,
    name="sapphirerapids",
    issue_width=6,
    units={**SKYLAKE_SERVER.units, "alu": 5, "load": 3},
    timings={
        **SKYLAKE_SERVER.timings,
        "divide": _QUICK_DIVISION,
        "float": takes(3, vector=1),
        "blend": takes(3, vector=2),
    },
)


_ON_TWO_PORTS = ("vector multiply", "vector shift", "float", "fused", "convert")


def without_512_bits(core: Core) -> Core:
    """An Intel core then has a third vector port. Two of them multiply, shift and do floats."""

    def moved(timing: Timing | Callable[[MachineOp], Timing]) -> Callable[[MachineOp], Timing]:
        def timed(op: MachineOp) -> Timing:
            own = timing if isinstance(timing, Timing) else timing(op)
            busy = {unit: cycles for unit, cycles in own.busy if unit != "p0"}
            return takes(own.latency, **busy, p01=busy.get("vector", 0))

        return timed

    timings = {n: moved(t) if n.startswith(_ON_TWO_PORTS) else t for n, t in core.timings.items()}
    return replace(core, units={**core.units, "vector": 3, "p01": 2}, timings=timings)
