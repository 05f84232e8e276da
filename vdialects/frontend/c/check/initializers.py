"""Flattens an initializer into values at byte offsets."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from math import prod

from vdialects import limits
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import constants, expressions, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tree import Assign, Entry, Expression
from vdialects.frontend.c.types import (
    UCHAR,
    Aggregate,
    Array,
    BitRange,
    CType,
    Integer,
    Layout,
    Record,
    Vector,
    compatible,
    is_flexible,
)


def flatten(
    scope: Scope, type: CType, node: Node, *, may_grow: bool = False
) -> tuple[CType, list[Entry]]:
    """The type, with an open length filled in, and the entries, of which later ones win.

    If the object `may_grow`, the entries of a flexible array member reach past its type's size.
    """
    flattener = _Flattener(scope, type if may_grow else None)
    with expressions.located(token_of(node)):
        length = flattener.whole(type, 0, node)
    if isinstance(type, Array) and type.length is None:
        type = replace(type, length=length)
    return type, flattener.finish()


class _Cursor:
    """The next member or element of an object."""

    def __init__(self, type: Aggregate, start: int) -> None:
        self.type, self.start, self.position = type, start, 0

    @property
    def is_exhausted(self) -> bool:
        if isinstance(self.type, Record):
            return self.position >= len(self.type.complete.members)
        return isinstance(self.type.length, int) and self.position >= self.type.length

    @property
    def current(self) -> tuple[CType, int]:
        if isinstance(self.type, Array):
            return self.type.element, self.start + self.position * self.type.element.size
        member = self.type.complete.members[self.position]
        return member.type, self.start + member.offset

    @property
    def bits(self) -> BitRange | None:
        members = self.type.layout.members if isinstance(self.type, Record) else None
        return members[self.position].bits if members else None

    def advance(self) -> None:
        self.position += 1
        if isinstance(self.type, Record) and self.type.layout.is_union:
            self.position = len(self.type.layout.members)


class _Flattener:
    def __init__(self, scope: Scope, growing: CType | None) -> None:
        self._scope, self._growing = scope, growing
        self._grown_to = 0
        """Where the flexible array member ends."""
        self._shared: dict[Node, Expression] | None = None
        """Within the initializer of a range, the values that were checked for its first index."""
        self._first_effects: list[Expression] = []
        self._repeats = 0
        self.entries: list[Entry] = []
        self._end = 0
        """No entry reaches past this offset."""
        self._chosen: dict[tuple[Layout, int], int] = {}
        """For the union at each offset, the member that was initialized last."""

    def finish(self) -> list[Entry]:
        entries = self.entries
        if self._first_effects and entries:
            entries[0] = entries[0]._replace(
                value=values.after(self._first_effects, entries[0].value)
            )
        if self._grown_to:
            entries.insert(0, *constants.string_entries(UCHAR, [0], self._grown_to - 1))
        return entries

    def whole(self, type: CType, start: int, node: Node, bits: BitRange | None = None) -> int:
        """Initializes all of an object. Returns how many elements that names."""
        if isinstance(type, Array) and isinstance(node, c_ast.CompoundLiteral):
            own = expressions.named_type(self._scope, node.type)[0]
            if compatible(own, type):
                named = self.whole(own, start, node.init)
                return (
                    own.length if isinstance(own, Array) and isinstance(own.length, int) else named
                )
        items: list[Node] = node.exprs if isinstance(node, c_ast.InitList) else [node]
        self._clear(type, start)
        if len(items) == 1 and isinstance(type, Array) and _is_string_for(type, items[0]):
            return self._string(type, start, items[0])
        if not isinstance(node, c_ast.InitList):
            if isinstance(type, Array):
                raise token_of(node).error("an array's initializer needs braces")
            with expressions.located(token_of(node)):
                self._add(Entry(start, values.convert_implicitly(self._value(node), type), bits))
        elif isinstance(type, Aggregate):
            return self._list(_Cursor(type, start), items)
        elif isinstance(type, Vector):
            self._vector(type, start, node)
        elif len(items) > 1 or any(isinstance(it, c_ast.NamedInitializer) for it in items):
            raise token_of(node).error(f"'{type}' takes a single value")
        elif items:
            self.whole(type, start, items[0], bits)
        return 1

    def _value(self, node: Node) -> Expression:
        """A range of elements evaluates its initializer once."""
        if self._shared is None:
            return expressions.value(self._scope, node)
        if node not in self._shared:
            scope, value = self._scope, expressions.value(self._scope, node)
            if scope.function and not values.is_constant(value):
                type = replace(value.type.unqualified, placed=None)
                place = values.place_of(scope.new_variable(None, type), scope.model.pointer_bits)
                self._first_effects.append(Assign(type, place, value))
                value = place
            self._shared[node] = value
        return self._shared[node]

    def _clear(self, type: CType, start: int) -> None:
        """Forgets what earlier designators put into an aggregate that is initialized again."""
        if start >= self._end or not isinstance(type, Aggregate):
            return
        end = self._end if is_flexible(type) else start + type.size
        self.entries = [it for it in self.entries if it.offset < start or _end_of(it) > end]
        if any(it.offset < end and start < _end_of(it) for it in self.entries):
            # A whole struct around it was given a value.
            self._add(*constants.string_entries(UCHAR, [0] * (end - start), start))

    def _choose(self, stack: list[_Cursor]) -> None:
        """A union that gets another member forgets the one that it had."""
        for cursor in stack:
            if isinstance(type := cursor.type, Record) and type.layout.is_union:
                key = type.layout, cursor.start
                if self._chosen.get(key, cursor.position) != cursor.position:
                    self._clear(type, cursor.start)
                self._chosen[key] = cursor.position

    def _add(self, *entries: Entry) -> None:
        self.entries += entries
        self._end = max(self._end, _end_of(entries[-1])) if entries else self._end

    def _vector(self, type: Vector, start: int, node: Node) -> None:
        """Its lanes are listed as an array's elements are, but make one value."""
        from vdialects.frontend.c.check import vectors

        first = len(self.entries)
        self._list(_Cursor(type.as_array, start), node.exprs)
        lanes = {(it.offset - start) // type.element.size: it.value for it in self.entries[first:]}
        del self.entries[first:]
        self._add(Entry(start, vectors.of_lanes(self._scope, type, lanes, token_of(node))))

    def _string(self, type: Array, start: int, node: Node) -> int:
        element, units = constants.string_contents(self._scope, node.value)
        if element.size != type.element.size:
            raise token_of(node).error(f"this string cannot initialize '{type}'")
        if isinstance(type.length, int) and len(units) > type.length:
            raise token_of(node).error("this string is too long for its array")
        self._add(*constants.string_entries(type.element, units, start))
        return len(units) + 1

    def _list(self, root: _Cursor, items: list[Node]) -> int:
        stack, length = [root], 0
        for item in items:
            if isinstance(item, c_ast.NamedInitializer):
                stack = self._designated(root, item)
            else:
                while stack[-1].is_exhausted and len(stack) > 1:
                    stack.pop()
                    stack[-1].advance()
                self._item(stack, item)
            length = max(length, root.position + 1)
            stack[-1].advance()
        return length

    def _designated(self, root: _Cursor, item: c_ast.NamedInitializer) -> list[_Cursor]:
        """Returns the way to the last thing that it initialized."""
        choices, outer, stack = [self._indices(it) for it in item.name], self._shared, [root]
        count = prod(it.stop - it.start for it in choices)
        if count > 1:
            self._shared = {} if outer is None else outer
            self._repeats += count
            if self._repeats > limits.RANGE_ELEMENTS:
                limit = f"the limit of {limits.RANGE_ELEMENTS:,} elements"
                raise item.coord.error(f"the ranges of this initializer pass {limit}")
        for indices in product(*choices):
            self._item(stack := self._designate(root, item.name, indices), item.expr)
        self._shared = outer
        return stack

    def _indices(self, node: c_ast.ID | c_ast.ArrayDesignator) -> range:
        if isinstance(node, c_ast.ID):
            return range(1)
        first = expressions.integer_constant(self._scope, node.expr)
        last = expressions.integer_constant(self._scope, node.last) if node.last else first
        if last < first:
            raise node.coord.error("this range is empty")
        return range(first, last + 1)

    def _grow(self, stack: list[_Cursor], elements: int, node: Node) -> None:
        """Makes room in the flexible array member that the stack's last cursor is at."""
        type, start = stack[-1].current
        assert isinstance(type, Array)
        if elements and stack[-1].type != self._growing:
            problem = "only a static object's own flexible array member can be initialized"
            raise token_of(node).error(problem)
        if elements:
            self._grown_to = max(self._grown_to, start + elements * type.element.size)

    def _item(self, stack: list[_Cursor], node: Node) -> None:
        """Where braces are left out, descends to the first thing that the item can initialize."""
        value = None
        while not stack[-1].is_exhausted:
            self._choose(stack)
            type, start = stack[-1].current
            if len(stack) > 1 and is_flexible(stack[-1].type):
                self._grow(stack[:-1], stack[-1].position + 1, node)
            if isinstance(node, c_ast.InitList) or _is_string_for(type, node):
                length = self.whole(type, start, node, stack[-1].bits)
                if is_flexible(type):
                    self._grow(stack, length, node)
                return
            value = value or self._value(node)
            if isinstance(type, Vector) and not isinstance(value.type, Vector):
                type = type.as_array
            if not isinstance(type, Aggregate) or value.type == type:
                with expressions.located(token_of(node)):
                    self._clear(type, start)
                    self._add(Entry(start, values.convert_implicitly(value, type), stack[-1].bits))
                return
            stack.append(_Cursor(type, start))
        raise token_of(node).error(f"too many values for '{stack[-1].type}'")

    def _designate(
        self, root: _Cursor, designators: list[Node], indices: tuple[int, ...]
    ) -> list[_Cursor]:
        stack: list[_Cursor] = []

        def descend(node: Node) -> _Cursor:
            type, start = stack[-1].current if stack else (root.type, root.start)
            if not isinstance(type, Record if isinstance(node, c_ast.ID) else Array):
                raise token_of(node).error(f"this designator does not fit '{type}'")
            if stack and is_flexible(stack[-1].type) and len(stack) > 1:
                self._grow(stack[:-1], stack[-1].position + 1, node)
            stack.append(_Cursor(type, start) if stack else root)
            return stack[-1]

        for node, index in zip(designators, indices):
            cursor = descend(node)
            if isinstance(cursor.type, Array):
                cursor.position = index
                if cursor.position < 0 or cursor.is_exhausted:
                    raise token_of(node).error(f"this index is outside of '{cursor.type}'")
            elif path := cursor.type.path_to(node.name):
                cursor.position = path[0]
                for position in path[1:]:
                    descend(node).position = position
            else:
                raise token_of(node).error(f"'{cursor.type}' has no member '{node.name}'")
        return stack


def _end_of(entry: Entry) -> int:
    return entry.offset + (entry.bits.bytes if entry.bits else entry.value.type.size)


def _is_string_for(type: CType, node: Node) -> bool:
    is_string = isinstance(node, c_ast.Constant) and node.type == "string"
    return is_string and isinstance(type, Array) and isinstance(type.element, Integer)
