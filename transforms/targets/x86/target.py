"""x86-64-v3 and x86-64-v4, in the System V convention."""

from __future__ import annotations

from collections.abc import Sequence

from vdialects.data_model import LINUX, CDialect
from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import F, K, Y, Z
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.isa.x64 import FLAGS, RAX, RFLAGS, R
from vdialects.dialects.kinds import Kind, fixed, i64
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.convention import Convention, VectorConvention
from vdialects.transforms.target.dots import COUNT
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.syntax import BranchProtection, Syntax
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.targets.platform_calls import SYSTEM_V
from vdialects.transforms.targets.x86 import banks, x87
from vdialects.transforms.targets.x86.assembly import ASSEMBLY
from vdialects.transforms.targets.x86.costs import (
    ICE_LAKE,
    SAPPHIRE_RAPIDS,
    SKYLAKE_SERVER,
    ZEN_3,
    ZEN_4,
    without_512_bits,
)
from vdialects.transforms.targets.x86.dots import DOTS
from vdialects.transforms.targets.x86.folding import fold_load
from vdialects.transforms.targets.x86.frame import X86FrameCode
from vdialects.transforms.targets.x86.late import late_pass
from vdialects.transforms.targets.x86.legalize.legality import make_legality
from vdialects.transforms.targets.x86.select import (
    conditions,
    constant_rules,
    field_rules,
    fixed_point_rules,
    float_rules,
    lane_rules,
    mask_lanes,
    mask_registers,
    scalar_rules,
    shuffle_rules,
    vector_rules,
)
from vdialects.transforms.targets.x86.views import IMPLIED
from vdialects.transforms.vectorize.folding.tail_forms import BY_COUNT

_PRESERVED = R.named("rbx rbp r12 r13 r14 r15")
# The features are IBT and SHSTK.
_CET = BranchProtection("endbr64", "endbr64", note_type=0xC0000002, features=0b11)
_MACROS = ("__x86_64__", "__x86_64", "__amd64__", "__amd64", "__GCC_ASM_FLAG_OUTPUTS__", *LINUX)


def _vector_convention(cls: RegisterClass) -> VectorConvention:
    def carriers(element: Kind, size: int) -> Sequence[Kind]:
        return [element.with_lanes(fixed(size // element.element_bytes))] * (size <= cls.size)

    return VectorConvention(
        registers=lambda kind: () if kind.is_mask else cls.numbered(range(8)),
        carriers=carriers,
        copies_wide=True,
        most_alignment=1024,
    )


def _convention(avx512: bool) -> Convention:
    """k0 comes last, since it cannot be a write mask."""
    vectors = {Z: tuple(Z.registers), K: K.numbered(range(1, 8), [0])} if avx512 else {}
    return Convention(
        allocatable={
            R: (*R.named("rax rcx rdx rsi rdi r8 r9 r10 r11"), *_PRESERVED),
            F: tuple(F.registers),
            FLAGS: (RFLAGS,),
            **(vectors or {Y: tuple(Y.registers)}),
        },
        preserved=_PRESERVED,
        integer_arguments=R.named("rdi rsi rdx rcx r8 r9"),
        float_arguments=F.numbered(range(8)),
        integer_result=RAX,
        float_result=F["xmm0"],
        word=i64,
        callee_registers=R.named("r11"),
        calls=SYSTEM_V,
        integer_results=R.named("rax rdx"),
        vectors=_vector_convention(Z if avx512 else Y),
        counts_variadic_floats=RAX,
    )


_INTEL = (SKYLAKE_SERVER, ICE_LAKE, SAPPHIRE_RAPIDS)


def _has_indexed_address(op: Primitive, scale: int, has_offset: bool) -> bool:
    return op.opcode in (o.Load, o.Store) and scale in (1, 2, 4, 8)


def _target(name: str, bits: int) -> Target:
    avx512 = bits == 512
    rules = Rules(
        constant_rules.RULES,
        fixed_point_rules.RULES,
        shuffle_rules.RULES,
        field_rules.RULES,
        float_rules.RULES,
        (mask_registers if avx512 else mask_lanes).RULES,
        vector_rules.RULES,
        lane_rules.RULES,
        scalar_rules.RULES,
    )
    lanes = tuple(fixed(count) for count in (2, 4, 8, 16, 32, 64) if 8 * count <= bits)
    return Target(
        name=name,
        c_dialect=CDialect(
            64,
            True,
            _MACROS,
            unaligned_access=True,
            long_double_digits=64,
            array_alignment=16,
            triples=("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
            unprototyped_as_variadic=True,
            calls=SYSTEM_V._replace(widest_vector=bits // 8),
        ),
        vectors=Vectors(
            lanes,
            bits,
            bits,
            BY_COUNT,
            dots=(COUNT, *DOTS),
            record_sizes=(2, 3, 4),
            prefers_whole=True,
            masks_are_cheap=avx512,
            least_vscale=bits // 128,
            fewest_computed_bits=128,
            protection_granule=o.PAGE_BYTES,
            spreads_loads=True,
            gathers_pairs=True,
        ),
        has_indexed_address=_has_indexed_address,
        legality=make_legality(avx512),
        banks=banks.IN_MASK_REGISTERS if avx512 else banks.IN_LANES,
        convention=_convention(avx512),
        selection=Selection(rules, conditions.branch, IMPLIED, fold_load=fold_load),
        core=SKYLAKE_SERVER if avx512 else ZEN_3,
        other_cores=(ZEN_4, *(_INTEL[1:] if avx512 else map(without_512_bits, _INTEL))),
        assembly=ASSEMBLY,
        frame_code=X86FrameCode,
        late_pass=late_pass,
        syntax=Syntax(
            (".code64", ".arch .ibt"),
            function_alignment=4,
            fetch_window=6,
            protection=_CET,
            routines=x87.ROUTINES,
        ),
    )


AVX512, AVX2 = _target("avx512", 512), _target("avx2", 256)
