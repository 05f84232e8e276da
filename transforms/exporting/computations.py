"""Opcodes that do not touch memory, as `arith`, `math` and `vector` ops."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.exporting.writer import Writer, listed, type_of

# fmt: off
_ALIKE = {
    o.Add: "arith.addi", o.Sub: "arith.subi", o.Mul: "arith.muli", o.PtrAdd: "arith.addi",
    o.SDiv: "arith.divsi", o.UDiv: "arith.divui", o.SRem: "arith.remsi", o.URem: "arith.remui",
    o.And: "arith.andi", o.Or: "arith.ori", o.Xor: "arith.xori",
    o.Shl: "arith.shli", o.LShr: "arith.shrui", o.AShr: "arith.shrsi",
    o.SMin: "arith.minsi", o.SMax: "arith.maxsi", o.UMin: "arith.minui", o.UMax: "arith.maxui",
    o.Abs: "math.absi", o.Ctlz: "math.ctlz", o.Cttz: "math.cttz", o.Ctpop: "math.ctpop",
    o.FAdd: "arith.addf", o.FSub: "arith.subf", o.FMul: "arith.mulf", o.FDiv: "arith.divf",
    o.FNeg: "arith.negf", o.MinNum: "arith.minnumf", o.MaxNum: "arith.maxnumf",
    o.Minimum: "arith.minimumf", o.Maximum: "arith.maximumf",
    o.Fma: "math.fma", o.FAbs: "math.absf", o.Sqrt: "math.sqrt", o.CopySign: "math.copysign",
    o.Floor: "math.floor", o.Ceil: "math.ceil", o.FTrunc: "math.trunc", o.Round: "math.round",
    o.RoundEven: "math.roundeven",
    **{opcode: f"arith.cmpi {opcode.name}," for opcode in o.INTEGER_COMPARISONS},
    **{opcode: f"arith.cmpf o{opcode.name[1:]}," for opcode in o.FLOAT_COMPARISONS},
}
_CASTS = {
    o.SExt: "arith.extsi", o.ZExt: "arith.extui", o.Trunc: "arith.trunci", o.FExt: "arith.extf",
    o.FNarrow: "arith.truncf", o.SIToFP: "arith.sitofp", o.UIToFP: "arith.uitofp",
    o.FPToSI: "arith.fptosi", o.FPToUI: "arith.fptoui", o.Bitcast: "arith.bitcast",
    o.Splat: "vector.broadcast", o.Reinterpret: "vector.bitcast",
}
_KINDS = {
    o.Add: "add", o.And: "and", o.Or: "or", o.Xor: "xor", o.FAdd: "add",
    o.SMin: "minsi", o.SMax: "maxsi", o.UMin: "minui", o.UMax: "maxui",
    o.MinNum: "minnumf", o.MaxNum: "maxnumf", o.Minimum: "minimumf", o.Maximum: "maximumf",
}
# fmt: on
_HARMLESS_FLAGS = frozenset({"reassoc", "contract", "nsz", "arcp", "afn"})
"""The others make poison of a value that is computed ahead of its condition."""


def write_computation(w: Writer, op: Primitive) -> str:
    """Gives the name of the result."""
    opcode, kind, inputs = op.opcode, op.kind, [w[value] for value in op.inputs]
    result, source = type_of(kind), type_of(op.inputs[0]) if inputs else ""
    kept = sorted(op.flags & _HARMLESS_FLAGS)
    flags = f" fastmath<{','.join(kept)}>" if kept else ""

    def named(text: str) -> str:
        return w.pure(text, op.result)

    if opcode in (o.Const, o.Splat) and (pattern := constant_of(op.result)) is not None:
        return named(f"arith.constant {_literal(pattern, kind)}")
    if "strict" in op.flags:
        raise CompileError("vd-mlir cannot print an op that keeps to the float environment", op)
    if opcode is o.Rint:
        return named(f"llvm.intr.rint({inputs[0]}) : ({source}) -> {result}")
    if opcode in _ALIKE:
        return named(f"{_ALIKE[opcode]} {listed(inputs)}{flags} : {source}")
    if opcode in _CASTS:
        if source == result:
            return inputs[0]
        cast = named(f"{_CASTS[opcode]} {inputs[0]} : {source} to {result}")
        # Out of range they make poison.
        return named(f"llvm.freeze {cast} : {result}") if opcode in (o.FPToSI, o.FPToUI) else cast
    if opcode in o.COMBINERS:
        how, vector = _KINDS[o.COMBINERS[opcode]], type_of(op.inputs[1])
        return named(
            f"vector.reduction <{how}>, {listed(inputs[::-1])}{flags} : {vector} into {result}"
        )
    match opcode:
        case o.Select:
            types = f"{source}, {result}" if kind.is_vector else result
            return named(f"arith.select {listed(inputs)} : {types}")
        case o.VScale:
            return named(f"arith.index_castui {w.pure('vector.vscale')} : index to {result}")
        case o.Step:
            indices = f"vector<{kind.lanes}xindex>"
            steps = w.pure(f"vector.step : {indices}")
            return named(f"arith.index_castui {steps} : {indices} to {result}")
        case o.LaneMask:
            return named(f"vector.create_mask {w.as_index(op.inputs[1])} : {result}")
        case o.Extract:
            lane = constant_of(op.inputs[1])
            is_static = lane in range(kind_of(op.inputs[0]).vector_lanes.minimum)
            position = lane if is_static else w.as_index(op.inputs[1])
            return named(f"vector.extract {inputs[0]}[{position}] : {result} from {source}")
        case _:
            return _write_shuffle(w, op)


def _literal(pattern: int, kind: Kind) -> str:
    number = kind.decode(pattern)
    if kind.element is i1:
        text = "true" if pattern else "false"
    elif not kind.is_float:
        text = str(number)
    else:
        # Upstream wants a point in each float.
        text = re.sub(r"^(-?\d+)e", r"\1.0e", repr(number))
        text = text if math.isfinite(number) else f"0x{kind.unsigned(pattern):X}"
    if kind.is_vector:
        return f"dense<{text}> : {type_of(kind)}"
    return text if kind is i1 else f"{text} : {type_of(kind)}"


def _write_shuffle(w: Writer, op: Primitive) -> str:
    kind, inputs, own = op.kind, [w[value] for value in op.inputs], type_of(op.kind)
    if not kind.is_vector:
        raise CompileError(f"upstream has no op for {op.name}", op)
    lanes, source = kind.vector_lanes, kind_of(op.inputs[0]) if inputs else kind
    double, count = kind.with_lanes(lanes.times(2)), lanes.minimum
    match op.opcode:
        case o.SplitLow | o.SplitHigh:
            return _half(w, inputs[0], kind, op.opcode is o.SplitHigh)
        case o.Concat:
            return _joined(w, inputs, source)
        case o.ZipLow | o.ZipHigh:
            zipped = w.pure(f"vector.interleave {listed(inputs)} : {own} -> {type_of(double)}")
            return _half(w, zipped, kind, op.opcode is o.ZipHigh)
        case o.UnzipEven | o.UnzipOdd:
            whole, both = _joined(w, inputs, kind), [w.fresh(), w.fresh()]
            w.line(f"vector.deinterleave {whole} : {type_of(double)} -> {own}", both)
            return both[op.opcode is o.UnzipOdd]
        case o.Reverse if lanes.scalable:
            return _intrinsic(w, "vector.reverse", [(inputs[0], own)], own)
        case o.Reverse:
            return _shuffled(w, inputs * 2, kind, range(count)[::-1])
        case o.SlideIn:
            first = w.pure(f"vector.broadcast {inputs[1]} : {type_of(kind.element)} to {own}")
            if not lanes.scalable:
                return _shuffled(w, [first, inputs[0]], kind, range(count - 1, 2 * count - 1))
            arguments = [(first, own), (inputs[0], own), (w.constant(1, "i32"), "i32")]
            return _intrinsic(w, "vector.splice.right", arguments, own)
        case o.Compress:
            rest = w.pure(f"ub.poison : {own}")
            arguments = zip((*inputs, rest), (own, type_of(kind.condition), own))
            return _intrinsic(w, "experimental.vector.compress", arguments, own)
        case _:
            raise CompileError(f"upstream has no op for {op.name}", op)


def _shuffled(w: Writer, sources: Sequence[str], kind: Kind, picks: Iterable[int]) -> str:
    return w.pure(f"vector.shuffle {listed(sources)} {[*picks]} : {listed([type_of(kind)] * 2)}")


def _half(w: Writer, whole: str, half: Kind, is_high: bool) -> str:
    lanes = half.vector_lanes
    double, first = half.with_lanes(lanes.times(2)), lanes.minimum * is_high
    if not lanes.scalable:
        return _shuffled(w, [whole] * 2, double, range(first, first + lanes.minimum))
    return w.pure(
        f"vector.scalable.extract {whole}[{first}] : {type_of(half)} from {type_of(double)}"
    )


def _joined(w: Writer, halves: Sequence[str], half: Kind) -> str:
    lanes = half.vector_lanes
    if not lanes.scalable:
        return _shuffled(w, halves, half, range(2 * lanes.minimum))
    double = type_of(half.with_lanes(lanes.times(2)))
    whole = w.pure(f"ub.poison : {double}")
    for first, part in zip((0, lanes.minimum), halves):
        whole = w.pure(
            f"vector.scalable.insert {part}, {whole}[{first}] : {type_of(half)} into {double}"
        )
    return whole


def _intrinsic(w: Writer, name: str, arguments: Iterable[tuple[str, str]], result: str) -> str:
    """For what the `vector` dialect cannot do to a scalable vector."""
    values, types = map(listed, zip(*arguments))
    return w.pure(f'llvm.call_intrinsic "llvm.{name}"({values}) : ({types}) -> {result}')
