"""For each target: how clang builds for it, and what runs the result."""

from __future__ import annotations

import platform
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vdialects.toolchain import startup
from vdialects.toolchain.tools import MissingTool, find_tool


@dataclass(frozen=True)
class Platform:
    triple: str
    flags: tuple[str, ...]
    startup: str
    runners: Mapping[str, tuple[str, ...]]
    """For each machine to try, the command before the program's name. Empty: run it natively."""
    pointer_bits: int = 64
    linker_script: str | None = None
    host_feature: str | None = None
    """What /proc/cpuinfo must list to run natively."""
    has_emulator: bool = False
    """Whether Bochs stands in on a machine without that feature."""
    flushes_denormals: bool = False
    """Whether its vector unit does."""

    def command(self, runner: str) -> list[str]:
        if prefix := self.runners[runner]:
            return [find_tool(prefix[0]), *prefix[1:]]
        if self.needs_bochs:
            return [find_tool("bochs")]
        if not self._runs_on_host:
            raise MissingTool(f"this is no Linux machine with {self.host_feature}")
        return []

    @property
    def _runs_on_host(self) -> bool:
        is_linux = platform.system() == "Linux"
        return is_linux and self.host_feature in Path("/proc/cpuinfo").read_text().split()

    @property
    def needs_bochs(self) -> bool:
        return self.has_emulator and not self._runs_on_host

    def require_tools(self) -> None:
        """Raises `MissingTool` unless programs can be built and run."""
        find_tool("clang")
        find_tool("ld.lld")
        for runner in self.runners:
            self.command(runner)


def _sve(bits: int) -> tuple[str, ...]:
    return "qemu-aarch64", "-cpu", f"max,sve-default-vector-length={bits // 8}"


def _rvv(bits: int, more: str = "") -> tuple[str, ...]:
    """Agnostic lanes become ones, so code that relies on their keeping a value fails."""
    cpu = f"rv64,v=true,elen=64,vlen={bits},rvv_ta_all_1s=true,rvv_ma_all_1s=true{more}"
    return "qemu-riscv64", "-cpu", cpu


_CORTEX_M55 = (
    *("qemu-system-arm", "-M", "mps3-an547", "-display", "none", "-nic", "none"),
    *("-semihosting", "-kernel"),
)

PLATFORMS = {
    "sve": Platform(
        "aarch64-linux-gnu",
        ("-march=armv8.4-a+sve",),
        startup.LINUX_ARM64,
        {f"{bits} bits": _sve(bits) for bits in (128, 256, 512, 2048)},
    ),
    "rvv": Platform(
        "riscv64-linux-gnu",
        ("-march=rv64gcv", "-mno-relax"),
        startup.LINUX_RISCV,
        {f"{bits} bits": _rvv(bits) for bits in (128, 256, 1024)}
        | {"128 bits with a short second-to-last vl": _rvv(128, ",rvv_vl_half_avl=true")},
    ),
    "mve": Platform(
        "thumbv8.1m.main-none-eabihf",
        ("-mcpu=cortex-m55", "-mfloat-abi=hard"),
        startup.CORTEX_M,
        {"128 bits": _CORTEX_M55},
        pointer_bits=32,
        linker_script=startup.CORTEX_M_LAYOUT,
        flushes_denormals=True,
    ),
    "avx512": Platform(
        "x86_64-linux-gnu",
        ("-march=x86-64-v4",),
        startup.LINUX_X86,
        {"512 bits": ()},
        host_feature="avx512vl",
        has_emulator=True,
    ),
    "avx2": Platform(
        "x86_64-linux-gnu",
        ("-march=x86-64-v3",),
        startup.LINUX_X86,
        {"256 bits": ()},
        host_feature="avx2",
        has_emulator=True,
    ),
}
