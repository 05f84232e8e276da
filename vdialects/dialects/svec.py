"""Computations on scalable and fixed vectors, under predicates."""

from xdsl.ir import Dialect

from vdialects.dialects.opcodes import OPCODES
from vdialects.dialects.primitive import define_primitives

PRIMITIVES = define_primitives("svec", (op for op in OPCODES if op.scope in ("vector", "both")))

SVec = Dialect("svec", [*PRIMITIVES.values()])
