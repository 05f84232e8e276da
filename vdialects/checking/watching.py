"""Runs the scalar code again, to see what in a call can explain a result that differs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation, irdl_op_definition, var_operand_def
from xdsl.rewriter import InsertPoint, Rewriter

from vdialects import compiling
from vdialects.calling.invocations import Invoker
from vdialects.calling.signatures import Imported
from vdialects.checking.cases import Case
from vdialects.checking.comparison import place_at
from vdialects.checking.data import least_normal
from vdialects.checking.promises import has_promise, safe_lanes
from vdialects.checking.stand_ins import externals_of
from vdialects.diagnostics import Location, location_of
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.control import step_for
from vdialects.interpreter.machine import Scope, Step
from vdialects.interpreter.memory import Memory
from vdialects.interpreter.values import Value
from vdialects.transforms.rewriting.editing import nested_ops


class Conflict(NamedTuple):
    """Two iterations that a loop promises to be independent, and that are not."""

    loop: Location | None
    safe_lanes: int | None
    first: int
    second: int
    place: str
    """What both access, and at least one of them writes."""


@dataclass
class Seen:
    conflicts: dict[Location | None, Conflict] = field(
        default_factory=dict[Location | None, Conflict]
    )
    """The first of each loop."""
    has_denormal: bool = False
    has_open_value: bool = False
    """C does not say what some result is: the bits of a NaN, or the lesser of two zeros."""


@irdl_op_definition
class _ProbeOp(IRDLOperation):
    """Shows its operands to a function. It lives only in the copy that is watched."""

    name = "vd.probe"
    shown = var_operand_def()


_OBSERVER = "observer"


@step_for.register
def _probe(op: _ProbeOp, scope: Scope) -> Step:
    slots, observe = scope.slots(op.operands), vars(op)[_OBSERVER]
    return lambda frame: observe(*[frame[slot] for slot in slots])


def _add_probe(at: InsertPoint, observe: Callable[..., None], *values: SSAValue) -> None:
    vars(probe := _ProbeOp.create(operands=values))[_OBSERVER] = observe
    Rewriter.insert_op(probe, at)


class _LoopRun:
    """The bytes that one run of a loop has accessed."""

    def __init__(self, loop: Operation) -> None:
        self.loop, self.trip, self.window = loop, -1, safe_lanes(loop) or math.inf
        self.clash: tuple[int, int, int] | None = None
        """Two trips and an address."""
        self._earlier: tuple[dict[int, int], dict[int, int]] = {}, {}
        """The last earlier trip that read each address, and the last that wrote it."""
        self._now: tuple[list[int], list[int]] = [], []

    def start_trip(self) -> None:
        for earlier, now in zip(self._earlier, self._now):
            earlier.update(dict.fromkeys(now, self.trip))
            now.clear()
        self.trip += 1

    def note(self, addresses: range, writes: bool) -> None:
        self._now[writes].extend(addresses)
        for earlier in self._earlier[not writes :]:
            for address in addresses if self.clash is None else ():
                if address in earlier and self.trip - earlier[address] < self.window:
                    self.clash = earlier[address], self.trip, address
                    return


class _WatchedMemory(Memory):
    def __init__(self, pointer_bits: int, limit: int) -> None:
        super().__init__(pointer_bits, limit)
        self.runs: list[_LoopRun] = []

    def read(self, address: int, size: int) -> tuple[bytes, bytes | None]:
        for run in self.runs:
            run.note(range(address, address + size), writes=False)
        return super().read(address, size)

    def write(self, address: int, data: bytes, undefined: bytes | None = None) -> None:
        for run in self.runs:
            run.note(range(address, address + len(data)), writes=True)
        super().write(address, data, undefined)


class _WatchedInvoker(Invoker):
    memory: _WatchedMemory

    def _new_memory(self, limit: int) -> Memory:
        self.memory = _WatchedMemory(self.pointer_bits, limit)
        return self.memory


class Watcher:
    def __init__(self, imported: Imported) -> None:
        module = compiling.copy_module(imported.module)
        self._invoker = _WatchedInvoker(
            module, pointer_bits=imported.target.pointer_bits, externals=externals_of(imported)
        )
        self._seen, self._clashed, self._results = Seen(), list[_LoopRun](), dict[Case, Seen]()
        for op in list(nested_ops(module)):
            if isinstance(op, vloop.LoopBase) and has_promise(op):
                self._watch_loop(op)
            elif isinstance(op, Primitive) and op.opcode not in o.ACCESSES:
                self._watch_floats(op)

    def __getitem__(self, case: Case) -> Seen:
        if case not in self._results:
            self._seen, self._clashed = Seen(), []
            outcome = self._invoker.invoke(case.call, case.names)
            for run in self._clashed:
                assert run.clash is not None
                (first, second, address), where = run.clash, location_of(run.loop)
                place = place_at(case, outcome, address)
                conflict = Conflict(where, safe_lanes(run.loop), first, second, place)
                self._seen.conflicts.setdefault(where, conflict)
            self._results[case] = self._seen
        return self._results[case]

    def _watch_loop(self, loop: vloop.LoopBase) -> None:
        runs = self._invoker.memory.runs

        def finish() -> None:
            if (run := runs.pop()).clash:
                self._clashed.append(run)

        _add_probe(InsertPoint.before(loop), lambda: runs.append(_LoopRun(loop)))
        _add_probe(InsertPoint.at_start(loop.body), lambda: runs[-1].start_trip())
        _add_probe(InsertPoint.after(loop), finish)

    def _watch_floats(self, op: Primitive) -> None:
        for value in (*op.operands, *op.results):
            if (kind := kind_of(value)).is_float:
                observe = partial(self._note_size, least_normal(kind.element))
                _add_probe(InsertPoint.after(op), observe, value)
        if op.opcode in (o.MinNum, o.MaxNum):
            _add_probe(InsertPoint.before(op), self._note_zeros, *op.inputs)
        elif op.opcode in (o.Bitcast, o.CopySign):
            _add_probe(InsertPoint.before(op), self._note_nan, op.inputs[-1])

    def _note_size(self, least: float, value: Value) -> None:
        # What rounds up to the least normal number may be flushed too.
        self._seen.has_denormal |= any(0 < abs(lane) <= least for lane in _floats([value]))

    def _note_zeros(self, *values: Value) -> None:
        self._seen.has_open_value |= {*map(repr, _floats(values))} == {"0.0", "-0.0"}

    def _note_nan(self, value: Value) -> None:
        self._seen.has_open_value |= any(map(math.isnan, _floats([value])))


def _floats(values: Sequence[Value]) -> Iterable[float]:
    lanes = (lane for value in values for lane in (value if type(value) is list else [value]))
    return (lane for lane in lanes if isinstance(lane, float))
