"""Has clang compile the same function, for the same core and under the same rules."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from vdialects import api
from vdialects.calling.signatures import Imported, Parameter, Signature
from vdialects.compiling import c_options_of
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.toolchain.c_flags import header_flags, language_flags
from vdialects.toolchain.platforms import Platform
from vdialects.toolchain.tools import find_tool, run_tool

_TO_LOOPS = """convert-linalg-to-loops convert-vector-to-scf expand-strided-metadata lower-affine
convert-scf-to-cf convert-vector-to-llvm convert-math-to-llvm"""
_TO_LLVM = """convert-arith-to-llvm finalize-memref-to-llvm convert-func-to-llvm convert-cf-to-llvm
convert-index-to-llvm convert-ub-to-llvm"""
"""These need to know the width of `index`."""
_INNER = "vd.descriptors"


def _clang(platform: Platform, options: api.Options, is_native: bool) -> list[str]:
    named = None if (core := options.tune or options.cpu) == "native" else core
    tuning = named or ("native" if is_native or not platform.model else platform.model.cpu)
    names_core = any(flag.startswith("-mcpu=") for flag in platform.flags)
    return [
        *platform.clang(),
        f"-mcpu={tuning}" if names_core else f"-mtune={tuning}",
        "-O3" if options.optimize == "speed" else "-Os",
        *("-fno-math-errno", "-fno-stack-protector", "-ffunction-sections", "-w"),
        # A loop that became a call of memset would no longer be clang's code.
        *("-mllvm", "-disable-loop-idiom-all"),
        *["-fPIE"] * is_native,
    ]


def from_c(
    path: str, platform: Platform, options: api.Options, is_native: bool, output: Path
) -> None:
    math = [f"-ffp-contract={'fast' if options.fp_contract else 'off'}", "-fcx-limited-range"]
    math += ["-fassociative-math", "-fno-signed-zeros"] * options.reassociate
    reading = c_options_of(options)
    flags = [
        *(["-ffast-math"] if options.fast_math else math),
        *language_flags(reading),
        *(f"-U{macro}" for macro in options.undefines),
        *(f"-D{macro}" for macro in options.defines),
        # Another target's C library may not be installed. Clang knows its functions anyway.
        *header_flags(reading, standard=not is_native or options.sysroot is not None),
        "-Wno-implicit-function-declaration",
    ]
    source = ("-x", "c", os.path.abspath(path))
    run_tool(
        [*_clang(platform, options, is_native), *flags, "-c", *source, "-o", output], output.parent
    )


def from_mlir(
    source: bytes, imported: Imported, name: str, platform: Platform, is_native: bool, output: Path
) -> None:
    """Upstream's tools take it to LLVM IR, which gets an entry with our calling convention."""
    folder, options, signature = output.parent, imported.options, imported.signature(name)
    if len(signature.results) > 1 or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise api.CompileError(f"clang cannot take {name} from MLIR; give it C with --against")
    width = f"=index-bitwidth={platform.pointer_bits}"
    passes = [
        *(f"--{it}" for it in _TO_LOOPS.split()),
        *(f"--{it}{width}" for it in _TO_LLVM.split()),
    ]
    (folder / "source.mlir").write_bytes(source)
    lowering = [find_tool("mlir-opt"), "source.mlir", *passes, "--reconcile-unrealized-casts"]
    run_tool([*lowering, "-o", "llvm.mlir"], folder)
    text = run_tool([find_tool("mlir-translate"), "--mlir-to-llvmir", "llvm.mlir"], folder)
    text = text.replace(f"@{name}(", f"@{_INNER}(")
    text = re.sub(rf"^define (?=.*@{_INNER}\()", "define internal ", text, flags=re.MULTILINE)
    flags = (
        " fast"
        if options.fast_math
        else " contract" * options.fp_contract + " reassoc" * options.reassociate
    )
    text = re.sub(r"= (fadd|fsub|fmul|fdiv|fneg|fcmp)\b", rf"\g<0>{flags}", text)
    (folder / "source.ll").write_text("\n".join([text, *_entry(signature, platform.pointer_bits)]))
    run_tool([*_clang(platform, options, is_native), "-c", "source.ll", "-o", output], folder)


def _type(kind: Kind) -> str:
    floats = {16: "half", 32: "float", 64: "double"}
    return "ptr" if kind.is_pointer else floats[kind.bits] if kind.is_float else f"i{kind.bits}"


def _entry(signature: Signature, pointer_bits: int) -> Iterator[str]:
    declared, passed, products = list[str](), list[str](), list[str]()
    for parameter in signature.parameters:
        types = [_type(kind_of(value)) for value in parameter.values]
        values = [f"%a{value.index}" for value in parameter.values]
        marked = [f"{types[0]}{' noalias' * parameter.is_restrict}", *types[1:]]
        declared += map("{} {}".format, marked, values)
        passed.append(f"{types[0]} {values[0]}")
        if parameter.memref:
            numbers = _descriptor(parameter, values[1:], products, f"i{pointer_bits}")
            passed += (passed[-1], *(f"i{pointer_bits} {number}" for number in numbers))
    result = _type(signature.results[0].kind) if signature.results else "void"
    yield f"define {result} @{signature.name}({', '.join(declared)}) {{"
    yield from products
    call = f"call {result} @{_INNER}({', '.join(passed)}) alwaysinline"
    yield f"%r = {call}\nret {result} %r\n}}" if signature.results else f"{call}\nret void\n}}"


def _descriptor(
    parameter: Parameter, dynamic: list[str], products: list[str], index: str
) -> list[object]:
    """Its offset, sizes and strides. Adds the instructions that they need to `products`."""
    memref, given = parameter.memref, iter(dynamic)
    assert memref is not None
    *sizes, offset = (next(given) if it is None else it for it in (*memref.shape, memref.offset))
    if memref.strides is not None:
        return [offset, *sizes, *(next(given) if it is None else it for it in memref.strides)]
    strides: list[object] = [1] if sizes else []
    for size in reversed(sizes[1:]):
        products.append(f"%p{len(products)} = mul nsw {index} {strides[0]}, {size}")
        strides.insert(0, f"%p{len(products) - 1}")
    return [offset, *sizes, *strides]
