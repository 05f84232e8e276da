"""Where each lane has a short row of its own, moves whole rows and transposes them in registers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, i16, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, Affine, is_innermost
from vdialects.transforms.analysis.nest import known_trips
from vdialects.transforms.expanding.halves import halves
from vdialects.transforms.rewriting.editing import erase, replace
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.records import Record

_ROW_LENGTHS, _MOST_ROWS = (16, 8, 4), 8
_TILE_BITS = 128
"""Every target that zips vectors does so quickly within this many bits."""
Vectors = Sequence[SSAValue]


def zips_quickly(target: Target) -> bool:
    tile = i16.with_lanes(fixed(_TILE_BITS // i16.bits))
    return target.vectors.permutes and target.legality.holds(tile)


def lanes_for_rows(
    loop: vloop.ForOp, accesses: Sequence[Access], record_sizes: Collection[int]
) -> Lanes | None:
    """None if the loop has no rows, or too few."""
    trips = known_trips(loop) or _MOST_ROWS
    if min(trips, len(accesses)) < min(_ROW_LENGTHS) or not is_innermost(loop):
        return None
    addresses = {each.op: each.affine for each in accesses if each.always and each.affine}
    lanes = min(1 << trips.bit_length() - 1, _MOST_ROWS)
    return fixed(lanes) if find_rows(addresses, record_sizes) else None


def find_rows(addresses: Mapping[Primitive, Affine], record_sizes: Collection[int]) -> list[Record]:
    """Among accesses that every iteration makes. Rows that are plain records are left out."""
    lines: dict[object, dict[int, list[Primitive]]] = {}
    for op, address in addresses.items():
        if not (op.kind.is_pointer or op.kind.bits < 8):
            line = address.base.keeping(bool), address.stride, op.opcode, op.kind
            lines.setdefault(line, {}).setdefault(address.base.factor_of(), []).append(op)
    rows: list[Record] = []
    for line in lines.values():
        # An element that is accessed twice ends a row.
        left = {offset: ops[0] for offset, ops in line.items() if len(ops) == 1}
        for start in sorted(left):
            if start in left and (fields := _row_at(start, left, addresses, record_sizes)):
                left = {offset: op for offset, op in left.items() if op not in fields}
                in_order = {op: fields.index(op) for op in addresses if op in fields}
                rows.append(Record(len(fields), in_order, is_one_access=False, is_a_row=True))
    return rows


def _row_at(
    start: int,
    line: Mapping[int, Primitive],
    addresses: Mapping[Primitive, Affine],
    record_sizes: Collection[int],
) -> list[Primitive]:
    size, stride = line[start].memory_bytes, addresses[line[start]].stride.constant
    for length in _ROW_LENGTHS:
        offsets = range(start, start + length * size, size)
        if (stride is None or abs(stride) >= length * size) and all(e in line for e in offsets):
            is_a_record = stride == length * size and length in record_sizes
            return [] if is_a_record else [line[offset] for offset in offsets]
    return []


def transpose_rows(body: Body, row: Record) -> None:
    """For a loop of whole, fixed vectors, in which each field is a strided access."""
    fields = sorted(row.fields, key=row.fields.__getitem__)
    olds, leader = [body.accesses[op] for op in fields], body.accesses[row.leader]
    b, size, lanes = Builder.before(leader), leader.memory_bytes, body.loop.lanes.minimum
    starts = [b(o.PtrAdd(leader.address, -size * olds.index(leader)))]
    for _ in range(lanes - 1):
        starts.append(b(o.PtrAdd(starts[-1], leader.inputs[-1])))
    width = min(row.size, _TILE_BITS // leader.kind.bits)
    places = [
        [b(o.PtrAdd(at, skipped * size)) for at in starts] for skipped in range(0, row.size, width)
    ]
    if leader.results:
        kind = leader.kind.with_lanes(fixed(width))
        strips = (_transposed(b, [b(o.Load(at), kind) for at in strip]) for strip in places)
        for op, old, column in zip(fields, olds, [each for strip in strips for each in strip]):
            body.vectors[op.result] = column
            replace(old, [column])
        return
    columns = [old.inputs[0] for old in olds]
    strips = [_transposed(b, columns[at : at + width]) for at in range(0, row.size, width)]
    for lane in range(lanes):
        for strip, addresses in zip(strips, places):
            b.op(o.Store(strip[lane], addresses[lane]))
    for old in olds:
        erase(old)


def _transposed(b: Builder, rows: Vectors) -> list[SSAValue]:
    """Tile by tile, where a side of a tile fills `_TILE_BITS` at most."""
    kind = kind_of(rows[0])
    side, length = _TILE_BITS // kind.bits, kind.vector_lanes.minimum
    if length > side:
        low, high = zip(*(halves(b, row) for row in rows))
        return [*_transposed(b, low), *_transposed(b, high)]
    if len(rows) > side:
        upper, lower = (_transposed(b, each) for each in _in_two(rows))
        return [b(o.Concat(*pair), _doubled(kind_of(pair[0]))) for pair in zip(upper, lower)]
    pieces = list(rows)
    # Each perfect shuffle of all the elements moves one bit of their row's number to the column's.
    for _ in range(len(rows).bit_length() - 1):
        pieces = [each for pair in zip(*_in_two(pieces)) for each in _zipped(b, *pair)]
    while len(pieces) < length:
        pieces = [each for piece in pieces for each in halves(b, piece)]
    return pieces


def _zipped(b: Builder, first: SSAValue, second: SSAValue) -> Vectors:
    """Two short vectors become one, which takes a single instruction."""
    if (kind := kind_of(first)).minimum_bits == _TILE_BITS:
        return b(o.ZipLow(first, second)), b(o.ZipHigh(first, second))
    padded = (b(o.Concat(each, b(o.Undef(), kind)), _doubled(kind)) for each in (first, second))
    return [b(o.ZipLow(*padded))]


def _in_two(vectors: Vectors) -> tuple[Vectors, Vectors]:
    return vectors[: len(vectors) // 2], vectors[len(vectors) // 2 :]


def _doubled(kind: Kind) -> Kind:
    return kind.with_lanes(kind.vector_lanes.times(2))
