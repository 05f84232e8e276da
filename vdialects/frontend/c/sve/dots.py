"""Dot and matrix products. Each lane of the sum takes exactly the products that Arm says."""

from __future__ import annotations

from functools import partial

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import kind_of
from vdialects.frontend.c.sve.rows import Element, Formula, elements, row
from vdialects.frontend.c.sve.site import Site, in_each_segment, segment_lanes

_S32 = [Element("s", 32)]


def _product(s: Site, opcode: o.Opcode, side: int, *inputs: SSAValue) -> Expression:
    """In square tiles. Those of a dot product have one sum."""
    term = partial(opcode, rows=side, columns=side)
    return s.on_whole_segments(term, *inputs) if side > 1 else term(*inputs)


def _alike(s: Site, *inputs: SSAValue, side: int = 1) -> Expression:
    return _product(s, s.by_type(o.SMma, o.UMma), side, *inputs)


def _mixed(s: Site, *inputs: SSAValue, side: int = 1) -> Expression:
    return _product(s, o.USMma, side, *inputs)


def _by_lane(formula: Formula) -> Formula:
    def indexed(s: Site, total: SSAValue, x: SSAValue, y: SSAValue, index: int) -> Expression:
        picked = in_each_segment(s, s.view(y, s.kind), index)
        return formula(s, total, x, s.view(s(picked), kind_of(y)))

    return indexed


for _stem, _elements, _first, _second, _formula in (
    ("dot", elements("su", 32), "q", "q", _alike),
    ("usdot", _S32, "u8", "s8", _mixed),
    ("sudot", _S32, "s8", "u8", lambda s, total, x, y: _mixed(s, total, y, x)),
):
    _start = f"<t>(<t>, <{_first}>, <{_second}"
    row(f"sv{_stem}[_{{t}}]", _elements, f"{_start}|n>)", _formula)
    row(f"sv{_stem}_lane[_{{t}}]", _elements, f"{_start}>, #)", _by_lane(_formula), segment_lanes)
row("svmmla[_{t}]", elements("su", 32, 32), "<t>(<t>, <q>, <q>)", partial(_alike, side=2))
row("svusmmla[_{t}]", _S32, "<t>(<t>, <u8>, <s8>)", partial(_mixed, side=2))
