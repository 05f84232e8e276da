"""Selects one instruction for a first-faulting load and the count of its lanes."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.machine.selector import Selector
from vdialects.transforms.rewriting.editing import retype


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
