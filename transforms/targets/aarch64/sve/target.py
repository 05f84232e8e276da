"""Armv8.4-A with SVE, in the AAPCS64 convention."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from vdialects.dialects.isa.a64 import V, X
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.isa.sve import P, Z, sve
from vdialects.dialects.kinds import Kind, f64, scalable
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.banks import Banks
from vdialects.transforms.target.convention import VectorConvention
from vdialects.transforms.target.dots import COUNT
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.targets.aarch64 import scalar_rules
from vdialects.transforms.targets.aarch64.abi import C_DIALECT, CONVENTION, SYNTAX
from vdialects.transforms.targets.aarch64.assembly import assembly_for
from vdialects.transforms.targets.aarch64.banks import bank_choices, usual_bank
from vdialects.transforms.targets.aarch64.sve import (
    count_rules,
    field_rules,
    shuffle_rules,
    vector_rules,
)
from vdialects.transforms.targets.aarch64.sve.costs import NEOVERSE_V1
from vdialects.transforms.targets.aarch64.sve.dots import DOTS
from vdialects.transforms.targets.aarch64.sve.frame import SveFrameCode
from vdialects.transforms.targets.aarch64.sve.late import late_pass
from vdialects.transforms.targets.aarch64.sve.legality import LEGALITY
from vdialects.transforms.targets.aarch64.sve.neon_loops import NEON
from vdialects.transforms.targets.aarch64.sve.neoverse_v2 import NEOVERSE_V2
from vdialects.transforms.vectorize.folding.tail_forms import BY_MASK


def _carriers(element: Kind, size: int) -> Sequence[Kind]:
    """The vectors of Advanced SIMD are the low 8 or 16 bytes of a register."""
    return {8: [f64], 16: [element.with_lanes(scalable(128 // element.bits))]}.get(size, ())


_VECTOR_CONVENTION = VectorConvention(
    registers=lambda kind: P.numbered(range(4)) if kind.is_mask else Z.numbered(range(8)),
    carriers=_carriers,
    result_address=X["x8"],
    preserved=(*Z.numbered(range(8, 24)), *P.numbered(range(4, 16))),
    directive=".variant_pcs",
)

_CONVENTION = replace(
    CONVENTION,
    allocatable={
        **CONVENTION.allocatable,
        Z: Z.numbered(range(8), range(16, 32), range(8, 16)),
        # Most instructions take only p0 to p7, so the other masks leave those free.
        P: P.numbered(range(8, 16), range(8)),
    },
    vectors=_VECTOR_CONVENTION,
)

_CLASSES: dict[str, RegisterClass] = {"gpr": X, "fpr": V, "vector": Z, "predicate": P}


SVE = Target(
    name="sve",
    c_dialect=C_DIALECT,
    vectors=Vectors(
        tuple(map(scalable, (2, 4, 8, 16))),
        128,
        128,
        BY_MASK,
        dots=(COUNT, *DOTS),
        nests_masks=True,
        record_sizes=(2, 3, 4),
        protection_granule=16,  # What one memory tag covers.
        loads_first_faulting=True,
        loads_non_faulting=True,
        spreads_loads=True,
        gathers_pairs=True,
    ),
    has_indexed_address=scalar_rules.has_indexed_address,
    legality=LEGALITY,
    banks=Banks(usual_bank, bank_choices, lambda kind, bank: _CLASSES[bank]),
    convention=_CONVENTION,
    selection=Selection(
        Rules(
            field_rules.RULES,
            shuffle_rules.RULES,
            vector_rules.RULES,
            count_rules.RULES,
            scalar_rules.RULES,
        ),
        scalar_rules.branch,
        {**scalar_rules.IMPLIED, **vector_rules.IMPLIED},
        conditions=Rules(count_rules.CONDITIONS, scalar_rules.CONDITIONS),
    ),
    core=NEOVERSE_V1,
    other_cores=(NEOVERSE_V2,),
    other_unit=NEON,
    assembly=assembly_for(sve.asm, Z, P),
    frame_code=SveFrameCode,
    late_pass=late_pass,
    syntax=replace(SYNTAX, header=(".arch armv8.4-a+sve",)),
)
