"""Which loads an x86 instruction can do itself."""

from __future__ import annotations

from typing import Any

from vdialects.dialects.isa.avx import Z, avx
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.isa.x64 import x64
from vdialects.transforms.targets.x86.views import VIEW_BITS

_BYTES = {"b": 1, "w": 2, "l": 4, "d": 4, "q": 8, "ss": 4, "sd": 8}
_ELEMENT_BYTES = {"d": 4, "q": 8, "ps": 4, "pd": 8}
_PLACE = ("base", "index", "scale", "offset", "literal", "object")
_BROADCASTS = (avx.vpbroadcast_m, avx.vpbroadcast_in_m, avx.vpbroadcast_lit)


def _view_bytes(op: MachineOp) -> int:
    return VIEW_BITS[str(op.field("source") or op.field("w"))] // 8


def _bytes_loaded(load: MachineOp) -> int:
    """How many bytes of its result are those in memory."""
    if load.row in (x64.mov_m, x64.movz_m, x64.movs_m):
        return _BYTES[str(load.field("source") or load.field("r"))]
    if load.row is avx.vmov_in_m:
        return _BYTES[str(load.field("e"))]
    if load.row in (avx.vmov_m, avx.vmov_lit) and "k" not in load.properties:
        return _BYTES.get(str(load.field("t"))) or _view_bytes(load)
    return 0


def _bytes_read(user: MachineOp) -> int:
    """At most, by its form with a memory operand."""
    if "reads one element" in user.row.traits:
        return _BYTES[str(user.field("e"))]
    if "reads one float" in user.row.traits:
        return 4
    if user.row in (x64.movz, x64.movs):
        return _BYTES[str(user.field("source"))]
    if size := _BYTES.get(str(user.field("r") or user.field("t"))):
        return size
    return _view_bytes(user)


def _broadcast(load: MachineOp, user: MachineOp) -> str | None:
    """The decoration with which `user` reads for all lanes what `load` spreads over them."""
    size = _ELEMENT_BYTES.get(str(user.field("e") or user.field("el") or user.field("t")))
    if load.row not in _BROADCASTS or "broadcasts" not in user.row.traits:
        return None
    if class_of(load.results[0]) is not Z or size != _BYTES[str(load.field("e"))] or not size:
        return None
    return f"1to{_view_bytes(user) // size}"


def _with_load_last(user: MachineOp, slot: str) -> tuple[Instruction, dict[str, Any]] | None:
    """The same computation with what is in `slot` in the slot `b`."""
    row, named = user.row, dict[str, Any](user.named)
    if slot == "b":
        return row, named
    is_tied = slot == "a" and row.commutes is not None and "keep" not in named
    if is_tied and row.commutes:
        row = row.table[row.commutes[0]]
    elif not ((slot == "a" and "commutative" in row.traits) or (slot == "c" and row.commutes)):
        return None
    return row, named | {slot: named["b"], "b": named[slot]}


def fold_load(load: MachineOp, user: MachineOp, slot: str) -> MachineOp | None:
    if "b" not in user.named or (found := _with_load_last(user, slot)) is None:
        return None
    row, named = found
    twin = row.table.rows.get(f"{row.name}_{'lit' if 'literal' in load.properties else 'm'}")
    if twin is None or row.slots["b"].classes[0].file == "k":
        return None
    if spread := _broadcast(load, user):
        named["broadcast"] = spread
    elif _bytes_loaded(load) < _bytes_read(user):
        return None
    del named["b"]
    named |= {name: value for name, value in load.named.items() if name in _PLACE}
    return MachineOp.make(twin, named, user.result_types)
