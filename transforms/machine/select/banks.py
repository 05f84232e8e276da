"""The `vd-select-banks` pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from xdsl.dialects.func import FuncOp
from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form, update_signature
from vdialects.dialects.kinds import bank_of, kind_of, low_level
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import blocks_of, operands_of, ops_of, uses_of
from vdialects.transforms.analysis.flow import Flow, block_of
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import copy_to, retype
from vdialects.transforms.target.banks import RESULT, Banks
from vdialects.transforms.target.target import Target

_End = tuple[Operation | None, int, Sequence[str]]


@dataclass(frozen=True)
class SelectBanks(FunctionPass):
    """Gives each value a register bank, and copies it where an op needs it in another.

    Values that flow into each other through block arguments, or through ops that work in any bank,
    share one: the bank that needs the fewest copies, counted by how often they would run.
    """

    name = "vd-select-banks"
    takes = Form.GENERIC

    def run(self, function: FuncOp, target: Target) -> None:
        flow, banks = Flow(function.body), target.banks
        for web in _webs(function, banks):
            ends = [_ends(value, banks) for value in web]
            chosen = _cheapest(banks.usual(kind_of(web[0])), [*chain(*ends)], flow)
            for value, own in zip(web, ends):
                _assign(value, chosen, own)
        update_signature(function, function.function_type.outputs.data)


def _cheapest(usual: str, ends: list[_End], flow: Flow) -> str:
    if all(usual in allowed for _, _, allowed in ends):
        return usual
    savings = Counter[str]({usual: 0})
    for op, _, allowed in ends:
        for bank in allowed:
            savings[bank] += int(flow.frequency(block_of(op))) if op else 1
    return savings.most_common(1)[0][0]


def _linked(op: object, banks: Banks) -> Sequence[int]:
    return banks.like_result(op) if isinstance(op, Primitive) else ()


def _webs(function: FuncOp, banks: Banks) -> Iterator[list[SSAValue]]:
    seen: set[SSAValue] = set()
    values: list[SSAValue] = []
    for block in blocks_of(function.body):
        values += (*block.args, *chain.from_iterable([op.results for op in ops_of(block)]))
    for first in values:
        web: list[SSAValue] = []
        pending: list[SSAValue] = [first]
        while pending:
            if (value := pending.pop()) in seen or bank_of(value):
                continue
            seen.add(value)
            web.append(value)
            if type(value) is BlockArgument:
                pending += (use.operation.operands[value.index] for use in value.block.uses)
            elif isinstance(maker := value.owner, Primitive):
                pending += map(operands_of(maker).__getitem__, banks.like_result(maker))
            for use in uses_of(value):
                if type(user := use.operation) is gmir.JumpOp:
                    pending.append(user.destination.args[use.index])
                elif use.index in _linked(user, banks):
                    pending.append(user.results[0])
        if web:
            yield web


def _ends(value: SSAValue, banks: Banks) -> list[_End]:
    """Where the value is made and used, other than inside its web, with the banks allowed there."""
    usual = (banks.usual(kind_of(value)),)
    ends: list[_End] = []

    def add(op: Operation, index: int) -> None:
        allowed = banks.choices(op).get(index, usual) if isinstance(op, Primitive) else usual
        ends.append((op, index, allowed))

    if not isinstance(maker := value.owner, Operation):
        ends += [] if maker.uses else [(None, RESULT, usual)]
    elif not _linked(maker, banks):
        add(maker, RESULT)
    for use in uses_of(value):
        if type(user := use.operation) is not gmir.JumpOp and use.index not in _linked(user, banks):
            add(user, use.index)
    return ends


def _assign(value: SSAValue, bank: str, ends: list[_End]) -> None:
    kind = kind_of(value)

    def copy(b: Builder, source: SSAValue, to: str) -> SSAValue:
        return copy_to(b, source, low_level(kind, to))

    retype(value, low_level(kind, bank))
    home, made_in = value, bank
    if ends and ends[0][1] == RESULT and bank not in ends[0][2]:
        maker, made_in = ends[0][0], ends[0][2][0]
        block = block_of(value)
        b = Builder.after(maker) if maker else Builder(block, block.first_op, generic=True)
        retype(value, low_level(kind, made_in))
        home = copy(b, value, bank)
        value.replace_uses_with_if(home, lambda use: use.operation is not home.owner)
    for op, index, allowed in ends:
        if op is not None and index != RESULT and bank not in allowed:
            direct = made_in in allowed
            op.operands[index] = value if direct else copy(Builder.before(op), home, allowed[0])
