"""What vdialects records on `func.func` and on the module."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum

from xdsl.dialects.builtin import ArrayAttr, FunctionType, ModuleOp, StringAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, BlockArgument, Operation, SSAValue
from xdsl.utils.hints import isa

from vdialects.diagnostics import CompileError

FEATURES = "vd.features"
"""On a module: the extensions that its code may use, between commas."""
CPU = "vd.cpu"
"""On a module: the core that its code is tuned for."""
MAY_FLUSH = "vd.flush_denormals"
"""On a module: its vector code may flush denormals."""
LEAST_ENUM_BYTES = "vd.least_enum_bytes"
"""On a module that was read from C: the size of an enum with few values."""
TARGET = "vd.target"
"""On the module: the name of the target that it is being compiled for."""
RETURNS_TWICE = "vd.returns_twice"
"""On the module: the names of more functions that may return twice, as `setjmp` does."""
WEAK, SECTION = "vd.weak", "vd.section"
"""On a function: weak linkage, and the name of its section."""
ALIGN = "vd.align"
"""On a function: the least alignment of its code, in bytes."""
UNIT = "vd.unit"
"""On a function: the target whose vectors it uses, if that is not the module's."""
NO_ALIAS = "llvm.noalias"
"""On a pointer argument: C's `restrict`."""
SIGN_EXTEND, ZERO_EXTEND = "llvm.signext", "llvm.zeroext"
"""On a narrow argument or result: the signedness of its C type."""
SIZE = "vd.size"
"""On an integer argument: it is not negative."""
MEMREF = "vd.memref"
"""On a pointer argument: the memref type that it and the arguments after it stand for."""

_FORM = "vd.form"


class Form(Enum):
    """How far a function has come. A pass takes one form and leaves the others alone."""

    STRUCTURED = "structured"
    GENERIC = "generic"
    SELECTED = "selected"
    ALLOCATED = "allocated"
    FRAMED = "framed"
    FINAL = "final"


_FORMS = {form.value: form for form in Form}


def library_returns_twice(name: str) -> bool:
    """The C library does not declare these as such."""
    return name.lstrip("_") in ("setjmp", "sigsetjmp", "savectx", "vfork", "getcontext")


def may_return_twice(name: str, module: ModuleOp) -> bool:
    named = module.attributes.get(RETURNS_TWICE)
    return library_returns_twice(name) or (isa(named, ArrayAttr) and StringAttr(name) in named.data)


def form_of(function: FuncOp) -> Form:
    if isinstance(recorded := function.attributes.get(_FORM), StringAttr):
        if recorded.data not in _FORMS:
            raise CompileError(f"'{recorded.data}' is no value of {_FORM}", function)
        return _FORMS[recorded.data]
    last = function.body.blocks[0].last_op
    return Form.GENERIC if last and last.dialect_name() == "gmir" else Form.STRUCTURED


def set_form(function: FuncOp, form: Form) -> None:
    """The first two forms show in the ops, so only the later ones are recorded."""
    if form not in (Form.STRUCTURED, Form.GENERIC):
        function.attributes[_FORM] = StringAttr(form.value)


def definitions(module: ModuleOp) -> Iterator[FuncOp]:
    return (op for op in list(module.ops) if isinstance(op, FuncOp) and op.body.blocks)


def find_symbol(user: Operation, name: str) -> Operation | None:
    """In the module around `user`. xDSL's own search goes through the module each time."""
    module: Operation | None = user
    while module is not None and not isinstance(module, ModuleOp):
        module = module.parent_op()
    if module is None:
        return None
    known: dict[str, Operation] = vars(module).setdefault("vd_symbols", {})
    found = known.get(name)
    if found is None or found.parent_op() is not module or _symbol_of(found) != name:
        known.clear()
        known.update((own, op) for op in reversed(module.ops) if (own := _symbol_of(op)))
    return known.get(name)


def _symbol_of(op: Operation) -> str | None:
    name = op.get_attr_or_prop("sym_name")
    return name.data if isinstance(name, StringAttr) else None


def argument_attribute(value: SSAValue, name: str) -> Attribute | None:
    """An attribute of the function argument `value`; None for any other value."""
    if isinstance(value, BlockArgument) and isinstance(function := value.block.parent_op(), FuncOp):
        listed = function.arg_attrs if value.block is function.regions[0].first_block else None
        if listed is not None and value.index < len(listed.data):
            return listed.data[value.index].data.get(name)
    return None


def update_signature(function: FuncOp, results: Sequence[Attribute]) -> None:
    """Makes the function's type agree with its entry block."""
    inputs, old = function.body.blocks[0].arg_types, function.function_type
    if (tuple(inputs), tuple(results)) != (old.inputs.data, old.outputs.data):
        function.function_type = FunctionType.from_lists(inputs, results)
