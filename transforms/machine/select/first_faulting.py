"""Selects one instruction for a first-faulting load and the count of its lanes."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import LoadedCount
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.rewriting.editing import retype
from vdialects.transforms.target.selector import Selector


def never_faults(op: Primitive) -> bool:
    """Of a first-faulting load or its count: whether even the first lane is only tried."""
    load = producer(op.inputs[0]) if op.opcode is LoadedCount else op
    return load is not None and "ahead" in load.flags


def extent_loaded(s: Selector, vector: SSAValue) -> SSAValue:
    """Selects the load that makes `vector`, if need be, and gives its second result."""
    maker = vector.owner
    if isinstance(maker, Primitive):
        there = Selector(maker, s.target)
        maker = there.emit(there.choose(s.target.selection.rules, vector))
        retype(maker.results[0], vector.type)  # Some of its users are not selected yet.
        vector.replace_all_uses_with(maker.results[0])
    assert isinstance(maker, MachineOp)
    return maker.results[1]
