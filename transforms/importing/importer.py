"""The `vd-import` pass."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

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
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import MEMREF, SIZE, Form, form_of
from vdialects.dialects.opcodes import FAST_MATH_FLAGS
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.forms import check_form
from vdialects.transforms.importing.lowering import Lowering, blaming, only_block
from vdialects.transforms.importing.types import TypeConverter, is_memref
from vdialects.transforms.importing.views import View
from vdialects.transforms.passes import TargetPass
from vdialects.transforms.targets.target import Target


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

    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        types = TypeConverter(target.pointer_bits)
        symbols: dict[str, Operation] = {}
        functions: list[FuncOp] = []
        # Calls look at the converted signatures, and accesses at the unconverted globals.
        for op in list(module.ops):
            with blaming(op):
                if isinstance(op, FuncOp):
                    if op.is_declaration or form_of(op) is Form.STRUCTURED:
                        _convert_signature(op, types)
                        functions.append(op)
                    else:
                        check_form(op, target)
                elif op.name == "memref.global":
                    _replace_global(op, types)
                elif not isinstance(op, GlobalOp):
                    raise CompileError(f"a module holds functions and globals, not {op.name}")
            if isinstance(name := op.properties["sym_name"], StringAttr):
                symbols[name.data] = op
        for function in functions:
            if not function.is_declaration:
                with blaming(function):
                    _convert_body(function, types, symbols)
                self._finish(function)

    def _finish(self, function: FuncOp) -> None:
        """Adds the options' flags, and rejects type errors that xDSL's verifiers miss."""
        options = {"contract": self.fp_contract, "reassoc": self.reassociate}
        flags = {flag for flag in FAST_MATH_FLAGS if self.fast_math or options.get(flag)}
        for op in function.walk():
            if isinstance(op, Primitive):
                if flags:
                    op.flags |= flags
                try:
                    op.verify_()
                except VerifyException as error:
                    raise CompileError(f"these types do not go together: {error}", op) from None


def _replace_global(op: Operation, types: TypeConverter) -> None:
    from vdialects.transforms.importing.from_memref import convert_global

    variable = convert_global(op, types)
    variable.location = op.location
    Rewriter.replace_op(op, variable)


def _convert_signature(function: FuncOp, types: TypeConverter) -> None:
    signature = function.function_type
    if any(map(is_memref, signature.outputs)):
        raise CompileError("a function cannot return a memref; take it as an argument instead")
    given = [attributes.data for attributes in function.arg_attrs or ()]
    given += [{}] * (len(signature.inputs) - len(given))
    converted: list[Mapping[str, Attribute]] = []
    for type, attributes in zip(signature.inputs, given):
        if is_memref(type):
            layout = types.layout(type)
            sizes = layout.sizes.count(None)
            converted += [{**attributes, MEMREF: type}, *[{SIZE: UnitAttr()}] * sizes]
            converted += [{}] * (layout.passed.count(None) - sizes)
        else:
            converted.append(attributes)
    function.arg_attrs = ArrayAttr(map(DictionaryAttr, converted)) if any(converted) else None
    function.function_type = FunctionType.from_lists(
        types.flat(signature.inputs), types.flat(signature.outputs)
    )


def _convert_body(function: FuncOp, types: TypeConverter, symbols: Mapping[str, Operation]) -> None:
    old, new = only_block(function.body), Block(arg_types=function.function_type.inputs.data)
    b = Builder(new)
    b.location = function.location
    ctx = Lowering(b, types, symbols)
    arguments = ctx.unflatten(old.arg_types, new.args)
    for source, argument in zip(old.args, arguments):
        if isinstance(argument, View) and source.name_hint:
            _name_parts(argument, source.name_hint, new)
    terminator = ctx.lower_ops(old, arguments)
    if not isinstance(terminator, ReturnOp):
        raise CompileError("a function must end in func.return", terminator)
    b.location = terminator.location
    b.insert(ReturnOp(*ctx.all(terminator.operands)))
    function.body.detach_block(old)
    function.body.add_block(new)


def _name_parts(view: View, name: str, entry: Block) -> None:
    parts = [(view.offset, "offset")]
    parts += [(stride, f"stride{d}") for d, stride in enumerate(view.strides)]
    parts += [(size, f"size{d}") for d, size in enumerate(view.sizes)]
    for part, role in parts:
        if not isinstance(part, int) and part.owner is entry:
            part.name_hint = f"{name}_{role}"
