"""Armv8-A, in the AAPCS64 convention."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from vdialects.dialects.isa.a64 import V, X
from vdialects.dialects.isa.neon import Q, neon
from vdialects.dialects.kinds import Kind, f64, fixed
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.convention import VectorConvention
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.targets.aarch64 import scalar_rules
from vdialects.transforms.targets.aarch64.abi import C_DIALECT, CONVENTION, SYNTAX
from vdialects.transforms.targets.aarch64.assembly import assembly_for
from vdialects.transforms.targets.aarch64.neon import (
    fixed_point_rules,
    mask_rules,
    resizing_rules,
    shuffle_rules,
    vector_rules,
    views,
)
from vdialects.transforms.targets.aarch64.neon.banks import BANKS
from vdialects.transforms.targets.aarch64.neon.branches import branch
from vdialects.transforms.targets.aarch64.neon.costs import NEOVERSE_N1
from vdialects.transforms.targets.aarch64.neon.dots import DOTS
from vdialects.transforms.targets.aarch64.neon.frame import NeonFrameCode
from vdialects.transforms.targets.aarch64.neon.late import late_pass
from vdialects.transforms.targets.aarch64.neon.legality import LEGALITY
from vdialects.transforms.targets.aarch64.neon.wide_cores import with_simd
from vdialects.transforms.targets.aarch64.sve.costs import NEOVERSE_V1
from vdialects.transforms.targets.aarch64.sve.neoverse_v2 import NEOVERSE_V2
from vdialects.transforms.vectorize.folding.tail_forms import BY_COUNT


def _carriers(element: Kind, size: int) -> Sequence[Kind]:
    lanes = size // element.element_bytes
    return [element.with_lanes(fixed(lanes)) if lanes > 1 else f64] * (size <= 16)


def _has_indexed_address(op: Primitive, scale: int, has_offset: bool) -> bool:
    """Vectors go by pointers, so that neighbours can pair."""
    return not op.kind.is_vector and scalar_rules.has_indexed_address(op, scale, has_offset)


NEON = Target(
    name="neon",
    c_dialect=replace(C_DIALECT, computes_in_f16=False),
    vectors=Vectors(
        tuple(map(fixed, (2, 4, 8, 16))),
        128,
        128,
        BY_COUNT,
        dots=DOTS,
        record_sizes=(2, 3, 4),
        prefers_whole=True,
        masks_are_cheap=False,
        masked_lane_cycles=4,
        fewest_computed_bits=64,
        protection_granule=16,  # What one memory tag covers.
        spreads_loads=True,
        gathers_pairs=True,
        resizes_halves=True,
    ),
    has_indexed_address=_has_indexed_address,
    legality=LEGALITY,
    banks=BANKS,
    convention=replace(
        CONVENTION,
        allocatable={
            **CONVENTION.allocatable,
            Q: Q.numbered(each.number for each in CONVENTION.allocatable[V]),
        },
        vectors=VectorConvention(
            registers=lambda kind: () if kind.is_mask else Q.numbered(range(8)),
            carriers=_carriers,
            result_address=X["x8"],
        ),
    ),
    selection=Selection(
        Rules(
            shuffle_rules.CONSTANTS,
            fixed_point_rules.RULES,
            resizing_rules.RULES,
            shuffle_rules.RULES,
            mask_rules.RULES,
            vector_rules.RULES,
            scalar_rules.RULES,
        ),
        branch,
        {**scalar_rules.IMPLIED, **views.IMPLIED},
        conditions=Rules(mask_rules.CONDITIONS, scalar_rules.CONDITIONS),
    ),
    core=NEOVERSE_N1,
    other_cores=tuple(replace(with_simd(it), vscale=1) for it in (NEOVERSE_V1, NEOVERSE_V2)),
    assembly=assembly_for(neon.asm, Q),
    frame_code=NeonFrameCode,
    late_pass=late_pass,
    syntax=SYNTAX,
)
