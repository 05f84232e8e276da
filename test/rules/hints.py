"""Patterns that lead to rules whose own patterns seldom do, for each group of rules."""

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import f32, f64, i1, i8, i16, i32, i64
from vdialects.transforms.rewriting.patterns import x, y, z

_ANY_ORDER = o.REDUCTIONS[o.FAdd](x, y, flags={"reassoc"})
_LANE = o.Extract(x, 1, kind=i32)
_NARROW = o.Trunc(o.AShr(o.Add(x, y), 8, kind=i16), kind=i8)

HINTS = {
    "vectorize": [
        o.SMin(o.SMax(o.Add(x, y), -128), 127, kind=i16),
        o.SMax(o.Sub(x, y), 0, kind=i16),
        *(shift(o.Mul(x, y), 16, kind=i32) for shift in (o.LShr, o.AShr)),
    ],
    "targets.sve": [
        _NARROW,
        o.Mul(_NARROW, z),
        o.Trunc(o.AShr(o.Add(x, 8), 4, kind=i16), kind=i8),
        *(convert(_LANE, kind=f32) for convert in (o.SIToFP, o.UIToFP)),
    ],
    "targets.mve": [
        o.Bitcast(x, kind=f64),
        o.Bitcast(o.FAbs(x), kind=i64),
        o.Trunc(o.Bitcast(o.FMul(x, y), kind=i64), kind=i32),
        *(o.Trunc(dot(kind=i64), kind=i32) for dot in (o.SDot, o.UDot)),
    ],
    "targets.x86": [_ANY_ORDER, o.Or(o.Not(o.FEq(x, y)), z, kind=i1)],
    "algebra": [o.And(o.Add(o.And(x, -16), 32), 3), o.Ne(o.And(x, 3), 9)],
    "machine": [_ANY_ORDER],
    "expanding": [_ANY_ORDER],
}
