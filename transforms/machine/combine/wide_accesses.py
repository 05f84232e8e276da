"""Merges narrow scalar accesses to adjacent bytes into one. Every target is little-endian."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from xdsl.ir import Block, Operation, Region, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import fixed, i8, integer, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import blocks_of, ops_of
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.rewriting.editing import effect_of, erase, primitives_in, replace
from vdialects.transforms.target.target import Target

_FURTHEST = 100
"""How many ops an access may pass."""
_JOINS = (o.Or, o.Add, o.Xor)
_VECTOR = i8.with_lanes(fixed(16))


def widen_accesses(region: Region, target: Target) -> bool:
    changed = False
    for block in blocks_of(region):
        accesses = [*filter(None, map(plain_access, ops_of(block)))]
        stores = [op for op in accesses if op.opcode is o.Store and _may_merge(op.inputs[0])]
        joined = [op for op in accesses if op.opcode is o.Load and _is_extended(op.result)]
        if len(joined) > 1:
            changed |= _widener_for(target).merge_loads(block)
        if len(stores) > 1:
            changed |= _widener_for(target).merge_stores(stores)
    return changed


def _may_merge(value: SSAValue) -> bool:
    return producer(value, o.Const, o.Load, o.Trunc) is not None


def _is_extended(value: SSAValue) -> bool:
    user = value.get_user_of_unique_use()
    return isinstance(user, Primitive) and user.opcode is o.ZExt


def plain_access(op: Operation | Block) -> Primitive | None:
    if not isinstance(op, Primitive) or op.opcode not in (o.Load, o.Store):
        return None
    is_special = op.kind.is_vector or op.kind.bits < 8 or op.flags or "bits" in op.properties
    return None if is_special else op


def _widener_for(target: Target) -> Widener:
    word, allows_unaligned = target.pointer_bits // 8, target.c_dialect.unaligned_access
    has_vector = allows_unaligned and _VECTOR.lanes in target.vectors.lanes
    return Widener(word, _VECTOR.minimum_bits // 8 if has_vector else word, allows_unaligned)


class Widener:
    """Sizes are in bytes. A copy that is longer than a `word` goes through a vector."""

    def __init__(self, word: int, longest_copy: int, allows_unaligned: bool) -> None:
        self.word, self.longest_copy, self.allows_unaligned = word, longest_copy, allows_unaligned
        self.polynomials = Polynomials()

    def merge_loads(self, block: Block) -> bool:
        """Those that are put together again, as in `p[0] | p[1] << 8`."""
        merged = set[Primitive]()
        for op in reversed(primitives_in(block, *_JOINS)):
            parts = sorted([] if op.kind.is_vector else _parts(op.result), key=lambda part: part[0])
            loads = [load for _, load in parts]
            if not loads or _bytes(loads) > self.word or not merged.isdisjoint(loads):
                continue
            fit = all(at + load.memory_bytes == after for (at, load), (after, _) in pairwise(parts))
            if fit and (wide := self._load_all(loads)):
                b = Builder.before(op)
                replace(op, [b(o.Shl(b.resize(wide, op.kind.bits, signed=False), 8 * parts[0][0]))])
                merged.update(loads)
        return bool(merged)

    def merge_stores(self, stores: Sequence[Primitive]) -> bool:
        """Those of constants, of the parts of one value, or of what adjacent loads gave."""
        runs: list[dict[int, Primitive]] = []
        open_runs: dict[object, dict[int, Primitive]] = {}
        for store in stores:
            address = self.polynomials.of(store.address)
            base, offset = address.keeping(bool).terms, address.factor_of()
            if base not in open_runs or offset in open_runs[base]:
                runs.append({})
                open_runs[base] = runs[-1]
            open_runs[base][offset] = store
        changed = False
        for run in runs:
            rising, start = [run[offset] for offset in sorted(run)], 0
            while start < len(rising):
                ends = range(min(start + self.longest_copy, len(rising)), start + 1, -1)
                end = next((end for end in ends if self._store_all(rising[start:end])), None)
                start, changed = end or start + 1, changed or end is not None
        return changed

    def _store_all(self, stores: Sequence[Primitive]) -> bool:
        if (last := self._meeting_place(stores)) is None:
            return False
        b, values = Builder.before(last), [store.inputs[0] for store in stores]
        loads = [load for value in values if (load := only_load(value))]
        if len(loads) == len(values):
            whole = self._load_all(loads)
        elif _bytes(stores) <= self.word:
            whole = _constant(b, values) or _whole(b, values)
        else:
            whole = None
        if whole is None:
            return False
        options = options_of(stores[0], kind=kind_of(whole), align=None)
        b.op(o.Store(whole, stores[0].address, **options))
        for store in stores:
            erase(store)
        return True

    def _load_all(self, loads: Sequence[Primitive]) -> SSAValue | None:
        if (last := self._meeting_place(loads)) is None:
            return None
        kind = integer(8 * _bytes(loads)) if _bytes(loads) <= self.word else _VECTOR
        options = options_of(loads[0], kind=kind, align=None)
        return Builder.before(last)(o.Load(loads[0].address, **options))

    def _meeting_place(self, accesses: Sequence[Primitive]) -> Primitive | None:
        """The last to run, if one access there can do for all. They come by rising address."""
        size, first = _bytes(accesses), accesses[0]
        if size > self.longest_copy or size.bit_count() > 1:
            return None
        for low, high in pairwise(accesses):
            if self._distance(low, high) != low.memory_bytes or high.parent is not low.parent:
                return None
            if high.properties.get("object") != low.properties.get("object"):
                return None
        last = max(accesses, key=block_of(first).get_operation_index)
        can_wait = all(self._can_wait(access, last) for access in accesses)
        return last if can_wait and self._is_aligned(first, size) else None

    def _distance(self, first: Primitive, second: Primitive) -> int | None:
        return self.polynomials.of(second.address).distance_from(self.polynomials.of(first.address))

    def _can_wait(self, access: Primitive, last: Primitive) -> bool:
        op: Operation | None = access
        for _ in range(_FURTHEST):
            if op is last:
                return True
            assert op is not None
            op = op.next_op
            if op is None or self._conflict(access, op):
                break
        return False

    def _conflict(self, access: Primitive, other: Operation) -> bool:
        effect = effect_of(other)
        if effect is o.Effect.NONE or (access.opcode is o.Load and effect is o.Effect.READS):
            return False
        if (plain := plain_access(other)) is None:
            return True
        objects = access.properties.get("object"), plain.properties.get("object")
        if None not in objects and objects[0] != objects[1]:
            return False
        distance = self._distance(access, plain)
        return distance is None or -plain.memory_bytes < distance < access.memory_bytes

    def _is_aligned(self, access: Primitive, size: int) -> bool:
        """A wider access nearby, such as one to another field, tells the alignment."""
        if self.allows_unaligned:
            return True
        for other in filter(None, map(plain_access, _around(access))):
            if other.number("align", other.memory_bytes) >= size:
                distance = self._distance(access, other)
                if distance is not None and distance % size == 0:
                    return True
        return False


def _around(op: Operation) -> list[Operation]:
    """Ops that run whenever it does."""
    found: list[Operation] = []
    for way in ("prev_op", "next_op"):
        other = op
        for _ in range(_FURTHEST):
            if (other := getattr(other, way)) is None or effect_of(other) is o.Effect.UNKNOWN:
                break
            found.append(other)
    return found


def _bytes(accesses: Sequence[Primitive]) -> int:
    return sum(access.memory_bytes for access in accesses)


def only_load(value: SSAValue) -> Primitive | None:
    """Its load, if that has no other use."""
    return plain_access(value.owner) if value.has_one_use() else None


def _parts(value: SSAValue, depth: int = 12) -> list[tuple[int, Primitive]]:
    """The loads that it is made of, each with its place in bytes; or none if there is more."""
    if load := only_load(value):
        return [(0, load)]
    if not depth or (op := producer(value, o.ZExt, o.Shl, *_JOINS)) is None:
        return []
    if not (op.inputs[0].has_one_use() and (parts := _parts(op.inputs[0], depth - 1))):
        return []
    if op.opcode is o.Shl:
        if (bits := constant_of(op.inputs[1])) is None or bits < 0 or bits % 8:
            return []
        parts = [(at + bits // 8, load) for at, load in parts]
        return parts if all(8 * at + load.kind.bits <= op.kind.bits for at, load in parts) else []
    if op.opcode is o.ZExt:
        return parts
    others = _parts(op.inputs[1], depth - 1) if op.inputs[1].has_one_use() else []
    return others and parts + others


def _constant(b: Builder, values: Sequence[SSAValue]) -> SSAValue | None:
    number = bits = 0
    for value in values:
        if (pattern := constant_of(value)) is None:
            return None
        kind = kind_of(value)
        number, bits = number | kind.unsigned(pattern) << bits, bits + kind.bits
    number = integer(bits).signed(number)
    # A long constant takes more instructions to make than the one store that it saves.
    return b(number, integer(bits)) if len(values) > 2 or abs(number) < 1 << 31 else None


def _whole(b: Builder, values: Sequence[SSAValue]) -> SSAValue | None:
    """The value that these are consecutive parts of."""
    slices = [*map(_slice, values)]
    (source, start), bits = slices[0], 0
    for value, found in zip(values, slices):
        if found != (source, start + bits):
            return None
        bits += kind_of(value).bits
    if not kind_of(source).is_integer or start + bits > kind_of(source).bits:
        return None
    return b.resize(b(o.LShr(source, start)), bits, signed=False)


def _slice(value: SSAValue) -> tuple[SSAValue, int]:
    """The widest value that holds all of its bits, and the place of the lowest."""
    bits, start = kind_of(value).bits, 0
    while op := producer(value, o.Trunc, o.LShr, o.AShr):
        shift = 0 if op.opcode is o.Trunc else constant_of(op.inputs[1])
        if shift is None or not 0 <= shift <= op.kind.bits - start - bits:
            break
        value, start = op.inputs[0], start + shift
    return value, start
