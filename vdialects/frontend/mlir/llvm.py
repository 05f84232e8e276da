"""The few intrinsics of the `llvm` dialect that upstream's vector code uses."""

from xdsl.ir import Dialect

from vdialects.frontend.mlir.syntax import define

DIALECT = Dialect(
    "llvm",
    [
        define("llvm.intr.stepvector", ": $r"),
        define(
            "llvm.intr.matrix.transpose",
            "%x : $x into $r",
            inherent=dict.fromkeys(("rows", "columns")),
        ),
        define(
            "llvm.intr.matrix.multiply",
            "%x , %y : ( $x , $y ) -> $r",
            inherent=dict.fromkeys(("lhs_rows", "lhs_columns", "rhs_columns")),
        ),
    ],
)
