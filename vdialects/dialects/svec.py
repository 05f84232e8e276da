"""Computations on scalable and fixed vectors, under predicates."""

from typing import TYPE_CHECKING

from xdsl.ir import Dialect

from vdialects.dialects.op_classes import define_primitives

if TYPE_CHECKING:
    from vdialects.dialects.stubs.svec import *  # noqa: F403  # pyright: ignore[reportMissingModuleSource]

PRIMITIVES = define_primitives("svec", globals())

SVec = Dialect("svec", [*PRIMITIVES.values()])
