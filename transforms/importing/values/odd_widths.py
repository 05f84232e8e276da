"""Integers such as `i4` and `i24`. The bits above them in their holders are arbitrary.

So an op that reads those bits gets its operands extended first.
"""

from __future__ import annotations

from dataclasses import replace

from xdsl.dialects.builtin import IntegerType, Signedness
from xdsl.ir import Attribute, Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.upstream_types import element_type_of, odd_width_of
from vdialects.transforms.importing.values.properties import enumerator
from vdialects.transforms.importing.values.rows import Rows


def _names(**by_dialect: str) -> frozenset[str]:
    return frozenset(f"{d}.{name}" for d, names in by_dialect.items() for name in names.split())


_READ_LOW_BITS = _names(
    arith="addi subi muli andi ori xori select trunci bitcast",
    vector="""bitcast broadcast deinterleave extract extract_strided_slice from_elements insert
        insert_strided_slice interleave mask shape_cast shuffle to_elements transpose""",
)
_READ_UNSIGNED = _names(
    arith="ceildivui divui extui index_castui remui shli shrui uitofp", math="ctpop"
)
_READ_SIGNED = _names(vector="reduction multi_reduction scan")
"""Even where the type is unsigned. Sign extension keeps both orders."""
_UNSUPPORTED = _names(
    arith="addui_extended mulsi_extended mului_extended", math="ctlz cttz", affine="parallel"
)
_LINALG = _names(linalg="generic map reduce transpose broadcast")


def has_odd_width(op: Operation) -> bool:
    return any(map(odd_width_of, (*op.operand_types, *op.result_types)))


def is_unsigned(type: Attribute) -> bool:
    element = element_type_of(type)
    return isinstance(element, IntegerType) and element.signedness.data is Signedness.UNSIGNED


def reads_as_signed(op: Operation, operand: SSAValue) -> bool | None:
    """None if the bits above the operand do not matter."""
    if op.name in _READ_LOW_BITS:
        return None
    if op.name in _READ_UNSIGNED or op.get_attr_or_prop("unsignedCmp") is not None:
        return False
    return op.name in _READ_SIGNED or not is_unsigned(operand.type)


def require_support(op: Operation) -> None:
    if not _is_supported(op):
        raise CompileError(f"this {op.name} is supported on 1, 8, 16, 32 and 64 bits only")


def _is_supported(op: Operation) -> bool:
    kind, around = enumerator(op, "kind") or "add", op.parent_op()
    if op.name in ("vector.contract", "vector.outerproduct"):
        return kind == "add"
    if op.name == "vector.reduction" and around and around.name == "vector.mask":
        # With no active lane, the result would be the holder's identity.
        return len(op.operands) == 2 or kind not in ("minsi", "maxsi")
    return op.name in _LINALG if op.dialect_name() == "linalg" else op.name not in _UNSUPPORTED


def extended(b: Builder, value: SSAValue, width: int, *, signed: bool) -> SSAValue:
    spare = kind_of(value).bits - width
    return b(o.AShr(o.Shl(value, spare), spare) if signed else o.And(value, (1 << width) - 1))


def extended_rows(b: Builder, rows: Rows, width: int, *, signed: bool) -> Rows:
    return replace(rows, row=lambda at, axis: extended(b, rows.row(at, axis), width, signed=signed))
