"""Compiles kernels, and compares each stage and each machine with the scalar result."""

import re
import traceback
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from forced_plans import any_plan
from harness import Mismatch, check_stages, reference_of
from random_kernels import OUTERMOST, Kernel

from vdialects import api
from vdialects.toolchain.driver import Driver
from vdialects.toolchain.platforms import PLATFORMS, platform_of
from vdialects.transforms.target.extensions import EXTENSIONS
from vdialects.transforms.target.legality import Unsupported

MODES = {
    "auto": {},
    "always": {"vectorize": "always"},
    "size": {"vectorize": "always", "optimize": "size"},
    "any-plan": {"vectorize": "always"},
}
CLANG = "clang"
"""In place of a mode: clang compiles the kernel, to check the front end and the interpreter."""
CLANG_TARGET = "sve"
"""AArch64 has an instruction for every operation, so clang's code needs no library."""


class Undefined(Exception):
    """The kernel itself is at fault."""


@dataclass(frozen=True)
class Case:
    kernel: Kernel
    target: str
    mode: str
    features: tuple = ()

    def __str__(self):
        return f"{self.kernel.name} for {'+'.join((self.target, *self.features))} under {self.mode}"

    @property
    def options(self):
        relaxed = {"reassociate": True, "fp_contract": True} if self.kernel.fast_math else {}
        flushes = {"flush_denormals": True} if self.kernel.has_no_denormals else {}
        coarse = {"fast_math": True} if getattr(self.kernel, "is_coarse", False) else {}
        return MODES.get(self.mode, {}) | relaxed | flushes | coarse | {"features": self.features}


@dataclass(frozen=True)
class Failure:
    case: Case
    kind: str
    """What stays the same while the kernel shrinks."""
    detail: str


@dataclass
class Checker:
    interprets_stages: bool = False
    is_extended: bool = False
    """Each target has all its features."""
    counts: Counter = field(default_factory=Counter)
    refusals: Counter = field(default_factory=Counter)

    def check_kernels(self, kernels, targets, modes_of):
        """The failures. `modes_of` gives the modes to try for a kernel and a target."""
        cases = [
            Case(kernel, CLANG_TARGET, CLANG) for kernel in kernels if kernel.file.endswith(".c")
        ]
        for target in targets:
            features = tuple(EXTENSIONS.get(target, ())) * self.is_extended
            cases += [Case(k, target, m, features) for k in kernels for m in modes_of(k, target)]
        self.counts["kernels"] += len(kernels)
        return self.check(cases)

    def check(self, cases):
        failures, programs, references = [], {}, {}
        for case in cases:
            kernel = case.kernel
            try:
                reference = _reference(case, references.setdefault(kernel.name, {}))
                code = kernel.source if case.mode == CLANG else self.compile(case)
            except Undefined as error:
                failures.append(Failure(case, "undefined", str(error)))
            except Mismatch as error:
                failures.append(Failure(case, re.match(r"after [\w-]+", str(error))[0], str(error)))
            except (api.CompileError, api.InternalError) as error:
                failures.append(Failure(case, *_described(error)))
            else:
                # A program holds each kernel once.
                key = case.target, case.mode == CLANG
                batches = programs.setdefault(key, [{}])
                if (batch := next((b for b in batches if kernel.name not in b), None)) is None:
                    batches.append(batch := {})
                batch[kernel.name] = case, code, reference
        for batches in programs.values():
            for batch in batches:
                failures += _execute(list(batch.values()))
        return failures

    def compile(self, case):
        if case.mode != "any-plan":
            return self._assembly(case, nullcontext)
        try:
            return self._assembly(case, partial(any_plan, case.kernel.name, trusting=True))
        except Unsupported:
            return self._assembly(case, partial(any_plan, case.kernel.name, trusting=False))

    def _assembly(self, case, planning):
        kernel, source = case.kernel, case.kernel.source
        if self.interprets_stages:
            with planning():
                check_stages(source, case.target, kernel.calls, file=kernel.file, **case.options)
        with planning():
            result = api.compile_source(
                source, kernel.file, api.Options(case.target, **case.options)
            )
        self.counts["compilations"] += 1
        before, vectorized = self.counts["vectorized loops"], set()
        for remark in result.remarks:
            self.counts["nests"] += "with the innermost loop alone" in remark.message
            if remark.message.startswith(("loop vectorized", "outer loop vectorized")):
                self.counts["vectorized loops"] += 1
                vectorized.add(remark.location.line)
            elif remark.message.startswith(("loop not vectorized", "outer loop not vectorized")):
                self.counts["scalar loops"] += 1
                self.refusals[re.sub(r"[\d.]*\d|'\w+'", "_", remark.message.split(": ", 1)[1])] += 1
        self.counts["with a vectorized loop"] += self.counts["vectorized loops"] > before
        if OUTERMOST in source:
            above, below = source.split(OUTERMOST)
            shape = "nests" if "for (" in below else "single loops"
            self.counts[f"composed {shape}"] += 1
            self.counts[f"composed {shape} vectorized"] += above.count("\n") + 1 in vectorized
        # The kernels of a batch share one file.
        return re.sub(r"\.L|\bvd\.", rf"\g<0>{kernel.name}_", result.assembly)


def _reference(case, known):
    """`known` holds the kernel's references. They differ only in the width of an address."""
    kernel, width = case.kernel, PLATFORMS[case.target].pointer_bits
    if width not in known:
        expected = next((other.expected for other in known.values()), None)
        try:
            known[width] = reference_of(
                kernel.source, case.target, kernel.calls, kernel.file, expected=expected
            )
        except AssertionError as error:
            raise Undefined(str(error)) from error
    return known[width]


def _described(error):
    if error.__cause__ is None:
        return re.sub(r"%?\d+", "", getattr(error, "message", str(error))), str(error)
    place = traceback.extract_tb(error.__cause__.__traceback__)[-1]
    lines = traceback.format_exception(error.__cause__, limit=-4)
    return f"{type(error.__cause__).__name__} in {place.name}", f"{error}\n{''.join(lines)}"


def _execute(batch):
    """Runs all in one program. If that cannot be built or does not finish, runs each half."""
    case = batch[0][0]
    platform = platform_of(case.target, case.features)
    name = "kernels.c" if case.mode == CLANG else "kernels.s"
    runners = list(platform.runners)[: 1 if case.mode == CLANG else None]
    invocations = [call for _, _, reference in batch for call in reference.invocations]
    failures = {}
    try:
        with TemporaryDirectory() as folder:
            sources = {name: "".join(code for _, code, _ in batch)}
            driver = Driver(platform, sources, invocations, Path(folder))
            for runner in runners:
                outcomes = driver.outcomes(runner)
                for case, _, reference in batch:
                    for problem in reference.differences(outcomes).values():
                        if "did not return" in problem and len(batch) > 1:
                            raise api.CompileError(problem)
                        failure = Failure(case, "wrong result", f"at {runner}: {problem}")
                        failures.setdefault(case.kernel.name, failure)
    except api.CompileError as error:
        if len(batch) == 1:
            return [Failure(case, "does not build", str(error))]
        halves = _execute(batch[: len(batch) // 2]) + _execute(batch[len(batch) // 2 :])
        return halves or [Failure(case, "fails in a batch", f"only with its batch: {error}")]
    return list(failures.values())
