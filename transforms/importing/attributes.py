"""Deals with the attributes that no rule reads, so that none of them is lost with its meaning.

One that changes what the code must do is honored or refused. One that we do not know cancels any
promise that stands beside it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    ModuleOp,
    StringAttr,
    UnitAttr,
)
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.functions import (
    MEMREF,
    NO_ALIAS,
    SECTION,
    SIGN_EXTEND,
    SIZE,
    WEAK,
    ZERO_EXTEND,
)
from vdialects.dialects.upstream import C_INTERFACE
from vdialects.transforms.importing.values.properties import enumerator
from vdialects.transforms.importing.values.types import is_memref
from vdialects.transforms.loops.surgery import ENTERED, SCALAR
from vdialects.transforms.rewriting.editing import nested_ops

_HINTS = """align allocalign allocptr dereferenceable dereferenceable_or_null nocapture nofree
    nonnull noundef range readnone readonly returned writable writeonly"""
_ON_ARGUMENTS = {NO_ALIAS, SIGN_EXTEND, ZERO_EXTEND, MEMREF, SIZE}
_ON_ARGUMENTS |= {f"llvm.{name}" for name in _HINTS.split()}
_ON_FUNCTIONS = {C_INTERFACE, "llvm.readnone"}
_BINDING = re.compile(
    r"llvm\..*|func\.varargs|(arm|denormal_fp)_.*|CConv|linkage|passthrough|personality|comdat"
    r"|garbageCollector|fp_contract|target_features|visibility_|alignment"
)
"""On a function or a call, these reach LLVM, and may change its convention or its results."""
_PROMISES = ("vd.independent", "vd.safe_lanes")
_ON_LOOPS = {*_PROMISES, ENTERED, SCALAR, vloop.MAY_NOT_END, vloop.SCHEDULE}


def vet_attributes(module: ModuleOp, pointer_bits: int) -> None:
    _check_data_layout(module, pointer_bits)
    functions = {op.sym_name.data: op for op in module.ops if isinstance(op, FuncOp)}
    for op in nested_ops(module):
        if isinstance(op, FuncOp):
            _take_linkage(op)
            if not any(map(is_memref, op.function_type.outputs)):
                op.attributes.pop("llvm.bareptr", None)  # That is our convention for arguments.
            _refuse_binding(op)
            op.arg_attrs, op.res_attrs = _vetted(op, "arg_attrs"), _vetted(op, "res_attrs")
        elif isinstance(op, CallOp):
            _refuse_binding(op)
            _vetted(op, "res_attrs")
            _check_extensions(op, functions.get(op.callee.root_reference.data))
        elif isinstance(op, vloop.LoopBase) and not _is_understood(op.attributes):
            for name in _PROMISES:
                op.attributes.pop(name, None)


def _check_data_layout(module: ModuleOp, pointer_bits: int) -> None:
    layout = str(module.attributes.get("dlti.dl_spec"))
    if (index := re.search(r"\bindex\s*[,=]\s*(\d+)", layout)) and int(index[1]) != pointer_bits:
        problem = f"dlti.dl_spec gives index {index[1]} bits, but on this target it has"
        raise CompileError(f"{problem} {pointer_bits}", module)
    if '"big"' in layout or str(module.attributes.get("llvm.data_layout")).startswith('"E'):
        raise CompileError("a big-endian data layout is not supported", module)


def _take_linkage(function: FuncOp) -> None:
    if isinstance(function.attributes.get("section"), StringAttr):
        function.attributes[SECTION] = function.attributes.pop("section")
    match enumerator(function, "llvm.linkage"):
        case "internal" | "private":
            function.sym_visibility = StringAttr("private")
        case "weak" | "weak_odr" | "linkonce" | "linkonce_odr" if not function.is_declaration:
            function.sym_visibility, function.attributes[WEAK] = None, UnitAttr()
        case "external":
            pass
        case _:
            return
    del function.attributes["llvm.linkage"]


def _unsupported(name: str, op: Operation) -> CompileError:
    return CompileError(f"the attribute '{name}' is not supported", op)


def _refuse_binding(op: Operation) -> None:
    for name in op.attributes:
        if name not in _ON_FUNCTIONS and _BINDING.fullmatch(name):
            raise _unsupported(name, op)


def _vetted(op: Operation, name: str) -> ArrayAttr[DictionaryAttr] | None:
    """The attributes of each argument or result, without the promises that they may limit."""
    if not isa(given := op.get_attr_or_prop(name), ArrayAttr[DictionaryAttr]):
        return None
    vetted = [dict(each.data) for each in given]
    for attributes in vetted:
        unknown = [it for it in attributes if it not in _ON_ARGUMENTS]
        if refused := [it for it in unknown if it.startswith("llvm.")]:
            raise _unsupported(refused[0], op)
        for flag in (NO_ALIAS, SIGN_EXTEND, ZERO_EXTEND, SIZE):
            if _is_false(attributes.get(flag)):
                del attributes[flag]
        if not all(it.startswith("bufferization.") for it in unknown):
            attributes.pop(NO_ALIAS, None)
    return ArrayAttr(map(DictionaryAttr, vetted))


def _is_false(value: Attribute | None) -> bool:
    return isa(value, IntegerAttr) and value.value.data == 0


def _check_extensions(call: CallOp, callee: FuncOp | None) -> None:
    """A call widens its arguments as its callee says."""
    taken = [each.data for each in (callee.arg_attrs if callee else None) or ()]
    for position, given in enumerate(_vetted(call, "arg_attrs") or ()):
        for name in {SIGN_EXTEND, ZERO_EXTEND}.intersection(given.data):
            if position >= len(taken) or name not in taken[position]:
                raise CompileError(f"the callee's argument {position + 1} needs {name} too", call)


def _is_understood(attributes: Mapping[str, Attribute]) -> bool:
    independent, lanes = map(attributes.get, _PROMISES)
    return (
        attributes.keys() <= _ON_LOOPS
        and independent in (None, UnitAttr())
        and (lanes is None or (isa(lanes, IntegerAttr) and lanes.value.data > 0))
    )
