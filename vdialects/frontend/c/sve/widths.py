"""SVE2's widening and narrowing, which pair a wide lane with the bottom or top narrow one in it."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import kind_of
from vdialects.frontend.c.sve import arithmetic
from vdialects.frontend.c.sve.rows import Element, Formula, elements, row
from vdialects.frontend.c.sve.site import Site, predicated


def _every_other(s: Site, narrow: SSAValue, is_top: bool) -> Expression:
    """The even or the odd lanes, as elements of `t`, which is wider."""
    kind = kind_of(narrow).with_lanes(s.kind.lanes)
    whole = s.view(narrow, s.integers)
    if is_top and kind.is_integer:
        return s.by_type(o.AShr, o.LShr)(whole, kind.bits)
    own = s.view(s.resize(o.LShr(whole, kind.bits) if is_top else whole, kind.bits), kind)
    return s(s.by_type(o.SExt, o.ZExt, o.FExt)(own), s.kind)


def _on_every_other(formula: Formula, is_top: bool) -> Formula:
    def widened(s: Site, *given: SSAValue) -> Expression:
        wide = (it if kind_of(it) is s.kind else s(_every_other(s, it, is_top)) for it in given)
        return formula(s, *wide)

    return widened


_WIDE, _F32 = elements("su", 16), [Element("f", 32)]
for _stem, _elements, _signature, _formula in (
    ("movl", _WIDE, "<t>(<h>)", lambda s, x: x),
    ("addl", _WIDE, "<t>(<h>, <h|n>)", arithmetic.add),
    ("subl", _WIDE, "<t>(<h>, <h|n>)", arithmetic.subtract),
    ("abdl", _WIDE, "<t>(<h>, <h|n>)", arithmetic.distance),
    ("mull", _WIDE, "<t>(<h>, <h|n>)", arithmetic.multiply),
    ("addw", _WIDE, "<t>(<t>, <h|n>)", arithmetic.add),
    ("subw", _WIDE, "<t>(<t>, <h|n>)", arithmetic.subtract),
    ("mlal", [*_WIDE, *_F32], "<t>(<t>, <h>, <h|n>)", arithmetic.add_product),
    ("bfmlal", _F32, "<t>(<t>, <bf16>, <bf16|n>)", arithmetic.add_product),
    ("mlsl", [*_WIDE, *_F32], "<t>(<t>, <h>, <h|n>)", arithmetic.subtract_product),
):
    for _side in "bt":
        _whole = _on_every_other(_formula, _side == "t")
        row(f"sv{_stem}{_side}[_{{t}}]", _elements, _signature, _whole)


def _add_pairs(s: Site, total: SSAValue, narrow: SSAValue) -> Expression:
    return o.Add(total, o.Add(_every_other(s, narrow, False), _every_other(s, narrow, True)))


predicated("svadalp[_{t}]", _WIDE, "<t>(<t>, <h>)", _add_pairs)


def _narrowing(stem: str, pairs: list[tuple[Element, Element]], shift: Formula | None) -> None:
    """The bottom form clears the odd lanes, and the top one keeps the even lanes of a vector."""

    def bottom(s: Site, x: SSAValue, *count: int) -> SSAValue:
        clamp = s.by_type(o.SNarrowSat if s.other.is_signed else o.SUNarrowSat, o.UNarrowSat)
        narrow = (clamp if stem.startswith("q") else o.Trunc)(
            s(shift(s, x, *count)) if shift else x
        )
        return s.resize(s(narrow, s.kind.with_bits(s.other.bits)), s.bits)

    def top(s: Site, even: SSAValue, *operands: Any) -> Expression:
        kept = o.And(s.view(even, s.kind), (1 << s.other.bits) - 1)
        return o.Or(kept, o.Shl(bottom(s, *operands), s.other.bits))

    def counts(element: Element) -> range:
        return range(1, element.bits // 2 + 1)

    suffix, last = ("[_n_{t}]", "<t>, #") if shift else ("[_{t}]", "<t>")
    row(f"sv{stem}b{suffix}", pairs, f"<o>({last})", bottom, counts)
    row(f"sv{stem}t{suffix}", pairs, f"<o>(<o>, {last})", top, counts)


_HALVED = [(it, it._replace(bits=it.bits // 2)) for it in _WIDE]
_TO_UNSIGNED = [(it, Element("u", it.bits // 2)) for it in elements("s", 16)]
for _stem, _shift in (
    ("xt", None),
    ("shr", arithmetic.shift_by),
    ("rshr", arithmetic.shift_rounding),
):
    _narrowing(f"q{_stem}n", _HALVED, _shift)
    _narrowing(f"q{_stem}un", _TO_UNSIGNED, _shift)
    if _shift:
        _narrowing(f"{_stem}n", _HALVED, _shift)
