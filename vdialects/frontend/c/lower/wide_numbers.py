"""Computes on `__int128` and on floats wider than a double, each of which is two values."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import Kind, i64, kind_of
from vdialects.dialects.wide_kinds import MODES
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.tree import Compute, Constant, Expression, Routine
from vdialects.frontend.c.types import BOOL, FLOAT, INT, pieces_of_value
from vdialects.transforms.expanding import double_words
from vdialects.transforms.expanding.double_words import Words

# libgcc and compiler-rt name a routine for the modes of its operand and its result.
_ROUTINES = {
    **{op.FAdd: "add{0}3", op.FSub: "sub{0}3", op.FMul: "mul{0}3", op.FDiv: "div{0}3"},
    **{op.SDiv: "div{0}3", op.UDiv: "udiv{0}3", op.SRem: "mod{0}3", op.URem: "umod{0}3"},
    **{op.FExt: "extend{0}{1}2", op.FNarrow: "trunc{0}{1}2"},
    **{op.FPToSI: "fix{0}{1}", op.FPToUI: "fixuns{0}{1}"},
    **{op.SIToFP: "float{0}{1}", op.UIToFP: "floatun{0}{1}"},
}
# A comparison's routine gives an integer that compares with zero as its operands do.
_COMPARISONS = {
    op.FEq: ("eq", "eq", op.Eq),
    op.FLt: ("lt", "gt", op.SLt),
    op.FLe: ("le", "ge", op.SLe),
}


def by_routine(node: Compute) -> Expression | None:
    """The same through the runtime library, unless it takes only a few instructions."""
    opcode, first = node.opcode, node.operands[0]
    source, result = first.type.kind, node.type.kind
    if opcode in _COMPARISONS:
        *names, test = _COMPARISONS[opcode]
        order = Routine(INT, f"__{names[node.swapped]}{MODES[source]}2", node.operands)
        return Compute(BOOL, test, [order, Constant(INT, 0)], swapped=node.swapped)
    if opcode not in _ROUTINES:
        return None
    if source.is_half:
        return Compute(node.type, opcode, [Compute(FLOAT, op.FExt, [first])])
    if result.is_half and source.is_integer:
        return Compute(node.type, op.FNarrow, [Compute(FLOAT, opcode, [first])])
    name = _ROUTINES[opcode].format(MODES[source], MODES[result])
    return Routine(node.type, f"__{name}", node.operands)


def constant(emit: Emitter, node: Constant) -> Sequence[SSAValue]:
    pieces = pieces_of_value(node.type)
    return [emit.constant(kind, node.pattern >> 8 * offset) for offset, kind in pieces]


def compute(
    emit: Emitter, opcode: op.Opcode, kind: Kind, operands: Sequence[Sequence[SSAValue]]
) -> Sequence[SSAValue]:
    first = operands[0]
    match opcode:
        case op.Select:
            return [emit.compute(opcode, kind_of(a), *first, a, b) for a, b in zip(*operands[1:])]
        case op.Trunc:
            return [emit.resize(first[0], kind)]
        case op.SExt | op.ZExt:
            return double_words.extend(emit.located(), first[0], 64, signed=opcode is op.SExt)[:2]
        case op.Bitcast:
            return [first[0], emit.located().resize(first[1], i64.bits, signed=True)]
        case op.FNeg | op.FAbs | op.CopySign:
            return [first[0], _with_sign(emit, opcode, first[1], operands[-1][1])]
        case _:
            return double_words.compute(emit.located(), opcode, *(Words(*it) for it in operands))


def _with_sign(emit: Emitter, opcode: op.Opcode, high: SSAValue, other: SSAValue) -> SSAValue:
    kind = kind_of(high)
    sign = 1 << kind.bits - 1
    if opcode is op.FNeg:
        return emit.compute(op.Xor, kind, high, sign)
    size = emit.compute(op.And, kind, high, ~sign)
    if opcode is op.FAbs:
        return size
    return emit.compute(op.Or, kind, size, emit.compute(op.And, kind, other, sign))
