"""What the instructions of the fixed-point rules do, after the manuals of their architectures."""

import operator
import re
from functools import cache

import z3
from meanings import Numbers, rounded

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.ranges import signed_limits, unsigned_limits

_BITS = {"b": 8, "h": 16, "s": 32, "d": 64}
_X86_BITS = {"b": 8, "w": 16, "d": 32, "q": 64}


class Register:
    """Its lanes are worked out as they are asked for."""

    def __init__(self, bits, lane):
        self.bits, self._lane = bits, cache(lane)

    def __call__(self, number, bits):
        if bits > self.bits:
            count = bits // self.bits
            return z3.Concat(*(self._lane(number * count + at) for at in reversed(range(count))))
        whole, start = divmod(number * bits, self.bits)
        return z3.simplify(z3.Extract(start + bits - 1, start, self._lane(whole)))


class Machine:
    """Gives the register of each value. What lies above an element in its container is unknown."""

    def __init__(self, values, container_of):
        self.values, self.algebra, self.container_of = values, values.algebra, container_of
        self.register = cache(self._register)

    def _register(self, value):
        if not isinstance(op := value.owner, MachineOp):
            kind = kind_of(value)
            size = self.container_of(kind) if kind.is_vector else 64
            return Register(
                size, lambda at: self.padded(self.values(value, at * kind.is_vector)[0], size)
            )
        operands = {slot.name: self._operand(v) for slot, v in zip(op.operand_slots, op.operands)}
        return MODELS[op.dialect_name()](self, op.row.name, **op.fields, **operands)

    def _operand(self, value):
        """A scalar serves every lane."""
        register = self.register(value)
        return (lambda _, bits: register(0, bits)) if _is_scalar(value) else register

    def padded(self, element, size):
        spare = size - element.size()
        return z3.Concat(_unknown(spare), element) if spare else element

    def lanewise(self, function, bits, is_signed, *inputs, to=None):
        """`function` takes exact numbers. A result of fewer bits fills the bottom of its lane."""
        limits = (signed_limits if is_signed else unsigned_limits)(bits)
        m = Numbers(self.algebra, to or bits, [(limits, limits)])
        m.saturated = m.signed if is_signed else m.unsigned

        def lane(at):
            numbers = (
                self.algebra.read(e(at, bits), bits, is_signed, 2 * bits + 3) for e in inputs
            )
            return self.padded(self.algebra.wrap(function(m, *numbers), m.bits), max(bits, m.bits))

        return Register(max(bits, m.bits), lane)


def _is_scalar(value):
    op = value.owner
    return op.dialect_name() == "t32" if isinstance(op, MachineOp) else not kind_of(value).is_vector


def _unknown(bits):
    return z3.FreshConst(z3.BitVecSort(bits))


def _number(number):
    return lambda _, bits: z3.BitVecVal(number, bits)


# Arm. A mnemonic spells its meaning: q saturates, r rounds, h halves, d doubles and n narrows.
def _arm_shift(saturates, rounds):
    def shift(m, a, count):
        """By the signed count in the lowest byte. Counts past the width do not come up."""
        count = z3.SignExt(count.size() - 8, z3.Extract(7, 0, count))
        result = m.where(count < 0, rounded(a, -count) if rounds else a >> -count, a << count)
        return m.saturated(result) if saturates else result

    return shift


_ARM = {
    "qadd": lambda m, a, b: m.saturated(a + b), "qsub": lambda m, a, b: m.saturated(a - b),
    "hadd": lambda m, a, b: a + b >> 1, "rhadd": lambda m, a, b: a + b + 1 >> 1,
    "hsub": lambda m, a, b: a - b >> 1, "abd": lambda m, a, b: m.magnitude(a - b),
    "mulh": lambda m, a, b: m.times(a, b) >> m.bits,
    "rmulh": lambda m, a, b: rounded(m.times(a, b), m.bits),
    "qdmulh": lambda m, a, b: m.signed(2 * m.times(a, b) >> m.bits),
    "qrdmulh": lambda m, a, b: m.signed(rounded(2 * m.times(a, b), m.bits)),
    "qshl": _arm_shift(True, False), "rshl": _arm_shift(False, True),
    "rshr": lambda m, a, b: rounded(a, b),
    "rsb": lambda m, a, b: b - a, "subr": lambda m, a, b: b - a,
    "neg": lambda m, a: -a, "qneg": lambda m, a: m.signed(-a),
    "qabs": lambda m, a: m.signed(m.magnitude(a)),
}  # fmt: skip


def _arm(machine, stem, bits, is_signed, a, b=None, imm=None):
    if narrows := re.fullmatch(r"q(r?)(?:mov|xt|shr)(u?)nb", stem):

        def narrowed(m, number):
            number = rounded(number, imm) if narrows[1] else number >> (imm or 0)
            return m.unsigned(number) if narrows[2] else m.saturated(number)

        return machine.lanewise(narrowed, bits, is_signed, a, to=bits // 2)
    inputs = [a, b or _number(imm)] if b or imm is not None else [a]
    return machine.lanewise(_ARM[stem], bits, is_signed, *inputs)


def _mve(machine, name, e, t="s", a=None, b=None, c=None, imm=None, source=None):
    stem = name.partition("_")[0][1:]
    if stem == "movnt":
        return Register(e // 2, lambda at: b(at - 1, e // 2) if at % 2 else a(at, e // 2))
    if stem in ("mullb", "mullt"):
        bits, bottoms = int(source[1:]), (_every_other(each, stem == "mullt") for each in (a, b))
        return machine.lanewise(
            lambda m, p, q: m.times(p, q), bits, source[0] == "s", *bottoms, to=e
        )
    if not (dual := re.fullmatch(r"q(r?)dml([as])dh(x?)", stem)):
        return _arm(machine, stem, e, t == "s", a, b, imm)
    exchanges = bool(dual[3])
    kept, n, q = (a, b, c) if exchanges else (Register(e, lambda _: _unknown(e)), a, b)

    def total(m, *factors):
        first, second = m.times(*factors[:2]), m.times(*factors[2:])
        doubled = 2 * (first + second if dual[2] == "a" else first - second)
        return m.signed(rounded(doubled, e) if dual[1] else doubled >> e)

    places = ((n, 0), (q, exchanges), (n, 1), (q, not exchanges))
    factors = (lambda at, bits, r=r, flip=flip: r(at ^ flip, bits) for r, flip in places)
    written = machine.lanewise(total, e, True, *factors)
    return Register(e, lambda at: (written if at % 2 == exchanges else kept)(at, e))


def _sve(machine, name, e, a=None, b=None, imm=None, source=None, pg=None):
    if name == "ptrue":
        return None
    stem = name.partition("_")[0]
    return _arm(
        machine, stem if stem == "subr" else stem[1:], _BITS[source or e], stem[0] == "s", a, b, imm
    )


def _neon(machine, name, t, a, b=None, imm=None, source=None):
    stem, bits = name.partition("_")[0], _BITS[(source or t)[-1]]
    if source is None:
        return _arm(machine, stem if stem == "neg" else stem[1:], bits, stem[0] == "s", a, b, imm)
    bottoms = _arm(machine, stem[1:] + "b", bits, stem[0] == "s", a, b, imm)
    return _every_other(bottoms, 0)


def _t32(machine, name, a, imm):
    return _arm(machine, name.partition("_")[0], 32, True, a, imm=imm)


# RISC-V. vxrm is 0 for halves up, and 2 for down.
def _rvv(machine, name, sew, lanes, a, b=None, imm=None, rounding=None):
    stem = name.partition(".")[0]
    assert (
        rounding in (0, 2) or stem[:5] in ("vsadd", "vssub", "vmulh") or (stem[1], imm) == ("n", 0)
    )
    shift = rounded if rounding == 0 else operator.rshift
    if stem.startswith("vnclip"):
        wide = machine.lanewise(
            lambda m, p: m.saturated(shift(p, imm)), 2 * sew, stem[-1] != "u", a, to=sew
        )
        return Register(sew, lambda at: wide(2 * at, sew))
    function = {
        "vsadd": _ARM["qadd"], "vssub": _ARM["qsub"],
        "vaadd": lambda m, p, q: shift(p + q, 1), "vasub": lambda m, p, q: shift(p - q, 1),
        "vsmul": lambda m, p, q: m.signed(shift(m.times(p, q), sew - 1)), "vmulh": _ARM["mulh"],
        **dict.fromkeys(("vssra", "vssrl"), lambda m, p, q: shift(p, q & sew - 1)),
    }[stem.removesuffix("u")]  # fmt: skip
    return machine.lanewise(
        function, sew, stem[-1] != "u" and stem != "vssrl", a, b or _number(imm)
    )


# x86. The shuffles work on each 128 bits alone.
_X86 = {
    "vpadd": (True, lambda m, a, b: a + b), "vpsub": (True, lambda m, a, b: a - b),
    "vpadds": (True, _ARM["qadd"]), "vpaddus": (False, _ARM["qadd"]),
    "vpsubs": (True, _ARM["qsub"]), "vpsubus": (False, _ARM["qsub"]),
    "vpmulh": (True, _ARM["mulh"]), "vpmulhu": (False, _ARM["mulh"]),
    "vpavg": (False, _ARM["rhadd"]),
    "vpmulhrs": (True, lambda m, a, b: (m.times(a, b) >> 14) + 1 >> 1),
    "vpmaxs": (True, lambda m, a, b: m.where(a < b, b, a)),
    "vpsra_imm": (True, lambda m, a, b: a >> b), "vpsrl_imm": (False, lambda m, a, b: a >> b),
}  # fmt: skip


def _every_other(register, first):
    return lambda at, bits: register(2 * at + first, bits)


def _avx(machine, name, a=None, b=None, e=None, imm=None, how="", literal=None, k=None, **_):
    if name in _X86:
        inputs = (b, _number(imm)) if imm is not None else (a, b)
        return machine.lanewise(_X86[name][1], _X86_BITS[e], _X86[name][0], *inputs)
    if literal is not None:
        data = bytes.fromhex(literal)
        return Register(8, lambda at: z3.BitVecVal(data[at % len(data)], 8))
    match name:
        case "vxorps_self" | "vpcmpeqd_self" | "vpternlogd_self":
            return _number(-(name != "vxorps_self"))
        case "vpxor":
            return Register(32, lambda at: a(at, 32) ^ b(at, 32))
        case "vpmuldq" | "vpmuludq":
            evens = (_every_other(each, 0) for each in (a, b))
            return machine.lanewise(
                lambda m, p, q: m.times(p, q), 32, name == "vpmuldq", *evens, to=64
            )
        case "vpmaddwd":
            words = (_every_other(each, first) for first in (0, 1) for each in (a, b))
            return machine.lanewise(
                lambda m, p, q, r, s: m.times(p, q) + m.times(r, s), 16, True, *words, to=32
            )
        case "vpblendd" | "vpblendm":
            picks = imm * 0x101 if imm else z3.simplify(k(0, 16)).as_long()
            return Register(32, lambda at: (b if picks >> at & 1 else a)(at, 32))
        case "vpshufd":
            return Register(32, lambda at: b(at & -4 | imm >> 2 * (at % 4) & 3, 32))
        case "vpshufb":
            return Register(8, lambda at: a(at & -16 | b(at, 8).as_long(), 8))
        case "vpunpckl" | "vpunpckh":
            first = 4 * (name == "vpunpckh")
            return Register(16, lambda at: (a, b)[at % 2]((at & -8) + first + at % 8 // 2, 16))
        case "vextract":
            return Register(128, lambda at: b(at + imm, 128))
    assert name in ("vpackss", "vpackus", "vpmov"), name
    wide, narrow = (_X86_BITS[letter] for letter in how[-2:])
    half, gives_signed = 128 // wide, name == "vpackss" or how[:-2] == "s"

    def source(at, bits):
        block, place = divmod(at, 2 * half)
        return (
            b(at, bits) if a is None else (a, b)[place // half](block * half + place % half, bits)
        )

    clamp = lambda m, number: m.signed(number) if gives_signed else m.unsigned(number)  # noqa: E731
    clamped = machine.lanewise(clamp, wide, how[:-2] != "us", source, to=narrow)
    return Register(narrow, lambda at: clamped(at * wide // narrow, narrow))


MODELS = {"mve": _mve, "sve": _sve, "neon": _neon, "t32": _t32, "rvv": _rvv, "avx": _avx}
