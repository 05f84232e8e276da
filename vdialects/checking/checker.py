"""Runs the stages and the machine code of one target, and finds where they first go wrong."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp

from vdialects import api, compiling
from vdialects.calling.invocations import Invoker
from vdialects.calling.signatures import Imported, assembly_exporting
from vdialects.checking.cases import Case
from vdialects.checking.comparison import Comparison
from vdialects.checking.inputs import Inputs
from vdialects.checking.padding import with_expected_nans
from vdialects.checking.stand_ins import externals_of, stand_ins_in_c
from vdialects.interpreter import InterpreterError, UnevenCounts
from vdialects.toolchain.driver import Crash, Driver, Placement
from vdialects.toolchain.platforms import Platform
from vdialects.toolchain.tools import scratch_folder
from vdialects.transforms.pipeline import Compile

_GUARDS = (Placement.BEFORE_GUARD, Placement.AFTER_GUARD)
_SAMPLE = 5
"""How many inputs a stage gets if it is not the last, which shows what any before it broke."""
_OPTIONAL_STAGES = ("move-code", "fold-loads", "schedule")
"""The back end works without any one of these."""

Progress = Callable[[str], None]


class Machine(NamedTuple):
    bits: int | None
    """None for a target whose vectors have one length."""
    is_uneven: bool = False

    def __str__(self) -> str:
        length = f" at {self.bits} bits" if self.bits else ""
        return f"on the interpreter{length}{', with uneven counts of lanes' * self.is_uneven}"


class Failure(NamedTuple):
    case: Case
    problem: str


class Mismatch(NamedTuple):
    stage: str
    """The first that went wrong, or where it lies."""
    where: str
    problem: str
    case: Case | None = None


class Stage(NamedTuple):
    name: str
    module: ModuleOp


@dataclass
class Subject:
    """A function, and the calls that it is checked with."""

    inputs: Inputs
    cases: list[Case]
    admits: Callable[[Case], bool] = lambda case: True
    """Whether a call that is made up later is of the same sort."""

    @property
    def comparison(self) -> Comparison:
        return Comparison(self.inputs.roles.is_relaxed)

    def only(self, test: Callable[[Case], bool]) -> Subject:
        cases = [*filter(test, self.cases)]
        return Subject(self.inputs, cases, lambda case: self.admits(case) and test(case))

    def small_cases(self, like: Case) -> Iterator[Case]:
        return filter(self.admits, self.inputs.small_cases(like))


class InvalidIR(Exception):
    def __init__(self, stage: str, problem: str) -> None:
        self.mismatch = Mismatch(f"'{stage}'", "before it runs", f"the IR is not valid: {problem}")


@dataclass
class Checker:
    imported: Imported
    progress: Progress
    stages: list[Stage] = field(default_factory=list[Stage])
    """Those that changed the IR, as far as the interpreter can run it."""

    def compile(self) -> None:
        """Raises `InvalidIR`."""
        last_text, is_generic = api.print_module(self.imported.module), True

        def keep(stage: str, module: ModuleOp) -> None:
            nonlocal last_text, is_generic
            self.progress(f"compiling: {stage}")
            try:
                compiling.verify_module(module)
            except api.CompileError as error:
                raise InvalidIR(stage, str(error)) from None
            if is_generic and (text := api.print_module(module)) != last_text:
                self.stages.append(Stage(stage, compiling.copy_module(module)))
                last_text = text
            is_generic = is_generic and stage != compiling.LAST_GENERIC_STAGE

        self._final = self.imported.compile(None, keep).module

    @property
    def machines(self) -> list[Machine]:
        if not self.imported.target.vectors.lanes[0].scalable:
            return [Machine(None)]
        if bits := self.imported.target.pinned_bits:
            return [Machine(bits), Machine(bits, is_uneven=True)]
        return [Machine(128), Machine(512, is_uneven=True), Machine(2048)]

    @property
    def flushes(self) -> bool:
        """Whether the machine code may flush denormals. The interpreter never does."""
        return self.imported.target.may_flush

    def fails(self, subject: Subject, case: Case, platform: Platform | None) -> bool:
        one = Subject(subject.inputs, [case])
        trials = ((stage, machine) for stage in self.stages[-1:] for machine in self.machines)
        if any(self._interpreted(one, *trial, [case]) for trial in trials):
            return True
        return platform is not None and bool(self.failures(one, platform))

    def failures(self, subject: Subject, platform: Platform) -> dict[Case, Failure]:
        """Every call that the machine code gets wrong. A crash counts for those after it too."""
        runners = self.runners(platform)
        found = self._failures(subject, self._final, platform, runners, subject.cases)
        return {failure.case: failure for _, failure in found}

    def interpret(self, subject: Subject) -> Mismatch | None:
        cases = subject.cases
        sample = cases[len(cases) // (2 * _SAMPLE) :: max(len(cases) // _SAMPLE, 1)]
        varied = Machine(256 if self.machines[0].bits else None, is_uneven=True)
        trials = [(stage, varied, sample) for stage in self.stages[:-1]]
        trials += ((last, each, cases) for last in self.stages[-1:] for each in self.machines)
        for stage, machine, chosen in trials:
            if failure := self._interpreted(subject, stage, machine, chosen):
                return self._blame(subject, stage, machine, failure)
        return None

    def _blame(self, subject: Subject, seen: Stage, machine: Machine, failure: Failure) -> Mismatch:
        for stage in self.stages[: self.stages.index(seen)]:
            if earlier := self._interpreted(subject, stage, machine, [failure.case]):
                seen, failure = stage, earlier
                break
        small = subject.small_cases(failure.case)
        case, problem = self._interpreted(subject, seen, machine, small) or failure
        return Mismatch(f"'{seen.name}'", str(machine), problem, case)

    def _interpreted(
        self, subject: Subject, stage: Stage, machine: Machine, cases: Iterable[Case]
    ) -> Failure | None:
        target, comparison = self.imported.target, subject.comparison
        invoker = Invoker(
            stage.module,
            vscale=max((machine.bits or 0) // target.vscale_bits, 1),
            counts=UnevenCounts(1) if machine.is_uneven else None,
            externals=externals_of(self.imported),
            pointer_bits=target.pointer_bits,
        )
        for case in cases:
            self.progress(f"running {case.call.function} after {stage.name}, {machine}")
            invoker.limit_steps(100_000 + 100 * case.steps)
            try:
                problem = comparison.difference(case, invoker.invoke(case.call, case.names))
            except InterpreterError as error:
                problem = f"{error.message}{f', at {error.location}' if error.location else ''}"
            if problem:
                return Failure(case, problem)
        return None

    def runners(self, platform: Platform) -> list[str]:
        bits = self.imported.target.pinned_bits
        is_pinned = bits is not None and self.imported.target.vectors.are_scalable
        return [f"{bits} bits"] if is_pinned else platform.machines()

    def execute(self, subject: Subject, platform: Platform) -> Mismatch | None:
        runners = self.runners(platform)
        if (
            found := self._executed(subject, self._final, platform, runners, subject.cases)
        ) is None:
            return None
        runner, failure = found
        small = list(subject.small_cases(failure.case))
        _, (case, problem) = (
            self._executed(subject, self._final, platform, [runner], small) or found
        )
        last = api.STAGE_NAMES.index(compiling.LAST_GENERIC_STAGE)
        blamed = f"'{api.STAGE_NAMES[last + 1]}' or a later one"
        for stage, final in self._without_optional_stages():
            if self._executed(subject, final, platform, [runner], [case]) is None:
                blamed = f"'{stage}', without which the result is right"
                break
        return Mismatch(blamed, f"{platform.describe(runner)} at {runner}", problem, case)

    def _without_optional_stages(self) -> Iterator[tuple[str, ModuleOp]]:
        later = api.STAGE_NAMES[api.STAGE_NAMES.index(compiling.LAST_GENERIC_STAGE) + 1 :]
        for left_out in _OPTIONAL_STAGES if self.stages else ():
            module = compiling.copy_module(self.stages[-1].module)
            for name in (name for name in later if name != left_out):
                Compile().stage(name).run_on_module(module, self.imported.target)
            yield left_out, module

    def _executed(
        self,
        subject: Subject,
        final: ModuleOp,
        platform: Platform,
        runners: Sequence[str],
        cases: Sequence[Case],
    ) -> tuple[str, Failure] | None:
        with closing(self._failures(subject, final, platform, runners, cases)) as found:
            return next(found, None)

    def _failures(
        self,
        subject: Subject,
        final: ModuleOp,
        platform: Platform,
        runners: Sequence[str],
        cases: Sequence[Case],
    ) -> Generator[tuple[str, Failure]]:
        name, comparison = subject.inputs.signature.name, subject.comparison
        symbols = {it.symbol for case in cases for it in case.call.buffers if it.symbol}
        sources = {"code.s": assembly_exporting(final, {name, *symbols})}
        if stand_ins := stand_ins_in_c(self.imported):
            sources["stand_ins.c"] = stand_ins
        self.progress(f"building a program around {name}")
        with scratch_folder() as folder:
            driver = Driver(platform, sources, [case.call for case in cases], folder, _GUARDS)
            for runner in runners:
                self.progress(f"running {name} at {runner}")
                outcomes, crash = driver.outcomes(runner), None
                for case, end in product(cases, ("end", "start")):
                    try:
                        problem = crash or comparison.difference(
                            case,
                            with_expected_nans(case, next(outcomes), self.imported.file.variables),
                        )
                    except Crash as how:
                        problem = crash = f"it fails when its arrays {end} at a guard page: {how}"
                    if problem:
                        yield runner, Failure(case, problem)
