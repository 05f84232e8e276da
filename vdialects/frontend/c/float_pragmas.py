"""The pragmas that widen or narrow what floating-point code may do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from vdialects.diagnostics import CompileError
from vdialects.dialects.opcodes import FAST_MATH_FLAGS


class FloatRules(NamedTuple):
    allowed: frozenset[str] = frozenset()
    """The flags that float ops get."""
    forbidden: frozenset[str] = frozenset()
    """Those that no option may give them."""
    limited_range: bool = False
    """Complex `*` and `/` may use the textbook formulas."""
    sets_errno: bool = False

    @property
    def is_strict(self) -> bool:
        """The program may change the rounding mode, and read the exception flags."""
        return "strict" in self.allowed

    def made_strict(self) -> FloatRules:
        return self._replace(allowed=frozenset({"strict"}), forbidden=_FLAGS)


PLAIN_RULES = FloatRules()
_in_force = ContextVar("float_rules", default=PLAIN_RULES)
rules_in_force = _in_force.get


@contextmanager
def under(rules: FloatRules) -> Iterator[None]:
    """Expressions fold as they are built, so whatever builds one must know these rules."""
    outer = _in_force.set(rules)
    try:
        yield
    finally:
        _in_force.reset(outer)


Settings = Mapping[str, bool | None]
"""By op flag, or "environment", "exceptions" or "limited_range". None leaves it to the options."""

_FLAGS = FAST_MATH_FLAGS | {"traps"}
_PRECISE: Settings = dict.fromkeys((*FAST_MATH_FLAGS, "limited_range"), False)
_AS_THE_OPTIONS_SAY: Settings = dict.fromkeys(_PRECISE)
_CONTRACT: dict[str, Settings] = {"on": {"contract": None}, "off": {"contract": False}}
_EXCEPTIONS: dict[str, Settings] = {
    "strict": {"exceptions": True},
    "maytrap": {"exceptions": False, "traps": True},
    "ignore": {"exceptions": False, "traps": False},
}


def _switch(name: str) -> dict[str, Settings]:
    return {"on": {name: True}, "off": {name: False}, "default": {name: None}}


# What each value of each pragma sets. Any other value is refused.
_PRAGMAS: dict[str, dict[str, Settings]] = {
    "STDC FENV_ACCESS": _switch("environment"),
    "STDC CX_LIMITED_RANGE": _switch("limited_range"),
    "STDC FP_CONTRACT": {**_CONTRACT, "default": {"contract": None}},
    "STDC FENV_ROUND": {"fe_dynamic": {}},
    "fenv_access": _switch("environment"),
    "fp_contract": _CONTRACT,
    "float_control precise": {"on": _PRECISE, "off": _AS_THE_OPTIONS_SAY},
    "float_control except": {"on": _EXCEPTIONS["strict"], "off": _EXCEPTIONS["ignore"]},
    "float_control source": {"on": {}},
    "clang fp reassociate": _switch("reassoc"),
    "clang fp reciprocal": _switch("arcp"),
    "clang fp contract": {**_CONTRACT, "fast": {"contract": True}},
    "clang fp exceptions": _EXCEPTIONS,
    "clang fp eval_method": {"source": {}},
}
_GCC_OPTIONS: dict[str, Settings] = {
    **dict.fromkeys(("no-fast-math", "no-unsafe-math-optimizations"), _PRECISE),
    **dict.fromkeys(("fast-math", "unsafe-math-optimizations", "Ofast"), _AS_THE_OPTIONS_SAY),
    **dict.fromkeys(("fp-contract=on", "fp-contract=fast"), _CONTRACT["on"]),
    "fp-contract=off": _CONTRACT["off"],
    "no-associative-math": {"reassoc": False},
    "no-reciprocal-math": {"arcp": False},
    "no-finite-math-only": {"nnan": False, "ninf": False},
    "signed-zeros": {"nsz": False},
    "associative-math": {"reassoc": None},
    "reciprocal-math": {"arcp": None},
    "finite-math-only": {"nnan": None, "ninf": None},
    "no-signed-zeros": {"nsz": None},
    **{
        prefix + option: {setting: not prefix}
        for prefix in ("", "no-")
        for option, setting in (
            ("trapping-math", "traps"),
            ("rounding-math", "environment"),
            ("signaling-nans", "exceptions"),
            ("cx-limited-range", "limited_range"),
        )
    },
}
_ONLY_TUNES = re.compile(
    r"O?[0-3sgz]?|no-math-errno|no-wrapv|no-trapv|no-stack-protector|(no-)?(strict-aliasing"
    r"|omit-frame-pointer|(unroll|peel|split|unswitch|prefetch|inline|align|tree|loop|ipa|gcse"
    r"|schedule|sched|vect|simd|rename|reorder|tracer|expensive|optimize|crossjumping)[\w=:-]*)"
)


class FloatPragmas:
    """Follows them through a file. One inside braces ends with those braces."""

    def __init__(self, defaults: FloatRules) -> None:
        self.rules = self._defaults = defaults
        self._settings: Settings = {}
        self._options: Settings = {}
        """From `GCC optimize`, which stands for the command line: other pragmas override it."""
        self._outside_braces: list[Settings] = []
        self._pushed: list[Settings] = []
        self._pushed_options: list[Settings] = []

    def enter_braces(self) -> None:
        self._outside_braces.append(self._settings)

    def leave_braces(self) -> None:
        if self._outside_braces and (outer := self._outside_braces.pop()) is not self._settings:
            self._settings = outer
            self._update()

    def read(self, words: Sequence[str]) -> bool:
        """Whether it is one of these pragmas."""
        match [word for word in words if word not in ("(", ",", ")")]:
            case ["STDC", name, *value] if f"STDC {name}" in _PRAGMAS:
                self._set(f"STDC {name}", value)
            case ["fenv_access" | "fp_contract" as name, *value]:
                self._set(name, value)
            case ["clang", "fp", *clauses]:
                for start in range(0, len(clauses), 2):
                    self._set(f"clang fp {clauses[start]}", clauses[start + 1 : start + 2])
            case ["float_control", "pop"]:
                self._settings = self._pushed.pop() if self._pushed else {}
            case ["float_control", *control]:
                if control[-1:] == ["push"]:
                    self._pushed.append(self._settings)
                    control.pop()
                if control:
                    self._set(f"float_control {control[0]}", control[1:] or ["on"])
            case ["GCC", "optimize", *options]:
                self._options = {**self._options, **gcc_options(options, "#pragma GCC optimize")}
            case ["GCC", "push_options"]:
                self._pushed_options.append(self._options)
            case ["GCC", "pop_options"]:
                self._options = self._pushed_options.pop() if self._pushed_options else {}
            case ["GCC", "reset_options"]:
                self._options = {}
            case _:
                return False
        self._update()
        return True

    def _set(self, pragma: str, value: Sequence[str]) -> None:
        if (changes := _PRAGMAS.get(pragma, {}).get(" ".join(value).lower())) is None:
            raise CompileError(f"#pragma {' '.join([pragma, *value])} is not supported")
        self._settings = {**self._settings, **changes}

    def _update(self) -> None:
        self.rules = _changed(self._defaults, self._options, self._settings)


def gcc_options(words: Sequence[str], where: str) -> Settings:
    """What the arguments of GCC's `optimize`, as a pragma or an attribute, set."""
    settings: Settings = {}
    for written in re.findall(r'[^\s",]+', " ".join(words)):
        option = re.sub("^-f?", "", written)
        if option not in _GCC_OPTIONS and not _ONLY_TUNES.fullmatch(option):
            raise CompileError(f"{where} {option} is not supported")
        settings = {**settings, **_GCC_OPTIONS.get(option, {})}
    return settings


def with_options(rules: FloatRules, options: Settings) -> FloatRules:
    """The rules at a place in a function that has these options. Pragmas override them."""
    if not options or rules.is_strict:
        return rules
    if (own := _changed(rules, options)).is_strict:
        return own
    return own._replace(
        allowed=rules.allowed | own.allowed - rules.forbidden,
        forbidden=rules.forbidden | own.forbidden - rules.allowed,
    )


def _changed(defaults: FloatRules, *layers: Settings) -> FloatRules:
    chosen = {name: value for each in layers for name, value in each.items() if value is not None}
    allowed = frozenset(flag for flag in _FLAGS if chosen.get(flag))
    forbidden = frozenset(flag for flag in _FLAGS if chosen.get(flag) is False)
    rules = defaults._replace(
        allowed=allowed,
        forbidden=forbidden,
        limited_range=chosen.get("limited_range", defaults.limited_range),
    )
    is_strict = chosen.get("environment", defaults.is_strict) or chosen.get("exceptions")
    return rules.made_strict() if is_strict else rules
