"""Puts arguments and results where the calling convention wants them, and places allocas.

This is the first step of selection. A value in a named register enters and leaves through a copy.
"""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import SIGN_EXTEND, ZERO_EXTEND, update_signature
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.kinds import Kind, kind_of, kind_of_type, low_level
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.machine.convention import Convention, Place
from vdialects.transforms.machine.frame_needs import FrameNeeds, aligned
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.rewriting.editing import copy_to, nested_ops, replace


def lower_calls(function: FuncOp, convention: Convention) -> None:
    _Lowering(function, convention).run()


def _declared(attributes: ArrayAttr[DictionaryAttr] | None, position: int) -> str:
    own = attributes.data[position].data if attributes and position < len(attributes) else {}
    return next((n.removeprefix("llvm.") for n in (SIGN_EXTEND, ZERO_EXTEND) if n in own), "")


def _struct_layout(kinds: Sequence[Kind]) -> tuple[list[int], int]:
    """Several results go through a hidden first argument, which points to a C struct of them."""
    offsets, size = list[int](), 0
    for kind in kinds:
        offsets.append(aligned(size, kind.element_bytes))
        size = offsets[-1] + kind.element_bytes
    return offsets, size


class _Lowering:
    def __init__(self, function: FuncOp, convention: Convention) -> None:
        self.function, self.convention, self.word = function, convention, convention.word
        self.needs = FrameNeeds()

    def run(self) -> None:
        function, ops = self.function, list(nested_ops(self.function))
        results = [kind for type in function.function_type.outputs if (kind := kind_of_type(type))]
        self.check_scalar([*map(kind_of, function.body.blocks[0].args), *results], function)
        hidden = self.arguments(has_hidden=len(results) > 1)
        for op in ops:
            if isinstance(op, gmir.CallOp):
                self.call(op)
            elif isinstance(op, gmir.ReturnOp):
                self.leave(op, hidden)
        for op in ops:
            if isinstance(op, Primitive) and op.opcode in (o.Alloca, o.DynamicAlloca):
                self.alloca(op)
        function.arg_attrs = function.res_attrs = None
        in_register = [self.convention.result_place(kind).type for kind in results if not hidden]
        update_signature(function, in_register)
        self.needs.record(function)

    @staticmethod
    def check_scalar(kinds: Sequence[Kind], op: Operation) -> None:
        if any(kind.is_vector for kind in kinds):
            raise Unsupported("vectors cannot be arguments or results of functions", op)

    def carrier(self, kind: Kind, place: Place) -> Kind:
        """The kind that a value has in its place."""
        in_integer = isinstance(place, Register) and place.cls is self.convention.integer_result.cls
        return self.word if kind.is_integer or in_integer else kind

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

    def arguments(self, has_hidden: bool) -> SSAValue | None:
        entry = self.function.body.blocks[0]
        old, b = list(entry.args), Builder(entry, entry.first_op, generic=True)
        kinds = [self.word] * has_hidden + [kind_of(argument) for argument in old]
        places = self.convention.places(kinds)
        # All copies come first, so that nothing overwrites an argument register.
        raw = {
            place: copy_to(
                b,
                entry.insert_arg(place.type, len(entry.args)),
                low_level(self.carrier(kind, place)),
            )
            for kind, place in zip(kinds, places)
            if isinstance(place, Register)
        }
        for position, (argument, place) in enumerate(zip(old, places[has_hidden:])):
            kind, declared = kind_of(argument), _declared(self.function.arg_attrs, position)
            if isinstance(place, Register):
                value = self.unpack(b, raw[place], kind, declared)
            else:
                value = self.load(b, self.stack_address(b, "incoming", place), kind)
            argument.replace_all_uses_with(value)
        for argument in old:
            entry.erase_arg(argument)
        return next(iter(raw.values())) if has_hidden else None

    def load(self, b: Builder, address: SSAValue, kind: Kind) -> SSAValue:
        loaded = b(o.Load(address), kind.with_bits(max(kind.bits, 8)))
        return loaded if kind.bits > 1 else b(o.Trunc(loaded), kind)

    def call(self, op: gmir.CallOp) -> None:
        b, results = Builder.before(op), [kind_of(result) for result in op.results]
        self.check_scalar([*map(kind_of, op.arguments), *results], op)
        declared = (
            [how.data for how in op.extensions] if op.extensions else [""] * len(op.arguments)
        )
        values, offsets, local = list(op.arguments), list[int](), 0
        if has_hidden := len(results) > 1:
            offsets, size = _struct_layout(results)
            local = self.needs.add_local(size, 8)
            values, declared = [self.stack_address(b, "local", local), *values], ["", *declared]
        named = op.named.data + has_hidden if op.named else None
        places = self.convention.places([kind_of(value) for value in values], named)
        packed = [self.pack(b, *each) for each in zip(values, places, declared)]
        for value, place in zip(packed, places):
            if not isinstance(place, Register):
                b.op(o.Store(value, self.stack_address(b, "outgoing", place)))
                self.needs.outgoing = max(self.needs.outgoing, place + kind_of(value).element_bytes)
        passed = [copy_to(b, v, p.type) for v, p in zip(packed, places) if isinstance(p, Register)]
        returned = [self.convention.result_place(kind) for kind in results if not has_hidden]
        call = gmir.CallOp.create(
            operands=passed,
            result_types=[register.type for register in returned],
            properties={"callee": op.callee},
        )
        b.insert(call)
        values = [
            self.unpack(b, copy_to(b, raw, low_level(self.carrier(kind, place))), kind, "")
            for raw, kind, place in zip(call.results, results, returned)
        ]
        for offset, kind in zip(offsets, results):
            values.append(self.load(b, self.stack_address(b, "local", local + offset), kind))
        replace(op, values)

    def leave(self, op: gmir.ReturnOp, hidden: SSAValue | None) -> None:
        b = Builder.before(op)
        if hidden is not None:
            for value, offset in zip(op.values, _struct_layout([*map(kind_of, op.values)])[0]):
                stored = b.resize(value, 8, signed=False) if kind_of(value).bits == 1 else value
                b.op(o.Store(stored, b(o.Add(hidden, offset))))
            op.operands = []
        for value in op.values:
            place = self.convention.result_place(kind_of(value))
            declared = _declared(self.function.res_attrs, 0)
            if kind_of(value).bits != 32 or self.convention.promises_extension:
                value = self.pack(b, value, place, declared)
            op.operands = [copy_to(b, value, place.type)]

    def alloca(self, op: Primitive) -> None:
        b, alignment = Builder.before(op), self.convention.stack_alignment
        if op.opcode is o.DynamicAlloca:
            self.needs.grows = True
            size = b.resize(op.inputs[0], self.word.bits, signed=False)
            lowered = b(o.And(o.Sub(b(o.StackSave(), self.word), size), -alignment))
            b.op(o.StackRestore(lowered))
            replace(op, [b(o.Add(lowered, aligned(self.needs.outgoing, alignment)))])
            return
        wanted = op.number("align")
        slack = max(wanted - alignment, 0)
        offset = self.needs.add_local(op.number("size") + slack, min(wanted, alignment))
        address = self.stack_address(b, "local", offset)
        replace(op, [b(o.And(o.Add(address, slack), -wanted)) if slack else address])
