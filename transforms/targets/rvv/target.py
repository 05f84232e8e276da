"""RV64GCV, in the LP64D convention."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xdsl.dialects.func import FuncOp

from vdialects.data_model import LINUX, CDialect
from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.isa.rv import RA, F, X, rv
from vdialects.dialects.isa.rvv import GROUPS, M1, V0, rvv
from vdialects.dialects.kinds import Kind, i64, scalable
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.machine.legalize.misaligned import is_misaligned
from vdialects.transforms.rewriting.editing import move_before, nested_ops
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.banks import RESULT, Banks
from vdialects.transforms.target.convention import Convention, VectorConvention
from vdialects.transforms.target.dots import COUNT
from vdialects.transforms.target.selector import Selection
from vdialects.transforms.target.syntax import Syntax
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.targets.platform_calls import LP64D
from vdialects.transforms.targets.rvv import (
    field_rules,
    fixed_point_rules,
    scalar_rules,
    shuffle_rules,
    vector_rules,
)
from vdialects.transforms.targets.rvv.assembly import ASSEMBLY
from vdialects.transforms.targets.rvv.configure import insert_vsetvli
from vdialects.transforms.targets.rvv.costs import SPACEMIT_X60
from vdialects.transforms.targets.rvv.frame import RiscvFrameCode
from vdialects.transforms.targets.rvv.legality import LANES, LEAST_VSCALE, LEGALITY
from vdialects.transforms.targets.rvv.rounding import set_rounding_modes
from vdialects.transforms.targets.rvv.sifive_p670 import SIFIVE_P670
from vdialects.transforms.vectorize.folding.tail_forms import BY_LENGTH

_SAVED = X.named("s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11")
_SAVED_FLOATS = F.numbered((8, 9), range(18, 28))


def _vector_arguments(kind: Kind) -> Sequence[Register]:
    groups = [each for each in _register_class(kind, "vector").registers if 8 <= each.number < 24]
    return [V0] * kind.is_mask + groups


_VECTOR_CONVENTION = VectorConvention(
    registers=_vector_arguments,
    carriers=lambda element, size: [i64] * (size // 8) if size <= 16 else (),
    preserved=tuple(
        each
        for cls in GROUPS.values()
        for each in cls.registers
        if 0 < each.number < 8 or each.number >= 24
    ),
    # Clang keeps them only in a function that is declared `riscv_vector_cc`.
    others_preserve=False,
    directive=".variant_cc",
)

# t5 and t6 serve the frame code and `vsetvli`, and s0 is the frame pointer. Registers that have
# compressed encodings come first, and the group of the mask register v0 last.
_CONVENTION = Convention(
    allocatable={
        X: (*X.named("a5 a4 a3 a2 a1 a0 a6 a7 t0 t1 t2 t3 t4"), *_SAVED, RA),
        F: (*F.numbered(range(15, 9, -1), (16, 17), range(8), range(28, 32)), *_SAVED_FLOATS),
        **{
            cls: tuple(sorted(cls.registers, key=lambda each: (each.number < 8, each.number == 0)))
            for cls in GROUPS.values()
        },
    },
    preserved=(*_SAVED, *_SAVED_FLOATS),
    integer_arguments=X.numbered(range(10, 18)),
    float_arguments=F.numbered(range(10, 18)),
    integer_result=X["a0"],
    float_result=F["fa0"],
    word=i64,
    callee_registers=X.named("t1"),
    calls=LP64D,
    vectors=_VECTOR_CONVENTION,
    tuple_starts=(8, 16, 24),
    floats_fall_back_to_integers=True,
    promises_extension=True,
    always_signed_bits=32,
)


def _usual_bank(kind: Kind) -> str:
    return "vector" if kind.is_vector else "fpr" if kind.is_float else "gpr"


def _bank_choices(op: Primitive) -> Mapping[int, Sequence[str]]:
    """A reduction takes and gives its scalar in lane 0 of a vector register."""
    if op.opcode is o.Store and producer(op.operands[0], *o.COMBINERS):
        is_whole = "bits" not in op.properties and op.kind.bits >= 8 and not is_misaligned(op)
        return {0: (_usual_bank(op.kind), "vector")} if is_whole else {}
    return {0: ("vector",), RESULT: ("vector",)} if op.opcode in o.COMBINERS else {}


def _register_class(kind: Kind, bank: str) -> RegisterClass:
    if bank == "vector":
        return GROUPS.get(kind.minimum_bits // 64, M1)
    return F if bank == "fpr" else X


def _copy_vectors_early(function: FuncOp) -> None:
    """The scheduler has filled a wait with scalar instructions, which a copy need not wait for."""
    for op in list(nested_ops(function)):
        if isinstance(op, MachineOp) and op.row is rvv.vmv_whole:
            while isinstance(above := op.prev_op, MachineOp) and _is_arithmetic(above):
                move_before(op, above)


def _is_arithmetic(op: MachineOp) -> bool:
    return op.row.table is rv and op.effect is o.Effect.NONE


def _late_pass(function: FuncOp) -> None:
    _copy_vectors_early(function)
    insert_vsetvli(function)
    set_rounding_modes(function)


RVV = Target(
    name="rvv",
    c_dialect=CDialect(
        64,
        False,
        ("__riscv", "__riscv_xlen=64", "__riscv_flen=64", "__riscv_float_abi_double", *LINUX),
        triples=("riscv64-linux-gnu", "riscv64-unknown-linux-gnu"),
        vscale_bits=64,
        calls=LP64D,
        own_memory_constraints=("A",),
    ),
    vectors=Vectors(
        tuple(map(scalable, LANES)),
        64,
        512,
        BY_LENGTH,
        dots=(COUNT,),
        record_sizes=(2, 3, 4),
        least_vscale=LEAST_VSCALE,
        longest_vscale=1024,
        protection_granule=o.PAGE_BYTES,
        loads_first_faulting=True,
    ),
    has_indexed_address=lambda op, scale, has_offset: False,
    legality=LEGALITY,
    banks=Banks(_usual_bank, _bank_choices, _register_class),
    convention=_CONVENTION,
    selection=Selection(
        Rules(
            field_rules.RULES,
            fixed_point_rules.RULES,
            shuffle_rules.RULES,
            vector_rules.RULES,
            scalar_rules.RULES,
        ),
        scalar_rules.branch,
        {**scalar_rules.IMPLIED, **vector_rules.IMPLIED},
    ),
    core=SPACEMIT_X60,
    other_cores=(SIFIVE_P670,),
    assembly=ASSEMBLY,
    frame_code=RiscvFrameCode,
    late_pass=_late_pass,
    syntax=Syntax(
        (".option arch, rv64gcv", ".option pic"),
        function_alignment=2,
    ),
)
