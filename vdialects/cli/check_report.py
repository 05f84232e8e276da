"""What `vdc check` prints."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from vdialects.checking.cases import Case
from vdialects.checking.checker import Checker, Failure, Mismatch, Subject
from vdialects.checking.comparison import TOLERANCES
from vdialects.checking.showing import input_lines
from vdialects.checking.stand_ins import NEVER_RETURN, externals_of, replaced_functions, unmatched
from vdialects.checking.verdicts import Verdict
from vdialects.checking.watching import Conflict
from vdialects.toolchain.platforms import HOST, Platform


def verdict_lines(title: str, subject: Subject, verdict: Verdict) -> Iterator[str]:
    """Only a function that nothing is known or suspected against "equals" the scalar code."""
    if verdict.bug:
        yield f"{title} is WRONG"
        yield from mismatch_lines(verdict.bug)
        return
    if verdict.broken:
        yield from _promise_lines(title, verdict, verdict.broken)
    if verdict.flushed:
        first = min(verdict.flushed, key=lambda failure: failure.case.steps)
        yield f"{title} DIFFERS from the scalar code, because flushing denormals changes a result"
        yield f"  on {_inputs(len(verdict.flushed))}; in the shortest, {first.problem}"
        yield from _input(first.case)
        yield "  --flush-denormals and --fast-math allow this. With --keep-denormals it is right."
    if verdict.broken or verdict.flushed:
        yield f"  It agrees with the scalar code on {_inputs(len(verdict.agreeing), 'other ')}."
        return
    is_sure = not (subject.inputs.roles.is_relaxed or verdict.hides_flushing)
    yield f"{title} {'equals' if is_sure else 'agrees with'} {_summary(subject, verdict.agreeing)}"
    for conflict in verdict.harmless:
        yield f"  {_promise(conflict)}, but {_clash(conflict)}; this code is right all the same"
    if verdict.trusted:
        yield f"  left out: {_inputs(verdict.trusted)} for which a loop's promise is false"
    if verdict.hides_flushing:
        yield "  left out: what flushing denormals changes, which only the machine code shows"


def _promise(conflict: Conflict) -> str:
    which = f"{conflict.safe_lanes} iterations in a row" if conflict.safe_lanes else "iterations"
    return f"the loop at {conflict.loop or 'an unknown line'} promises independent {which}"


def _clash(conflict: Conflict) -> str:
    return f"iterations {conflict.first} and {conflict.second} both access {conflict.place}"


def _promise_lines(title: str, verdict: Verdict, broken: Mismatch) -> Iterator[str]:
    if verdict.needs_overlap:
        yield f"{title} DIFFERS from the scalar code if its arrays overlap, against a promise"
    else:
        yield f"{title} is WRONG, because a promise in the source is false"
    for conflict in verdict.conflicts:
        yield f"  {_promise(conflict)},"
        yield f"  but {_clash(conflict)}, and one writes it"
    yield f"  {broken.where}: {broken.problem}"
    yield from _input(broken.case)
    yield "  Without that promise (ivdep, omp simd, assume_safety or vd.independent) it is right."
    yield "  If no caller passes such an input, check with --trust-promises."


def mismatch_lines(mismatch: Mismatch) -> Iterator[str]:
    yield f"  the first stage that goes wrong is {mismatch.stage}"
    yield f"  {mismatch.where}: {mismatch.problem}"
    yield from _input(mismatch.case)
    yield "  This is a bug in vdc, unless a call in the source breaks restrict or noalias."


def clang_lines(title: str, failure: Failure) -> Iterator[str]:
    yield f"{title} is WRONG, or depends on what C leaves open: clang's scalar code differs"
    yield f"  {failure.problem}"
    yield from _input(failure.case)
    yield "  Unless the order of side effects matters, this is a bug in vdc's C front end."


def _input(case: Case | None) -> Iterator[str]:
    if case is not None:
        yield "  the input:"
        yield from (f"    {line}" for line in input_lines(case))


def _inputs(count: int, kind: str = "") -> str:
    return f"{count} {kind}input{'s' * (count != 1)}"


def _summary(subject: Subject, cases: Sequence[Case]) -> str:
    trips = [case.setup.trips for case in cases]
    text = f"the scalar code on {_inputs(len(cases))}"
    if subject.inputs.has_trips and trips:
        text += f", with n from {min(trips)} to {max(trips)}"
    if overlapping := sum(case.setup.overlap is not None for case in cases):
        text += f"; in {overlapping}, arrays overlap"
    if subject.inputs.roles.is_relaxed:
        text += f"; floats within {TOLERANCES[32]:g} and doubles within {TOLERANCES[64]:g}"
    return text


def _listed(words: Sequence[object]) -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last


def reference_lines(clang: str, lacks: Mapping[str, str | None]) -> Iterator[str]:
    """`lacks` has each C function, and why clang's code for it did not run, if it did not."""
    has_clang = None in lacks.values()
    also = f", and {clang}'s scalar code" if has_clang else " only"
    yield f"reference: the source as vdc reads it, run in order on the interpreter{also}"
    for reason in dict.fromkeys(filter(None, lacks.values())):
        names = [name for name, lack in lacks.items() if lack == reason]
        which = f" for {_listed(names)}" if len(names) < len(lacks) else ""
        yield f"left out: clang's scalar code{which}, because {reason}"


def coverage_lines(checker: Checker, platform: Platform | None, lack: str) -> Iterator[str]:
    lengths = [*dict.fromkeys(machine.bits for machine in checker.machines if machine.bits)]
    yield "interpreted: each stage down to gmir" + (
        f", at {_listed(lengths)} bits" if lengths else ""
    )
    if platform is None:
        yield f"left out: instruction selection and all after it, because {lack}"
    else:
        runners = checker.runners(platform)
        bits = dict.fromkeys(runner.split()[0] for runner in runners if runner != HOST)
        at = f" at {_listed(list(bits))} bits" if bits else ""
        yield f"executed: {platform.describe(runners[0])}{at}, against guard pages"
    externals = externals_of(checker.imported)
    if replaced := [
        name
        for name in replaced_functions(checker.imported)
        if externals.get(name, unmatched) is not unmatched and name not in NEVER_RETURN
    ]:
        yield f"left out: the real {_listed(replaced)}; a simple function stood in"
