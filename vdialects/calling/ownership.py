"""Frees the memrefs that loaded code allocated for its caller."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import cache

from numpy.lib.array_utils import byte_bounds
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import SSAValue

from vdialects.calling.origins import Origins
from vdialects.dialects import opcodes as o
from vdialects.dialects.calls import CallBase
from vdialects.dialects.primitive import producer
from vdialects.interpreter.arguments import Argument, as_pointer
from vdialects.interpreter.results import source_results


def allocation_fields(function: FuncOp, origins: Origins) -> list[int]:
    """The results that start a heap block, unless they are in an argument or a global."""
    ends = [op for op in origins.ops[function.sym_name.data] if isinstance(op, ReturnOp)]

    def is_allocated(value: SSAValue) -> bool:
        return isinstance(value.owner, CallBase) and value.owner.symbol not in origins.functions

    def is_no_start(value: SSAValue) -> bool:
        if producer(value, o.PtrAdd):
            return any(map(is_allocated, origins.bases([value])))
        return bool(producer(value, o.Alloca) or producer(value, o.DynamicAlloca))

    def may_own(position: int) -> bool:
        sources = origins.bases(end.operands[position] for end in ends)
        return any(map(is_allocated, sources)) and not any(map(is_no_start, sources))

    return [first for first, memref in source_results(function) if memref and may_own(first)]


def free_blocks(addresses: set[int], arguments: Sequence[Argument]) -> None:
    """Frees those that belong neither to an argument nor to the image of a library."""
    for pointer in filter(None, map(as_pointer, arguments)):
        low, high = byte_bounds(pointer.array)
        addresses = {it for it in addresses if not low <= it <= high} - {pointer.host_address}
    for address in map(ctypes.c_void_p, filter(None, addresses)):
        if not _libc().dladdr(address, (ctypes.c_void_p * 4)()):
            _libc().free(address)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)
