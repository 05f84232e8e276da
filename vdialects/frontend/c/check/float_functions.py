"""The built-ins that make, classify and compare floats of any type."""

from __future__ import annotations

import math
from collections.abc import Sequence

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.dialects.wide_kinds import FORMATS, MODES, nearest
from vdialects.frontend.c.check.formulas import Formula, Steps
from vdialects.frontend.c.check.math_functions import compare_quietly
from vdialects.frontend.c.check.operators import binary, unary
from vdialects.frontend.c.check.values import (
    bind,
    choose,
    common_type,
    compute,
    constant,
    convert,
    convert_implicitly,
    truth,
)
from vdialects.frontend.c.tree import Constant, Expression, Routine
from vdialects.frontend.c.types import FLOAT, INT, SIGNED_BY_SIZE, CType, DataModel, Floating


def floating(type: CType) -> Floating:
    if not isinstance(type, Floating):
        raise CompileError(f"expected a floating-point number, not '{type}'")
    return type


def of_named_type(
    model: DataModel, stem: str, suffix: str, arguments: Sequence[Expression]
) -> Expression:
    """One whose suffix names its type, such as `huge_vall` or `copysignf128`."""
    if (type := model.floats.get(suffix)) is None:
        raise CompileError(f"__builtin_{stem}{suffix} is not supported")
    if stem in ("inf", "huge_val", "nan"):
        return constant(type, math.nan if stem == "nan" else math.inf)
    if stem == "nans":
        return Constant(type, type.kind.encode(math.inf) | FORMATS[type.kind].quiet_bit >> 1)
    x = convert_implicitly(arguments[0], type)
    if stem == "powi":
        power = convert_implicitly(arguments[1], INT)
        return Routine(type, f"__powi{MODES[type.kind]}2", [x, power])
    if stem in ("fabs", "copysign"):
        signs = (convert_implicitly(it, type) for it in arguments[1:])
        return compute(type, op.FAbs if stem == "fabs" else op.CopySign, x, *signs)
    return of_any_type("isfinite" if stem == "finite" else stem, [x])


def of_any_type(name: str, arguments: Sequence[Expression]) -> Expression:
    if name == "fpclassify":
        return _classify(*arguments)
    if len(arguments) == 1:
        return bind(arguments[0], lambda x: _test(name, x))
    type = floating(common_type(*(it.type for it in arguments)))
    left, right = (convert(it, type) for it in arguments)
    return bind(left, lambda x: bind(right, lambda y: _compare(name, x, y)))


def _less(left: Expression, right: Expression, opcode: op.Opcode = op.FLt) -> Expression:
    return convert(compare_quietly(opcode, left, right), INT)


def _compare(name: str, x: Expression, y: Expression) -> Expression:
    if name == "isunordered":
        return binary("|", _test("isnan", x), _test("isnan", y))
    if name == "islessgreater":
        return binary("|", _less(x, y), _less(y, x))
    return _less(*((x, y) if "less" in name else (y, x)), op.FLe if "equal" in name else op.FLt)


def _test(name: str, x: Expression) -> Expression:
    own = floating(x.type)
    format, bits = FORMATS[own.kind], compute(SIGNED_BY_SIZE[own.size], op.Bitcast, x)
    if name == "signbit":
        return binary("<", bits, constant(INT, 0))
    if name == "issignaling":
        quiet = binary("&", bits, constant(bits.type, format.quiet_bit))
        return binary("&", _test("isnan", x), unary("!", quiet))
    x = convert(x, FLOAT) if own.bits == 16 else x
    if name == "isnan":
        return binary("!=", x, x)
    size, infinity = compute(x.type, op.FAbs, x), constant(x.type, math.inf)
    if name == "isinf_sign":
        return binary("-", binary("==", x, infinity), binary("==", x, constant(x.type, -math.inf)))
    if name == "isinf":
        return binary("==", size, infinity)
    if name == "isfinite":
        return _less(size, infinity)
    least = Constant(x.type, nearest(format.least_normal, x.type.kind))
    return bind(size, lambda it: binary("&", _less(it, infinity), _less(least, it, op.FLe)))


def _classify(*arguments: Expression) -> Expression:
    """Its first five arguments are its results for each class."""
    let = Steps()
    results = [let(Formula(convert_implicitly(it, INT))).expression for it in arguments[:5]]
    x = let(Formula(arguments[5])).expression
    tests = [_test(name, x) for name in ("isnan", "isinf", "isnormal")]
    result = results.pop()
    for test, given in reversed([*zip([*tests, x], results)]):
        result = choose(truth(test), given, result)
    return let.before(result)
