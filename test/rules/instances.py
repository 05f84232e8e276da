"""Grows a rule's pattern into a function, with random types, constants and surroundings."""

from contextlib import nullcontext
from functools import cache
from itertools import product

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Region
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import bf16, f16, f32, f64, i1, i8, i16, i32, i64, kind_of, pointer
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.opcodes import Term
from vdialects.dialects.products import SIGNS
from vdialects.interpreter.arguments import BF16_BITS
from vdialects.transforms.loops.surgery import build_if
from vdialects.transforms.rewriting.matching import Variable

_ELEMENTS = (i1, i1, i8, i8, i16, i16, i32, i32, i32, i64, i64, f32, f32, f64, f64, f16, bf16)
_INTEGERS = (0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 12, 16, 32, 100, 255, 256, 4096, 65535, 0xFFFFFFFF)
_FLOATS = (0.0, -0.0, 0.5, 1.0, 2.0, -1.0, 3.0, 0.25, 100.5)
_LEAVES = ("mixed",) * 5 + ("computed",) * 3 + ("ramps",) * 2 + (o.SExt, o.ZExt)
_ANY = Variable("")
_TRIPS, _MARGIN = 19, 64
"""A loop's iterations, and the elements on each side of an address that is not plain."""


class Misfit(Exception):
    """These random choices do not make valid IR."""


class Instance:
    """`root` is the op that the pattern stands for. `lanes` is None for scalar code."""

    def __init__(self, pattern, random, target, vscale, lanes, in_loop):
        self.random, self.lanes, self.vscale = random, lanes, vscale
        self.pointer = pointer(target.pointer_bits)
        self.word = self.pointer.as_integer
        self.entry = Block()
        self.b, self.index = Builder(self.entry), None
        self.inputs, self.is_exact, self.last_inputs = [], True, {}
        self.bound, self.constants = {}, []
        self.leaves = random.choice(_LEAVES + (o.SExt, o.ZExt) * 3 * in_loop)
        with self._loop() if in_loop else nullcontext():
            kind = self._any_kind()
            if "kind" in pattern.options:
                kind = pattern.options["kind"].with_lanes(kind.lanes)
            self.root = self._op(pattern, kind, is_root=True)
            if self.root.opcode in SIGNS and self.root.kind.is_vector:
                self._keep(self.b(o.REDUCTIONS[o.Add](self.b(0, kind.element), self.root.result)))
            elif self.root.results:
                is_partial = self.root.kind.is_vector and not self.root.passthrough
                self._keep(self.root.result, self.root.mask if is_partial else None)

    def module(self, name):
        if self.index is not None:
            self.index.owner.add_op(vloop.YieldOp())
        self.entry.add_op(ReturnOp())
        return ModuleOp([FuncOp(name, (self.entry.arg_types, ()), Region(self.entry))])

    def arguments(self, random, wildness):
        """Tame numbers are small and whole, so that most ops are defined and no float rounds."""
        return [make(random, self.is_exact and random.random() < wildness) for make in self.inputs]

    def other_constants(self):
        """Numbers that could stand for the pattern's constants, by name."""
        kinds = {name: kind_of(self.bound[name]) for name in self.constants}
        return {name: kind.decode(kind.encode(self._number(kind))) for name, kind in kinds.items()}

    def set_constants(self, numbers):
        for name, number in numbers.items():
            op = self.bound[name].owner
            op = op.operands[0].owner if op.opcode is o.Splat else op
            op.properties["value"] = int_attr(op.kind.encode(number))

    def _loop(self):
        body = Block(arg_types=[self.word.type])
        bounds = self.b(0, self.word), self._argument(self.word, lambda *_: _TRIPS)
        operands = [*bounds, self.b(1, self.word)]
        self.b.insert(vloop.ForOp.create(operands=operands, regions=[Region(body)]))
        self.index = body.args[0]
        return self.b.inside(body)

    def _chance(self, probability):
        return self.random.random() < probability

    def _any_kind(self):
        return self.random.choice(_ELEMENTS).with_lanes(self.lanes if self._chance(0.8) else None)

    def _input_kinds(self, pattern, result):
        """Like ops tend to get like inputs, as most rules want."""
        known = [self.bound.get(getattr(each, "name", None)) for each in pattern.arguments]
        wanted = [getattr(each, "options", {}).get("kind") for each in pattern.arguments]
        choices = [
            kinds
            for kinds in _inputs_for(pattern.head, result, self.lanes, self.pointer)
            if all(value is None or kind_of(value) is kind for value, kind in zip(known, kinds))
            if all(element in (None, kind.element) for element, kind in zip(wanted, kinds))
        ]
        if not choices:
            raise Misfit
        last = self.last_inputs.get(key := (pattern.head, result))
        if last not in choices or self._chance(0.1):
            self.last_inputs[key] = self.random.choice(choices)
        return self.last_inputs[key]

    def _value(self, pattern, kind):
        if isinstance(pattern, Term):
            name = pattern.options.get("bind")
            value = self.bound.get(name) or self._op(pattern, kind).result
            if "once" not in pattern.options and self._chance(0.1):
                self._keep(value)
        elif isinstance(pattern, Variable):
            name = pattern.name or None
            make = self._constant if pattern.constant else self._unknown
            value = self.bound.get(name) or make(kind)
            self.constants += [name] * pattern.constant
        elif kind.is_pointer or isinstance(pattern, float) != kind.is_float:
            raise Misfit
        else:
            return self.b(pattern, kind)
        if kind_of(value) is not kind:
            raise Misfit
        return self.bound.setdefault(name, value) if name else value

    def _op(self, pattern, kind, is_root=False):
        opcode, signature = pattern.head, pattern.head.signature
        if (
            opcode.scope == "machine"
            or pattern.options.get("kind", kind.element) is not kind.element
        ):
            raise Misfit
        if opcode.scope == "scalar" and (kind.is_vector or opcode is not o.Const):
            raise Misfit
        kinds = self._input_kinds(pattern, kind)
        is_partial_sum = opcode in SIGNS and kind.is_vector and not is_root
        if (
            is_partial_sum
            or opcode in (o.FDot, *o.MATRIX_OPS)
            or (signature.compares and kinds[0].is_pointer)
        ):
            raise Misfit  # The result is not specified.
        arguments = [*pattern.arguments, *[_ANY] * signature.arity]
        inputs = [
            self._address(kind, wanted)
            if each.is_pointer and opcode in o.ACCESSES
            else self._value(wanted, each)
            for wanted, each in zip(arguments, kinds)
        ]
        options = self._properties(opcode, kind) | {"flags": self._flags(pattern)}
        if kind.is_half and not self.is_exact:
            raise Misfit  # Even tame numbers round.
        like = kind if signature.masked_like in (None, -1) else kinds[signature.masked_like]
        merges = "passthrough" in pattern.options
        if merges and not like.is_vector:
            raise Misfit
        if like.is_vector and signature.masked_like is not None and is_root:
            if merges or "mask" in pattern.options or self._chance(0.4):
                mask = pattern.options.get("mask") or self.random.choice([_ANY, _ANY, -1, 0])
                options["mask"] = self._value(mask, like.condition)
            if "mask" in options and signature.masked_like == -1 and (merges or self._chance(0.3)):
                options["passthrough"] = self._value(pattern.options.get("passthrough", _ANY), kind)
        try:
            op = self.b.op(opcode(*inputs, **options), kind)
            op.verify_()
        except (KeyError, VerifyException):
            raise Misfit from None
        return op

    def _flags(self, pattern):
        flags = set(pattern.options.get("flags", ()))
        flags |= {f for f in ("nsw", "nuw", "signed", "unsigned_index") if self._chance(0.2)}
        flags &= pattern.head.flags
        self.is_exact &= flags.isdisjoint(o.FAST_MATH_FLAGS)
        return flags

    def _properties(self, opcode, kind):
        choice = self.random.choice
        fields = choice((2, 2, 4) if opcode in o.FIELD_OPS else (2, 3, 4))
        known = {
            "fields": fields,
            "field": 1,
            "picks": choice((1, 10)),
            "order": choice((0, 10, 11)),
        }
        known |= {"scale": kind.element_bytes, "rotation": choice((0, 90, 180, 270))}
        known |= {"conjugates": 1, "rounds": 1}
        known["value"] = kind.encode(self._number(kind))
        if not known.keys() >= set(opcode.required):
            raise Misfit
        properties = {name: known[name] for name in opcode.required}
        if "bits" in opcode.optional and kind.is_integer and self._chance(0.3):
            properties["bits"] = choice((8, 16, 32))
        elif "align" in opcode.optional and kind.is_vector and self._chance(0.15):
            properties["align"] = 1
        return properties

    def _number(self, kind):
        if kind.is_float:
            return self.random.choice(_FLOATS)
        bits, half = kind.bits, 1 << kind.bits // 2
        by_width = (
            bits - 1,
            bits - 2,
            bits // 2,
            half - 1,
            half // 2 - 1,
            half // 2,
            1 << bits - 1,
        )
        number = self.random.choice(by_width if self._chance(0.4) else _INTEGERS)
        return -number if self._chance(0.2) else number

    def _constant(self, kind):
        if kind.is_pointer:
            raise Misfit
        return self.b(self._number(kind), kind)

    def _unknown(self, kind):
        """Mostly loaded, but at times something of which a rule's condition may know more."""
        b, choice = self.b, self.random.choice
        if kind.is_pointer:
            return self._address(i8, _ANY)
        if kind.bits == 1:
            return self._condition(kind)
        narrower = [e for e in _ELEMENTS if e.category == kind.category and 1 < e.bits < kind.bits]
        if self.leaves == "ramps" and kind.is_vector:
            ramp = b(o.Add(o.Mul(b(o.Step(), kind.as_integer), choice((1, 3))), choice((1, 2, 5))))
            return b(o.SIToFP(ramp), kind) if kind.is_float else ramp
        if self.leaves == "ramps" and kind.is_integer:
            return self._constant(kind)
        if self.leaves == "computed":  # A load would be folded into its user.
            opcode = o.FMul if kind.is_float else choice((o.Xor, o.Sub))
            return b(opcode(self._loaded(kind), self._loaded(kind)))
        if self.leaves in (o.SExt, o.ZExt) and kind.is_integer and narrower:
            return b(self.leaves(self._loaded(kind.with_bits(kind.bits // 2))), kind)
        match self.random.randrange(14):
            case 0 | 1 | 2 if narrower:
                narrow = self._loaded(choice(narrower).with_lanes(kind.lanes))
                return b((o.FExt if kind.is_float else choice((o.SExt, o.ZExt)))(narrow), kind)
            case 3:
                return self._constant(kind)
            case 4 | 5 if kind.is_vector:
                return b(o.Splat(self._loaded(kind.element)), kind)
            case 4 | 5 | 6 if not kind.is_vector and not kind.is_half:
                return self._argument(kind, lambda *how: random_data(kind, 1, *how)[0].item())
        return self._loaded(kind)

    def _condition(self, kind):
        b, choice = self.b, self.random.choice
        element = choice((i8, i16, i32, i32, i64, f32, f32)).with_lanes(kind.lanes)
        if element.is_integer and self._chance(0.2):
            return b(o.Trunc(self._unknown(element)), kind)
        if self._chance(0.2):
            value = b(choice((o.Or, o.Xor))(self._condition(kind), self._condition(kind)))
        else:
            less = o.FLt if element.is_float else o.SLt
            other = self._constant if self.leaves == "ramps" else self._loaded
            value = b(less(self._unknown(element), other(element)))
        if self._chance(0.5):
            self._keep(value)
        return value

    def _argument(self, kind, make):
        self.inputs.append(make)
        return self.entry.insert_arg(kind.type, len(self.entry.args))

    def _array(self, kind, times=1, margin=0):
        count = (kind.lanes.at(self.vscale) if kind.lanes else 1) * times
        count += 2 * margin + _TRIPS * (self.index is not None)
        base = self._argument(self.pointer, lambda *how: random_data(kind, count, *how))
        if self.index is not None:
            base = self.b(o.PtrAdd(base, o.Mul(self.index, kind.element_bytes, flags={"nsw"})))
        return base

    def _loaded(self, kind):
        return self.b(o.Load(self._array(kind)), kind)

    def _address(self, kind, pattern):
        """With the kinds of offset that addressing modes take in."""
        if isinstance(pattern, Term) or kind.bits == 1:
            raise Misfit
        b, size, base = self.b, kind.element_bytes, self._array(kind, 6, _MARGIN)
        index = self._loaded(self.random.choice((i32, self.word)))
        index = b.resize(index, self.word.bits, signed=self._chance(0.5))
        scaled = o.Mul(index, size)
        whole = b.lane_count(kind.lanes, self.word) if kind.lanes else b(3, self.word)
        offsets = [(), (), (size,), (scaled,), (scaled, size), (o.Mul(whole, size),)]
        for offset in self.random.choice(offsets):
            base = b(o.PtrAdd(base, offset))
        return base

    def _keep(self, value, mask=None):
        b, kind = self.b, kind_of(value)
        if kind.is_pointer:
            raise Misfit
        if kind is i1 and self._chance(0.3):
            place = self._array(i32)
            build_if(b, value, lambda: b.op(o.Store(b(77, i32), place)).results, lambda: (), ())
            return
        if kind.bits == 1 and self._chance(0.15):  # Two users may want it in two banks.
            self._keep(value, mask)
        if kind.is_mask and mask is None and self._chance(0.4):
            mask, value = value, self._loaded(i32.with_lanes(kind.lanes))
        elif kind.bits == 1:
            wide = self.random.choice((i8, i32, i32, f32, f32, f64)).with_lanes(kind.lanes)
            chooses = wide.is_float or self._chance(0.5)
            choices = (self._loaded(wide) for _ in range(2))
            value = b(o.Select(value, *choices) if chooses else o.ZExt(value), wide)
        elif kind.is_integer and kind.bits > 8 and self._chance(0.2):
            value = b.resize(value, kind.bits // 2, signed=False)
        b.op(o.Store(value, self._array(kind_of(value)), mask=mask))


@cache
def _inputs_for(opcode, result, lanes, address):
    """Each list of kinds from which the opcode can give this result, or store such a value."""
    signature = opcode.signature
    shapes = dict.fromkeys((lanes, None, result.lanes))
    every = [address, *(each.with_lanes(n) for each in dict.fromkeys(_ELEMENTS) for n in shapes)]
    if own := result.lanes:
        every += map(result.with_lanes, (own.times(2), *([] if own.minimum % 2 else [own.half])))
        every += [each.with_lanes(own.times(4)) for each in (i8, i16) if opcode in SIGNS]
    places = [every] * signature.arity
    if signature.lanewise and signature.result_like is not None:
        places = [dict.fromkeys((result, result.condition))] * signature.arity
    elif signature.result_like is not None or not signature.has_result:
        places[0] = [result]
    if opcode in o.STORE_FIELDS.values():
        places = [*[[result]] * (signature.arity - 1), [address]]
    at = signature.arity - 1 if opcode is o.StoreMask else int(opcode in o.STORES)
    if opcode in o.ACCESSES and opcode not in o.STORE_FIELDS.values():
        places[at] = [address]
    gives = [result] * signature.has_result
    return [kinds for kinds in product(*places) if not signature.check(*kinds, *gives)]


def random_data(kind, count, random, is_wild):
    if not is_wild:
        values = random.integers(1, 8, count)
    elif kind.is_float:
        edges = random.choice([*_FLOATS, -2.5, np.inf, -np.inf, np.nan], count)
        values = np.where(random.random(count) < 0.3, edges, random.uniform(-99, 99, count))
    else:
        top = 1 << kind.bits - 1
        edges = random.choice([-top, top - 1, 0, 1, -1], count)
        values = np.where(random.random(count) < 0.4, edges, random.integers(-top, top, count))
    if kind.truncated:
        return np.array([kind.encode(float(value)) for value in values], "i2").view(BF16_BITS)
    return values.astype(f"{'f' if kind.is_float else 'i'}{kind.element_bytes}")
