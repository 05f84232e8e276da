"""What an extension of an instruction set adds to its target."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from vdialects.diagnostics import CompileError, suggestion
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.dots import DotShape
from vdialects.transforms.target.extensions import EXTENSIONS, implied_features
from vdialects.transforms.target.legality import Condition, Legality
from vdialects.transforms.target.registry import NATIVE, load_part, load_target, with_rules
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Feature:
    directive: str
    """Tells the assembler."""
    macros: tuple[str, ...]
    rules: Rules
    legality: Legality | None = None
    """Like the rules, it comes ahead of the target's own."""
    has_half: Condition | None = None
    dots: tuple[DotShape, ...] = ()
    """For the vectorizer. They too come first."""
    is_bf16: bool = False
    """The ops on bf16 that its legality covers need no shared code."""
    adjust: Callable[[Target], Target] = lambda target: target
    """Makes any other change."""

    def added_to(self, target: Target) -> Target:
        target = self.adjust(target)
        legality = target.legality.with_more(self.legality or target.legality.blank())
        legality.has_half = self.has_half or legality.has_half
        if self.is_bf16 and self.legality:
            legality.has_bf16 = self.legality.covers
        return replace(
            with_rules(target, self.rules),
            legality=legality,
            vectors=replace(target.vectors, dots=(*self.dots, *target.vectors.dots)),
            syntax=replace(target.syntax, header=(*target.syntax.header, self.directive)),
            c_dialect=replace(target.c_dialect, macros=(*target.c_dialect.macros, *self.macros)),
        )


def all_features(target: str, cpu: str | None, named: Iterable[str]) -> set[str]:
    """With those of the core, and for the target "native" with this machine's."""
    cores = filter(None, (cpu, NATIVE if target == NATIVE else None))
    return {*named}.union(*(implied_features(load_target(target).name, core) for core in cores))


def with_features(target: Target, names: Iterable[str]) -> Target:
    homes = EXTENSIONS.get(target.name, {})
    for name in sorted(set(names)):
        if name not in homes:
            known = f"its features are {', '.join(homes)}" if homes else "it has none"
            problem = f"the target {target.name} has no feature '{name}'; {known}"
            raise CompileError(problem + suggestion(name, homes))
        feature: Feature = load_part(homes[name].home)
        target = feature.added_to(target)
    return target
