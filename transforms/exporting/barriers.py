"""Atomic operations and empty inline assembly, as ops of the `llvm` dialect."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.exporting.memory import POINTER, Memory
from vdialects.transforms.exporting.writer import Writer, listed, type_of

_UPDATES = {"exchange": "xchg", "add": "add", "and": "_and", "or": "_or", "xor": "_xor"}
_ON_FAILURE = {"release": "monotonic", "acq_rel": "acquire"}


def write_atomic(w: Writer, memory: Memory, op: vloop.AtomicOp) -> None:
    order = "monotonic" if op.order == "relaxed" else op.order
    if (kind := op.kind) is None:
        return None if op.order == "relaxed" else w.line(f"llvm.fence {order}")
    at, type, values = (
        memory.pointer(op.operands[0]),
        type_of(kind),
        [w[v] for v in op.operands[1:]],
    )
    ordered, results = (
        f"atomic {order} {{alignment = {kind.element_bytes} : i64}}",
        w.define(op.results),
    )
    if op.operation == "load":
        return w.line(f"llvm.load {at} {ordered} : {POINTER} -> {type}", results)
    if op.operation == "store":
        return w.line(f"llvm.store {values[0]}, {at} {ordered} : {type}, {POINTER}")
    operands, types = listed([at, *values]), f"{POINTER}, {type}"
    if op.operation in _UPDATES:
        return w.line(
            f"llvm.atomicrmw {_UPDATES[op.operation]} {operands} {order} : {types}", results
        )
    orders, pair = f"{order} {_ON_FAILURE.get(order, order)}", w.fresh()
    w.line(f"llvm.cmpxchg {operands} {orders} : {types}", [pair])
    return w.line(f"llvm.extractvalue {pair}[0] : !llvm.struct<({type}, i1)>", results)


def write_assembly(w: Writer, op: vloop.AssemblyOp) -> None:
    """A barrier for memory. A value that passes through it is the same afterwards."""
    passed = op.passed_through()
    is_plain = op.is_blank and all(
        index in passed and kind_of(result) is kind_of(op.operands[passed[index]])
        for index, result in enumerate(op.results)
    )
    if not is_plain:
        raise CompileError("vd-mlir is for any target, so it cannot print inline assembly", op)
    w.line('llvm.inline_asm has_side_effects "", "~{memory}" : () -> ()')
    w.names |= {result: w[op.operands[passed[result.index]]] for result in op.results}
