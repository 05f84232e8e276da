"""`vector.print`, as calls to `printf` that give the text of upstream's runner utilities."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256

from xdsl.dialects.builtin import BytesAttr, IndexType, StringAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.kinds import Kind, f64, i32, kind_of
from vdialects.dialects.primitive import int_attr
from vdialects.dialects.upstream_types import element_type_of
from vdialects.transforms.importing.loops import for_each_index
from vdialects.transforms.importing.lowering import Lowering, lowers
from vdialects.transforms.importing.values.odd_widths import is_unsigned
from vdialects.transforms.importing.values.properties import enumerator, required
from vdialects.transforms.importing.values.rows import Rows

_OPEN, _CLOSE, _COMMA = b"( ", b" )", b", "
_PUNCTUATION = {
    "no_punctuation": b"",
    "newline": b"\n",
    "comma": _COMMA,
    "open": _OPEN,
    "close": _CLOSE,
}


@lowers("vector.print")
def _print(ctx: Lowering, op: Operation) -> None:
    if isinstance(literal := op.get_attr_or_prop("stringLiteral"), BytesAttr):
        end = literal.data
    elif literal is not None:
        end = required(op, "stringLiteral", StringAttr).data.encode()
    elif (end := _PUNCTUATION.get(enumerator(op, "punctuation") or "newline")) is None:
        raise CompileError(f"the punctuation must be one of {', '.join(_PUNCTUATION)}")
    for source in op.operands:
        rows, element = ctx.rows(source), element_type_of(source.type)
        if rows.element.is_pointer:
            raise CompileError("vector.print takes integers and floats")
        signed = not (is_unsigned(element) or isinstance(element, IndexType))
        if element is source.type:
            return _print_scalar(ctx, b"", rows.scalar, end, signed)
        end = _print_rows(ctx, rows, signed) + end
    return _printf(ctx, b"%s", _text(ctx, end)) if end else None


def _print_rows(ctx: Lowering, rows: Rows, signed: bool) -> bytes:
    """Prints all but the closing brackets, which it gives."""
    b, shape, last = ctx.b, rows.shape, len(rows.shape) - 1
    if shape.scalable_axis not in (None, last):
        raise CompileError("vector.print needs a scalable dimension to be the last")
    axis = shape.settle(last) if shape else None
    kind = rows.kind(axis).with_bits(max(rows.element.bits, 8))
    place = None if axis is None else ctx.scratch_for(kind)
    for at in shape.positions(axis):
        # A bracket opens for each of the last dimensions that start here.
        starting = next((n for n, index in enumerate(reversed(at)) if index), None)
        if starting is None:
            before = _OPEN * max(len(shape), 1)
        else:
            before = _CLOSE * starting + _COMMA + _OPEN * starting
        row = rows.row(at, axis)
        if place is None:
            _print_scalar(ctx, before, row, b"", signed)
            continue
        b.op(o.Store(b.resize(row, kind.bits, signed=False), place))
        count = b.lane_count(kind.vector_lanes, ctx.types.index)
        b.call(_row_printer(ctx, kind.element, signed), [_text(ctx, before), place, count])
    return _CLOSE * max(len(shape), 1)


def _print_scalar(
    ctx: Lowering, before: bytes, value: SSAValue, after: bytes, signed: bool
) -> None:
    conversion, wide = _promoted(ctx.b, value, signed)
    _printf(ctx, before + conversion + after.replace(b"%", b"%%"), wide)


def _promoted(b: Builder, value: SSAValue, signed: bool) -> tuple[bytes, SSAValue]:
    """The conversion for `printf`, and its argument."""
    if (kind := kind_of(value)).is_integer:
        wide = b.resize(value, 64, signed=signed and kind.bits > 1)
        return b"%lld" if signed else b"%llu", wide
    value = b(o.FExt(value), kind.with_bits(32)) if kind.is_half else value
    return b"%g", value if kind is f64 else b(o.FExt(value), f64)


def _row_printer(ctx: Lowering, element: Kind, signed: bool) -> str:
    """A function that prints a text, and then some elements in memory with commas between them."""
    name = f"vector.print.{'' if signed else 'u'}{element}"
    if name in ctx.symbols:
        return name
    b, pointer = ctx.b, ctx.types.pointer
    inputs = [pointer.type, pointer.type, ctx.types.index.type]
    ctx.symbols[name] = function = FuncOp(name, (inputs, []), visibility="private")
    (before, first, count), function.location = function.args, b.location or function.location

    def print_one(at: Sequence[SSAValue]) -> None:
        value = b(o.Load(b(o.PtrAdd(first, o.Mul(at[0], element.element_bytes)))), element)
        conversion, wide = _promoted(b, value, signed)
        separator = b(o.Select(o.Eq(at[0], 0), before, _text(ctx, _COMMA)))
        _printf(ctx, b"%s" + conversion, separator, wide)

    with b.inside(function.body.block):
        for_each_index(ctx, [count], print_one)
        b.insert(ReturnOp())
    return name


def _text(ctx: Lowering, text: bytes) -> SSAValue:
    name = f"vector.print.{sha256(text).hexdigest()[:16]}"
    if name not in ctx.symbols:
        ctx.symbols[name] = GlobalOp(name, len(text) + 1, 1, text, constant=True)
    return ctx.b(o.AddressOf(symbol=name, flags=["constant"]), ctx.types.pointer)


def _printf(ctx: Lowering, format: bytes, *arguments: SSAValue) -> None:
    call = ctx.call_library("printf", [_text(ctx, format), *arguments], i32)
    call.properties["named"] = int_attr(1)
