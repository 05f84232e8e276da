"""Gives each function that may free a memref argument a twin, which is told what to free.

In the calling convention a memref has only the address of its data, but its allocation may start
before that. The twin takes that address too. It gets the body and the module's own calls, and the
function itself only calls it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.traits import IsTerminator

from vdialects.diagnostics import CompileError
from vdialects.dialects.functions import WEAK
from vdialects.dialects.upstream import C_INTERFACE, FREEING
from vdialects.transforms.importing.values.types import is_any_memref


def add_freeing_twins(module: ModuleOp) -> None:
    functions = {op.sym_name.data: op for op in module.ops if isinstance(op, FuncOp)}
    users = {name: [*_users_of_arguments(function)] for name, function in functions.items()}
    if not (freeing := _freeing(functions, users)):
        return
    called: set[str] = set()
    for op in module.walk():
        if isinstance(op, CallOp) and (name := op.callee.root_reference.data) in freeing:
            op.callee = SymbolRefAttr(name + FREEING)
            called.add(name)
    for name, function in functions.items():
        if name in called or (name in freeing and not function.is_declaration):
            if name + FREEING in functions:
                raise CompileError(f"@{name}{FREEING} is already defined", function)
            module.body.block.insert_op_after(_split(function), function)


def _freeing(functions: Mapping[str, FuncOp], users: Mapping[str, list[Operation]]) -> set[str]:
    """A C function that is given a descriptor may free it. A weak one may be replaced."""
    found = {
        name
        for name, function in functions.items()
        if function.is_declaration and C_INTERFACE in function.attributes
        if any(map(is_any_memref, function.function_type.inputs))
    }

    def frees(op: Operation) -> bool:
        calls = isinstance(op, CallOp) and op.callee.root_reference.data in found
        return calls or op.name in ("memref.dealloc", "memref.realloc")

    while more := {
        name
        for name, function in functions.items()
        if name not in found and WEAK not in function.attributes and any(map(frees, users[name]))
    }:
        found |= more
    return found


def _users_of_arguments(function: FuncOp) -> Iterator[Operation]:
    """Each op that may be given a memref argument, or a view of one."""
    entry = function.body.first_block
    pending: list[SSAValue] = [*entry.args] if entry else []
    seen: set[SSAValue] = set()
    while pending:
        if is_any_memref((value := pending.pop()).type) and value not in seen:
            seen.add(value)
            for use in value.uses:
                yield use.operation
                pending += _may_become(use.operation, function)


def _may_become(op: Operation, function: FuncOp) -> list[SSAValue]:
    """Where the op may pass an operand on."""
    if op.name == "bufferization.clone":
        return []
    parent = op.parent_op()
    if parent and parent is not function and op.has_trait(IsTerminator) and not op.successors:
        op = parent
    blocks = [*op.successors, *(block for region in op.regions for block in region.blocks)]
    return [*op.results, *(argument for block in blocks for argument in block.args)]


def _split(function: FuncOp) -> FuncOp:
    name, type = function.sym_name.data + FREEING, function.function_type
    function.body.move_blocks(body := Region())
    twin = FuncOp(name, type, body, "private")
    twin.arg_attrs, twin.res_attrs = function.arg_attrs, function.res_attrs
    twin.attributes |= {key: it for key, it in function.attributes.items() if key != C_INTERFACE}
    twin.location = function.location
    if not twin.is_declaration:
        function.body.add_block(entry := Block(arg_types=type.inputs.data))
        for new, old in zip(entry.args, twin.args):
            new.name_hint = old.name_hint
        call = CallOp(name, entry.args, type.outputs.data)
        entry.add_ops([call, ReturnOp(*call.results)])
    return twin
