"""Inserts the `vsetvli` instructions that vector instructions need, and no others.

A forward analysis finds the setting at the start of each block. Each new setting is chosen to serve
as many of the following instructions as it can, and one that a loop keeps is made before the loop.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import CALLS, INLINE, Field
from vdialects.dialects.isa.rv import ZERO, X
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.flow import Flow, terminator_of
from vdialects.transforms.target.frame_code import Emitter

SCRATCH = X["t6"]
Length = Register | Literal["all", "some", "unknown"]
"""The register that holds vl; all the lanes; at least one; or not known."""


def vtype_fields(
    sew: int, lanes: int, keeps_tail: bool = False, keeps_inactive: bool = False
) -> dict[str, Field]:
    bits = sew * lanes
    return {
        "sew": sew,
        "lanes": lanes,
        "lmul": f"m{bits // 64}" if bits >= 64 else f"mf{64 // bits}",
        "tail": "tu" if keeps_tail else "ta",
        "inactive": "mu" if keeps_inactive else "ma",
    }


@dataclass(frozen=True)
class Setting:
    """What vl and vtype are, or what an instruction needs of them: then None is anything."""

    length: Length | None = None
    lanes: int | None = None
    sew: int | None = None
    keeps_tail: bool = False
    keeps_inactive: bool = False

    def serves(self, need: Setting) -> bool:
        lengths = ("all", "some") if need.length == "some" else (need.length,)
        return (
            (need.length is None or self.length in lengths)
            and need.lanes in (None, self.lanes)
            and need.sew in (None, self.sew)
            and self.keeps_tail >= need.keeps_tail
            and self.keeps_inactive >= need.keeps_inactive
        )

    def together_with(self, other: Setting) -> Setting | None:
        """One need that covers both, if there is one."""
        length = other.length if self.length in (None, "some") else self.length
        both = Setting(
            length or self.length,
            self.lanes or other.lanes,
            self.sew or other.sew,
            self.keeps_tail or other.keeps_tail,
            self.keeps_inactive or other.keeps_inactive,
        )
        is_valid = (both.sew or 8) * (both.lanes or 1) <= 512
        return both if is_valid and both.serves(self) and both.serves(other) else None


def loses_state(op: MachineOp) -> bool:
    """Whether vl, vtype and vxrm may be anything after it."""
    return CALLS in op.row.traits or INLINE in op.row.traits


def need_of(op: Operation) -> Setting | None:
    if not isinstance(op, MachineOp) or op.row.table is not rvv or op.row is rvv.vsetvli:
        return None
    traits, sew = op.row.traits, op.number("sew")
    if "lanes" not in op.row.fields:
        if "any valid state" in traits:
            return Setting()
        return Setting("some" if "some length" in traits else None, None, sew) if sew else None
    length = op.field("vl")
    keeps = "old" in op.properties or "keep" in op.properties
    return Setting(
        length if isinstance(length, Register) else "all",
        op.number("lanes"),
        None if "any element width" in traits else sew,
        keeps and length is not None,
        keeps and "mask" in op.properties,
    )


def _widest_need(need: Setting, ops: Sequence[Operation]) -> Setting:
    """`need`, made to serve `ops` too for as long as it can."""
    for op in ops:
        if (other := need_of(op)) is not None:
            if (both := need.together_with(other)) is None:
                break
            need = both
        if isinstance(op, MachineOp) and (
            op.row is rvv.vsetvli or loses_state(op) or _moves_length(op, need, ops)
        ):
            break
    return need


def _moves_length(op: MachineOp, need: Setting, ops: Sequence[Operation]) -> bool:
    """Whether `op` writes a register that is, or may turn out to be, the length."""
    if isinstance(need.length, Register):
        return need.length in op.writes
    return need.length != "all" and any(
        isinstance(other, MachineOp) and other.field("vl") in op.writes for other in ops
    )


def _complete(need: Setting, current: Setting | None) -> Setting:
    """Fills in what `need` leaves open, so that vl can stay or else for a single register."""
    stays = current is not None and current.serves(Setting(need.length, need.lanes))
    if current is not None and stays and (need.sew or 8) * (current.lanes or 1) <= 512:
        return replace(need, length=current.length, lanes=current.lanes, sew=need.sew or 8)
    sew = need.sew or 8
    return replace(need, length=need.length or "some", lanes=need.lanes or 64 // sew, sew=sew)


def _emit(b: Emitter, new: Setting, current: Setting | None) -> None:
    vtype = _fields(new)
    if current is not None and (current.length, current.lanes) == (new.length, new.lanes):
        b.emit(rvv.vsetvli(ZERO, ZERO, **vtype))
    elif isinstance(new.length, Register):
        b.emit(rvv.vsetvli(ZERO, new.length, **vtype))
    elif new.length == "all":
        b.emit(rvv.vsetvli(SCRATCH, ZERO, **vtype))
    else:
        b.emit(rvv.vsetivli(ZERO, imm=1, **vtype))


_LOOKAHEAD = 64


def _following(op: Operation) -> list[Operation]:
    """It goes on down the page, since the first user of a length may be in an inner loop."""
    found, below = list[Operation](), op
    while len(found) < _LOOKAHEAD:
        block = below.parent and below.parent.next_block
        if (following := below.next_op or (block and block.first_op)) is None:
            break
        found.append(below := following)
    return found


def _run(block: Block, state: Setting | None, edits: bool) -> Setting | None:
    ops = ops_of(block)
    for position, op in enumerate(ops):
        if not isinstance(op, MachineOp):
            continue
        if op.row is rvv.vsetvli:
            count = op.writes[0]
            chosen = _widest_need(Setting(count, op.number("lanes")), _following(op))
            state = replace(chosen, sew=chosen.sew or 8)
            for name, value in _fields(state).items() if edits else ():
                op.set_field(name, value)
            continue
        if (need := need_of(op)) is not None and not (state and state.serves(need)):
            new = _complete(_widest_need(need, ops[position : position + _LOOKAHEAD]), state)
            if edits:
                _emit(Emitter.before(op), new, state)
            state = new
        if loses_state(op):
            state = None
        elif state is not None and op.row is rvv.vleff:
            state = replace(state, length=op.writes[1])
        elif state is not None and state.length in op.writes:
            state = replace(state, length="unknown")
    return state


def _fields(setting: Setting) -> dict[str, Field]:
    assert setting.sew is not None and setting.lanes is not None
    return vtype_fields(setting.sew, setting.lanes, setting.keeps_tail, setting.keeps_inactive)


def _common(first: Setting | None, second: Setting | None) -> Setting | None:
    if first is None or second is None or first.lanes != second.lanes:
        return None
    return Setting(
        first.length if first.length == second.length else "unknown",
        first.lanes,
        first.sew if first.sew == second.sew else None,
        first.keeps_tail and second.keeps_tail,
        first.keeps_inactive and second.keeps_inactive,
    )


def _kept_by_loop(blocks: list[Block]) -> Setting | None:
    """A setting for all lanes that the loop starts with and has again at its end."""
    first = next((need for op in blocks[0].ops if (need := need_of(op))), None)
    if first is None or first.length != "all":
        return None
    setting = _complete(_widest_need(first, list(blocks[0].ops)[:_LOOKAHEAD]), None)
    state: Setting | None = setting
    for block in blocks:
        state = _run(block, state, edits=False)
    return (
        setting
        if state is not None and state.lanes == setting.lanes and state.length == "all"
        else None
    )


def insert_vsetvli(function: FuncOp) -> None:
    flow = Flow(function.body)
    before_loop: dict[Block, Setting] = {}
    for loop in flow.loops:
        preheader = flow.parent[loop.header]
        if len(terminator_of(preheader).successors) == 1 and (kept := _kept_by_loop(loop.blocks)):
            before_loop[preheader] = kept

    def run(block: Block, state: Setting | None, edits: bool) -> Setting | None:
        state, wanted = _run(block, state, edits), before_loop.get(block)
        if wanted is None or (state is not None and state.serves(wanted)):
            return state
        if edits:
            _emit(Emitter.before(terminator_of(block)), wanted, state)
        return wanted

    # What is known on entry only ever shrinks, so this ends.
    on_entry: dict[Block, Setting | None] = {flow.order[0]: None}
    changed = True
    while changed:
        changed = False
        for block in flow.order:
            state = run(block, on_entry[block], edits=False)
            for successor in terminator_of(block).successors:
                known = _common(on_entry.get(successor, state), state)
                changed |= successor not in on_entry or known != on_entry[successor]
                on_entry[successor] = known
    for block in flow.order:
        run(block, on_entry[block], edits=True)
