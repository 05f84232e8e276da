"""What pragmas say of the loop after them. Whatever is not understood voids its promises."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple


class LoopHints(NamedTuple):
    independent: bool = False
    safe_lanes: int | None = None
    scalar: bool = False
    reductions: tuple[str, ...] = ()
    """The variables whose sums and products may be reordered."""
    private: tuple[str, ...] = ()
    """The variables of which each iteration has its own copy, reductions among them."""
    in_doubt: bool = False
    """A pragma that is not understood may limit the promises of this loop and those around it."""
    schedule: str | None = None

    def merged(self, other: LoopHints) -> LoopHints:
        return LoopHints(
            self.independent or other.independent,
            min(filter(None, (self.safe_lanes, other.safe_lanes)), default=None),
            self.scalar or other.scalar,
            self.reductions + other.reductions,
            self.private + other.private,
            self.in_doubt or other.in_doubt,
            " ".join(filter(None, (self.schedule, other.schedule))) or None,
        )


DOUBT, _NOTHING = LoopHints(in_doubt=True), LoopHints()

_NAMES = r"(?P<names>[\w$]+(?: , [\w$]+)*)"
_CONSTRUCTS = {"parallel", "for", "target", "teams", "distribute", "taskloop", "master", "masked"}
_OPENMP_TUNING = {
    *("simdlen", "aligned", "nontemporal", "order", "schedule", "dist_schedule", "nowait"),
    *("num_threads", "num_teams", "thread_limit", "proc_bind", "grainsize", "num_tasks", "shared"),
}
_PRIVATE_LISTS = {
    "private": _NAMES,
    "firstprivate": _NAMES,
    "lastprivate": rf"(?:conditional : )?{_NAMES}",
    "linear": rf"{_NAMES}(?: : .+)?",
    "reduction": rf"(?P<operator>[-+*&|^]|&&|\|\||min|max) : {_NAMES}",
}
_CLANG_TUNING = {
    *("vectorize_width", "vectorize_predicate", "interleave", "interleave_count", "unroll"),
    *("unroll_count", "distribute", "pipeline", "pipeline_initiation_interval"),
}


def hints_of(words: Sequence[str]) -> LoopHints:
    match words:
        case ["omp", *rest]:
            return _openmp(list(_clauses(rest)))
        case ["clang", "loop", *rest]:
            return reduce(LoopHints.merged, (_clang(*it) for it in _clauses(rest)), _NOTHING)
        case ["vd", "schedule", *rest]:
            return LoopHints(schedule=" ".join(rest))
        case ["GCC", "ivdep"] | ["ivdep"]:
            return LoopHints(independent=True)
        case ["GCC", "novector"] | ["novector"]:
            return LoopHints(scalar=True)
        case ["GCC", "unroll", *_] | ["unroll" | "nounroll", *_]:
            return _NOTHING
        case _:
            return DOUBT


def _clauses(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word with what its parentheses hold. A stray parenthesis is a word."""
    position = 0
    while position < len(words):
        name, inside = words[position], list[str]()
        position += 1
        if words[position : position + 1] == ["("]:
            depth = 0
            for end in range(position, len(words)):
                if not (depth := depth + (words[end] == "(") - (words[end] == ")")):
                    inside, position = list(words[position + 1 : end]), end + 1
                    break
        if name != "," or inside:
            yield name, " ".join(inside)


def _clang(option: str, value: str) -> LoopHints:
    match option, value:
        case "vectorize", "assume_safety":
            return LoopHints(independent=True)
        case ("vectorize", "disable") | ("vectorize_width", "1" | "1 , fixed"):
            return LoopHints(scalar=True)
        case _:
            is_tuning = option in _CLANG_TUNING or (option, value) == ("vectorize", "enable")
            return _NOTHING if is_tuning else DOUBT


def _openmp(clauses: list[tuple[str, str]]) -> LoopHints:
    is_simd, is_nest = ("simd", "") in clauses, False
    hints = LoopHints(independent=is_simd)
    for name, value in clauses:
        if name == "collapse":
            is_nest |= _count(value) != 1
        elif value or name not in ("simd", *_CONSTRUCTS):
            hints = hints.merged(_openmp_clause(name, value))
    # The distance that `safelen` gives would be one between iterations of the whole nest.
    if hints.in_doubt or (hints.safe_lanes and (is_nest or not is_simd)):
        return DOUBT
    return hints if is_simd else hints._replace(reductions=())


def _openmp_clause(name: str, value: str) -> LoopHints:
    if name in _OPENMP_TUNING or (name == "default" and value in ("shared", "none")):
        return _NOTHING
    if name == "safelen" and (lanes := _count(value)):
        return LoopHints(safe_lanes=lanes)
    if name in _PRIVATE_LISTS and (found := re.fullmatch(_PRIVATE_LISTS[name], value)):
        names = tuple(found["names"].split(" , "))
        reorders = found.groupdict().get("operator") in ("+", "-", "*")
        return LoopHints(reductions=names if reorders else (), private=names)
    return DOUBT


def _count(text: str) -> int | None:
    found = re.fullmatch(r"[( ]*([1-9][0-9]{0,8})[uUlL]*[ )]*", text)
    return int(found[1]) if found else None
