"""What xDSL's own passes ask of our ops."""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, Any

from xdsl.dialects.builtin import FloatAttr, IntegerAttr
from xdsl.ir import Attribute, Operation
from xdsl.traits import (
    ConditionallySpeculatable,
    EffectInstance,
    HasCanonicalizationPatternsTrait,
    HasFolder,
    MemoryEffect,
    MemoryEffectKind,
)

from vdialects.dialects.kinds import kind_of_type
from vdialects.dialects.opcodes import Alloca, Effect

if TYPE_CHECKING:
    from xdsl.pattern_rewriter import RewritePattern


class StatedEffects(MemoryEffect, ConditionallySpeculatable):
    """The op's own `effect`, which follows its flags, in xDSL's terms."""

    @classmethod
    def get_effects(cls, op: Any) -> Set[EffectInstance] | None:
        effect = op.effect
        if effect is Effect.UNKNOWN or cls.is_bound_to_registers(op):
            return None
        if getattr(op, "opcode", None) is Alloca:
            return {EffectInstance(MemoryEffectKind.ALLOC, op.result)}
        if effect is Effect.WRITES:
            return {EffectInstance(MemoryEffectKind.WRITE)}
        # A call may change the rounding mode, which selected code no longer tells from traps.
        follows_mode = "dynamic" in getattr(op, "flags", ()) or "traps" in op.attributes
        reads = effect is Effect.READS or follows_mode
        return {EffectInstance(MemoryEffectKind.READ)} if reads else set()

    @classmethod
    def is_speculatable(cls, op: Any) -> bool:
        return op.effect is Effect.NONE and not cls.is_bound_to_registers(op)

    @classmethod
    def is_bound_to_registers(cls, op: Operation) -> bool:
        return not all(map(kind_of_type, (*op.operand_types, *op.result_types)))


class Canonicalizes(HasCanonicalizationPatternsTrait):
    @classmethod
    def get_canonicalization_patterns(cls) -> tuple[RewritePattern, ...]:
        # The patterns are made of these ops, so they cannot be loaded before them.
        from vdialects.transforms.canonicalize import Canonicalize

        return (Canonicalize(),)


class FoldsToItsValue(HasFolder):
    """Lets the folders of other dialects see our constants."""

    @classmethod
    def fold(cls, op: Any) -> Sequence[Attribute] | None:
        if op.low_level or op.kind.is_pointer:
            return None
        return [(FloatAttr if op.kind.is_float else IntegerAttr)(op.value, op.result.type)]
