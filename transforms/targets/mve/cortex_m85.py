"""Where the Cortex-M85 differs from the M55, by `llvm-mca -instruction-tables`.

Two scalar instructions start in each cycle, doubles are pipelined, and float sums have a unit apart
from products.
"""

from dataclasses import replace

from vdialects.transforms.target.timing import takes
from vdialects.transforms.targets.mve.costs import CORTEX_M55, TIMINGS, on_floats, on_vectors

CORTEX_M85 = replace(
    CORTEX_M55,
    name="cortex-m85",
    units={**CORTEX_M55.units, "issue": 2},
    completes_in_order=False,
    timings={
        **TIMINGS,
        "slow alu": takes(2, issue=1, multiply=1),
        "divide": takes(8, issue=2),
        "float": on_floats(2, 6),
        "float multiply": on_floats(3, 8),
        "fused": on_floats(5, 14),
        "float divide": on_floats(14, 29),
        "vector": on_vectors(1, "vector"),
        "vector multiply": on_vectors(3, "multiply"),
        "reduce": on_vectors(4, "multiply"),
        "vector load": on_vectors(2, "memory"),
    },
)
