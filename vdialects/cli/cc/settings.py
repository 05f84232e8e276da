"""From a request to the compiler's options."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from vdialects.cli.cc.flags import FAST_MATH
from vdialects.cli.cc.machines import Machine
from vdialects.cli.cc.request import Request
from vdialects.cli.options import in_effect
from vdialects.compiling import Options
from vdialects.diagnostics import CompileError
from vdialects.frontend.c.preprocess.system import installed_root, library_folders
from vdialects.transforms.target.cores import nearest_core
from vdialects.transforms.target.registry import load_target
from vdialects.transforms.target.target import Target

_SPECS = ("nano.specs", "nosys.specs", "rdimon.specs")
"""Only the first changes what is compiled. Any other file might."""


def options_of(request: Request, machine: Machine) -> Options:
    target, liberties = load_target(machine.target), request.liberties
    is_fast = liberties >= FAST_MATH
    chosen: dict[str, Any] = {
        "features": machine.features,
        "vector_bits": machine.vector_bits,
        "tune": machine.tuning and nearest_core(machine.tuning, target.cores),
        "vectorize": "never" if request.level in "01g" else "auto",
        "optimize": "size" if request.level in "sz" else "speed",
        "fast_math": is_fast and request.contracts is not False,
        "fp_contract": is_fast if request.contracts is None else request.contracts,
        "reassociate": "associative" in liberties,
        "cx_limited_range": "limited-range" in liberties,
        "flush_denormals": is_fast,
        "sysroot": sysroot_of(request, machine),
        "jobs": None,
        "pic": request.pic in ("pic", "PIC"),
        "interposable": request.pic in ("pic", "PIC") and request.interposes,
    } | request.options
    if request.has_signaling_nans:
        chosen["rounding_math"] = True
    macros = [*_implied_macros(request, target), *request.macros]
    chosen["defines"], chosen["undefines"] = in_effect(macros)
    chosen["include_dirs"] = [*chosen.get("include_dirs", ()), *_listed_in("CPATH")]
    chosen["system_dirs"] = [
        *chosen.get("system_dirs", ()),
        *_listed_in("C_INCLUDE_PATH"),
        *_of_specs(request.specs, target, chosen["sysroot"]),
    ]
    return Options(machine.target, **chosen)


def sysroot_of(request: Request, machine: Machine) -> str | None:
    """Unless the front end finds it alone, which knows only the usual names of a toolchain."""
    if machine.triple in load_target(machine.target).c_dialect.triples:
        return request.options.get("sysroot")
    path = os.environ.get("PATH", "")
    return request.options.get("sysroot") or installed_root((machine.triple,), path)


def _implied_macros(request: Request, target: Target) -> Iterator[tuple[str, bool]]:
    if request.level == "0":
        yield "__OPTIMIZE__", False
    names = ["__OPTIMIZE_SIZE__"] * (request.level in "sz") + ["_REENTRANT"] * request.has_threads
    names += ["__STDC_HOSTED__=0"] * (not request.is_hosted)
    if "__linux__" not in target.c_dialect.macros:
        if request.insists_on_pic:
            raise CompileError(f"-f{request.pic} is not supported: {target.name} is for bare metal")
    elif request.pic:
        kinds = ("pic", "PIC", *("pie", "PIE") * (request.pic.lower() == "pie"))
        names += (f"__{kind}__={1 + request.pic.isupper()}" for kind in kinds)
    yield from ((name, True) for name in names)


def _listed_in(variable: str) -> list[str]:
    value = os.environ.get(variable)
    return [it or "." for it in value.split(os.pathsep)] if value else []


def _of_specs(specs: list[str], target: Target, sysroot: str | None) -> list[str]:
    for name in (it for it in specs if it not in _SPECS):
        raise CompileError(f"--specs={name} is not supported; these are: {', '.join(_SPECS)}")
    folders = library_folders(target.c_dialect.triples, sysroot) if _SPECS[0] in specs else []
    return [os.path.join(folder, it) for folder in folders for it in ("newlib-nano", "nano")]
