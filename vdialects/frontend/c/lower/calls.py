"""Both sides of a call that is not inlined."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Region, SSAValue

from vdialects.data_model import CDialect
from vdialects.dialects import opcodes as op
from vdialects.dialects import vloop
from vdialects.dialects.functions import NO_ALIAS
from vdialects.dialects.kinds import Kind, i32
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.passing import VARIADIC, Aggregate, Passing
from vdialects.dialects.primitive import FORBIDS
from vdialects.frontend.c import tree
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.state import LocalAddress, Values, name_after
from vdialects.frontend.c.lower.storage import Access, Storage
from vdialects.frontend.c.passing import Form, Part, forms_of, passed_kind
from vdialects.frontend.c.tree import Function, Variable
from vdialects.frontend.c.types import (
    INT,
    UINT,
    VOID,
    Array,
    CType,
    Integer,
    Piece,
    Pointer,
    Record,
    Scalar,
    Sizeless,
    pieces_of_value,
    round_up,
)


def fits(function: Function, call: tree.Call) -> bool:
    """Whether a call, perhaps through a cast or an old-style declaration, passes what is taken.

    One that does not is left to the machine, as a call through a pointer.
    """
    if not function.definition:
        return True
    signature = function.signature
    taken = (signature.result, *(signature.parameters or ()))
    given = (call.type, *(argument.type for argument in call.arguments))
    if signature.variadic != call.signature.variadic:
        return False
    return len(taken) == (1 + (_named(call) or 0) if signature.variadic else len(given)) and all(
        a == b or (isinstance(a, Scalar) and isinstance(b, Scalar) and a.kind is b.kind)
        for a, b in zip(taken, given)
    )


def _named(call: tree.Call) -> int | None:
    return len(call.signature.parameters or ()) if call.signature.variadic else None


def _attribute_of(type: CType) -> str:
    if isinstance(type, Pointer) and "restrict" in type.qualifiers:
        return NO_ALIAS
    if not isinstance(type, Integer) or type.bits >= INT.bits:
        return ""
    return "llvm.signext" if type.signed else "llvm.zeroext"


class _Boundary:
    """The values that cross a call with these C types, each with its attribute or ""."""

    def __init__(
        self, emit: Emitter, storage: Storage, result: CType, types: list[CType], named: int | None
    ) -> None:
        dialect: CDialect = storage.dialect
        self._emit, self._storage, self._word = emit, storage, dialect.pointer_bits // 8
        self._result, self._forms = forms_of(dialect, result, types, named)
        self._passing = Passing(result_address=bool(self._result and self._result.memory))
        self._inputs = [(storage.pointer, NO_ALIAS)] * self._passing.result_address
        self._starts: list[int] = []
        """Where the values of each argument begin, and where the last one's end."""
        for type, form in zip(types, self._forms):
            self._starts.append(len(self._inputs))
            self._add_argument(type, form)
        self._starts.append(len(self._inputs))
        if self._result is None:
            self._outputs = [] if result == VOID else [(passed_kind(result), _attribute_of(result))]
        elif self._result.memory:
            # System V wants the address back, and no other convention minds.
            self._outputs = [(storage.pointer, "")]
        else:
            self._outputs = [(part.kind, "") for part in self._result.parts]
            self._passing.results_in_registers = len(self._outputs) > 1
            self._passing.results_on_float_stack = self._result.on_float_stack

    def _add_argument(self, type: CType, form: Form | None) -> None:
        if form is None:
            self._inputs.append((passed_kind(type), _attribute_of(type)))
            return
        first, size = len(self._inputs), round_up(type.size, self._word)
        offsets = [part.offset for part in form.parts]
        self._inputs += [(part.kind, "") for part in form.parts]
        if form.memory == "copied":
            offsets.append(self._word * len(form.parts))
            self._passing.copied[len(self._inputs)] = (size - offsets[-1], form.align)
        self._inputs += [(self._storage.pointer, NO_ALIAS)] * bool(form.memory)
        # A lone part that fills its place is like any scalar or vector.
        is_vector = len(offsets) == 1 and form.parts and form.parts[0].kind.is_vector
        if offsets and (len(offsets) > 1 or max(size, form.align) > self._word) and not is_vector:
            self._passing.aggregates[first] = Aggregate(size, form.align, tuple(offsets))

    def _joined(self, values: Values, type: CType) -> list[SSAValue]:
        """What has no form crosses as one value. The vectors of a tuple make a longer one."""
        made = [self._storage.materialize(it, self._storage.pointer) for it in values]
        if not isinstance(type, Sizeless) or type.parts == 1:
            return made
        b, whole = self._emit.located(), self._emit.undefined(type.whole)
        for part, first in zip(made, self._first_lanes(type)):
            whole = b(op.InsertVector(whole, part, first))
        return [whole]

    def _parted(self, values: Sequence[SSAValue], type: CType) -> Sequence[SSAValue]:
        if not isinstance(type, Sizeless) or type.parts == 1:
            return values
        b = self._emit.located()
        return [b(op.ExtractVector(values[0], it), type.part) for it in self._first_lanes(type)]

    def _first_lanes(self, type: Sizeless) -> list[SSAValue]:
        b, lanes = self._emit.located(), type.part.vector_lanes
        return [b(0, i32), *(b.lane_count(lanes.times(it), i32) for it in range(1, type.parts))]

    def _memory_for(self, type: CType) -> Access:
        """A new place, of whole words."""
        size, align = round_up(type.size, self._word), max(type.natural_align, self._word)
        term = op.Alloca(size=size, align=align)
        return Access(self._emit.once(object(), lambda: term, self._storage.pointer), align)

    def _variable_for(self, type: CType) -> tuple[Variable, Access]:
        """A new place that nothing takes the address of."""
        variable = Variable(None, type.unqualified)
        self._storage.declare([variable])
        return variable, self._storage.access_to(variable)

    def _read_parts(self, source: Access, parts: Sequence[Part]) -> list[SSAValue]:
        storage = self._storage

        def read(piece: Piece) -> tuple[Piece, SSAValue]:
            value = storage.read(storage.part(source, piece.offset), piece.kind)
            return piece, storage.materialize(value, piece.kind)

        return [storage.join(Piece(it.offset, it.kind), [*map(read, it.pieces)]) for it in parts]

    def _write_parts(self, to: Access, type: CType, form: Form, values: Sequence[SSAValue]) -> None:
        """With their padding, unless a part reaches into what follows."""
        storage, ends = self._storage, [*(part.offset for part in form.parts[1:]), type.size]
        for part, value, end in zip(form.parts, values, ends):
            whole = Piece(part.offset, part.kind)
            for piece in [whole] if whole.end <= end else part.pieces:
                own = storage.join(piece, [(whole, value)])
                storage.write(storage.part(to, piece.offset), piece.kind, own)

    def _values_in(self, place: Access, type: CType) -> Iterator[tuple[Access, Kind]]:
        return ((self._storage.part(place, at), kind) for at, kind in pieces_of_value(type))

    def _address(self, place: Access) -> SSAValue:
        return self._storage.materialize(place.address, self._storage.pointer)


class Caller(_Boundary):
    def __init__(self, emit: Emitter, storage: Storage, node: tree.Call) -> None:
        super().__init__(emit, storage, node.type, [it.type for it in node.arguments], _named(node))
        self._node = node

    def call(
        self, callee: Function | SSAValue, arguments: Sequence[Values | Access], into: Access | None
    ) -> Values:
        """A struct result goes `into` a place that the callee cannot reach otherwise."""
        node, storage = self._node, self._storage
        operands: list[SSAValue] = []
        for argument, given, form in zip(node.arguments, arguments, self._forms):
            operands += self._send(given, argument.type, form)
        if self._result is None:
            return self._parted(self._make(callee, operands), node.type)
        variable, place = (None, into) if into else self._variable_for(node.type)
        if not self._result.memory:
            self._write_parts(place, node.type, self._result, self._make(callee, operands))
        elif isinstance(place.address, LocalAddress) or place.align < node.type.natural_align:
            self._make(callee, [self._address(memory := self._memory_for(node.type)), *operands])
            storage.copy(place, memory, node.type)
        else:
            self._make(callee, [self._address(place), *operands])
        if variable is None or isinstance(node.type, Record):
            return [place.address]
        values = [storage.read(*each) for each in self._values_in(place, node.type)]
        storage.forget([variable])
        return values

    def _send(self, given: Values | Access, type: CType, form: Form | None) -> list[SSAValue]:
        storage = self._storage
        if form is None:
            assert not isinstance(given, Access)
            return self._joined(given, type)
        if not isinstance(given, Access):
            variable, place = self._variable_for(type)
            for (to, kind), value in zip(self._values_in(place, type), given):
                storage.write(to, kind, value)
            sent = self._send(place, type, form)
            storage.forget([variable])
            return sent
        if not form.memory:
            return self._read_parts(given, form.parts)
        storage.copy(copy := self._memory_for(type), given, type)
        rest = storage.part(copy, self._word * len(form.parts))
        return [*self._read_parts(copy, form.parts), self._address(rest)]

    def _make(self, callee: Function | SSAValue, operands: list[SSAValue]) -> Sequence[SSAValue]:
        node, properties = self._node, dict[str, Attribute]()
        if isinstance(callee, Function):
            properties["callee"] = SymbolRefAttr(callee.name)
        else:
            operands.append(callee)
        extensions = ["" if it == NO_ALIAS else it.removeprefix("llvm.") for _, it in self._inputs]
        if any(extensions):
            properties["extensions"] = ArrayAttr(map(StringAttr, extensions))
        if (named := _named(node)) is not None:
            properties["named"] = int_attr(self._starts[named])
        results = [kind.type for kind, _ in self._outputs]
        call = vloop.CallOp.create(operands=operands, result_types=results, properties=properties)
        self._passing.record(call)
        self._emit.uses_environment |= self._emit.is_strict or node.rules.is_strict
        is_library = isinstance(callee, Function) and callee.is_library
        if is_library and (node.rules.sets_errno or "afn" in node.rules.forbidden):
            call.attributes[FORBIDS] = StringAttr("afn")
        # On a function with a result, the attribute may be about a pointer that it returns.
        if isinstance(callee, Function) and "noreturn" in callee.attributes and not results:
            call.attributes[vloop.NO_RETURN] = UnitAttr()
        return self._emit.insert(call).results


class Callee(_Boundary):
    """Gives the emitter's block its arguments."""

    def __init__(self, emit: Emitter, storage: Storage, function: Function) -> None:
        self._function, self._body, self._entry = function, function.body, emit.builder.block
        types = [parameter.type for parameter in self._body.parameters]
        named = len(types) if function.signature.variadic else None
        super().__init__(emit, storage, function.signature.result.unqualified, types, named)
        for position, (kind, _) in enumerate(self._inputs):
            self._entry.insert_arg(kind.type, position)

    def arguments(self) -> list[Values | Access]:
        spans = zip(self._body.parameters, self._forms, self._starts, self._starts[1:])
        return [self._receive(it, form, self._entry.args[a:b]) for it, form, a, b in spans]

    def _receive(
        self, parameter: Variable, form: Form | None, values: Sequence[SSAValue]
    ) -> Values | Access:
        storage, type = self._storage, parameter.type
        if form is None:
            name_after(parameter, values[0])
            return self._parted(values, type)
        if not form.memory:
            place = self._variable_for(type)[1]
        elif form.parts:
            place, head = self._memory_for(type), self._word * len(form.parts)
            rest = Array(UINT, (round_up(type.size, self._word) - head) // UINT.size)
            storage.copy(storage.part(place, head), Access(values[-1], self._word), rest)
        else:
            place = Access(values[0], type.natural_align)
        self._write_parts(place, type, form, values)
        if form.memory:
            storage.adopt(parameter, place)
        return place

    def result_place(self) -> Access | None:
        """For a result that goes in parts or in memory."""
        if self._result is None or (result := self._body.result) is None:
            return None
        if not self._result.memory:
            return self._variable_for(result.type)[1]
        self._storage.adopt(result, place := Access(self._entry.args[0], result.type.natural_align))
        return place

    def returned(self, values: Values, place: Access | None) -> Sequence[SSAValue]:
        """The operands of its return, given what its body left in `values` or in the `place`."""
        if self._result is None or place is None:
            return self._joined(values, self._function.signature.result)
        if self._result.memory:
            return [self._address(place)]
        return self._read_parts(place, self._result.parts)

    def function(self, is_public: bool) -> FuncOp:
        inputs, outputs = ([kind.type for kind, _ in it] for it in (self._inputs, self._outputs))
        made = FuncOp(
            self._function.name,
            (inputs, outputs),
            Region(self._entry),
            None if is_public else "private",
            arg_attrs=_attributes(self._inputs),
            res_attrs=_attributes(self._outputs),
        )
        self._passing.record(made)
        if self._function.signature.variadic:
            made.attributes[VARIADIC] = UnitAttr()
        return made


def _attributes(values: list[tuple[Kind, str]]) -> ArrayAttr[DictionaryAttr] | None:
    if not any(name for _, name in values):
        return None
    return ArrayAttr(DictionaryAttr({name: UnitAttr()} if name else {}) for _, name in values)
