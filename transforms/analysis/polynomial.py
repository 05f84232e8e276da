"""Integers and addresses as polynomials over SSA values, modulo their width."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, integer, kind_of, pointer
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import is_nonnegative, never_wraps

Extension = Literal["signed", "unsigned"] | None
_MAX_TERMS, _MAX_DEGREE, _MAX_DEPTH = 16, 4, 32


class Atom(NamedTuple):
    """A value that is not taken apart, extended to the polynomial's width if it is narrower."""

    rank: int
    """Orders atoms the same way on every run."""
    value: SSAValue | None
    """None stands for vscale."""
    extension: Extension = None


VSCALE = Atom(-1, None)
Monomial = tuple[Atom, ...]


@dataclass(unsafe_hash=True, slots=True)
class Polynomial:
    """It is never changed. A frozen class would take twice as long to make."""

    terms: tuple[tuple[Monomial, int], ...]
    """In order, so a constant comes first. No factor is zero."""
    kind: Kind

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, int]], kind: Kind) -> Polynomial:
        sums: dict[Monomial, int] = {}
        for monomial, factor in terms:
            sums[monomial] = sums.get(monomial, 0) + factor
        return Polynomial._wrapped(sorted(sums.items()), 1, kind)

    @staticmethod
    def _wrapped(terms: Iterable[tuple[Monomial, int]], scale: int, kind: Kind) -> Polynomial:
        half, kept = 1 << kind.bits - 1, []
        for monomial, factor in terms:
            if factor := (factor * scale + half) % (2 * half) - half:
                kept.append((monomial, factor))
        return Polynomial(tuple(kept), kind)

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial.of((*self.terms, *self._terms_of(other)), self.kind)

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + other * -1

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        if (scale := other if isinstance(other, int) else other.constant) is not None:
            return Polynomial._wrapped(self.terms, scale, self.kind)
        pairs = ((a, b) for a in self.terms for b in self._terms_of(other))
        return Polynomial.of(((tuple(sorted(m + n)), f * g) for (m, f), (n, g) in pairs), self.kind)

    @staticmethod
    def _terms_of(other: Polynomial | int) -> tuple[tuple[Monomial, int], ...]:
        return (((), other),) if isinstance(other, int) else other.terms

    def factor_of(self, *atoms: Atom) -> int:
        return dict(self.terms).get(atoms, 0)

    @property
    def constant(self) -> int | None:
        if not self.terms:
            return 0
        monomial, factor = self.terms[-1]
        return None if monomial else factor

    def distance_from(self, other: Polynomial) -> int | None:
        """The difference, if it is a constant."""
        (own, rest), (theirs, their_rest) = self._constant_and_rest(), other._constant_and_rest()
        return self.kind.signed(own - theirs) if rest == their_rest else None

    def _constant_and_rest(self) -> tuple[int, tuple[tuple[Monomial, int], ...]]:
        terms = self.terms
        return (terms[0][1], terms[1:]) if terms and not terms[0][0] else (0, terms)

    @property
    def values(self) -> list[SSAValue]:
        return [a.value for monomial, _ in self.terms for a in monomial if a.value is not None]

    def keeping(self, keeps: Callable[[Monomial], bool]) -> Polynomial:
        return Polynomial(tuple(term for term in self.terms if keeps(term[0])), self.kind)

    def over(self, holds: Callable[[SSAValue], bool]) -> Polynomial:
        """The terms whose values all pass a test."""
        return self.keeping(lambda m: all(a.value is None or holds(a.value) for a in m))

    def substituting(self, copies: Mapping[SSAValue, SSAValue]) -> Polynomial:
        """The same over copies of its values, to be built where those are."""

        def copied(atom: Atom) -> Atom:
            if atom.value is None or atom.value not in copies:
                return atom
            return atom._replace(value=copies[atom.value])

        return Polynomial(tuple((tuple(map(copied, m)), f) for m, f in self.terms), self.kind)

    def split_on(self, variable: SSAValue) -> tuple[Polynomial, Polynomial] | None:
        """(base, stride) such that this is base + stride * variable, if it is linear in it."""
        base: list[tuple[Monomial, int]] = []
        stride: list[tuple[Monomial, int]] = []
        for monomial, factor in self.terms:
            for at, atom in enumerate(monomial):
                if atom.value is variable:
                    rest = monomial[at + 1 :]
                    if atom.extension or any(each.value is variable for each in rest):
                        return None
                    stride.append((monomial[:at] + rest, factor))
                    break
            else:
                base.append((monomial, factor))
        return Polynomial(tuple(base), self.kind), Polynomial.of(stride, self.kind)

    def build(self, b: Builder) -> SSAValue:
        """Its value as an integer. A power of two that all variable terms share is factored out."""
        variable = [(monomial, factor) for monomial, factor in self.terms if monomial]
        if not variable:
            return b(self.factor_of(), self.kind)
        shared = min(factor & -factor for _, factor in variable)
        total: SSAValue | None = None
        for monomial, factor in sorted(variable, key=lambda term: term[1] < 0):
            term = self._build_atom(b, monomial[0])
            for atom in monomial[1:]:
                term = b(o.Mul(term, self._build_atom(b, atom)))
            if total is not None and factor < 0:
                total = b(o.Sub(total, _scaled(b, term, -factor // shared)))
            else:
                term = _scaled(b, term, factor // shared)
                total = term if total is None else b(o.Add(total, term))
        assert total is not None
        total = _scaled(b, total, shared)
        return b(o.Add(total, self.factor_of())) if self.factor_of() else total

    def build_address(self, b: Builder) -> SSAValue:
        """Its value as a pointer, derived from the pointer in it so that aliasing stays known."""
        for monomial, factor in self.terms:
            root = monomial[0].value if len(monomial) == 1 and factor == 1 else None
            if root is not None and kind_of(root).is_pointer:
                offset = self - Polynomial(((monomial, 1),), self.kind)
                return b(o.PtrAdd(root, offset.build(b))) if offset.terms else root
        return b(o.Bitcast(self.build(b)), pointer(self.kind.bits))

    def _build_atom(self, b: Builder, atom: Atom) -> SSAValue:
        if atom.value is None:
            return b(o.VScale(), self.kind)
        if kind_of(atom.value).is_pointer:
            return b(o.Bitcast(atom.value), self.kind)
        return b.resize(atom.value, self.kind.bits, signed=atom.extension == "signed")


def _scaled(b: Builder, value: SSAValue, factor: int) -> SSAValue:
    return value if factor == 1 else b(o.Mul(value, factor))


class Polynomials:
    """Finds and remembers polynomials. Only those of one instance can be compared."""

    def __init__(self) -> None:
        self._known: dict[tuple[SSAValue, int, Extension], Polynomial] = {}
        self.homes: dict[SSAValue, Any] = {}
        """What `aliasing` has found out about addresses, which holds for as long as these do."""

    def of(self, value: SSAValue) -> Polynomial:
        return self._of(value, integer(kind_of(value).bits), None, _MAX_DEPTH)

    def extended(self, value: SSAValue, kind: Kind, extension: Extension) -> Polynomial:
        """That of `value` extended or truncated to `kind`."""
        return self._of(value, kind, extension, _MAX_DEPTH)

    def _of(self, value: SSAValue, kind: Kind, extension: Extension, depth: int) -> Polynomial:
        if kind_of(value).bits >= kind.bits:
            extension = None
        elif extension == "unsigned" and not producer(value) and is_nonnegative(value):
            extension = "signed"
        key = (value, kind.bits, extension)
        if (found := self._known.get(key)) is None:
            op = producer(value)
            found = self._expand(op, kind, extension, depth - 1) if op and depth else None
            if found is None or not _is_small(found):
                found = Polynomial((((Atom(len(self._known), value, extension),), 1),), kind)
            self._known[key] = found
        return found

    def _expand(
        self, op: Primitive, kind: Kind, extension: Extension, depth: int
    ) -> Polynomial | None:
        def operand(index: int, how: Extension = extension) -> Polynomial:
            return self._of(op.inputs[index], kind, how, depth)

        match op.opcode:
            case o.Const:
                number = op.number("value")
                number = op.kind.unsigned(number) if extension == "unsigned" else number
                return Polynomial.of([((), number)], kind)
            case o.VScale:
                return Polynomial((((VSCALE,), 1),), kind)
            case o.ZExt:
                return operand(0, "unsigned")
            case o.SExt if extension != "unsigned":
                return operand(0, "signed")
            case o.Add | o.Sub | o.Mul | o.Shl | o.Trunc if extension is not None:
                if extension == "signed":
                    return self._arithmetic(op, operand) if never_wraps(op, signed=True) else None
                if is_nonnegative(op.result) and never_wraps(op, signed=True):
                    return self._arithmetic(op, lambda index: operand(index, "signed"))
                return self._arithmetic(op, operand) if never_wraps(op, signed=False) else None
            case _:
                return None if extension else self._arithmetic(op, operand)

    @staticmethod
    def _arithmetic(op: Primitive, operand: Callable[[int], Polynomial]) -> Polynomial | None:
        match op.opcode:
            case o.Add | o.PtrAdd:
                return operand(0) + operand(1)
            case o.Sub:
                return operand(0) - operand(1)
            case o.Mul:
                return operand(0) * operand(1)
            case o.Shl if (shift := constant_of(op.inputs[1])) and 0 < shift < op.kind.bits:
                return operand(0) * (1 << shift)
            case o.Xor if constant_of(op.inputs[1]) == -1:
                return operand(0) * -1 - 1
            case o.Trunc:
                return operand(0)
            case _:
                return None


def _is_small(polynomial: Polynomial) -> bool:
    for monomial, _ in polynomial.terms:
        if len(monomial) > _MAX_DEGREE:
            return False
    return len(polynomial.terms) <= _MAX_TERMS
