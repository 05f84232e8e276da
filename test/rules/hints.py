"""Patterns that lead to rules whose own patterns seldom do, for each group of rules."""

from vdialects.dialects import opcodes as o
from vdialects.transforms.rewriting.patterns import w, x, y, z

_ANY_ORDER = o.REDUCTIONS[o.FAdd](x, y, flags={"reassoc"})

HINTS = {
    "algebra": [
        o.And(o.Add(o.And(x, -16), 32), 3),
        o.LShr(o.Add(o.And(x, -4), 3), 3),
        o.Ne(o.And(x, 3), 9),
        o.UMax(o.And(x, 3), 9),
        o.Select(o.SLt(x, y), o.Select(o.ULt(y, z), w, z), z),
        o.Select(o.SLt(7, x), 7, o.SMax(x, -9)),
    ],
    "machine": [_ANY_ORDER],
    "expanding": [_ANY_ORDER],
}
