"""The steps that make the vectors of a function fit a target's registers."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.dominance import reverse_postorder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.sizes import Size
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.machine.branches import set_order
from vdialects.transforms.machine.vector_types.padding import pad
from vdialects.transforms.machine.vector_types.splitting import split
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import erase, nested_ops, values_in
from vdialects.transforms.rewriting.numbering import number_values
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y
from vdialects.transforms.target.target import Target


def fit_vectors(function: FuncOp, target: Target) -> None:
    legality = target.legality
    set_order(function.body, reverse_postorder(function.body))
    kinds = {kind for value in values_in(function) if not legality.holds(kind := kind_of(value))}
    for op in nested_ops(function):
        if isinstance(op, Primitive) and legality.needs_other_types(op):
            kinds.update(map(kind_of, (*op.inputs, *op.results)))
    pad(function, {kind.lanes for kind in kinds if kind.lanes}, target)
    if legality.has(o.Interleave):
        from vdialects.transforms.machine.vector_types.parity import order_by_parity

        order_by_parity(function, target.vectors.register_bits)
    split(function, target)
    apply_rules(function, _KNOWN_MASKS, target=target)
    for op in list(nested_ops(function)):
        if isinstance(op, Primitive) and not op.results and constant_of(op.mask) == 0:
            erase(op)
    number_values(function.body)


_KNOWN_MASKS = rule = Rules(ALGEBRA)


@rule.on(o.LaneMask(c, d))
def _all_or_none(c: int, d: int, op: Primitive, target: Target) -> int | None:
    bounds, vscale = kind_of(op.inputs[0]), target.vectors.known_vscale
    count, lanes = bounds.unsigned(d) - bounds.unsigned(c), op.kind.vector_lanes.size
    lanes = lanes if vscale is None else Size(lanes.at(vscale))
    return 0 if count <= 0 else -1 if lanes.known_at_most(Size(count)) else None


@rule.on(o.And(o.LaneMask(0, x), o.LaneMask(0, y)))
def _shorter(b: Builder, x: SSAValue, y: SSAValue) -> Expression:
    bits = max(kind_of(x).bits, kind_of(y).bits)
    return o.LaneMask(0, b(o.UMin(*(b.resize(count, bits, signed=False) for count in (x, y)))))


@rule.on(o.Extract(o.LaneMask(0, d), c))
def _known_lane(c: int, d: int) -> int | None:
    return -(c < d) if c >= 0 and d >= 0 else None


@rule.on(
    *(
        opcode()
        for opcode in o.OPCODES
        if opcode.signature.masked_like and opcode.signature.has_result
        if opcode not in (o.PtrAdd, o.LoadFirstFaulting, *o.EXPANDED_EARLY)
    ),
    when=lambda op: constant_of(op.mask) == 0,
    merges=True,
)
def _no_active_lane(op: Primitive) -> Expression:
    if op.opcode.signature.masked_like != -1:
        return op.inputs[0]
    return op.passthrough or o.Undef()
