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
    """Whether the stack pointer moves inside the body."""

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
