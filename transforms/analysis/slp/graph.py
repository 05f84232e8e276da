"""Builds the SLP graph bottom-up, from bundles of values along their def-use chains.

The values are scalars in straight-line code, and vectors of one field each in a plan.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import cast

from xdsl.ir import OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import FIRST, SWAPPED
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.slp.complex_products import (
    pack_complex,
    pack_fixed_point_complex,
)
from vdialects.transforms.analysis.slp.nodes import (
    Apply,
    Bundle,
    Fetch,
    Final,
    Flags,
    Leaf,
    Member,
    Negated,
    Node,
    Passed,
    Picked,
    Picks,
    Swizzled,
    repeating_order,
    repeating_picks,
)
from vdialects.transforms.analysis.slp.scope import Scope, Stream

Mask = Node | None
_ADDITIONS = {o.Sub: o.Add, o.FSub: o.FAdd}
_NEUTRAL = dict.fromkeys((o.Add, o.Sub, o.Or, o.Xor, o.Shl, o.LShr, o.AShr), 0)
_NEUTRAL |= {o.Mul: 1, o.And: -1}
_LOOKAHEAD = 3
_MAX_DEPTH, _MAX_NODES = 60, 400
"""Beyond these a bundle is a leaf. Fields that do not line up can meet in very many bundles."""


class Graph:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.homes: dict[SSAValue, tuple[Node, int]] = {}
        """The first node that computes each value once, and its field there."""
        self._nodes: dict[Hashable, Node] = {}
        self._affinities: dict[Hashable, int] = {}
        self._depth = 0
        self.op_of, self._sort_of = cache(self._op_of), cache(self._find_sort)

    def _op_of(self, member: Member) -> Primitive | None:
        op = producer(member) if isinstance(member, SSAValue) else None
        return op if op is not None and self.scope.packs(op) else None

    def node(self, bundle: Bundle, kind: Kind | None = None) -> Node:
        """`kind` is needed if the members are all constants."""
        kind = kind or next(kind_of(each).element for each in bundle if isinstance(each, SSAValue))
        if (bundle, kind) not in self._nodes:
            self._depth += 1
            has_room = self._depth < _MAX_DEPTH and len(self._nodes) < _MAX_NODES
            node = self._pack(bundle, kind) if has_room else None
            self._depth -= 1
            self._add(bundle, node or Leaf(bundle, kind), kind)
        return self._nodes[bundle, kind]

    def _add(self, bundle: Bundle, node: Node, kind: Kind) -> None:
        self._nodes[bundle, kind] = node
        if not isinstance(node, Leaf) and len(set(node.values)) == len(node.values):
            fields = ((at, v) for at, v in enumerate(node.members) if isinstance(v, SSAValue))
            for at, value in fields:
                self.homes.setdefault(value, (node, at))

    def _through_loop(self, bundle: Bundle, kind: Kind) -> Node | None:
        """For different results of one loop."""
        results = [each for each in dict.fromkeys(bundle) if isinstance(each, OpResult)]
        loop = next((each for each in self.scope.loops if {r.op for r in results} == {each}), None)
        if loop is None or len(results) < len(bundle):
            return None
        inits, carried, following = (
            tuple(values[result.index] for result in results)
            for values in (loop.inits, loop.carried, loop.terminator.values)
        )
        self._add(carried, passed := Passed(carried, kind, loop, self.node(inits)), kind)
        return Final(bundle, kind, passed, self.node(following))

    def mask(self, masks: Bundle, picks: Picked) -> Node | None:
        """True where `picks` and the field's own mask are. None if that is in every lane."""
        own = self.node(masks) if any(masks) else None
        if all(picks):
            return own
        anything = (None,) * len(picks)
        picked = Picks(anything, i1, picks)
        return Apply(anything, i1, o.And, (own, picked)) if own else picked

    def _pack(self, bundle: Bundle, kind: Kind) -> Node | None:
        groups: dict[Hashable, list[Member]] = {}
        for at, member in enumerate(bundle):
            if member is not None:
                groups.setdefault(self._sort_of(member), [None] * len(bundle))[at] = member
        if self.scope.splats and len(set(bundle)) == 1:
            return None
        if None in groups and len(groups) == 1:
            return self._from_home(bundle, kind) or self._through_loop(bundle, kind)
        if len(groups) == 1 and isinstance(next(iter(groups)), Stream):
            return self._fetch(bundle, kind)
        if node := self._from_home(bundle, kind):
            return node
        if len(groups) == 1:
            product = pack_complex(self, bundle, kind)  # pyright: ignore[reportArgumentType]
            return product or self._alike(bundle, kind)
        if node := pack_fixed_point_complex(self, bundle, kind):  # pyright: ignore[reportArgumentType]
            return node
        if not self.scope.blends:
            return None
        parts = sorted(map(tuple, groups.values()), key=lambda part: part.count(None))
        return self._with_neutral(bundle, parts, kind) or self._blend(bundle, parts, kind)

    def _find_sort(self, member: Member) -> Hashable:
        """Members of one sort can be made by one op. None is the sort of a leaf."""
        if isinstance(member, SSAValue) and (place := self.scope.places.get(member)):
            return place.stream
        if (op := self.op_of(member)) is None:
            return None
        kinds = tuple(kind_of(value) for value in op.inputs)
        return family_of(op), kinds, op.effect

    def swizzle(self, bundle: Bundle, source: Node, order: Sequence[int | None]) -> Node | None:
        if all(field in (None, at) for at, field in enumerate(order)):
            return source
        found = repeating_order(order)
        if found is None or len(found) > self.scope.longest_swizzle or source.kind is i1:
            return None
        return Swizzled(bundle, source.kind, source, found)

    def _from_home(self, bundle: Bundle, kind: Kind) -> Node | None:
        """The fields of a node that exists, perhaps in another order."""
        homes = [self.homes.get(cast(SSAValue, each)) for each in bundle if each is not None]
        nodes = {home and home[0] for home in homes}
        if len(nodes) > 1 or (node := nodes.pop()) is None or len(node.members) != len(bundle):
            return None
        order = [None if each is None else node.members.index(each) for each in bundle]
        return self.swizzle(bundle, node, order)

    def _fetch(self, bundle: Bundle, kind: Kind) -> Node | None:
        size, known = len(bundle), self.scope.places
        places = {at: known[v] for at, v in enumerate(bundle) if isinstance(v, SSAValue)}
        stream, offset, load = next(iter(places.values()))
        offsets, readable = [place.offset for place in places.values()], stream.readable
        if stream.record_size not in (None, size):
            return None
        in_place = {place.offset - at for at, place in places.items()}
        record = min(offsets) - (min(offsets) - readable.start) % size
        firsts = [*(in_place if len(in_place) == 1 else ()), record, min(offsets)]
        firsts.sort(key=lambda at: not (at in readable and at + size - 1 in readable))
        for first in (each for each in firsts if max(offsets) < each + size):
            picks = tuple(first + at in readable for at in range(size))
            order = [places[at].offset - first if at in places else None for at in range(size)]
            held = {field: bundle[at] for at, field in enumerate(order)}
            members = tuple(held.get(at) for at in range(size))
            if (fetch := self._nodes.get((stream, first, size))) is None:
                shift = first - offset + load.number("field")
                mask = self.mask((load.mask,) * size, (True,) * size)
                fetch = Fetch(members, kind, load, shift, picks, mask)
            if node := self.swizzle(bundle, fetch, order):
                self._nodes[stream, first, size] = fetch
                return node
        return None

    def _alike(self, bundle: Bundle, kind: Kind) -> Node:
        ops = {at: op for at, member in enumerate(bundle) if (op := self.op_of(member))}
        inputs, size = self._lined_up(ops), len(bundle)
        first = next(iter(ops.values()))
        operands = tuple(
            self.node(tuple(inputs[at][position] if at in ops else None for at in range(size)))
            for position in range(len(first.inputs))
        )
        flags = frozenset[str].intersection(*(op.flags for op in ops.values()))
        mask = None
        if first.effect is o.Effect.TRAPS:
            masks = tuple(ops[at].mask if at in ops else None for at in range(size))
            mask = self.mask(masks, tuple(at in ops for at in range(size)))
        if len({op.opcode for op in ops.values()}) == 1:
            return self._swizzle_last(Apply(bundle, kind, first.opcode, operands, flags, mask=mask))
        subtracts = tuple(at in ops and ops[at].opcode in _ADDITIONS for at in range(size))
        return self.add(bundle, operands[0], operands[1], subtracts, flags - o.WRAP_FLAGS, mask)

    def add(
        self, bundle: Bundle, left: Node, right: Node, subtracts: Picked, flags: Flags, mask: Mask
    ) -> Node:
        """A sum in some fields, and a difference in the others."""
        kind, signs = left.kind, repeating_picks(subtracts)
        add, subtract = (o.FAdd, o.FSub) if kind.is_float else (o.Add, o.Sub)
        if len(set(subtracts)) == 1:
            return Apply(bundle, kind, subtract if subtracts[0] else add, (left, right), flags)
        alternates = signs is not None and len(signs) == 2
        if isinstance(right, Swizzled) and right.order == SWAPPED and alternates and not mask:
            rotation = 90 if signs == FIRST else 270
            return Apply(bundle, kind, o.CAdd, (left, right.source), flags, rotation)
        negated = Negated((None,) * len(bundle), kind, right, subtracts)
        return Apply(bundle, kind, add, (left, negated), flags, mask=mask)

    def _swizzle_last(self, node: Apply) -> Node:
        """An op on fields that were all exchanged alike is done first, and its result exchanged."""
        swizzled = [each for each in node.operands if isinstance(each, Swizzled)]
        orders = {each.order for each in swizzled}
        others = (each for each in node.operands if each not in swizzled)
        if len(orders) != 1 or node.mask or any(len(set(each.members)) > 1 for each in others):
            return node
        (order,) = orders
        if len(set(order)) < len(order) or any(each.kind is not node.kind for each in swizzled):
            return node
        operands = tuple(e.source if isinstance(e, Swizzled) else e for e in node.operands)
        size = len(order)
        members = tuple(
            node.members[at - at % size + order.index(at % size)] for at in range(len(node.members))
        )
        inner = replace(node, members=members, operands=operands)
        return Swizzled(node.members, node.kind, inner, order)

    def _lined_up(self, ops: Mapping[int, Primitive]) -> dict[int, Sequence[SSAValue]]:
        """The inputs of each op, commuted where that makes them more like those of the others."""
        lead = min(ops, key=lambda at: ops[at].opcode.commutes)

        def likeness(at: int, own: Sequence[SSAValue]) -> int:
            return sum(self.affinity(a, b, at - lead) for a, b in zip(ops[lead].inputs, own))

        orders = {at: [op.inputs] if at == lead else _orders(op) for at, op in ops.items()}
        return {at: max(each, key=partial(likeness, at)) for at, each in orders.items()}

    def affinity(self, a: SSAValue, b: SSAValue, apart: int, depth: int = _LOOKAHEAD) -> int:
        """How well `b` would pack in the field that is `apart` from that of `a`."""
        key = (a, b, apart, depth)
        if key not in self._affinities:
            self._affinities[key] = self._affinity(*key)
        return self._affinities[key]

    def _affinity(self, a: SSAValue, b: SSAValue, apart: int, depth: int) -> int:
        if self._sort_of(a) != self._sort_of(b):
            return 0
        if a in self.scope.places:
            return 4 if self.scope.places[b].offset - self.scope.places[a].offset == apart else 3
        one, other = self.op_of(a), self.op_of(b)
        if one is None or other is None:
            return 4 if a is b else 3 * self.scope.akin(a, b)
        below = (
            sum(self.affinity(*pair, apart, depth - 1) for pair in zip(mine, theirs))
            for mine in (_orders(one) if depth else ())
            for theirs in _orders(other)
        )
        return 1 + max(below, default=0)

    def _with_neutral(self, bundle: Bundle, parts: list[Bundle], kind: Kind) -> Node | None:
        """A field that an integer op leaves alone takes part in it, with a neutral operand."""
        for part in parts:
            ops = {at: op for at, member in enumerate(part) if (op := self.op_of(member))}
            opcodes = {op.opcode for op in ops.values()}
            if len(opcodes) != 1 or (opcode := opcodes.pop()) not in _NEUTRAL or kind is i1:
                continue
            inputs, lead = self._lined_up(ops), next(iter(ops))
            alone = {at: v for at, v in enumerate(bundle) if at not in ops and v is not None}
            if all(self._sort_of(v) == self._sort_of(inputs[lead][0]) for v in alone.values()):
                fields = range(len(bundle))
                left = tuple(inputs[at][0] if at in ops else alone.get(at) for at in fields)
                right = tuple(inputs[at][1] if at in ops else _NEUTRAL[opcode] for at in fields)
                return Apply(bundle, kind, opcode, (self.node(left, kind), self.node(right, kind)))
        return None

    def _blend(self, bundle: Bundle, parts: list[Bundle], kind: Kind) -> Node:
        """The op of the most fields comes last, where it can merge into what the others gave."""
        *others, node = ((part, self.node(part, kind)) for part in parts)
        result, anything = node[1], (None,) * len(bundle)
        for part, chosen in reversed(others):
            picks = Picks(anything, i1, tuple(member is not None for member in part))
            result = Apply(anything, kind, o.Select, (picks, chosen, result))
        return replace(result, members=bundle)


def family_of(op: Primitive) -> o.Opcode:
    """A difference packs with sums."""
    return _ADDITIONS.get(op.opcode, op.opcode)


def _orders(op: Primitive) -> list[Sequence[SSAValue]]:
    if not op.opcode.commutes:
        return [op.inputs]
    first, second, *rest = op.inputs
    return [op.inputs, (second, first, *rest)]
