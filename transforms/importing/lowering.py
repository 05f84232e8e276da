"""The state of one function's import, and the table that says how each op is lowered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeVar

from xdsl.dialects.builtin import FileLineColLoc
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.traits import IsTerminator

from vdialects.diagnostics import CompileError, location_of
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import StackRestore, StackSave
from vdialects.transforms.importing.types import TypeConverter, is_memref
from vdialects.transforms.importing.views import View

Value = SSAValue | View
Rule = Callable[["Lowering", Any], Value | Sequence[Value] | None]
"""Builds what stands for an op, and returns what stands for its results."""
RuleT = TypeVar("RuleT", bound=Rule)

_RULES: dict[str, Rule] = {}
# Importing an xDSL dialect is slow, so its rules load only when one of its ops is met.
_HOMES = {
    name: f"from_{name}"
    for name in ("affine", "arith", "func", "linalg", "math", "memref", "scf", "vloop")
} | {"svec": "from_vloop", "hwloop": "from_vloop"}


def lowers(*names: str) -> Callable[[RuleT], RuleT]:
    """Registers the rule for the ops with these names."""

    def register(rule: RuleT) -> RuleT:
        _RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def _rule_for(op: Operation) -> Rule:
    if op.name not in _RULES and (home := _HOMES.get(op.dialect_name())):
        import_module(f"{__package__}.{home}")
    if op.name not in _RULES:
        raise CompileError(f"the op {op.name} is not supported")
    return _RULES[op.name]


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
        raise CompileError("only structured control flow is supported: a region needs one block")
    return region.block


def _listed(types: Iterable[Attribute]) -> str:
    return f"({', '.join(map(str, types))})"


class Lowering:
    """Builds a new function body from an old one, which it leaves as it is."""

    def __init__(self, b: Builder, types: TypeConverter, symbols: Mapping[str, Operation]) -> None:
        self.b, self.types, self.symbols = b, types, symbols
        self.values: dict[SSAValue, Value] = {}
        self.allocas_may_escape = False
        """An alloca here may still be in use when its loop comes round to it again."""
        self.stack_grew = False

    def __getitem__(self, old: SSAValue) -> SSAValue:
        new = self.value(old)
        if isinstance(new, View):
            raise CompileError(f"a value of type {old.type} is not supported here")
        return new

    def view(self, old: SSAValue) -> View:
        new = self.value(old)
        if not isinstance(new, View):
            raise CompileError(f"expected a memref, not {old.type}")
        return new

    def value(self, old: SSAValue) -> Value:
        if old not in self.values:
            raise CompileError("this op uses a value whose definition does not dominate it")
        return self.values[old]

    def all(self, olds: Iterable[SSAValue]) -> list[SSAValue]:
        return [self[old] for old in olds]

    def result_kind(self, op: Operation) -> Kind:
        return self.types.kind(op.results[0].type)

    def constant(self, number: int, kind: Kind) -> SSAValue:
        """An integer of the source, which may have been written for a wider `index`."""
        if number not in (kind.signed(number), kind.unsigned(number)):
            raise CompileError(f"{number} does not fit in {kind.bits} bits")
        return self.b(number, kind)

    def bind(self, olds: Sequence[SSAValue], news: Sequence[Value]) -> None:
        if len(olds) != len(news):
            raise CompileError(f"expected {len(news)} results or block arguments, not {len(olds)}")
        for old, new in zip(olds, news):
            if not self._stands_for(new, old.type):
                raise CompileError(f"the type {old.type} does not agree with the operands")
            named = new.base if isinstance(new, View) else new
            named.name_hint = named.name_hint or old.name_hint
            self.values[old] = new

    def _stands_for(self, new: Value, type: Attribute) -> bool:
        if not is_memref(type):
            return self.types.kind(type) is (kind_of(new) if isinstance(new, SSAValue) else None)
        shape = (self.types.element(type), type.get_num_dims())
        return isinstance(new, View) and (new.element, len(new.sizes)) == shape

    def flatten(self, olds: Iterable[SSAValue]) -> list[SSAValue]:
        """The new values that carry `olds` across a call or a region's edge."""
        flat: list[SSAValue] = []
        for old in olds:
            if is_memref(old.type):
                flat += self.view(old).take_apart(self.b, self.types.layout(old.type))
            else:
                flat.append(self[old])
        return flat

    def unflatten(self, types: Iterable[Attribute], flat: Iterable[SSAValue]) -> list[Value]:
        """The inverse of `flatten`."""
        rest = iter(flat)
        values: list[Value] = []
        for type in types:
            first = next(rest)
            if is_memref(type):
                element, layout = self.types.element(type), self.types.layout(type)
                values.append(View.assemble(self.b, first, element, layout, rest))
            else:
                values.append(first)
        return values

    def lower_ops(self, block: Block, arguments: Sequence[Value] = ()) -> Operation:
        """Lowers a block at the builder's place, except for its terminator, which it returns."""
        terminator = block.last_op
        if terminator is None or not terminator.has_trait(IsTerminator):
            raise CompileError("a region must end in a terminator")
        self.bind(block.args, arguments)
        around = self.b.location
        for op in block.ops:
            self.b.location = op.location if isinstance(op.location, FileLineColLoc) else around
            if op is not terminator:
                self._lower(op)
        self.b.location = around
        return terminator

    def lower_region(
        self, region: Region, arguments: Sequence[Value], gives: Sequence[Attribute]
    ) -> list[SSAValue]:
        """Lowers a region at the builder's place, and returns what it yields, flattened."""
        terminator = self.lower_ops(only_block(region), arguments)
        return self.yielded(terminator, terminator.operands, gives)

    def yielded(
        self, terminator: Operation, olds: Sequence[SSAValue], wanted: Sequence[Attribute]
    ) -> list[SSAValue]:
        with blaming(terminator):
            if (types := [old.type for old in olds]) != list(wanted):
                raise CompileError(f"this must give {_listed(wanted)}, not {_listed(types)}")
            return self.flatten(olds)

    def _lower(self, op: Operation) -> None:
        with blaming(op):
            made = _rule_for(op)(self, op)
            self.bind(op.results, [made] if isinstance(made, Value) else made or [])

    @contextmanager
    def stack_scope(self, *, passes_memrefs: bool = False) -> Iterator[None]:
        """Frees the allocas made inside at its end, unless a memref can outlive the scope."""
        may_escape, grew, block = self.allocas_may_escape, self.stack_grew, self.b.block
        self.allocas_may_escape, self.stack_grew = passes_memrefs, False
        before = block.last_op
        yield
        if self.stack_grew and not passes_memrefs:
            first = before.next_op if before else block.first_op
            mark = Builder(block, first)(StackSave(), self.types.pointer)
            self.b.op(StackRestore(mark))
            self.stack_grew = False
        self.allocas_may_escape, self.stack_grew = may_escape, grew or self.stack_grew

    def call_library(self, name: str, arguments: Sequence[SSAValue], *results: Kind) -> Operation:
        """Calls the C library, and never a namesake in the module."""
        own = self.symbols.get(name)
        if own is not None and not (own.name == "func.func" and not own.regions[0].blocks):
            raise CompileError(f"this needs the C library's {name}; rename the module's @{name}")
        return self.b.call(name, arguments, *results)
