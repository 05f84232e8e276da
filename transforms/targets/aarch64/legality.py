"""What AArch64 has on scalars, and on the vectors of an extension that does not say otherwise."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.transforms.target.legality import Legality, on_bits, on_scalars, on_vectors


def add_common_rules(rules: Legality) -> None:
    rules(*o.FRAME_QUERIES, o.AddressOf, o.Alloca, o.DynamicAlloca).legal()
    rules(o.Const, o.Undef, o.Copy, o.StackSave, o.StackRestore).legal()
    rules(o.And, o.Or, o.Xor, o.Bitcast, o.AnyLane, o.Load, o.Store).legal()
    rules(o.Add, o.Sub, o.Mul, o.Shl).widen(8).legal()
    rules(o.LShr, o.AShr, o.Abs, o.Ctlz, o.Cttz).widen(32, on_scalars).widen(8).legal()
    rules(*o.INTEGER_COMPARISONS).widen(32, on_scalars).widen(8).legal()
    rules(o.SDiv, o.UDiv).widen(32).legal()
    rules(o.SRem, o.URem).widen(32).expand()
    rules(o.SMin, o.SMax, o.UMin, o.UMax).widen(32, on_scalars).widen(8).legal(on_vectors).expand()
    rules(o.SMulHigh, o.UMulHigh).legal(
        lambda op: op.kind.bits >= (8 if op.kind.is_vector else 64)
    ).expand()
    rules(o.Ctpop).widen(32, on_scalars).widen(8).legal(on_vectors).expand()
    rules(o.SAddSat, o.UAddSat, o.SSubSat, o.USubSat, o.SAbd, o.UAbd).legal(
        lambda op: op.kind.is_vector and not on_bits(op)
    )
    rules(o.Select, o.SExt, o.ZExt, o.Splat).legal()
    rules(o.Trunc).expand(lambda op: op.kind.is_mask).legal()

    rules(o.FAdd, o.FSub, o.FMul, o.FDiv, o.Fma, o.FNeg, o.FAbs, o.Sqrt, o.FExt, o.FNarrow).legal()
    rules(o.Rint, *o.ROUNDINGS).legal()
    rules(o.MinNum, o.MaxNum, o.Minimum, o.Maximum, *o.FLOAT_COMPARISONS).legal()
    rules(o.CopySign).expand()
    rules(o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI).widen(32).legal()
