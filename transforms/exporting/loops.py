"""Gives each loop one of the two shapes that `scf` has."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i64, kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.ranges import signed_range, vscale_multiple
from vdialects.transforms.loops.surgery import move_body
from vdialects.transforms.rewriting.editing import replace


def reshape_loops(root: Operation) -> None:
    """Leaves `vloop.loop`, and `vloop.for` without exits that counts up from 0 in `i64`.

    Such a `for` runs while its index is below its end, which it may pass. So this is no valid IR.
    """
    for loop in reversed(loops_in(root)):
        if not isinstance(loop, vloop.CountedLoop):
            continue
        step = loop.step if isinstance(loop, vloop.ForOp) else None
        if loop.exits or (step and not _is_positive(step)):
            _to_open_loop(loop)
        else:
            _to_rising_loop(loop, step)


def _is_positive(step: SSAValue) -> bool:
    return (vscale_multiple(step) or 0) > 0 or signed_range(step).low > 0


def _as_integer(b: Builder, value: SSAValue) -> SSAValue:
    return b(o.Bitcast(value), kind_of(value).as_integer) if kind_of(value).is_pointer else value


def _advanced(b: Builder, index: SSAValue, by: SSAValue) -> SSAValue:
    if constant_of(index) == 0 and kind_of(index).is_integer:
        return by
    return b((o.PtrAdd if kind_of(index).is_pointer else o.Add)(index, by))


def _controls(b: Builder, loop: vloop.CountedLoop, index: SSAValue) -> list[SSAValue]:
    """The block arguments before the carried values."""
    if not isinstance(loop, vloop.VectorLoopOp):
        return [index]
    left = b.resize(b(o.Sub(loop.end, index)), 64, signed=False)
    count = b(o.UMin(left, b.lane_count(loop.lanes, i64)))
    active = b(o.LaneMask(0, count), kind_of(loop.active))
    return [index, b.resize(count, kind_of(index).bits, signed=False), active]


def _to_rising_loop(loop: vloop.CountedLoop, step: SSAValue | None) -> None:
    b, distance = Builder.before(loop), loop.end
    if constant_of(loop.start) != 0 or kind_of(distance).is_pointer:
        distance = b(o.Sub(_as_integer(b, loop.end), _as_integer(b, loop.start)))
    if isinstance(loop, vloop.VectorLoopOp):
        step = b.lane_count(loop.lanes, i64)
    assert step is not None
    end, step = (b.resize(each, 64, signed=False) for each in (distance, step))
    rising = b.insert(vloop.ForOp(b(0, i64), end, step, loop.inits))
    with b.inside(rising.body):
        done = b.resize(rising.index, kind_of(distance).bits, signed=False)
        controls = _controls(b, loop, _advanced(b, loop.start, done))
    move_body(loop.body, rising.body, [*controls, *rising.carried])
    replace(loop, rising.results)


def _to_open_loop(loop: vloop.CountedLoop) -> None:
    b = Builder.before(loop)
    opened = b.insert(vloop.LoopOp([loop.start, *loop.inits], loop.result_types))
    index, *carried = opened.carried
    with b.inside(opened.body):
        b.insert(vloop.ExitOp(b(o.Eq(index, loop.end)), *carried))
        controls = _controls(b, loop, index)
        following = _advanced(b, index, loop.step if isinstance(loop, vloop.ForOp) else controls[1])
    move_body(loop.body, opened.body, [*controls, *carried])
    opened.terminator.operands = [following, *opened.terminator.operands]
    replace(loop, opened.results)
