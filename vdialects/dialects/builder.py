"""Builds ops from terms: `b(Add(x, Mul(y, 4)))`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue

from vdialects.diagnostics import suggestion
from vdialects.dialects import gmir, svec, vloop
from vdialects.dialects.kinds import Kind, Lanes, fixed, i32, kind_of, low_level
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.opcodes import (
    OPCODES,
    Bitcast,
    Const,
    Extract,
    Mul,
    Opcode,
    PtrAdd,
    Reinterpret,
    Select,
    SExt,
    Splat,
    Term,
    Trunc,
    VScale,
    ZExt,
)
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import insert, is_value

Expression = SSAValue | Term | int | float
OpT = TypeVar("OpT", bound=Operation)
TERM_OPTIONS = ("kind", "flags", "mask", "passthrough")
_PROPERTIES = frozenset(name for opcode in OPCODES for name in opcode.properties)


class Builder:
    """Inserts `vloop` and `svec` ops, or `gmir` ops if `generic`.

    A term's options are `kind` (for a result that its inputs do not determine), `flags`, `mask`,
    `passthrough` and the opcode's properties. A plain number takes the kind of its neighbours.
    A term that its opcode cannot take raises an error.
    """

    def __init__(
        self, block: Block, before: Operation | None = None, generic: bool = False
    ) -> None:
        self.block, self.anchor, self.generic = block, before, generic
        around = before or block.parent_op()
        self.location = around.location if around else None
        self.mask: SSAValue | None = None
        """Given to each lanewise op with these lanes that names no mask of its own."""
        self.flags: frozenset[str] = frozenset()
        """Given to each op that can have them."""
        self.created: list[Operation] = []

    @classmethod
    def before(cls, op: Operation) -> Self:
        assert op.parent is not None
        return cls(op.parent, op, generic=op.dialect_name() == "gmir")

    @classmethod
    def after(cls, op: Operation) -> Self:
        assert op.parent is not None
        builder = cls(op.parent, op.next_op, generic=op.dialect_name() == "gmir")
        builder.location = op.location
        return builder

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        """Builds at the end of `block` for a while."""
        outer = self.block, self.anchor
        self.block, self.anchor = block, None
        try:
            yield
        finally:
            self.block, self.anchor = outer

    def insert(self, op: OpT) -> OpT:
        """Inserts a new op, at the current source location."""
        if self.location is not None:
            op.location = self.location
        return self.place(op)

    def place(self, op: OpT) -> OpT:
        """Inserts an op that keeps its own source location."""
        insert(op, self.block, self.anchor)
        self.created.append(op)
        return op

    def type(self, kind: Kind) -> Attribute:
        return low_level(kind) if self.generic else kind.type

    def __call__(self, expression: Expression, kind: Kind | None = None) -> SSAValue:
        """The value of an expression. `kind` is the result's where nothing else gives it."""
        if isinstance(expression, Term):
            return self.op(expression, kind).results[0]
        if is_value(expression):
            return expression
        if kind is None or not isinstance(expression, (int, float)):
            raise TypeError(f"{expression!r} is no value, no term, and no number with a kind")
        return self.pattern(kind.encode(expression), kind)

    def pattern(self, bits: int, kind: Kind) -> SSAValue:
        """The constant with this bit pattern in each element."""
        constant = (
            (gmir if self.generic else vloop)
            .PRIMITIVES[Const]
            .create(
                result_types=(self.type(kind.element),),
                properties={"value": int_attr(kind.signed(bits))},
                location=self.location,
            )
        )
        scalar = self.place(constant).results[0]
        return self(Splat(scalar, mask=None), kind) if kind.is_vector else scalar

    def op(self, term: Term, kind: Kind | None = None) -> Primitive:
        opcode: Opcode = term.head
        signature, options = opcode.signature, term.options.copy()
        kind = options.pop("kind", kind)
        if len(term.arguments) != signature.arity:
            raise TypeError(arity_problem(term))
        operands = self._inputs(opcode, term.arguments, kind)
        if signature.compares:
            kind = kind_of(operands[0]).condition
        elif signature.result_like is not None:
            kind = kind_of(operands[signature.result_like])
        elif not signature.has_result:
            kind = kind_of(operands[0])
        if kind is None:
            raise TypeError(f"{opcode} needs the kind of its result")
        inherits = signature.masked_like == -1 and self.mask is not None
        inherited = (
            self.mask if inherits and self.mask and kind_of(self.mask).lanes is kind.lanes else None
        )
        mask, passthrough = options.pop("mask", inherited), options.pop("passthrough", None)
        if mask is not None or passthrough is not None:
            operands += _masking(term, mask, passthrough)
        if flags := options.pop("flags", ()):
            flags = opcode.checked_flags(flags)
        if (options or opcode.required) and (problem := options_problem(opcode, options)):
            raise TypeError(problem)
        op = self._class(opcode, kind, operands).create(
            operands=operands,
            result_types=[self.type(kind)] if signature.has_result else [],
            properties=options and {n: _property(v) for n, v in options.items() if v is not None},
            location=self.location,
        )
        if flags or self.flags:
            op.flags = self.flags.union(flags)
        return self.place(op)

    def _class(self, opcode: Opcode, kind: Kind, operands: list[SSAValue]) -> type[Primitive]:
        if self.generic:
            return gmir.PRIMITIVES[opcode]
        if opcode.scope == "vector" or kind.is_vector:
            return svec.PRIMITIVES[opcode]
        for operand in operands:
            if kind_of(operand).is_vector:
                return svec.PRIMITIVES[opcode]
        return vloop.PRIMITIVES[opcode]

    def _inputs(
        self, opcode: Opcode, arguments: Sequence[Any], kind: Kind | None
    ) -> list[SSAValue]:
        if all(map(is_value, arguments)):
            return list(arguments)
        if opcode is Splat and kind is not None:
            return [self(arguments[0], kind.element)]
        if opcode is PtrAdd:
            base = self(arguments[0], kind)
            return [base, self(arguments[1], kind_of(base).as_integer)]
        condition = [self(arguments[0])] if opcode is Select else []
        peers = arguments[len(condition) :]
        if opcode.signature.result_like is None:
            kind = None
        if opcode.signature.lanewise or opcode.signature.arity == 2:
            kind = _kind_among(peers) or kind
        built = [self(peer, kind) if isinstance(peer, Term) else peer for peer in peers]
        kind = _kind_among(built) or kind
        return condition + [self(peer, kind) for peer in built]

    def resize(self, value: SSAValue, bits: int, *, signed: bool) -> SSAValue:
        """An integer extended or truncated to `bits`."""
        kind = kind_of(value)
        if kind.bits == bits:
            return value
        opcode = Trunc if bits < kind.bits else SExt if signed else ZExt
        return self(opcode(value), kind.with_bits(bits))

    def reinterpret(self, value: SSAValue, kind: Kind) -> SSAValue:
        """The bytes of a number or of a vector of them, as another of the same size."""
        source = kind_of(value)
        if source.is_vector and not kind.is_vector:
            lane = self.reinterpret(value, kind.with_lanes(fixed(1)))
            return self(Extract(lane, self(0, i32)), kind)
        if kind.is_vector and not source.is_vector:
            return self.reinterpret(self(Splat(value), source.with_lanes(fixed(1))), kind)
        if source.bits != kind.bits:
            value = self(Reinterpret(self.reinterpret(value, source.as_integer)), kind.as_integer)
        return value if kind_of(value) is kind else self(Bitcast(value, mask=None), kind)

    def lane_count(self, lanes: Lanes, kind: Kind) -> SSAValue:
        if lanes.scalable:
            return self(Mul(self(VScale(), kind), lanes.minimum))
        return self(lanes.minimum, kind)

    def call(self, symbol: str, arguments: Sequence[SSAValue], *results: Kind) -> Operation:
        return self.insert(
            (gmir.CallOp if self.generic else vloop.CallOp).create(
                operands=arguments,
                result_types=[self.type(kind) for kind in results],
                properties={"callee": SymbolRefAttr(symbol)},
            )
        )


def arity_problem(term: Term) -> str:
    names = ", ".join(term.head.signature.inputs)
    return f"{term.head} takes the inputs ({names}), not {len(term.arguments)} of them"


def options_problem(opcode: Opcode, properties: Mapping[str, Any]) -> str | None:
    """None stands for a property that is left out, whichever opcode has it."""
    for name, value in properties.items():
        if name not in opcode.properties and (value is not None or name not in _PROPERTIES):
            hint = suggestion(name, (*TERM_OPTIONS, *opcode.properties))
            return f"{opcode} has no option '{name}'{hint}"
    missing = (name for name in opcode.required if properties.get(name) is None)
    return next((f"{opcode} needs the option '{name}'" for name in missing), None)


def _masking(term: Term, mask: SSAValue | None, passthrough: SSAValue | None) -> list[SSAValue]:
    """With `mask=None`, all lanes are on, and none takes the pass-through value."""
    masked_like = term.head.signature.masked_like
    if mask is None and "mask" not in term.options:
        raise TypeError(f"the passthrough of {term.head} needs a mask")
    if mask is None:
        return []
    if masked_like is None or (passthrough is not None and masked_like >= 0):
        raise TypeError(f"{term.head} takes no {'mask' if masked_like is None else 'passthrough'}")
    return [mask] if passthrough is None else [mask, passthrough]


def _kind_among(peers: Sequence[Any]) -> Kind | None:
    for peer in peers:
        if is_value(peer):
            return kind_of(peer)
    return None


def _property(value: int | str) -> Attribute:
    return SymbolRefAttr(value) if isinstance(value, str) else int_attr(value)


def options_of(op: Primitive, **changes: Any) -> dict[str, Any]:
    """The term options that build `op` again, with `changes`."""
    numbers = {name: op.number(name) for name in op.properties if name not in ("flags", "symbol")}
    symbol = {"symbol": op.symbol} if "symbol" in op.properties else {}
    operands = {"mask": op.mask, "passthrough": op.passthrough}
    return {"kind": op.kind, "flags": op.flags, **operands, **numbers, **symbol, **changes}
