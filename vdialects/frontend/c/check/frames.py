"""The built-in functions that reach into the frame of the function that calls them."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check import expressions, operators, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node
from vdialects.frontend.c.tree import Compute, Expression
from vdialects.frontend.c.types import VOID

_ADDRESSES = {"frame_address": op.FrameAddress, "return_address": op.ReturnAddress}


def builtin(scope: Scope, name: str, nodes: list[Node]) -> Expression:
    pointer, count = scope.model.pointer(VOID), 2 if name == "alloca_with_align" else 1
    if len(nodes) != count:
        raise CompileError(f"this function takes {count} arguments, not {len(nodes)}")
    if name == "extract_return_addr":
        return expressions.converted(scope, nodes[0], pointer)
    if scope.function is None:
        raise CompileError(f"__builtin_{name} belongs in a function")
    if "always_inline" not in scope.function.function.attributes:
        scope.function.function.attributes.add("noinline")  # It keeps a frame of its own.
    if name in _ADDRESSES:
        if expressions.integer_constant(scope, nodes[0]):
            raise CompileError(f"__builtin_{name} is supported only for the level 0")
        return Compute(pointer, _ADDRESSES[name], [])
    bits = expressions.integer_constant(scope, nodes[1]) if count == 2 else 8
    if bits < 8 or bits.bit_count() != 1 or bits >> 31:
        raise CompileError("this alignment is in bits, and must be a power of two from 8 to 2^30")
    outer: Scope | None = scope
    while outer is not None and outer.function:
        outer.holds_alloca, outer = True, outer.parent
    size = expressions.converted(scope, nodes[0], scope.model.size_t)
    return stack_block(scope, size, bits // 8)


def stack_block(scope: Scope, size: Expression, align: int) -> Expression:
    """The address of new bytes on the stack."""
    pointer, size_t = scope.model.pointer(VOID), scope.model.size_t
    if align <= 8:
        return Compute(pointer, op.DynamicAlloca, [size])
    slack = values.constant(size_t, align - 1)

    def aligned(block: Expression) -> Expression:
        distance = operators.unary("-", values.convert(block, size_t))
        return values.compute(pointer, op.PtrAdd, block, operators.binary("&", distance, slack))

    larger = operators.binary("+", values.convert(size, size_t), slack)
    return values.bind(Compute(pointer, op.DynamicAlloca, [larger]), aligned)
