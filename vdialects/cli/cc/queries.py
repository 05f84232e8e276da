"""Answers what build systems ask a compiler about itself."""

from __future__ import annotations

import os
from collections.abc import Iterator

from vdialects.cli.cc.machines import Machine
from vdialects.compiling import Options, c_options_of
from vdialects.frontend.c.preprocess.predefined import GCC_VERSION
from vdialects.frontend.c.preprocess.search import COMPILER_HEADERS, SearchPath
from vdialects.frontend.c.preprocess.system import installed_root
from vdialects.toolchain.linking import Toolchain

HELP = """\
usage: vdcc [FLAG]... FILE...

Compiles C, MLIR and assembly, and links, with the command line of GCC and clang.

  -c, -S, -E             stop at an object file, at assembly, or after the preprocessor
  -o OUT                 the output (default: a.out, or named after FILE)
  -I DIR, -D NAME[=VALUE], -U NAME, -include FILE, -isystem DIR, -std=NAME
  -MD, -MMD, -MF FILE    also write a rule for Make
  -march=, -mcpu=        the processor, or native (default: this architecture's least)
  --target=TRIPLE        build for another architecture; so does the name TRIPLE-vdcc
  --sysroot=DIR          where its headers and libraries are
  -O0, -O1, -Og          keep loops scalar; -Os is for size
  -ffast-math, -ffp-contract=fast, -fwrapv, -funsigned-char, -fshort-enums
  --remarks              say what became of each loop, and why
  -shared, -static, -l NAME, -L DIR, -Wl,FLAG
  -v                     show where headers are looked for, and the linker's command

A flag that would change the program's meaning is obeyed or refused. The manual's page on vdcc
lists them all."""


def answer(query: str, machine: Machine, options: Options, toolchain: Toolchain) -> str:
    match query:
        case "--version":
            return _version()
        case "-dumpversion" | "-dumpfullversion":
            return GCC_VERSION
        case "-dumpmachine":
            return machine.triple
        case "-print-sysroot":
            triples, path = c_options_of(options).dialect.triples, os.environ.get("PATH", "")
            return (options.sysroot or installed_root(triples, path) or "").rstrip("/")
        case "-print-multiarch":
            return c_options_of(options).dialect.triples[0]
        case "-print-file-name=include":
            return COMPILER_HEADERS
        case _:
            return toolchain.ask(query)


def description(machine: Machine, options: Options, *, with_folders: bool) -> Iterator[str]:
    """What `-v` shows, in the words that configure scripts and CMake look for."""
    yield f"{_version()} (gcc version {GCC_VERSION} compatibility)"
    yield f"Target: {machine.triple}"
    yield f"Instructions: {' '.join([machine.target, *machine.features])}"
    if with_folders:
        search = SearchPath(c_options_of(options))
        yield '#include "..." search starts here:'
        yield from (f" {it.path}" for it in search.quoted if it not in search.angled)
        yield "#include <...> search starts here:"
        yield from (f" {it.path}" for it in search.angled)
        yield "End of search list."


def _version() -> str:
    from importlib.metadata import version

    return f"vdcc {version('vdialects')}"
