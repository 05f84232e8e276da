"""The `math` dialect."""

from xdsl.ir import Dialect

from vdialects.frontend.mlir.arith import FAST_MATH
from vdialects.frontend.mlir.syntax import condition_of, define

_UNARY = """absf absi acos acosh asin asinh atan atanh cbrt ceil cos cosh ctlz ctpop cttz erf erfc
    exp exp2 expm1 floor log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"""
_ROWS = {
    _UNARY: ("%x fastmath=fastmath : $x", "x"),
    "atan2 copysign ipowi powf": ("%x , %x fastmath=fastmath : $x", "x"),
    "fma": ("%x , %x , %x fastmath=fastmath : $x", "x"),
    "fpowi": ("%x , %n fastmath=fastmath : $x , $n", "x"),
    "clampf": ("%x to [ %x , %x ] fastmath=fastmath : $x", "x"),
    "sincos": ("%x fastmath=fastmath : $x", "xx"),
    "isnan isinf isfinite isnormal": ("%x fastmath=fastmath : $x", "k"),
}

DIALECT = Dialect(
    "math",
    [
        define(f"math.{name}", *row, readers=FAST_MATH, derived={"k": condition_of("x")})
        for names, row in _ROWS.items()
        for name in names.split()
    ],
)
