"""Lowers the functions and objects that a file exports, and whatever those need."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Operation

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.data import GlobalOp, SymbolOp
from vdialects.dialects.functions import RETURNS_TWICE
from vdialects.dialects.opcodes import AddressOf
from vdialects.dialects.primitive import Primitive
from vdialects.frontend.c.lower.calls import Callee
from vdialects.frontend.c.lower.data import lower_global
from vdialects.frontend.c.lower.emitter import Emitter, location_attribute
from vdialects.frontend.c.lower.expressions import Evaluator
from vdialects.frontend.c.lower.inlining import InliningPolicy
from vdialects.frontend.c.lower.linkage import (
    LinkedNames,
    add_attributes,
    lower_name,
    start_up_entries,
    weak_targets,
)
from vdialects.frontend.c.lower.storage import Storage
from vdialects.frontend.c.tree import Function, Global, Symbol, Variable

_REACHED_BY_THE_LINKER = {"ifunc", "retain"}
"""These are refused, even on something that no code uses."""


def lower_module(
    declared: dict[str, Symbol], only: Function | None, dialect: CDialect, is_pic: bool
) -> ModuleOp:
    """`only` is exported even if it is static."""
    symbols = LinkedNames(declared, is_pic)
    policy, lowered = InliningPolicy(), dict[str, Operation | None]()
    functions = (it for it in declared.values() if isinstance(it, Function))
    started = [it for it in functions if it.priorities and it.definition]
    roots = [only] if only else [it for it in reversed(declared.values()) if _is_root(it)]
    waiting: list[Symbol] = [*started, *roots]
    while waiting:
        symbol = waiting.pop()
        if symbol.name in lowered:
            continue
        try:
            _check_usable(symbol)
            is_exported = symbol is only or not _is_local(symbol)
            made: Operation | None = lower_name(symbol, symbols)
            if made is None and isinstance(symbol, Global):
                made = lower_global(symbol, dialect)
            elif isinstance(symbol, Function) and symbol.definition:
                made = _lower_function(symbol, is_exported, policy, symbols, dialect)
        except CompileError as error:
            error.location = error.location or symbol.at.location
            raise
        lowered[symbol.name], symbols[symbol.name] = made, symbol
        if made is not None:
            made.location = location_attribute(symbol.at)
            add_attributes(made, symbol, is_exported)
            waiting += (symbols[name] for name in _references(made))
    names = dict.fromkeys(it.name for it in declared.values())
    ops = [made for name in names if (made := lowered.get(name)) is not None]
    ops += weak_targets(ops, lowered)
    ops += (op for it in started for op in start_up_entries(it, dialect.pointer_bits // 8))
    module = ModuleOp(sorted(ops, key=lambda made: isinstance(made, FuncOp)))
    if twice := [name for name in lowered if "returns_twice" in symbols[name].attributes]:
        module.attributes[RETURNS_TWICE] = ArrayAttr(map(StringAttr, twice))
    return module


def _is_root(symbol: Symbol) -> bool:
    if symbol.attributes & _REACHED_BY_THE_LINKER:
        return True
    return symbol.is_defined and (not _is_local(symbol) or "used" in symbol.attributes)


def _is_local(symbol: Symbol) -> bool:
    is_inline = isinstance(symbol, Function) and symbol.definition and symbol.is_inline_only
    return symbol.is_static or bool(is_inline)


def _check_usable(symbol: Symbol) -> None:
    if symbol.problem:
        raise symbol.problem
    if symbol.is_static and not (symbol.is_defined or symbol.target):
        raise CompileError(f"the static function '{symbol.name}' is used but never defined")


def _references(made: Operation) -> Iterator[str]:
    if isinstance(made, GlobalOp):
        yield from (relocation.symbol for relocation in made.relocations)
    if isinstance(made, SymbolOp) and made.is_alias and made.target:
        yield made.target.root_reference.data
    for op in made.walk():
        if (isinstance(op, vloop.CallOp) and op.callee) or (
            isinstance(op, Primitive) and op.opcode is AddressOf
        ):
            yield op.symbol


def _lower_function(
    function: Function,
    is_public: bool,
    policy: InliningPolicy,
    symbols: LinkedNames,
    dialect: CDialect,
) -> FuncOp:
    in_memory: set[Variable] = set()
    while True:
        emit = Emitter(Block(), function.at)
        storage = Storage(emit, dialect, in_memory)
        callee = Callee(emit, storage, function)
        arguments, place = callee.arguments(), callee.result_place()
        results = Evaluator(emit, storage, policy, symbols).run(function, arguments, place)
        emit.insert(ReturnOp(*callee.returned(results, place)))
        if not storage.escaped:
            break
        in_memory |= storage.escaped
    emit.finish()
    return callee.function(is_public)
