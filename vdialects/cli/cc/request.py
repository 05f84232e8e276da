"""What a command line asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple


class Goal(IntEnum):
    """Of several, the earliest counts."""

    RULE = 0
    PREPROCESSED = 1
    CHECKED = 2
    ASSEMBLY = 3
    OBJECT = 4
    PROGRAM = 5


class Input(NamedTuple):
    path: str
    language: str | None
    """As `-x` names it. None: it is for the linker."""


@dataclass
class Request:
    goal: Goal = Goal.PROGRAM
    output: str | None = None
    language: str | None = None
    """For the files that follow."""
    link_line: list[Input | str] = field(default_factory=list)
    """Files and the linker's flags, whose order matters."""
    queries: list[str] = field(default_factory=list)
    verbose: bool = False

    options: dict[str, Any] = field(default_factory=dict)
    """For `api.Options`."""
    macros: list[tuple[str, bool]] = field(default_factory=list)
    """Each `-D` (true) and `-U`, in order."""
    level: str = "2"
    liberties: frozenset[str] = frozenset()
    """What floating-point code may do, by the names of GCC's flags."""
    contracts: bool | None = None
    has_signaling_nans: bool = False
    is_hosted: bool = True
    has_threads: bool = False
    pic: str | None = "PIE"
    insists_on_pic: bool = False
    interposes: bool = True
    specs: list[str] = field(default_factory=list)

    triple: str | None = None
    machine_flags: list[str] = field(default_factory=list)
    assembler_flags: list[str] = field(default_factory=list)

    shows_warnings: bool = True
    fails_on_warnings: bool = False
    warning_levels: dict[str, str] = field(default_factory=dict)
    """By name: "error", "warning", or "" for none."""
    remarks: bool = False
    line_markers: bool = True
    lists_macros: bool = False

    writes_rule: bool = False
    rule_has_system: bool = False
    rule_file: str | None = None
    plain_targets: list[str] = field(default_factory=list)
    quoted_targets: list[str] = field(default_factory=list)
    phony_headers: bool = False
    headers_may_be_missing: bool = False

    @property
    def inputs(self) -> list[Input]:
        return [it for it in self.link_line if isinstance(it, Input)]
