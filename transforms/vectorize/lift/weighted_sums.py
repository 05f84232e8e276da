"""Regroups integer sums with constant weights, as in filters, to multiply once for each weight."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops, replace

Terms = list[tuple[SSAValue, int]]
"""Values, each with its weight."""


def regroup_sums(loop: vloop.ForOp, kept: Collection[Operation]) -> None:
    for op in list(nested_ops(loop)):
        if isinstance(op, Primitive) and op.opcode in (o.Add, o.Sub) and op not in kept:
            user = op.result.get_user_of_unique_use()
            if not (isinstance(user, Primitive) and user.opcode in (o.Add, o.Sub)):
                _regroup(op)
    erase_dead(nested_ops(loop))


def _terms(op: Primitive, sign: int) -> Iterator[tuple[SSAValue, int]]:
    for value, own in zip(op.inputs, (sign, sign if op.opcode is o.Add else -sign)):
        inner = producer(value, o.Add, o.Sub, o.Mul) if value.has_one_use() else None
        if inner is None or inner.parent is not op.parent:
            yield value, own
        elif inner.opcode is not o.Mul:
            yield from _terms(inner, own)
        elif weight := constant_of(inner.inputs[1]):
            yield inner.inputs[0], own * weight
        else:
            yield value, own


def _regroup(root: Primitive) -> None:
    groups: dict[int, Terms] = {}
    for value, weight in _terms(root, 1):
        groups.setdefault(abs(weight), []).append((value, weight))
    if all(len(terms) == 1 for size, terms in groups.items() if size > 1):
        return
    b, total, unit = Builder.before(root), None, 1
    for size, terms in sorted(groups.items(), reverse=True):
        if total is None or unit % size == 0:
            total, unit = _added(b, total and b(o.Mul(total, unit // size)), terms), size
        else:
            total, unit = b(o.Add(o.Mul(total, unit), o.Mul(_added(b, None, terms), size))), 1
    replace(root, [b(o.Mul(total, unit))])


def _added(b: Builder, total: SSAValue | None, terms: Terms) -> SSAValue:
    """A carried value comes last, so that the next iteration does not wait for the others."""

    def rank(term: tuple[SSAValue, int]) -> tuple[bool, bool, bool]:
        return isinstance(term[0], BlockArgument), constant_of(term[0]) is not None, term[1] < 0

    for value, weight in sorted(terms, key=rank):
        if total is None:
            total = value if weight > 0 else b(o.Neg(value))
        else:
            total = b((o.Add if weight > 0 else o.Sub)(total, value))
    assert total is not None
    return total
