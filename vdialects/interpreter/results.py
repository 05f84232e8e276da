"""From the descriptors that a function returns to NumPy arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from xdsl.dialects.builtin import MemRefType
from xdsl.dialects.func import FuncOp

from vdialects.dialects.functions import MEMREF
from vdialects.interpreter.arguments import Array, MemRef, dtype_of


def source_results(function: FuncOp) -> list[tuple[int, MemRef | None]]:
    """For each result of the source: the first that stands for it, and its type if a memref."""
    given, found, position = [*(function.res_attrs or ())], list[tuple[int, MemRef | None]](), 0
    while position < len(function.function_type.outputs):
        type: Any = given[position].data.get(MEMREF) if given else None
        memref = MemRef.of(type, function) if isinstance(type, MemRefType) else None
        found.append((position, memref))
        position += 3 + 2 * len(memref.shape) if memref else 1
    return found


def with_arrays(
    function: FuncOp, flat: Sequence[Any], read: Callable[[int, int], bytes], pointer_bits: int
) -> list[Any]:
    def array(memref: MemRef, first: int) -> Array:
        fields, dtype = iter(flat[first + 1 :]), dtype_of(memref.element, pointer_bits)
        (data, offset), sizes, strides = (
            [*islice(fields, n)] for n in (2, *[len(memref.shape)] * 2)
        )
        unit = memref.element_bytes(pointer_bits)
        if memref.cell.is_complex and memref.element.bits > 16:
            dtype = np.dtype(f"c{unit}")
        elif memref.cell.sizes:
            dtype = np.dtype((dtype, memref.cell.sizes))
        if 0 in sizes:
            return np.empty(sizes, dtype)
        steps = [stride * unit for stride in strides]
        reaches = [(size - 1) * step for size, step in zip(sizes, steps)]
        low, span = sum(min(n, 0) for n in reaches), sum(map(abs, reaches)) + unit
        contents = read(data + offset * unit + low, span)
        return np.ndarray(sizes, dtype, contents, -low, steps).copy()

    return [array(memref, k) if memref else flat[k] for k, memref in source_results(function)]
