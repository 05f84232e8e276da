"""AAPCS64: the registers of calls, the types of C, and the assembler's syntax."""

from __future__ import annotations

import re

from vdialects.data_model import LINUX, CDialect
from vdialects.dialects.isa.a64 import FLAGS, LR, NZCV, V, X
from vdialects.dialects.kinds import i64
from vdialects.transforms.target.convention import Convention
from vdialects.transforms.target.syntax import BranchProtection, Syntax
from vdialects.transforms.targets.platform_calls import AAPCS64

# x16 and x17 serve the frame code, x18 belongs to the platform, and x29 is the frame pointer.
CONVENTION = Convention(
    allocatable={
        X: (*X.numbered(range(8, 16), range(7, -1, -1), range(19, 29)), LR),
        V: V.numbered(range(8), range(16, 32), range(8, 16)),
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
    tuple_starts=(16, 20, 24, 28),
)

_MACROS = """
    __aarch64__ __AARCH64EL__ __ARM_64BIT_STATE __ARM_ARCH=8 __ARM_ARCH_ISA_A64 __ARM_FP=14
    __ARM_ARCH_PROFILE='A' __ARM_PCS_AAPCS64 __ARM_FP16_FORMAT_IEEE __ARM_SIZEOF_WCHAR_T=4
    __ARM_SIZEOF_MINIMAL_ENUM=__vdc_enum_bytes__ __FP_FAST_FMA __FP_FAST_FMAF
    __GCC_ASM_FLAG_OUTPUTS__
"""

C_DIALECT = CDialect(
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
)

SYNTAX = Syntax(
    (".arch armv8-a",),
    function_alignment=4,
    # The features are BTI and GCS. Processors that lack them take `bti` for `nop`.
    protection=BranchProtection("bti c", "bti j", note_type=0xC0000000, features=0b101),
    is_reserved=re.compile(
        r"(([xwbhsdqvzp]|zt|vgx)\d+(\..*)?|w?sp|[xw]zr|fp|lr|ffr|vg|nzcv|fp[cms]r)$",
        re.IGNORECASE,
    ).match,
)
