"""Each fixed-point op at each width, with each kind of operand that rules tell apart."""

from itertools import product

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Region

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import integer
from vdialects.transforms.target.features import with_features
from vdialects.transforms.target.registry import TARGET_NAMES, load_target

OPCODES = (*o.FIXED_POINT, o.SMulHigh, o.UMulHigh, o.CMulFixed)
MACHINES = {name: load_target(name) for name in TARGET_NAMES}
MACHINES["sve2"] = with_features(MACHINES["sve"], ("sve2",))


class Case:
    """`op` is in a function of its own, whose arguments are its `inputs`."""

    def __init__(self, lanes):
        self.block, self.lanes = Block(), lanes
        self.function = FuncOp("f", ((), ()), Region(self.block))
        self.b = Builder(self.block, generic=True)

    @property
    def inputs(self):
        return {value: f"x{at}_" for at, value in enumerate(self.block.args)}

    def operand(self, form, bits):
        """A number, a "vector", a "splat", or a vector that is known to be "small"."""
        kind = integer(bits).with_lanes(self.lanes)
        if isinstance(form, int):
            return self.b(form, kind)
        own = kind.element if form == "splat" else kind
        value = self.block.insert_arg(self.b.type(own), len(self.block.args))
        if form == "small":
            return self.b(o.LShr(value, 2))
        return self.b(o.Splat(value), kind) if own is not kind else value

    def __str__(self):
        return str(self.function)


def _forms(opcode, bits):
    """Those of its operands, with its options."""
    if opcode is o.CMulFixed:
        settings = product((0, 1), repeat=2)
        return [(["vector"] * 2, {"conjugates": c, "rounds": r}) for c, r in settings]
    if opcode.signature.arity != 2:
        return [(["vector"] * opcode.signature.arity, {})]
    seconds = [
        "vector",
        *["splat"] * (bits < 64),
        *((0, 1, 2, bits - 1) if opcode in o.SHIFTS else ("small", 3)),
    ]
    if opcode is o.AShrRoundAway and bits == 64:
        seconds.remove("vector")  # That proof takes as long as all the others together.
    found = [(["vector", second], {}) for second in seconds]
    found += [([0, "vector"], {})] * (opcode is o.SSubSat)
    if opcode.flags:
        found += [(["vector", "vector"], {"flags": opcode.flags}), (["small", 3], {})]
    return found


def lanes_for(machine, bits):
    vectors = machine.vectors
    return next((e for e in vectors.lanes if e.minimum * bits == vectors.register_bits), None)


def cases_of(opcode, machine):
    for bits in (8, 16, 32, 64):
        if (lanes := lanes_for(machine, bits)) is None:
            continue
        kind = integer(bits).with_lanes(lanes)
        results = [kind.with_bits(n) for n in (8, 16, 32, 64)]
        inputs = [kind] * opcode.signature.arity
        for result in (each for each in results if not opcode.signature.check(*inputs, each)):
            for forms, options in _forms(opcode, bits):
                case = Case(lanes)
                case.op = case.b.op(
                    opcode(*(case.operand(e, bits) for e in forms), **options), result
                )
                yield case
