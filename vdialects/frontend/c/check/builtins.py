"""The library functions and GNU builtins that become ops instead of calls."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c import library
from vdialects.frontend.c.check import (
    bit_functions,
    complex_numbers,
    float_functions,
    math_functions,
    overflow,
    shuffles,
)
from vdialects.frontend.c.check.library_functions import library_function
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    after,
    bind,
    compute,
    constant,
    convert,
    nothing,
    place_of,
    rvalue,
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
    MAX_PIECES,
    UCHAR,
    UNSIGNED_BY_SIZE,
    VOID,
    Array,
    Complex,
    CType,
    Pointer,
    align_at,
    pieces_of,
)

_ON_INTEGERS = ("abs", "labs", "llabs")
_ON_FLOATS = {
    name + suffix for name in ("creal", "cimag", "conj", "nan") for suffix in ("", "f", "l")
}


def has_opcode(name: str) -> bool:
    return name in math_functions.OPCODES or name in _ON_INTEGERS or name in _ON_FLOATS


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
        case "expect" | "expect_with_probability":
            takes(2, 3)
            effects = [it for it in arguments[1:] if not isinstance(it, Constant)]
            return after(effects, convert(arguments[0], scope.model.long))
        case "assume_aligned":
            takes(2, 3)
            return convert(arguments[0], scope.model.pointer(VOID))
        case "unpredictable":
            takes(1)
            return convert(arguments[0], scope.model.long)
        case "complex":
            takes(2)
            element = float_functions.floating(arguments[0].type).unqualified
            return Pair(Complex(element), *(convert(it, element) for it in arguments))
        case "shuffle":
            takes(2, 3)
            return shuffles.shuffle(*arguments)
        case "shufflevector":
            takes(max(len(arguments), 3))
            return shuffles.shuffle_vector(scope, arguments, at)
        case _ if name in library.OVERFLOW_BUILTINS:
            takes(library.OVERFLOW_BUILTINS[name])
            return overflow.inline(scope.model, name, arguments)
        case _ if name in library.BIT_BUILTINS:
            takes(library.BIT_BUILTINS[name], *[2] * (name in ("clzg", "ctzg")))
            return bit_functions.inline(scope.model, name, arguments)
        case _ if name in library.FLOAT_BUILTINS:
            takes(library.FLOAT_BUILTINS[name])
            return float_functions.of_any_type(name, arguments)
        case _:
            stem, suffix, arity = library.TYPED_FLOAT_BUILTINS[name]
            takes(arity)
            return float_functions.of_named_type(scope.model, stem, suffix, arguments)
