"""Rewrites the vector arguments and results of structured functions into what registers hold.

A vector becomes its carriers: values that each go in one register. Where there are none, or the
registers have run out, it goes in memory and its address takes its place.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr
from xdsl.ir import Attribute, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import update_signature
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.kinds import Kind, f64, fixed, i8, i32, i64, kind_of, kind_of_type
from vdialects.dialects.numbers import int_attr, number_of
from vdialects.dialects.passing import VARIADIC, Aggregate, Passing
from vdialects.dialects.sizes import Size
from vdialects.transforms.expanding.counts import value_of
from vdialects.transforms.expanding.halves import halves
from vdialects.transforms.expanding.lane_by_lane import lanes_of
from vdialects.transforms.machine.frame.needs import aligned
from vdialects.transforms.machine.vector_types.padding import container_of
from vdialects.transforms.rewriting import editing
from vdialects.transforms.target.convention import Place
from vdialects.transforms.target.target import Target


def pass_vectors(function: func.FuncOp, target: Target) -> None:
    for op in list(editing.nested_ops(function)):
        if isinstance(op, vloop.CallOp):
            arguments, results = [*map(kind_of, op.arguments)], [*map(kind_of, op.results)]
            if any(kind.is_vector for kind in (*arguments, *results)):
                named = None if op.named is None else number_of(op.named)
                _Boundary(arguments, results, named, target, Passing.take(op)).call(op)
    arguments = [*map(kind_of, function.body.block.args)]
    results = [kind for type in function.function_type.outputs if (kind := kind_of_type(type))]
    if any(kind.is_vector for kind in (*arguments, *results)):
        named = len(arguments) if VARIADIC in function.attributes else None
        _Boundary(arguments, results, named, target, Passing.take(function)).define(function)


def _power_of_two(number: int) -> int:
    return 1 << (number - 1).bit_length()


@dataclass(frozen=True)
class _Carried:
    """How one value travels: in carriers, and the rest of it in memory."""

    kind: Kind
    carriers: Sequence[Kind]
    in_memory: bool = False
    repeats: int = 1
    """How many bits each lane of a mask takes."""
    skips: int = 0
    """How many integer registers before it stay unused."""

    @property
    def count(self) -> int:
        return self.skips + len(self.carriers) + self.in_memory

    @property
    def size(self) -> Size:
        """C rounds a vector's size up to a power of two."""
        size = self.kind.byte_size * self.repeats
        if self.kind.is_mask:
            size = Size(-(-size.fixed // 8), -(-size.scalable // 8))
        return size if size.scalable else Size(_power_of_two(size.fixed))

    @property
    def carried(self) -> Size:
        return sum((carrier.byte_size for carrier in self.carriers), Size())

    @property
    def keeps_lanes(self) -> bool:
        return (
            not self.in_memory
            and self.carriers[0].element is self.kind.element
            and self.carriers[0].is_vector
        )


@dataclass
class _Boundary:
    """Both sides of a call with these arguments and results."""

    kinds: list[Kind]
    result_kinds: list[Kind]
    named: int | None
    target: Target
    given: Passing
    """What is already said about the structs among them."""
    passed: list[Kind] = field(default_factory=list[Kind])
    passing: Passing = field(default_factory=Passing)

    def __post_init__(self) -> None:
        self.convention, self.pointer = self.target.convention, self.target.pointer
        self.passing.result_address = self.given.result_address
        self.passing.results_in_registers = in_parts = self.given.results_in_registers
        self.passing.results_on_float_stack = self.given.results_on_float_stack
        self.result = self.plan_result()
        has_vectors = any(kind.is_vector for kind in self.result_kinds)
        self.has_address = self.result is None and has_vectors and not in_parts
        if self.has_address:
            self.passed.append(self.pointer)
            self.passing.result_address = len(self.result_kinds) == 1
        in_struct = len(self.result_kinds) > 1 and not (self.has_address or in_parts)
        self.hidden = [self.pointer] * in_struct
        self.results = (
            [self.result]
            if self.result
            else [
                self.preferred(kind) if kind.is_vector else None
                for kind in (() if self.has_address else self.result_kinds)
            ]
        )
        """The forms of those that go in registers."""
        self.passed_named: int | None = None
        self.members: dict[int, _Carried] = {}
        """The forms of the vectors that are parts of structs, by their positions."""
        self.arguments = [self.plan_argument(*each) for each in enumerate(self.kinds)]
        if self.named == len(self.kinds):
            self.passed_named = len(self.passed)
        forms = [form for form in (*self.arguments, *self.results) if form and form.carriers]
        self.passing.base_convention = not any(form.size.scalable for form in forms)

    def preferred(self, kind: Kind) -> _Carried:
        """The way that it goes while there are registers."""
        lanes, vectors = kind.vector_lanes, self.convention.vectors
        if lanes.scalable:
            part = kind.with_lanes(container_of(lanes, self.target))
            while not self.target.legality.holds(part):
                part = part.with_lanes(part.vector_lanes.half)
            return _Carried(kind, [part] * -(-lanes.minimum // part.vector_lanes.minimum))
        spreads = kind.is_mask and vectors.mask_bits % lanes.minimum == 0 and vectors.mask_bits
        form = _Carried(kind, (), repeats=spreads // lanes.minimum or 1)
        if (size := form.size.fixed) <= (8 if kind.is_mask else 4):
            return replace(form, carriers=[i32 if size <= 4 else i64])
        carriers = vectors.carriers(i8 if kind.is_mask else kind.element, size)
        return replace(form, carriers=carriers, in_memory=not carriers)

    def plan_result(self) -> _Carried | None:
        """None for scalars, and for results in memory."""
        if len(self.result_kinds) != 1 or not self.result_kinds[0].is_vector:
            return None
        form = self.preferred(self.result_kinds[0])
        in_parts = len(form.carriers) > 1
        if form.in_memory or (in_parts and form.carriers[0].is_vector and not form.size.scalable):
            return None
        if any(isinstance(place, int) for place in self.convention.places(form.carriers)):
            return None
        self.passing.results_in_registers = in_parts
        return form

    def places(self, carriers: Sequence[Kind]) -> list[Place]:
        """Where they would go as the next arguments."""
        shift, kinds = len(self.hidden), [*self.hidden, *self.passed, *carriers]
        named = len(kinds) if self.passed_named is None else shift + self.passed_named
        places = self.convention.places(
            kinds, None if self.named is None else named, self.passing.shifted(shift)
        )
        return places[len(kinds) - len(carriers) :]

    def plan_argument(self, position: int, kind: Kind) -> _Carried | None:
        """None for a scalar."""
        if position == self.named:
            self.passed_named = len(self.passed)
        if position in self.given.aggregates:
            self.plan_aggregate(position, self.given.aggregates[position])
        if position in self.given.copied:
            self.passing.copied[len(self.passed)] = self.given.copied[position]
        if not kind.is_vector:
            self.passed.append(kind)
            return None
        if form := self.members.get(position):
            self.passed += form.carriers
            return form
        form = self.preferred(kind)
        if self.named is not None:
            form = self.in_variadic_call(form)
        self.passed += [self.convention.word] * form.skips
        fitting = sum(not isinstance(place, int) for place in self.places(form.carriers))
        size, is_short = form.size.fixed, fitting < len(form.carriers)
        if form.size.scalable and is_short:
            form = replace(form, carriers=(), in_memory=True)
        elif self.is_copied(form, fitting):
            form = replace(form, carriers=form.carriers[:fitting], in_memory=True)
            rest = (size - form.carried.fixed, self.alignment(form))
            self.passing.copied[len(self.passed) + fitting] = rest
        self.passed += [*form.carriers, *[self.pointer] * form.in_memory]
        return form

    def plan_aggregate(self, first: int, whole: Aggregate) -> None:
        """Its vectors each get a register, or else all go on the stack, as doubles."""
        self.passing.aggregates[len(self.passed)] = whole
        kinds = self.kinds[first:][: len(whole.offsets)]
        if not all(kind.is_vector for kind in kinds):
            return
        forms = [*map(self.preferred, kinds)]
        carriers = [carrier for form in forms for carrier in form.carriers]
        if len(carriers) != len(kinds) or isinstance(self.places(carriers)[0], int):
            forms = [_Carried(it.kind, [f64] * -(-it.size.fixed // 8)) for it in forms]
            offsets = (at + 8 * n for at, it in zip(whole.offsets, forms) for n in range(it.count))
            self.passing.aggregates[len(self.passed)] = whole._replace(offsets=tuple(offsets))
        self.members |= dict(enumerate(forms, first))

    def is_copied(self, form: _Carried, fitting: int) -> bool:
        """Whether what finds no register goes on the stack as one block, not as scalars."""
        if not form.carriers:
            return self.convention.vectors.copies_wide
        if form.carriers[0].is_vector:
            return fitting < len(form.carriers)
        return fitting == 0 and form.size.fixed > 8

    def in_variadic_call(self, form: _Carried) -> _Carried:
        size, word = form.size.fixed, self.convention.word
        if self.convention.variadic_without_floats and size > 4:
            return replace(form, carriers=[i64] * (size // 8))
        if self.passed_named is None:
            return form
        if form.size.scalable or size > 16:
            return replace(form, carriers=(), in_memory=True)
        # Two integer registers start at an even one.
        first = self.places(form.carriers)[0] if list(form.carriers) == [word, word] else None
        return replace(form, skips=first.number % 2) if isinstance(first, Register) else form

    def alignment(self, form: _Carried) -> int:
        return min(form.size.fixed or 16, self.convention.vectors.most_alignment)

    def place(self, b: Builder, size: Size, alignment: int) -> SSAValue:
        flags = {"scalable"} if size.scalable else ()
        return b(o.Alloca(size=size.at(1), align=alignment, flags=flags), self.pointer)

    def at(self, b: Builder, base: SSAValue, offset: Size) -> SSAValue:
        return b(o.PtrAdd(base, value_of(b, offset, self.pointer.as_integer))) if offset else base

    def write(self, b: Builder, value: SSAValue, address: SSAValue, repeats: int = 1) -> None:
        for _ in range(repeats.bit_length() - 1):
            doubled = kind_of(value).with_lanes(kind_of(value).vector_lanes.times(2))
            value = b(o.Concat(b(o.ZipLow(value, value)), b(o.ZipHigh(value, value))), doubled)
        if kind_of(value).is_mask:
            b.op(o.StoreMask(value, address))
        else:
            whole = b.resize(value, 8, signed=False) if kind_of(value).bits == 1 else value
            b.op(o.Store(whole, address, object=o.SCRATCH))

    def read(self, b: Builder, kind: Kind, address: SSAValue, repeats: int = 1) -> SSAValue:
        if not kind.is_mask:
            loaded = b(o.Load(address), kind.with_bits(max(kind.bits, 8)))
            return b(o.Trunc(loaded), kind) if kind.bits == 1 else loaded
        mask = b(o.LoadMask(address), kind.with_lanes(kind.vector_lanes.times(repeats)))
        while kind_of(mask) is not kind:
            mask = b(o.UnzipEven(*halves(b, mask)))
        return mask

    def staging(self, b: Builder, form: _Carried) -> tuple[SSAValue, list[SSAValue]]:
        """A place for the value, and the addresses in it of its carriers and of the rest."""
        size = form.size if form.in_memory else form.carried
        base, offsets = self.place(b, size, max(self.alignment(form), 4)), [Size()]
        for carrier in form.carriers:
            offsets.append(offsets[-1] + carrier.byte_size)
        return base, [self.at(b, base, offset) for offset in offsets]

    def as_words(self, form: _Carried) -> Kind | None:
        """A vector of its carriers, if they are scalars with just its bytes, and fit a register."""
        is_data = form.kind.bits > 1 and not form.kind.is_pointer
        if form.in_memory or not is_data or form.kind.byte_size != form.carried:
            return None
        word, lanes = form.carriers[0], fixed(len(form.carriers))
        fits = self.target.legality.holds(word.with_lanes(container_of(lanes, self.target)))
        return word.with_lanes(lanes) if fits and not word.is_vector else None

    def send(self, b: Builder, value: SSAValue, form: _Carried) -> list[SSAValue]:
        if form.keeps_lanes:
            if list(form.carriers) == [form.kind]:
                return [value]
            return [b(o.ExtractVector(value, at), part) for part, at in self.starts(b, form)]
        skipped = [b(0, self.convention.word) for _ in range(form.skips)]
        if words := self.as_words(form):
            return skipped + lanes_of(b, b.reinterpret(value, words))
        base, (*addresses, rest) = self.staging(b, form)
        is_padded = form.kind.is_mask or form.kind.byte_size != form.carried
        for carrier, address in zip(form.carriers, addresses) if is_padded else ():
            self.write(b, b(0, carrier), address)
        self.write(b, value, base, form.repeats)
        loaded = [self.read(b, *each) for each in zip(form.carriers, addresses)]
        return skipped + loaded + [rest] * form.in_memory

    def receive(self, b: Builder, values: Sequence[SSAValue], form: _Carried) -> SSAValue:
        if form.keeps_lanes:
            if list(form.carriers) == [form.kind]:
                return values[0]
            whole = b(o.Undef(), form.kind)
            for value, (_, start) in zip(values, self.starts(b, form)):
                whole = b(o.InsertVector(whole, value, start))
            return whole
        if not form.carriers:
            return self.read(b, form.kind, values[0], form.repeats)
        if kind := self.as_words(form):
            *others, last = values[form.skips :]
            words = b(o.Splat(last), kind)
            for word in reversed(others):
                words = b(o.SlideIn(words, word))
            return b.reinterpret(words, form.kind)
        base, addresses = self.staging(b, form)
        parts = list(values)
        if form.in_memory:
            rest = i8.with_lanes(fixed(int(form.size - form.carried)))
            parts[-1] = self.read(b, rest, values[-1])
        for part, address in zip(parts, addresses):
            self.write(b, part, address)
        return self.read(b, form.kind, base, form.repeats)

    def send_all(
        self, b: Builder, values: Sequence[SSAValue], forms: Sequence[_Carried | None]
    ) -> list[SSAValue]:
        each = (
            self.send(b, value, form) if form else [value] for value, form in zip(values, forms)
        )
        return [part for parts in each for part in parts]

    def receive_all(
        self, b: Builder, values: Sequence[SSAValue], forms: Sequence[_Carried | None]
    ) -> list[SSAValue]:
        taken = iter(values)
        return [
            self.receive(b, [*islice(taken, form.count)], form) if form else next(taken)
            for form in forms
        ]

    def starts(self, b: Builder, form: _Carried) -> Iterator[tuple[Kind, SSAValue]]:
        for number, part in enumerate(form.carriers):
            yield part, value_of(b, part.vector_lanes.size * number)

    def result_layout(self) -> tuple[list[Size], Size, int]:
        """The offsets, size and alignment of a C struct, which the scalable members follow."""
        forms = [_Carried(kind, ()) for kind in self.result_kinds]
        offsets, end, strictest = [Size()] * len(forms), Size(), 1
        for number, form in sorted(enumerate(forms), key=lambda each: each[1].size.scalable > 0):
            strictest = max(strictest, alignment := self.alignment(form))
            offsets[number] = Size(aligned(end.fixed, alignment), aligned(end.scalable, 8))
            end = offsets[number] + form.size
        return offsets, end, strictest

    def per_passed(self, given: Sequence[Attribute], blank: Attribute) -> list[Attribute]:
        """A list with an entry for each argument, for the new arguments."""
        entries = [blank] * self.has_address
        for entry, form in zip([*given, *[blank] * len(self.kinds)], self.arguments):
            entries += [blank] * form.count if form else [entry]
        return entries

    def call(self, op: vloop.CallOp) -> None:
        b, values = Builder.before(op), list[SSAValue]()
        offsets, size, alignment = self.result_layout()
        if self.has_address:
            values.append(self.place(b, size, alignment))
        values += self.send_all(b, op.arguments, self.arguments)
        returned = [
            carrier
            for kind, form in zip(self.result_kinds, self.results)
            for carrier in (form.carriers if form else [kind])
        ]
        made = b.insert(op.with_arguments(values, [kind.type for kind in returned]))
        if op.extensions is not None:
            made.properties["extensions"] = ArrayAttr(
                self.per_passed(op.extensions.data, StringAttr(""))
            )
        if self.passed_named is not None:
            made.properties["named"] = int_attr(self.passed_named)
        self.passing.record(made)
        results = self.receive_all(b, made.results, self.results)
        if self.has_address:
            places = (self.at(b, values[0], offset) for offset in offsets)
            results = [self.read(b, *each) for each in zip(self.result_kinds, places)]
        editing.replace(op, results)

    def define(self, function: func.FuncOp) -> None:
        entry = function.body.block
        old, b = list(entry.args), Builder(entry, entry.first_op)
        new = [entry.insert_arg(kind.type, len(entry.args)) for kind in self.passed]
        for argument, value in zip(
            old, self.receive_all(b, new[self.has_address :], self.arguments)
        ):
            argument.replace_all_uses_with(value)
            entry.erase_arg(argument)
        if function.arg_attrs is not None:
            given = self.per_passed(function.arg_attrs.data, DictionaryAttr({}))
            function.properties["arg_attrs"] = ArrayAttr(given)
        end = entry.last_op
        assert isinstance(end, func.ReturnOp)
        b = Builder.before(end)
        if any(self.results):
            end.operands, function.res_attrs = self.send_all(b, end.operands, self.results), None
        elif self.has_address:
            for value, offset in zip(end.operands, self.result_layout()[0]):
                self.write(b, value, self.at(b, new[0], offset))
            # System V wants the address back, and no other convention minds.
            end.operands, function.res_attrs = new[: self.passing.result_address], None
        update_signature(function, end.operand_types)
        self.passing.record(function)
