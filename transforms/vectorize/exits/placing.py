"""Puts the code for a run at the head of its general loop's body, or in front of that loop."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.vectorize.exits.runs import Run
from vdialects.transforms.vectorize.exits.skipping import Skip

Advance = Callable[[Builder], surgery.Values]
"""Gives how many iterations it did, and then the run's carried values after those."""
Pause = Callable[[Builder, SSAValue], Expression]


def put_counted(general: vloop.LoopOp, run: Run) -> vloop.ForOp:
    """For a run without stops, which starts from the loop's first values unless it must wait."""

    def count_all(b: Builder) -> surgery.Values:
        run.loop.detach()
        b.place(run.loop).attributes |= general.attributes
        run.loop.attributes.pop(surgery.SCALAR, None)
        return run.loop.end, *run.loop.results

    if run.needs_one_iteration:
        _put_at_head(general, run, count_all, waits=1)
    else:
        _move_set_up(b := Builder.before(general), run)
        general.operands = run.state(b, general.inits, *count_all(b))
        surgery.keep_scalar(general)
    return run.loop


def put_skip(general: vloop.LoopOp, skip: Skip, scalar_first: int = 0) -> None:
    """The vector code waits until the loop has gone on for `scalar_first` iterations."""
    looks_back = any(reading.page_of for reading in skip.probe.readings.values())
    waits = skip.run.needs_one_iteration or skip.form.facts.has_cells or looks_back
    rest = skip.pause if skip.may_stall else None
    _put_at_head(general, skip.run, skip.build, max(int(waits), scalar_first), rest)


def _move_set_up(b: Builder, run: Run) -> None:
    for op in ops_of(run.block)[:-1]:
        op.detach()
        b.place(op)


def _put_at_head(
    general: vloop.LoopOp, run: Run, advance: Advance, waits: int, rest: Pause | None = None
) -> None:
    """The scalar code does `waits` iterations first, and `rest` after each run."""
    starts, kind = general.carried, kind_of(run.loop.index)
    uses = [(use, position) for position, value in enumerate(starts) for use in value.uses]
    uses = [each for each in uses if general.is_ancestor(each[0].operation)]
    surgery.keep_scalar(general)
    b = Builder(general.body, general.body.first_op)
    b.location = general.location

    def advanced() -> list[SSAValue]:
        _move_set_up(b, run)
        done, *values = advance(b)
        pause = b(rest(b, done) if rest else 0, kind)
        return [*run.state(b, starts, done, *values), pause]

    if waits or rest:
        pause = surgery.add_carried(general, Builder.before(general)(waits, kind))
        arms = advanced, lambda: [*starts, b(o.Add(pause, -1))]
        state = surgery.build_if(b, b(o.Eq(pause, 0)), *arms, general.carried).results
        surgery.set_next(general, pause, state[-1])
    else:
        state = advanced()
    for use, position in uses:
        use.operation.operands[use.index] = state[position]
