"""How a target says which ops it has, and what to do about the others.

    rules(SDiv, UDiv).widen(32).legal()

Each opcode has a list of conditions with actions. It reads from left to right, and the first
condition that holds decides.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cache
from operator import attrgetter
from typing import Self

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.expanding import actions

Condition = Callable[[Primitive], bool]
Action = Callable[[Builder, Primitive], Expression | None]
_is_vector, _is_half = attrgetter("is_vector"), attrgetter("is_half")


class Unsupported(CompileError):
    """The target has no code for an op."""


def always(op: Primitive) -> bool:
    return True


def on_vectors(op: Primitive) -> bool:
    return any(map(_is_vector, map(kind_of, (*op.inputs, *op.results))))


def on_scalars(op: Primitive) -> bool:
    return not on_vectors(op)


def on_bits(op: Primitive) -> bool:
    return op.kind.bits == 1


def source(op: Primitive) -> Kind:
    """The kind of the first input."""
    return kind_of(op.operands[0])


class RuleList:
    def __init__(self) -> None:
        self.entries: list[tuple[Condition, Action | None]] = []

    def legal(self, when: Condition = always) -> Self:
        self.entries.append((when, None))
        return self

    def rewrite(self, action: Action, when: Condition = always) -> Self:
        self.entries.append((when, action))
        return self

    def expand(self, when: Condition = always) -> Self:
        """Into simpler ops, by the shared expansions."""
        return self.rewrite(actions.expand, when)

    def widen(self, bits: int, when: Condition = always) -> Self:
        """Does it in `bits` if its integers are narrower."""

        def is_narrow(op: Primitive) -> bool:
            kinds = map(
                kind_of, (*op.inputs, *(() if op.opcode.signature.compares else op.results))
            )
            return any(kind.is_integer and kind.bits < bits for kind in kinds) and when(op)

        return self.rewrite(lambda b, op: actions.widen(b, op, bits), is_narrow)


class Legality:
    def __init__(self, holds: Callable[[Kind], bool], merges: Condition) -> None:
        self.holds = cache(holds)
        """Whether a value of this kind fits a register."""
        self.merges = merges
        """Whether an op that is otherwise legal can keep its pass-through value."""
        self.has_last_resorts = True
        """Whether a vector op that has no rule gets slow code rather than an error."""
        self.has_half: Condition = lambda op: False
        """Whether the rules serve an op on f16. Any other gets shared code."""
        self.has_bf16: Condition = lambda op: False
        self.lacks_masked_store: Condition = lambda op: False
        """Whether a store of this kind under a mask is best done by a loop over its lanes."""
        self.at_vscale: Callable[[Legality, int], Legality] = lambda legality, vscale: legality
        """Adds what is legal only once vscale is known."""
        self.lists: dict[Opcode, list[RuleList]] = {}

    def __call__(self, *opcodes: Opcode) -> RuleList:
        """A new list, which these opcodes try after any that they have."""
        rules = RuleList()
        for opcode in opcodes:
            self.lists.setdefault(opcode, []).append(rules)
        return rules

    def with_legal(self, opcode: Opcode, when: Condition) -> Legality:
        """A copy in which this rule comes first."""
        more = self.blank()
        more(opcode).legal(when)
        return self.with_more(more)

    def without_last_resorts(self) -> Legality:
        strict = copy(self)
        strict.has_last_resorts = False
        return strict

    def needs_other_types(self, op: Primitive) -> bool:
        """Whether its vectors must be padded or split before any rule applies."""
        values = (*operands_of(op), *op.results)
        if op.opcode in _NEED_A_POWER_OF_TWO:
            counts = (lanes.minimum for value in values if (lanes := kind_of(value).lanes))
            if any(count.bit_count() != 1 for count in counts):
                return True
        return op.opcode in o.SUBVECTORS or not all(map(self.holds, map(kind_of, values)))

    def action_for(self, op: Primitive) -> Action | None:
        """None if the op is legal."""
        if self.needs_other_types(op):
            return refuse
        action = self._listed_action(op)
        if self.lacks_half(op):
            action = _without_half
        if op.has_passthrough and not (action is None and self.merges(op)):
            return actions.select_passthrough
        return action

    def _listed_action(self, op: Primitive) -> Action | None:
        for rules in self.lists.get(op.opcode, ()):
            for condition, action in rules.entries:
                if condition(op):
                    return action
        return actions.expand if op.opcode in o.FIXED_POINT and op.kind.bits > 1 else refuse

    def has(self, opcode: Opcode) -> bool:
        """Whether an entry calls some op of it legal."""
        lists = self.lists.get(opcode, ())
        return any(action is None for rules in lists for _, action in rules.entries)

    def covers(self, op: Primitive) -> bool:
        """Whether any entry applies."""
        lists = self.lists.get(op.opcode, ())
        return any(condition(op) for rules in lists for condition, _ in rules.entries)

    def lacks_half(self, op: Primitive) -> bool:
        halves = [*filter(_is_half, map(kind_of, (*op.inputs, *op.results)))]
        if not halves or op.opcode in (o.Undef, o.Copy):
            return False
        if op.opcode is o.Bitcast:
            return len(halves) > 1
        return not (self.has_bf16 if any(kind.truncated for kind in halves) else self.has_half)(op)

    def blank(self) -> Legality:
        """For the same registers, without any rules."""
        return Legality(self.holds, self.merges)

    def with_more(self, more: Legality) -> Legality:
        """A copy that tries the rules of `more` first."""
        both = copy(self)
        both.lists = self.lists | {
            opcode: [*rules, *self.lists.get(opcode, ())] for opcode, rules in more.lists.items()
        }
        return both

    def is_legal(self, op: Primitive) -> bool:
        return self.action_for(op) is None


_NEED_A_POWER_OF_TWO = frozenset(
    {
        *o.SHUFFLES,
        o.Reinterpret,
        o.Permute,
        o.Compress,
        o.Expand,
        o.LoadField,
        *o.STORE_FIELDS.values(),
    }
)


def refuse(b: Builder, op: Primitive) -> Expression:
    kinds = dict.fromkeys(str(kind_of(value)) for value in (*op.inputs, *op.results))
    raise Unsupported(f"the target has no {op.opcode} on {' and '.join(kinds)}", op)


def _without_half(b: Builder, op: Primitive) -> Expression:
    from vdialects.transforms.expanding.half_floats import without_instruction

    code = without_instruction(b, op)
    return refuse(b, op) if code is None else code
