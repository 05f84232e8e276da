"""Selects Thumb-2's scalar instructions. Special cases come before the general rule."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.t32 import SP, ZR, t32
from vdialects.dialects.kinds import Kind, f32, i1, i32, kind_of
from vdialects.dialects.opcodes import Add, And, AShr, LShr, Mul, Not, Or, Select, Shl, Sub, Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.rewriting.editing import retype, users
from vdialects.transforms.rewriting.patterns import Rules, c, d, w, x, y, z
from vdialects.transforms.target.selector import Selector, signals
from vdialects.transforms.targets.arm_conditions import FLOAT_CODES, INTEGER_CODES
from vdialects.transforms.targets.mve import immediates
from vdialects.transforms.targets.mve.immediates import WORD, is_modified, move_constant

RULES = rule = Rules()
OPPOSITE = {"eq": "ne", "lt": "ge", "le": "gt", "lo": "hs", "ls": "hi", "mi": "pl", "z": "nz"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
ROUNDING_ROWS = {
    o.Floor: "vrintm",
    o.Ceil: "vrintp",
    o.FTrunc: "vrintz",
    o.Round: "vrinta",
    o.RoundEven: "vrintn",
}
FLOAT_ROWS = {
    o.FAdd: "vadd",
    o.FSub: "vsub",
    o.FMul: "vmul",
    o.MinNum: "vminnm",
    o.MaxNum: "vmaxnm",
}
IMPLIED = {"f": lambda s, kind: kind.bits}


def _or_zero(value: SSAValue) -> Any:
    return ZR if constant_of(value) == 0 else value


def adopt(s: Selector, twin: Operation, value: SSAValue) -> None:
    """`value` is a by-product that equals the result of `twin`, an op above in this block.

    It serves the users below, so that `twin` may need no instruction.
    """
    above, op = set[Operation](), twin
    while op is not s.root:
        above.add(op)
        if (op := op.next_op) is None:
            return
    twin.results[0].replace_uses_with_if(value, lambda use: use.operation not in above)


def serve_halves(
    s: Selector, half: Primitive, whole: Primitive, term: Callable[[], Term]
) -> SSAValue:
    """One instruction, where the 64-bit op stands, serves all who want a half of that."""
    s.block, s.anchor = block_of(whole), whole
    parts = dict(zip((o.LowHalf, o.HighHalf), s.emit(term()).results))
    for part in parts.values():
        retype(part, half.result.type)  # Some of their users are not selected yet.
    for user in users(whole.result):
        if isinstance(user, Primitive) and user.opcode in parts and user is not half:
            user.result.replace_all_uses_with(parts[user.opcode])
    return parts[half.opcode]


@rule.on(o.Const())
def _constant(op: Primitive, kind: Kind) -> Term:
    pattern = op.number("value")
    if kind.is_integer:
        return move_constant(pattern & 1 if kind is i1 else pattern)
    if immediates.is_small_float(number := kind.decode(pattern)):
        return t32.vmov_imm(imm=str(number))
    if kind is f32:
        return t32.vmov_in(move_constant(pattern))
    return t32.vmov_pair_in(move_constant(pattern), move_constant(pattern >> 32))


rule(o.AddressOf(), lambda op: t32.movw_address(symbol=Symbol(op.symbol)))
rule(o.StackSave(), t32.mov_sp(SP))
rule(o.StackRestore(x), t32.mov_sp(x, d=SP))
rule(o.LoopStart(x), t32.loop_start(x))
rule(o.LoopStep(x), lambda op, x: t32.loop_step(x, lanes=op.number("lanes")))

# Conditions. Each rule sets the flags anew, and gives them with the condition code.
_CONDITIONS = condition = Rules()
Flags = tuple[SSAValue, str]


def _flags(s: Selector, value: SSAValue) -> Flags:
    return s.choose(_CONDITIONS, value) or (s(t32.cmp_imm(value, imm=0)), "ne")


def _if(s: Selector, value: SSAValue) -> dict[str, Any]:
    return dict(zip(("flags", "cc"), _flags(s, value)))


def _unless(s: Selector, value: SSAValue) -> dict[str, Any]:
    flags, code = _flags(s, value)
    return {"flags": flags, "cc": OPPOSITE[code]}


@condition.on(Not(x))
def _negated(s: Selector, x: SSAValue) -> Flags:
    flags, code = _flags(s, x)
    return flags, OPPOSITE[code]


def _compare(s: Selector, opcode: o.Opcode, x: SSAValue, y: SSAValue) -> Flags:
    for code, value, other in zip(INTEGER_CODES[opcode], (x, y), (y, x)):
        if (number := constant_of(other)) is None:
            continue
        tested = producer(value, And) if number == 0 and opcode in (o.Eq, o.Ne) else None
        if tested and (bits := constant_of(tested.inputs[1])) is not None and is_modified(bits):
            return s(t32.tst_imm(tested.inputs[0], imm=bits & WORD)), code
        if is_modified(number):
            return s(t32.cmp_imm(value, imm=number & WORD)), code
        if is_modified(-number):
            return s(t32.cmn_imm(value, imm=-number & WORD)), code
    return s(t32.cmp(x, y)), INTEGER_CODES[opcode][0]


for opcode in INTEGER_CODES:
    condition(opcode(x, y), lambda s, op, x, y: _compare(s, op.opcode, x, y))


@condition.on(*(opcode(x, y) for opcode in FLOAT_CODES))
def _compare_floats(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Flags:
    if signals(op):
        return s(t32.vcmpe(y, x), kind_of(x)), FLOAT_CODES[op.opcode][1]
    for code, value, other in zip(FLOAT_CODES[op.opcode], (x, y), (y, x)):
        if constant_of(other) == 0:
            return s(t32.vcmp_zero(value), kind_of(x)), code
    return s(t32.vcmp(y, x), kind_of(x)), FLOAT_CODES[op.opcode][1]


# Pairs compare as x:z against y:w.
_PAIR_COMPARISONS = [
    Select(o.Eq(x, y), low(z, w), high(x, y, bind="test"))
    for low, highs in ((o.ULt, (o.SLt, o.ULt)), (o.ULe, (o.SLe, o.ULe)))
    for high in highs
]


@condition.on(*_PAIR_COMPARISONS)
def _compare_pairs(s: Selector, test: Primitive, z: SSAValue, w: SSAValue) -> Flags:
    is_strict = test.opcode in (o.SLt, o.ULt)
    lows, highs = ((z, w), test.inputs) if is_strict else ((w, z), test.inputs[::-1])
    flags = s.emit(t32.sbcs(*highs, t32.cmp(*lows))).results[1]
    return flags, INTEGER_CODES[test.opcode][not is_strict]


condition(o.AnyLane(x), lambda s, x: (s(t32.cmp_imm(mve.vmrs(x), imm=0)), "ne"))


def branch(s: Selector, value: SSAValue, *successors: Block) -> Term:
    test = producer(value, o.Eq, o.Ne)
    if test and constant_of(test.inputs[1]) == 0:
        tested, is_zero = test.inputs[0], test.opcode is o.Eq
        if producer(tested, o.LoopStep):
            return t32.loop_end(tested, cc="eq" if is_zero else "ne", successors=successors)
        if not (producer(tested, And) and tested.has_one_use()):
            return t32.cb(tested, cc="z" if is_zero else "nz", successors=successors)
    if found := s.choose(_CONDITIONS, value):
        return t32.b_if(found[0], cc=found[1], successors=successors)
    return t32.cb(value, cc="nz", successors=successors)


for pattern in (o.AnyLane(), *(op() for op in (*INTEGER_CODES, *FLOAT_CODES)), *_PAIR_COMPARISONS):
    rule(pattern, lambda s, op: t32.cset(**_if(s, op.result)))


@rule.on(Select(x, y, z), when=lambda kind: kind.is_float)
def _select_float(s: Selector, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    flags, code = _flags(s, x)
    for own, values in ((code, (y, z)), (OPPOSITE[code], (z, y))):
        if own in ("eq", "ge", "gt"):
            return t32.vsel(*values, flags, cc=own)
    return t32.vmov_if(z, y, flags, cc=code)


def _shifted(name: str, value: SSAValue) -> dict[str, Any]:
    """An operand that the instruction shifts on the way in."""
    shift = producer(value, AShr, Shl) if value.has_one_use() else None
    if shift is None or not 0 < (amount := constant_of(shift.inputs[1]) or 0) < 32:
        return {name: value}
    return {name: shift.inputs[0], "shift": _SHIFTS[shift.opcode], "amount": amount}


_UPDATES = {Add: "add", Sub: "sub", Or: "orr", o.Xor: "eor"}


@rule.on(
    *(Select(x, opcode(z, y, once=True, bind="update"), z) for opcode in _UPDATES),
    *(Select(x, z, opcode(z, y, once=True, bind="update")) for opcode in _UPDATES),
    when=lambda kind: kind.is_integer and kind is not i1,
)
def _update_if(
    s: Selector, op: Primitive, update: Primitive, x: SSAValue, y: SSAValue, z: SSAValue
) -> Term | None:
    """An `it` starts along with the instruction before it, where `csel` takes a cycle."""
    if any(user.parent is op.parent and op.is_before_in_block(user) for user in users(z)):
        return None
    name, number = _UPDATES[update.opcode], constant_of(y)
    if name == "add" and number is not None and is_modified(-number):
        name, number = "sub", -number
    if number is not None and is_modified(number):
        row, operand = t32[f"{name}_imm_if"], {"imm": number & WORD}
    else:
        row, operand = t32[f"{name}_if"], _shifted("b", y)
    return row(z, **operand, **(_if if op.inputs[2] is z else _unless)(s, x))


rule(Select(x, z, o.Neg(y)), lambda s, x, y, z: t32.csneg(z, y, **_if(s, x)))
rule(Select(x, o.Neg(y), z), lambda s, x, y, z: t32.csneg(z, y, **_unless(s, x)))
rule(Select(x, y, z), lambda s, x, y, z: t32.csel(_or_zero(y), _or_zero(z), **_if(s, x)))
rule(o.Abs(x), t32.csneg(x, x, t32.cmp_imm(x, imm=0), cc="pl"))
for clamp in (o.SMin(o.SMax(x, c), d), o.SMax(o.SMin(x, d), c)):
    for row, lowest, sign_bits in ((t32.ssat, lambda d: ~d, 1), (t32.usat, lambda d: 0, 0)):
        rule(
            clamp,
            lambda x, d, row=row, more=sign_bits: row(
                **_shifted("a", x), width=d.bit_length() + more
            ),
            when=lambda c, d, lowest=lowest: d > 0 and d & d + 1 == 0 and c == lowest(d),
        )
rule(o.SMax(x, 0), t32.bic(x, x, shift="asr", amount=31))


@rule.on(*(opcode(x, y) for opcode in (o.SMin, o.SMax, o.UMin, o.UMax)))
def _extreme(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    flags, code = _compare(s, o.SLt if op.opcode in (o.SMin, o.SMax) else o.ULt, x, y)
    order = (x, y) if op.opcode in (o.SMin, o.UMin) else (y, x)
    return t32.csel(*map(_or_zero, order), flags, cc=code)


# The high halves of sums, differences and products. Their instructions also make the low half.
CARRY = o.ZExt(o.ULt(Add(y, z, bind="low"), y))
_BORROW = o.ZExt(o.ULt(y, z))


def _is_a_carry(value: SSAValue) -> bool:
    extension = producer(value, o.ZExt)
    return extension is not None and producer(extension.inputs[0], o.ULt) is not None


def _is_word(y: SSAValue) -> bool:
    return kind_of(y) is i32


def twin_of(opcode: o.Opcode, first: SSAValue, second: SSAValue) -> Primitive | None:
    orders = [(first, second), (second, first)][: 1 + opcode.commutes]
    found = (op for op in users(first) if isinstance(op, Primitive) and op.opcode is opcode)
    return next((op for op in found if op.inputs in orders), None)


@rule.on(Add(x, CARRY), when=_is_word)
def _add_with_carry(s: Selector, x: SSAValue, low: Primitive) -> Any:
    highs = producer(x, Add) if x.has_one_use() else None
    if highs and any(map(_is_a_carry, highs.inputs)):
        highs = None  # That sum has an instruction of its own.
    total, flags = s.emit(t32.adds(*low.inputs)).results
    adopt(s, low, total)
    if highs is None:
        return t32.adc_imm(x, flags, imm=0)
    return t32.adc(highs.inputs[0], flags=flags, **_shifted("b", highs.inputs[1]))


@rule.on(Sub(x, _BORROW), when=_is_word)
def _subtract_with_borrow(s: Selector, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    rest, flags = s.emit(t32.subs(y, z)).results
    if low := twin_of(Sub, y, z):
        adopt(s, low, rest)
    highs = producer(x, Sub) if x.has_one_use() else None
    return t32.sbc(*highs.inputs, flags) if highs else t32.sbc_imm(x, flags, imm=0)


@rule.on(o.SMulHigh(x, y), o.UMulHigh(x, y))
def _whole_product(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Any:
    low, is_signed = twin_of(Mul, x, y), op.opcode is o.SMulHigh
    if low is None and is_signed:
        return t32.smmul(x, y)
    made = s.emit((t32.smull if is_signed else t32.umull)(x, y))
    if low is not None:
        adopt(s, low, made.results[0])
    return made.results[1]


def _moves_pointer(op: Primitive, x: SSAValue, c: int) -> bool:
    """Whether an access will most likely move its base by this much, at no cost."""

    def can_move(access: Operation) -> bool:
        if not isinstance(access, Primitive) or access.opcode not in (o.Load, o.Store):
            return False
        if access.address is not x or access.parent is not op.parent:
            return False
        if access.kind.is_vector:
            return immediates.fits_vector_access(c, access.memory_bytes)
        return c == access.memory_bytes if access.kind.is_float else abs(c) < 256

    is_carried = all(user.successors for user in users(op.result))
    return isinstance(x, BlockArgument) and is_carried and any(map(can_move, users(x)))


# Integer arithmetic. An i1 is 0 or 1.
rule(Add(x, c), t32.add_step(x, imm=c), when=_moves_pointer)
rule(Add(x, c), t32.add_imm(x, imm=c), when=lambda c: immediates.fits_add(c))
rule(Add(x, c), lambda x, c: t32.sub_imm(x, imm=-c), when=lambda c: immediates.fits_add(-c))
rule(Sub(c, x), lambda x, c: t32.rsb_imm(x, imm=c & WORD), when=lambda c: is_modified(c))
rule(Add(x, Mul(y, z, once=True)), t32.mla(y, z, x))
rule(Sub(x, Mul(y, z, once=True)), t32.mls(y, z, x))
rule(Not(x), t32.eor_imm(x, imm=1), when=lambda kind: kind is i1)
rule(Not(x), t32.mvn(x))
for opcode, row in ((And, t32.bic), (Or, t32.orn)):
    rule(opcode(x, Not(y)), row(x, y), when=lambda kind: kind is not i1)
rule(
    Or(Shl(x, c), LShr(x, d)),
    t32.ror_imm(x, imm=d),
    when=lambda c, d, kind: c > 0 and d > 0 and c + d == kind.bits == 32,
)
rule(
    And(LShr(x, d, once=True), c),
    lambda x, c, d: t32.ubfx(x, lsb=d, width=c.bit_length()),
    when=lambda c, d: c > 0 and c & c + 1 == 0 and 0 <= d <= 32 - c.bit_length(),
)
rule(And(x, 0xFFFF, kind=i32), t32.uxth(x))
for opcode, name, negated in ((And, "and", "bic"), (Or, "orr", "orn"), (o.Xor, "eor", None)):
    for row, flip in ((name, 0), *([(negated, WORD)] if negated else [])):
        rule(
            opcode(x, c),
            lambda x, c, row=t32[f"{row}_imm"], flip=flip: row(x, imm=c & WORD ^ flip),
            when=lambda c, kind, flip=flip: kind is not i1 and is_modified(c ^ flip),
        )


def _is_shift(c: int, kind: Kind) -> bool:
    return 0 < c < kind.bits


_SHIFTS = {Shl: "lsl", LShr: "lsr", AShr: "asr"}
for opcode, name in ((Add, "add"), (Sub, "sub"), (And, "and"), (Or, "orr"), (o.Xor, "eor")):
    for shift, how in _SHIFTS.items():
        shifted, fields = shift(y, c, once=True), {"shift": how, "amount": c}
        rule(opcode(x, shifted), t32[name](x, y, **fields), when=_is_shift)
        if opcode is Sub:
            rule(Sub(shifted, x), t32.rsb(x, y, **fields), when=_is_shift)
    rule(opcode(x, y), t32[name](x, y))
for shift, how in _SHIFTS.items():
    rule(shift(x, c), t32[f"{how}_imm"](x, imm=c), when=_is_shift)
    rule(shift(x, y), t32[how](x, y))
for row, nearby in ((t32.add, -1), (t32.rsb, 1)):
    rule(
        Mul(x, c),
        lambda x, c, row=row, by=nearby: row(x, x, shift="lsl", amount=(c + by).bit_length() - 1),
        when=lambda c, by=nearby: c > 2 and (c + by).bit_count() == 1,
    )
for opcode, name in ((Mul, "mul"), (o.SDiv, "sdiv"), (o.UDiv, "udiv")):
    rule(opcode(x, y), t32[name](x, y))
rule(o.Ctlz(x), t32.clz(x))
rule(o.Cttz(x), t32.clz(t32.rbit(x)))


def is_zero_extended(value: SSAValue) -> bool:
    """A narrow load clears the bits above what it reads."""
    load = producer(value, o.Load, o.Gather)
    return load is not None and not ("signed" in load.flags and "bits" in load.properties)


# Changes of width.
rule(o.Trunc(x), t32.and_imm(x, imm=1), when=lambda kind: kind is i1)
rule(o.Trunc(x), x)
rule(o.SExt(x), lambda s, x: t32.csetm(**_if(s, x)), when=lambda x: kind_of(x) is i1)
rule(o.SExt(x), lambda x: (t32.sxtb if kind_of(x).bits == 8 else t32.sxth)(x))
rule(o.ZExt(x), x, when=lambda x: kind_of(x) is i1 or is_zero_extended(x))
rule(o.ZExt(x), lambda x: (t32.uxtb if kind_of(x).bits == 8 else t32.uxth)(x))


def _float_operand(name: str, value: SSAValue) -> dict[str, Any]:
    """A lane of a vector is a float register too."""
    lane = producer(value, o.Extract)
    if lane is None or (number := constant_of(lane.inputs[1])) is None:
        return {name: value}
    return {name: lane.inputs[0], f"{name}_lane": number % 4}


# Floats.
rule(o.Fma(o.FNeg(x), y, z), t32.vfms(z, x, y))
rule(o.Fma(x, y, o.FNeg(z)), t32.vfnms(z, x, y))
rule(o.Fma(x, y, z), t32.vfma(z, x, y))
for opcode, name in (FLOAT_ROWS | {o.FDiv: "vdiv"}).items():
    rule(
        opcode(x, y),
        lambda x, y, row=t32[name]: row(**_float_operand("a", x), **_float_operand("b", y)),
    )
for opcode, name in {
    o.FNeg: "vneg",
    o.FAbs: "vabs",
    o.Sqrt: "vsqrt",
    o.Rint: "vrintx",
    **ROUNDING_ROWS,
}.items():
    rule(opcode(x), t32[name](x))
rule(o.Extract(), lambda op: t32.vmov(**_float_operand("a", op.result)))
rule(o.FExt(x), t32.vcvtb(x, to="f32", source="f16"), when=lambda kind: kind is f32)
rule(o.FNarrow(x), t32.vcvtb(x, to="f16", source="f32"), when=lambda kind: kind.is_half)
rule(o.FExt(x), t32.vcvt(x, to="f64", source="f32"))
rule(o.FNarrow(x), t32.vcvt(x, to="f32", source="f64"))
for to_float, to_integer, name in ((o.SIToFP, o.FPToSI, "s32"), (o.UIToFP, o.FPToUI, "u32")):
    rule(
        to_float(x), lambda x, kind, name=name: t32.vcvt(t32.vmov_in(x), to=str(kind), source=name)
    )
    rule(
        to_integer(x),
        lambda x, name=name: t32.vmov_out(t32.vcvt_integer(x, to=name, source=str(kind_of(x)))),
    )
rule(o.Bitcast(x), lambda x, kind: t32.vmov_in(x) if kind.is_float else t32.vmov_out(x))
rule(o.Pair(x, y), t32.vmov_pair_in(x, y), when=lambda kind: kind.is_float)


@rule.on(o.LowHalf(x), o.HighHalf(x), when=lambda x: kind_of(x).is_float)
def _half_of_double(s: Selector, op: Primitive, x: SSAValue) -> SSAValue:
    halves = dict(zip((o.LowHalf, o.HighHalf), s.emit(t32.vmov_pair_out(x)).results))
    for other in users(x):
        if isinstance(other, Primitive) and other is not op and other.opcode in halves:
            adopt(s, other, halves[other.opcode])
    return halves[op.opcode]


# Memory.
_ADDRESSES = address = Rules()
address(Add(x, c), lambda x, c: {"base": x, "offset": c}, when=lambda c, fits: fits(c))
address(
    Add(x, Shl(y, c)),
    lambda x, y, c: {"base": x, "index": y, "amount": c},
    when=lambda c, indexes: indexes and 0 < c < 4,
)
address(Add(x, y), lambda x, y: {"base": x, "index": y}, when=lambda indexes: indexes)


def address_of(s: Selector, op: Primitive) -> dict[str, Any]:
    kind = op.kind

    def fits(offset: int) -> bool:
        if kind.is_vector:
            return immediates.fits_vector_access(
                offset, min(op.number("align", 8), op.memory_bytes)
            )
        return (immediates.fits_float_access if kind.is_float else immediates.fits_integer_access)(
            offset
        )

    indexes = kind.is_integer and not kind.is_vector
    return s.choose(_ADDRESSES, op.address, fits=fits, indexes=indexes) or {"base": op.address}


def _size(op: Primitive) -> str | None:
    size = {1: "b", 2: "h"}.get(op.memory_bytes)
    return f"s{size}" if size and "signed" in op.flags and "bits" in op.properties else size


rule(o.Load(), lambda s, op: t32.vldr(**address_of(s, op)), when=lambda kind: kind.is_float)
rule(o.Load(), lambda s, op: t32.ldr(**address_of(s, op), size=_size(op)))
rule(o.Store(x), lambda s, op, x: t32.vstr(x, **address_of(s, op)), when=lambda kind: kind.is_float)
rule(o.Store(x), lambda s, op, x: t32.str(x, **address_of(s, op), size=_size(op)))
