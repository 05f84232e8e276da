"""The folders in which `#include` looks, in GCC's order."""

from __future__ import annotations

import os
from functools import cached_property
from typing import NamedTuple

from vdialects.frontend.c.options import COptions, Paths
from vdialects.frontend.c.preprocess.system import has_library, library_folders

_HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
COMPILER_HEADERS = os.path.join(_HOME, "include")
STAND_IN_HEADERS = os.path.join(_HOME, "libc")
"""For a target whose C library is not installed."""


class Folder(NamedTuple):
    path: str
    is_system: bool = False

    @property
    def built_in(self) -> bool:
        return self.path in (COMPILER_HEADERS, STAND_IN_HEADERS)


class Header(NamedTuple):
    path: str
    folder: Folder
    position: int | None
    """Of its folder in the search path, if it was found there."""


class SearchPath:
    def __init__(self, options: COptions) -> None:
        self._options = options
        self._found: dict[tuple[str, int], Header | None] = {}

    @cached_property
    def _standard(self) -> list[str]:
        options = self._options
        if not options.standard_includes:
            return []
        library = library_folders(options.dialect.triples, options.sysroot)
        return [COMPILER_HEADERS, *library, *[STAND_IN_HEADERS] * (not has_library(library))]

    @property
    def advice(self) -> str:
        """On a header that is missing."""
        lacks_library = STAND_IN_HEADERS in self._standard and self._options.dialect.triples
        more = ", or if it is the C library's, install that or give --sysroot"
        return "name its folder with -I" + (more if lacks_library else "")

    @cached_property
    def angled(self) -> list[Folder]:
        """A folder counts once, and a system folder keeps its place even if `-I` names it."""
        options = self._options
        system = self._unique([*options.system_dirs, *self._standard, *options.last_dirs])
        own = [path for it, path in self._unique(options.include_dirs).items() if it not in system]
        return [*map(Folder, own), *(Folder(path, True) for path in system.values())]

    @cached_property
    def quoted(self) -> list[Folder]:
        return [*map(Folder, self._unique(self._options.quote_dirs).values()), *self.angled]

    def _unique(self, paths: Paths) -> dict[object, str]:
        found: dict[object, str] = {}
        for path in (os.fspath(it) for it in paths):
            if path.startswith("="):
                path = (self._options.sysroot or "") + path[1:]
            if os.path.isdir(path or "."):
                found.setdefault(identity(path or "."), path)
        return found

    def position_of(self, header: Header) -> int:
        """Where `#include_next` goes on from, also in a file that was found beside another."""
        if header.position is not None:
            return header.position
        here = identity(os.path.dirname(header.path) or ".")
        own = (at for at, it in enumerate(self.quoted) if identity(it.path or ".") == here)
        return max(own, default=-1)

    def find(self, name: str, *, beside: Folder | None, after: int | None = None) -> Header | None:
        """A name in quotes is first looked for `beside` its file. `#include_next` has `after`."""
        if os.path.isabs(name):
            return Header(name, Folder(""), None) if os.path.isfile(name) else None
        if after is None and beside and os.path.isfile(path := os.path.join(beside.path, name)):
            return Header(path, beside, None)
        first = 0 if beside else len(self.quoted) - len(self.angled)
        if (key := (name, first if after is None else after + 1)) not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key]

    def _search(self, name: str, first: int) -> Header | None:
        for position, folder in enumerate(self.quoted[first:], first):
            if os.path.isfile(path := os.path.join(folder.path, name)):
                return Header(path, folder, position)
        return None


def identity(path: str) -> object:
    """The same for each name of a file."""
    try:
        status = os.stat(path)
    except OSError:
        return path
    return status.st_dev, status.st_ino
