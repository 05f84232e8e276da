"""`vdc doctor`."""

from __future__ import annotations

import importlib.metadata
import platform as host
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from vdialects import api
from vdialects.cli import options
from vdialects.cli.files import write_output
from vdialects.cli.messages import printable
from vdialects.toolchain.platforms import HOST, PLATFORMS, Platform, platform_of
from vdialects.toolchain.tools import MissingTool, find_tool, version_of
from vdialects.transforms.target.registry import load_target

DETAILS = """\
compile, explain, and run and check on the interpreter need no other program. With
--target, the status is 1 if anything for those targets is missing."""
EXAMPLES = """\
vdc doctor
vdc doctor --target rvv"""

_INSTALLERS = {
    "debian": (
        "sudo apt-get install",
        {"mlir": "mlir-22-tools", "bochs": "bochs bochs-term bochsbios vgabios"},
    ),
    "fedora": ("sudo dnf install", {}),
    "arch": ("sudo pacman -S", {"mlir": "", "bochs": ""}),
    "macos": (
        "brew install",
        {"clang": "llvm", "mlir": "llvm", "qemu-system-arm": "qemu", "qemu-user": ""},
    ),
}
"""For each system: its command, and the packages that it names differently or lacks."""
_DEBIAN_12 = {"clang": "clang-22", "lld": "lld-22", "llvm": "llvm-22"}
"""Its unversioned LLVM is too old, and its QEMU is new enough only in the backports."""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_target(parser, "only this target; may be repeated", action="append")


def run(arguments: Namespace) -> int:
    names = [load_target(name).name for name in arguments.target or ()] or api.TARGET_NAMES
    versions = (f"{it} {importlib.metadata.version(it)}" for it in ("vdialects", "xdsl", "numpy"))
    native = [name for name, platform in PLATFORMS.items() if platform.runs_on_host]
    lines = [f"{', '.join(versions)}, Python {host.python_version()}"]
    lines.append(f"This processor runs {' and '.join(native) or 'none of the targets'}.")
    missing: list[str] = []

    def report(purpose: str, package: str, find: Callable[[], str]) -> None:
        try:
            lines.append(f"  ok       {purpose:<22}{find()}")
        except MissingTool as lack:
            lines.append(f"  MISSING  {purpose:<22}{lack.message}")
            missing.append(package)

    for name in names:
        lines += ("", name)
        for need in _needs(platform_of(name)):
            report(*need)
    is_complete = not missing
    lines += ("", "any target")
    for tool in ("mlir-opt", "mlir-translate"):
        report("bench on MLIR", "mlir", lambda tool=tool: _shown(find_tool(tool)))
    lines += ("", *_advice(list(dict.fromkeys(filter(None, missing)))))
    write_output("-", "".join(f"{printable(line)}\n" for line in lines))
    return 0 if is_complete or not arguments.target else 1


def _needs(platform: Platform) -> Iterator[tuple[str, str, Callable[[], str]]]:
    def machine() -> str:
        command = platform.command(platform.machines()[0])
        return _shown(command[0]) if command else HOST

    def timer() -> str:
        if platform.model:
            return f"{_shown(find_tool('llvm-mca'))}, as {platform.model.cpu}"
        if not platform.runs_on_host:
            raise MissingTool(f"this processor lacks {platform.target}")
        return HOST

    prefix = next(iter(platform.runners.values()))
    emulator = "bochs" if not prefix else prefix[0] if "system" in prefix[0] else "qemu-user"
    yield "assemble (-c)", "clang", lambda: _shown(platform.assembler()[0])
    yield "build (run, check)", "clang", lambda: _shown(platform.compiler()[0])
    yield "link (run, check)", "lld", lambda: _shown(platform.linker())
    yield "execute (run, check)", emulator, machine
    yield "compare (bench)", "clang", lambda: _shown(find_tool("clang"))
    yield "time (bench)", "llvm" if platform.model else "", timer


def _shown(path: str) -> str:
    return f"{path} {'.'.join(map(str, version_of(path)))}".rstrip()


def _advice(packages: list[str]) -> Iterator[str]:
    if not packages:
        yield "There is nothing more to install."
        return
    release = "ID=macos" if host.system() == "Darwin" else ""
    with suppress(OSError):
        release = Path("/etc/os-release").read_text(errors="replace")
    family = " ".join(re.findall(r"^ID(?:_LIKE)?=(.*)", release, re.MULTILINE))
    known = [name for name in _INSTALLERS if re.search(rf"\b{name}\b", family)]
    yield "To install the rest:" if known else "To install the rest, on Debian or Ubuntu:"
    command, renamed = _INSTALLERS[known[0] if known else "debian"]
    emulators: list[str] = []
    if "VERSION_CODENAME=bookworm" in release:
        renamed, emulators = renamed | _DEBIAN_12, [it for it in packages if "qemu" in it]
    if wanted := [renamed.get(it, it) for it in packages if it not in emulators]:
        yield f"  {command} {' '.join(dict.fromkeys(filter(None, wanted)))}"
    if emulators:
        yield f"  {command} -t bookworm-backports {' '.join(emulators)}"
        yield "  (with bookworm-backports among apt's sources)"
