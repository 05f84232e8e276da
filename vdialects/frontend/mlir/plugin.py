"""Lets `xdsl-opt` read what upstream's tools print: `xdsl-opt kernel.mlir -f vd-mlir`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.frontend import Frontend

from vdialects.frontend.mlir.reader import read_mlir


@dataclass(frozen=True)
class MLIRFrontend(Frontend):
    """Parses with a context of its own, because a plugin cannot redefine the ops of `ctx`."""

    name = "vd-mlir"

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        return read_mlir(input.read(), input_name)
