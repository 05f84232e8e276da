"""For each target: which programs build for it, and what runs the result."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from vdialects.toolchain import startup
from vdialects.toolchain.tools import MissingTool, find_any, find_tool, version_of
from vdialects.transforms.target.extensions import implied_features
from vdialects.transforms.target.host import host_supports
from vdialects.transforms.target.registry import NATIVE, ancestor_of

HOST = "this processor"
"""The name of a runner that is no emulator."""


@dataclass(frozen=True)
class Model:
    """The core whose cycles llvm-mca counts."""

    cpu: str
    runner: str
    repairs: tuple[tuple[str, str], ...] = ()
    """What to put in place of instructions that it gets wrong."""


@dataclass(frozen=True)
class Platform:
    target: str
    triple: str
    flags: tuple[str, ...]
    """For clang and GCC."""
    gnu_prefixes: tuple[str, ...]
    startup: str
    runners: Mapping[str, tuple[str, ...]]
    """For each machine to try, the command before the program's name. Empty: run it natively."""
    other_runners: Mapping[str, tuple[str, ...]] | None = None
    """Those that run only if they are asked for."""
    oldest_qemu: tuple[int, str] = (0, "")
    """Its major version, and what is wrong with the ones before."""
    model: Model | None = None
    pointer_bits: int = 64
    linker_script: str | None = None
    host_feature: str | None = None
    """What /proc/cpuinfo must list to run natively, where there is no QEMU to stand in."""
    has_emulator: bool = False
    """Whether Bochs stands in on a machine without that feature."""
    features: tuple[str, ...] = ()
    """The extensions that the code uses."""

    def gnu_names(self, tool: str) -> list[str]:
        is_native = platform.system() == "Linux" and self.triple.startswith(platform.machine())
        return [*[tool] * is_native, *(prefix + tool for prefix in self.gnu_prefixes)]

    def clang(self) -> list[str]:
        joint = "_" if self.triple.startswith("riscv") else "+"
        extensions = "".join(joint + name for name in self.features)
        flags = [flag + extensions * flag.startswith("-march=") for flag in self.flags]
        if self.triple.startswith("x86"):
            flags = [*self.flags, *(f"-m{name}" for name in self.features)]
        return [find_tool("clang"), f"--target={self.triple}", *flags]

    def assembler(self) -> list[str]:
        """The command before `FILE.s -o FILE.o`."""
        try:
            return [*self.clang(), "-c"]
        except MissingTool:
            return [self._gnu_for_clang("as")]

    def compiler(self) -> list[str]:
        try:
            return self.clang()
        except MissingTool:
            return [self._gnu_for_clang("gcc"), *self.flags]

    def _gnu_for_clang(self, tool: str) -> str:
        return find_any("clang", *self.gnu_names(tool))

    def linker(self) -> str:
        return find_any("ld.lld", *self.gnu_names("ld"))

    def command(self, runner: str) -> list[str]:
        if prefix := {HOST: (), **self.runners, **(self.other_runners or {})}[runner]:
            return [self._qemu(prefix[0]), *prefix[1:]]
        if self.runs_on_host:
            return []
        needed = self.instructions if self.features else self.host_feature or self.target
        lack = f"this is no Linux machine with {needed}"
        with suppress(MissingTool):
            if self.needs_bochs:
                return [find_tool("bochs")]
        raise MissingTool(lack + ", and bochs is not installed" * self.has_emulator)

    def _qemu(self, name: str) -> str:
        try:
            path = find_tool(name)
        except MissingTool:
            path = find_any(name, f"{name}-static")
        oldest, reason = self.oldest_qemu
        if oldest and (version := version_of(path)) and version[0] < oldest:
            found = ".".join(map(str, version))
            raise MissingTool(
                f"{name} {found} is too old: {reason}; install QEMU {oldest} or later"
            )
        return path

    def machines(self) -> list[str]:
        """The runners that work here: at least one, or else `MissingTool`."""
        try:
            self.command(next(iter(self.runners)))
        except MissingTool:
            if self.runs_on_host:
                return [HOST]
            raise
        return list(self.runners)

    def describe(self, runner: str) -> str:
        if runner == HOST or not (command := self.command(runner)):
            return "natively"
        return f"under {'Bochs' if len(command) == 1 else 'QEMU'}"

    @property
    def runs_on_host(self) -> bool:
        lacks = self.features and {*self.features} - {*implied_features(self.target, NATIVE)}
        return host_supports(self.target) and not lacks

    @property
    def instructions(self) -> str:
        return "+".join((self.target, *self.features))

    @property
    def needs_bochs(self) -> bool:
        return self.has_emulator and not self.runs_on_host

    def require_any_tools(self) -> None:
        """Raises `MissingTool` unless programs can be built and run somehow."""
        for find in (self.assembler, self.compiler, self.linker, self.machines):
            find()

    def require_tools(self) -> None:
        """Raises `MissingTool` unless programs can be built with LLVM and run on every runner."""
        find_tool("clang")
        find_tool("ld.lld")
        for runner in self.runners:
            self.command(runner)


def platform_of(target: str, features: Iterable[str] = ()) -> Platform:
    """A target that was made from one of ours is built and run like that one."""
    if (target := ancestor_of(target)) not in PLATFORMS:
        raise MissingTool(f"vdc knows no tools for the target '{target}'")
    return replace(PLATFORMS[target], features=tuple(sorted({*features})))


def _sve(bits: int) -> tuple[str, ...]:
    return "qemu-aarch64", "-cpu", f"max,sve-default-vector-length={bits // 8}"


def _rvv(bits: int, more: str = "") -> tuple[str, ...]:
    """Agnostic lanes become ones, so code that relies on their keeping a value fails."""
    cpu = f"rv64,v=true,elen=64,vlen={bits},rvv_ta_all_1s=true,rvv_ma_all_1s=true{more}"
    cpu += ",zba=true,zbb=true,zfhmin=true,zvfh=true,zvbb=true"
    cpu += ",zfbfmin=true,zvfbfmin=true,zvfbfwma=true"
    return "qemu-riscv64", "-cpu", cpu


_CORTEX_M55 = (
    *("qemu-system-arm", "-M", "mps3-an547", "-display", "none", "-nic", "none"),
    *("-semihosting", "-kernel"),
)

_AARCH64_PREFIXES = ("aarch64-linux-gnu-", "aarch64-none-linux-gnu-", "aarch64-none-elf-")
_SEPARATE_UPDATES = (
    (r"^(st.*\[(\w+)\]), (#-?\d+|x\d+)$", r"\1\nadd \2, \2, \3"),
    (r"^(st.*\[(\w+), (#-?\d+)\])!$", r"\1\nadd \2, \2, \3"),
)
"""llvm-mca makes a store's address update wait for the stored value, which the core does not."""
_LOOP_INSTRUCTIONS = (
    (r"^le(tp)? .*", ""),
    (r"^(?:[dw]ls(?:tp)?\b|nop\.w|lctp(\w*)|vmrs(\w*) APSR).*", r"add\1\2.w r12, r12, #0"),
)
"""llvm-mca has no timing for these. A loop's end is free, and the others take a cycle."""

PLATFORMS = {
    "sve": Platform(
        "sve",
        "aarch64-linux-gnu",
        ("-march=armv8.4-a+sve",),
        _AARCH64_PREFIXES,
        startup.LINUX_ARM64,
        {f"{bits} bits": _sve(bits) for bits in (128, 256, 512, 2048)},
        {"1024 bits": _sve(1024)},
        model=Model("neoverse-v1", "256 bits", _SEPARATE_UPDATES),
    ),
    "neon": Platform(
        "neon",
        "aarch64-linux-gnu",
        ("-march=armv8-a",),
        _AARCH64_PREFIXES,
        startup.LINUX_ARM64,
        {"128 bits": ("qemu-aarch64", "-cpu", "max,sve=off,sme=off")},
        model=Model("neoverse-n1", "128 bits", _SEPARATE_UPDATES),
    ),
    "rvv": Platform(
        "rvv",
        "riscv64-linux-gnu",
        ("-march=rv64gcv", "-mabi=lp64d", "-mno-relax"),
        ("riscv64-linux-gnu-", "riscv64-unknown-linux-gnu-", "riscv64-unknown-elf-"),
        startup.LINUX_RISCV,
        {f"{bits} bits": _rvv(bits) for bits in (128, 256, 1024)}
        | {"128 bits with a short second-to-last vl": _rvv(128, ",rvv_vl_half_avl=true")},
        {"512 bits": _rvv(512)},
        (10, "earlier ones abort on RVV's float-to-integer conversions, or lack options in use"),
        Model("spacemit-x60", "256 bits"),
    ),
    "mve": Platform(
        "mve",
        "thumbv8.1m.main-none-eabihf",
        ("-mcpu=cortex-m55", "-mfloat-abi=hard"),
        ("arm-none-eabi-",),
        startup.CORTEX_M,
        {"128 bits": _CORTEX_M55},
        oldest_qemu=(7, "it may lack the Cortex-M55's vector unit"),
        model=Model("cortex-m55", "128 bits", _LOOP_INSTRUCTIONS),
        pointer_bits=32,
        linker_script=startup.CORTEX_M_LAYOUT,
    ),
    "avx512": Platform(
        "avx512",
        "x86_64-linux-gnu",
        ("-march=x86-64-v4",),
        ("x86_64-linux-gnu-",),
        startup.LINUX_X86,
        {"512 bits": ()},
        host_feature="avx512vl",
        has_emulator=True,
    ),
    "avx2": Platform(
        "avx2",
        "x86_64-linux-gnu",
        ("-march=x86-64-v3",),
        ("x86_64-linux-gnu-",),
        startup.LINUX_X86,
        {"256 bits": ()},
        host_feature="avx2",
        has_emulator=True,
    ),
}
