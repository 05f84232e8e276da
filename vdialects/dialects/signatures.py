"""The type rules of opcodes. Each rule returns what is wrong, or None."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from vdialects.dialects.kinds import Kind, i1

_NOUNS = {"i": "integers", "f": "floats", "p": "pointers"}


@dataclass(frozen=True)
class Signature:
    inputs: tuple[str, ...]
    """Their names, which the op's class and its constructor take."""
    check: Callable[..., str | None]
    """Takes the kinds of the inputs, then that of the result if there is one."""
    has_result: bool = True
    result_like: int | None = None
    """The input whose kind the result has, where there is one."""
    masked_like: int | None = None
    """For an op that takes a mask: the input that has its lanes, or -1 for the result."""
    lanewise: bool = False
    """Each lane of the result depends on the same lane of the inputs alone."""
    compares: bool = False

    @cached_property
    def arity(self) -> int:
        return len(self.inputs)


_ONE, _TWO = ("input",), ("lhs", "rhs")
_OF_ARITY = {1: _ONE, 2: _TWO, 3: (*_TWO, "addend"), 4: (*_TWO, "other_lhs", "other_rhs")}
_Check = Callable[..., str | None]


def _unless(holds: bool, problem: str) -> str | None:
    return None if holds else problem


def _of(categories: str, kind: Kind) -> str | None:
    nouns = " or ".join(_NOUNS[category] for category in categories)
    return _unless(kind.category in categories, f"works on {nouns}, not on {kind}")


def _alike(*kinds: Kind) -> str | None:
    return _unless(len(set(kinds)) == 1, f"mixes the types {', '.join(map(str, kinds))}")


def _scalar(categories: str, *kinds: Kind) -> str | None:
    for kind in kinds:
        if problem := _of(categories, kind) or _unless(not kind.is_vector, f"{kind} is no scalar"):
            return problem
    return None


def _vector(kind: Kind) -> str | None:
    return _unless(kind.is_vector, f"{kind} is no vector")


def _mask(kind: Kind) -> str | None:
    return _unless(kind.is_mask, f"{kind} is no mask")


def _same_lanes(first: Kind, second: Kind) -> str | None:
    return _unless(first.lanes is second.lanes, f"{first} and {second} differ in their lanes")


def _element(scalar: Kind, vector: Kind) -> str | None:
    return _vector(vector) or _unless(scalar is vector.element, f"{vector} holds no {scalar}")


def _address(kind: Kind) -> str | None:
    """Legalization turns pointers into integers, so an address may be either."""
    return _unless(_scalar("pi", kind) is None and kind.bits >= 32, f"{kind} is no address")


def _in_memory(kind: Kind) -> str | None:
    bits = ", or use load_mask and store_mask" if kind.is_mask else ""
    return _unless(
        kind.bits > 1, f"{kind} has no layout in memory as elements; widen it to i8{bits}"
    )


def _lanewise(inputs: tuple[str, ...], check: _Check, like: int | None = 0) -> Signature:
    return Signature(inputs, check, result_like=like, masked_like=-1, lanewise=True)


def arithmetic(categories: str, arity: int) -> Signature:
    return _lanewise(_OF_ARITY[arity], lambda *kinds: _alike(*kinds) or _of(categories, kinds[0]))


def _in_bytes(kind: Kind, widest: int) -> str | None:
    return _unless(8 <= kind.bits <= widest, f"has no fixed-point form for {kind}")


def fixed_point(base: Signature, widest: int = 64) -> Signature:
    """The same for integers from a byte to `widest`."""

    def check(*kinds: Kind) -> str | None:
        return base.check(*kinds) or _of("i", kinds[-1]) or _in_bytes(kinds[-1], widest)

    return replace(base, check=check)


def comparison(categories: str) -> Signature:
    def check(left: Kind, right: Kind, result: Kind) -> str | None:
        gives = _unless(result is left.condition, f"gives {left.condition}, not {result}")
        return _alike(left, right) or _of(categories, left) or gives

    return Signature(_TWO, check, masked_like=-1, lanewise=True, compares=True)


def cast(sources: str, results: str, width: str | None = None) -> Signature:
    def check(source: Kind, result: Kind) -> str | None:
        growth = result.bits - source.bits
        actual = "wider than" if growth > 0 else "narrower than" if growth else "as wide as"
        sized = _unless(width in (None, actual), f"needs a result {width} its operand")
        return _of(sources, source) or _of(results, result) or _same_lanes(source, result) or sized

    return _lanewise(_ONE, check, like=None)


def reduction(categories: str) -> Signature:
    def check(start: Kind, vector: Kind, result: Kind) -> str | None:
        return _element(start, vector) or _alike(start, result) or _of(categories, result)

    return Signature(("start", "vector"), check, result_like=0, masked_like=1)


def _select(condition: Kind, *values: Kind) -> str | None:
    wanted = values[0].condition
    return _alike(*values) or _unless(condition is wanted, f"needs a condition of type {wanted}")


def _pointer_add(base: Kind, offset: Kind, result: Kind) -> str | None:
    sized = _unless(offset is base.as_integer, f"needs an offset of type {base.as_integer}")
    return _of("p", base) or _alike(base, result) or sized


def _access(data: Kind, address: Kind) -> str | None:
    return _address(address) or _in_memory(data)


def _strided(data: Kind, address: Kind, stride: Kind) -> str | None:
    return _vector(data) or _access(data, address) or _alike(stride, address.as_integer)


def _indexed(data: Kind, base: Kind, indices: Kind) -> str | None:
    return _vector(data) or _access(data, base) or _of("i", indices) or _same_lanes(data, indices)


def _at_pointers(data: Kind, pointers: Kind) -> str | None:
    return _vector(data) or _in_memory(data) or _of("p", pointers) or _same_lanes(data, pointers)


def _load(check: _Check, *more: str) -> Signature:
    return Signature(
        ("address", *more), lambda *kinds: check(kinds[-1], *kinds[:-1]), masked_like=-1
    )


def _store(check: _Check, *more: str, stored: tuple[str, ...] = ("value",)) -> Signature:
    return Signature((*stored, "address", *more), check, has_result=False, masked_like=0)


def _halves(whole: Kind, *parts: Kind) -> str | None:
    sized = whole.bits == 64 and all(part.bits == 32 for part in parts)
    shapes = _scalar("if", whole) or _scalar("i", *parts)
    return shapes or _unless(sized, "works on 64 bits and their 32-bit halves")


def store_fields(count: int) -> Signature:
    def check(*kinds: Kind) -> str | None:
        return _alike(*kinds[:-1]) or _vector(kinds[0]) or _access(kinds[0], kinds[-1])

    return _store(check, stored=tuple(f"field{number}" for number in range(count)))


def within_records(categories: str, arity: int) -> Signature:
    def check(*kinds: Kind) -> str | None:
        data = _unless(not kinds[0].is_mask, "does not work on masks")
        return _alike(*kinds) or _vector(kinds[0]) or _of(categories, kinds[0]) or data

    return Signature(_OF_ARITY[arity], check, result_like=0, masked_like=-1)


def _dot(category: str) -> Signature:
    def check(total: Kind, left: Kind, right: Kind, result: Kind) -> str | None:
        own, theirs = total.lanes, left.lanes
        divides = own is None or (
            theirs is not None
            and own.scalable == theirs.scalable
            and theirs.minimum % own.minimum == 0
        )
        is_level = own is None and total.bits == left.bits and total.is_integer
        is_wide = total.bits > left.bits or is_level
        shaped = _unless(divides and is_wide, f"cannot add products of {left} to {total}")
        alike = _alike(left, right) or _alike(total, result)
        return alike or _of(category, left) or _of(category, total) or shaped

    return Signature(("total", *_TWO), check, result_like=0, masked_like=1)


def _matrix(category: str) -> Signature:
    """The op's own verifier knows the tiles, and checks the lanes."""

    def check(total: Kind, left: Kind, right: Kind, result: Kind) -> str | None:
        vectors = _vector(total) or _vector(left) or _vector(right)
        alike = _alike(left.element, right.element) or _alike(total, result)
        wide = _unless(total.bits > left.bits, f"needs sums that are wider than {left.element}")
        return vectors or alike or _of(category, left) or _of(category, total) or wide

    return Signature(("total", *_TWO), check, result_like=0)


def _permute(vector: Kind, indices: Kind, result: Kind) -> str | None:
    return _vector(vector) or _alike(vector, result) or _alike(indices, vector.as_integer)


def _compress(vector: Kind, picks: Kind, result: Kind) -> str | None:
    return _mask(picks) or _same_lanes(vector, picks) or _alike(vector, result)


def _lane_number(kind: Kind) -> str | None:
    return _scalar("i", kind) or _unless(kind.bits >= 32, f"{kind} is too narrow to number lanes")


def changes_scalability(source: Kind, result: Kind) -> bool:
    """The op's own verifier, or the target, then says whether the sizes agree."""
    own, other = source.lanes, result.lanes
    return own is not None and other is not None and own.scalable != other.scalable


def _copy(source: Kind, result: Kind) -> str | None:
    elements = changes_scalability(source, result)
    return _alike(source.element, result.element) if elements else _alike(source, result)


def _bitcast(source: Kind, result: Kind) -> str | None:
    result = result.with_lanes(source.lanes) if changes_scalability(source, result) else result
    return cast("ifp", "ifp", "as wide as").check(source, result)


def _reinterpret(source: Kind, result: Kind) -> str | None:
    fits = source.bit_size == result.bit_size and min(source.bits, result.bits) > 1
    fits &= source.bits != result.bits
    shapes = _vector(source) or _vector(result) or _of("i", source) or _of("i", result)
    return shapes or _unless(fits, f"{result} is not the bytes of {source} in other lanes")


def _rescale_mask(source: Kind, result: Kind) -> str | None:
    fewer, more = sorted((source, result), key=lambda kind: kind.minimum_bits)
    fits = any(fewer.bit_size * ratio == more.bit_size for ratio in (2, 4, 8))
    problem = f"{more} does not have 2, 4 or 8 times the lanes of {fewer}"
    return _mask(source) or _mask(result) or _unless(fits, problem)


def _pairwise_sum(vector: Kind, result: Kind) -> str | None:
    pairs_up = _unless(vector.minimum_bits.bit_count() == 1, "needs a power of two of lanes")
    return _element(result, vector) or _of("f", vector) or pairs_up


def _doubles(half: Kind, whole: Kind) -> str | None:
    fits = half.lanes is not None and whole is half.with_lanes(half.lanes.times(2))
    return _unless(fits, f"{half} is not half of {whole}")


def _subvector(part: Kind, whole: Kind, first: Kind) -> str | None:
    return _vector(part) or _element(part.element, whole) or _scalar("i", first)


def _shuffled(*vectors: Kind) -> str | None:
    return _vector(vectors[0]) or _alike(*vectors)


CONCAT = Signature(
    ("low", "high"), lambda low, high, whole: _alike(low, high) or _doubles(low, whole)
)
SPLIT = Signature(("vector",), lambda whole, half: _doubles(half, whole))
INTERLEAVE = Signature(_TWO, _shuffled, result_like=0)
SPLICE = Signature(
    ("lhs", "rhs", "lane"),
    lambda a, b, lane, result: _shuffled(a, b, result) or _scalar("i", lane),
    result_like=0,
)
INSERT = Signature(
    ("vector", "scalar", "lane"),
    lambda old, scalar, lane, new: _element(scalar, old) or _alike(old, new) or _scalar("i", lane),
    result_like=0,
)
INSERT_VECTOR = Signature(
    ("vector", "part", "lane"),
    lambda old, part, first, new: _subvector(part, old, first) or _alike(old, new),
    result_like=0,
)
EXTRACT_VECTOR = Signature(
    ("vector", "lane"), lambda whole, first, part: _subvector(part, whole, first)
)
DOT, FLOAT_DOT = _dot("i"), _dot("f")
MATRIX, FLOAT_MATRIX = _matrix("i"), _matrix("f")
SHUFFLE = Signature(
    ("vector",), lambda vector, result: _vector(vector) or _alike(vector, result), result_like=0
)
PERMUTE = Signature(("vector", "indices"), _permute, result_like=0, masked_like=-1)
COMPRESS = Signature(("vector", "picks"), _compress, result_like=0)
CONSTANT_MASK = Signature((), _mask)
MASK_COUNT = Signature(("predicate",), lambda mask, count: _mask(mask) or _scalar("i", count))
LOAD_MASK = Signature(("address",), lambda address, mask: _address(address) or _mask(mask))
STORE_MASK = Signature(
    ("value", "address"), lambda mask, address: _address(address) or _mask(mask), has_result=False
)
LANE_NUMBER = Signature(("predicate",), lambda mask, lane: _mask(mask) or _lane_number(lane))
LOADED_COUNT = Signature(("loaded",), lambda vector, lane: _vector(vector) or _lane_number(lane))
BREAK = Signature(
    ("predicate",),
    lambda mask, result: _mask(mask) or _alike(mask, result),
    result_like=0,
    masked_like=-1,
)
LOAD_FIELD = VECTOR_LOAD = _load(lambda data, address: _vector(data) or _access(data, address))
SELECT = _lanewise(("condition", "true_value", "false_value"), _select, like=1)
POINTER_ADD = _lanewise(("base", "offset"), _pointer_add)
COPY = Signature(_ONE, _copy, result_like=0)
BITCAST = _lanewise(_ONE, _bitcast, like=None)
SATURATING_CAST = _lanewise(
    _ONE, lambda source, result: _vector(source) or cast("f", "i").check(source, result), like=None
)
REINTERPRET = Signature(("vector",), _reinterpret)
RESCALE_MASK = Signature(("predicate",), _rescale_mask)
PAIRWISE_SUM = Signature(("vector",), _pairwise_sum)
PAIR = Signature(("low", "high"), lambda low, high, whole: _halves(whole, low, high))
HALF = Signature(_ONE, _halves)
ANY_VALUE = Signature((), lambda result: None)
SCALAR_VALUE = Signature((), lambda result: _scalar("ifp", result))
INTEGER_VALUE = Signature((), lambda result: _scalar("i", result))
ADDRESS_VALUE = Signature((), _address)
ALLOCATION = Signature(("size",), lambda size, result: _scalar("i", size) or _address(result))
TAKES_ADDRESS = Signature(("address",), _address, has_result=False)
LOAD, STORE = _load(_access), _store(_access)
STRIDED_LOAD, STRIDED_STORE = _load(_strided, "stride"), _store(_strided, "stride")
GATHER, SCATTER = _load(_indexed, "indices"), _store(_indexed, "indices")
GATHER_AT, SCATTER_AT = _load(_at_pointers), _store(_at_pointers)
SPLAT = Signature(("scalar",), _element, masked_like=-1)
STEP = Signature((), lambda result: _vector(result) or _of("i", result), masked_like=-1)
LANE_MASK = Signature(
    ("index", "limit"), lambda i, n, mask: _alike(i, n) or _scalar("i", i) or _mask(mask)
)
COUNT = Signature(("count",), lambda n, count: _alike(n, count) or _scalar("i", n), result_like=0)
MASK_TEST = Signature(("predicate",), lambda mask, result: _mask(mask) or _alike(result, i1))
EXTRACT = Signature(
    ("vector", "lane"), lambda vector, lane, result: _element(result, vector) or _scalar("i", lane)
)
SLIDE = Signature(
    ("vector", "scalar"),
    lambda vector, first, result: _element(first, vector) or _alike(vector, result),
    result_like=0,
    masked_like=-1,
)
