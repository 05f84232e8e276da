"""The one op of `bufferization` that outlives the freeing of buffers."""

from xdsl.ir import Dialect

from vdialects.frontend.mlir.syntax import define

DIALECT = Dialect("bufferization", [define("bufferization.clone", "%m : $m to $r", pure=False)])
