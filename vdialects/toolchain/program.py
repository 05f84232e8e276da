"""Builds freestanding programs and runs them."""

from __future__ import annotations

import signal
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vdialects.toolchain import startup
from vdialects.toolchain.bochs import run_in_bochs
from vdialects.toolchain.platforms import Platform
from vdialects.toolchain.tools import execute, find_tool, run_tool

# What surrounds the code under test stays plain and scalar.
_C_OPTIONS = ("-O1", "-ffreestanding", "-fno-stack-protector", "-ffp-contract=off")
_SCALAR = ("-fno-vectorize", "-fno-slp-vectorize", "-fno-strict-aliasing", "-fno-math-errno")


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
            done = run_in_bochs(self.path, timeout)
        else:
            done = execute([*self.platform.command(runner), self.path], self.path.parent, timeout)
        status, said = done.returncode, done.stderr.decode(errors="replace").strip()
        ending = signal.strsignal(-status) if status < -1 else f"exit status {status}"
        return Run(done.stdout, f"{ending}{': ' if said else ''}{said}" if status else None)


def build(platform: Platform, sources: Mapping[str, str], folder: Path) -> Program:
    """Links `.s` and `.c` sources, given by file name. One of them defines `main`."""
    clang = [find_tool("clang"), f"--target={platform.triple}", *platform.flags]
    link = [find_tool("ld.lld"), "-static", "-o", "program"]
    runtime = startup.PRELUDE + platform.startup + startup.LIBRARY
    for name, text in {"runtime.c": runtime, **sources}.items():
        (folder / name).write_text(text, encoding="utf-8")
        options = (*_C_OPTIONS, *_SCALAR) if name.endswith(".c") else ()
        run_tool([*clang, *options, "-c", f"./{name}", "-o", f"./{name}.o"], folder)
        link.append(f"./{name}.o")
    if platform.linker_script:
        (folder / "layout.ld").write_text(platform.linker_script)
        link.append("--script=layout.ld")
    run_tool(link, folder)
    return Program(platform, folder.resolve() / "program")
