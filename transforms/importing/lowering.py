"""The state of one function's import, and the table that says how each op is lowered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from xdsl.dialects.builtin import DYNAMIC_INDEX, FileLineColLoc, VectorType
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.traits import IsTerminator

from vdialects.diagnostics import CompileError, location_of
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.lanewise import LanewiseOp
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.upstream_types import odd_width_of
from vdialects.transforms.importing.values import odd_widths
from vdialects.transforms.importing.values.axes import Axes, is_elementwise, on_vectors
from vdialects.transforms.importing.values.rows import Position, Rows, Shape, computed, stored
from vdialects.transforms.importing.values.types import (
    TypeConverter,
    is_complex,
    is_memref,
    is_unranked,
)
from vdialects.transforms.importing.values.unranked import Unranked
from vdialects.transforms.importing.values.views import Index, View, add, compound_cell


class Complex(NamedTuple):
    real: SSAValue
    imaginary: SSAValue


Value = SSAValue | View | Rows | Complex | Unranked
Rule = Callable[["Lowering", Any], Value | Sequence[Value] | None]
"""Builds what stands for an op, and returns what stands for its results."""
BlocksRule = Callable[["Lowering", Region, Sequence[Value], Sequence[Attribute]], list[Value]]
"""The same for a region of several blocks, given its arguments and the types that it gives."""
RuleT = TypeVar("RuleT", bound=Rule)

GUARANTEED_ALIGNMENT = 8
"""What both `malloc` and `dynamic_alloca` give on every target."""

_RULES: dict[str, Rule] = {}
# Importing an xDSL dialect is slow, so its rules load only when one of its ops is met.
_UPSTREAM = "affine arith cf complex func linalg llvm math memref scf ub vector"
_HOMES = {name: f"from_{name}" for name in _UPSTREAM.split()}
_HOMES |= {"vector.print": "printing", "vector.bitcast": "vector_bitcasts"}
_HOMES |= dict.fromkeys(("bufferization", "vector.type_cast"), "from_memref")
_HOMES |= dict.fromkeys(("vloop", "svec", "hwloop"), "from_vloop")


def lowers(*names: str) -> Callable[[RuleT], RuleT]:
    """Registers the rule for the ops with these names. `linalg.*` is any other of a dialect."""

    def register(rule: RuleT) -> RuleT:
        _RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def is_known(op: Operation) -> bool:
    """Whether the import has rules for its dialect, or keeps it."""
    return isinstance(op, LanewiseOp) or op.dialect_name() in _HOMES


def _rule_for(op: Operation) -> Rule:
    if isinstance(op, LanewiseOp):
        return _keep
    if op.name not in _RULES and (home := _HOMES.get(op.name) or _HOMES.get(op.dialect_name())):
        import_module(f"{__package__}.rules.{home}")
    if (rule := _RULES.get(op.name) or _RULES.get(f"{op.dialect_name()}.*")) is None:
        raise CompileError(f"the op {op.name} is not supported")
    return rule


def _keep(ctx: Lowering, op: LanewiseOp) -> SSAValue:
    kept = op.create(
        operands=ctx.all(op.operands),
        result_types=[ctx.result_kind(op).type],
        properties=op.properties,
        attributes=op.attributes,
    )
    return ctx.b.insert(kept).results[0]


@contextmanager
def blaming(op: Operation) -> Iterator[None]:
    """Gives the place of `op` to an error that has none."""
    try:
        yield
    except CompileError as error:
        error.location = error.location or location_of(op)
        raise


def only_block(region: Region) -> Block:
    if len(region.blocks) != 1:
        raise CompileError("this region needs one block")
    return region.block


def _listed(types: Iterable[Attribute]) -> str:
    return f"({', '.join(map(str, types))})"


class Lowering:
    """Builds a new function body from an old one, which it leaves as it is."""

    def __init__(
        self,
        b: Builder,
        types: TypeConverter,
        symbols: dict[str, Operation],
        lower_blocks: BlocksRule,
        fast_math: bool = False,
    ) -> None:
        self._lower_blocks = lower_blocks
        self.b, self.types, self.symbols, self.fast_math = b, types, symbols, fast_math
        self.axes = Axes()
        self.exact: set[Operation] = set()
        """The new ops that must round as they are written, whatever the options."""
        self._row_kinds: dict[SSAValue, Kind] = {}
        self.values: dict[SSAValue, Value] = {}
        self.allocas_may_escape = False
        """An alloca here may still be in use when its loop comes round to it again."""
        self.stack_grew = False

    def __getitem__(self, old: SSAValue) -> SSAValue:
        new = self.value(old)
        if isinstance(new, Rows) and len(new.shape) == 1:
            return new.row((0,), 0)
        if not isinstance(new, SSAValue):
            raise CompileError(f"a value of type {old.type} is not supported here")
        return new

    def rows(self, old: SSAValue) -> Rows:
        return self.as_rows(self.value(old))

    def as_rows(self, new: Value) -> Rows:
        """A scalar is a vector without dimensions."""
        if not isinstance(new, Rows | SSAValue):
            raise CompileError("expected a vector or a scalar, not a memref or a complex number")
        if isinstance(new, Rows):
            return new
        if (lanes := kind_of(new).lanes) is None:
            return stored(self.b, Shape(()), None, {(): new})
        return stored(self.b, Shape((lanes,)), 0, {(0,): new})

    def view(self, old: SSAValue) -> View:
        new = self.value(old)
        if not isinstance(new, View):
            raise CompileError(f"expected a ranked memref, not {old.type}")
        return new

    def value(self, old: SSAValue) -> Value:
        if old not in self.values:
            raise CompileError("this op uses a value whose definition does not dominate it")
        return self.values[old]

    def extended(self, old: SSAValue, *, signed: bool) -> Value:
        """An integer of an odd width, made to fill its holder. Any other value stays."""
        new, width = self.value(old), odd_width_of(old.type)
        if width and isinstance(new, Rows):
            return odd_widths.extended_rows(self.b, new, width, signed=signed)
        if width and isinstance(new, SSAValue):
            return odd_widths.extended(self.b, new, width, signed=signed)
        return new

    @contextmanager
    def rebound(self, changed: Mapping[SSAValue, Value]) -> Iterator[None]:
        """Lets other values stand for some old ones for a while."""
        before = {old: self.value(old) for old in changed}
        self.values |= changed
        yield
        self.values |= before

    def all(self, olds: Iterable[SSAValue]) -> list[SSAValue]:
        return [self[old] for old in olds]

    def result_kind(self, op: Operation) -> Kind:
        """While a vector op is lowered row by row, it is that of a row."""
        return self._row_kinds.get(op.results[0]) or self.types.kind(op.results[0].type)

    def mixed(self, static: Sequence[int], dynamic: Sequence[SSAValue]) -> list[Index]:
        """Fills the gaps in a list of numbers with operands."""
        if (gaps := static.count(DYNAMIC_INDEX)) != len(dynamic):
            raise CompileError(f"expected {gaps} dynamic numbers, not {len(dynamic)}")
        rest = iter(self.all(dynamic))
        return [next(rest) if number == DYNAMIC_INDEX else number for number in static]

    def select(self, condition: SSAValue, taken: SSAValue, other: SSAValue) -> SSAValue:
        """The condition may be one for all lanes."""
        if kind_of(taken).is_vector and not kind_of(condition).is_vector:
            condition = self.b(o.Splat(condition), kind_of(taken).condition)
        return self.b(o.Select(condition, taken, other))

    def constant(self, number: int, kind: Kind) -> SSAValue:
        """An integer of the source, which may have been written for a wider `index`."""
        if number not in (kind.signed(number), kind.unsigned(number)):
            raise CompileError(f"{number} does not fit in {kind.bits} bits")
        return self.b(number, kind)

    def bind(self, olds: Sequence[SSAValue], news: Sequence[Value]) -> None:
        if len(olds) != len(news):
            raise CompileError(f"expected {len(news)} results or block arguments, not {len(olds)}")
        for old, new in zip(olds, news):
            if isinstance(new, Rows) and not new.shape and not isinstance(old.type, VectorType):
                new = new.scalar
            if not self._stands_for(new, old.type):
                raise CompileError(f"the type {old.type} does not agree with the operands")
            if isinstance(new, SSAValue | View):
                named = new.base if isinstance(new, View) else new
                named.name_hint = named.name_hint or old.name_hint
            self.values[old] = new

    def _stands_for(self, new: Value, type: Attribute) -> bool:
        if isinstance(new, Rows):
            return (new.shape, new.element) == (Shape.of(type), self.types.scalar(type))
        if isinstance(new, tuple) or is_complex(type) or is_unranked(type):
            return isinstance(new, tuple) and [*map(kind_of, new)] == self.types.parts(type)
        if not is_memref(type):
            return self.types.kind(type) is (kind_of(new) if isinstance(new, SSAValue) else None)
        shape = (self.types.element(type), compound_cell(type.element_type), type.get_num_dims())
        return isinstance(new, View) and (new.element, new.cell, len(new.sizes)) == shape

    def flatten(self, olds: Iterable[SSAValue], *, allocations: bool = True) -> list[SSAValue]:
        """The new values that carry `olds` across a region's edge. A call lacks `allocations`."""
        flat: list[SSAValue] = []
        for old in olds:
            if is_memref(old.type):
                flat += self.view(old).take_apart(self.b, self.types.layout(old.type))
                flat += [self.view(old).allocation] * allocations
            elif isinstance(new := self.value(old), Rows):
                flat += new.parts(new.shape.passing_axis).values()
            elif isinstance(new, tuple):
                flat += new
            else:
                flat.append(self[old])
        return flat

    def unflatten(
        self, types: Iterable[Attribute], flat: Iterable[SSAValue], *, allocations: bool = True
    ) -> list[Value]:
        """The inverse of `flatten`."""
        rest = iter(flat)
        values: list[Value] = []
        for type in types:
            if is_memref(type):
                element, layout = self.types.element(type), self.types.layout(type)
                view = View.assemble(self.b, next(rest), element, layout, rest)
                values.append(replace(view, allocation=next(rest)) if allocations else view)
            elif isinstance(type, VectorType) and len(shape := Shape.of(type)) != 1:
                values.append(computed(self.b, shape, shape.passing_axis, lambda _: next(rest)))
            elif self.types.parts(type):
                values.append((Complex if is_complex(type) else Unranked)(next(rest), next(rest)))
            else:
                values.append(next(rest))
        return values

    def lower_ops(self, block: Block, arguments: Sequence[Value] = ()) -> Operation:
        """Lowers a block at the builder's place, except for its terminator, which it returns."""
        self.bind(block.args, arguments)
        return self.lower_body(block)

    def lower_body(self, block: Block) -> Operation:
        """The same for a block whose arguments are bound."""
        terminator = block.last_op
        if terminator is None or not terminator.has_trait(IsTerminator):
            raise CompileError("a region must end in a terminator")
        around = self.b.location
        for op in block.ops:
            self.b.location = op.location if isinstance(op.location, FileLineColLoc) else around
            if op is not terminator:
                self.lower(op)
        self.b.location = around
        return terminator

    def lower_region(
        self, region: Region, arguments: Sequence[Value], gives: Sequence[Attribute]
    ) -> list[SSAValue]:
        """Lowers a region at the builder's place, and returns what it yields, flattened."""
        return self.flatten(self.region_results(region, arguments, gives))

    def region_results(
        self, region: Region, arguments: Sequence[Value], gives: Sequence[Attribute]
    ) -> Sequence[SSAValue]:
        """The same, but it returns old values, which are bound."""
        if len(region.blocks) > 1:
            results = Block(arg_types=gives).args
            self.bind(results, self._lower_blocks(self, region, arguments, gives))
            return results
        terminator = self.lower_ops(only_block(region), arguments)
        self._require_types(terminator, terminator.operands, gives)
        return terminator.operands

    def yielded(
        self, terminator: Operation, olds: Sequence[SSAValue], wanted: Sequence[Attribute]
    ) -> list[SSAValue]:
        self._require_types(terminator, olds, wanted)
        with blaming(terminator):
            return self.flatten(olds)

    def _require_types(
        self, terminator: Operation, olds: Sequence[SSAValue], wanted: Sequence[Attribute]
    ) -> None:
        if (types := [old.type for old in olds]) != list(wanted):
            problem = f"this must give {_listed(wanted)}, not {_listed(types)}"
            raise CompileError(problem, terminator)

    def lower(self, op: Operation) -> None:
        with blaming(op):
            lower = self._by_rows if is_elementwise(op) and on_vectors(op) else self._apply_rule
            first = len(self.b.created)
            if isinstance(op, Primitive) or not odd_widths.has_odd_width(op):
                self.bind(op.results, lower(op))
            else:
                with self.rebound(self._extended_operands(op)):
                    self.bind(op.results, lower(op))
            if vloop.SCHEDULE in op.attributes and not isinstance(op, vloop.LoopBase):
                _pass_schedule(op, self.b.created[first:])

    def _extended_operands(self, op: Operation) -> dict[SSAValue, Value]:
        odd_widths.require_support(op)
        signs = {old: odd_widths.reads_as_signed(op, old) for old in op.operands}
        return {old: self.extended(old, signed=it) for old, it in signs.items() if it is not None}

    def _apply_rule(self, op: Operation) -> Sequence[Value]:
        made = _rule_for(op)(self, op)
        return [made] if isinstance(made, Value) else made or []

    def _by_rows(self, op: Operation) -> Sequence[Value]:
        """Applies the rule for scalars to each row, with the operands bound to that row."""
        shape, axis = Shape.of(op.results[0].type), self.axes.for_computing(op.results[0])
        whole = {old: self.value(old) for old in op.operands}
        vectors = {old: self.rows(old) for old in whole if isinstance(old.type, VectorType)}
        shaped = op.operands[1:] if op.name == "arith.select" else op.operands
        if any(rows.shape != shape for rows in vectors.values()) or not vectors.keys() >= {*shaped}:
            raise CompileError(f"the operands and results of {op.name} need one shape")
        for result in op.results:
            self._row_kinds[result] = self.types.scalar(result.type).with_lanes(shape.lanes(axis))
        made: dict[Position, Sequence[Any]] = {}
        for at in shape.positions(axis):
            self.values |= {old: rows.row(at, axis) for old, rows in vectors.items()}
            made[at] = self._apply_rule(op)
        self.values |= whole
        if len(shape) == 1 and axis == 0:
            return made[0,]
        return [stored(self.b, shape, axis, dict(zip(made, each))) for each in zip(*made.values())]

    @contextmanager
    def stack_scope(self, *, passes_memrefs: bool = False) -> Iterator[None]:
        """Frees the allocas made inside at its end, unless a memref can outlive the scope."""
        may_escape, grew, block = self.allocas_may_escape, self.stack_grew, self.b.block
        self.allocas_may_escape, self.stack_grew = passes_memrefs, False
        before = block.last_op
        yield
        if self.stack_grew and not passes_memrefs:
            first = before.next_op if before else block.first_op
            mark = Builder(block, first)(o.StackSave(), self.types.pointer)
            self.b.op(o.StackRestore(mark))
            self.stack_grew = False
        self.allocas_may_escape, self.stack_grew = may_escape, grew or self.stack_grew

    def frame_space(self, size: Index, align: int) -> SSAValue:
        """Bytes on the stack that a memref may name."""
        b, index, pointer = self.b, self.types.index, self.types.pointer
        if isinstance(size, int) and not self.allocas_may_escape:
            return b(o.Alloca(size=size, align=align), pointer)
        self.stack_grew = True
        slack = max(align - GUARANTEED_ALIGNMENT, 0)
        base = b(o.DynamicAlloca(b(add(b, size, slack), index)), pointer)
        if slack:
            base = b(o.PtrAdd(base, o.And(o.Neg(b(o.Bitcast(base), index)), align - 1)))
        return base

    def scratch_for(self, *kinds: Kind) -> SSAValue:
        """A place in the frame that holds a vector of any of these kinds, for one op's own use."""
        size = max(kind.element_bytes * kind.vector_lanes.minimum for kind in kinds)
        flags = ["scalable"] * kinds[0].vector_lanes.scalable
        place = o.Alloca(size=size + -size % 8, align=GUARANTEED_ALIGNMENT, flags=flags)
        return self.b(place, self.types.pointer)

    def is_defined(self, name: str) -> bool:
        """Whether the module does more than declare a function of this name."""
        own = self.symbols.get(name)
        return own is not None and not (own.name == "func.func" and not own.regions[0].blocks)

    def call_library(self, name: str, arguments: Sequence[SSAValue], *results: Kind) -> Operation:
        """Calls the C library, and never a namesake in the module."""
        if self.is_defined(name):
            raise CompileError(f"this needs the C library's {name}; rename the module's @{name}")
        return self.b.call(name, arguments, *results)


def _pass_schedule(op: Operation, made: Sequence[Operation]) -> None:
    """To the outermost of the loops that it has become."""
    if (loop := next((each for each in made if isinstance(each, vloop.LoopBase)), None)) is None:
        raise CompileError(f"{op.name} is no loop, so it takes no {vloop.SCHEDULE}")
    loop.attributes[vloop.SCHEDULE] = op.attributes[vloop.SCHEDULE]
