"""Decides whether code that tests a signed sum or difference for overflow saturates it.

If its tests ask only about signs and overflow, one example of each case stands for all.
"""

from __future__ import annotations

from itertools import product

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import Range, signed_limits
from vdialects.transforms.analysis.staircases import Evaluation, Poisoned, Undecided
from vdialects.transforms.rewriting.folding import FOLDED_ON_INTEGERS

_DEPTH = 6


def saturates(choice: SSAValue, total: Primitive) -> bool:
    """Whether a nest of selects gives `total` where that is exact, and else the limit it passed."""
    if not _Cases(total).settle_choice(choice, _DEPTH):
        return False
    (x, y), (lowest, highest) = total.inputs, signed_limits(total.kind.bits)
    for a, b in product((lowest, -1, 0, 1, highest), repeat=2):
        exact, chosen = a + b if total.opcode is o.Add else a - b, choice
        example = Evaluation(x, Range(a, a), {y: b})
        try:
            while select := producer(chosen, o.Select):
                chosen = select.inputs[1 if example(select.inputs[0]).constant else 2]
            if (chosen is total.result) != (lowest <= exact <= highest):
                return False
            if example(chosen).constant != min(max(exact, lowest), highest):
                return False
        except (Undecided, Poisoned):
            return False
    return True


class _Cases:
    """A case says whether each input and the result is negative, zero or positive."""

    def __init__(self, total: Primitive) -> None:
        self.total, self.numbers = total, (*total.inputs, total.result)

    def settle_choice(self, value: SSAValue, depth: int) -> bool:
        if depth and (select := producer(value, o.Select)):
            test, *arms = select.inputs
            return self.settle(test, _DEPTH) and all(self.settle_choice(e, depth - 1) for e in arms)
        return value is self.total.result or self.settle(value, _DEPTH)

    def settle(self, value: SSAValue, depth: int) -> bool:
        """Whether it is the same throughout each case, wherever it is not poison."""
        if constant_of(value) is not None:
            return True
        op = producer(value, o.Select, *FOLDED_ON_INTEGERS) if depth else None
        if op is None or value in self.numbers:
            return False
        first, last = op.inputs[0], op.inputs[-1]
        if op.opcode in (o.AShr, o.LShr) and constant_of(last) == op.kind.bits - 1:
            return self.settle_sign(first, depth)
        if op.opcode in (o.SLt, o.SLe, o.Eq, o.Ne) and self.settle_test(op, depth):
            return True
        return all(self.settle(each, depth - 1) for each in op.inputs)

    def settle_sign(self, value: SSAValue, depth: int) -> bool:
        if value in self.numbers or constant_of(value) is not None:
            return True
        op = producer(value, o.And, o.Or, o.Xor) if depth else None
        return op is not None and all(self.settle_sign(each, depth - 1) for each in op.inputs)

    def settle_test(self, test: Primitive, depth: int) -> bool:
        if any(
            constant_of(a) == 0 and b in self.numbers for a, b in (test.inputs, test.inputs[::-1])
        ):
            return True
        if test.opcode.commutes:
            return False
        # It or its negation is `less < more`.
        less, more = test.inputs if test.opcode is o.SLt else test.inputs[::-1]
        if constant_of(more) == 0:
            return self.settle_sign(less, depth)
        (x, y, result), (lowest, highest) = self.numbers, signed_limits(self.total.kind.bits)
        pairs = [(x, y), (y, x)] if self.total.opcode is o.Add else [(x, y)]
        return any(
            {less, more} == {own, result}
            or (more is own and self._room(less, other) == highest)
            or (less is own and self._room(more, other) == lowest)
            for own, other in pairs
        )

    def _room(self, value: SSAValue, other: SSAValue) -> int | None:
        """The result that an input gives if it equals `value`, where `other` is the other input."""
        op = producer(value, o.Sub if self.total.opcode is o.Add else o.Add)
        if op is None or "nsw" not in op.flags:
            return None
        limit, operand = op.inputs if op.opcode is o.Sub else op.inputs[::-1]
        return constant_of(limit) if operand is other else None
