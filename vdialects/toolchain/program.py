"""Builds freestanding programs and runs them."""

from __future__ import annotations

import os
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vdialects.toolchain import startup
from vdialects.toolchain.bochs import run_in_bochs
from vdialects.toolchain.bochs_corrections import corrected_for_bochs
from vdialects.toolchain.platforms import Platform
from vdialects.toolchain.tools import execute, run_tool, scratch_folder

# What surrounds the code under test stays plain and scalar.
_C_OPTIONS = (
    "-O1",
    "-ffreestanding",
    "-fno-stack-protector",
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-math-errno",
)
_SCALAR = ("-fno-vectorize", "-fno-slp-vectorize")
"""Only clang needs these."""
_AS_TEXT = ("-S", "-fno-verbose-asm", "-fno-integrated-as")


@dataclass(frozen=True)
class Run:
    output: bytes
    failure: str | None
    """How the program ended, unless with status 0."""


@dataclass(frozen=True)
class Program:
    platform: Platform
    path: Path

    def run(self, runner: str, timeout: float = 60) -> Run:
        if self.platform.needs_bochs:
            done = run_in_bochs(self.path, timeout, extended=bool(self.platform.features))
        else:
            done = execute([*self.platform.command(runner), self.path], self.path.parent, timeout)
        status, said = done.returncode, done.stderr.decode(errors="replace").strip()
        ending = signal.strsignal(-status) if status < -1 else f"exit status {status}"
        return Run(done.stdout, f"{ending}{': ' if said else ''}{said}" if status else None)


def build(
    platform: Platform, sources: Mapping[str, str | bytes], folder: Path, *, hosted: bool = False
) -> Program:
    """Links `.s`, `.c` and `.o` files, given by name, in their order. One of them defines `main`.

    A `hosted` program is for this machine, and has its C library.
    """
    compiler, objects = platform.compiler(), list[str]()
    system = startup.HOSTED if hosted else platform.startup + startup.LIBRARY
    for name, contents in {"runtime.c": startup.PRELUDE + system, **sources}.items():
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        objects.append(f"./{name}" if name.endswith(".o") else f"./{name}.o")
        if name.endswith(".c"):
            options = (*_C_OPTIONS, *(_SCALAR if is_clang(compiler) else ()), *["-fPIE"] * hosted)
            if platform.needs_bochs:
                run_tool([*compiler, *options, *_AS_TEXT, f"./{name}", "-o", f"./{name}.s"], folder)
                name += ".s"
            else:
                run_tool([*compiler, *options, "-c", f"./{name}", "-o", objects[-1]], folder)
        if name.endswith(".s"):
            if platform.needs_bochs:
                (folder / name).write_text(corrected_for_bochs((folder / name).read_text()))
            run_tool([*platform.assembler(), f"./{name}", "-o", objects[-1]], folder)
    link = [platform.linker(), "-static", "--gc-sections", *objects, *_runtime(*compiler)]
    if hosted:
        link = [*compiler, "-Wl,--gc-sections", *objects, "-lm"]
    if not hosted and "lld" not in Path(link[0]).name:
        link.append("--no-relax")  # Nothing here sets RISC-V's global pointer.
    if platform.linker_script:
        (folder / "layout.ld").write_text(platform.linker_script)
        link.append("--script=layout.ld")
    run_tool([*link, "-o", "program"], folder)
    return Program(platform, folder.resolve() / "program")


@cache
def _runtime(*compiler: str) -> list[str]:
    """The library that divides `__int128` and computes on `long double`, if it is installed."""
    with scratch_folder() as folder:
        said = execute([*compiler, "-print-libgcc-file-name"], folder, 60).stdout
    path = Path(os.fsdecode(said.strip()))
    return [str(path)] if path.is_absolute() and path.is_file() else []


def is_clang(command: Sequence[str]) -> bool:
    return "clang" in Path(command[0]).name


def assemble(
    platform: Platform,
    assembly: str,
    flags: Sequence[str] = (),
    *,
    debug: bool = False,
) -> bytes:
    """The object file. `flags` are GNU's, and `debug` gives line tables to hand-written code."""
    with scratch_folder() as folder:
        (folder / "code.s").write_bytes(assembly.encode("utf-8", "surrogateescape"))
        assembler = [*platform.assembler(), *["-g"] * debug]
        if is_clang(assembler):  # It would name the temporary folder in the line tables.
            assembler.append(f"-fdebug-compilation-dir={os.getcwd()}")
            flags = [word for flag in flags for word in ("-Xassembler", flag)]
        run_tool([*assembler, *flags, "code.s", "-o", "code.o"], folder)
        return (folder / "code.o").read_bytes()
