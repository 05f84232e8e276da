"""The import of upstream's ops, as patterns for xDSL's walker."""

from __future__ import annotations

from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Attribute, Operation
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.traits import IsTerminator

from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form, definitions, form_of
from vdialects.dialects.kinds import kind_of_type
from vdialects.transforms.importing.importer import Import
from vdialects.transforms.importing.lowering import Lowering, is_known
from vdialects.transforms.importing.rules import lower_blocks
from vdialects.transforms.importing.values.types import TypeConverter
from vdialects.transforms.passes import target_of
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.rewriting.xdsl_patterns import Replacement, Replacing, Restructuring


def _module_around(op: Operation) -> ModuleOp | None:
    around = op.parent_op()
    while around is not None and not isinstance(around, ModuleOp):
        around = around.parent_op()
    return around


def _keeps_its_type(type: Attribute) -> bool:
    return (kind := kind_of_type(type)) is not None and not kind.portable


class ImportOp(Replacing):
    """Turns one op of `arith`, `math`, `vector` or `ub` into `vloop` and `svec` ops.

    It leaves an op with a type that would change, such as `index`, a memref or a 2-D vector.
    `target` may be left out if the module names one.
    """

    def __init__(self, target: str | None = None) -> None:
        self._target = target

    def replacement(self, op: Operation) -> Replacement | None:
        if op.dialect_name() not in ("arith", "math", "vector", "ub"):
            return None
        module, around = _module_around(op), op.parent_op()
        if module is None or around is None or around is module or around.name == "vector.mask":
            return None
        types = (*op.operand_types, *op.result_types)
        if op.regions or op.has_trait(IsTerminator) or not all(map(_keeps_its_type, types)):
            return None
        names = ((each.properties.get("sym_name"), each) for each in module.ops)
        symbols = {name.data: each for name, each in names if isinstance(name, StringAttr)}
        converter = TypeConverter(target_of(module, self._target).pointer_bits)
        ctx = Lowering(Builder.before(op), converter, symbols, lower_blocks)
        ctx.values |= {operand: operand for operand in op.operands}
        ctx.lower(op)
        results = ctx.all(op.results)
        module.body.block.add_ops(added := [it for it in symbols.values() if it.parent is None])
        return Replacement(results, [*ctx.b.created, *added])


class ImportModule(Restructuring):
    """Does once what `vd-import` does, with its options. Callers and callees change together.

    It matches a module's last op, so that other patterns have seen the rest. It waits until they
    have removed the ops of every dialect that it does not know.
    """

    def __init__(self, target: str | None = None, **options: Any) -> None:
        self._pass, self._done = Import(target, **options), set[Operation]()

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        is_last = op.next_op is None and not any(region.blocks for region in op.regions)
        if is_last and (module := _module_around(op)) and module.ops.last:
            last = module.ops.last
            if op is last or (op.parent_op() is last and op.parent is last.regions[-1].last_block):
                super().match_and_rewrite(module, rewriter)

    def matches(self, op: Operation) -> bool:
        if not isinstance(op, ModuleOp) or op in self._done:
            return False
        functions = (it for it in definitions(op) if form_of(it) is Form.STRUCTURED)
        return all(is_known(inner) for it in functions for inner in nested_ops(it))

    def restructure(self, op: Operation) -> None:
        assert isinstance(op, ModuleOp)
        self._pass.apply(Context(), op)
        self._done.add(op)
