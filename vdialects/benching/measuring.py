"""Times or models the same calls on two object files."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vdialects.calling.signatures import Imported
from vdialects.checking.cases import Case
from vdialects.checking.comparison import Comparison
from vdialects.checking.stand_ins import replaced_functions, stand_ins_in_c
from vdialects.diagnostics import CompileError
from vdialects.interpreter.library import LIBM
from vdialects.toolchain.driver import Crash, Driver, Invocation, Outcome
from vdialects.toolchain.modelling import functions_in, modelled_cycles
from vdialects.toolchain.platforms import HOST, Model, Platform

_ROUNDS = 7
"""The programs take turns, so that a busy moment does not fall on one of them alone."""


class Measurement(NamedTuple):
    times: list[float]
    """For each call: nanoseconds if timed, and cycles if modelled."""
    size: int
    """Of the function's instructions, in bytes."""
    difference: str | None
    """How a result differs from the scalar code's."""


def measure(
    imported: Imported,
    objects: Mapping[str, Path],
    cases: Sequence[Case],
    comparison: Comparison,
    platform: Platform,
    model: Model | None,
    progress: Callable[[str], None],
) -> dict[str, Measurement]:
    """Each object file is in a folder of its own. Without a `model`, this processor runs them."""
    name, calls = cases[0].call.function, [_without_private(imported, it.call) for it in cases]
    real = () if model else LIBM
    is_comparable = all(call == case.call for call, case in zip(calls, cases))
    is_comparable &= not any(called in real for called in replaced_functions(imported))
    drivers, outcomes = dict[str, Driver](), dict[str, list[Outcome]]()
    for maker, path in objects.items():
        if name not in functions_in(path):
            raise CompileError(f"{maker}'s object file has no function {name}; is it static?")
        sources = {"stand_ins.c": stand_ins_in_c(imported, real), path.name: path.read_bytes()}
        drivers[maker] = Driver(platform, sources, calls, path.parent, timed=model is None)
    times = {maker: [float("inf")] * len(cases) for maker in objects}
    for _ in range(1 if model else _ROUNDS):
        for maker, driver in drivers.items():
            progress(f"measuring {maker}'s {name}")
            try:
                outcomes[maker] = list(driver.outcomes(model.runner if model else HOST))
            except Crash as crash:
                raise CompileError(f"{maker}'s code for {name} did not return: {crash}") from None
            found = [outcome.measured / 1000 for outcome in outcomes[maker]]
            if model:
                found = modelled_cycles(driver.program, model, functions_in(objects[maker]))
            times[maker] = [*map(min, times[maker], found)]

    def difference(maker: str) -> str | None:
        found = map(comparison.difference, cases, outcomes[maker] if is_comparable else ())
        return next(filter(None, found), None)

    return {
        maker: Measurement(times[maker], functions_in(path)[name].size, difference(maker))
        for maker, path in objects.items()
    }


def _without_private(imported: Imported, call: Invocation) -> Invocation:
    """No program can reach clang's private globals, so both leave them as they start."""
    private = [name for name, op in imported.variables.items() if op.linkage.data == "private"]
    buffers = (it._replace(symbol=None) if it.symbol in private else it for it in call.buffers)
    return replace(call, buffers=tuple(buffers))
