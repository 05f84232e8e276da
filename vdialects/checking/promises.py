"""The loops whose source says that their iterations are independent."""

from __future__ import annotations

from collections.abc import Collection

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation

from vdialects import compiling
from vdialects.calling.signatures import Imported
from vdialects.diagnostics import Location, location_of
from vdialects.transforms.rewriting.editing import nested_ops

_INDEPENDENT, _SAFE_LANES = "vd.independent", "vd.safe_lanes"


def has_promise(op: Operation) -> bool:
    return _INDEPENDENT in op.attributes or _SAFE_LANES in op.attributes


def safe_lanes(loop: Operation) -> int | None:
    """How many iterations in a row are said to be independent, if not all."""
    lanes = loop.attributes.get(_SAFE_LANES)
    return lanes.value.data if isinstance(lanes, IntegerAttr) else None


def without_promises(imported: Imported, places: Collection[Location | None]) -> Imported:
    """The same source, but the loops at these places promise nothing."""
    module = compiling.copy_module(imported.file.module)
    for op in nested_ops(module):
        if has_promise(op) and location_of(op) in places:
            op.attributes.pop(_INDEPENDENT, None)
            op.attributes.pop(_SAFE_LANES, None)
    return Imported(imported.file._replace(module=module), imported.name, imported.options)
