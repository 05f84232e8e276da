"""How a mask shows in the operands of an MVE instruction."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.primitive import producer


def predicates(mask: SSAValue | None) -> dict[str, Any]:
    """A lane count stays apart from the rest of a mask, since a loop may get it for free."""
    if mask is None:
        return {}
    if counted := producer(mask, o.LaneMask):
        return {"tail": counted.inputs[1]}
    both = producer(mask, o.And)
    for first, second in (both.inputs, both.inputs[::-1]) if both else ():
        if counted := producer(first, o.LaneMask):
            return {"tail": counted.inputs[1], "pg": second}
    return {"pg": mask}
