"""The library functions and GNU builtins that become ops instead of calls."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check import complex_numbers, math_functions
from vdialects.frontend.c.check.library_functions import library_function
from vdialects.frontend.c.check.operators import binary, unary
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    after,
    bind,
    choose,
    common_type,
    compute,
    constant,
    convert,
    nothing,
    place_of,
    rvalue,
    truth,
    with_parts,
)
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Address,
    Assign,
    Call,
    Constant,
    Expression,
    Fill,
    Pair,
    Place,
    Retype,
)
from vdialects.frontend.c.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    LLONG,
    MAX_PIECES,
    UCHAR,
    UNSIGNED_BY_SIZE,
    VOID,
    Array,
    Complex,
    CType,
    Floating,
    Integer,
    Pointer,
    align_at,
    pieces_of,
)

_ON_INTEGERS = ("abs", "labs", "llabs")
_ON_PARTS = ("creal", "cimag", "conj")


def has_opcode(name: str) -> bool:
    is_plain = name in math_functions.OPCODES or name in _ON_INTEGERS
    return is_plain or name.removesuffix("f") in (*_ON_PARTS, "nan")


def as_opcode(
    scope: Scope, name: str, result: CType, arguments: list[Expression], at: Token
) -> Expression:
    if name in math_functions.OPCODES:
        call = partial(_library_call, scope, name, at)
        return convert(math_functions.inline(name, arguments, call), result)
    if name in _ON_INTEGERS:
        return compute(result, op.Abs, *arguments)
    if name.startswith("nan"):
        return constant(result, math.nan)
    if name.startswith("conj"):
        return complex_numbers.conjugate(arguments[0])
    return with_parts(arguments[0], lambda *parts: parts[name.startswith("cimag")])


def _library_call(scope: Scope, name: str, at: Token, arguments: list[Expression]) -> Call | None:
    function = library_function(scope, name, at)
    if function is None or (function.definition and name in math_functions.OPCODES):
        return None
    address = rvalue(place_of(function, scope.model.pointer_bits))
    return Call(function.signature.result, address, arguments, function.signature, None)


def small_memory_call(
    scope: Scope, name: str, written: list[Expression], passed: list[Expression]
) -> Expression | None:
    """`memcpy`, `memmove` or `memset` of a few bytes, as an assignment."""
    if name not in ("memcpy", "memmove", "memset") or not isinstance(passed[2], Constant):
        return None
    size, pointers = int(passed[2].value), written[: 1 if name == "memset" else 2]
    aligns = [_known_align(pointer) for pointer in pointers]
    chunk = align_at(scope.model.pointer_bits // 8, size)
    if not scope.unit.dialect.unaligned_access:
        chunk = min(chunk, *aligns)
    # Moving the bytes as the values that they hold keeps floats floats, and variables whole.
    pointers.sort(key=lambda pointer: not isinstance(pointer, Address))
    elements = [it for it in map(_sized_target, pointers) if it and it.size > 1]
    elements.append(UNSIGNED_BY_SIZE[chunk])
    types = (Array(it.unqualified, size // it.size) for it in elements if size % it.size == 0)
    if not size or (type := next((it for it in types if pieces_of(it, MAX_PIECES)), None)) is None:
        return None

    def write(start: Expression) -> Expression:
        target = Place(replace(type, placed=aligns[0]), start)
        if name == "memset":
            return after([Fill(VOID, target, convert(passed[1], UCHAR))], start)
        source = Place(replace(type, placed=aligns[1]), passed[1])
        return after([Assign(target.type, target, source)], start)

    return bind(passed[0], write)


def _sized_target(pointer: Expression) -> CType | None:
    with suppress(CompileError):
        if isinstance(pointer.type, Pointer) and pointer.type.target.size:
            return pointer.type.target
    return None


def _known_align(pointer: Expression) -> int:
    """A cast promises nothing: people use `memcpy` because the address may be misaligned."""
    views = (pointer, pointer.operand) if isinstance(pointer, Retype) else (pointer,)
    targets = [*map(_sized_target, views)]
    return min((it.align for it in targets if it), default=1) if targets[-1] else 1


def gnu(scope: Scope, name: str, arguments: list[Expression], at: Token) -> Expression:
    """The builtin `__builtin_<name>`."""

    def takes(*counts: int) -> None:
        if len(arguments) not in counts:
            raise CompileError(
                f"__builtin_{name} takes {counts[0]} arguments, not {len(arguments)}"
            )

    match name:
        case "unreachable" | "assume":
            return nothing()
        case "prefetch":
            return after(arguments, nothing())
        case "trap":
            if (abort := _library_call(scope, "abort", at, [])) is None:
                raise CompileError("__builtin_trap calls abort, which is no function here")
            return abort
        case "inf" | "inff" | "huge_val" | "huge_valf":
            return constant(FLOAT if name in ("inff", "huge_valf") else DOUBLE, math.inf)
        case "expect" | "expect_with_probability":
            takes(2, 3)
            effects = [it for it in arguments[1:] if not isinstance(it, Constant)]
            return after(effects, convert(arguments[0], scope.model.long))
        case "assume_aligned":
            takes(2, 3)
            return convert(arguments[0], scope.model.pointer(VOID))
        case "constant_p":
            takes(1)
            return constant(INT, isinstance(arguments[0], Constant))
        case "complex":
            takes(2)
            element = _floating(arguments[0]).unqualified
            return Pair(Complex(element), *(convert(it, element) for it in arguments))
        case "isunordered":
            takes(2)
            return binary("|", *(_classify("isnan", it) for it in arguments))
        case "isless" | "islessequal" | "isgreater" | "isgreaterequal":
            takes(2)
            return _compare_quietly(name, *arguments)
        case "isnan" | "isinf" | "isfinite" | "isnormal" | "signbit":
            takes(1)
            return _classify(name, arguments[0])
        case "add_overflow" | "sub_overflow" | "mul_overflow":
            takes(3)
            return _overflow(name, *arguments)
        case _ if name.startswith("rotate"):
            takes(2)
            type = UNSIGNED_BY_SIZE[int(name.lstrip("rotaelfigh")) // 8]
            return _rotate("left" in name, *(convert(it, type) for it in arguments))
        case _ if name.startswith("bswap"):
            takes(1)
            type = UNSIGNED_BY_SIZE[int(name.removeprefix("bswap")) // 8]
            return bind(convert(arguments[0], type), _swap_bytes)
        case _:
            takes(1)
            type = (INT, scope.model.long, LLONG)[len(name) - len(name.rstrip("l"))]
            return convert(bind(convert(arguments[0], type), _COUNTS[name.rstrip("l")]), INT)


def _int(value: int) -> Constant:
    return constant(INT, value)


_COUNTS: dict[str, Callable[[Expression], Expression]] = {
    "clz": lambda x: compute(x.type, op.Ctlz, x),
    "ctz": lambda x: compute(x.type, op.Cttz, x),
    "popcount": lambda x: compute(x.type, op.Ctpop, x),
    "parity": lambda x: binary("&", _COUNTS["popcount"](x), _int(1)),
    "ffs": lambda x: choose(truth(x), binary("+", _COUNTS["ctz"](x), _int(1)), constant(x.type, 0)),
    "clrsb": lambda x: binary(
        "-", _COUNTS["clz"](binary("^", x, binary(">>", x, _int(x.type.kind.bits - 1)))), _int(1)
    ),
}


def _swap_bytes(value: Expression) -> Expression:
    bits = value.type.kind.bits

    def moved(shift: int) -> Expression:
        byte = convert(convert(binary(">>", value, _int(shift)), UCHAR), value.type)
        return binary("<<", byte, _int(bits - 8 - shift))

    return convert(
        reduce(lambda a, b: binary("|", a, b), map(moved, range(0, bits, 8))), value.type
    )


def _rotate(left: bool, value: Expression, count: Expression) -> Expression:
    first, second = ("<<", ">>") if left else (">>", "<<")
    mask = _int(value.type.kind.bits - 1)

    def rotate(value: Expression, count: Expression) -> Expression:
        ahead = binary(first, value, binary("&", count, mask))
        return binary("|", ahead, binary(second, value, binary("&", unary("-", count), mask)))

    return convert(bind(value, lambda x: bind(count, lambda n: rotate(x, n))), value.type)


def _floating(value: Expression) -> Floating:
    if not isinstance(value.type, Floating):
        raise CompileError(f"expected a floating-point number, not '{value.type}'")
    return value.type


def _classify(name: str, value: Expression) -> Expression:
    type = _floating(value)
    if type.bits == 16:
        value = convert(value, FLOAT)
    if name == "signbit":
        return binary(
            "<", compute(INT if value.type == FLOAT else LLONG, op.Bitcast, value), _int(0)
        )
    if name == "isnan":
        return bind(value, lambda x: binary("!=", x, x))
    size, infinity = compute(value.type, op.FAbs, value), constant(value.type, math.inf)
    if name == "isinf":
        return binary("==", size, infinity)
    if name == "isfinite":
        return _compare_quietly("isless", size, infinity)
    smallest = constant(value.type, 2.0 ** {"f16": -14, "f64": -1022}.get(str(type.kind), -126))

    def is_normal(size: Expression) -> Expression:
        is_finite = _compare_quietly("isless", size, infinity)
        return binary("&", is_finite, _compare_quietly("islessequal", smallest, size))

    return bind(size, is_normal)


def _compare_quietly(name: str, left: Expression, right: Expression) -> Expression:
    type = _floating(Expression(common_type(left.type, right.type)))
    operands = [convert(it, type) for it in ((left, right) if "less" in name else (right, left))]
    opcode = op.FLe if name.endswith("equal") else op.FLt
    return convert(math_functions.compare_quietly(opcode, *operands), INT)


def _fits(value: Expression, type: Integer) -> bool:
    if not isinstance(own := value.type, Integer):
        return False
    if isinstance(value, Constant):
        return type.holds(int(value.value))
    lowest = -(1 << own.bits - 1) if own.signed else 0
    return type.holds(lowest) and type.holds(lowest + (1 << own.bits) - 1)


def _overflow(name: str, left: Expression, right: Expression, result: Expression) -> Expression:
    type = result.type.target if isinstance(result.type, Pointer) else None
    if not (
        isinstance(type, Integer) and type != BOOL and _fits(left, type) and _fits(right, type)
    ):
        raise CompileError(f"__builtin_{name} is supported only for operands that fit its result")
    opcode = {"add": op.Add, "sub": op.Sub, "mul": op.Mul}[name[:3]]

    def overflows(a: Expression, b: Expression, wrapped: Expression) -> Expression:
        if opcode is op.Mul:
            high = compute(type, op.SMulHigh if type.signed else op.UMulHigh, a, b)
            sign = binary(">>", wrapped, _int(type.bits - 1)) if type.signed else _int(0)
            return binary("!=", high, sign)
        moved = binary("<" if opcode is op.Add else ">", wrapped, a)
        return binary("!=", moved, binary("<", b, _int(0))) if type.signed else moved

    def finish(a: Expression, b: Expression) -> Expression:
        stored = Assign(type, Place(type, result), compute(type, opcode, a, b))
        return bind(stored, lambda wrapped: truth(overflows(a, b, wrapped)))

    return bind(convert(left, type), lambda a: bind(convert(right, type), lambda b: finish(a, b)))
