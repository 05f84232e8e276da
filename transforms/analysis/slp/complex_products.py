"""Finds complex products in the sums that make a real and an imaginary part.

A product is two partial ones, as on Arm. Rotation 0 gives (a.re b.re, a.re b.im), and 90 gives
(-a.im b.im, a.im b.re); 180 and 270 are their negations. So `a * b` is 0 and 90, `conj(a) * b`
is 0 and 270, and `a * conj(b)` is the same with its factors exchanged.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from typing import NamedTuple, Protocol

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.slp.nodes import (
    Apply,
    Bundle,
    Flags,
    Member,
    Negated,
    Node,
    Picked,
)
from vdialects.transforms.analysis.slp.scope import Scope

_MAX_TERMS = 9
_SUMS = (o.FAdd, o.FSub, o.Add, o.Sub)


class _Signed(NamedTuple):
    value: SSAValue
    negative: bool


class _Product(NamedTuple):
    first: tuple[SSAValue, SSAValue]
    second: tuple[SSAValue, SSAValue]
    rotations: tuple[int, int]
    """For the imaginary part of `first`, and then for its real part."""


@dataclass
class _Sum:
    """One complex number."""

    products: list[_Product]
    rest: list[tuple[_Signed, _Signed]]

    @property
    def shape(self) -> object:
        return tuple(each.rotations for each in self.products), len(self.rest)


class Packer(Protocol):
    """What a product's parts need of the graph that they are in."""

    scope: Scope

    def op_of(self, member: Member) -> Primitive | None: ...

    def node(self, bundle: Bundle) -> Node: ...

    def add(
        self, bundle: Bundle, left: Node, right: Node, subtracts: Picked, flags: Flags, mask: None
    ) -> Node: ...

    def affinity(self, a: SSAValue, b: SSAValue, apart: int) -> int: ...


def pack_complex(graph: Packer, bundle: Bundle, kind: Kind) -> Node | None:
    """For a bundle of real and imaginary parts in turn, of which each pair has a product."""
    values = [member for member in bundle if isinstance(member, SSAValue)]
    if kind.bits == 1 or kind.is_pointer or len(values) < len(bundle) or len(values) % 2:
        return None
    reader = _Reader(graph)
    if graph.scope.longest_swizzle < 2 or not all(reader.op(v, *_SUMS) for v in values):
        return None
    sums = [reader.read(*parts) for parts in zip(values[::2], values[1::2])]
    if not sums[0].products or len({each.shape for each in sums}) > 1:
        return None
    flags, anything = reader.flags if kind.is_float else frozenset[str](), (None,) * len(bundle)
    total: Node | None = None
    for pairs in zip(*(each.rest for each in sums)):
        node = graph.node(tuple(term.value for pair in pairs for term in pair))
        signs = tuple(term.negative for pair in pairs for term in pair)
        if total is not None:
            total = graph.add(anything, total, node, signs, flags, None)
        else:
            total = Negated(anything, kind, node, signs) if any(signs) else node
    for products in zip(*(each.products for each in sums)):
        first = graph.node(tuple(part for each in products for part in each.first))
        second = graph.node(tuple(part for each in products for part in each.second))
        for rotation in products[0].rotations:
            partial = Apply(anything, kind, o.CMul, (first, second), flags, rotation)
            if total is None:
                total = partial
            elif kind.is_integer or "contract" in flags:
                total = replace(partial, opcode=o.CMla, operands=(first, second, total))
            else:
                total = Apply(anything, kind, o.FAdd, (partial, total), flags)
    assert total is not None
    return replace(total, members=bundle)


def pack_fixed_point_complex(graph: Packer, bundle: Bundle, kind: Kind) -> Node | None:
    """The same for parts that are each a saturating pair of products."""
    forms = {opcode: form for form, opcode in o.PAIRED_PRODUCTS.items()}
    ops = [op for op in map(graph.op_of, bundle) if op is not None and op.opcode in forms]
    if len(ops) < len(bundle) or len(ops) % 2 or graph.scope.longest_swizzle < 2:
        return None
    subtracts, rounds = forms[ops[0].opcode]
    if [forms[op.opcode] for op in ops] != [(subtracts, rounds), (not subtracts, rounds)] * (
        len(ops) // 2
    ):
        return None
    factors: list[tuple[SSAValue, ...]] = []
    for real, imaginary in zip(ops[::2], ops[1::2]):
        crossed = [*_readings(imaginary)]
        found = [(a, c, b, d) for a, b, c, d in _readings(real) if (c, b, a, d) in crossed]
        if not found:
            return None
        factors.append(
            max(found, key=lambda e: graph.affinity(*e[:2], 1) + graph.affinity(*e[2:], 1))
        )
    operands = tuple(graph.node(tuple(v for e in factors for v in e[at : at + 2])) for at in (0, 2))
    numbers = {"conjugates": int(not subtracts), "rounds": int(rounds)}
    return Apply(bundle, kind, o.CMulFixed, operands, properties=numbers)


def _readings(paired: Primitive) -> Iterator[tuple[SSAValue, ...]]:
    """Each order of its four factors that gives the same."""
    products = paired.inputs[:2], paired.inputs[2:]
    adds = paired.opcode in (o.SMulAddFixed, o.SMulAddFixedRound)
    for first, second in permutations(products) if adds else [products]:
        yield from (
            (*one, *other) for one, other in product(permutations(first), permutations(second))
        )


class _Reader:
    def __init__(self, graph: Packer) -> None:
        self.graph = graph
        self.flags = o.FAST_MATH_FLAGS
        """Those that all the sums and products that it has taken apart share."""

    def op(self, value: SSAValue, *opcodes: o.Opcode) -> Primitive | None:
        op = self.graph.op_of(value)
        return op if op and op.opcode in opcodes and op.effect is o.Effect.NONE else None

    def terms(self, value: SSAValue) -> list[_Signed]:
        """Only a sum that may be reassociated has more than two."""
        terms, pending, root = list[_Signed](), [_Signed(value, False)], self.graph.op_of(value)
        assert root is not None
        while pending:
            term = pending.pop()
            op = self.op(term.value, *_SUMS)
            # Negating each term of a sum can change the sign of a zero.
            needed = {"reassoc", "nsz"} if term.negative else {"reassoc"}
            needed = needed if root.kind.is_float else set[str]()
            is_open = op and op.result.has_one_use() and needed <= op.flags & root.flags
            if op is None or not (op is root or is_open) or len(terms + pending) >= _MAX_TERMS:
                terms.append(term)
                continue
            self.flags &= op.flags
            left, right = op.inputs
            pending.append(_Signed(right, term.negative != (op.opcode in (o.FSub, o.Sub))))
            pending.append(_Signed(left, term.negative))
        return terms

    def unsigned(self, value: SSAValue, negative: bool) -> _Signed:
        negation = self.op(value, o.FNeg)
        return _Signed(negation.inputs[0], not negative) if negation else _Signed(value, negative)

    def factors(self, term: _Signed) -> Iterator[tuple[SSAValue, SSAValue, bool, Primitive]]:
        """Those of a product in either order, its sign, and its op."""
        term = self.unsigned(*term)
        op = self.op(term.value, o.FMul, o.Mul)
        # A product of narrower integers has better instructions.
        if op and not any(self.op(factor, o.SExt, o.ZExt) for factor in op.inputs):
            left = self.unsigned(op.inputs[0], term.negative)
            right = self.unsigned(op.inputs[1], left.negative)
            yield left.value, right.value, right.negative, op
            yield right.value, left.value, right.negative, op

    def read(self, real: SSAValue, imaginary: SSAValue) -> _Sum:
        parts, products = (self.terms(real), self.terms(imaginary)), list[_Product]()
        if len(parts[0]) != len(parts[1]):
            return _Sum([], [])
        while readings := list(self.products(*parts)):
            found, used, flags = max(readings, key=lambda each: self.score(each[0]))
            products.append(found)
            self.flags &= flags
            for terms, term in zip((*parts, *parts), used):
                terms.remove(term)
        return _Sum(products, list(zip(*parts)))

    def products(
        self, real: list[_Signed], imaginary: list[_Signed]
    ) -> Iterator[tuple[_Product, tuple[_Signed, ...], frozenset[str]]]:
        """Each way to read four terms as a product, with those terms and their flags."""
        halves = [
            (shared, (in_real, in_imaginary), (minus, also), (one, other), op.flags & too.flags)
            for one, other in product(real, imaginary)
            for shared, in_real, minus, op in self.factors(one)
            for same, in_imaginary, also, too in self.factors(other)
            if same is shared
        ]
        for by_real, by_imaginary in permutations(halves, 2):
            re, second, signs, terms, flags = by_real
            im, crossed, crossed_signs, more, more_flags = by_imaginary
            is_distinct = all(
                one != other or part.count(one) > 1
                for one, other, part in zip(terms, more, (real, imaginary))
            )
            has_signs = signs[0] == signs[1] and crossed_signs[0] != crossed_signs[1]
            if is_distinct and has_signs and crossed == second[::-1]:
                rotations = (270 if crossed_signs[1] else 90, 180 if signs[0] else 0)
                yield _Product((re, im), second, rotations), (*terms, *more), flags & more_flags

    def score(self, found: _Product) -> tuple[int, bool]:
        """It is the first factor whose parts are repeated, which costs nothing if it is fixed."""
        affinity = sum(self.graph.affinity(*parts, 1) for parts in (found.first, found.second))
        return affinity, self.graph.scope.akin(*found.first)
