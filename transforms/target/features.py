"""Extensions of the targets' instruction sets, by name. Each is loaded only if it is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from vdialects.diagnostics import CompileError, suggestion
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.legality import Condition, Legality
from vdialects.transforms.target.registry import load_part, with_rules
from vdialects.transforms.target.target import Target

_HOMES = {
    "sve": {"sve2": "aarch64.sve.sve2:SVE2"},
    "neon": {
        name: f"aarch64.neon.features:{name.upper()}"
        for name in ("dotprod", "i8mm", "bf16", "fp16")
    },
    "rvv": {"zba": "rvv.bits:ZBA", "zbb": "rvv.bits:ZBB", "zvfh": "rvv.zvfh:ZVFH"},
}
FEATURE_NAMES = tuple(name for homes in _HOMES.values() for name in homes)


@dataclass(frozen=True)
class Feature:
    directive: str
    """Tells the assembler."""
    macros: tuple[str, ...]
    rules: Rules
    legality: Legality | None = None
    """Like the rules, it comes ahead of the target's own."""
    has_half: Condition | None = None

    def added_to(self, target: Target) -> Target:
        legality = target.legality.with_more(self.legality or target.legality.blank())
        legality.has_half = self.has_half or legality.has_half
        return replace(
            with_rules(target, self.rules),
            legality=legality,
            syntax=replace(target.syntax, header=(*target.syntax.header, self.directive)),
            c_dialect=replace(target.c_dialect, macros=(*target.c_dialect.macros, *self.macros)),
        )


def with_features(target: Target, names: Iterable[str]) -> Target:
    homes = _HOMES.get(target.name, {})
    for name in sorted(set(names)):
        if name not in homes:
            known = f"its features are {', '.join(homes)}" if homes else "it has none"
            problem = f"the target {target.name} has no feature '{name}'; {known}"
            raise CompileError(problem + suggestion(name, homes))
        feature: Feature = load_part(homes[name])
        target = feature.added_to(target)
    return target
