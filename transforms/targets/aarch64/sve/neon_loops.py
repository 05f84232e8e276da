"""The loops for which Neon may be faster than SVE, and is worth the time to find out."""

from __future__ import annotations

from dataclasses import replace

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import producer
from vdialects.transforms.analysis.accesses import is_invariant, loop_around
from vdialects.transforms.analysis.nest import is_plain, known_trips
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.rewriting.editing import primitives_in
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.target import OtherUnit, Target


def _has_short_rows(loop: vloop.LoopBase, target: Target) -> bool:
    """They leave half of a long register idle, where Neon has twice as many pipes."""
    trips = known_trips(loop)
    if not trips or not isinstance(loop_around(loop), vloop.ForOp):
        return False
    return 0 < trips * max((op.kind.bits for op in primitives_in(loop, o.Load)), default=0) <= 128


def _has_widening_products(loop: vloop.LoopBase, target: Target) -> bool:
    """Several, or of words for a sum. Without SVE2, each factor must first be extended."""

    def is_narrow(value: SSAValue) -> bool:
        extension = producer(value, o.SExt, o.ZExt)
        return extension is not None and producer(extension.inputs[0], o.Load) is not None

    def widens(factors: tuple[SSAValue, ...]) -> bool:
        moving = [each for each in factors if not is_invariant(each, loop)]
        return bool(moving) and all(map(is_narrow, moving))

    products = [op for op in primitives_in(loop, o.Mul) if is_plain(loop) and widens(op.inputs)]
    if loop.carried:
        return any(not fits(factor, 16, signed=True) for op in products for factor in op.inputs)
    return len(products) > 1


def _is_as_wide(loop: vloop.LoopBase, target: Target) -> bool:
    """Neon then has the same pipes, more of which take its instructions, and accesses in pairs."""
    return target.core.vscale == 1


_WITH_SVE2 = (_is_as_wide, _has_short_rows)
NEON = OtherUnit("neon", ("dotprod", "fp16"), (*_WITH_SVE2, _has_widening_products))


def with_widening_products(target: Target) -> Target:
    unit = target.other_unit
    return replace(target, other_unit=unit and unit._replace(suits=_WITH_SVE2))


def _without_dot_products(target: Target) -> Target:
    unit = target.other_unit
    return replace(target, other_unit=unit and unit._replace(features=("fp16",)))


NO_DOTPROD = Feature(".arch_extension nodotprod", (), Rules(), adjust=_without_dot_products)
