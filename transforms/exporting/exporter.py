"""The output format `vd-mlir`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation
from xdsl.utils.target import Target as Output

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.assembly import FILE_ASSEMBLY
from vdialects.dialects.data import THREAD_LOCAL, GlobalOp, SymbolOp
from vdialects.dialects.functions import TARGET, Form, definitions, form_of, may_return_twice
from vdialects.dialects.upstream import C_INTERFACE, C_PREFIX, WRAPPER
from vdialects.transforms.exporting.expansions import expand_opcodes
from vdialects.transforms.exporting.functions import (
    VARIADIC_TYPE,
    only_packs,
    signature_of,
    variadic_type,
    write_function,
)
from vdialects.transforms.exporting.loops import reshape_loops
from vdialects.transforms.forms import check_form
from vdialects.transforms.importing.values.types import TypeConverter
from vdialects.transforms.passes import target_of

_LINKAGES = {
    "private": "internal",
    "public": "external",
    "weak": "weak",
    "external": "external",
    "common": "common",
}


@dataclass(frozen=True)
class MLIROutput(Output):
    name = "vd-mlir"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        output.write(export_mlir(module))


def export_mlir(module: ModuleOp) -> str:
    """Takes structured functions, from import on, and leaves them as they are."""
    if TARGET not in module.attributes:
        raise CompileError("vd-mlir prints imported code; run vd-import first", module)
    if FILE_ASSEMBLY in module.attributes:
        raise CompileError("vd-mlir is for any target, so it cannot print assembly", module)
    target = target_of(module := module.clone())
    for op in module.ops:
        if isinstance(op, SymbolOp) and op.linkage.data != "external":
            raise CompileError("vd-mlir cannot print an alias or a weak reference", op)
    for function in definitions(module):
        check_form(function, target)
        if form_of(function) is not Form.STRUCTURED:
            raise CompileError("vd-mlir prints structured code; stop before vd-translate", function)
        reshape_loops(function)
        expand_opcodes(function, target.pointer_bits)
    symbols, lines, types = _symbols(module), ["module {"], TypeConverter(target.pointer_bits)
    for name, op in symbols.items():
        if isinstance(op, GlobalOp):
            lines.append(_global(op))
        elif isinstance(type := op.attributes.get(VARIADIC_TYPE), StringAttr):
            result, parameters = type.data.split(" ", 1)
            gives = f" -> {result}" * (result != "void")
            lines.append(f"  llvm.func {SymbolRefAttr(name)}{parameters}{gives}")
        elif isinstance(op, FuncOp) and not (_is_twin(name, symbols) or only_packs(op)):
            # Upstream makes its own wrapper again.
            has_twin = _is_twin(C_PREFIX + name, symbols)
            if has_twin and not _takes_as_many(op, symbols[C_PREFIX + name], types):
                raise CompileError("vd-mlir cannot print a C interface for an unranked memref", op)
            if has_twin and WRAPPER in op.attributes:
                op.body.detach_block(op.body.block)
            attributes = [C_INTERFACE] * has_twin
            attributes += ['passthrough = ["returns_twice"]'] * may_return_twice(name, module)
            trailer = f" attributes {{{', '.join(attributes)}}}" if attributes else ""
            lines += write_function(op, types, symbols, trailer)
    return "\n".join([*lines, "}\n"])


def _is_twin(name: str, symbols: dict[str, Operation]) -> bool:
    pair = [symbols.get(name), symbols.get(name.removeprefix(C_PREFIX))]
    return name.startswith(C_PREFIX) and any(op and WRAPPER in op.attributes for op in pair)


def _takes_as_many(function: FuncOp, twin: Operation, types: TypeConverter) -> bool:
    """An unranked memref is two arguments of a function, but one of its twin."""
    assert isinstance(twin, FuncOp)
    return len(signature_of(function, types)[0]) == len(twin.function_type.inputs)


def _symbols(module: ModuleOp) -> dict[str, Operation]:
    """Also declares the functions that are only called."""
    symbols: dict[str, Operation] = {
        op.sym_name.data: op for op in module.ops if isinstance(op, FuncOp | GlobalOp)
    }
    for call in module.walk():
        if isinstance(call, vloop.CallOp) and call.callee and call.symbol not in symbols:
            callee = FuncOp.external(call.symbol, call.operand_types, call.result_types)
            callee.arg_attrs = ArrayAttr(
                DictionaryAttr({f"llvm.{how.data}": UnitAttr()} if how.data else {})
                for how in call.extensions or ()
            )
            symbols[call.symbol] = callee
        if isinstance(call, vloop.CallOp) and call.callee and call.named is not None:
            declared = symbols[call.symbol]
            if isinstance(declared, FuncOp) and declared.is_declaration:
                declared.attributes.setdefault(VARIADIC_TYPE, StringAttr(variadic_type(call)))
    return symbols


def _global(op: GlobalOp) -> str:
    if op.relocations:
        raise CompileError("vd-mlir cannot print a global that holds addresses", op)
    size, linkage = op.size.value.data, op.linkage.data
    contents = f'"0x{op.data.ljust(size, bytes(1)).hex()}"' if any(op.data) else "0"
    value = "" if linkage == "external" else f"dense<{contents}> : tensor<{size}xi8>"
    scope = " thread_local" * (THREAD_LOCAL in op.attributes)
    head = f"llvm.mlir.global {_LINKAGES[linkage]}{scope}{' constant' * (op.constant is not None)}"
    section = f", section = {op.section}" if op.section else ""
    attributes = f"{{alignment = {op.align.value.data} : i64{section}}}"
    return f"  {head} {SymbolRefAttr(op.sym_name)}({value}) {attributes} : !llvm.array<{size} x i8>"
