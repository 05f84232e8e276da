"""Meets the constraints of inline assembly, so that each operand that is left is one register.

Constants and the forms of memory operands go into the template, and integers become whole words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.assembly import ESCAPE, AssemblyBase, operand_in
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, floating, i32, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.target.target import Target

_How = Literal[
    "constant", "symbol", "tied", "memory", "condition", "register", "other file", "slot"
]
_PRICES: dict[_How, int] = {"register": 1, "other file": 2, "symbol": 3, "slot": 4}
"""A register goes before a symbol, whose address may not be known until the program is loaded."""


class _Way(NamedTuple):
    """How an operand reaches the template. A "slot" is memory that is made for it."""

    how: _How
    word: str = ""
    is_early: bool = False
    carriers: Sequence[Kind] = ()
    """What is in each of its registers."""


class _Operand(NamedTuple):
    constraint: str
    kind: Kind
    size: int
    value: SSAValue | None
    """None for a result."""


def translate_assembly(
    b: Builder, op: AssemblyBase, inputs: Sequence[SSAValue], target: Target
) -> list[SSAValue]:
    """Builds the `gmir.asm`, and gives the values of the op's results."""
    return _Translation(b, op, inputs, target).build()


class _Translation:
    def __init__(
        self, b: Builder, op: AssemblyBase, inputs: Sequence[SSAValue], target: Target
    ) -> None:
        self.b, self.op, self.target, self.table = b, op, target, target.assembly
        self.word = target.convention.word
        self.operands = list(_operands(op, inputs))
        self.ways = self._cheapest_ways()
        self.constraints: list[str] = []
        self.registers: dict[int, list[int]] = {}
        """For each of the op's operands, those of the new op."""
        self.slots: dict[int, SSAValue] = {}

    def error(self, problem: str) -> CompileError:
        return CompileError(f"in this inline assembly, {problem}", self.op)

    # Choosing

    def _cheapest_ways(self) -> list[_Way]:
        listed = [it.constraint.lstrip("=*").split(",") for it in self.operands]
        count = max(map(len, listed), default=1)
        if any(len(each) not in (1, count) for each in listed):
            raise self.error("the constraints differ in their number of alternatives")
        alternatives = [
            [self._way(it, each[n % len(each)]) for it, each in zip(self.operands, listed)]
            for n in range(count)
        ]
        if met := [[*filter(None, ways)] for ways in alternatives if None not in ways]:
            return min(met, key=lambda ways: sum(_PRICES.get(way.how, 0) for way in ways))
        number = alternatives[0].index(None)
        constraint = self.operands[number].constraint.lstrip("*")
        raise self.error(
            f"operand {number} does not fit the constraint '{constraint}' on {self.target.name}"
        )

    def _way(self, operand: _Operand, alternative: str) -> _Way | None:
        memory, long = self.target.c_dialect.memory_constraints, self.table.long_constraints
        words = re.findall(rf"\{{[^}}]*\}}|\d+|@cc\w+|{long}|.", alternative)
        takes_memory = not {*memory, "g", "X"}.isdisjoint(words)
        if operand.constraint.startswith("*"):
            return _Way("memory") if takes_memory else None
        ways = [
            way
            for word in words
            if (way := self._as_constant(operand, word) or self._way_by(operand, word))
        ]
        ways += [_Way("slot")] * takes_memory
        best = min(ways, key=lambda way: _PRICES.get(way.how, 0), default=None)
        return best and best._replace(is_early="&" in words or "&" in operand.constraint[:2])

    def _as_constant(self, operand: _Operand, word: str) -> _Way | None:
        if (value := operand.value) is None or operand.kind.is_vector or operand.kind.is_float:
            return None
        if (number := constant_of(value)) is not None:
            fits = self.table.immediates.get(word, lambda _: word in ("i", "n", "g", "X"))
            text = str(number & 1 if operand.kind.bits == 1 else number)
            return _Way("constant", text) if fits(number) else None
        if word in ("i", "s", "S", "X") and word not in self.table.letters and _symbol_of(value):
            return _Way("constant" if word == "X" else "symbol", _symbol_of(value))
        return None

    def _way_by(self, operand: _Operand, word: str) -> _Way | None:
        table, kind, is_result = self.table, operand.kind, operand.value is None
        if word.isdecimal() and not is_result:
            return _Way("tied", word)
        if word.startswith("@cc") and is_result and table.set_condition:
            return _Way("condition", word[3:], carriers=[self.word])
        is_own_float = kind.is_float or kind.is_vector
        if word == "X" and is_own_float:
            word = next(name for name, letter in table.letters.items() if letter.is_float)
        elif word in ("g", "p", "X"):
            word = "r"
        if word.startswith("{"):
            if (register := table.register_named(word[1:-1])) is None:
                raise self.error(f"'{word[1:-1]}' is no register of {self.target.name}")
            is_float = register.cls is not self.target.convention.integer_result.cls
            if kind.bit_size.scalable:
                return None
        elif word in table.letters and table.letters[word].takes_masks == kind.is_mask:
            is_float = table.letters[word].is_float
        else:
            return None
        if not (carriers := self._carriers(kind, is_float)):
            return None
        return _Way("register" if is_float == is_own_float else "other file", word, False, carriers)

    def _carriers(self, kind: Kind, is_float: bool) -> Sequence[Kind]:
        if kind.bit_size.scalable:
            is_held = is_float and self.table.scalable_views and self.target.legality.holds(kind)
            return [kind] if is_held else ()
        if kind.is_vector:
            if not is_float or kind.is_mask:
                return ()
            carriers = self.target.convention.vectors.carriers(kind.element, kind.byte_size.fixed)
            is_held = len(carriers) == 1 and self.target.legality.holds(carriers[0])
            return carriers if is_held and (carriers[0].is_vector or carriers[0].is_float) else ()
        if is_float:
            return [kind if kind.is_float else floating(max(kind.bits, 32))]
        return [self.word] * -(-kind.bits // self.word.bits)

    # Building

    def build(self) -> list[SSAValue]:
        b, kinds, inputs = self.b, list[Kind](), list[SSAValue]()
        for number, (operand, way) in enumerate(zip(self.operands, self.ways)):
            if way.how == "slot":
                size = operand.kind.byte_size.at(self.target.vectors.longest_vscale)
                self.slots[number] = b(
                    o.Alloca(size=size, align=1 << size.bit_length() - 1), self.target.pointer
                )
            elif operand.value is None:
                word = "r" if way.how == "condition" else way.word
                self._add(number, "=" + "&" * way.is_early, word, len(way.carriers))
                kinds += way.carriers
        if self.op.labels:
            self._add(-1, "=", "r", 1)
            kinds.append(self.word)
        named = {operand_in(it) for it in re.finditer(ESCAPE, self.op.template)}
        for number in range(len(self.operands)):
            inputs += self._send(number, str(number) in named)
        texts = {"constraints": self.constraints, "clobbers": self.op.clobbers}
        made = gmir.AssemblyOp.create(
            operands=inputs,
            result_types=[*map(b.type, kinds)],
            properties={
                "template": StringAttr(self._template()),
                **{name: ArrayAttr(map(StringAttr, each)) for name, each in texts.items() if each},
            },
        )
        b.insert(made)
        results = [
            self._receive(number, made.results)
            for number, operand in enumerate(self.operands)
            if operand.value is None
        ]
        return results + [
            b.resize(it, 32, signed=False) for it in made.results[-1:] if self.op.labels
        ]

    def _add(self, number: int, prefix: str, word: str, count: int) -> None:
        """The second register of a pair that has a name is the next one."""
        self.registers[number] = [len(self.constraints) + part for part in range(count)]
        self.constraints.append(prefix + word)
        if count > 1:
            first = self.table.register_named(word[1:-1]) if word.startswith("{") else None
            second = first and first.cls.registers[first.number + 1]
            self.constraints.append(prefix + (f"{{{second}}}" if second else word))

    def _send(self, number: int, is_named: bool) -> list[SSAValue]:
        """What the new op takes for an operand. Memory that the text does not name needs none."""
        value, way = self.operands[number].value, self.ways[number]
        if way.how in ("memory", "slot"):
            if way.how == "slot" and value is not None:
                self._store(value, self.slots[number])
            if not is_named:
                return []
            self._add(number, "&", "r", 1)
            address = self.slots.get(number) or value
            assert address is not None
            return [address]
        if value is None or way.how in ("constant", "symbol"):
            return []
        if way.how != "tied":
            self._add(number, "", way.word, len(way.carriers))
            return self._to_carriers(value, way.carriers)
        if (output := int(way.word)) >= len(self.operands) or self.operands[
            output
        ].value is not None:
            raise self.error(f"operand {number} must match an output that is not in memory")
        if output in self.slots:
            self._store(value, self.slots[output])
            return []
        self.registers[number] = self.registers[output]
        self.constraints += map(str, self.registers[output])
        return self._to_carriers(value, self.ways[output].carriers)

    def _store(self, value: SSAValue, address: SSAValue) -> None:
        whole = self.b.resize(value, 8, signed=False) if kind_of(value).bits == 1 else value
        self.b.op(o.Store(whole, address, object=o.SCRATCH))

    def _to_carriers(self, value: SSAValue, carriers: Sequence[Kind]) -> list[SSAValue]:
        b, kind, carrier = self.b, kind_of(value), carriers[0]
        if kind.is_vector or carrier.is_vector or kind is carrier:
            return [self._recast(value, carrier)]
        value = value if kind.is_integer else b(o.Bitcast(value), kind.as_integer)
        is_signed = self.target.convention.extends_sign(kind, "zeroext")
        parts = [b.resize(value, carrier.bits, signed=is_signed)]
        if len(carriers) > 1:
            high = o.LShr(b.resize(value, 2 * carrier.bits, signed=False), carrier.bits)
            parts.append(b.resize(b(high), carrier.bits, signed=False))
        return [b(o.Bitcast(part), carrier) if carrier.is_float else part for part in parts]

    def _receive(self, number: int, results: Sequence[SSAValue]) -> SSAValue:
        b, kind = self.b, self.operands[number].kind
        if number in self.slots:
            value = b(o.Load(self.slots[number]), kind.with_bits(max(kind.bits, 8)))
            return b.resize(value, 1, signed=False) if kind.bits == 1 else value
        value, *high = (results[each] for each in self.registers[number])
        if kind.is_vector or (carrier := kind_of(value)) is kind:
            return self._recast(value, kind)
        value = value if carrier.is_integer else b(o.Bitcast(value), carrier.as_integer)
        value = b.resize(value, kind.bits, signed=False)
        for part in high:
            value = b(o.Or(value, o.Shl(b.resize(part, kind.bits, signed=False), carrier.bits)))
        return value if kind.is_integer else b(o.Bitcast(value), kind)

    def _recast(self, value: SSAValue, wanted: Kind) -> SSAValue:
        """Between a vector and what carries it."""
        b, kind = self.b, kind_of(value)
        if kind is wanted:
            return value
        if kind.is_vector and wanted.is_vector and kind.element is wanted.element:
            if wanted.bit_size.scalable:
                return b(o.InsertVector(b(o.Undef(), wanted), value, b(0, i32)))
            return b(o.ExtractVector(value, b(0, i32)), wanted)
        if kind.byte_size != wanted.byte_size:
            raise self.error(f"{kind} and {wanted} cannot share a register")
        size = kind.byte_size.fixed
        self._store(value, slot := b(o.Alloca(size=size, align=size), self.target.pointer))
        return b(o.Load(slot), wanted)

    # The text

    def _template(self) -> str:
        table, text = self.table, self.op.template
        if table.has_dialects:
            part = r"(?:%.|[^%{|}])*"
            choice = rf"%.|\{{({part})(?:\|{part})*\}}"
            text = re.sub(choice, lambda it: it[0] if it[1] is None else it[1], text)
        lines = [re.sub(ESCAPE, self._escape, text)]
        for number, way in enumerate(self.ways):
            if way.how == "condition" and table.set_condition:
                lines.append(table.set_condition.format(n=self.registers[number][0], cc=way.word))
        # Each label of the source is one here, which says that the text jumped to it.
        for label in range(self.op.labels + 1) if self.op.labels else ():
            lines += [f"{table.jump} .Lasm%=_end", f".Lasm%=_{label}:"] * (label > 0)
            lines.append(table.set_number.format(n=self.registers[-1][0], number=label))
        return "\n\t".join(lines + [".Lasm%=_end:"] * (self.op.labels > 0))

    def _escape(self, escape: re.Match[str]) -> str:
        if (name := operand_in(escape)) is None:
            if escape["other"] not in ("%", "=", "{", "|", "}"):
                raise self.error(f"'{escape[0]}' has no meaning; write '%%' for '%'")
            return escape[0] if escape["other"] in "%=" else escape["other"]
        count = len(self.operands)
        if not name.isdecimal() or int(name) >= count + self.op.labels:
            raise self.error(f"there is no operand '{name}'")
        if int(name) >= count:
            return f".Lasm%=_{int(name) - count + 1}"
        if (text := self._operand(int(name), escape["view"])) is None:
            raise self.error(f"operand {name} cannot have the modifier '{escape['view']}'")
        return text

    def _operand(self, number: int, view: str) -> str | None:
        table, way, size = self.table, self.ways[number], self.operands[number].size
        if way.how == "tied":
            way = self.ways[number := int(way.word)]
        if way.how in ("constant", "symbol"):
            return self._constant(way.word, view, size)
        first, *others = self.registers[number]
        if way.how in ("memory", "slot") and view in table.memory:
            return table.memory[view].format(n=first)
        if view in table.rewritten:
            return table.rewritten[view](first, size)
        if way.how in ("memory", "slot"):
            return None
        if view == "a":
            return table.memory[""].format(n=first)
        if view in table.halves and others:
            first, view = (first, *others)[table.halves[view]], ""
        is_float = way.carriers[0].is_float or way.carriers[0].is_vector
        if (kind := self.operands[number].kind).bit_size.scalable:
            view = view or table.scalable_views[kind.is_mask]
        view = view or table.usual_view(is_float, size)
        views = table.float_views if is_float else table.general_views
        return f"%{view}[{first}]" if view in views else None

    def _constant(self, text: str, view: str, size: int) -> str | None:
        table, is_number = self.table, text.lstrip("-").isdecimal()
        if view in ("", "c"):
            return table.constant_prefix * (not view) + text
        if not is_number:
            return text if table.constants.get(view) is str else None
        if view in table.constants:
            return table.constants[view](int(text))
        if view in table.rewritten and "%" not in (plain := table.rewritten[view](0, size)):
            return plain
        return str(-int(text)) if view == "n" else None


def _operands(op: AssemblyBase, inputs: Sequence[SSAValue]) -> Iterator[_Operand]:
    results, values, sizes = iter(op.results), iter(inputs), op.sizes
    for number, constraint in enumerate(op.constraints):
        value = None if constraint.startswith("=") else next(values)
        kind = kind_of(value or next(results))
        size = sizes[number] if number < len(sizes) else kind.byte_size.fixed
        yield _Operand(constraint, kind, size, value)


def _symbol_of(value: SSAValue) -> str:
    """An address that the linker knows, if its name needs no quotes. Otherwise empty."""
    offset = 0
    while step := producer(value, o.PtrAdd, o.Add, o.Bitcast):
        if (part := 0 if step.opcode is o.Bitcast else constant_of(step.inputs[1])) is None:
            return ""
        value, offset = step.inputs[0], offset + part
    address = producer(value, o.AddressOf)
    if address is None or not re.fullmatch(r"[A-Za-z_][\w.]*", address.symbol, re.ASCII):
        return ""
    return address.symbol + (f"{offset:+}" if offset else "")
