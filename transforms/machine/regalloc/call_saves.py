"""Keeps a value in a register that calls overwrite, by loading it again after each of them."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.machine.regalloc.bundles import Bundle, Bundles
from vdialects.transforms.rewriting.editing import copy_to


def save_around_calls(bundle: Bundle, bundles: Bundles, slot: gmir.SlotType) -> None:
    """The load's result has no users: the value is back where they already look for it."""
    stored: dict[SSAValue, SSAValue] = {}
    for call, value in bundles.calls_across(bundle):
        if bundle.register in bundles.convention.kept_by(call):
            continue
        maker, frequency = value.owner, bundles.frequency
        if isinstance(maker, Operation) and frequency[block_of(maker)] <= frequency[block_of(call)]:
            stored[value] = kept = stored.get(value) or copy_to(Builder.after(maker), value, slot)
        else:
            kept = copy_to(Builder.before(call), value, slot)
        copy_to(Builder.after(call), kept, value.type)
