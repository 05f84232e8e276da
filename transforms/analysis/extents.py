"""Objects whose size is known, so that all of them may be read."""

from __future__ import annotations

import math
from dataclasses import dataclass

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, ModuleOp, NoneAttr
from xdsl.ir import BlockArgument, SSAValue
from xdsl.traits import SymbolTable

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import MEMREF, argument_attribute
from vdialects.dialects.kinds import kind_of, kind_of_type
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.aliasing import root_of
from vdialects.transforms.analysis.bounds import range_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import Range


@dataclass(frozen=True)
class Readable:
    """From `start` on: `size` bytes, times each of the `factors`."""

    start: SSAValue
    size: int
    factors: tuple[SSAValue, ...] = ()

    def build_size(self, b: Builder) -> SSAValue:
        total = b(self.size, kind_of(self.start).as_integer)
        for factor in self.factors:
            total = b(o.Mul(total, b.resize(factor, kind_of(total).bits, signed=False)))
        return total

    def surely_holds(self, load: Primitive, polynomials: Polynomials) -> bool:
        """Whether it is inside, whatever the values that its address depends on."""
        reach = range_of(polynomials.of(load.address) - polynomials.of(self.start))
        starts = Range(0, self.size - load.memory_bytes)
        return reach is not None and not self.factors and reach.within(starts)


def definition_of(root: SSAValue) -> vloop.GlobalOp | None:
    """The global at this address, if the linker can put no other in its place."""
    symbol = producer(root, o.AddressOf)
    module = symbol and symbol.get_toplevel_object()
    if symbol is None or not isinstance(module, ModuleOp):
        return None
    found = SymbolTable.lookup_symbol(module, symbol.symbol)
    is_final = isinstance(found, vloop.GlobalOp) and found.linkage.data in ("private", "public")
    return found if is_final else None  # pyright: ignore[reportReturnType]


def whole_size(root: SSAValue) -> int | None:
    """That of the variable which starts here. No access through this pointer leaves it."""
    if fixed := producer(root, o.Alloca):
        return fixed.number("size")
    variable = definition_of(root)
    # The variables of a named section may be walked as one table.
    return variable.size.value.data if variable and not variable.section else None


def readable_around(address: SSAValue, module: ModuleOp) -> Readable | None:
    """The variable or the contiguous memref that the address points into."""
    root = root_of(address)
    if fixed := producer(root, o.Alloca):
        return Readable(root, fixed.number("size"))
    if grown := producer(root, o.DynamicAlloca):
        return Readable(root, 1, grown.inputs)
    if symbol := producer(root, o.AddressOf):
        variable = SymbolTable.lookup_symbol(module, symbol.symbol)
        is_final = isinstance(variable, vloop.GlobalOp) and variable.linkage.data != "weak"
        size = variable.size.value.data if is_final else 0  # pyright: ignore
        return Readable(root, size) if size else None
    type = argument_attribute(root, MEMREF)
    if not (isinstance(type, MemRefType) and isinstance(type.layout, NoneAttr)):
        return None
    shape, element = type.get_shape(), kind_of_type(type.element_type)  # pyright: ignore
    if element is None or element.is_vector:
        return None
    assert isinstance(root, BlockArgument)
    size = (kind_of(root) if element.portable else element).element_bytes
    dynamic = root.block.args[root.index + 1 :][: shape.count(DYNAMIC_INDEX)]
    return Readable(root, size * math.prod(n for n in shape if n != DYNAMIC_INDEX), dynamic)
