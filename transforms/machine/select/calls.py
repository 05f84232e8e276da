"""Puts arguments and results where the calling convention wants them, and places allocas.

This is the first step of selection. A value in a named register enters and leaves through a copy.
"""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr, UnitAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.calls import THREAD_ADDRESS
from vdialects.dialects.functions import SIGN_EXTEND, ZERO_EXTEND, update_signature
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.kinds import Kind, i16, i32, i64, kind_of, kind_of_type, low_level
from vdialects.dialects.numbers import number_of
from vdialects.dialects.passing import VARIADIC, Passing
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.machine.frame.needs import FrameNeeds, aligned
from vdialects.transforms.machine.select.frame_queries import answer
from vdialects.transforms.machine.select.stack_copies import copy_out
from vdialects.transforms.machine.symbols import is_local
from vdialects.transforms.rewriting.editing import copy_to, nested_ops, replace
from vdialects.transforms.target.convention import (
    VECTOR_CALL,
    VECTOR_CALLEES,
    Convention,
    Place,
    Placement,
)
from vdialects.transforms.target.legality import Unsupported


def lower_calls(function: FuncOp, convention: Convention) -> None:
    _Lowering(function, convention).run()


def _declared(attributes: ArrayAttr[DictionaryAttr] | None, position: int) -> str:
    own = attributes.data[position].data if attributes and position < len(attributes) else {}
    return next((n.removeprefix("llvm.") for n in (SIGN_EXTEND, ZERO_EXTEND) if n in own), "")


def _registers(place: Place) -> tuple[Register, ...]:
    return () if isinstance(place, int) else place if isinstance(place, tuple) else (place,)


def _struct_layout(kinds: Sequence[Kind]) -> tuple[list[int], int]:
    """Several results go through a hidden first argument, which points to a C struct of them."""
    offsets, size = list[int](), 0
    for kind in kinds:
        offsets.append(aligned(size, kind.element_bytes))
        size = offsets[-1] + kind.element_bytes
    return offsets, size


def _has_hidden(results: Sequence[Kind], passing: Passing, op: Operation) -> bool:
    if passing.results_on_float_stack and list(results) not in ([i64, i16], [i64, i16] * 2):
        raise Unsupported("results on the float stack are one or two pairs of i64 and i16", op)
    in_struct = len(results) > 1 and not (
        passing.results_in_registers or passing.results_on_float_stack
    )
    if in_struct and any(kind.is_vector for kind in results):
        raise Unsupported("a vector among several results needs vd-translate", op)
    return in_struct


def _is_vector_call(kinds: Sequence[Kind], passing: Passing) -> bool:
    return not passing.base_convention and any(kind.bit_size.scalable for kind in kinds)


class _Lowering:
    def __init__(self, function: FuncOp, convention: Convention) -> None:
        self.function, self.convention, self.word = function, convention, convention.word
        self.needs, self.vector_callees = FrameNeeds(), dict[str, None]()
        self.is_variadic = VARIADIC in function.attributes
        self.float_slot: int | None = None

    def run(self) -> None:
        function, ops = self.function, list(nested_ops(self.function))
        results = [kind for type in function.function_type.outputs if (kind := kind_of_type(type))]
        passing = Passing.take(function)
        if _is_vector_call([*map(kind_of, function.body.blocks[0].args), *results], passing):
            function.attributes[VECTOR_CALL] = UnitAttr()
        hidden, named = self.arguments(_has_hidden(results, passing, function), passing)
        for op in ops:
            if isinstance(op, gmir.CallOp):
                self.call(op)
            elif isinstance(op, gmir.ReturnOp):
                if passing.results_on_float_stack:
                    self.push_floats(op)
                self.leave(op, hidden)
        for op in ops:
            if isinstance(op, Primitive) and op.opcode in (o.Alloca, o.DynamicAlloca):
                self.alloca(op)
            elif isinstance(op, Primitive) and "thread_local" in op.flags:
                self.thread_address(op)
            elif isinstance(op, Primitive) and op.opcode in o.FRAME_QUERIES:
                replace(op, [answer(op, named, self.needs, self.convention)])
        if self.convention.is_pair(i64):
            from vdialects.transforms.machine.legalize.pairs import dissolve_pairs

            dissolve_pairs(function)
        function.arg_attrs = function.res_attrs = None
        in_registers = not (hidden or passing.results_on_float_stack)
        returned = self.result_registers(
            results if in_registers else [], function, self.is_variadic
        )
        update_signature(function, [register.type for each in returned for register in each])
        self.needs.record(function)
        if self.vector_callees:
            function.attributes[VECTOR_CALLEES] = ArrayAttr(map(StringAttr, self.vector_callees))

    def checked(self, places: list[Place], kinds: Sequence[Kind], op: Operation) -> list[Place]:
        for kind, place in zip(kinds, places):
            if kind.is_vector and isinstance(place, int):
                raise Unsupported(f"no register is left for {kind}; vd-translate sees to that", op)
        return places

    def result_registers(
        self, kinds: Sequence[Kind], op: Operation, variadic: bool = False
    ) -> list[tuple[Register, ...]]:
        if len(kinds) == 1 and not kinds[0].is_vector:
            return [self.convention.result_registers(kinds[0], variadic)]
        return [*map(_registers, self.checked(self.convention.result_places(kinds), kinds, op))]

    def carrier(self, kind: Kind, place: Place) -> Kind:
        """The kind that a value has in its place."""
        if kind.is_vector:
            return kind
        in_integer = isinstance(place, Register) and place.cls is self.convention.integer_result.cls
        return self.word if kind.is_integer or in_integer else kind

    def halves(self, b: Builder, value: SSAValue) -> Sequence[SSAValue]:
        if (pair := producer(value, o.Pair)) is not None:
            return pair.inputs
        return [b(half(value), self.word) for half in (o.LowHalf, o.HighHalf)]

    def is_split(self, kind: Kind) -> bool:
        """Whether no register holds it whole."""
        return kind is i64 and self.convention.is_pair(kind)

    def store(self, b: Builder, value: SSAValue, address: SSAValue) -> None:
        if self.is_split(kind_of(value)):
            value, high = self.halves(b, value)
            b.op(o.Store(high, b(o.Add(address, self.word.element_bytes))))
        if kind_of(value).is_half:
            value = b(o.Bitcast(value), kind_of(value).as_integer)
        b.op(o.Store(value, address))

    def to_registers(
        self, b: Builder, value: SSAValue, registers: Sequence[Register], declared: str
    ) -> Sequence[SSAValue]:
        """What goes in each of them."""
        if len(registers) > 1:
            return self.halves(b, value)
        if kind_of(value) is i32 and not self.convention.promises_extension:
            return [value]
        return [self.pack(b, value, registers[0], declared)]

    def from_registers(
        self, b: Builder, raw: Sequence[SSAValue], kind: Kind, declared: str
    ) -> SSAValue:
        return b(o.Pair(*raw), kind) if len(raw) > 1 else self.unpack(b, raw[0], kind, declared)

    def unpack(self, b: Builder, raw: SSAValue, kind: Kind, declared: str) -> SSAValue:
        if kind_of(raw).bits > kind.bits:
            trusted = self.convention.promises_extension and declared
            flag = "nsw" if self.convention.extends_sign(kind, declared) else "nuw"
            raw = b(o.Trunc(raw, flags={flag} if trusted else ()), kind.as_integer)
        return raw if kind_of(raw) is kind else b(o.Bitcast(raw), kind)

    def pack(self, b: Builder, value: SSAValue, place: Place, declared: str) -> SSAValue:
        kind, carrier = kind_of(value), self.carrier(kind_of(value), place)
        if carrier is kind:
            return value
        value = b(o.Bitcast(value), kind.as_integer) if kind.is_float else value
        return b.resize(value, carrier.bits, signed=self.convention.extends_sign(kind, declared))

    def stack_address(self, b: Builder, area: str, offset: int) -> SSAValue:
        return b.insert(gmir.StackAddressOp(area, offset, low_level(self.word))).result

    def arguments(self, has_hidden: bool, passing: Passing) -> tuple[SSAValue | None, Placement]:
        entry = self.function.body.blocks[0]
        old, b = list(entry.args), Builder(entry, entry.first_op, generic=True)
        kinds = [self.word] * has_hidden + [kind_of(argument) for argument in old]
        named = len(kinds) if self.is_variadic else None
        placement = Placement(self.convention, kinds, named, passing.shifted(has_hidden))
        places = self.checked(placement.places, kinds, self.function)
        # All copies come first, so that nothing overwrites an argument register.
        raw = {
            register: copy_to(
                b,
                entry.insert_arg(register.type, len(entry.args)),
                low_level(self.carrier(kind, register)),
            )
            for kind, place in zip(kinds, places)
            for register in _registers(place)
        }
        for position, (argument, place) in enumerate(zip(old, places[has_hidden:])):
            kind, declared = kind_of(argument), _declared(self.function.arg_attrs, position)
            if isinstance(place, int):
                value = self.stack_address(b, "incoming", place)
                value = value if position in passing.copied else self.load(b, value, kind)
            else:
                value = self.from_registers(b, [raw[r] for r in _registers(place)], kind, declared)
            argument.replace_all_uses_with(value)
        for argument in old:
            entry.erase_arg(argument)
        return next(iter(raw.values())) if has_hidden else None, placement

    def load(self, b: Builder, address: SSAValue, kind: Kind) -> SSAValue:
        if self.is_split(kind):
            above = b(o.Add(address, self.word.element_bytes))
            return b(o.Pair(*(b(o.Load(at), self.word) for at in (address, above))), kind)
        if kind.is_half:
            return b(o.Bitcast(b(o.Load(address), kind.as_integer)), kind)
        loaded = b(o.Load(address), kind.with_bits(max(kind.bits, 8)))
        return loaded if kind.bits > 1 else b(o.Trunc(loaded), kind)

    def call(self, op: gmir.CallOp) -> None:
        b, results = Builder.before(op), [kind_of(result) for result in op.results]
        passing = Passing.take(op)
        declared = (
            [how.data for how in op.extensions] if op.extensions else [""] * len(op.arguments)
        )
        values, offsets, local = list(op.arguments), list[int](), 0
        if has_hidden := _has_hidden(results, passing, op):
            offsets, size = _struct_layout(results)
            local = self.needs.add_local(size, 8)
            values, declared = [self.stack_address(b, "local", local), *values], ["", *declared]
        named = None if op.named is None else number_of(op.named) + has_hidden
        passing = passing.shifted(has_hidden)
        placement = Placement(self.convention, kinds := [*map(kind_of, values)], named, passing)
        places = self.checked(placement.places, kinds, op)
        self.needs.outgoing = max(self.needs.outgoing, placement.stack)
        mark = self.align_stack(b, max((each[1] for each in passing.copied.values()), default=1))
        for position, (size, _) in passing.copied.items():
            if position < len(places) and isinstance(place := places[position], int):
                copy_out(op, values[position], place, size, self.word)
        b = Builder.before(op)
        packed: list[tuple[SSAValue, Register]] = []
        for position, (value, place, how) in enumerate(zip(values, places, declared)):
            if isinstance(place, int) and position in passing.copied:
                continue
            if isinstance(place, int):
                whole = value if self.is_split(kind_of(value)) else self.pack(b, value, place, how)
                self.store(b, whole, self.stack_address(b, "outgoing", place))
            else:
                registers = _registers(place)
                packed += zip(self.to_registers(b, value, registers, how), registers)
        if named is not None and (counter := self.convention.counts_variadic_floats):
            floats = sum(register.cls is not counter.cls for _, register in packed)
            packed.append((b(floats, self.word), counter))
        if op.address is not None:
            used = {register for _, register in packed}
            free = (each for each in self.convention.callee_registers if each not in used)
            packed.append((op.address, next(free)))
        in_registers = not (has_hidden or passing.results_on_float_stack)
        returned = self.result_registers(results if in_registers else [], op, named is not None)
        call = gmir.CallOp.create(
            operands=[copy_to(b, value, register.type) for value, register in packed],
            result_types=[register.type for each in returned for register in each],
            properties={"callee": op.callee} if op.callee else {},
        )
        b.insert(call)
        if _is_vector_call([*map(kind_of, op.arguments), *results], passing):
            if op.callee:
                self.vector_callees[op.symbol] = None
            if self.convention.vectors.others_preserve or is_local(op):
                call.attributes[VECTOR_CALL] = UnitAttr()
        given = iter(call.results)
        raw = [
            [copy_to(b, next(given), low_level(self.carrier(kind, each))) for each in registers]
            for kind, registers in zip(results, returned)
        ]
        if mark is not None:
            b.op(o.StackRestore(mark))
        values = [self.from_registers(b, parts, kind, "") for parts, kind in zip(raw, results)]
        if passing.results_on_float_stack:
            values = self.pop_floats(b, results)
        for offset, kind in zip(offsets, results):
            values.append(self.load(b, self.stack_address(b, "local", local + offset), kind))
        replace(op, values)

    def float_place(self, b: Builder) -> tuple[SSAValue, SSAValue]:
        """The addresses of the two parts of a number on its way to or from the x87's stack."""
        if self.float_slot is None:
            self.float_slot = self.needs.add_local(16, 16)
        slot = self.float_slot
        return self.stack_address(b, "local", slot), self.stack_address(b, "local", slot + 8)

    def pop_floats(self, b: Builder, kinds: Sequence[Kind]) -> list[SSAValue]:
        values: list[SSAValue] = []
        for parts in zip(kinds[::2], kinds[1::2]):
            place = self.float_place(b)
            b.op(o.PopFloat(place[0]))
            values += (self.load(b, *each) for each in zip(place, parts))
        return values

    def push_floats(self, op: gmir.ReturnOp) -> None:
        b = Builder.before(op)
        for parts in reversed([*zip(op.values[::2], op.values[1::2])]):
            for each in zip(parts, place := self.float_place(b)):
                self.store(b, *each)
            b.op(o.PushFloat(place[0]))
        op.operands = []

    def align_stack(self, b: Builder, alignment: int) -> SSAValue | None:
        """For an argument that needs more than the stack has. Gives the mark to go back to."""
        if alignment <= self.convention.stack_alignment:
            return None
        self.needs.grows = True
        mark = b(o.StackSave(), self.word)
        b.op(o.StackRestore(b(o.And(mark, -alignment)), flags={"probed"}))
        return mark

    def leave(self, op: gmir.ReturnOp, hidden: SSAValue | None) -> None:
        b = Builder.before(op)
        if hidden is not None:
            for value, offset in zip(op.values, _struct_layout([*map(kind_of, op.values)])[0]):
                stored = b.resize(value, 8, signed=False) if kind_of(value).bits == 1 else value
                self.store(b, stored, b(o.Add(hidden, offset)))
            op.operands = []
        packed: list[tuple[SSAValue, Register]] = []
        returned = self.result_registers([*map(kind_of, op.values)], op, self.is_variadic)
        for value, registers in zip(op.values, returned):
            declared = _declared(self.function.res_attrs, 0)
            packed += zip(self.to_registers(b, value, registers, declared), registers)
        op.operands = [copy_to(b, part, register.type) for part, register in packed]

    def thread_address(self, op: Primitive) -> None:
        if "looked_up" in op.flags or not self.convention.has_thread_pointer:
            b, result = Builder.before(op), self.convention.integer_result
            call = b.insert(gmir.CallOp(op.symbol, [], [result.type]))
            call.attributes[THREAD_ADDRESS] = UnitAttr()
            replace(op, [copy_to(b, call.results[0], low_level(self.word))])

    def alloca(self, op: Primitive) -> None:
        b, alignment = Builder.before(op), self.convention.stack_alignment
        if op.opcode is o.DynamicAlloca:
            self.needs.grows = True
            size = b.resize(op.inputs[0], self.word.bits, signed=False)
            lowered = b(o.And(o.Sub(b(o.StackSave(), self.word), size), -alignment))
            b.op(o.StackRestore(lowered, flags={"probed"}))
            replace(op, [b(o.Add(lowered, aligned(self.needs.outgoing, alignment)))])
            return
        wanted = op.number("align")
        slack = max(wanted - alignment, 0)
        if "scalable" in op.flags:
            offset = self.needs.add_scalable(op.number("size") + slack, alignment)
            address = self.stack_address(b, "scalable", offset)
        else:
            offset = self.needs.add_local(op.number("size") + slack, min(wanted, alignment))
            address = self.stack_address(b, "local", offset)
        replace(op, [b(o.And(o.Add(address, slack), -wanted)) if slack else address])
