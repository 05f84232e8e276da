"""Reads a source and takes it through the stages. `api` names what is public of this."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import StringIO
from typing import TYPE_CHECKING, Literal

from xdsl.dialects.builtin import ModuleOp
from xdsl.printer import Printer

from vdialects.diagnostics import (
    CompileError,
    CompileWarning,
    Remark,
    collect_remarks,
    suggestion,
)
from vdialects.frontend.c.source_file import SourceFile
from vdialects.jobs.stages import ProgressHook, StageRunner
from vdialects.transforms.passes import target_of
from vdialects.transforms.pipeline import STAGE_NAMES, Compile
from vdialects.transforms.target.features import all_features, with_features
from vdialects.transforms.target.registry import load_target

if TYPE_CHECKING:
    from vdialects.frontend.c.options import COptions

LAST_GENERIC_STAGE = "select-banks"
"""The last stage whose IR the interpreter can run."""


_C = (".c", ".h", ".i")
_OTHER_LANGUAGES = (".cc", ".cpp", ".cxx", ".hpp", ".ll", ".s", ".o")


_RECURSION_LIMIT = 20_000
"""Room for a chain of a thousand `else if`, which nests that deep."""


@dataclass(frozen=True)
class Options:
    """The flags of `vdc compile`."""

    target: str
    fp_contract: bool = False
    reassociate: bool = False
    fast_math: bool = False
    vectorize: Literal["auto", "always", "never"] = "auto"
    optimize: Literal["speed", "size"] = "speed"
    stop_after: str | None = None
    """One of `STAGE_NAMES`. The result then has a module and no assembly."""
    function: str | None = None
    """Keeps only this function and what it refers to."""
    include_dirs: Sequence[str] = ()
    defines: Sequence[str] = ()
    """C macros, as "NAME" or "NAME=VALUE"."""
    short_enums: bool = False
    keep_denormals: bool = False
    """Overrides `flush_denormals`, also where `fast_math` implies it."""
    debug: bool = False
    """Adds line tables to the assembly."""
    function_sections: bool = False
    data_sections: bool = False
    explain: bool = False
    """Gives the remark of each loop a `decision`, with every plan that was weighed."""
    trapping_math: bool = False
    """Float ops raise exceptions only where the source would."""
    cpu: str | None = None
    """The core whose extensions the code may use, and whose costs decide between plans and
    schedules. "native" is this machine's."""
    vector_bits: int | None = None
    """Makes code that works at this vector length only."""
    features: Sequence[str] = ()
    """More extensions that the code may use, such as "sve2"."""
    flush_denormals: bool = False
    """Lets a vector unit that flushes denormals to zero do so. `fast_math` implies it."""

    cx_limited_range: bool = False
    """C's complex `*` and `/` use the textbook formulas. `fast_math` implies it."""
    jobs: int | None = 1
    """The most processes to fork for a large module. None: one to a core, or as Make allows."""

    language: Literal["c", "mlir"] | None = None
    """By default the source's name tells."""
    undefines: Sequence[str] = ()
    """Predefined macros to remove, before `defines` are made."""
    quote_dirs: Sequence[str] = ()
    """Searched before `include_dirs`, and only for `#include "..."`."""
    system_dirs: Sequence[str] = ()
    """Searched after `include_dirs`, for system headers."""
    last_dirs: Sequence[str] = ()
    """Searched after the C library's folders."""
    forced_includes: Sequence[str] = ()
    """Read before the source."""
    sysroot: str | None = None
    """The folder that the target's C library is under, if not the installed one."""
    standard_includes: bool = True
    """Whether the compiler's headers and the C library's are searched."""
    std: str = "gnu11"
    signed_char: bool | None = None
    """Of plain `char`, if not the target's."""
    wrapv: bool = False
    """C's signed arithmetic wraps."""
    strict_aliasing: bool = False
    """Accesses of different C types never overlap, as far as the standard says so."""
    no_builtins: Sequence[str] = ()
    """Library functions that stay calls, or "*" for all."""
    gnu89_inline: bool = False
    permissive: bool = False
    """What only C89 allows, such as calling an undeclared function, is a warning."""
    math_errno: bool | None = None
    """Whether math functions must set `errno`. By default, only if the file reads it."""
    rounding_math: bool = False
    """As `#pragma STDC FENV_ACCESS ON` for the whole file."""
    visibility: Literal["default", "protected", "hidden", "internal"] = "default"
    """Of the C definitions that name none."""
    common: bool = False
    """C variables without an initializer may be defined in several files."""
    pic: bool = False
    """Thread-local variables work in a library of any size that `dlopen` loads."""
    interposable: bool = False
    """Another library may replace an exported C function, which is therefore not inlined."""
    tune: str | None = None
    """The core whose costs decide, if not that of `cpu`. It allows no extension."""

    @property
    def may_flush(self) -> bool:
        """What `flush_denormals`, `fast_math` and `keep_denormals` come to together."""
        return (self.flush_denormals or self.fast_math) and not self.keep_denormals


@dataclass(frozen=True)
class Result:
    module: ModuleOp
    assembly: str | None
    remarks: tuple[Remark, ...]
    includes: tuple[str, ...] = ()
    """The headers that the source included, without the built-in ones and the system's."""
    system_includes: tuple[str, ...] = ()
    warnings: tuple[CompileWarning, ...] = ()


class InternalError(Exception):
    """The compiler failed through a fault of its own. `__cause__` says how."""

    def __init__(self, stage: str, problem: str) -> None:
        super().__init__(f"internal error in the stage '{stage}': {problem}")
        self.stage = stage
        self.options: Options | None = None
        self.pass_spec: str | None = None
        """If a pass failed: its name and options, as `xdsl-opt -p` takes them."""


StageHook = Callable[[str, ModuleOp], None]


def read_source(source: bytes | str, name: str, options: Options) -> ModuleOp:
    """Reads C if `name` ends in `.c`, `.h` or `.i`, and otherwise MLIR.

    `name` appears in errors and remarks, and `#include "..."` starts from its folder.
    """
    return read_file(source, name, options).module


def read_file(source: bytes | str, name: str, options: Options) -> SourceFile:
    """`read_source`, with what else the front end learned."""
    with stage("read"):
        if options.language == "c" or (not options.language and name.lower().endswith(_C)):
            return _read_c(source.encode() if isinstance(source, str) else source, name, options)
        if not options.language and name.lower().endswith(_OTHER_LANGUAGES):
            raise CompileError(f"{name} is neither C (.c) nor MLIR (.mlir)")
        from vdialects.frontend.mlir import read_mlir

        module = read_mlir(source, name)
        if options.function is not None:
            from vdialects.frontend.mlir.selection import keep_only

            keep_only(module, options.function, name)
        return SourceFile(module)


def compile_source(
    source: bytes | str,
    name: str,
    options: Options,
    after_stage: StageHook | None = None,
    *,
    progress: ProgressHook | None = None,
) -> Result:
    """Raises `CompileError` for bad input. `after_stage` sees each stage's name and its IR.

    `progress` is often told in a few words what is being done.
    """
    file = read_file(source, name, options)
    result = compile_module(file.module, options, after_stage, progress=progress)
    return replace(
        result, includes=file.includes, system_includes=file.system_includes, warnings=file.warnings
    )


def compile_module(
    module: ModuleOp,
    options: Options,
    after_stage: StageHook | None = None,
    *,
    progress: ProgressHook | None = None,
) -> Result:
    """Compiles a verified module, which it changes in place."""
    for option, allowed in (
        ("stop_after", (None, *STAGE_NAMES)),
        ("vectorize", ("auto", "always", "never")),
        ("optimize", ("speed", "size")),
    ):
        if (value := getattr(options, option)) not in allowed:
            hint = suggestion(str(value), filter(None, allowed))
            raise ValueError(f"{option} must be one of {allowed}{hint}")
    if options.jobs is not None and options.jobs < 1:
        raise ValueError("jobs must be at least 1, or None")
    pipeline = Compile(
        fp_contract=options.fp_contract,
        reassociate=options.reassociate,
        fast_math=options.fast_math,
        flush_denormals=options.flush_denormals,
        keep_denormals=options.keep_denormals,
        trapping_math=options.trapping_math,
        vectorize=options.vectorize,
        optimize=options.optimize,
    )
    needs_every_stage = after_stage is not None or options.stop_after or _verifies()
    stages = pipeline.run_stages(
        module,
        target_of(
            module, options.target, options.cpu, options.vector_bits, options.features, options.tune
        ),
        StageRunner(pipeline, 1 if needs_every_stage else options.jobs, progress),
    )
    with collect_remarks(options.explain) as remarks:
        for name in STAGE_NAMES:
            try:
                with stage(name):
                    next(stages)
                    _verify_if_asked(name, module)
            except InternalError as error:
                error.options, error.pass_spec = options, str(pipeline.stage(name).spec())
                raise
            if after_stage is not None:
                after_stage(name, module)
            if name == options.stop_after:
                return Result(module, None, tuple(remarks))
        with stage("emit"):
            from vdialects.transforms.machine.emit.emit import AssemblyOutput, emit_assembly

            output = AssemblyOutput(options.debug, options.function_sections, options.data_sections)
            return Result(module, emit_assembly(module, output), tuple(remarks))


def copy_module(module: ModuleOp) -> ModuleOp:
    """A clone, however deeply the module nests."""
    with stage("copy"):
        return module.clone()


def verify_module(module: ModuleOp) -> None:
    """Raises a located `CompileError` for IR that is not valid."""
    from vdialects.frontend.mlir import verify

    with stage("verify"):
        verify(module)


def print_module(module: ModuleOp) -> str:
    """The module as text that `vdc` and `xdsl-opt` read again."""
    text = StringIO()
    with stage("print"):
        Printer(text).print_op(module)
    return text.getvalue() + "\n"


def c_options_of(options: Options) -> COptions:
    from vdialects.frontend.c.options import COptions

    features = all_features(options.target, options.cpu, options.features)
    dialect = with_features(load_target(options.target), features).c_dialect
    shared = (getattr(options, name) for name in COptions._fields[1:])
    return COptions(dialect.with_char(options.signed_char), *shared)


def _read_c(source: bytes, name: str, options: Options) -> SourceFile:
    from vdialects.frontend.c.reader import read_c_file

    file = read_c_file(source, name, c_options_of(options))
    _verify_if_asked("read", file.module)
    return file


def _verifies() -> bool:
    return os.environ.get("VD_VERIFY", "0") not in ("", "0")


def _verify_if_asked(stage: str, module: ModuleOp) -> None:
    if not _verifies():
        return
    try:
        verify_module(module)
    except CompileError as error:
        raise InternalError(stage, f"it left invalid IR: {error}") from error


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Gives a stage room to recurse, and tells our faults from the input's."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    except (CompileError, InternalError, MemoryError):
        raise
    except Exception as error:
        raise InternalError(name, f"{type(error).__name__}: {error}") from error
    finally:
        sys.setrecursionlimit(limit)
