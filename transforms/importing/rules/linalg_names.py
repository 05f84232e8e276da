"""What the named ops of `linalg` mean: how each indexes its operands, and what it computes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import i1, kind_of
from vdialects.transforms.importing.lowering import Complex, Lowering, Value
from vdialects.transforms.importing.rules import complex_arithmetic
from vdialects.transforms.importing.rules.from_arith import convert
from vdialects.transforms.importing.rules.from_math import math_function
from vdialects.transforms.importing.values.properties import enumerator, maps, numbers
from vdialects.transforms.importing.values.views import View

# The loops from the outermost, then the subscripts of each operand. `h+i` is a window: h times a
# stride, plus i times a dilation. `-` is a scalar.
_SUMS_OF_PRODUCTS = {
    "dot": "k: k k -",
    "matvec": "mk: mk k m",
    "vecmat": "nk: k kn n",
    "matmul": "mnk: mk kn mn",
    "batch_matvec": "bmk: bmk bk bm",
    "batch_vecmat": "bnk: bk bkn bn",
    "batch_matmul": "bmnk: bmk bkn bmn",
    "batch_reduce_matmul": "bmnk: bmk bkn mn",
    "quantized_matmul": "mnk: mk kn - - mn",
    "quantized_batch_matmul": "bmnk: bmk bkn - - bmn",
    "mmt4d": "mnkabc: mkac nkbc mnab",
    "conv_1d": "wj: w+j j w",
    "conv_2d": "hwij: h+iw+j ij hw",
    "conv_3d": "dhwlij: d+lh+iw+j lij dhw",
    "conv_1d_nwc_wcf": "nwfjc: nw+jc jcf nwf",
    "conv_1d_ncw_fcw": "nfwcj: ncw+j fcj nfw",
    "conv_2d_nhwc_hwcf": "nhwfijc: nh+iw+jc ijcf nhwf",
    "conv_2d_nhwc_hwcf_q": "nhwfijc: nh+iw+jc ijcf - - nhwf",
    "conv_2d_nhwc_fhwc": "nhwfijc: nh+iw+jc fijc nhwf",
    "conv_2d_nhwc_fhwc_q": "nhwfijc: nh+iw+jc fijc - - nhwf",
    "conv_2d_nchw_fchw": "nfhwcij: nch+iw+j fcij nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcij: ngch+iw+j fgcij ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcij: ngch+iw+j gfcij ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfijc: nh+iw+jgc gfijc nhwgf",
    "conv_3d_ndhwc_dhwcf": "ndhwflijc: nd+lh+iw+jc lijcf ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwclij: ncd+lh+iw+j fclij nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcj: nw+jc jc nwc",
    "depthwise_conv_1d_ncw_cw": "nwcj: ncw+j cj ncw",
    "depthwise_conv_2d_nhwc_hwc": "nhwcij: nh+iw+jc ijc nhwc",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmij: nh+iw+jc ijcm nhwcm",
    "depthwise_conv_2d_nchw_chw": "nhwcij: nch+iw+j cij nchw",
}
_POOLINGS = {
    f"pooling_{layout}_{how}": (subscripts, how)
    for layout, subscripts, ways in (
        ("nwc", "nwcj: nw+jc j nwc", "sum max min"),
        ("ncw", "ncwj: ncw+j j ncw", "sum max"),
        ("nhwc", "nhwcij: nh+iw+jc ij nhwc", "sum max min"),
        ("nchw", "nchwij: nch+iw+j ij nchw", "sum max"),
    )
    for how in ways.split()
}
# The opcode on integers, and that on floats.
_ARITHMETIC = {
    "add": (o.Add, o.FAdd),
    "sub": (o.Sub, o.FSub),
    "mul": (o.Mul, o.FMul),
    "div": (o.SDiv, o.FDiv),
    "div_unsigned": (o.UDiv, o.UDiv),
    "max": (o.SMax, o.Maximum),
    "min": (o.SMin, o.Minimum),
    "max_unsigned": (o.UMax, o.Maximum),
    "min_unsigned": (o.UMin, o.Minimum),
    "negf": (o.FNeg, o.FNeg),
    "select": (o.Select, o.Select),
}
_FUNCTIONS = ("abs", "ceil", "erf", "exp", "floor", "log", "powf", "round", "rsqrt", "sqrt", "tanh")
_ELEMENTWISE = (*_ARITHMETIC, *_FUNCTIONS, "reciprocal", "square")
_MOVES = ("copy", "fill", "transpose", "broadcast")

Element = Callable[[], Value]
"""Reads an operand's element of this iteration."""


def indexing_maps(op: Operation, ranks: Sequence[int]) -> list[AffineMap]:
    """Those of any structured op. `ranks` are those of its operands."""
    name, rank = op.name.removeprefix("linalg."), ranks[-1]
    whole = AffineMap.identity(rank)
    if op.get_attr_or_prop("indexing_maps") is not None:
        return maps(op)
    if name == "map":
        return [*map(AffineMap.identity, ranks)]
    if name == "reduce":
        kept = [d for d in range(ranks[0]) if d not in numbers(op, "dimensions")]
        count = len(ranks) // 2
        return [AffineMap.identity(ranks[0])] * count + [projection(ranks[0], kept)] * count
    if subscripts := _SUMS_OF_PRODUCTS.get(name) or _POOLINGS.get(name, ("",))[0]:
        return _read_subscripts(op, subscripts)
    if name == "transpose":
        order = numbers(op, "permutation")
        if sorted(order) != [*range(rank)]:
            raise CompileError(f"{order} is no permutation of {rank} dimensions")
        return [projection(rank, [*map(order.index, range(rank))]), whole]
    if name == "broadcast":
        return [
            projection(rank, [d for d in range(rank) if d not in numbers(op, "dimensions")]),
            whole,
        ]
    return [whole if own else projection(rank, []) for own in ranks]


def projection(rank: int, kept: Sequence[int]) -> AffineMap:
    return AffineMap(rank, 0, tuple(map(AffineExpr.dimension, kept)))


def _read_subscripts(op: Operation, text: str) -> list[AffineMap]:
    loops, operands = text.split(": ")
    windows = operands.count("+")
    strides, dilations = (
        iter([1] * windows if op.get_attr_or_prop(name) is None else numbers(op, name))
        for name in ("strides", "dilations")
    )

    def expression(subscript: str) -> AffineExpr:
        place, *offset = (AffineExpr.dimension(loops.index(x)) for x in subscript.split("+"))
        if not offset:
            return place
        if (stride := next(strides, 0)) < 1 or (dilation := next(dilations, 0)) < 1:
            raise CompileError(f"{op.name} needs {windows} positive strides and dilations")
        return place * stride + offset[0] * dilation

    subscripts = (re.findall(r"\w(?:\+\w)?", operand) for operand in operands.split())
    return [AffineMap(len(loops), 0, tuple(map(expression, each))) for each in subscripts]


def require_known(op: Operation) -> None:
    others = (*_ELEMENTWISE, *_MOVES, "contract", "elementwise")
    if op.name.removeprefix("linalg.") not in (*_SUMS_OF_PRODUCTS, *_POOLINGS, *others):
        advice = "run mlir-opt --linalg-generalize-named-ops first"
        if op.name in ("linalg.pack", "linalg.unpack"):
            advice = "lower it with upstream's transform.structured.lower_pack or lower_unpack"
        raise CompileError(f"the op {op.name} is not supported; {advice}")


def named_element(ctx: Lowering, op: Operation, elements: Sequence[Element], view: View) -> Value:
    """The new element of the output `view`, which is the last operand."""
    name, (*inputs, output) = op.name.removeprefix("linalg."), elements
    signed = enumerator(op, "cast") != "cast_unsigned"

    def cast(element: Element) -> Value:
        if view.cell is not None:
            return element()
        return convert(ctx.b, _scalar(element()), view.element, signed=signed)

    if name in _MOVES and len(inputs) == 1:
        return cast(inputs[0])
    if name in _POOLINGS:
        return _apply(ctx, _POOLINGS[name][1].replace("sum", "add"), output(), cast(inputs[0]))
    if (name in _SUMS_OF_PRODUCTS or name == "contract") and len(inputs) in (2, 4):
        factors, zero_points = [*map(cast, inputs[:2])], [*map(cast, inputs[2:])]
        if zero_points:
            factors = [_apply(ctx, "sub", *pair) for pair in zip(factors, zero_points)]
        return _apply(ctx, "add", output(), _apply(ctx, "mul", *factors))
    if name == "elementwise":
        name = (enumerator(op, "kind") or "").removesuffix("_signed")
    return _apply(ctx, name, *(read() for read in inputs))


def _scalar(value: Value) -> SSAValue:
    if not isinstance(value, SSAValue) or kind_of(value).is_vector:
        raise CompileError("this op needs integers or floats")
    return value


def _apply(ctx: Lowering, name: str, *operands: Value) -> Value:
    pair = [each for each in operands if isinstance(each, Complex)]
    if len(pair) == len(operands) == 2 and name in complex_arithmetic.OPERATORS:
        return complex_arithmetic.OPERATORS[name](ctx.b, *pair)
    values = tuple(map(_scalar, operands))
    if name in _FUNCTIONS:
        return math_function(ctx, name.replace("abs", "absf"), values)
    if name == "square":
        name, values = "mul", values * 2
    elif name == "reciprocal" and values:
        name, values = "div", (ctx.b(1, kind_of(values[0])), *values)
    if name not in _ARITHMETIC or len(values) != _ARITHMETIC[name][0].signature.arity:
        raise CompileError(f"this op cannot be '{name}' of {len(values)} inputs")
    kind = kind_of(values[-1])
    opcode = o.Or if name == "add" and kind is i1 else _ARITHMETIC[name][kind.is_float]
    return ctx.b(opcode(*values))
