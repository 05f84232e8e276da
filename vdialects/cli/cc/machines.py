"""From a triple and the `-m` flags to a target.

A flag that allows instructions is obeyed by code that does without them. One that forbids
instructions that we use, or that names a processor without them, is refused.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from vdialects.diagnostics import CompileError
from vdialects.transforms.target.extensions import (
    EXTENSIONS,
    features_among,
    implied_features,
    processor_has,
)
from vdialects.transforms.target.host import host_target
from vdialects.transforms.target.registry import NATIVE, TARGET_NAMES


class Machine(NamedTuple):
    target: str
    triple: str
    features: tuple[str, ...] = ()
    tuning: str | None = None
    """The name of a core, which may be one that we have no model of."""
    vector_bits: int | None = None


Choice = tuple[str, set[str]]
"""A target, and the extensions that the processor has."""


class _Family(NamedTuple):
    triple: str
    triples: str
    """A pattern for all its spellings."""
    targets: tuple[str, ...]
    """The first is the default."""
    choose: Callable[[str], Choice | None]
    """For the value of `-march` or `-mcpu`, unless that lacks what we need."""
    needs: str
    without_effect: str
    """A pattern for what follows `-m`."""


_AVX512_FLAGS = frozenset(f"-mavx512{name}" for name in ("f", "bw", "cd", "dq", "vl"))
_ARM_SINCE = {"dotprod": 4, "i8mm": 6, "bf16": 6}
"""The minor version of Armv8 from which on every core has the extension."""
_ARM_NEEDED_BY = {"fp16": ("fp16fml", "sve", "sve2"), "sve": ("sve2",), "sve2": ("sve2-",)}


def _x86(name: str) -> Choice | None:
    has = processor_has(name)
    return next(((it, has) for it in ("avx512", "avx2") if it in has), None)


def _aarch64(name: str) -> Choice | None:
    base, *extensions = name.split("+")
    if version := re.fullmatch(r"armv([89])(?:\.(\d))?-a", base):
        # Armv9.0 is Armv8.5 with SVE2.
        minor = int(version[2] or 0) + 5 * (version[1] == "9")
        has = {it for it, since in _ARM_SINCE.items() if minor >= since}
        has |= {"sve", "sve2", "fp16"} if version[1] == "9" else set()
    elif "neon" not in (has := processor_has(base)):
        return None
    for it in extensions:
        if it.startswith("no"):
            has -= {it[2:], *_ARM_NEEDED_BY.get(it[2:], ())}
        else:
            has |= {it, *(base for base, more in _ARM_NEEDED_BY.items() if it.startswith(more))}
    if {"nosimd", "nofp"} & {*extensions}:
        return None
    if "sve" in has:
        return None if "nolse" in extensions else ("sve", has)
    return "neon", has


def _riscv(name: str) -> Choice | None:
    if "rvv" in (has := processor_has(name)):
        return "rvv", has
    first, *others = re.sub(r"\d+p\d+", "", name).split("_")
    letters = first.removeprefix("rv64") + "".join(it for it in others if len(it) == 1)
    if not first.startswith("rv64") or not set(letters.replace("g", "imafd")) >= set("imafdcv"):
        return None
    others += ["zba", "zbb"] * ("b" in letters)
    return "rvv", {*others}


def _arm(name: str) -> Choice | None:
    base, *extensions = name.split("+")
    is_core = base in ("cortex-m52", "cortex-m55", "cortex-m85")
    has_all = is_core or (base == "armv8.1-m.main" and {"mve.fp", "fp.dp"} <= set(extensions))
    lacks = any(it.startswith(("nomve", "nofp", "nodsp")) for it in extensions)
    return ("mve", set()) if has_all and not lacks else None


_LINUX = r"(-\w+)?-linux(-gnu)?"
_FAMILIES = (
    _Family(
        "x86_64-linux-gnu",
        f"(x86_64|amd64){_LINUX}",
        ("avx2", "avx512"),
        _x86,
        "AVX2, as in -march=x86-64-v3",
        r"""64 | mmx | sse[23]? | ssse3 | sse4(\.[12])? | avx2? | fma | f16c | bmi2? | lzcnt
        | popcnt | movbe | cx16 | avx512\w+ | no-avx512\w+ | fpmath=sse | cmodel=small | abi=sysv
        | (no-)?(aes | pclmul | sha | gfni | vaes | vpclmulqdq | avxvnni | adx | xop | fma4 | sse4a)
        | prefer-vector-width=\w+ | (no-)?omit-leaf-frame-pointer""",
    ),
    _Family(
        "aarch64-linux-gnu",
        f"(aarch64|arm64){_LINUX}",
        ("neon", "sve"),
        _aarch64,
        "Armv8-A with floats and Neon, as in -march=armv8-a",
        r"""abi=lp64 | little-endian | cmodel=small | branch-protection=(none|bti) | no-strict-align
        | sve-vector-bits=scalable | (no-)?(outline-atomics | omit-leaf-frame-pointer)""",
    ),
    _Family(
        "riscv64-linux-gnu",
        f"riscv64{_LINUX}",
        ("rvv",),
        _riscv,
        "RV64GCV, as in -march=rv64gcv",
        r"abi=lp64d | little-endian | cmodel=med(any|low) | (no-)?relax | rvv-vector-bits=scalable",
    ),
    _Family(
        "arm-none-eabi",
        r"(arm|(arm|thumb)v8\.1-?m\.main)(-unknown)?-none-eabi(hf)?",
        ("mve",),
        _arm,
        "MVE with floats and doubles, as in -mcpu=cortex-m55",
        r"""thumb | float-abi=hard | fpu=(auto|fpv5-d16) | abi=aapcs | little-endian
        | fp16-format=ieee""",
    ),
)


def machine_of(triple: str | None, flags: Sequence[str]) -> Machine:
    """`triple` may also be the name of a target."""
    values = {name: value for name, _, value in (flag.partition("=") for flag in flags)}
    named = values.get("-march") or values.get("-mcpu")
    if triple == NATIVE:
        triple, named = host_target(), named or NATIVE
    family = _family(triple, named)
    target, has = triple if triple in TARGET_NAMES else family.targets[0], set[str]()
    if named is not None:
        choice = _this_machine() if named == NATIVE else family.choose(named)
        if choice is None or choice[0] not in family.targets:
            flag = "-march" if values.get("-march") else "-mcpu"
            raise CompileError(f"{flag}={named} is not supported: the code needs {family.needs}")
        target, has = choice
    bits = None
    for flag in flags:
        if found := re.fullmatch(rf"-m{target}-vector-bits=([0-9]{{1,9}})", flag):
            bits = int(found[1])
        elif not re.fullmatch(rf"(arch|cpu|tune)=.+ | {family.without_effect}", flag[2:], re.X):
            raise CompileError(f"{flag} is not supported for {family.triple}")
    if "avx512" in family.targets:
        if any(f"-mno-{it[2:]}" in flags for it in _AVX512_FLAGS):
            target = "avx2"
        elif _AVX512_FLAGS.issubset(flags):
            target = "avx512"
        for flag in flags:
            has = has - {flag[5:]} if flag.startswith("-mno-") else has | {flag[2:]}
    tuning = (values.get("-mtune") or values.get("-mcpu") or named or "").partition("+")[0]
    spelled = family.triple if triple is None or triple in TARGET_NAMES else triple
    return Machine(target, spelled, features_among(target, has), tuning or None, bits)


def _this_machine() -> Choice:
    return host_target(), {it for target in EXTENSIONS for it in implied_features(target, NATIVE)}


def _family(triple: str | None, named: str | None) -> _Family:
    if triple is None:
        if implied := next((it for it in _FAMILIES if named and it.choose(named)), None):
            return implied
        triple = f"{os.uname().machine}-{os.uname().sysname.lower()}"
    for family in _FAMILIES:
        if triple in family.targets or re.fullmatch(family.triples, triple):
            return family
    known = ", ".join([*(it.triple for it in _FAMILIES), *TARGET_NAMES])
    raise CompileError(f"there is no target for {triple}; --target takes {known}")
