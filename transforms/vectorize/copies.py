"""Cuts the fields that a loop only copies to the size of those that it changes.

Records with fields of several sizes then have fields of one size, and can stay together.
"""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import integer
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import accesses_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.machine.combine.wide_accesses import Widener, only_load, plain_access
from vdialects.transforms.rewriting.editing import erase, erase_dead
from vdialects.transforms.vectorize.records import GROUP_SIZES


def recut_copies(loop: vloop.ForOp) -> None:
    plain = filter(None, map(plain_access, ops_of(loop.body)))
    stores = [op for op in plain if op.opcode is o.Store]
    if len({store.memory_bytes for store in stores}) < 2:
        return
    lines: dict[tuple[object, int], list[Primitive]] = {}
    for access in accesses_of(loop, Polynomials()):
        if access.op in stores and access.start and access.stride:
            lines.setdefault((access.start.keeping(bool), access.stride), []).append(access.op)
    for (_, stride), fields in lines.items():
        copies = [store for store in fields if only_load(store.inputs[0])]
        changed = [store.memory_bytes for store in fields if store not in copies]
        size = min(changed, default=max(store.memory_bytes for store in fields))
        if stride / size in (1, *GROUP_SIZES):
            narrow = [store for store in copies if store.memory_bytes < size]
            for store in (store for store in copies if store.memory_bytes > size):
                _split(store, size)
            Widener(size, size, allows_unaligned=False).merge_stores(narrow)
    erase_dead(ops_of(loop.body))


def _split(store: Primitive, size: int) -> None:
    load = only_load(store.inputs[0])
    assert load is not None
    reading, writing = Builder.before(load), Builder.before(store)
    for offset in range(0, store.memory_bytes, size):
        piece = reading(o.Load(reading(o.PtrAdd(load.address, offset))), integer(8 * size))
        writing.op(o.Store(piece, writing(o.PtrAdd(store.address, offset))))
    erase(store)
