"""What would help a loop that stays scalar, for refusals that do not say so themselves."""

from __future__ import annotations

import re

_ADVICE = {
    "scalar code is cheaper": "--vectorize always takes the vector plan anyway",
    "from the one before": (
        "run several independent streams in one loop, or rewrite the feedback as a sum, a minimum"
        " or a maximum"
    ),
    "overlap check|may overlap": (
        "if the iterations are independent, say so with restrict, noalias or #pragma omp simd"
    ),
    "overlaps itself|meet in every iteration|goes to the same place": (
        "give each iteration its own element, or keep the shared one in a local variable"
    ),
    "a dependence allows only": "move the accesses further apart, or write to another array",
    "decides an exit|may leave (early|before)": (
        "find the end in one loop, and do the work in a second one that counts up to it"
    ),
    "the call .*has no vector form": (
        "define the function as static in this file, so that it is inlined, or move the call to"
        " a loop of its own; --fast-math inlines exp, log, tanh, erf, sin and cos"
    ),
    "has no vector form": "move that part to a loop of its own",
    "must happen once for each iteration": (
        "move the volatile access, or the local variable whose address is taken, out of the loop"
    ),
    "the target has no": (
        "narrower elements or another operation may have vector instructions on this target"
    ),
    "iteration": "write to another array than the one that is read, if the order is not needed",
}
"""The first whose pattern is found in the cause."""


def advice_for(cause: str) -> str | None:
    return next((text for pattern, text in _ADVICE.items() if re.search(pattern, cause)), None)
