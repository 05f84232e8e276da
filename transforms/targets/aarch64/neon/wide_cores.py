"""Advanced SIMD on the cores that also have SVE, by `llvm-mca -instruction-tables`.

They have four pipes for it. The even ones multiply and convert, and the odd ones shift.
"""

from dataclasses import replace

from vdialects.transforms.target.timing import Core, Timing, takes


def _records(latency: int, registers: int) -> Timing:
    return takes(latency, 2 * registers, load=registers, float=registers)


_TIMINGS = {
    "simd": takes(2, float=1),
    "simd shift": takes(2, float=1, odd=1),
    "simd accumulate": takes(4, float=1, odd=1),
    "simd multiply": takes(4, float=1, even=1),
    "simd long multiply": takes(4, float=1, even=1),
    "simd dot": takes(3, float=1),
    "simd float multiply": takes(3, float=1),
    "simd fused": takes(4, float=1),
    "simd divide": takes(10, float=7, even=7),
    "simd convert": takes(4, float=2, even=2),
    "simd resize float": takes(3, float=1, even=1),
    "simd reduce": takes(4, float=2, odd=1),
    "simd insert": takes(5, m0=1, float=1),
    "simd load": takes(6, load=1),
    "simd store": takes(2, 2, load=1, wide=1, float=2),
    "simd load 2": _records(8, 2),
    "simd load 3": _records(8, 3),
    "simd load 4": _records(9, 4),
    "simd store 2": takes(4, 4, wide=2, float=4),
    "simd store 3": takes(5, 6, wide=3, float=6),
    "simd store 4": takes(7, 12, wide=6, float=12),
}


def with_simd(core: Core) -> Core:
    units = {**core.units, "even": 2, "odd": 2}
    return replace(core, units=units, timings={**core.timings, **_TIMINGS}, copy_unit="float")
