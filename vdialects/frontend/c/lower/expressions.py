"""Lowers expressions, calls among them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import Kind, i8
from vdialects.dialects.primitive import constant_of, producer
from vdialects.frontend.c import tree
from vdialects.frontend.c.lower import wide_numbers
from vdialects.frontend.c.lower.barriers import lower_assembly, lower_atomic
from vdialects.frontend.c.lower.bit_fields import read_field, write_field
from vdialects.frontend.c.lower.branches import branch
from vdialects.frontend.c.lower.calls import Caller, fits
from vdialects.frontend.c.lower.control import ControlFlow
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.inlining import InliningPolicy
from vdialects.frontend.c.lower.linkage import LinkedNames
from vdialects.frontend.c.lower.state import Value, Values
from vdialects.frontend.c.lower.storage import Access, Storage
from vdialects.frontend.c.passing import passed_kind
from vdialects.frontend.c.tree import Expression, Function, Place, Symbol, Variable
from vdialects.frontend.c.types import (
    VOID,
    Aggregate,
    Complex,
    CType,
    FunctionType,
    Pointer,
    Record,
    Scalar,
    Sizeless,
    pieces_of_value,
)


def _object_at(address: Value, type: CType) -> Access:
    return Access(address, type.align, type.holds_volatile)


def _promised_kind(place: Place) -> Kind | None:
    """Characters and the parts of a union may be any object's bytes."""
    type = place.type.element if isinstance(place.type, Complex) else place.type
    is_plain = isinstance(type, Scalar) and type.size > 1 and not type.is_wide
    return type.kind if is_plain and not (place.bits or place.type.in_union) else None


class Evaluator:
    def __init__(
        self, emit: Emitter, storage: Storage, policy: InliningPolicy, symbols: LinkedNames
    ) -> None:
        self._emit, self._storage, self._policy, self._symbols = emit, storage, policy, symbols
        self._control = ControlFlow(emit, storage, self._discard, self._scalar)
        self._temporaries: dict[Expression, Values] = {}
        self._running: list[Function] = []

    def run(
        self, function: Function, arguments: Sequence[Values | Access], into: Access | None = None
    ) -> Values:
        """Emits the function's body here. A struct result is copied `into` a place."""
        body, storage = function.body, self._storage
        variables = [*body.parameters, *([body.result] if body.result else [])]
        self._running.append(function)
        self._emit.doubts += body.raises_doubt
        storage.declare(variables)
        for parameter, argument in zip(body.parameters, arguments):
            self._write(storage.access_to(parameter), parameter.type, argument)
        self._control.run_apart(body.block)
        result = self._read(storage.access_to(body.result), body.result.type) if body.result else ()
        if into is not None and body.result:
            result = self._write(into, body.result.type, result)
        storage.forget(variables)
        self._running.pop()
        return result

    def evaluate(self, expression: Expression) -> Values:
        earlier = self._emit.move_to(expression.at)
        try:
            values = self._evaluate(expression)
        except CompileError as error:
            error.location = error.location or self._emit.at.location
            raise
        self._emit.at = earlier
        return values

    def _discard(self, expression: Expression) -> None:
        """Even so, a struct with something volatile in it is read."""
        values, type, last = self.evaluate(expression), expression.type, expression
        while isinstance(last, tree.Let | tree.Retype):
            last = last.result if isinstance(last, tree.Let) else last.operand
        if isinstance(last, Place) and isinstance(type, Record) and type.holds_volatile:
            self._storage.touch(_object_at(values[0], type), type)

    def _scalar(self, expression: Expression) -> SSAValue:
        return self._storage.materialize(self.evaluate(expression)[0], passed_kind(expression.type))

    def _evaluate(self, node: Expression) -> Values:
        match node:
            case tree.Constant() if node.type.is_wide:
                return wide_numbers.constant(self._emit, node)
            case tree.Constant():
                return [self._emit.constant(node.type.kind, node.pattern)]
            case Place():
                return self._read(self._access(node), node.type)
            case tree.Address():
                return [self._address(node.target)]
            case tree.Retype() if node.type == VOID:
                self._discard(node.operand)
                return ()
            case tree.Retype():
                return self.evaluate(node.operand)
            case tree.Compute():
                return self._compute(node)
            case tree.OnFields():
                term = node.term(*map(self._scalar, node.operands))
                return [self._emit.build(term, node.type.kind).result]
            case tree.Formula():
                return self._formula(node)
            case tree.Routine():
                return self._routine(node)
            case tree.Temporary():
                return self._temporaries[node]
            case tree.Let():
                if node.name:
                    self._temporaries[node.name] = self.evaluate(node.value)
                else:
                    self._discard(node.value)
                return self.evaluate(node.result)
            case tree.Assign():
                value = self._source(node.value)
                return self._write(self._access(node.target), node.type, value)
            case tree.Conditional():
                return self._conditional(node)
            case tree.Call():
                return self._call(node)
            case tree.Initialize():
                return [self._initialize(node.variable, node.entries)]
            case tree.Pair():
                return [*self.evaluate(node.real), *self.evaluate(node.imaginary)]
            case tree.Part():
                both = self.evaluate(node.number)
                return both[len(both) // 2 :] if node.is_imaginary else both[: len(both) // 2]
            case tree.Atomic():
                operands, orders = ([*map(self._scalar, it)] for it in (node.operands, node.orders))
                return lower_atomic(self._emit, node, operands, orders)
            case tree.Assembly():
                results = lower_assembly(self._emit, node, [*map(self._scalar, node.inputs)])
                self._temporaries |= {name: [it] for name, it in zip(node.results, results)}
                return ()
            case tree.IsConstant():
                (value,) = self.evaluate(node.operand)
                is_known = isinstance(value, SSAValue) and constant_of(value) is not None
                return [self._emit.constant(node.type.kind, is_known)]
            case tree.Fill():
                self._storage.fill(
                    self._access(node.target), node.target.type, self._scalar(node.byte)
                )
                return ()
            case _:
                assert isinstance(node, tree.Run)
                self._control.run_apart(node.block)
                return ()

    def _address(self, target: Variable | Symbol) -> Value:
        if isinstance(target, Variable):
            return self._storage.access_to(target).address
        address = op.AddressOf(symbol=target.name, flags=self._symbols.address_flags(target))
        return self._emit.once(target, lambda: address, self._storage.pointer)

    def _access(self, place: Place) -> Access:
        (address,) = self.evaluate(place.address)
        typed = _promised_kind(place) if place.is_typed else None
        return _object_at(address, place.type)._replace(bits=place.bits, typed=typed)

    def _source(self, expression: Expression) -> Values | Access:
        """What to write. An aggregate is copied from where it is."""
        values, type = self.evaluate(expression), expression.type
        return _object_at(values[0], type) if isinstance(type, Aggregate) else values

    def _read(self, access: Access, type: CType) -> Values:
        if access.bits:
            return read_field(self._emit, self._storage, access, type)
        if isinstance(type, Aggregate):
            return [access.address]
        storage = self._storage
        if isinstance(type, Sizeless):
            return storage.read_sizeless(access, type)
        return [storage.read(storage.part(access, at), kind) for at, kind in pieces_of_value(type)]

    def _write(self, access: Access, type: CType, values: Values | Access) -> Values:
        """Returns the value of the assignment."""
        if isinstance(values, Access) or isinstance(type, Aggregate):
            source = values if isinstance(values, Access) else _object_at(values[0], type)
            self._storage.copy(access, source, type)
            return [access.address]
        if access.bits:
            return write_field(self._emit, self._storage, access, type, self._made(values, type))
        if isinstance(type, Sizeless):
            self._storage.write_sizeless(access, type, self._made(values, type))
            return values
        for (offset, kind), value in zip(pieces_of_value(type), values):
            self._storage.write(self._storage.part(access, offset), kind, value)
        return values

    def _made(self, values: Values, type: CType) -> list[SSAValue]:
        pieces = pieces_of_value(type)
        return [self._storage.materialize(it, piece.kind) for it, piece in zip(values, pieces)]

    def _compute(self, node: tree.Compute) -> Values:
        if not node.operands:
            return [self._emit.once(node.opcode, node.opcode, node.type.kind)]
        first = node.operands[0]
        if node.opcode is op.PtrAdd:
            (base,) = self.evaluate(first)
            return [self._storage.add_offset(base, self._scalar(node.operands[1]))]
        if node.opcode is op.Bitcast and node.type.kind.lanes is not first.type.kind.lanes:
            if not (node.type.is_wide or first.type.is_wide):
                return [self._emit.reinterpret(self._scalar(first), node.type.kind)]
            values, place = self.evaluate(first), self._storage.scratch(node.type.size)
            self._write(place, first.type, values)
            return self._read(place, node.type)
        if node.type.is_wide or first.type.is_wide:
            return self._compute_wide(node)
        operands = [self._scalar(operand) for operand in node.operands]
        inputs = operands[::-1] if node.swapped else operands
        kind = node.type.kind
        return [self._emit.compute(node.opcode, kind, *inputs, flags=node.flags, rules=node.rules)]

    def _compute_wide(self, node: tree.Compute) -> Values:
        if call := wide_numbers.by_routine(node):
            return self.evaluate(call)
        operands = [self._made(self.evaluate(it), it.type) for it in node.operands]
        inputs = operands[::-1] if node.swapped else operands
        return wide_numbers.compute(self._emit, node.opcode, node.type.kind, inputs)

    def _formula(self, node: tree.Formula) -> Values:
        operands = [*node.operands, *filter(None, [node.state])]
        given = [self._made(self.evaluate(it), it.type) for it in operands]
        with self._emit.under(node.rules) as builder:
            results = list(node.build(builder, given))
        if node.state:
            self._write(self._access(node.state), node.state.type, [results.pop()])
        return results

    def _routine(self, node: tree.Routine) -> Values:
        signature = FunctionType(node.type, tuple(it.type for it in node.arguments))
        function = Function(node.name, signature, self._emit.at, is_static=False)
        pointer = Pointer(self._storage.pointer.bits, signature)
        callee = tree.Address(pointer, self._symbols.declare(function))
        return self._call(tree.Call(node.type, callee, node.arguments, signature, None))

    def _conditional(self, node: tree.Conditional) -> Values:
        kinds = [piece.kind for piece in pieces_of_value(node.type)]
        taken, other = partial(self.evaluate, node.taken), partial(self.evaluate, node.other)
        values = branch(
            self._emit, self._storage, self._scalar(node.condition), taken, other, kinds
        )
        return [self._emit.undefined(kind) if it is None else it for it, kind in zip(values, kinds)]

    def _initialize(self, variable: Variable, entries: Sequence[tree.Entry]) -> Value:
        access = self._storage.access_to(variable)
        covered = 0
        for offset, value, bits in entries:
            covered += value.type.size if offset == covered and not bits else 0
        if covered < variable.type.size:
            self._storage.fill(access, variable.type, self._emit.constant(i8, 0))
        for offset, value, bits in entries:
            source = self._source(value)
            self._write(self._storage.part(access, offset)._replace(bits=bits), value.type, source)
        return access.address

    def _call(self, node: tree.Call) -> Values:
        callee: Function | SSAValue = self._scalar(node.callee)
        address = producer(callee, op.AddressOf)
        function = self._symbols[address.symbol] if address else None
        if isinstance(function, Function) and fits(function, node):
            if function not in self._running and self._policy.inlines(function):
                return self._inline(function, node)
            if function.problem:
                raise function.problem
            callee = function
        arguments, into = [*map(self._source, node.arguments)], self._result_place(node)
        return Caller(self._emit, self._storage, node).call(callee, arguments, into)

    def _result_place(self, node: tree.Call) -> Access | None:
        return self._access(node.result) if node.result else None

    def _inline(self, function: Function, node: tree.Call) -> Values:
        """The callee runs in its caller's floating-point environment."""
        arguments, was_strict = [self._source(it) for it in node.arguments], self._emit.is_strict
        self._emit.is_strict |= node.rules.is_strict
        result = self.run(function, arguments, self._result_place(node))
        self._emit.is_strict = was_strict
        return result
