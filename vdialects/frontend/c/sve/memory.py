"""Loads and stores. A load gives 0 in its inactive lanes."""

from __future__ import annotations

from functools import partial
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import i64, kind_of
from vdialects.frontend.c.sve.lanes import first_segment
from vdialects.frontend.c.sve.predicates import BYTES
from vdialects.frontend.c.sve.rows import ALL, LETTERS, Element, Formula, elements, row, stem_of
from vdialects.frontend.c.sve.site import Site, segment_lanes

_PREFETCHES = (*range(6), *range(8, 14))
"""The values of `enum svprfop`."""


def _narrowing(s: Site) -> dict[str, Any]:
    """The options of an access, whose elements are `o` in memory."""
    return {"bits": s.other.bits if s.other.bits < s.bits else None}


def _loading(s: Site, pg: SSAValue, *flags: str) -> dict[str, Any]:
    extension = ["signed"] * (s.other.is_signed and s.other.bits < s.bits)
    return {**_narrowing(s), "mask": pg, "passthrough": s(0, s.kind), "flags": (*flags, *extension)}


def _load(s: Site, pg: SSAValue, address: SSAValue) -> SSAValue:
    return s(o.Load(address, **_loading(s, pg)), s.kind)


def _store(s: Site, pg: SSAValue, address: SSAValue, x: SSAValue) -> Expression:
    return o.Store(x, address, mask=pg, **_narrowing(s))


def _load_segment(s: Site, pg: SSAValue, address: SSAValue) -> Expression:
    own = s(o.And(pg, s.first_lanes(len(segment_lanes(s.element)))))
    return first_segment(s, _load(s, own, address))


def _load_records(s: Site, pg: SSAValue, address: SSAValue, count: int) -> list[Expression]:
    fields = (o.LoadField(address, field=it, fields=count, mask=pg) for it in range(count))
    return [o.Select(pg, loaded, 0) for loaded in [s(field, s.kind) for field in fields]]


def _store_records(s: Site, pg: SSAValue, address: SSAValue, fields: list[SSAValue]) -> Expression:
    return o.STORE_FIELDS[len(fields)](*fields, address, mask=pg)


def _load_until_fault(s: Site, pg: SSAValue, address: SSAValue, flags: Any = ()) -> Expression:
    """Clears the first-fault register from the first active lane that it did not read."""
    narrow = s.other.kind.with_lanes(s.kind.lanes)
    loaded = s(o.LoadFirstFaulting(address, mask=pg, flags=flags), narrow)
    missed = s(o.And(pg, o.Not(s.first_lanes(o.LoadedCount(loaded)))))
    s.ffr = s(o.And(s.ffr, o.BreakBefore(s.view(missed, s.svbool))))
    return o.Select(pg, s.resize(loaded, s.bits, signed=s.other.is_signed), 0)


def _consecutive(name: str, own: Any, signature: str, formula: Formula, **options: Any) -> None:
    """Also the `_vnum` form, whose address is some whole accesses further."""

    def further(s: Site, pg: SSAValue, base: SSAValue, vectors: SSAValue, *stored: Any) -> Any:
        offset = o.Mul(vectors, o.Mul(s.count(), s.other.bits // 8))
        return formula(s, pg, s(o.PtrAdd(base, s.resize(offset, kind_of(base).bits))), *stored)

    stem = stem_of(name)
    row(name, own, signature, formula, **options)
    with_number = signature.replace("*", "*, s64")
    row(name.replace(stem, f"{stem}_vnum"), own, with_number, further, **options)


def _each_lane(
    s: Site, pg: SSAValue, base: SSAValue, indices: SSAValue, *stored: SSAValue, how: str
) -> Expression:
    """`how` is "s" or "u", and then "offset" or "index"."""
    flags, scale = ["unsigned_index"] * (how[0] == "u"), s.other.bits // 8 if "index" in how else 1
    if stored:
        return o.Scatter(*stored, base, indices, scale=scale, mask=pg, flags=flags, **_narrowing(s))
    return o.Gather(base, indices, scale=scale, **_loading(s, pg, *flags))


def _at_addresses(s: Site, pg: SSAValue, bases: SSAValue, *rest: SSAValue, unit: str) -> Expression:
    """The scalar that is added to them all serves as the base, which points into no object."""
    offset, *stored = rest if unit else (s(0, i64), *rest)
    distance = o.Mul(offset, s.other.bits // 8 if unit == "index" else 1)
    base = s(o.Bitcast(s.resize(distance, s.pointer.bits)), s.pointer)
    return _each_lane(s, pg, base, bases, *stored, how="uoffset")


def _indexed(stem: str, pairs: list[tuple[Element, Element]], suffix: str) -> None:
    """The gathers or the scatters. `suffix` is `t` as their forms with a pointer spell it."""
    is_store = "scatter" in stem
    result, pointer, data = ("void", "o*", "<t>") if is_store else ("<t>", "const o*", "")
    pairs = [pair for pair in pairs if pair[0].bits >= 32]
    for unit in ("", "offset", "index"):
        own = [pair for pair in pairs if unit != "index" or pair[1].bits > 8]
        name = f"{stem}[_{{u}}base]{'_' * bool(unit)}{unit}{suffix if is_store else '_{t}'}"
        signature = f"{result}(pg, <u>, {'s64, ' * bool(unit)}{data})"
        row(name, own, signature, partial(_at_addresses, unit=unit))
        for sign in "su" if unit else ():
            signature = f"{result}(pg, {pointer}, <{sign}>, {data})"
            formula = partial(_each_lane, how=sign + unit)
            row(f"{stem}_[{{{sign}}}]{unit}{suffix}", own, signature, formula)


def _loads(size: str, pairs: list[tuple[Element, Element]], suffix: str) -> None:
    signature, cannot_fault = "<t>(pg, const o*)", partial(_load_until_fault, flags={"ahead"})
    _consecutive(f"svld1{size}{suffix}", pairs, signature, _load)
    _consecutive(f"svldff1{size}{suffix}", pairs, signature, _load_until_fault, ffr="needs")
    _consecutive(f"svldnf1{size}{suffix}", pairs, signature, cannot_fault, ffr="needs")
    _indexed(f"svld1{size}_gather", pairs, suffix)


def _stores(size: str, pairs: list[tuple[Element, Element]]) -> None:
    _consecutive(f"svst1{size}[_{{t}}]", pairs, "void(pg, o*, <t>)", _store)
    _indexed(f"svst1{size}_scatter", pairs, "[_{t}]")


_loads("", [(it, it) for it in ALL], "[_{t}]")
_stores("", [(it, it) for it in ALL])
for _bits in (8, 16, 32):
    _wider = elements("su", 2 * _bits)
    _stores(LETTERS[_bits], [(it, it._replace(bits=_bits)) for it in _wider])
    for _sign in "su":
        _loads(_sign + LETTERS[_bits], [(it, Element(_sign, _bits)) for it in _wider], "_{t}")
for _count in (2, 3, 4):
    _records = partial(_load_records, count=_count)
    _consecutive(f"svld{_count}[_{{t}}]", ALL, f"<t>x{_count}(pg, const t*)", _records)
    _consecutive(f"svst{_count}[_{{t}}]", ALL, f"void(pg, t*, <t>x{_count})", _store_records)
_consecutive("svldnt1[_{t}]", ALL, "<t>(pg, const t*)", _load)
_consecutive("svstnt1[_{t}]", ALL, "void(pg, t*, <t>)", _store)
row("svld1rq[_{t}]", ALL, "<t>(pg, const t*)", _load_segment)


def _write_ffr(s: Site, mask: Expression = -1) -> None:
    s.ffr = s(mask, s.svbool)


row("svsetffr", BYTES, "void()", _write_ffr, ffr="sets")
row("svwrffr", BYTES, "void(pg)", _write_ffr, ffr="sets")
row("svrdffr", BYTES, "pg()", lambda s: s.ffr, ffr="needs")
row("svrdffr_z", BYTES, "pg(pg)", lambda s, pg: o.And(pg, s.ffr), ffr="needs")


def _addresses(s: Site, bases: SSAValue, indices: SSAValue, size: int) -> Expression:
    return o.Add(bases, o.Mul(indices, size))


for _bits, _letter in LETTERS.items():
    _prefetch = (lambda s, *ignored: None, lambda element: _PREFETCHES)
    row(f"svprf{_letter}", BYTES, "void(svbool, const void*, #)", *_prefetch)
    row(f"svprf{_letter}_vnum", BYTES, "void(svbool, const void*, s64, #)", *_prefetch)
    for _sign in "su":
        _unit = f"[{{{_sign}}}]{'index' if _bits > 8 else 'offset'}"
        _signature = f"void(svbool, const void*, <{_sign}>, #)"
        row(f"svprf{_letter}_gather_{_unit}", elements("u", 32), _signature, *_prefetch)
        _name = f"svadr{_letter}[_{{t}}base]_{_unit}"
        row(_name, elements("u", 32), f"<t>(<t>, <{_sign}>)", partial(_addresses, size=_bits // 8))
