"""Refuses the attributes that change what code must do, and that we cannot honor.

This is asked once, before a module has a target. Saved IR has one, and opens whatever it holds.
"""

from __future__ import annotations

import re

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, MemRefType, ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation
from xdsl.utils.hints import isa

from vdialects.diagnostics import CompileError
from vdialects.dialects.functions import MEMREF, NO_ALIAS, SIGN_EXTEND, SIZE, ZERO_EXTEND
from vdialects.dialects.upstream import C_INTERFACE
from vdialects.transforms.rewriting.editing import nested_ops

_HINTS = """align allocalign allocptr dereferenceable dereferenceable_or_null nocapture nofree
    nonnull noundef range readnone readonly returned writable writeonly"""
ON_ARGUMENTS = {NO_ALIAS, SIGN_EXTEND, ZERO_EXTEND, MEMREF, SIZE}
ON_ARGUMENTS |= {f"llvm.{name}" for name in _HINTS.split()}
_BINDING = re.compile(
    r"llvm\..*|func\.varargs|(arm|denormal_fp)_.*|CConv|linkage|passthrough|personality|comdat"
    r"|garbageCollector|fp_contract|target_features|visibility_|alignment"
)
"""On a function or a call, these reach LLVM, and may change its convention or its results."""


def refuse_foreign_attributes(module: ModuleOp, pointer_bits: int) -> None:
    _check_data_layout(module, pointer_bits)
    for op in (op for op in nested_ops(module) if isinstance(op, FuncOp | CallOp)):
        names = [name for name in op.attributes if _BINDING.fullmatch(name)]
        for given in map(op.get_attr_or_prop, ("arg_attrs", "res_attrs")):
            for each in given if isa(given, ArrayAttr[DictionaryAttr]) else ():
                names += (n for n in each.data if n.startswith("llvm.") and n not in ON_ARGUMENTS)
        if refused := [name for name in names if not _is_honored(name, op)]:
            raise CompileError(f"the attribute '{refused[0]}' is not supported", op)


def _is_honored(name: str, op: Operation) -> bool:
    if name == "llvm.linkage" and isinstance(op, FuncOp):
        weak = "" if op.is_declaration else "|(weak|linkonce)(_odr)?"
        return bool(re.search(f"<(internal|private|external{weak})>$", str(op.attributes[name])))
    if name == "llvm.bareptr" and isinstance(op, FuncOp):
        # That is our convention for arguments.
        return not any(isinstance(type, MemRefType) for type in op.function_type.outputs)
    return name in (C_INTERFACE, "llvm.readnone")


def _check_data_layout(module: ModuleOp, pointer_bits: int) -> None:
    layout = str(module.attributes.get("dlti.dl_spec"))
    if (index := re.search(r"\bindex\s*[,=]\s*(\d+)", layout)) and int(index[1]) != pointer_bits:
        problem = f"dlti.dl_spec gives index {index[1]} bits, but on this target it has"
        raise CompileError(f"{problem} {pointer_bits}", module)
    if '"big"' in layout or str(module.attributes.get("llvm.data_layout")).startswith('"E'):
        raise CompileError("a big-endian data layout is not supported", module)
