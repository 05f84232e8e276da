"""The `vd-import` pass."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    FunctionType,
    ModuleOp,
    StringAttr,
    UnitAttr,
)
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Attribute, Block, Operation
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import VerifyException

from vdialects.diagnostics import CompileError
from vdialects.dialects.builder import Builder
from vdialects.dialects.data import GlobalOp, SymbolOp
from vdialects.dialects.functions import MEMREF, SIGN_EXTEND, SIZE, ZERO_EXTEND, Form, form_of
from vdialects.dialects.opcodes import FAST_MATH_FLAGS, Rint
from vdialects.dialects.primitive import Primitive, forbidden_flags
from vdialects.dialects.upstream import C_INTERFACE, FREEING
from vdialects.dialects.upstream_types import odd_width_of
from vdialects.dialects.vloop import AssemblyOp, CallOp
from vdialects.transforms.forms import check_form
from vdialects.transforms.importing.attributes import vet_attributes
from vdialects.transforms.importing.c_interface import (
    connect,
    declare_c_interface,
    wants_c_interface,
)
from vdialects.transforms.importing.large_arrays import align_large_arrays
from vdialects.transforms.importing.lowering import Lowering, blaming
from vdialects.transforms.importing.ownership import add_freeing_twins
from vdialects.transforms.importing.rules import lower_blocks
from vdialects.transforms.importing.rules.from_func import with_descriptors
from vdialects.transforms.importing.values.types import (
    TypeConverter,
    is_complex,
    is_memref,
    is_unranked,
)
from vdialects.transforms.importing.values.views import View
from vdialects.transforms.passes import TargetPass, choose_denormals
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Import(TargetPass):
    """Rewrites structured functions into `vloop` and `svec` ops on the target's types.

    Leaves no memref, no `index` and no bare `!vloop.ptr`. Each upstream counted loop becomes a
    `vloop.for` from 0 to its trip count by 1, and each address one `ptradd` to a memref's base.
    """

    name = "vd-import"

    fp_contract: bool = False
    reassociate: bool = False
    fast_math: bool = False
    flush_denormals: bool = False
    keep_denormals: bool = False
    trapping_math: bool = False

    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        flush = self.flush_denormals or self.fast_math
        vectors = choose_denormals(module, target, flush=flush, keep=self.keep_denormals).vectors
        is_coarse = self.fast_math and vectors.may_flush and not self.trapping_math
        matrices = [dot for dot in vectors.dots if dot.is_matrix and dot.takes((), is_coarse)]
        types = TypeConverter(target.pointer_bits)
        symbols: dict[str, Operation] = {}
        functions: dict[FuncOp, FunctionType] = {}
        twins: dict[FuncOp, FuncOp] = {}
        vet_attributes(module)
        add_freeing_twins(module)
        # Calls look at the converted signatures, and accesses at the unconverted globals.
        for op in list(module.ops):
            with blaming(op):
                if isinstance(op, FuncOp):
                    if op.is_declaration or form_of(op) is Form.STRUCTURED:
                        if wants_c_interface(op):
                            twins[op] = declare_c_interface(op, types)
                        functions[op] = op.function_type
                        _convert_signature(op, types)
                    else:
                        check_form(op, target)
                elif op.name == "memref.global":
                    _replace_global(op, types, target)
                elif not isinstance(op, GlobalOp | SymbolOp):
                    raise CompileError(f"a module holds functions and globals, not {op.name}")
            if isinstance(name := op.properties["sym_name"], StringAttr):
                symbols[name.data] = op
        for function, source in functions.items():
            if not function.is_declaration:
                with blaming(function):
                    entry = Block(arg_types=function.function_type.inputs.data)
                    ctx = Lowering(Builder(entry), types, symbols, lower_blocks, self.fast_math)
                    ctx.axes.matrices = matrices
                    _convert_body(function, source.outputs.data, ctx)
                self._finish(function, ctx)
        for function, twin in twins.items():
            with blaming(function):
                connect(function, twin, functions[function], types, symbols)
        module.body.block.add_ops(
            op for op in symbols.values() if op.parent is None and op.name != "memref.global"
        )
        if target.fills_cache_lines:
            align_large_arrays(module)

    def _finish(self, function: FuncOp, ctx: Lowering) -> None:
        """Adds the options' flags, and rejects type errors that xDSL's verifiers miss."""
        options = {"contract": self.fp_contract, "reassoc": self.reassociate}
        flags = {flag for flag in FAST_MATH_FLAGS if self.fast_math or options.get(flag)}
        flags |= {"traps"} if self.trapping_math else set()
        calls = any(isinstance(op, CallOp | AssemblyOp) for op in nested_ops(function))
        for op in nested_ops(function):
            if isinstance(op, Primitive):
                if flags and op not in ctx.exact and "strict" not in op.flags:
                    op.flags |= flags.difference(forbidden_flags(op))
                if calls and op.opcode is Rint:
                    op.flags |= {"dynamic"}
                try:
                    op.verify_()
                except VerifyException as error:
                    raise CompileError(f"these types do not go together: {error}", op) from None
            elif isinstance(op, CallOp) and (problem := op.misfit(ctx.symbols.get(op.symbol))):
                raise CompileError(f"this call does not fit its callee: {problem}", op)


def _replace_global(op: Operation, types: TypeConverter, target: Target) -> None:
    from vdialects.transforms.importing.rules.allocations import convert_global

    variable = convert_global(op, types, target.c_dialect)
    variable.location = op.location
    Rewriter.replace_op(op, variable)


def _convert_signature(function: FuncOp, types: TypeConverter) -> None:
    signature = function.function_type
    spread = types.carried if function.sym_name.data.endswith(FREEING) else types.flat
    arguments: list[Mapping[str, Attribute]] = []
    for type, attributes in _with_attributes(signature.inputs, function.arg_attrs):
        count = len(spread([type]))
        if is_memref(type):
            sizes = types.layout(type).sizes.count(None)
            arguments += [{**attributes, MEMREF: type}, *[{SIZE: UnitAttr()}] * sizes]
            arguments += [{}] * (count - 1 - sizes)
        else:
            arguments += [_for_parts(type, attributes, function)] * count
    results: list[Mapping[str, Attribute]] = []
    for type, attributes in _with_attributes(signature.outputs, function.res_attrs):
        kept = _for_parts(type, attributes, function)
        results.append({**kept, MEMREF: type} if is_memref(type) else kept)
        results += [{}] * (len(types.returned([type])) - 1)
    function.arg_attrs, function.res_attrs = (
        ArrayAttr(map(DictionaryAttr, each)) if any(each) else None for each in (arguments, results)
    )
    function.function_type = FunctionType.from_lists(
        spread(signature.inputs), types.returned(signature.outputs)
    )


def _for_parts(
    type: Attribute, attributes: Mapping[str, Attribute], function: FuncOp
) -> Mapping[str, Attribute]:
    """The attributes of the values that stand for an argument or a result."""
    if is_complex(type) and function.is_declaration and C_INTERFACE not in function.attributes:
        problem = f"C would pass a {type} in another way; pass a memref, or add {C_INTERFACE}"
        raise CompileError(problem)
    if {SIGN_EXTEND, ZERO_EXTEND} & attributes.keys() and odd_width_of(type):
        raise CompileError(f"a value of type {type} cannot be extended for a call")
    return {} if is_unranked(type) else attributes


def _with_attributes(
    types: Iterable[Attribute], given: Iterable[DictionaryAttr] | None
) -> Iterable[tuple[Attribute, Mapping[str, Attribute]]]:
    return zip(types, chain((attributes.data for attributes in given or ()), repeat({})))


def _convert_body(function: FuncOp, gives: Sequence[Attribute], ctx: Lowering) -> None:
    b, old, new = ctx.b, [*function.body.blocks], ctx.b.block
    b.location = function.location
    frees = function.sym_name.data.endswith(FREEING)
    arguments = ctx.unflatten(old[0].arg_types, new.args, allocations=frees)
    for source, argument in zip(old[0].args, arguments):
        if isinstance(argument, View) and source.name_hint:
            _name_parts(argument, source.name_hint, new)
    ends = [op for block in old if (op := block.last_op) and not op.successors]
    if wrong := [op for op in ends if op.name not in ("func.return", "ub.unreachable")]:
        raise CompileError("a function must end in func.return", wrong[0])
    results = ctx.region_results(function.body, arguments, gives)
    b.location = ends[-1].location if ends else function.location
    b.insert(ReturnOp(*with_descriptors(ctx, results)))
    for block in old:
        function.body.detach_block(block)
    function.body.add_block(new)


def _name_parts(view: View, name: str, entry: Block) -> None:
    parts = [(view.offset, "offset")]
    parts += [(stride, f"stride{d}") for d, stride in enumerate(view.strides)]
    parts += [(size, f"size{d}") for d, size in enumerate(view.sizes)]
    for part, role in parts:
        if not isinstance(part, int) and part.owner is entry:
            part.name_hint = f"{name}_{role}"
