"""Armv8.4-A with SVE, in the AAPCS64 convention."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from vdialects.data_model import LINUX, CDialect
from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import FLAGS, LR, NZCV, V, X
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.isa.sve import P, Z
from vdialects.dialects.kinds import Kind, f64, i64, kind_of, scalable
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.banks import RESULT, Banks
from vdialects.transforms.target.convention import Convention, VectorConvention
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.syntax import BranchProtection, Syntax
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.vectors import COUNT, DotShape, Vectors
from vdialects.transforms.targets.platform_calls import AAPCS64
from vdialects.transforms.targets.sve import field_rules, scalar_rules, shuffle_rules, vector_rules
from vdialects.transforms.targets.sve.assembly import ASSEMBLY
from vdialects.transforms.targets.sve.costs import NEOVERSE_V1
from vdialects.transforms.targets.sve.frame import A64FrameCode
from vdialects.transforms.targets.sve.late import late_pass
from vdialects.transforms.targets.sve.legality import LEGALITY
from vdialects.transforms.targets.sve.neoverse_v2 import NEOVERSE_V2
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

# x16 and x17 serve the frame code, x18 belongs to the platform, and x29 is the frame pointer.
_CONVENTION = Convention(
    allocatable={
        X: (*X.numbered(range(8, 16), range(7, -1, -1), range(19, 29)), LR),
        V: V.numbered(range(8), range(16, 32), range(8, 16)),
        Z: Z.numbered(range(8), range(16, 32), range(8, 16)),
        # Most instructions take only p0 to p7, so the other masks leave those free.
        P: P.numbered(range(8, 16), range(8)),
        FLAGS: (NZCV,),
    },
    preserved=(*X.numbered(range(28, 18, -1)), *V.numbered(range(15, 7, -1))),
    integer_arguments=X.numbered(range(8)),
    float_arguments=V.numbered(range(8)),
    integer_result=X["x0"],
    float_result=V["v0"],
    word=i64,
    callee_registers=X.named("x9"),
    calls=AAPCS64,
    vectors=_VECTOR_CONVENTION,
    tuple_starts=(16, 20, 24, 28),
)

_CLASSES: dict[str, RegisterClass] = {"gpr": X, "fpr": V, "vector": Z, "predicate": P}
_EITHER = ("gpr", "fpr")


def _usual_bank(kind: Kind) -> str:
    if kind.is_vector:
        return "predicate" if kind.is_mask else "vector"
    return "fpr" if kind.is_float else "gpr"


def _bank_choices(op: Primitive) -> Mapping[int, Sequence[str]]:
    """Integers can stay in float registers on their way to and from vectors."""
    kind, opcode = op.kind, op.opcode
    if opcode in o.COMBINERS or opcode is o.Extract:
        return {RESULT: ("fpr",)}
    if opcode is o.SlideIn:
        return {1: ("fpr",)}
    if opcode in (o.Load, o.Store) and kind.is_integer and not kind.is_vector:
        whole = kind.bits >= 32 and "bits" not in op.properties
        return {RESULT if op.results else 0: _EITHER} if whole else {}
    if opcode is o.Splat and kind.is_integer and not kind.is_mask:
        return {0: _EITHER} if constant_of(op.inputs[0]) is None else {}
    if opcode in (o.SIToFP, o.UIToFP) and not kind.is_vector:
        return {0: _EITHER} if kind_of(op.inputs[0]).bits == kind.bits else {}
    return {}


def _has_indexed_address(op: Primitive, scale: int, has_offset: bool) -> bool:
    return op.opcode in (o.Load, o.Store) and scale == op.memory_bytes and not has_offset


_MACROS = """
    __aarch64__ __AARCH64EL__ __ARM_64BIT_STATE __ARM_ARCH=8 __ARM_ARCH_ISA_A64 __ARM_FP=14
    __ARM_ARCH_PROFILE='A' __ARM_PCS_AAPCS64 __ARM_FP16_FORMAT_IEEE __ARM_SIZEOF_WCHAR_T=4
    __ARM_SIZEOF_MINIMAL_ENUM=__vdc_enum_bytes__ __FP_FAST_FMA __FP_FAST_FMAF
    __GCC_ASM_FLAG_OUTPUTS__
"""

SVE = Target(
    name="sve",
    c_dialect=CDialect(
        64,
        False,
        (*_MACROS.split(), *LINUX),
        signed_wchar=False,
        unnamed_fields_align=True,
        vector_alignment=16,
        unaligned_access=True,
        computes_in_f16=True,
        triples=("aarch64-linux-gnu", "aarch64-none-linux-gnu", "aarch64-unknown-linux-gnu"),
        calls=AAPCS64,
        own_memory_constraints=("Q",),
    ),
    vectors=Vectors(
        tuple(map(scalable, (2, 4, 8, 16))),
        128,
        128,
        BY_MASK,
        dots=(COUNT, DotShape(8, 32, 4), DotShape(16, 64, 4)),
        nests_masks=True,
        record_sizes=(2, 3, 4),
        protection_granule=16,  # What one memory tag covers.
        loads_first_faulting=True,
        loads_non_faulting=True,
    ),
    has_indexed_address=_has_indexed_address,
    legality=LEGALITY,
    banks=Banks(_usual_bank, _bank_choices, lambda kind, bank: _CLASSES[bank]),
    convention=_CONVENTION,
    selection=Selection(
        Rules(field_rules.RULES, shuffle_rules.RULES, vector_rules.RULES, scalar_rules.RULES),
        scalar_rules.branch,
        {**scalar_rules.IMPLIED, **vector_rules.IMPLIED},
    ),
    core=NEOVERSE_V1,
    other_cores=(NEOVERSE_V2,),
    assembly=ASSEMBLY,
    frame_code=A64FrameCode,
    late_pass=late_pass,
    syntax=Syntax(
        (".arch armv8.4-a+sve",),
        function_alignment=4,
        # The features are BTI and GCS. Processors that lack them take `bti` for `nop`.
        protection=BranchProtection("bti c", "bti j", note_type=0xC0000000, features=0b101),
        is_reserved=re.compile(
            r"(([xwbhsdqvzp]|zt|vgx)\d+(\..*)?|w?sp|[xw]zr|fp|lr|ffr|vg|nzcv|fp[cms]r)$",
            re.IGNORECASE,
        ).match,
    ),
)
