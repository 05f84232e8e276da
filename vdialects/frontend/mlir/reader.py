"""Reads MLIR text into a verified module whose ops know where they were written."""

from __future__ import annotations

import codecs
import re

from xdsl.dialects.builtin import (
    ModuleOp,
    StringAttr,
)
from xdsl.ir import Operation
from xdsl.traits import NoTerminator

from vdialects.diagnostics import CompileError, Location
from vdialects.dialects.dominance import UseBeforeDefinition, verify_dominance
from vdialects.frontend.mlir.parser import describe, parse


def read_mlir(data: bytes | str, name: str) -> ModuleOp:
    """Parses and verifies a module. `name` is the file's name in locations."""
    text = _decode(data, name) if isinstance(data, bytes) else data.removeprefix("\ufeff")
    module = parse(re.sub(r"\r\n?", "\n", text), name)
    verify(module)
    return module


def verify(module: ModuleOp) -> None:
    """Runs every verifier and checks dominance. A failure is an error at the op that failed."""
    _reject_namesakes(module)
    for op in _inside_out(module):
        try:
            op.verify(verify_nested_ops=False)
        except Exception as error:  # xDSL's verifiers also fail by assertion and by bare Exception.
            problem = describe(error).removeprefix(f"{op.name}: ")
            raise CompileError(f"invalid {op.name}: {problem}", op) from None
        blocks = (block for region in op.regions for block in region.blocks)
        if any(block.is_empty for block in blocks) and not op.has_trait(NoTerminator):
            raise CompileError(f"invalid {op.name}: a block must end in a terminator", op)
    try:
        verify_dominance(module)
    except UseBeforeDefinition as error:
        raise CompileError(str(error), error.op) from None


def _inside_out(module: ModuleOp) -> list[Operation]:
    """Each op after those inside it. The time of xDSL's `walk` grows with the depth."""
    ops, pending = list[Operation](), list[Operation]([module])
    while pending:
        ops.append(op := pending.pop())
        pending += (
            inner for region in op.regions for block in region.blocks for inner in block.ops
        )
    return ops[::-1]


def _reject_namesakes(module: ModuleOp) -> None:
    """xDSL would blame the module, not the second definition."""
    seen: set[str] = set()
    for op in module.ops:
        if isinstance(name := op.properties.get("sym_name"), StringAttr):
            if name.data in seen:
                raise CompileError(f"@{name.data} is already defined", op)
            seen.add(name.data)


def _decode(data: bytes, name: str) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_utf16 else "utf-8"
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"ML\xefR"):
        raise CompileError(
            "this is MLIR bytecode; print it as text with mlir-opt", Location(name, 1, 1)
        )
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        lines = re.split(r"\r\n?|\n", data[: error.start].decode(encoding, "replace"))
        where = Location(name, len(lines), len(lines[-1]) + 1)
        message = f"the byte 0x{data[error.start]:02x} is not {encoding.upper()}; save it as UTF-8"
        raise CompileError(message, where) from None
