"""Each loop beside its source line, with what was weighed and decided."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from vdialects.diagnostics import Location, LoopDecision, PlanCost, Remark
from vdialects.transforms.target.target import Target

CHOICE_NOTE = "Short and long runs both count, and more code must pay for itself."


def by_location(remarks: Iterable[Remark]) -> dict[Location | None, list[Remark]]:
    """In the order of the source, within each file."""
    groups: dict[Location | None, list[Remark]] = {}
    for remark in remarks:
        groups.setdefault(remark.location, []).append(remark)

    def place(where: Location | None) -> tuple[str, int, int]:
        return (where.file, where.line, where.column) if where else ("", 0, 0)

    return {where: groups[where] for where in sorted(groups, key=place)}


def model_note(target: Target) -> str:
    bits = target.core.vscale * target.vscale_bits
    length = f" with vectors of {bits} bits" if target.vectors.lanes[0].scalable else ""
    scale = f" [N] lanes are N for each {target.vscale_bits} bits." if length else ""
    return f"Cycles are modelled, for {target.core.name}{length}.{scale}"


def explanation(
    remarks: Sequence[Remark], target: Target, quote: Callable[[Location], Sequence[str]]
) -> Iterator[str]:
    """`quote` gives the lines that show a place in the source."""
    if not remarks:
        yield "No loop is left to vectorize: there is none, or each was unrolled or removed."
    for where, group in by_location(remarks).items():
        yield str(where or "(no location)")
        yield from (f"    {line}" for line in (quote(where) if where else ()))
        for remark in group:
            message, decision = remark.message, remark.decision
            lines = _decision(decision, message) if decision else [f"Note: {message}"]
            yield from (f"  {line}".rstrip() for line in lines)
        yield ""
    if any(remark.decision and remark.decision.plans for remark in remarks):
        yield f"* marks the chosen plan. {CHOICE_NOTE}"
        yield model_note(target)


def _decision(decision: LoopDecision, message: str) -> Iterator[str]:
    if decision.vectorized:
        chosen = [plan.description for plan in decision.plans if plan.chosen]
        yield f"Vectorized: {chosen[0]}" if chosen else message[0].upper() + message[1:]
    else:
        yield f"Stays scalar: {decision.cause}"
    if decision.advice:
        yield f"What would help: {decision.advice}"
    if decision.checks:
        yield "It runs only if, at run time:"
        yield from (f"  - {check}" for check in decision.checks)
    if decision.plans:
        yield ""
        yield from _table(decision.plans)


def _table(plans: Sequence[PlanCost]) -> Iterator[str]:
    lengths = (f"n={trips}" for trips, _ in plans[0].cycles)
    rows = [("", "cycles/iteration", *lengths, "instructions", "schedule", "plan")]
    for plan in plans:
        figures = (f"{plan.cycles_per_iteration:.2f}", *(f"{it:.0f}" for _, it in plan.cycles))
        size = str(plan.instructions or "-")
        rows.append(("*" * plan.chosen, *figures, size, plan.schedule, plan.description))
    widths = [max(map(len, column)) for column in zip(*rows)]
    for *cells, schedule, description in rows:
        yield "  ".join([*map(str.rjust, cells, widths), schedule.ljust(widths[-2]), description])
