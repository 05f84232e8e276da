"""How a C file is to be read."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError

Paths = Sequence[str | os.PathLike[str]]

_VERSIONS = {"89": None, "90": None, "99": 199901, "11": 201112, "17": 201710, "18": 201710}
STANDARDS = tuple(family + year for family in ("c", "gnu") for year in _VERSIONS)


class COptions(NamedTuple):
    """`api.Options` has a field of each name but the first, and says what it means."""

    dialect: CDialect
    include_dirs: Paths = ()
    defines: Sequence[str] = ()
    short_enums: bool = False
    function: str | None = None
    cx_limited_range: bool = False
    undefines: Sequence[str] = ()
    quote_dirs: Paths = ()
    system_dirs: Paths = ()
    last_dirs: Paths = ()
    forced_includes: Paths = ()
    sysroot: str | None = None
    standard_includes: bool = True
    std: str = "gnu11"
    wrapv: bool = False
    no_builtins: Sequence[str] = ()
    gnu89_inline: bool = False
    permissive: bool = False
    fast_math: bool = False
    math_errno: bool | None = None
    rounding_math: bool = False
    visibility: str = "default"
    common: bool = False
    pic: bool = False
    interposable: bool = False
    strict_aliasing: bool = False

    @property
    def version(self) -> int | None:
        """The value of `__STDC_VERSION__`, which C89 lacks."""
        if self.std not in STANDARDS:
            known = ", ".join(STANDARDS)
            raise CompileError(f"the standard '{self.std}' is not supported; these are: {known}")
        return _VERSIONS[self.std[-2:]]

    @property
    def is_strict(self) -> bool:
        return not self.std.startswith("gnu")

    @property
    def takes_old_habits(self) -> bool:
        """Calls of undeclared functions, and a `return` without its value."""
        return self.permissive or self.version is None

    @property
    def unreserved(self) -> list[str]:
        """Keywords of gnu11 that are plain names under this standard."""
        old = ["restrict", *["inline"] * self.is_strict] * (self.version is None)
        return old + ["asm", "typeof"] * self.is_strict

    @property
    def has_gnu_inline(self) -> bool:
        return self.gnu89_inline or self.version is None
