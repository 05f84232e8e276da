"""The dot products and the matrix ops in simpler ops."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.products import matrix_map, signs_of
from vdialects.transforms.expanding.halves import concat, halves

_ANY_ORDER = frozenset({"reassoc"})


def widened(b: Builder, op: Primitive, factors: Sequence[SSAValue]) -> list[SSAValue]:
    """Two factors, read as the op reads its own, with the elements of its sum."""
    if op.kind.is_float:
        return [b(o.FExt(v), op.kind.with_lanes(kind_of(v).lanes)) for v in factors]
    return [b.resize(v, op.kind.bits, signed=signed) for v, signed in zip(factors, signs_of(op))]


def add_product(b: Builder, op: Primitive, total: SSAValue, factors: Sequence[SSAValue]) -> o.Term:
    """Lane by lane."""
    wide = widened(b, op, factors)
    return o.Fma(*wide, total, flags=op.flags) if op.kind.is_float else o.Add(total, o.Mul(*wide))


def _nothing(kind: Kind) -> float:
    return -0.0 if kind.is_float else 0


def sum_products(b: Builder, op: Primitive) -> Expression:
    """For any of the dot products, and of the matrix ops."""
    (total, *factors), kind, b.mask = op.inputs, op.kind, None
    if op.opcode in o.MATRIX_OPS:
        return _by_fields(b, op)
    if not kind_of(factors[0]).is_vector:
        return add_product(b, op, total, factors)
    add, times = (o.FAdd, o.FMul) if kind.is_float else (o.Add, o.Mul)
    products, reduce = b(times(*widened(b, op, factors))), o.REDUCTIONS[add]
    if not kind.is_vector:
        return reduce(total, products, mask=op.mask, flags=_ANY_ORDER)
    if op.mask is not None:
        products = b(o.Select(op.mask, products, _nothing(kind)))
    while kind_of(products).minimum_bits // kind.minimum_bits % 2 == 0:
        products = b(add(*halves(b, products)))
    if kind_of(products) is not kind:
        everything = b(reduce(b(_nothing(kind), kind.element), products, flags=_ANY_ORDER))
        products = b(o.SlideIn(b(_nothing(kind), kind), everything))
    return add(total, products)


def _by_fields(b: Builder, op: Primitive) -> Expression:
    """With a vector for each place in a tile, and a lane for each tile."""
    lanes = matrix_map(op)
    counts = (lanes.tile, lanes.rows * lanes.depth, lanes.columns * lanes.depth)
    sums, left, right = (_fields(b, *each) for each in zip(op.inputs, counts))
    for at in range(lanes.tile):
        for i, j in lanes.feeds(at):
            sums[at] = b(add_product(b, op, sums[at], (left[i], right[j])))
    return _interleaved(b, sums)


def _fields(b: Builder, vector: SSAValue, count: int) -> list[SSAValue]:
    if count == 1:
        return [vector]
    pair = halves(b, vector)
    even, odd = (_fields(b, b(unzip(*pair)), count // 2) for unzip in (o.UnzipEven, o.UnzipOdd))
    return [field for both in zip(even, odd) for field in both]


def _interleaved(b: Builder, fields: Sequence[SSAValue]) -> SSAValue:
    if len(fields) == 1:
        return fields[0]
    pair = [_interleaved(b, fields[first::2]) for first in (0, 1)]
    whole = kind_of(pair[0]).with_lanes(kind_of(pair[0]).vector_lanes.times(2))
    return concat(b, o.ZipLow(*pair), o.ZipHigh(*pair), whole)


def neutral_pair(op: Primitive) -> tuple[float, float]:
    """Two factors whose product the op may add without effect."""
    return 0 if "nsz" in op.flags else _nothing(op.kind), 0


def _neutral_factors(b: Builder, op: Primitive) -> list[SSAValue]:
    """Those of a dot product, changed so that the inactive lanes add nothing.

    Zero times poison is poison, so only one constant integer may stay as it is.
    """
    factors = list(op.inputs[1:])
    constants = [at for at in (1, 0) if op.kind.is_integer and constant_of(factors[at]) is not None]
    for at, zero in enumerate(neutral_pair(op)):
        if op.mask is not None and at not in constants[:1]:
            factors[at] = b(o.Select(op.mask, factors[at], zero, mask=None))
    return factors


def without_mask(b: Builder, op: Primitive) -> Expression:
    return op.opcode(op.inputs[0], *_neutral_factors(b, op), **options_of(op, mask=None))


def zip_runs(b: Builder, pair: Sequence[SSAValue], run: int) -> list[SSAValue]:
    """Two vectors in which runs of so many lanes of the first and of the second take turns."""
    return _shuffle_runs(b, pair, run, (o.ZipLow, o.ZipHigh))


def unzip_runs(b: Builder, pair: Sequence[SSAValue], run: int) -> list[SSAValue]:
    return _shuffle_runs(b, pair, run, (o.UnzipEven, o.UnzipOdd))


def _shuffle_runs(
    b: Builder, pair: Sequence[SSAValue], run: int, shuffles: Sequence[o.Opcode]
) -> list[SSAValue]:
    kind = kind_of(pair[0])
    runs = kind.as_integer
    while runs.bits < run * kind.bits:
        runs = runs.with_bits(2 * runs.bits).with_lanes(runs.vector_lanes.half)

    def cast(vector: SSAValue, to: Kind) -> SSAValue:
        return vector if kind_of(vector) is to else b(o.Bitcast(vector), to)

    given = [b(o.Reinterpret(cast(each, kind.as_integer)), runs) for each in pair]
    return [cast(b(o.Reinterpret(b(each(*given))), kind.as_integer), kind) for each in shuffles]
