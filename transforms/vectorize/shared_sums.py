"""Lets several sums share the work of adding up their lanes, as the rows of a block have."""

from __future__ import annotations

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i32, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.expanding.halves import halves
from vdialects.transforms.rewriting.editing import erase_dead, primitives_in, replace

_SUM = o.REDUCTIONS[o.Add]
_SHARED_BITS = 128


def share_reductions(function: Operation) -> None:
    blocks: dict[tuple[Block, Kind], list[Primitive]] = {}
    for op in primitives_in(function, _SUM):
        if op.parent and op.mask is None and op.kind.bits >= 32:
            blocks.setdefault((op.parent, kind_of(op.inputs[1])), []).append(op)
    for (block, kind), sums in blocks.items():
        if len(sums) > 1 and any([_add_first(op) for op in sums if op.parent]):
            sums = [op for op in primitives_in(block, _SUM) if op.parent is block]
            sums = [op for op in sums if kind_of(op.inputs[1]) is kind and op.mask is None]
        count = _SHARED_BITS // kind.bits
        if not kind.vector_lanes.scalable and kind.minimum_bits >= _SHARED_BITS:
            for first in range(0, len(sums) - count + 1, count):
                _transpose(sums[first : first + count])


def _add_first(reduction: Primitive) -> bool:
    """If only a weighted sum of it and others is needed, weighs and adds their vectors instead."""
    root = reduction
    while (user := root.result.get_user_of_unique_use()) and user.parent is reduction.parent:
        if not (isinstance(user, Primitive) and user.opcode in (o.Add, o.Mul)):
            break
        root = user
    total, vector = Polynomials().of(root.result), kind_of(reduction.inputs[1])
    found = (producer(value, _SUM) for value in total.values)
    sums = {op.result: op for op in found if op and _goes_only_to(op, root)}
    sums = {value: op for value, op in sums.items() if kind_of(op.inputs[1]) is vector}
    is_linear = all(sum(atom.value in sums for atom in each) <= 1 for each, _ in total.terms)
    if len(sums) < 2 or not is_linear:
        return False
    b = Builder.before(root)
    lanes = b(0, vector)
    for value, op in sums.items():
        parts = total.split_on(value)
        assert parts is not None
        total = parts[0]
        lanes = b(o.Add(lanes, o.Mul(op.inputs[1], b(o.Splat(parts[1].build(b)), vector))))
    root.result.replace_all_uses_with(b(o.Add(total.build(b), b(_SUM(b(0, root.kind), lanes)))))
    erase_dead(ops_of(b.block))
    return True


def _goes_only_to(reduction: Primitive, root: Primitive) -> bool:
    if reduction.mask is not None or constant_of(reduction.inputs[0]) != 0:
        return False
    op: Operation | None = reduction
    while op is not None and op is not root and len(op.results) == 1:
        op = op.results[0].get_user_of_unique_use()
    return op is root and reduction.kind is root.kind and reduction.parent is root.parent


def _transpose(sums: list[Primitive]) -> None:
    """Adds neighbours in two vectors at a time, until each lane of one has a whole sum."""
    first, ops = sums[0], ops_of(sums[0].parent) if sums[0].parent else []
    late = {value for op in ops[ops.index(first) :] for value in op.results}
    if any(op.inputs[1] in late for op in sums):
        return
    b, vectors = Builder.before(first), list[SSAValue]()
    for vector in (op.inputs[1] for op in sums):
        while kind_of(vector).minimum_bits > _SHARED_BITS:
            vector = b(o.Add(*halves(b, vector)))
        vectors.append(vector)
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2])
        vectors = [b(o.Add(b(o.UnzipEven(*pair)), b(o.UnzipOdd(*pair)))) for pair in pairs]
    for lane, op in enumerate(sums):
        b = Builder.before(op)
        replace(op, [b(o.Add(op.inputs[0], b(o.Extract(vectors[0], b(lane, i32)), op.kind)))])
