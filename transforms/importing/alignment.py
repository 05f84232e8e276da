"""Accesses whose `alignment` is below the size of their elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import reduce

from xdsl.dialects.builtin import IntegerAttr, ModuleOp
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import integer
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.values.properties import required
from vdialects.transforms.importing.values.views import Index, View
from vdialects.transforms.passes import target_of


@dataclass(frozen=True, kw_only=True)
class _Misaligned(View):
    alignment: int
    is_split: bool
    """A scalar moves in parts of that size, since a misaligned one may fault."""

    def load(self, b: Builder, indices: Sequence[Index]) -> SSAValue:
        if not self.is_split:
            return super().load(b, indices)
        kind, part = self.element, integer(8 * self.alignment)
        parts = (
            b(o.Shl(b.resize(b(o.Load(address), part), kind.bits, signed=False), shift))
            for address, shift in self._places(b, indices)
        )
        whole = reduce(lambda low, high: b(o.Or(low, high)), parts)
        return whole if kind.is_integer else b(o.Bitcast(whole), kind)

    def store(self, b: Builder, value: SSAValue, indices: Sequence[Index]) -> None:
        if not self.is_split:
            return super().store(b, value, indices)
        kind = self.element
        whole = value if kind.is_integer else b(o.Bitcast(value), kind.as_integer)
        for address, shift in self._places(b, indices):
            part = b.resize(b(o.LShr(whole, shift)), 8 * self.alignment, signed=False)
            b.op(o.Store(part, address))

    def _places(self, b: Builder, indices: Sequence[Index]) -> Iterator[tuple[SSAValue, int]]:
        """The address of each part, and the number of its first bit."""
        address = self.address(b, indices)
        for offset in range(0, self.element.element_bytes, self.alignment):
            yield b(o.PtrAdd(address, offset)), 8 * offset


def accessed_view(ctx: Lowering, op: Operation, memory: SSAValue) -> View:
    """The memref, as the access `op` may use it."""
    view = ctx.view(memory)
    if op.get_attr_or_prop("alignment") is None:
        return view
    alignment = required(op, "alignment", IntegerAttr).value.data
    if alignment < 1 or alignment.bit_count() != 1:
        raise CompileError(f"the alignment {alignment} is no power of two", op)
    if alignment >= view.element.element_bytes:
        return view
    same = {field.name: getattr(view, field.name) for field in fields(View)}
    module = op.get_toplevel_object()
    assert isinstance(module, ModuleOp)
    is_split = not target_of(module).c_dialect.unaligned_access
    return _Misaligned(**same, alignment=alignment, is_split=is_split)


def low_alignment(view: View) -> int | None:
    """The `align` of a vector access."""
    return view.alignment if isinstance(view, _Misaligned) else None
