"""Selects the SVE instructions for records of lanes and for complex numbers."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import pattern_of, record_size
from vdialects.dialects.isa.sve import sve
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.targets.aarch64.sve.legality import container_bits

RULES = rule = Rules()
_SIZES = {8: "b", 16: "h", 32: "s", 64: "d"}

# With all lanes of a whole record's size on, the first field of each is on.
rule(o.FieldMask(), lambda op, kind: sve.ptrue(e=_SIZES[container_bits(kind) * record_size(op)]))
rule(
    o.Swizzle(x),
    lambda op, x, kind: (sve.trn2 if pattern_of(op)[0] else sve.trn1)(
        x, x, e=_SIZES[container_bits(kind)]
    ),
)
rule(o.CAdd(x, y), lambda op, x, y: sve.fcadd(x, y, rotation=op.number("rotation")))
rule(
    o.CMla(x, y, z),
    lambda op, x, y, z: sve.fcmla(z, x, y, rotation=op.number("rotation")),
    merges=True,
)
