"""What the vector loop at the fewest lanes shows about the lanes that suit it."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, Lanes, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.accesses import loop_around
from vdialects.transforms.analysis.known_lanes import known_lanes
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.rewriting.editing import vector_ops
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.vectorize.steps.form import Form

_STRIDED = (o.StridedLoad, o.StridedStore)
_MOST_REGISTERS = 4
"""That a value takes so that narrower ones fill theirs."""


class Trial:
    def __init__(self, form: Form) -> None:
        self.form, self.vectors, packing = form, form.target.vectors, form.packing
        try:
            loop = form.at(form.lanes(self.vectors.lanes)[0]).loop
        except Unsupported as lack:
            raise Refusal(Reason.FIELDS_DIFFER, form.facts.loop, lack=lack.message) from None
        self.ops = ops = vector_ops(loop)
        # The constants that pick fields are made as narrow as the lanes of each plan need.
        data = (op for op in ops if not (packing and op.results and known_lanes(op.result)))
        # Sums of products have fewer lanes than the loop, and so has what is made of them.
        data = (op for op in data if packing or op.kind.vector_lanes.minimum >= loop.lanes.minimum)
        self.widest = max([8, *(op.kind.bits for op in data if op.opcode not in o.PRODUCT_SUMS)])
        plain = (op for op in ops if op.opcode in (o.Load, o.Store) and op.mask)
        self.can_mask = all(map(form.target.legality.is_legal, plain))
        """Whether the target has each of the consecutive accesses under a mask."""
        guards = map(form.facts.guards.get, form.facts.accesses)
        self.conditional = sum(guard in form.facts.uniformity.varying for guard in guards)
        """How many of its accesses only some iterations make."""
        self.inside = [op.opcode for op in ops if loop_around(op) is not loop and not _reverses(op)]
        """What its inner loops do."""
        self.full, self.partial = self._lanes()
        """The lanes that fill registers, from few to many; then the others, from many to few."""

    def narrowest(self, *opcodes: o.Opcode) -> int:
        return min((op.kind.bits for op in self.ops if op.opcode in opcodes), default=self.widest)

    @property
    def outline(self) -> list[tuple[o.Opcode, Kind]]:
        """What it asks of the target."""
        return [(op.opcode, kind_of(v)) for op in self.ops for v in (*op.inputs, *op.results)]

    @property
    def row_streams(self) -> int:
        """The accesses in inner loops that have a row for each lane."""
        return sum(opcode in _STRIDED for opcode in self.inside)

    @property
    def most_vectors(self) -> int:
        """More rows could evict each other. All that they gain is whole cache lines for stores."""
        if self.row_streams or o.Gather in self.inside or o.Scatter in self.inside:
            return 2 if o.Store in self.inside else 1
        return 4

    def _lanes(self) -> tuple[list[Lanes], list[Lanes]]:
        (full, partial), packing = self._fitting(self.widest), self.form.packing
        if packing:
            # Of the register groups, those pay that hold a few registers of each compound value.
            likely = packing.lanes(full[1:3] if packing.fields > 1 else full[:2])
            return likely or packing.lanes(full), packing.lanes(partial)
        if self.vectors.resizes_halves:
            bits = max(self.narrowest(*o.ACCESSES), self.widest // _MOST_REGISTERS)
            most = self.vectors.register_bits // bits
            full += (each for each in self.vectors.lanes if full[0].minimum < each.minimum <= most)
        elif full and not self.vectors.has_groups:
            # Narrow records fill their registers only if the widest values take several.
            fields = self.narrowest(o.LoadField, *o.STORE_FIELDS.values())
            bits = self.widest // 2 if self._widens_and_narrows else max(fields, self.widest // 2)
            full += (each for each in self._fitting(bits)[0] if each not in full)
        return full, partial

    @property
    def _widens_and_narrows(self) -> bool:
        """Whether bottom and top instructions could do all that needs its widest lanes."""
        if not self.form.target.legality.has(o.Interleave):
            return False
        wide = [op for op in self.ops if op.kind.bits == self.widest and op.opcode is not o.Splat]
        is_plain = all(op.opcode.signature.lanewise and op.opcode is not o.Select for op in wide)
        return is_plain and any(op.opcode in (o.SExt, o.ZExt) for op in wide)

    def _fitting(self, bits: int) -> tuple[list[Lanes], list[Lanes]]:
        vectors = self.vectors
        fitting = [each for each in vectors.lanes if each.minimum * bits <= vectors.group_bits]
        full = [each for each in fitting if each.minimum * bits >= vectors.register_bits]
        return full, [each for each in reversed(fitting) if each not in full]


def _reverses(op: Primitive) -> bool:
    """Whether it is an access to consecutive elements, from the last to the first."""
    return op.opcode in _STRIDED and constant_of(op.inputs[-1]) == -op.memory_bytes
