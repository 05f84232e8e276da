"""The `vd-pool-constants` pass."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import CompileError
from vdialects.dialects.data import GlobalOp, SymbolOp
from vdialects.dialects.functions import definitions
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import Symbol
from vdialects.transforms.passes import TargetPass
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class PoolConstants(TargetPass):
    """Gives each constant that instructions read from memory one read-only global.

    Until then the field `literal` holds its bytes in hex, so that it can be moved, merged and made
    again like any other constant. Afterwards it names the global.
    """

    name = "vd-pool-constants"

    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        taken = {
            op.sym_name.data for op in module.ops if isinstance(op, FuncOp | GlobalOp | SymbolOp)
        }
        names = (name for n in count() if (name := f"vd.constant.{n}") not in taken)
        pool: dict[str, Symbol] = {}
        for op in (op for function in definitions(module) for op in nested_ops(function)):
            if not isinstance(op, MachineOp) or not isinstance(text := op.field("literal"), str):
                continue
            if text not in pool:
                pool[text] = Symbol(next(names))
                module.body.block.add_op(_constant(pool[text].name, text, op))
            op.set_field("literal", pool[text])


def literal(numbers: Iterable[int], bits: int, size: int = 0) -> str:
    """An entry of the constant pool, padded to `size` bytes."""
    data = b"".join((number % (1 << bits)).to_bytes(bits // 8, "little") for number in numbers)
    return data.ljust(size, b"\0").hex()


def _constant(name: str, text: str, user: MachineOp) -> GlobalOp:
    if not re.fullmatch(r"([0-9a-f]{2})+", text):
        raise CompileError("a literal is pairs of hex digits", user)
    data = bytes.fromhex(text)
    return GlobalOp(name, len(data), 1 << (len(data) - 1).bit_length(), data, constant=True)
