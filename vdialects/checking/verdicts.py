"""Checks one function, and tells our faults from false promises and from flushing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vdialects.calling.signatures import Imported
from vdialects.checking.cases import Case
from vdialects.checking.checker import Checker, Failure, Mismatch, Subject
from vdialects.checking.promises import without_promises
from vdialects.checking.watching import Conflict, Watcher
from vdialects.diagnostics import Location
from vdialects.toolchain.platforms import Platform


@dataclass
class Verdict:
    agreeing: list[Case]
    bug: Mismatch | None = None
    broken: Mismatch | None = None
    """What the false promises in `conflicts` lead to."""
    conflicts: Sequence[Conflict] = ()
    harmless: Sequence[Conflict] = ()
    """For promises that are false, but that this code does not depend on."""
    flushed: Sequence[Failure] = ()
    trusted: int = 0
    """How many inputs were left out because they break a promise."""
    hides_flushing: bool = False
    """Some inputs meet denormals, but the machine code that may flush them did not run."""

    @property
    def needs_overlap(self) -> bool:
        """The promise holds for arrays that are apart, so it asks no more than `restrict` does."""
        return bool(self.broken and self.broken.case and self.broken.case.setup.overlap)

    @property
    def is_wrong(self) -> bool:
        return bool(self.bug or (self.broken and not self.needs_overlap))


@dataclass
class Judge:
    checker: Checker
    platform: Platform | None
    trusts_promises: bool

    @cached_property
    def watcher(self) -> Watcher:
        return Watcher(self.checker.imported)

    def verdict(self, subject: Subject) -> Verdict:
        def may_flush(case: Case) -> bool:
            return self.checker.flushes and (case.setup.is_tiny or self.watcher[case].has_denormal)

        def breaks(case: Case) -> bool:
            return subject.inputs.roles.has_promises and bool(self.watcher[case].conflicts)

        plain = subject.only(lambda case: not may_flush(case) and not breaks(case))
        verdict = Verdict(plain.cases, self._mismatch(plain))
        breaking = subject.only(lambda case: not may_flush(case) and breaks(case))
        if self.trusts_promises:
            verdict.trusted = len(breaking.cases)
        for overlaps in () if self.trusts_promises else (False, True):
            if not (verdict.bug or verdict.broken):
                chosen = breaking.only(lambda case, it=overlaps: bool(case.setup.overlap) == it)
                self._try_promises(chosen, verdict)
        if not verdict.bug:
            self._try_denormals(subject.only(may_flush), breaks, verdict)
        return verdict

    def _mismatch(self, subject: Subject) -> Mismatch | None:
        if not subject.cases:
            return None
        found = self.checker.interpret(subject)
        return found or (self.checker.execute(subject, self.platform) if self.platform else None)

    def _variant(self, imported: Imported) -> Checker:
        checker = Checker(imported, self.checker.progress)
        checker.compile()
        return checker

    def _try_promises(self, subject: Subject, verdict: Verdict) -> None:
        """A promise is to blame if it is false for the input, and the code without it is right."""
        if (found := self._mismatch(subject)) is None or (case := found.case) is None:
            verdict.agreeing += subject.cases
            apart = (case for case in reversed(subject.cases) if not case.setup.overlap)
            seen = {at: it for case in apart for at, it in self.watcher[case].conflicts.items()}
            verdict.harmless = [*verdict.harmless, *seen.values()]
            return
        conflicts = self.watcher[case].conflicts

        def fails_without(places: set[Location | None]) -> bool:
            checker = self._variant(without_promises(self.checker.imported, places))
            return checker.fails(subject, case, self.platform)

        if fails_without({*conflicts}):
            verdict.bug = found
            return
        alone = [
            it for it in conflicts if len(conflicts) > 1 and fails_without({*conflicts} - {it})
        ]
        verdict.broken, verdict.conflicts = found, [conflicts[it] for it in alone or conflicts]

    def _try_denormals(
        self, subject: Subject, breaks: Callable[[Case], bool], verdict: Verdict
    ) -> None:
        """Flushing is to blame if the code that keeps denormals is right."""

        def must_agree(case: Case) -> bool:
            # With other rounding allowed, a difference among denormals can grow to any size.
            return not breaks(case) and not subject.inputs.roles.is_relaxed

        if (strict := subject.only(must_agree)).cases:
            verdict.bug = self.checker.interpret(strict)
        verdict.hides_flushing = self.platform is None and bool(subject.cases)
        if verdict.bug or self.platform is None or not subject.cases:
            return
        failures = self.checker.failures(subject, self.platform)
        verdict.agreeing += (it for it in subject.cases if it not in failures)
        if not failures:
            return
        imported = self.checker.imported
        options = replace(imported.options, keep_denormals=True)
        keeping = self._variant(Imported(imported.file, imported.name, options))
        still = keeping.failures(subject.only(failures.__contains__), self.platform)
        verdict.flushed = [failure for case, failure in failures.items() if case not in still]
        if wrong := [case for case in still if must_agree(case)]:
            verdict.bug = self.checker.execute(subject.only(wrong.__contains__), self.platform)
