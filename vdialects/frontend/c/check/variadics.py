"""`va_start` and its kin, as accesses to the platform's `va_list`."""

from __future__ import annotations

from vdialects.data_model import SAVED_FLOAT_BYTES, SavedFile
from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import expressions, operators, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node
from vdialects.frontend.c.passing import Form, Part, rules_of, variadic_form
from vdialects.frontend.c.tree import Assign, Compute, Conditional, Expression, Place
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    UCHAR,
    UNSIGNED_BY_SIZE,
    VOID,
    Array,
    CType,
    Pointer,
    Record,
    compatible,
    has_variable_size,
    round_up,
)

_ARGUMENT_COUNTS = {"va_start": (1, 2), "va_arg": (2,), "va_copy": (2,), "va_end": (1,)}


def builtin(scope: Scope, name: str, nodes: list[Node]) -> Expression:
    if len(nodes) not in (counts := _ARGUMENT_COUNTS[name]):
        raise CompileError(f"{name} takes {counts[-1]} arguments, not {len(nodes)}")
    if scope.function is None:
        raise CompileError(f"{name} belongs in a function")
    place = _list_place(scope, nodes[0])
    if name == "va_end":
        return values.retype(place.address, VOID)
    if name == "va_copy":
        return values.retype(Assign(place.type, place, _list_place(scope, nodes[1])), VOID)
    if name == "va_start":
        if not scope.function.function.signature.variadic:
            raise CompileError("va_start belongs in a function whose parameters end in '...'")
        return values.bind(place.address, lambda it: _List(scope, Place(place.type, it)).start())
    if not isinstance(nodes[1], c_ast.Typename):
        raise CompileError("the second argument of va_arg is a type")
    type = scope.grammar.type(scope, nodes[1].type).unqualified
    if type == VOID or isinstance(type, Array) or has_variable_size(type):
        raise CompileError(f"no argument has the type '{type}'")
    lengths = scope.take_lengths()
    taken = values.bind(place.address, lambda it: _List(scope, Place(place.type, it)).take(type))
    return values.after(lengths, taken)


def _list_place(scope: Scope, node: Node) -> Place:
    rules_of(scope.unit.dialect)
    given, type = expressions.check(scope, node), scope.model.va_list
    if isinstance(type, Array):
        given, type = values.rvalue(given), type.element
        given = Place(given.type.target, given) if isinstance(given.type, Pointer) else given
    if not isinstance(given, Place) or not compatible(given.type, type):
        raise CompileError(f"expected a va_list, not '{given.type}'")
    return Place(given.type, values.address_of(given))


class _List:
    def __init__(self, scope: Scope, place: Place) -> None:
        self._scope, self._place, self._rules = scope, place, rules_of(scope.unit.dialect)
        self._bytes, self._word = scope.model.pointer(UCHAR), scope.model.pointer_bits // 8
        files = (self._rules.saved_integers, self._rules.saved_floats)
        self._files: dict[bool, SavedFile] = {bool(n): it for n, it in enumerate(files) if it}
        """By whether they hold floats."""

    def _field(self, name: str, type: CType) -> Place:
        whole = self._place.type
        members = whole.layout.members if isinstance(whole, Record) else ()
        offset = next((it.offset for it in members if it.name == name), 0)
        return values.part_of(self._place, offset, type)

    def _step(self, is_float: bool) -> int:
        return SAVED_FLOAT_BYTES if is_float else self._word

    def start(self) -> Expression:
        rules, pointer = self._rules, self._bytes
        first = Compute(pointer, op.VariadicArguments, [])
        steps, end = [_assign(self._field(rules.next_in_memory, pointer), first)], 0
        for is_float, file in self._files.items():
            step = self._step(is_float)
            end += step * (rules.float_registers if is_float else rules.integer_registers)
            base = _plus(Compute(pointer, op.SavedArguments, []), end - file.end)
            left = Compute(self._scope.model.long, op.FloatsLeft if is_float else op.WordsLeft, [])
            offset = _plus(operators.binary("*", left, values.constant(INT, -step)), file.end)
            steps.append(_assign(self._field(file.base, pointer), base))
            steps.append(_assign(self._field(file.offset, INT), offset))
        return values.after(steps, values.nothing())

    def take(self, type: CType) -> Expression:
        form = variadic_form(type, self._scope.unit.dialect)
        if form.memory == "by reference":
            return _copied(self._scope, Place(type, self.take(self._scope.model.pointer(type))))
        result = self._variable(type)
        taken = self._from_memory(result, form)
        if self._files and form.parts:
            taken = self._from_registers(result, form, taken)
        return values.after([taken] if form.parts or form.memory else [], values.rvalue(result))

    def _variable(self, type: CType) -> Place:
        return values.place_of(self._scope.new_variable(None, type), 8 * self._word)

    def _from_memory(self, result: Place, form: Form) -> Expression:
        cursor, type = self._field(self._rules.next_in_memory, self._bytes), result.type
        start: Expression = cursor
        if form.align > self._word:
            number = values.convert(cursor, self._scope.model.long)
            start = values.convert(_rounded_up(number, form.align), self._bytes)

        def read(address: Expression) -> Expression:
            value = Assign(type, result, Place(type.placed_at(form.align), address))
            advance = _assign(cursor, _plus(address, round_up(type.size, self._word)))
            return values.after([advance, value], values.nothing())

        return values.bind(start, read)

    def _from_registers(self, result: Place, form: Form, otherwise: Expression) -> Expression:
        """Either every part is in a saved register, or none is."""
        starts, reads, closes = list[Expression](), list[Expression](), list[Expression]()
        fits: Expression = values.constant(BOOL, 1)
        for is_float, file in self._files.items():
            if not (parts := [it for it in form.parts if it.is_float == is_float]):
                continue
            step, offset = self._step(is_float), self._field(file.offset, INT)
            is_even = self._rules.even_pairs == "all" and form.align > step
            first = self._variable(INT)
            starts.append(_assign(first, _rounded_up(offset, form.align) if is_even else offset))
            last = values.constant(INT, file.end - step * len(parts))
            fits = values.both(fits, values.truth(operators.binary("<=", first, last)))
            saved = operators.binary("+", self._field(file.base, self._bytes), first)
            for number, part in enumerate(parts):
                reads += self._copy_part(result, part, _plus(saved, number * step))
            reads.append(_assign(offset, _plus(first, step * len(parts))))
            closes += [
                _assign(offset, values.constant(INT, file.end))
            ] * self._rules.closes_registers
        arms = values.after(reads, values.nothing()), values.after(closes, otherwise)
        return values.after(starts, Conditional(VOID, fits, *arms))

    def _copy_part(self, result: Place, part: Part, source: Expression) -> list[Expression]:
        copies: list[Expression] = []
        for piece in part.pieces:
            for offset in range(piece.offset, piece.end, 8):
                type = UNSIGNED_BY_SIZE[min(piece.end - piece.offset, 8)]
                saved = Place(type, _plus(source, offset - part.offset))
                copies.append(Assign(type, values.part_of(result, offset, type), saved))
        return copies


def _copied(scope: Scope, source: Place) -> Expression:
    place = values.place_of(scope.new_variable(None, source.type), scope.model.pointer_bits)
    return values.after([Assign(source.type, place, source)], place)


def _assign(place: Place, value: Expression) -> Expression:
    return Assign(place.type, place, values.convert(value, place.type))


def _plus(value: Expression, number: int) -> Expression:
    return operators.binary("+", value, values.constant(INT, number))


def _rounded_up(number: Expression, align: int) -> Expression:
    return operators.binary("&", _plus(number, align - 1), values.constant(INT, -align))
