"""Flags with which clang or GCC reads a file as we do."""

from __future__ import annotations

import os

from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.preprocess.search import SearchPath


def language_flags(options: COptions) -> list[str]:
    return [
        f"-std={options.std}",
        "-fsigned-char" if options.dialect.signed_char else "-funsigned-char",
        "-fshort-enums" if options.short_enums else "-fno-short-enums",
        *["-fwrapv"] * options.wrapv,
        *["-fgnu89-inline"] * options.gnu89_inline,
        *["-fcx-limited-range"] * (options.cx_limited_range or options.fast_math),
    ]


def header_flags(options: COptions, *, standard: bool) -> list[str]:
    """With `standard`, our headers and the C library that we found take the place of its own."""
    search = SearchPath(options if standard else options._replace(standard_includes=False))
    flags = ["-nostdinc"] * standard
    for folder in search.quoted:
        flag = "-isystem" if folder.is_system else "-I" if folder in search.angled else "-iquote"
        flags += (flag, os.path.abspath(folder.path))
    for path in options.forced_includes:
        flags += ("-include", os.path.abspath(path) if os.path.exists(path) else os.fspath(path))
    return flags
