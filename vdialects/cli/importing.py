"""Imports the 500 modules of a compilation with less work for each than Python's own finder."""

from __future__ import annotations

import marshal
import os
import struct
import sys
from _imp import _fix_co_filename  # pyright: ignore[reportAttributeAccessIssue]
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER
from types import CodeType

_PACKAGES = ("vdialects.", "xdsl.")
_HEADER = struct.Struct("<4sIII")
"""That of Python's bytecode files: its version, flags, and the time and size of the source."""


class _Loader(SourceFileLoader):
    """Anything but a bytecode file that is up to date is left to Python."""

    def __init__(self, name: str, path: str, cached: str, source: os.stat_result) -> None:
        super().__init__(name, path)
        stamps = int(source.st_mtime) & 0xFFFFFFFF, source.st_size & 0xFFFFFFFF
        self._cached, self._header = cached, _HEADER.pack(MAGIC_NUMBER, 0, *stamps)

    def get_code(self, fullname: str | None) -> CodeType | None:
        with suppress(OSError), open(self._cached, "rb", buffering=0) as file:
            if (data := file.read()).startswith(self._header):
                code = marshal.loads(memoryview(data)[_HEADER.size :])
                _fix_co_filename(code, self.path)  # It may have been compiled by another path.
                return code
        return super().get_code(self.name)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if not (path and name.startswith(_PACKAGES)):
            return None
        home, last = path[0] + os.sep, name.rpartition(".")[2]
        for folder, stem in ((home, last), (home + last + os.sep, "__init__")):
            try:
                source = os.stat(file := f"{folder}{stem}.py")
            except OSError:
                continue
            cached = f"{folder}__pycache__{os.sep}{stem}.{sys.implementation.cache_tag}.pyc"
            spec = ModuleSpec(name, _Loader(name, file, cached, source), origin=file)
            spec.has_location, spec.cached = True, cached
            spec.submodule_search_locations = None if folder is home else [home + last]
            return spec
        return None


def import_directly() -> None:
    if not (sys.flags.optimize or sys.pycache_prefix):
        sys.meta_path.insert(0, _Finder)
