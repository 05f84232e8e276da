"""What a function needs on the stack, kept in the IR from selection until frame layout."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.builtin import IntegerAttr, i64
from xdsl.dialects.func import FuncOp

_ATTRIBUTES = {
    "locals": "vd.local_bytes",
    "scalable": "vd.scalable_bytes",
    "outgoing": "vd.outgoing_bytes",
    "grows": "vd.stack_grows",
    "saved_words": "vd.saved_words",
    "saved_floats": "vd.saved_floats",
    "save_area": "vd.save_area",
}


def aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@dataclass
class FrameNeeds:
    locals: int = 0
    scalable: int = 0
    """More locals, of this many times vscale bytes."""
    outgoing: int = 0
    """Bytes of arguments that calls pass on the stack."""
    grows: int = False
    """Whether the stack pointer moves inside the body, or the frame pointer is asked for."""
    saved_words: int = 0
    saved_floats: int = 0
    """How many of the last argument registers the prologue saves for `va_arg`."""
    save_area: int = 0
    """Their place among the locals, unless they lie right below the incoming arguments."""

    def add_local(self, size: int, alignment: int) -> int:
        """Gives its offset."""
        offset = aligned(self.locals, alignment)
        self.locals = offset + size
        return offset

    def add_scalable(self, size: int, alignment: int) -> int:
        offset = aligned(self.scalable, alignment)
        self.scalable = offset + size
        return offset

    def record(self, function: FuncOp) -> None:
        for field, name in _ATTRIBUTES.items():
            if value := getattr(self, field):
                function.attributes[name] = IntegerAttr(int(value), i64)

    @staticmethod
    def of(function: FuncOp) -> FrameNeeds:
        found = {field: function.attributes.get(name) for field, name in _ATTRIBUTES.items()}
        return FrameNeeds(
            **{f: v.value.data for f, v in found.items() if isinstance(v, IntegerAttr)}
        )
