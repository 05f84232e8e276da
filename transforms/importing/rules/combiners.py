"""The opcodes behind upstream's names for ways to reduce, and their identities."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind
from vdialects.transforms.rewriting.folding import identity_of

# fmt: off
_ON_FLOATS = {
    "add": o.FAdd, "addf": o.FAdd, "mul": o.FMul, "mulf": o.FMul,
    "minnumf": o.MinNum, "maxnumf": o.MaxNum, "minimumf": o.Minimum, "maximumf": o.Maximum,
}
_ON_INTEGERS = {
    "add": o.Add, "addi": o.Add, "mul": o.Mul, "muli": o.Mul,
    "and": o.And, "andi": o.And, "or": o.Or, "ori": o.Or, "xor": o.Xor, "xori": o.Xor,
    "minsi": o.SMin, "mins": o.SMin, "maxsi": o.SMax, "maxs": o.SMax,
    "minui": o.UMin, "minu": o.UMin, "maxui": o.UMax, "maxu": o.UMax,
}
# fmt: on


def combiner_named(name: str, kind: Kind) -> o.Opcode:
    combiner = (_ON_FLOATS if kind.is_float else _ON_INTEGERS).get(name)
    if combiner is None:
        raise CompileError(f"'{name}' is no way to reduce values of type {kind}")
    return combiner


def neutral(b: Builder, combiner: o.Opcode, kind: Kind) -> SSAValue:
    if combiner in (o.Mul, o.FMul):
        return b(1, kind)
    return b.pattern(identity_of(combiner, kind), kind)
