"""Arm's condition code for each comparison: as it is written, and with its operands swapped."""

from vdialects.dialects import opcodes as o

INTEGER_CODES = {
    o.Eq: ("eq", "eq"),
    o.Ne: ("ne", "ne"),
    o.SLt: ("lt", "gt"),
    o.SLe: ("le", "ge"),
    o.ULt: ("lo", "hi"),
    o.ULe: ("ls", "hs"),
}
FLOAT_CODES = {o.FEq: ("eq", "eq"), o.FLt: ("mi", "gt"), o.FLe: ("ls", "ge")}
"""On the flags of a scalar comparison. Each is false for a NaN."""
