"""Compares our reading of a C function with clang's scalar code, which shares no front end."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from vdialects.calling.signatures import Imported
from vdialects.checking.cases import Case
from vdialects.checking.checker import Failure, Subject
from vdialects.checking.comparison import Comparison
from vdialects.checking.padding import with_expected_padding
from vdialects.checking.stand_ins import replaced_functions, stand_ins_in_c
from vdialects.checking.watching import Watcher
from vdialects.compiling import c_options_of
from vdialects.frontend.c.library import prototypes
from vdialects.frontend.c.preprocess.predefined import as_directives, macros_of
from vdialects.toolchain.c_flags import header_flags, language_flags
from vdialects.toolchain.driver import Crash, Driver, Outcome
from vdialects.toolchain.platforms import HOST, PLATFORMS, Platform
from vdialects.toolchain.tools import ToolError, run_tool, scratch_folder

# Without optimization, no pragma, `restrict` or assumption has an effect.
_FLAGS = """-O0 -w -ffp-contract=off -fno-math-errno -fno-stack-protector -fno-pic
-ffunction-sections -fdata-sections -ftrivial-auto-var-init=zero -meabi gnu
-D_Thread_local= -D__thread=
-Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion
-Wno-incompatible-pointer-types -Wno-incompatible-function-pointer-types"""
_ROUNDING_PRAGMA = re.compile(
    r"^\s*#\s*pragma\s+(STDC\s+FP_CONTRACT|clang\s+fp\s+(contract|reassociate))\b.*", re.MULTILINE
)


class NoReference(Exception):
    """Says why clang's code cannot be had."""


def difference_from_clang(
    imported: Imported, source: bytes, subject: Subject, platform: Platform, watcher: Watcher
) -> Failure | None:
    """Raises `NoReference`."""
    if platform.needs_bochs:
        alike = (it for it in PLATFORMS.values() if it.triple == platform.triple)
        platform = next((it for it in alike if it.runs_on_host), platform)
    is_relaxed = subject.inputs.roles.is_relaxed
    cases = [case for case in subject.cases if not (is_relaxed and case.setup.is_tiny)]
    comparison = Comparison(is_relaxed, names=("with clang ", "vdc's scalar code"))
    try:
        outcomes = _outcomes(imported, source, cases, platform)
    except Crash as crash:
        raise NoReference(f"it did not return: {crash}") from None
    except ToolError as error:
        lacking = re.search(r"undefined (?:symbol: |reference to `)([\w.]+)", error.message)
        reason = f"it needs {lacking[1]}, which a test program lacks" if lacking else error.message
        raise NoReference(reason) from None
    for case, outcome in sorted(zip(cases, outcomes), key=lambda pair: pair[0].steps):
        padded = with_expected_padding(case, outcome, imported.file.variables)
        problem = comparison.difference(case, padded)
        if problem and not watcher[case].has_open_value:
            return Failure(case, problem)
    return None


def _outcomes(
    imported: Imported, source: bytes, cases: Sequence[Case], platform: Platform
) -> list[Outcome]:
    name = cases[0].call.function
    variables = {it.symbol for case in cases for it in case.call.buffers if it.symbol}
    with scratch_folder() as folder:
        assembly = _assembly(imported, source, name, platform, folder)
        for symbol in sorted({name, *variables}):
            # We number the static variables of a function, and clang does not.
            if symbol.endswith(".0"):
                assembly += f'.set "{symbol}", "{symbol.removesuffix(".0")}"\n'
            # A `.local` would keep a static variable of zeros to its file.
            assembly = re.sub(rf"(?m)^\s*\.local\s+{re.escape(symbol)}$", "", assembly)
            assembly += f'.globl "{symbol}"\n'
        (folder / "clang.s").write_text(assembly)
        clang = platform.clang()
        run_tool([*clang, "-c", "clang.s", "-o", "clang.o"], folder)
        sources = {
            "clang.o": (folder / "clang.o").read_bytes(),
            "stand_ins.c": stand_ins_in_c(imported),
            "support.c": files("vdialects.toolchain").joinpath("clang_support.c").read_text(),
        }
        driver = Driver(platform, sources, [case.call for case in cases], folder)
        return list(driver.outcomes(HOST if platform.runs_on_host else platform.machines()[0]))


def _assembly(
    imported: Imported, source: bytes, name: str, platform: Platform, folder: Path
) -> str:
    """Clang gets our macros and headers, so that each `#if` chooses the same code."""
    options = c_options_of(imported.options)
    clang = [*platform.clang(), *_FLAGS.split(), *language_flags(options)]
    clang += (f"-fno-builtin-{function}" for function in replaced_functions(imported))
    macros = as_directives(macros_of(options)) + as_directives(options.defines, options.undefines)
    # We know the library's functions without their header, and clang wants them declared.
    undeclared = prototypes().keys() & imported.file.undeclared
    known = (it for it in replaced_functions(imported) if it in undeclared)
    declared = "".join(f"{prototypes()[it].replace('@', it)};\n" for it in known)
    before = declared.replace("size_t", "__SIZE_TYPE__")
    (folder / "macros.h").write_text(macros + before, errors="surrogateescape")
    # The source may have come from a pipe. Its own folder must still come first for its headers.
    copy = folder / "source" / os.path.basename(imported.name)
    copy.parent.mkdir()
    copy.write_bytes(source)
    search = ["-iquote", os.path.dirname(os.path.abspath(imported.name))]
    search += header_flags(options, standard=True)
    reading = ("-E", "-undef", "-include", "macros.h", *search, "-x", "c", copy)
    text = _ROUNDING_PRAGMA.sub("", run_tool([*clang, *reading], folder))
    (folder / "source.i").write_text(f"{text}\nvoid *vd_keep = (void *){name};\n")
    assembly = run_tool([*clang, "-S", "source.i", "-o", "-"], folder)
    if re.search(r"\binline\b", text) and any(
        re.search(rf"\b{re.escape(it)}\b", assembly) and f"\n{it}:" not in assembly
        for it in re.findall(r"\binline\b[^(;]*?(\w+)\s*\(", text)
    ):
        # C gives a plain `inline` function no definition, and nothing is inlined here.
        return run_tool([*clang, "-fgnu89-inline", "-S", "source.i", "-o", "-"], folder)
    return assembly
