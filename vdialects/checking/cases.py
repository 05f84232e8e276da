"""Turns one probing run into a call whose buffers are no larger than it needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from vdialects.calling.invocations import Invoker, invocation_of
from vdialects.calling.signatures import Imported, Parameter, Signature
from vdialects.checking.data import Data, Number, Range, Setup, Style
from vdialects.checking.probing import REACH, Prober, Region, encoded, uniform_kind
from vdialects.checking.roles import Role, Roles
from vdialects.checking.stand_ins import externals_of, size_of
from vdialects.diagnostics import CompileError
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import AddressOf
from vdialects.dialects.primitive import producer
from vdialects.interpreter.arguments import MemRef
from vdialects.interpreter.results import source_results
from vdialects.interpreter.values import Trap, to_lane
from vdialects.toolchain.driver import Address, Buffer, Invocation, Outcome

T = TypeVar("T")
_WILD_REACH = 1 << 15
_MOST_FILLED = 4096
"""Beyond this many elements, what the call does not read gets random bytes, which is quicker."""
_ROWS = 3
_GROWTH_ROUNDS = 4


class Size(NamedTuple):
    """`factor * n + constant` elements, where n is the trip count that is being tried."""

    factor: int
    constant: int


@dataclass(frozen=True)
class Wishes:
    """What the user says about parameters and globals, by name."""

    sizes: Mapping[str, Sequence[Size]] = field(default_factory=dict[str, Sequence[Size]])
    values: Mapping[str, Range] = field(default_factory=dict[str, Range])
    trips: Sequence[int] | None = None
    seed: int = 0


class Layout(NamedTuple):
    """What is known of a buffer. Offsets count from its first byte."""

    name: str
    element: Kind | None
    """If it is a plain array."""
    kinds: Mapping[int, Kind]
    """What was last stored at each offset, or else read there."""
    unspecified: frozenset[int]
    origin: int
    """The offset of element 0."""
    is_written: bool


@dataclass(frozen=True, eq=False)
class Case:
    signature: Signature
    setup: Setup
    call: Invocation
    layouts: tuple[Layout, ...]
    expected: Outcome
    steps: int

    @property
    def names(self) -> list[str]:
        return [layout.name for layout in self.layouts]

    def is_unsigned(self, layout: Layout) -> bool:
        return any(it.is_unsigned and it.label == layout.name for it in self.signature.parameters)


class TooShort(CompileError):
    """No size was found for a memref that holds what the function accesses in it."""

    def __init__(self, parameter: Parameter, function: Signature) -> None:
        problem = f"it accesses {parameter.label} beyond its end, whatever its size"
        super().__init__(problem, function.function)
        self.parameter = parameter


class _View(NamedTuple):
    """A parameter's place in a region."""

    region: Region
    start: int
    passed: Sequence[int] = ()
    """The sizes, the offset and the strides of a memref, where they are dynamic."""
    extent: range | None = None
    """The offsets that the caller vouches for."""
    row_bytes: int = 0


class CaseMaker:
    def __init__(self, imported: Imported, name: str, wishes: Wishes) -> None:
        self.signature, self._wishes = imported.signature(name), wishes
        self.roles, self._bits = (
            Roles(self.signature, imported.origins),
            imported.target.pointer_bits,
        )
        if self.signature.obstacle:
            problem = f"it {self.signature.obstacle}; check a function that calls it"
            raise CompileError(problem, self.signature.function)
        self._variables = _variables(imported, name)
        self._prober = Prober(
            imported.module, pointer_bits=self._bits, externals=externals_of(imported)
        )
        self._reference = Invoker(
            imported.module, pointer_bits=self._bits, externals=externals_of(imported)
        )
        self._written = _written_symbols(imported)
        for op in self._variables:
            if op.relocations and op.sym_name.data in self._written:
                problem = f"it may change '{op.sym_name.data}', which starts out with addresses"
                raise CompileError(problem, self.signature.function)

    @property
    def steps(self) -> int:
        """Of the last run, also if it failed."""
        return self._prober.steps

    def make(self, setup: Setup, step_limit: int) -> Case:
        """Raises `CompileError` if the function is not defined for the input."""
        rows: dict[int, int] = {}
        self._prober.limit_steps(step_limit)
        rounds = 0
        while True:
            data = Data(setup, self.roles)
            arguments = self._arguments(data, rows)
            try:
                results = self._prober.call_raw(self.signature.name, *_flattened(arguments))
            except Trap as trap:
                raise CompileError(f"the call {trap}", self.signature.function) from None
            views = {k: it for k, it in enumerate(arguments) if isinstance(it, _View)}
            if (short := self._grow(views, rows)) is None:
                return self._frozen(data, arguments, results)
            if (rounds := rounds + 1) == _GROWTH_ROUNDS:
                raise TooShort(short, self.signature)

    def _arguments(self, data: Data, rows: dict[int, int]) -> list[Number | _View]:
        memory, setup = self._prober.memory, data.setup
        memory.start(data, _WILD_REACH if setup.style is Style.WILD else REACH)
        arguments: list[Number | _View] = []
        for parameter in self.signature.parameters:
            limits = _wished(self._wishes.values, parameter)
            if not parameter.is_array:
                kind = parameter.kind
                number = data.number(parameter.values[0], kind, limits)
                arguments.append(
                    to_lane(number, kind) if kind.is_float else kind.signed(int(number))
                )
                if self.roles[parameter.values[0]] is Role.DATA:
                    data.edges += [number] * 2
                continue
            begin, shift = self.roles.ends.get(parameter.position), setup.trips
            if setup.overlap and setup.overlap[1] == parameter.position:
                begin, shift = self.signature.parameters[setup.overlap[0]], setup.overlap[2]
            if begin is not None and isinstance(other := arguments[begin.position], _View):
                region, start = other.region, other.start + shift * self.stride_of(begin)
            else:
                is_bool = (element := element_of(parameter)) is not None and element.bits == 1
                region, start = (
                    memory.add(parameter.label, limits or ((0, 1) if is_bool else None)),
                    0,
                )
            arguments.append(self._view(parameter, region, start, data, rows))
        for op in self._variables:
            name, size = op.sym_name.data, size_of(op)
            is_set = op.linkage.data == "private" and name not in self._written
            limits = self._wishes.values.get(name)
            given = op.data.ljust(size, b"\0") if (op.data or is_set) and not limits else None
            if not op.relocations:
                origin = self._prober.address_of(name)
                memory.add_variable(Region(name, origin, range(size), limits, name, given))
        return arguments

    def _view(
        self, parameter: Parameter, region: Region, start: int, data: Data, rows: dict[int, int]
    ) -> _View:
        trips, unit = data.setup.trips, self.stride_of(parameter)
        wished = _wished(self._wishes.sizes, parameter)
        given = [max(size.factor * trips + size.constant, 0) for size in wished or ()]
        if (memref := parameter.memref) is None:
            return _View(
                region, start, (), range(start, start + given[0] * unit) if given else None
            )
        dynamic = [axis for axis, size in enumerate(memref.shape) if size is None]
        usual = [trips if axis == dynamic[-1] else min(trips, _ROWS) for axis in dynamic]
        chosen = dict(zip(dynamic, given or usual))
        sizes = [chosen.get(axis, size or 0) for axis, size in enumerate(memref.shape)]
        if not given and 0 in dynamic:
            sizes[0] += rows.get(parameter.position, 0)
        strides = _strides(memref, sizes, data)
        offset = data.random.choice((0, 3)) if memref.offset is None else memref.offset
        declared = [*memref.shape, memref.offset, *(memref.strides or ())]
        passed = [it for it, static in zip([*sizes, offset, *strides], declared) if static is None]
        spans = [stride * (size - 1) for stride, size in zip(strides, sizes)]
        low = start + unit * (offset + sum(min(span, 0) for span in spans))
        high = start + unit * (offset + sum(max(span, 0) for span in spans) + 1)
        if high - low > REACH:
            raise CompileError(f"{parameter.label} would have more than {REACH} bytes")
        region.allowed = range(min(region.allowed.start, low), max(region.allowed.stop, high))
        can_grow = not given and 0 in dynamic and all(sizes[1:]) and strides[0] > 0
        extent = range(low, high) if all(sizes) else range(start, start)
        return _View(region, start, passed, extent, strides[0] * unit if can_grow else 0)

    def _grow(self, views: Mapping[int, _View], rows: dict[int, int]) -> Parameter | None:
        """Adds rows to the memrefs that the call overran, and gives one of them."""
        short = None
        for position, view in views.items():
            extents = [it.extent for it in views.values() if it.region is view.region]
            known = [extent for extent in extents if extent is not None]
            if len(known) < len(extents) or not (touched := view.region.touched):
                continue
            lacking = touched.stop - max(extent.stop for extent in known)
            parameter = self.signature.parameters[position]
            is_before = touched.start < min(extent.start for extent in known)
            if is_before or (lacking > 0 and (not view.row_bytes or len(known) > 1)):
                problem = f"it accesses {parameter.label} outside of its bounds"
                raise CompileError(problem, self.signature.function)
            if lacking > 0:
                rows[position] = rows.get(position, 0) - (-lacking // view.row_bytes)
                short = short or parameter
        return short

    def _frozen(
        self, data: Data, arguments: Sequence[Number | _View], results: Sequence[Number]
    ) -> Case:
        regions, steps = self._prober.memory.regions, self._prober.steps
        units = {region: 1 for region in regions}
        views: dict[Region, list[_View]] = {region: [] for region in regions}
        for parameter, view in zip(self.signature.parameters, arguments):
            if isinstance(view, _View):
                views[view.region].append(view)
                units[view.region] = max(units[view.region], self.stride_of(parameter))
        extents = {region: _extent(region, views[region], units[region]) for region in regions}

        def address(region: Region, offset: int) -> Address:
            return Address(regions.index(region), offset - extents[region].start)

        buffers, layouts = list[Buffer](), list[Layout]()
        for region, extent in extents.items():
            first = extent.start
            kinds = {at - first: kind for at, kind in (region.read | region.stored).items()}
            element = uniform_kind(kinds, 0)
            pointers = tuple((at - first, address(to, 0)) for at, to in region.pointers.items())
            contents = _contents(region, extent, element, data)
            buffers.append(Buffer(contents, 0, pointers, region.symbol))
            unspecified = frozenset(at - first for at in region.unspecified)
            layouts.append(
                Layout(region.name, element, kinds, unspecified, -first, bool(region.stored))
            )
        for buffer, layout in self._returned(results):
            buffers.append(buffer)
            layouts.append(layout)
        values: list[Number | Address] = []
        for it in arguments:
            values += (address(it.region, it.start), *it.passed) if isinstance(it, _View) else [it]
        call = invocation_of(self.signature.function, values, buffers)
        expected = self._reference.invoke(call, [layout.name for layout in layouts])
        return Case(self.signature, data.setup, call, tuple(layouts), expected, steps)

    def _returned(self, results: Sequence[Number]) -> Iterator[tuple[Buffer, Layout]]:
        """What the function allocated and returns a pointer into."""
        prototype = self.signature.prototype
        for number, (first, memref) in enumerate(source_results(self.signature.function), 1):
            position = first + (memref is not None)
            if not self.signature.results[position].kind.is_pointer:
                continue
            if (block := self._prober.memory.block_at(int(results[position]))) is None:
                continue
            element = memref.element if memref else prototype and prototype.result.element
            element = element if element and element.is_float else None
            size, offset = len(block.data), block.start - int(results[position])
            offsets = (
                range(0, size - element.element_bytes + 1, element.element_bytes) if element else ()
            )
            kinds = {at: element for at in offsets if element}
            unspecified = frozenset(at for at, lacks in enumerate(block.undefined or ()) if lacks)
            layout = Layout(f"result {number}", element, kinds, unspecified, -offset, True)
            yield Buffer(bytes(size), behind_result=(position, offset)), layout

    def stride_of(self, parameter: Parameter) -> int:
        """The size of an array's elements."""
        if parameter.memref:
            return parameter.memref.element_bytes(self._bits)
        return (parameter.declared and parameter.declared.stride) or 1


def _wished(wishes: Mapping[str, T], parameter: Parameter) -> T | None:
    return wishes.get(parameter.name or "", wishes.get(str(parameter.position + 1)))


def element_of(parameter: Parameter) -> Kind | None:
    if parameter.memref:
        return parameter.memref.element
    return parameter.declared.element if parameter.declared else None


def _flattened(arguments: Sequence[Number | _View]) -> list[Number]:
    return [
        number
        for it in arguments
        for number in ((it.region.origin + it.start, *it.passed) if isinstance(it, _View) else [it])
    ]


def _strides(memref: MemRef, sizes: Sequence[int], data: Data) -> list[int]:
    """A dynamic stride steps over all the other axes, and sometimes over a gap too."""
    declared = memref.strides or [None] * len(sizes)
    strides = [stride or 0 for stride in declared]
    span = 1 + sum(abs(stride) * max(size - 1, 0) for stride, size in zip(strides, sizes))
    for axis in reversed(range(len(sizes))):
        if declared[axis] is None:
            strides[axis] = span + (data.random.choice((0, 0, 2)) if memref.strides else 0)
            span = strides[axis] * (max(sizes[axis], 1) if memref.strides else sizes[axis])
    return strides


def _extent(region: Region, views: Sequence[_View], unit: int) -> range:
    """Whole elements, so that the buffer is aligned whichever of its ends meets a guard page."""
    if region.symbol:
        return region.allowed
    accessed = (*region.read.values(), *region.stored.values())
    unit = max(unit, 1, *(kind.element_bytes for kind in set(accessed)))
    parts = [region.touched or range(0), *(it.extent or range(it.start, it.start) for it in views)]
    low, high = min(part.start for part in parts), max(part.stop for part in parts)
    low = min(low, 0)
    return range(low // unit * unit, -(-high // unit) * unit)


def _contents(region: Region, extent: range, element: Kind | None, data: Data) -> bytes:
    if region.given:
        return region.given
    count, rest = divmod(len(extent), element.element_bytes if element else 1)
    if element is None or count > _MOST_FILLED:
        contents = bytearray(data.random.randbytes(len(extent)))
    else:
        numbers = (data.number(None, element, region.limits) for _ in range(count))
        contents = bytearray().join(encoded(element, number) for number in numbers) + bytes(rest)
    for offset, byte in region.before.items():
        contents[offset - extent.start] = byte
    return bytes(contents)


def _variables(imported: Imported, function: str) -> list[GlobalOp]:
    """The globals that a call may reach, and whose contents are not fixed."""
    names = imported.symbols_used_by(function)
    for name in names:
        held = imported.variables[name].relocations if name in imported.variables else ()
        names += (it.symbol for it in held if it.symbol not in names)
    ops = (imported.variables[name] for name in dict.fromkeys(names) if name in imported.variables)
    return [op for op in ops if op.constant is None or op.linkage.data == "external"]


def _written_symbols(imported: Imported) -> set[str]:
    ops = (producer(value, AddressOf) for value in imported.origins.written)
    return {op.symbol for op in ops if op}
