"""Rolls up a loop whose body is the same statements several times over."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import gcd
from typing import TypeVar

from xdsl.ir import BlockArgument, SSAValue

from vdialects.diagnostics import remark
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Affine, accesses_of, affine_in, is_invariant
from vdialects.transforms.analysis.aliasing import may_overlap
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.analysis.slp.nodes import Apply, Leaf, Node, reachable
from vdialects.transforms.analysis.slp.scope import Scope
from vdialects.transforms.loops.surgery import ENTERED
from vdialects.transforms.rewriting.editing import erase, replace

_MOST_COPIES = 64
T = TypeVar("T")


@dataclass(frozen=True)
class _Reduction:
    """Carried values that are only ever combined with terms, and afterwards with each other."""

    carried: tuple[BlockArgument, ...]
    combiner: o.Opcode
    flags: frozenset[str]
    terms: tuple[SSAValue, ...]


def reroll(loop: vloop.ForOp) -> bool:
    """For a canonical loop. Promises about its iterations would not hold for the shorter ones."""
    ops = ops_of(loop.body)[:-1]
    is_plain = all(isinstance(op, Primitive) and _is_scalar_work(op) for op in ops)
    if not is_plain or set(loop.attributes) - {ENTERED, vloop.SCHEDULE}:
        return False
    rolling = _Rolling(loop)
    if (reductions := _reductions(loop)) is None or (streams := rolling.streams()) is None:
        return False
    most = gcd(*map(len, streams), *(len(each.terms) for each in reductions))
    factors = (copies for copies in range(min(most, _MOST_COPIES), 1, -1) if most % copies == 0)
    return any(rolling.roll(copies, streams, reductions) for copies in factors)


def _is_scalar_work(op: Primitive) -> bool:
    if op.opcode in (o.Load, o.Store):
        return not (op.kind.is_vector or op.flags or "bits" in op.properties)
    return not op.kind.is_vector and (op.opcode.signature.lanewise or op.opcode is o.Const)


def _reductions(loop: vloop.ForOp) -> list[_Reduction] | None:
    found: dict[Hashable, _Reduction] = {}
    for carried, following, result in zip(loop.carried, loop.terminator.values, loop.results):
        last = producer(following, o.Mul, o.FMul, *o.REDUCTIONS)
        chain = _combinations(carried, last.opcode) if last else []
        if last is None or chain[-1:] != [last] or not following.has_one_use():
            return None
        leaves, flags = _terms(chain, carried)
        after = _combinations(result, last.opcode)
        is_shared = after and all(map(_is_associative, (*chain, *after)))
        key = after[-1] if is_shared else result
        same = found.get(key) or _Reduction((), last.opcode, flags, ())
        values, terms = (*same.carried, carried), (*same.terms, *leaves)
        found[key] = _Reduction(values, last.opcode, flags & same.flags, terms)
    return list(found.values())


def _is_associative(op: Primitive) -> bool:
    return op.effect is o.Effect.NONE and (not op.kind.is_float or "reassoc" in op.flags)


def _terms(chain: list[Primitive], carried: SSAValue) -> tuple[list[SSAValue], frozenset[str]]:
    """What a chain combines with `carried`, in order, and the flags that all of that shares."""
    flags, is_free = chain[0].flags - o.WRAP_FLAGS, all(map(_is_associative, chain))
    terms: list[SSAValue] = []
    for link, previous in zip(chain, (carried, *(each.result for each in chain))):
        flags &= link.flags
        pending = [link.inputs[link.inputs[0] is previous]]
        while pending:
            op = producer(term := pending.pop(), link.opcode)
            if op and is_free and _is_associative(op) and op.parent is link.parent:
                flags &= op.flags
                pending += op.inputs[::-1]
            else:
                terms.append(term)
    return terms, flags


def _combinations(value: SSAValue, combiner: o.Opcode) -> list[Primitive]:
    """The ops that in turn combine it with other values, as long as it has no other use."""
    chain: list[Primitive] = []
    while isinstance(user := value.get_user_of_unique_use(), Primitive) and user.opcode is combiner:
        chain.append(user)
        value = user.result
    return chain


class _Rolling:
    def __init__(self, loop: vloop.ForOp) -> None:
        self.loop, self.polynomials = loop, Polynomials()
        self.rank = {op: rank for rank, op in enumerate(loop.body.ops)}

    def affine(self, value: SSAValue) -> Affine | None:
        if kind_of(value).is_float or kind_of(value).bits == 1:
            return None
        return affine_in(self.loop, self.polynomials.of(value))

    def packs(self, op: Primitive) -> bool:
        return op in self.rank and op.opcode is not o.Const and self.affine(op.result) is None

    def akin(self, a: SSAValue, b: SSAValue) -> bool:
        one, other = self.affine(a), self.affine(b)
        return bool(one and other and (one.base - other.base).constant is not None)

    def streams(self) -> list[list[Primitive]] | None:
        """The stores that move together, each list in the direction that it moves."""
        accesses, streams = accesses_of(self.loop, self.polynomials), dict[Hashable, list]()
        # An address that moves every time shows that the new trip count cannot overflow.
        self.longest_stride = max((abs(access.stride or 0) for access in accesses), default=0)
        for access in (each for each in accesses if each.writes):
            if access.affine is None or not access.stride:
                return None
            key = access.affine.base.keeping(bool), access.stride, access.op.kind
            place = access.affine.base.factor_of() * access.stride
            streams.setdefault(key, []).append((place, self.rank[access.op], access.op))
        return [[op for *_, op in sorted(stream)] for stream in streams.values()]

    def roll(self, copies: int, streams: list[list[Primitive]], sums: list[_Reduction]) -> bool:
        from vdialects.transforms.analysis.slp.graph import Graph

        graph = Graph(Scope(self.packs, {}, self.akin, blends=False))
        stores = {
            bundle: tuple(graph.node(inputs) for inputs in zip(*(op.inputs for op in bundle)))
            for stream in streams
            for bundle in _bundles(stream, copies)
        }
        terms = [[*map(graph.node, _bundles(self.in_turn(each), copies))] for each in sums]
        nodes = reachable(node for roots in (*stores.values(), *terms) for node in roots)
        if copies > self.longest_stride or not all(self.repeats(n, copies) for n in nodes):
            return False
        # The first copy gives the order of the new body.
        work = {n: (*filter(None, map(producer, n.values)),) for n in nodes if isinstance(n, Apply)}
        steps = sorted((*work.items(), *zip(stores, stores)), key=lambda s: self.rank[s[1][0]])
        if not self.keeps_order([ops for _, ops in steps if ops[0].opcode in (o.Load, o.Store)]):
            return False
        b, loop = Builder.before(self.loop), self.loop
        inits = [_combined(b, s, [loop.inits[c.index - 1] for c in s.carried]) for s in sums]
        end = b(o.Mul(loop.end, copies, flags={"nuw"}))
        rolled = b.insert(vloop.ForOp(loop.start, end, loop.step, inits))
        rolled.attributes, rolled.index.name_hint = dict(loop.attributes), loop.index.name_hint
        with b.inside(rolled.body):
            made = {n: self.leaf(b, n, rolled.index) for n in nodes if n not in work}
            for step, ops in steps:
                b.location = ops[0].location
                if isinstance(step, Apply):
                    inputs = (made[operand] for operand in step.operands)
                    made[step] = b(step.opcode(*inputs, flags=step.flags), step.kind)
                else:
                    b.op(o.Store(*(made[operand] for operand in stores[step])))
            totals = [
                _combined(b, each, [carried, *(made[node] for node in nodes)])
                for each, carried, nodes in zip(sums, rolled.carried, terms)
            ]
            b.insert(vloop.YieldOp(*totals))
        remark(loop, f"loop rolled up: its body did the same {copies} times")
        _replace_results(loop, sums, rolled.results)
        return True

    def in_turn(self, reduction: _Reduction) -> Sequence[SSAValue]:
        """Its terms by what they load first, where their order is free and that tells."""
        addresses = [self.first_address(term) for term in reduction.terms]
        streams = {each and each.base.keeping(bool) for each in addresses}
        is_free = reduction.combiner is o.Add and len(streams) == 1
        places = [each.base.factor_of() * (each.stride.constant or 0) for each in addresses if each]
        if not (is_free and places):
            return reduction.terms
        return [term for _, term in sorted(zip(places, reduction.terms), key=lambda e: e[0])]

    def first_address(self, value: SSAValue) -> Affine | None:
        while (op := producer(value)) in self.rank and op and op.inputs:
            if op.opcode is o.Load:
                return self.affine(op.address)
            value = op.inputs[0]
        return None

    def repeats(self, node: Node, copies: int) -> bool:
        """Whether each copy does what the first would do that much later."""
        if isinstance(node, Apply):
            ops = (producer(value) for value in node.values)
            return len(node.values) == copies and all(op and op.opcode is node.opcode for op in ops)
        if not isinstance(node, Leaf):
            return False
        if len(set(node.members)) == 1 and is_invariant(node.values[0], self.loop):
            return True
        affines = [affine for value in node.values if (affine := self.affine(value))]
        if len(affines) < copies:
            return False
        base, step = affines[0].base, affines[1].base - affines[0].base
        return all(each == Affine(base + step * n, step * copies) for n, each in enumerate(affines))

    def keeps_order(self, accesses: list[tuple[Primitive, ...]]) -> bool:
        in_turn = [op for copy in zip(*accesses) for op in copy]
        return not any(
            may_overlap(earlier, later, self.polynomials)
            for earlier, later in combinations(in_turn, 2)
            if self.rank[earlier] > self.rank[later] and not (earlier.results and later.results)
        )

    def leaf(self, b: Builder, node: Node, index: SSAValue) -> SSAValue:
        first, second = node.values[:2]
        if first is second and is_invariant(first, self.loop):
            return first
        one, other = self.affine(first), self.affine(second)
        assert one is not None and other is not None
        step: Polynomial = other.base - one.base
        offset = o.Mul(b.resize(index, step.kind.bits, signed=False), step.build(b))
        if node.kind.is_pointer:
            return b(o.PtrAdd(one.base.build_address(b), offset))
        return b(o.Add(one.base.build(b), offset))


def _bundles(items: Sequence[T], copies: int) -> list[tuple[T, ...]]:
    """Each has the same item of each copy."""
    each = len(items) // copies
    return [tuple(items[first::each]) for first in range(each)]


def _combined(b: Builder, reduction: _Reduction, values: Sequence[SSAValue]) -> SSAValue:
    total, *others = values
    for value in others:
        total = b(reduction.combiner(total, value, flags=reduction.flags))
    return total


def _replace_results(loop: vloop.ForOp, sums: list[_Reduction], totals: Sequence[SSAValue]) -> None:
    """The first result of a reduction takes its total, and the others drop out of its tree."""
    for reduction, total in zip(sums, totals):
        first, *others = (loop.results[carried.index - 1] for carried in reduction.carried)
        first.replace_all_uses_with(total)
        for result in others:
            for op in (e for v in (total, result) for e in _combinations(v, reduction.combiner)):
                op.flags -= o.WRAP_FLAGS
            user = result.get_user_of_unique_use()
            assert isinstance(user, Primitive)
            replace(user, [user.inputs[user.inputs[0] is result]])
    erase(loop)
