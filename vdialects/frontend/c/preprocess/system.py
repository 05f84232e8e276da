"""Where this machine keeps the headers of a target's C library."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import cache

from vdialects.diagnostics import CompileError

_BESIDE_THE_TOOLS = ("{}/libc", "{}/sysroot", "{}/sys-root", "sysroot", "{}", "lib/{}")
"""The roots that the common toolchains have next to their `bin`, for a triple."""
_SECONDS_TO_ANSWER = 20


def library_folders(triples: tuple[str, ...], sysroot: str | None) -> list[str]:
    """In the order of the search. `triples` are the names that a toolchain may have."""
    if sysroot is not None and not os.path.isdir(sysroot):
        raise CompileError(f"the sysroot {sysroot} is no folder")
    root = sysroot or installed_root(triples, os.environ.get("PATH", ""))
    return [] if root is None else _folders_under(root, triples)


def _is_native(triples: tuple[str, ...]) -> bool:
    return sys.platform == "linux" and f"{os.uname().machine}-linux-gnu" in triples


def has_library(folders: list[str]) -> bool:
    return any(os.path.isfile(os.path.join(folder, "stdio.h")) for folder in folders)


@cache
def installed_root(triples: tuple[str, ...], path: str) -> str | None:
    """The sysroot of the toolchain that is first on this PATH, or the system's own."""
    holding = (it for it in _roots(triples, path) if has_library(_folders_under(it, triples)))
    return next(holding, None)


def _roots(triples: tuple[str, ...], path: str) -> Iterator[str]:
    names = [(it, f"{it}-gcc") for it in triples]
    if _is_native(triples):
        yield "/"
        names.append((triples[0], "gcc"))
    for folder in filter(None, path.split(os.pathsep)):
        for triple, name in names:
            if os.access(compiler := os.path.join(folder, name), os.X_OK):
                # Starting it would add much to a small compilation, so that is the last resort.
                prefix = os.path.dirname(os.path.dirname(os.path.realpath(compiler)))
                yield from (os.path.join(prefix, it.format(triple)) for it in _BESIDE_THE_TOOLS)
                yield from _reported_root(compiler)
    for triple in triples:
        yield from (f"/usr/{triple}", f"/usr/lib/{triple}")
        if os.path.isdir(f"/usr/include/{triple}/bits"):  # Debian's multiarch
            yield "/"


def _reported_root(compiler: str) -> list[str]:
    import subprocess

    try:
        said = subprocess.run(
            [compiler, "-print-sysroot"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS_TO_ANSWER,
        )
    except (OSError, subprocess.TimeoutExpired):
        return []
    # A distribution's cross compiler says `/`, where the headers are this machine's.
    root = os.fsdecode(said.stdout).strip()
    return [root] if root.strip("/") and said.returncode == 0 else []


def _folders_under(root: str, triples: tuple[str, ...]) -> list[str]:
    within = ["usr/local/include", *(f"usr/include/{it}" for it in triples), "usr/include"]
    folders = (os.path.join(root, it) for it in (*within, "include"))
    return [folder for folder in folders if os.path.isdir(folder)]
