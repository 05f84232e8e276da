"""The Cortex-M55, in the hard-float AAPCS convention."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vdialects.data_model import CDialect
from vdialects.dialects.isa.mve import P0, P
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.isa.t32 import APSR, FLAGS, LR, D, Q, R, S
from vdialects.dialects.kinds import Kind, f64, fixed, i32
from vdialects.transforms.hardware_loops.building import by_hardware
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.banks import Banks
from vdialects.transforms.target.convention import Convention, VectorConvention
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.syntax import Syntax
from vdialects.transforms.target.target import HardwareLoops, Target
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.targets.mve import (
    dsp_rules,
    field_rules,
    fixed_point_rules,
    scalar_rules,
    vector_rules,
)
from vdialects.transforms.targets.mve.assembly import ASSEMBLY
from vdialects.transforms.targets.mve.attributes import build_attributes
from vdialects.transforms.targets.mve.cortex_m85 import CORTEX_M85
from vdialects.transforms.targets.mve.costs import CORTEX_M55
from vdialects.transforms.targets.mve.denormals import FLUSH_GUARD
from vdialects.transforms.targets.mve.dots import DOTS
from vdialects.transforms.targets.mve.folding import fold_load
from vdialects.transforms.targets.mve.frame import T32FrameCode
from vdialects.transforms.targets.mve.late import last_pass, late_pass
from vdialects.transforms.targets.mve.legality import LEGALITY
from vdialects.transforms.targets.mve.peeling import start_later
from vdialects.transforms.targets.platform_calls import AAPCS32


def _carriers(element: Kind, size: int) -> Sequence[Kind]:
    lane = i32 if element.bits == 64 else element
    return [f64] if size == 8 else [lane.with_lanes(fixed(128 // lane.bits))] * (size // 16)


_VECTOR_CONVENTION = VectorConvention(
    registers=lambda kind: () if kind.is_mask else Q.numbered(range(4)),
    carriers=_carriers,
    most_alignment=8,
    mask_bits=16,
)

# r12 serves the frame code and the last pass. The link register is best left to loop counters.
_CONVENTION = Convention(
    allocatable={
        R: (*R.numbered(range(12)), LR),
        S: tuple(S.registers),
        D: tuple(D.registers),
        Q: tuple(Q.registers),
        P: (P0,),
        FLAGS: (APSR,),
    },
    preserved=(
        *R.numbered(range(4, 12)),
        *S.numbered(range(16, 32)),
        *D.numbered(range(8, 16)),
        *Q.numbered(range(4, 8)),
    ),
    integer_arguments=R.numbered(range(4)),
    float_arguments=S.numbered(range(16)),
    double_arguments=D.numbered(range(8)),
    integer_result=R["r0"],
    float_result=S["s0"],
    word=i32,
    has_thread_pointer=False,
    callee_registers=(*R.numbered(range(4)), LR),
    calls=AAPCS32,
    vectors=_VECTOR_CONVENTION,
    stack_alignment=8,
    tuple_starts=(0, 16),
    promises_extension=True,
    variadic_without_floats=True,
)


def _usual_bank(kind: Kind) -> str:
    if kind.is_vector:
        return "predicate" if kind.is_mask else "vector"
    return "fpr" if kind.is_float else "gpr"


def _register_class(kind: Kind, bank: str) -> RegisterClass:
    return {"gpr": R, "fpr": D if kind.bits == 64 else S, "vector": Q, "predicate": P}[bank]


_MACROS = """
    __arm__ __thumb__ __thumb2__ __ARM_EABI__ __ARM_ARCH=8 __ARM_ARCH_PROFILE='M'
    __ARM_ARCH_8_1M_MAIN__ __ARM_ARCH_ISA_THUMB=2 __ARM_FP=14 __ARM_PCS_VFP __ARM_FEATURE_SAT
    __ARM_FEATURE_CLZ __arm __ARMEL__ __THUMBEL__ __ARM_32BIT_STATE __ARM_PCS __VFP_FP__
    __ARM_FP16_FORMAT_IEEE __ARM_SIZEOF_WCHAR_T=4 __ARM_SIZEOF_MINIMAL_ENUM=__vdc_enum_bytes__
"""

MVE = Target(
    name="mve",
    c_dialect=CDialect(
        32,
        False,
        (*_MACROS.split(),),
        signed_wchar=False,
        unnamed_fields_align=True,
        long_double_digits=53,
        vector_alignment=8,
        computes_in_f16=True,
        triples=("arm-none-eabi",),
        calls=AAPCS32,
        own_memory_constraints=("Q", "Uv", "Uq", "Uy"),
    ),
    vectors=Vectors(
        tuple(map(fixed, (4, 8, 16))),
        128,
        128,
        by_hardware(32),
        flushes_denormals=True,
        ignores_rounding_mode=True,
        record_sizes=(2, 4),
        permutes=False,
        dots=DOTS,
    ),
    has_indexed_address=lambda op, scale, has_offset: False,
    legality=LEGALITY,
    banks=Banks(_usual_bank, lambda op: {}, _register_class),
    convention=_CONVENTION,
    selection=Selection(
        Rules(
            field_rules.RULES,
            fixed_point_rules.RULES,
            vector_rules.RULES,
            vector_rules.PAIR_RULES,
            dsp_rules.RULES,
            scalar_rules.RULES,
        ),
        scalar_rules.branch,
        {**scalar_rules.IMPLIED, **vector_rules.IMPLIED},
        fold_load=fold_load,
    ),
    core=CORTEX_M55,
    other_cores=(CORTEX_M85,),
    assembly=ASSEMBLY,
    frame_code=T32FrameCode,
    late_pass=late_pass,
    last_pass=last_pass,
    flush_guard=FLUSH_GUARD,
    hardware_loops=HardwareLoops(
        counter_bits=32, saved_cycles=2, setup_cycles=3, start_later=start_later
    ),
    syntax=Syntax(
        (
            ".syntax unified",
            # GNU as 2.40 does not know the Cortex-M55 by name.
            ".arch armv8.1-m.main",
            ".fpu fpv5-d16",
            ".arch_extension mve.fp",
            ".thumb",
            ".cfi_sections .debug_frame",
        ),
        function_alignment=2,
        notes_stack=False,
        attributes=build_attributes,
        function_start=(".fnstart",),
        function_end=(".cantunwind", ".fnend"),
        is_reserved=re.compile(
            r"([rsdqpcav]\d+|sp|lr|pc|ip|fp|sl|sb|zr|vpr|apsr.*|fp(scr|sid|exc).*)$", re.IGNORECASE
        ).match,
    ),
)
