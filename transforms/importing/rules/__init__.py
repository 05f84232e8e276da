"""How each upstream op is lowered. The rules of a dialect load when one of its ops is met."""

from collections.abc import Sequence

from xdsl.ir import Attribute, Region

from vdialects.transforms.importing.lowering import Lowering, Value


def lower_blocks(
    ctx: Lowering, region: Region, arguments: Sequence[Value], gives: Sequence[Attribute]
) -> list[Value]:
    """Loads the rules of `cf`, which few inputs need."""
    from vdialects.transforms.importing.rules import from_cf

    return from_cf.lower_blocks(ctx, region, arguments, gives)
