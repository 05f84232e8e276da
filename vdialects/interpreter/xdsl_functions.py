"""Our dialects for xDSL's interpreter, which `xdsl-run` uses.

Each interpreter runs the ops that it knows, and hands the others over, so the two kinds may nest.
To xDSL, a scalar is an attribute, a pointer an `int` and a vector a list of numbers.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

from xdsl import interpreter as xdsl
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr, VectorType
from xdsl.dialects.func import FuncOp
from xdsl.interpreters.func import FuncFunctions
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import IsTerminator

from vdialects.dialects import gmir, hwloop, svec, vloop
from vdialects.dialects.kinds import LowLevelType, PointerType, kind_of_type
from vdialects.interpreter.control import step_for, table_entry
from vdialects.interpreter.interpreter import Interpreter
from vdialects.interpreter.machine import ALLOCAS, DYNAMIC_ALLOCAS, Frame, Scope, Step
from vdialects.interpreter.values import Poison, Value, defined, to_lane, to_number
from vdialects.transforms.rewriting.editing import inputs_of

_DIALECTS = (vloop.VLoop, svec.SVec, hwloop.HWLoop, gmir.GMIR)


def register_dialects(interpreter: xdsl.Interpreter, *, vscale: int = 1) -> None:
    """Teaches it `vloop`, `svec`, `hwloop` and `gmir`. Call this after xDSL's own registrations."""
    interpreter.register_implementations(_Functions(_Guest(interpreter, vscale)), override=True)


class _Guest(Interpreter):
    def __init__(self, host: xdsl.Interpreter, vscale: int) -> None:
        super().__init__(host.module, vscale=vscale, step_limit=sys.maxsize)
        self._host, self._machine.foreign_step = host, self._foreign_step
        self._scope, self._steps = Scope(self._machine), dict[Operation, Step]()
        self._frames: list[tuple[Scope, Frame]] = []

    def in_new_frame(self, function: FuncOp, arguments: xdsl.PythonValues) -> xdsl.PythonValues:
        # Steps get their slots as they are first run, so the frame must grow.
        frame = cast(Frame, defaultdict(lambda: None, enumerate(self._scope.new_frame())))
        self._frames.append((self._scope, frame))
        try:
            return FuncFunctions().call_func(self._host, function, arguments)
        finally:
            self._frames.pop()
            for buffer in (*frame[ALLOCAS].values(), *frame[DYNAMIC_ALLOCAS]):
                self._memory.release(buffer)

    def run(self, op: Operation) -> xdsl.PythonValues:
        (scope, frame), inputs = self._frames[-1], inputs_of(op)
        if op not in self._steps:
            self._steps[op] = step_for(op, scope)
        for value, given in zip(inputs, self._host.get_values(inputs)):
            frame[scope.slot(value)] = _from_host(given, value.type)
        self._steps[op](frame)
        return _values_for_host(op.results, scope, frame)

    def _foreign_step(self, op: Operation, scope: Scope) -> Step:
        host, inputs, results = self._host, [*{*inputs_of(op)}], scope.slots(op.results)
        scope.slots(value for each in op.walk() for value in (*each.operands, *each.results))

        def step(frame: Frame) -> None:
            host.push_scope(op.name)
            host.set_values(zip(inputs, _values_for_host(inputs, scope, frame)))
            given = host.run_op(op, host.get_values(op.operands))
            host.pop_scope()
            for slot, value, type in zip(results, given, op.result_types):
                frame[slot] = _from_host(value, type)

        return step

    def argument(self, attribute: Attribute, type: Attribute) -> Any:
        """Dense elements give a vector its lanes, and a pointer a buffer that holds them."""
        kind = kind_of_type(type)
        if not isinstance(attribute, DenseIntOrFPElementsAttr):
            return attribute
        if kind is not None and kind.is_vector:
            return list(attribute.get_values())
        data = attribute.data.data
        buffer = self._memory.allocate("an argument", len(data))
        self._memory.write(buffer.start, data)
        return buffer.start


def _values_for_host(values: Iterable[SSAValue], scope: Scope, frame: Frame) -> xdsl.PythonValues:
    return tuple(_for_host(frame[scope.slot(value)], value.type) for value in values)


def _for_host(value: Value, type: Attribute) -> Any:
    if (kind := kind_of_type(type)) is None or isinstance(value, Poison):
        return value
    if kind.is_vector:
        return [lane if isinstance(lane, Poison) else to_number(lane, kind) for lane in value]
    if kind.is_pointer:
        return value
    if kind.is_float:
        return FloatAttr(value, cast(Any, kind.type))
    return IntegerAttr(kind.signed(value), kind.bits)


def _from_host(given: Any, type: Attribute) -> Value:
    if (kind := kind_of_type(type)) is None:
        return given

    def lane(number: Any) -> Value:
        if isinstance(number, IntegerAttr | FloatAttr):
            number = number.value.data
        return number if isinstance(number, Poison) else to_lane(number, kind)

    return [*map(lane, getattr(given, "data", given))] if kind.is_vector else lane(given)


class _OwnWays(xdsl.InterpreterFunctions):
    def __init__(self, guest: _Guest) -> None:
        self.guest = guest

    @xdsl.impl_callable(FuncOp)
    def call(self, _: xdsl.Interpreter, op: FuncOp, values: xdsl.PythonValues) -> xdsl.PythonValues:
        return self.guest.in_new_frame(op, values)

    @xdsl.impl_terminator(gmir.ReturnOp)
    def leave(self, _: xdsl.Interpreter, op: gmir.ReturnOp, values: xdsl.PythonValues) -> Any:
        return xdsl.ReturnedValues(values), ()

    @xdsl.impl_terminator(gmir.JumpOp)
    def jump(self, _: xdsl.Interpreter, op: gmir.JumpOp, values: xdsl.PythonValues) -> Any:
        return xdsl.Successor(op.destination, values), ()

    @xdsl.impl_terminator(gmir.BranchOp)
    def branch(self, _: xdsl.Interpreter, op: gmir.BranchOp, values: xdsl.PythonValues) -> Any:
        holds = defined(_from_host(values[0], op.condition.type), "branches on")
        return xdsl.Successor(op.taken if holds else op.other, ()), ()

    @xdsl.impl_terminator(gmir.SwitchOp)
    def switch(self, _: xdsl.Interpreter, op: gmir.SwitchOp, values: xdsl.PythonValues) -> Any:
        return xdsl.Successor(table_entry(op, _from_host(values[0], op.index.type)), ()), ()

    @xdsl.impl_attr(PointerType | LowLevelType | VectorType)
    def argument(self, _: xdsl.Interpreter, attribute: Attribute, type: Attribute) -> Any:
        return self.guest.argument(attribute, type)


def _run(functions: _OwnWays, _: xdsl.Interpreter, op: Operation, values: object) -> Any:
    return functions.guest.run(op)


_OPS = (op for dialect in _DIALECTS for op in dialect.operations if not op.has_trait(IsTerminator))
_Functions: type[_OwnWays] = xdsl.register_impls(
    type("_Functions", (_OwnWays,), {op.name: xdsl.impl(op)(_run) for op in _OPS})
)
