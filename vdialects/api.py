"""The compiler as a library.

Public: the names in `__all__` here and in `extending`, the dialects' textual syntax, and the names
and options of the passes. Every other name is internal, and may change in any release.

    result = compile_source(Path("saxpy.mlir").read_bytes(), "saxpy.mlir", Options(target="sve"))
    print(result.assembly)
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from xdsl.dialects.builtin import ModuleOp

from vdialects import xdsl_licm  # noqa: F401
from vdialects.compiling import (
    InternalError,
    Options,
    Result,
    compile_module,
    compile_source,
    print_module,
    read_source,
)
from vdialects.diagnostics import (
    ArgumentError,
    CompileError,
    CompileWarning,
    Location,
    LoopDecision,
    PlanCost,
    PlanPart,
    Remark,
)
from vdialects.transforms.pipeline import STAGE_NAMES
from vdialects.transforms.target.registry import NATIVE, TARGET_NAMES

if TYPE_CHECKING:
    from vdialects.calling.callables import Function, Library

__all__ = [
    "STAGE_NAMES",
    "TARGET_NAMES",
    "ArgumentError",
    "CompileError",
    "CompileWarning",
    "Function",
    "InternalError",
    "Library",
    "Location",
    "LoopDecision",
    "Options",
    "PlanCost",
    "PlanPart",
    "Remark",
    "Result",
    "c_header",
    "compile_module",
    "compile_source",
    "interpret",
    "load",
    "print_module",
    "read_source",
]


def interpret(
    source: bytes | str | ModuleOp,
    name: str = "<source>",
    options: Options | None = None,
    *,
    vector_bits: int | None = None,
) -> Library:
    """The functions of a source or a module, run by the interpreter. It needs no other program.

    It runs the scalar code. With `vector_bits`, it runs the code as vectorized for the target.
    """
    from vdialects.calling.callables import interpreted
    from vdialects.calling.signatures import Imported

    return interpreted(Imported.read(source, name, options or Options("sve")), vector_bits)


def load(
    source: bytes | str | ModuleOp, name: str = "<source>", options: Options | None = None
) -> Library:
    """The functions of a source or a module, compiled for this machine and loaded into Python.

    It needs an assembler and a linker: clang and lld, or GNU's.
    """
    from vdialects.calling.callables import loaded
    from vdialects.calling.signatures import Imported

    return loaded(Imported.read(source, name, options or Options(NATIVE), runs_here=True))


def c_header(source: bytes | str | ModuleOp, name: str, options: Options) -> str:
    """A header for C and C++ that declares the public functions."""
    from vdialects.calling.header import header_of
    from vdialects.calling.signatures import Imported

    return header_of(Imported.read(source, name, options))


def __getattr__(name: str) -> object:
    """These need NumPy, which compiling does not load."""
    if name not in ("Function", "Library"):
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from vdialects.calling import callables

    return getattr(callables, name)
