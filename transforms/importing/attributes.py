"""Deals with the attributes that no rule reads, so that none of them is lost with its meaning.

One that we do not know cancels any promise that stands beside it.
"""

from __future__ import annotations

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
    NO_ALIAS,
    SECTION,
    SIGN_EXTEND,
    SIZE,
    WEAK,
    ZERO_EXTEND,
)
from vdialects.transforms.foreign import ON_ARGUMENTS
from vdialects.transforms.importing.values.properties import enumerator
from vdialects.transforms.loops.surgery import ENTERED, SCALAR
from vdialects.transforms.rewriting.editing import nested_ops

_PROMISES = ("vd.independent", "vd.safe_lanes")
_ON_LOOPS = {*_PROMISES, ENTERED, SCALAR, vloop.MAY_NOT_END, vloop.SCHEDULE}


def vet_attributes(module: ModuleOp) -> None:
    functions = {op.sym_name.data: op for op in module.ops if isinstance(op, FuncOp)}
    for op in nested_ops(module):
        if isinstance(op, FuncOp):
            _take_linkage(op)
            op.arg_attrs, op.res_attrs = _vetted(op, "arg_attrs"), _vetted(op, "res_attrs")
        elif isinstance(op, CallOp):
            _check_extensions(op, functions.get(op.callee.root_reference.data))
        elif isinstance(op, vloop.LoopBase) and op.attributes.keys() - _ON_LOOPS:
            for name in _PROMISES:
                op.attributes.pop(name, None)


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


def _vetted(op: Operation, name: str) -> ArrayAttr[DictionaryAttr] | None:
    """The attributes of each argument or result, without the promises that they may limit."""
    if not isa(given := op.get_attr_or_prop(name), ArrayAttr[DictionaryAttr]):
        return None
    vetted = [dict(each.data) for each in given]
    for attributes in vetted:
        unknown = [it for it in attributes if it not in ON_ARGUMENTS]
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
