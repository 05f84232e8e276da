"""Starts each large variable at a cache line, for targets whose vectors are as long as one."""

from __future__ import annotations

from xdsl.dialects.builtin import IntegerAttr, ModuleOp, i64
from xdsl.dialects.func import FuncOp

from vdialects.dialects import opcodes as o
from vdialects.dialects.functions import Form, form_of
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.dialects.vloop import GlobalOp
from vdialects.transforms.target.timing import LINE_BYTES

_LARGE = 16 * LINE_BYTES


def align_large_arrays(module: ModuleOp) -> None:
    for op in module.ops:
        if isinstance(op, GlobalOp):
            # Padding in a named section would break a table that the linker puts together.
            is_ours = op.linkage.data in ("private", "public") and not op.section
            if is_ours and _gains(op.size.value.data, op.align.value.data):
                op.align = IntegerAttr(LINE_BYTES, i64)
        elif isinstance(op, FuncOp) and op.body.blocks and form_of(op) is Form.STRUCTURED:
            for local in (each for each in ops_of(op.body.block) if isinstance(each, Primitive)):
                if local.opcode is o.Alloca and _gains(local.number("size"), local.number("align")):
                    local.properties["align"] = int_attr(LINE_BYTES)


def _gains(size: int, alignment: int) -> bool:
    return size >= _LARGE and alignment < LINE_BYTES
