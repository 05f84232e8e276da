"""Emits the ops of one function, folding what is constant on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from xdsl.dialects.builtin import FileLineColLoc, IntAttr, StringAttr
from xdsl.ir import Block, Operation, SSAValue

from vdialects import limits
from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, fixed, i1, i32, kind_of
from vdialects.dialects.opcodes import Effect, Opcode, Term
from vdialects.dialects.primitive import FORBIDS, Primitive, constant_of, producer
from vdialects.frontend.c.float_pragmas import PLAIN_RULES, FloatRules
from vdialects.frontend.c.folding import fold
from vdialects.frontend.c.tokens import Token

_OPPOSITES = {op.Eq: op.Ne, op.SLt: op.SLe, op.ULt: op.ULe}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_ZERO_IS_NEUTRAL = (op.PtrAdd, op.Or, op.Shl, op.LShr, op.AShr)


def location_attribute(token: Token) -> FileLineColLoc:
    where = token.location
    return FileLineColLoc(StringAttr(where.file), IntAttr(where.line), IntAttr(where.column))


def _forbid(made: Primitive, rules: FloatRules) -> None:
    if forbidden := rules.forbidden & made.opcode.flags:
        made.attributes[FORBIDS] = StringAttr(" ".join(sorted(forbidden)))


class Emitter:
    def __init__(self, entry: Block, at: Token) -> None:
        self.builder = Builder(entry)
        self.at = at
        """What is being lowered: it gives new ops their location."""
        self.is_strict = False
        """The code is inlined where the program uses the floating-point environment."""
        self.uses_environment = False
        """Some part of the function does, which its other float ops must not be moved into."""
        self.doubts = 0
        """Counts the inlined functions whose pragmas may limit the promises of a loop."""
        self._locations: dict[Token, FileLineColLoc] = {}
        self.depth = 0
        self._entry = entry
        self._prologue = Builder(Block())
        """Constants, addresses and stack slots, which go before everything else."""
        self._prologue.location = location_attribute(at)
        self._made: dict[object, SSAValue] = {}

    def move_to(self, token: Token | None) -> Token:
        """Returns the earlier position. Code from built-in headers keeps its caller's."""
        earlier = self.at
        if token is not None and not token.source.built_in:
            self.at = token
        return earlier

    def located(self) -> Builder:
        if (location := self._locations.get(self.at)) is None:
            location = self._locations[self.at] = location_attribute(self.at)
        self.builder.location = location
        return self.builder

    def insert(self, new: Operation) -> Operation:
        return self.located().insert(new)

    def build(self, term: Term, kind: Kind | None = None) -> Primitive:
        return self.located().op(term, kind)

    @contextmanager
    def nested(self, block: Block) -> Iterator[None]:
        """Emits into a region's block for a while."""
        if self.depth == limits.STATEMENT_DEPTH:
            limit = f"the limit of {limits.STATEMENT_DEPTH} levels"
            raise self.at.error(f"conditions and loops are nested more than {limit}")
        self.depth += 1
        with self.builder.inside(block):
            yield
        self.depth -= 1

    def splice(self, block: Block) -> None:
        """Moves the ops of a detached block here."""
        for moved in list(block.ops):
            moved.detach()
            self.builder.block.add_op(moved)

    def once(self, key: object, make: Callable[[], Term], kind: Kind) -> SSAValue:
        """A value without inputs, made once for the whole function."""
        if key not in self._made:
            self._made[key] = self._prologue(make(), kind)
        return self._made[key]

    def constant(self, kind: Kind, pattern: int) -> SSAValue:
        """For a vector, in each lane."""
        if kind.is_vector:
            lane = self.constant(kind.element, pattern)
            return self.once((kind, lane), lambda: op.Splat(lane), kind)
        pattern = kind.signed(pattern)
        return self.once((kind, pattern), lambda: op.Const(value=pattern), kind)

    def undefined(self, kind: Kind) -> SSAValue:
        return self.once(kind, op.Undef, kind)

    def compute(
        self,
        opcode: Opcode,
        kind: Kind,
        *inputs: SSAValue | int,
        flags: Iterable[str] = (),
        rules: FloatRules = PLAIN_RULES,
    ) -> SSAValue:
        """A plain number takes the kind of the first input."""
        first = inputs[0]
        assert isinstance(first, SSAValue)
        source = kind_of(first)
        operands = [self.constant(source, it) if isinstance(it, int) else it for it in inputs]
        if (self.is_strict or rules.is_strict) and "strict" in opcode.flags:
            self.uses_environment = True
            if kind.is_half:
                raise CompileError(f"rounding to {kind} is not supported under FENV_ACCESS")
            return self.build(opcode(*operands, flags=frozenset({"strict"})), kind).result
        patterns = [it for it in map(constant_of, operands) if it is not None]
        if len(patterns) == len(operands):
            if (folded := fold(opcode, kind.element, source.element, patterns)) is not None:
                return self.constant(kind, folded)
        elif patterns and (simpler := self._shortcut(opcode, kind, operands)) is not None:
            return simpler
        allowed = opcode.flags.intersection((*flags, *rules.allowed)) - rules.forbidden
        made = self.build(opcode(*operands, flags=allowed), kind)
        if rules.forbidden:
            _forbid(made, rules)
        return made.result

    @contextmanager
    def under(self, rules: FloatRules) -> Iterator[Builder]:
        """Gives the builder, for the ops of an intrinsic."""
        first = len(self.builder.created)
        yield self.located()
        for made in self.builder.created[first:]:
            assert isinstance(made, Primitive)
            if (self.is_strict or rules.is_strict) and "strict" in made.opcode.flags:
                raise CompileError("an intrinsic on floats is not supported under FENV_ACCESS")
            made.flags |= rules.allowed - rules.forbidden
            _forbid(made, rules)

    def _shortcut(self, opcode: Opcode, kind: Kind, operands: list[SSAValue]) -> SSAValue | None:
        """Undoes the detours that C's conditions take through `int`."""
        first, last = operands[0], constant_of(operands[-1])
        if opcode is op.Or and constant_of(first) == 0:
            return operands[1]
        if opcode in _ZERO_IS_NEUTRAL and last == 0:
            return first
        if opcode is op.Xor and kind is i1 and last == -1:
            return self._opposite(first)
        if opcode is op.Ne and last == 0:
            while extension := producer(first, op.ZExt, op.SExt):
                first = extension.operands[0]
            return first if kind_of(first) is i1 else None
        return None

    def _opposite(self, condition: SSAValue) -> SSAValue | None:
        if (made := producer(condition)) is None:
            return None
        if made.opcode is op.Xor and constant_of(made.operands[1]) == -1:
            return made.operands[0]
        if made.opcode not in _OPPOSITES:
            return None
        inputs = made.inputs if made.opcode.commutes else made.inputs[::-1]
        return self.compute(_OPPOSITES[made.opcode], i1, *inputs)

    def negation(self, condition: SSAValue) -> SSAValue:
        return self.compute(op.Xor, i1, condition, -1)

    def any_of(self, conditions: Iterable[SSAValue]) -> SSAValue:
        return reduce(lambda a, b: self.compute(op.Or, i1, a, b), conditions)

    def resize(self, value: SSAValue, kind: Kind) -> SSAValue:
        """An unsigned integer in another width."""
        bits = kind_of(value).bits
        if bits == kind.bits:
            return value
        return self.compute(op.ZExt if bits < kind.bits else op.Trunc, kind, value)

    def shift_into(self, value: SSAValue, kind: Kind, left: int) -> SSAValue:
        """An unsigned integer in another width, moved some bits left, or right if negative."""
        value = self.resize(self.compute(op.LShr, kind_of(value), value, max(-left, 0)), kind)
        return self.compute(op.Shl, kind, value, max(left, 0))

    def reinterpret(self, value: SSAValue, kind: Kind) -> SSAValue:
        """The same bytes as another kind. A bool is the byte 0 or 1."""
        source = kind_of(value)
        if source is kind:
            return value
        if source.lanes is not kind.lanes:
            return self.located().reinterpret(value, kind)
        if kind is i1:
            return self.compute(op.Ne, i1, value, 0)
        if (earlier := producer(value, op.Bitcast)) and kind_of(earlier.operands[0]) is kind:
            return earlier.operands[0]
        return self.compute(op.ZExt if source is i1 else op.Bitcast, kind, value)

    def lane(self, vector: SSAValue, number: int) -> SSAValue:
        return self.compute(op.Extract, kind_of(vector).element, vector, self.constant(i32, number))

    def with_lane(self, vector: SSAValue, scalar: SSAValue, number: int) -> SSAValue:
        return self.compute(op.Insert, kind_of(vector), vector, scalar, self.constant(i32, number))

    def vector(self, lanes: Sequence[SSAValue]) -> SSAValue:
        """The vector that they were taken from, or else a new one."""
        kind = kind_of(lanes[0]).with_lanes(fixed(len(lanes)))
        taken = [producer(lane, op.Extract) for lane in lanes]
        if taken[0] and kind_of(whole := taken[0].operands[0]) is kind:
            origins = [it and (it.operands[0], constant_of(it.operands[1])) for it in taken]
            if origins == [(whole, number) for number in range(len(lanes))]:
                return whole
        made = self.compute(op.Splat, kind, lanes[0])
        for number, lane in enumerate(lanes):
            made = made if lane is lanes[0] else self.with_lane(made, lane, number)
        return made

    def finish(self) -> None:
        """Drops the computations that folding left unused, and puts the prologue in place."""
        for made in reversed([*self._prologue.created, *self.builder.created]):
            if (
                isinstance(made, Primitive)
                and made.effect is Effect.NONE
                and not made.result.first_use
            ):
                made.detach()
                made.erase()
        for made in self.builder.created if self.uses_environment else ():
            if isinstance(made, Primitive) and "strict" not in made.flags:
                made.flags |= {"dynamic"}
        first = self._entry.first_op
        assert first is not None
        for made in list(self._prologue.block.ops):
            made.detach()
            self._entry.insert_op_before(made, first)
