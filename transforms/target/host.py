"""Which target the machine that runs the compiler can run."""

from __future__ import annotations

import re
from pathlib import Path

from vdialects.diagnostics import CompileError

_X86_64_V3 = {"avx2", "fma", "bmi1", "bmi2", "abm", "popcnt"}
_NEEDS = {
    "avx512": _X86_64_V3 | {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"},
    "avx2": _X86_64_V3,
    "sve": {"sve"},
    "neon": {"fp", "asimd"},
    "rvv": {f"rv64 {letter}" for letter in "imafdcv"},
}
"""From the best to the least, in the words of Linux."""


def host_target() -> str:
    try:
        return best_target(Path("/proc/cpuinfo").read_text())
    except OSError:
        raise CompileError("the target 'native' needs Linux; name the target instead") from None


def best_target(cpuinfo: str) -> str:
    """The best one that every processor in the text supports."""
    words = words_in(cpuinfo)
    for name, needs in _NEEDS.items():
        if needs <= words:
            return name
    raise CompileError("this processor has none of AVX2, AVX-512, Neon and RISC-V V; name a target")


def host_supports(target: str) -> bool:
    return target in _NEEDS and _NEEDS[target] <= host_words()


def host_words() -> set[str]:
    try:
        return words_in(Path("/proc/cpuinfo").read_text())
    except OSError:
        return set()


def words_in(cpuinfo: str) -> set[str]:
    """The extensions that every processor in the text has."""
    lists = re.findall(r"^(?:flags|Features|isa)\s*:(.*)$", cpuinfo, re.MULTILINE)
    return set[str].intersection(*map(_words, lists)) if lists else set()


def _words(line: str) -> set[str]:
    if riscv := re.match(r"\s*rv64([a-z]+)(\w*)", line):
        return {*(f"rv64 {letter}" for letter in riscv[1]), *riscv[2].split("_")}
    return set(line.split())
