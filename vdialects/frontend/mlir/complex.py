"""The `complex` dialect."""

from xdsl.dialects.builtin import i1
from xdsl.ir import Dialect

from vdialects.frontend.mlir.arith import FAST_MATH
from vdialects.frontend.mlir.syntax import define, element_of

_UNARY = "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh"
_ROWS = {
    _UNARY: ("%z fastmath=fastmath : $z", "z"),
    "abs angle im re": ("%z fastmath=fastmath : $z", "x"),
    "add atan2 div mul pow sub": ("%z , %z fastmath=fastmath : $z", "z"),
    "powi": ("%z , %n fastmath=fastmath : $z , $n", "z"),
    "eq neq": ("%z , %z : $z", "k"),
    "create": ("%y , %y : $r", "r"),
    "constant": ("value=attribute : $r", "r"),
    "bitcast": ("%z : $z to $r", "r"),
}
_DERIVED = {"x": element_of("z"), "y": element_of("r"), "k": lambda _: i1}

DIALECT = Dialect(
    "complex",
    [
        define(f"complex.{name}", *row, readers=FAST_MATH, derived=_DERIVED)
        for names, row in _ROWS.items()
        for name in names.split()
    ],
)
