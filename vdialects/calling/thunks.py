"""Functions that give all others one type: each takes its arguments from an array of words."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import SSAValue

from vdialects.calling.signatures import Signature
from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.calls import extensions_of
from vdialects.dialects.kinds import Kind, f64, i64, kind_of, pointer

WORD_BYTES = 8


def thunk_name(position: int) -> str:
    return f"vd.thunk{position}"


def thunks_for(signatures: Sequence[Signature]) -> ModuleOp:
    """A word holds an i64, an f64 or an address. The results overwrite the first words."""
    return ModuleOp([_thunk(thunk_name(k), each) for k, each in enumerate(signatures)])


def _thunk(name: str, signature: Signature) -> FuncOp:
    thunk, callee = FuncOp(name, ([pointer(64).type], [])), signature.function
    b = Builder(thunk.body.block)

    def word(position: int) -> SSAValue:
        return b(o.PtrAdd(thunk.args[0], WORD_BYTES * position))

    arguments = [_load(b, word(value.index), kind_of(value)) for value in callee.args]
    types = [each.kind.type for each in signature.results]
    call = vloop.CallOp(signature.name, arguments, types, extensions=extensions_of(callee))
    for value, result in zip(b.insert(call).results, signature.results):
        if result.kind.is_float:
            wide = value if _passable(result.kind) is f64 else b(o.FExt(value), f64)
        elif result.kind.is_integer:
            wide = b.resize(value, i64.bits, signed=not signature.is_unsigned(result))
        else:
            wide = value
        b.op(o.Store(wide, word(value.index)))
    b.insert(ReturnOp())
    return thunk


def _load(b: Builder, address: SSAValue, kind: Kind) -> SSAValue:
    if kind.bits == 64:
        return b(o.Load(address), kind)
    narrow, wide = (o.FNarrow, f64) if _passable(kind).is_float else (o.Trunc, i64)
    return b(narrow(b(o.Load(address), wide)), kind)


def _passable(kind: Kind) -> Kind:
    if kind.is_half:
        raise CompileError(f"Python cannot pass a single {kind}; pass an array of them")
    return kind
