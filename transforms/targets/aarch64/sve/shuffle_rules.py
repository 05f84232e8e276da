"""Selects SVE's shuffles, of vectors and of predicates.

Half as many lanes have containers of twice the size. So a split unpacks, and a `concat` packs.
"""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import ZR
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.scalar_rules import integer_view
from vdialects.transforms.targets.aarch64.sve.vector_rules import container_size

RULES = rule = Rules()


def _unpack(name: str, vector: SSAValue, kind: Kind) -> Term:
    return sve[name](vector, e=container_size(kind), source=container_size(kind_of(vector)))


def _is_packed(x: SSAValue) -> bool:
    return kind_of(x).minimum_bits == 128


for split, side in ((o.SplitLow, "lo"), (o.SplitHigh, "hi")):
    for extend, sign in ((o.SExt, "s"), (o.ZExt, "u")):
        rule(
            extend(split(x)),
            lambda x, kind, name=f"{sign}unpk{side}": _unpack(name, x, kind),
            when=_is_packed,
        )
    rule(split(x), sve[f"punpk{side}"](x), when=lambda kind: kind.is_mask)
    rule(split(x), lambda x, kind, name=f"uunpk{side}": _unpack(name, x, kind))

for shift in (o.LShr, o.AShr):
    rule(
        o.Concat(o.Trunc(shift(x, c)), o.Trunc(shift(y, c))),
        sve.uzp2(x, y),
        when=lambda x, y, c, kind: (
            c == kind.bits
            and kind.minimum_bits == 128
            and kind_of(x).bits == kind_of(y).bits == 2 * c
        ),
    )

_NAMES = {
    o.Concat: "uzp1",
    o.UnzipEven: "uzp1",
    o.UnzipOdd: "uzp2",
    o.ZipLow: "zip1",
    o.ZipHigh: "zip2",
}


@rule.on(*(opcode(x, y) for opcode in _NAMES))
def _from_both(op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    return sve[_NAMES[op.opcode] + "_p" * kind.is_mask](x, y, e=container_size(kind))


_EVEN_LANES = o.Eq(o.And(o.Step(), 1), 0)
rule(o.Select(_EVEN_LANES, x, o.SlideIn(y, z)), sve.trn1(x, y), when=_is_packed)
rule(o.Select(_EVEN_LANES, o.Splice(x, z, 1), y), sve.trn2(x, y), when=_is_packed)
rule(
    o.Splice(x, y, c),
    lambda x, y, c, kind: sve.ext(x, y, imm=c * kind.element_bytes),
    when=lambda x, c, kind: _is_packed(x) and 0 <= c * kind.bits < 128,
)


@rule.on(o.Splice(x, y, z))
def _splice(s: Selector, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Term:
    offset, size = s.resize(z, max(kind_of(z).bits, 32), signed=False), container_size(kind)
    skipped = sve.whilelo(ZR, offset, e=size, r=integer_view(kind_of(offset)))
    return sve.splice(x, y, sve.not_p(skipped), e=size)
