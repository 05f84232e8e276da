"""The built-ins that count, rotate and reverse the bits of an integer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.operators import binary, unary
from vdialects.frontend.c.check.values import bind, choose, compute, constant, convert, truth
from vdialects.frontend.c.tree import Constant, Expression
from vdialects.frontend.c.types import INT, UCHAR, UNSIGNED_BY_SIZE, DataModel, Integer


def inline(model: DataModel, name: str, arguments: Sequence[Expression]) -> Expression:
    if stem := next((it for it in _COUNTS if name.startswith(it)), None):
        return _count(model, stem, name.removeprefix(stem), *arguments)
    stem = name.rstrip("0123456789")
    type = UNSIGNED_BY_SIZE[int(name.removeprefix(stem)) // 8]
    if type.is_wide and not model.has_int128:
        raise CompileError(f"{type} is not supported")
    value, *others = (convert(it, type) for it in arguments)
    if stem.startswith("rotate"):
        return _rotate("left" in stem, value, *others)
    swapped = bind(value, _swap_bytes)
    return swapped if stem == "bswap" else reduce(_swap_neighbors, (4, 2, 1), swapped)


def _int(value: int) -> Constant:
    return constant(INT, value)


def _count(
    model: DataModel, stem: str, suffix: str, value: Expression, for_zero: Expression | None = None
) -> Expression:
    """The suffix "g" takes an integer of any type."""
    if suffix != "g":
        value = convert(value, model.by_suffix(suffix, signed=True))
    elif not isinstance(value.type, Integer) or value.type.bits == 1:
        raise CompileError(f"cannot count the bits of '{value.type}'")

    def count(x: Expression) -> Expression:
        counted = convert(_COUNTS[stem](x), INT)
        if for_zero is None:
            return counted
        return bind(convert(for_zero, INT), partial(choose, truth(x), counted))

    return bind(value, count)


def _without_sign(x: Expression) -> Expression:
    sign = compute(x.type, op.AShr, x, constant(x.type, x.type.kind.bits - 1))
    return compute(x.type, op.Xor, x, sign)


def _counted(opcode: op.Opcode, x: Expression) -> Expression:
    return convert(compute(x.type, opcode, x), INT)


_COUNTS: dict[str, Callable[[Expression], Expression]] = {
    "clz": partial(_counted, op.Ctlz),
    "ctz": partial(_counted, op.Cttz),
    "popcount": partial(_counted, op.Ctpop),
    "parity": lambda x: binary("&", _counted(op.Ctpop, x), _int(1)),
    "ffs": lambda x: choose(truth(x), binary("+", _counted(op.Cttz, x), _int(1)), _int(0)),
    "clrsb": lambda x: binary("-", _counted(op.Ctlz, _without_sign(x)), _int(1)),
}


def _swap_bytes(value: Expression) -> Expression:
    bits = value.type.kind.bits

    def moved(shift: int) -> Expression:
        byte = convert(convert(binary(">>", value, _int(shift)), UCHAR), value.type)
        return binary("<<", byte, _int(bits - 8 - shift))

    return convert(reduce(partial(binary, "|"), map(moved, range(0, bits, 8))), value.type)


def _swap_neighbors(value: Expression, width: int) -> Expression:
    """Exchanges each run of `width` bits with the next."""
    lower = constant(value.type, value.type.kind.unsigned(-1) // ((1 << width) + 1))

    def swap(x: Expression) -> Expression:
        raised = binary("<<", binary("&", x, lower), _int(width))
        return binary("|", raised, binary("&", binary(">>", x, _int(width)), lower))

    return convert(bind(value, swap), value.type)


def _rotate(left: bool, value: Expression, count: Expression) -> Expression:
    first, second = ("<<", ">>") if left else (">>", "<<")
    mask = _int(value.type.kind.bits - 1)

    def rotate(value: Expression, count: Expression) -> Expression:
        ahead = binary(first, value, binary("&", count, mask))
        return binary("|", ahead, binary(second, value, binary("&", unary("-", count), mask)))

    return convert(bind(value, lambda x: bind(count, lambda n: rotate(x, n))), value.type)
