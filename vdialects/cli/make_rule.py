"""The rule for Make that `-MD` writes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vdialects.diagnostics import CompileError


def make_rule(targets: Sequence[str], inputs: Sequence[str], phony: Sequence[str]) -> str:
    """`targets` are in Make's syntax already, and the others are paths."""
    rule = " \\\n  ".join([f"{' '.join(targets)}:", *map(escaped_path, inputs)])
    return "\n".join([f"{rule}\n", *(f"{escaped_path(path)}:\n" for path in phony)])


def given_targets(plain: Sequence[str], quoted: Sequence[str]) -> list[str]:
    """Those of `-MT` and `-MQ`, in GCC's order and spelling."""
    escaped = (
        re.sub(r"(\\*)([ \t])", r"\1\1\\\2", name).replace("#", r"\#").replace("$", "$$")
        for name in quoted
    )
    return [re.sub(r"^(\./+)+", "", name) for name in (*plain, *escaped)]


def escaped_path(path: str) -> str:
    """Make has no dependable escape for what starts a recipe or an assignment."""
    if found := re.search(r"[;=|%\\\x00-\x1f]", path):
        raise CompileError(f"a rule for Make cannot name {path!r}, because of its {found[0]!r}")
    return re.sub(r"[ #:*?\[]", r"\\\g<0>", path).replace("$", "$$")
