"""The RISC-V vector extension.

Until `vsetvli` instructions are inserted, each op says what it needs: the element width `sew`, the
lanes per 64 bits of VLEN in `lanes`, and the vector length `vl` (all lanes if it has none). It keeps
inactive lanes if it has the operand `old` or the field `keep`. A fixed-point op
names in `rounding` the value of vxrm that it needs.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from vdialects.dialects.isa import rv
from vdialects.dialects.isa.registers import RegisterClass, register_type
from vdialects.dialects.isa.rv import F, X
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("rvv")


def _group(width: int) -> RegisterClass:
    cls = RegisterClass(f"m{width}", "v", 8 * width, RegType, scalable=True, width=width)
    for first in range(0, 32, width):
        cls.add(f"v{first}" if width == 1 else f"v{first}m{width}", first, f"v{first}")
    return cls


GROUPS = {width: _group(width) for width in (1, 2, 4, 8)}
M1, _ANY = GROUPS[1], tuple(GROUPS.values())
V0 = M1["v0"]


def _vtype_problem(fields: Mapping[str, object]) -> str | None:
    sew, lanes = fields.get("sew", 8), fields.get("lanes", 1)
    if not (isinstance(sew, int) and sew in (8, 16, 32, 64)):
        return "sew must be 8, 16, 32 or 64"
    if not (isinstance(lanes, int) and lanes > 0 and lanes.bit_count() == 1 and sew * lanes <= 512):
        return "lanes must be a power of two, and fill at most 8 registers"
    return None


rvv = Table("rvv", (RegType, rv.RegType), field_problem=_vtype_problem)

# fmt: off
_D, _A, _B = slot("d", *_ANY), slot("a", *_ANY), slot("b", *_ANY)
_VL = slot("vl", X, optional=True)
_MASK = slot("mask", M1, optional=True, late=True, only=(V0,))
_OLD = slot("old", *_ANY, tied=True, optional=True)
_SECOND = {"v": _B, "x": slot("b", X), "f": slot("b", F)}
_RATIO_ONLY = {"traits": {"any element width"}}


def _shape(syntax: str, *operands: Slot, result: Slot | None = _D, masks: bool = True, apart: bool = False) -> Shape:
    """`apart` keeps the result off the vector operands, as a change of element width requires."""
    if apart:
        operands = tuple(replace(s, late=True) if M1 in s.classes and not s.tied else s for s in operands)
    merges = result is _D and not any(s.tied for s in operands)
    state = (_VL, *([_MASK] if masks else []), *([_OLD] if merges else []))
    syntax += "|, {mask}.t" if masks else ""
    return Shape(syntax, (result,) if result else (), (*operands, *state), ("sew", "lanes"), ("keep",))


def _binary(names: str, forms: str, cost: str, rounds: bool = False, **options: object) -> None:
    """One row for each name and form. The form's last letter is the kind of the second operand."""
    for form in forms.split():
        second = [] if form[1] == "i" else [_SECOND[form[1]]]
        shape = _shape("{op} {d}, {a}, " + ("{b}" if second else "{imm}"), _A, *second, **options)  # pyright: ignore[reportArgumentType]
        shape = replace(shape, fields=(*shape.fields, "rounding")) if rounds else shape
        rvv.each(" ".join(f"{name}.{form}" for name in names.split()), shape, cost)


_binary("vadd vand vor vxor vsll vsrl vsra", "vv vx vi", "vector")
_binary("vsub", "vv vx", "vector")
_binary("vrsub", "vx vi", "vector")
_binary("vsadd vsaddu", "vv vx vi", "vector minimum")
_binary("vssub vssubu", "vv vx", "vector minimum")
_binary("vaadd vaaddu vasub", "vv vx", "vector minimum", rounds=True)
_binary("vsmul", "vv vx", "vector multiply", rounds=True)
_binary("vssra vssrl", "vv vx vi", "vector", rounds=True)
# Without a shift, these need no rounding mode.
_CLIPPING = _shape("{op} {d}, {a}, {imm}", _A, apart=True)
rvv.each("vnclip.wi vnclipu.wi", replace(_CLIPPING, optional_fields=("keep", "rounding")), "vector narrow")
_binary("vrgather", "vv", "permute", apart=True)
_binary("vmin vminu vmax vmaxu", "vv vx", "vector minimum")
_binary("vmul vmulh vmulhu", "vv vx", "vector multiply")
_binary("vdiv vdivu vrem vremu", "vv vx", "vector divide")
_binary("vfadd vfsub vfmul vfmin vfmax vfsgnj", "vv vf", "vector float")
_binary("vfsgnjn vfsgnjx", "vv", "vector float")
_binary("vfrsub", "vf", "vector float")
_binary("vfdiv", "vv vf", "vector float divide")
_binary("vfrdiv", "vf", "vector float divide")
_binary("vwadd vwaddu vwsub vwsubu vwmul vwmulu", "vv vx", "vector widen", apart=True)
_binary("vnsrl vnsra", "wi", "vector narrow", apart=True)
_binary("vslide1up vslideup", "vx", "slide", apart=True)
_binary("vfslide1up", "vf", "slide", apart=True)
_binary("vslidedown", "vx", "slide")
_binary("vslideup vslidedown", "vi", "slide", apart=True)
for _name in ("vwadd", "vwaddu"):
    rvv(f"{_name}.wv", _shape("{op} {d}, {a}, {b}", _A, replace(_B, late=True)), "vector widen")

_MASK_RESULT = {"result": slot("d", M1), "apart": True, "masks": False}
_binary("vmseq vmsne vmsle vmsleu", "vv vx vi", "vector compare", **_MASK_RESULT)
_binary("vmslt vmsltu", "vv vx", "vector compare", **_MASK_RESULT)
_binary("vmsgt vmsgtu", "vx vi", "vector compare", **_MASK_RESULT)
_binary("vmfeq vmfne vmflt vmfle", "vv vf", "vector float compare", **_MASK_RESULT)
_binary("vmfgt vmfge", "vf", "vector float compare", **_MASK_RESULT)

# vmacc is a + b * c, and vmadd is a * b + c.
_SUM, _C = slot("a", *_ANY, tied=True), slot("c", *_ANY)
for _name, _other, _scalar, _cost in (
    ("vmacc", "vmadd", "x", "vector multiply"), ("vnmsac", "vnmsub", "x", "vector multiply"),
    ("vfmacc", "vfmadd", "f", "vector fused"), ("vfnmsac", "vfnmsub", "f", "vector fused"), ("vfmsac", "vfmsub", "f", "vector fused"),
):
    for _form in ("v", _scalar):
        _ACCUMULATING = _shape("{op} {d}, {b}, {c}", _SUM, _SECOND[_form], _C)
        rvv(f"{_name}.v{_form}", _ACCUMULATING, _cost, commutes=(f"{_other}.v{_form}", "a", "c"))
        rvv(f"{_other}.v{_form}", _ACCUMULATING, _cost, commutes=_form == "v")
for _form in "vx":
    rvv.each(f"vwmacc.v{_form} vwmaccu.v{_form}", _shape("{op} {d}, {b}, {c}", _SUM, _SECOND[_form], _C, apart=True), "vector widen")

for _form in "vf":
    rvv(f"vfwmaccbf16.v{_form}", _shape("{op} {d}, {b}, {c}", _SUM, _SECOND[_form], _C, apart=True), "vector convert width")
_binary("vandn", "vv", "vector")
_binary("vrol", "vv vx", "vector")
_binary("vror", "vi", "vector")
_binary("vwsll", "vi", "vector widen", apart=True)

_UNARY, _RESIZING = _shape("{op} {d}, {a}", _A), _shape("{op} {d}, {a}", _A, apart=True)
rvv("vfsqrt.v", _UNARY, "vector float divide")
rvv.each("vsext.vf2 vsext.vf4 vsext.vf8 vzext.vf2 vzext.vf4 vzext.vf8", _RESIZING, "vector")
rvv.each("vfcvt.f.x.v vfcvt.f.xu.v vfcvt.rtz.x.f.v vfcvt.rtz.xu.f.v", _UNARY, "vector convert")
rvv.each("vfwcvt.f.x.v vfwcvt.f.xu.v vfwcvt.rtz.x.f.v vfwcvt.rtz.xu.f.v vfwcvt.f.f.v", _RESIZING, "vector convert width")
rvv.each("vfncvt.f.x.w vfncvt.f.xu.w vfncvt.rtz.x.f.w vfncvt.rtz.xu.f.w vfncvt.f.f.w", _RESIZING, "vector convert width")
rvv.each("vfwcvtbf16.f.f.v vfncvtbf16.f.f.w", _RESIZING, "vector convert width")
rvv.each("vclz.v vctz.v vcpop.v vrev8.v vbrev8.v vbrev.v", _UNARY, "vector")
rvv("vcompress.vm", _shape("{op} {d}, {a}, {b}", _A, slot("b", M1), masks=False, apart=True), "permute")
rvv("viota.m", _shape("{op} {d}, {a}", slot("a", M1), apart=True), "slide")
rvv("vid.v", _shape("{op} {d}"), "vector")

_CHOICE = slot("choice", M1, late=True, only=(V0,))
for _move, _merge, _form in (("vmv", "vmerge", "v"), ("vmv", "vmerge", "x"), ("vfmv", "vfmerge", "f")):
    rvv(f"{_move}.v.{_form}", _shape("{op} {d}, {b}", _SECOND[_form], masks=False), "vector")
    rvv(f"{_merge}.v{_form}m", _shape("{op} {d}, {a}, {b}, {choice}", _A, _SECOND[_form], _CHOICE, masks=False), "vector")
rvv("vmv.v.i", _shape("{op} {d}, {imm}", masks=False), "vector")
rvv("vmerge.vim", _shape("{op} {d}, {a}, {imm}, {choice}", _A, _CHOICE, masks=False), "vector")

_MA, _MB, _MD = slot("a", M1), slot("b", M1), slot("d", M1)
rvv.each("vmand.mm vmor.mm vmxor.mm vmandn.mm vmorn.mm vmnand.mm", _shape("{op} {d}, {a}, {b}", _MA, _MB, result=_MD, masks=False), "mask", **_RATIO_ONLY)
rvv.each("vmset.m vmclr.m", _shape("{op} {d}", result=_MD, masks=False), "mask", **_RATIO_ONLY)
rvv.each("vmsbf.m vmsif.m", _shape("{op} {d}, {a}", _MA, result=_MD, apart=True), "mask", **_RATIO_ONLY)
rvv.each("vcpop.m vfirst.m", _shape("{op} {d}, {a}", _MA, result=slot("d", X)), "mask test", **_RATIO_ONLY)

# A scalar in a vector register is lane 0 of a single register. A reduction of no lanes leaves it.
_REDUCING = _shape("{op} {d}, {b}, {a}", slot("a", M1, tied=True), _B, result=_MD)
rvv.each("vredsum.vs vredand.vs vredor.vs vredxor.vs vredmin.vs vredminu.vs vredmax.vs vredmaxu.vs", _REDUCING, "reduce")
rvv.each("vfredusum.vs vfredmin.vs vfredmax.vs", _REDUCING, "reduce float")
rvv("vfredosum.vs", _REDUCING, "reduce in order")
for _prefix, _letter, _class in (("vmv", "x", X), ("vfmv", "f", F)):
    rvv(f"{_prefix}.{_letter}.s", Shape("{op} {d}, {a}", (slot("d", _class),), (_A,), ("sew",)), "lane zero", traits={"any length"})
    rvv(f"{_prefix}.s.{_letter}", Shape("{op} {d}, {a}", (_MD,), (slot("a", _class),), ("sew",)), "lane zero", traits={"some length"})

_BASE, _STRIDE, _OFFSETS = slot("base", X), slot("stride", X), slot("offsets", *_ANY, late=True)
rvv("vle", _shape("{op}{sew}.v {d}, ({base})", _BASE), "vector load", Effect.READS, **_RATIO_ONLY)
_TRIMMING = _shape("vle{sew}ff.v {d}, ({base})", _BASE)
rvv("vleff", replace(_TRIMMING, syntax=_TRIMMING.syntax + "|\n\tcsrr {count}, vl", results=(_D, slot("count", X))), "vector load", Effect.READS)
rvv("vse", _shape("{op}{sew}.v {a}, ({base})", _A, _BASE, result=None), "vector store", Effect.WRITES, **_RATIO_ONLY)
rvv("vlm.v", _shape("{op} {d}, ({base})", _BASE, result=_MD, masks=False), "vector load", Effect.READS, **_RATIO_ONLY)
rvv("vsm.v", _shape("{op} {a}, ({base})", _MA, _BASE, result=None, masks=False), "vector store", Effect.WRITES, **_RATIO_ONLY)
rvv("vlse", _shape("{op}{sew}.v {d}, ({base}), {stride}", _BASE, _STRIDE), "by element", Effect.READS, **_RATIO_ONLY)
rvv("vsse", _shape("{op}{sew}.v {a}, ({base}), {stride}", _A, _BASE, _STRIDE, result=None), "by element", Effect.WRITES, **_RATIO_ONLY)
rvv("vluxei", _shape("{op}{eew}.v {d}, ({base}), {offsets}", _BASE, _OFFSETS), "by element", Effect.READS)
rvv("vsoxei", _shape("{op}{eew}.v {a}, ({base}), {offsets}", _A, _BASE, _OFFSETS, result=None), "by element", Effect.WRITES)
for _count in (2, 3, 4):
    _FIELDS, _SEGMENT = tuple(slot(f"field{n}", *_ANY, part=n) for n in range(_count)), "{op}e{sew}.v {field0}, ({base})"
    rvv(f"vlseg{_count}", replace(_shape(_SEGMENT, _BASE, result=None), results=_FIELDS), "segment", Effect.READS)
    rvv(f"vsseg{_count}", _shape(_SEGMENT, *_FIELDS, _BASE, result=None), "segment", Effect.WRITES)

rvv("csrwi_vxrm", Shape("{op} vxrm, {imm}"), "alu", Effect.UNKNOWN)
rvv("vmv_whole", Shape("{op}{count}r.v {d}, {a}", (_D,), (_A,)), "vector", traits={"any valid state"})
rvv("vl_whole", Shape("{op}{count}re8.v {d}, ({base})", (_D,), (_BASE,)), "vector load", Effect.READS)
rvv("vs_whole", Shape("{op}{count}r.v {a}, ({base})", (), (_A, _BASE)), "vector store", Effect.WRITES)
rvv("csrr_vlenb", Shape("{op} {d}, vlenb", (slot("d", X),)), "alu")
_VTYPE = "e{sew}, {lmul}, {tail}, {inactive}"
rvv("vsetvli", Shape("{op} {d}, {a}, " + _VTYPE, (slot("d", X),), (slot("a", X),), ("lanes",)), "configure")
rvv("vsetivli", Shape("{op} {d}, {imm}, " + _VTYPE, (slot("d", X),), (), ("lanes",)), "configure")
# fmt: on

rvv.add_inline_assembly("alu")
