"""exp, log, tanh, erf, sin and cos as straight code on scalars or vectors."""

from xdsl.ir import SSAValue

from vdialects.transforms.importing.lowering import Lowering

INLINE = ("cos", "erf", "exp", "log", "sin", "tanh")


def inline(ctx: Lowering, name: str, x: SSAValue) -> SSAValue:
    """Takes f32 or f64. No option changes how the new ops round."""
    from vdialects.transforms.importing.inline_math.functions import build

    first, result = len(ctx.b.created), build(ctx, name, x)
    ctx.exact.update(ctx.b.created[first:])
    return result
