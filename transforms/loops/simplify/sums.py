"""Keeps a sum in a vector across a loop that would add up its lanes in each iteration."""

from __future__ import annotations

from xdsl.ir import BlockArgument, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accumulation import Accumulation, accumulation_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.rewriting.folding import identity_of
from vdialects.transforms.target.vectors import Vectors

_SUMS = (o.Add, o.Xor, o.FAdd)
_REDUCTIONS = tuple(o.REDUCTIONS[each] for each in _SUMS)
_ANY_ORDER = frozenset({"reassoc"})


def _sum_in(loop: vloop.CountedLoop, carried: BlockArgument) -> Accumulation | None:
    found = None if loop.exits else accumulation_of(loop, carried)
    is_free = found and found.is_associative and found.combiner in _SUMS
    return (
        found if found and is_free and all(e.effect is o.Effect.NONE for e in found.steps) else None
    )


def _is_worth_keeping(carried: SSAValue, vectors: Vectors) -> bool:
    return kind_of(carried).is_float or not vectors.sums_into_scalars


def adds_to_outer_sum(result: OpResult, vectors: Vectors) -> bool:
    """Whether a loop's sum will likely stay a vector across the loop around it.

    It looks only at where the result goes, since copies that are being planned use the inputs.
    """
    loop, outer = result.op, result.op.parent_op()
    if not (isinstance(loop, vloop.ForOp) and isinstance(outer, vloop.ForOp)):
        return False
    value, added = result, [loop.inits[result.index]]
    while _is_worth_keeping(value, vectors) and (use := value.get_unique_use()):
        if (user := use.operation) is outer.terminator:
            return outer.carried[use.index] in added
        if not (isinstance(user, Primitive) and user.opcode in _SUMS):
            break
        value, added = user.result, [*added, *user.inputs]
    return False


def keep_sums_in_vectors(loop: vloop.ForOp, vectors: Vectors) -> bool:
    own = (op for op in ops_of(loop.body) if isinstance(op, Primitive))
    if not (loop.carried and any(op.opcode in _REDUCTIONS for op in own)):
        return False
    changed = False
    for carried in [each for each in loop.carried if _is_worth_keeping(each, vectors)]:
        found = _sum_in(loop, carried)
        # With a choice between partial sums, a step might not count.
        if found is None or len(found.values) > len(found.steps) + 1:
            continue
        for reduction in [*filter(None, (_reduction_at(e, found) for e in found.steps))]:
            for step in found.steps:
                step.flags -= o.WRAP_FLAGS
            _sink(loop, surgery.position_of(loop, carried), reduction)
            changed = True
    return changed


def _reduction_at(step: Primitive, found: Accumulation) -> Primitive | None:
    """The step itself, or what it adds."""
    op, wanted = step, o.REDUCTIONS[found.combiner]
    if step.opcode is found.combiner:
        added = next(value for value in step.inputs if value not in found.values)
        op = producer(added, wanted) if added.has_one_use() else None
    if op is None or op.opcode is not wanted or op.parent is not step.parent or op.mask:
        return None
    is_free = op.kind.is_integer or "reassoc" in op.flags
    return op if is_free and op.effect is o.Effect.NONE else None


def _sink(loop: vloop.ForOp, position: int, reduction: Primitive) -> None:
    (start, vector), combiner = reduction.inputs, o.COMBINERS[reduction.opcode]
    kind, b = kind_of(vector), Builder.before(loop)
    nothing = b(o.Splat(b.pattern(identity_of(combiner, kind.element), kind.element)), kind)
    lanes = surgery.add_carried(loop, nothing)
    if not _start_from(vector, lanes, combiner, reduction):
        vector = Builder.before(reduction)(combiner(lanes, vector, flags=_ANY_ORDER))
    surgery.set_next(loop, lanes, vector)
    result = loop.results[position]
    total = Builder.after(loop)(reduction.opcode(result, loop.results[-1], flags=reduction.flags))
    result.replace_uses_with_if(total, lambda use: use.operation is not total.owner)
    replace(reduction, [start])


def _first_dot(vector: SSAValue, user: Primitive) -> Primitive | None:
    """Of those that make it, one after the other, if that one adds to zero."""
    while (dot := producer(vector, o.SDot, o.UDot)) and vector.has_one_use():
        if dot.parent is not user.parent:
            return None
        if constant_of(vector := dot.inputs[0]) == 0:
            return dot
    return None


def _start_from(vector: SSAValue, lanes: SSAValue, combiner: o.Opcode, user: Primitive) -> bool:
    """Has the inner loop or the dots that sum into the vector from zero go on from these lanes."""
    if (dot := _first_dot(vector, user)) and combiner is o.Add:
        dot.operands[0] = lanes
        return True
    inner = vector.owner
    if not (isinstance(inner, vloop.CountedLoop) and isinstance(vector, OpResult)):
        return False
    found, init = _sum_in(inner, inner.carried[vector.index]), inner.inits[vector.index]
    is_own = inner.parent is user.parent and vector.has_one_use()
    start, kind = constant_of(init), kind_of(init).element
    is_empty = start is not None and kind.unsigned(start - identity_of(combiner, kind)) == 0
    if not (found and found.combiner is combiner and is_own and is_empty):
        return False
    for step in found.steps:
        step.flags -= o.WRAP_FLAGS
    inner.operands[inner.CONTROL_OPERANDS + vector.index] = lanes
    return True
