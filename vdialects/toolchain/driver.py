"""A program that makes a list of calls on embedded data, and reports what each call did.

Each call is a record: its results, its arguments, then its buffers between margins. The program
in `driver.c` makes the call and writes the record out, so a crash shows where it happened.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import starmap
from pathlib import Path
from typing import Literal, NamedTuple

from vdialects.dialects.kinds import Kind
from vdialects.toolchain import startup
from vdialects.toolchain.platforms import Platform
from vdialects.toolchain.printing import printed_at
from vdialects.toolchain.program import Program, build

_MARGIN = bytes(range(0xA0, 0xE0))
_JUNK = 0x5BAD_C0DE_7E57_AB00
_HEADER, _ROW = struct.Struct("<7Q"), struct.Struct("<4Q")
"""As `driver.c` declares them. A row is a buffer or a fixup."""
_RESULT = 2**64 - 1
_MOST_GUARDED = 14
"""The Cortex-M55 has sixteen regions to protect memory with."""
_GUARD = 1 << 16


class Passed(NamedTuple):
    """The type of an argument or result. With an `extension` it is a C type, else signless."""

    kind: Kind
    extension: Literal["signed", "unsigned"] | None = None


class Address(NamedTuple):
    buffer: int
    offset: int


class Buffer(NamedTuple):
    data: bytes
    misalignment: int = 0
    """How far past a multiple of 64 it starts."""
    pointers: tuple[tuple[int, Address], ...] = ()
    """The offsets at which it holds an address."""
    symbol: str | None = None
    """It is the contents of this global variable."""
    behind_result: tuple[int, int] | None = None
    """After the call it gets the bytes at this result, which is a pointer, plus this offset."""


@dataclass(frozen=True)
class Invocation:
    function: str
    parameters: tuple[Passed, ...]
    results: tuple[Passed, ...]
    """Several come back through a hidden first argument, a pointer to a struct of them."""
    arguments: tuple[int | float | Address, ...]
    buffers: tuple[Buffer, ...]


@dataclass(frozen=True)
class Outcome:
    results: tuple[int | float, ...]
    """Integers are signed, except for i1. One that lacks its type's extension is out of range."""
    buffers: tuple[bytes, ...]
    margins_intact: bool = True
    addresses: tuple[int, ...] = field(default=(), compare=False)
    """Where each buffer was."""
    measured: int = field(default=0, compare=False)
    printed: bytes = b""


def c_type(passed: Passed) -> str:
    kind = passed.kind
    if kind.is_float:
        return {"f16": "_Float16", "bf16": "__bf16", "f32": "float", "f64": "double"}[str(kind)]
    if kind.bits == 1:
        return "_Bool" if passed.extension else "unsigned char"
    name = {8: "char", 16: "short", 32: "int", 64: "long long"}[kind.bits]
    return f"{'unsigned' if passed.extension == 'unsigned' else 'signed'} {name}"


def _has_junk_above(passed: Passed) -> bool:
    return passed.kind.is_integer and passed.kind.bits < 64 and passed.extension is None


def label(symbol: str) -> str:
    """Gives a C declaration any name."""
    return '__asm__("' + "".join(f"\\{byte:03o}" for byte in symbol.encode()) + '")'


def _thunk(number: int, call: Invocation) -> str:
    """C that calls a function with the slots of a record."""
    types = ["uintptr_t" if _has_junk_above(p) else c_type(p) for p in call.parameters]
    values = [f"*({type} *)&slots[{len(call.results) + k}]" for k, type in enumerate(types)]
    returned, before, results = "void", "", []
    if len(call.results) == 1:
        returned, results = c_type(call.results[0]), ["r"]
        before = f"{returned} r = "
    elif call.results:
        fields = "".join(f"{c_type(result)} f{k}; " for k, result in enumerate(call.results))
        before, results = f"struct {{ {fields}}} r; ", [f"r.f{k}" for k in range(len(call.results))]
        types, values = ["void *", *types], ["&r", *values]
    stores = "".join(
        f" *({c_type(passed) if passed.kind.is_float else 'long long'} *)&slots[{k}] = {result};"
        for k, (passed, result) in enumerate(zip(call.results, results))
    )
    return (
        f"{returned} vd_callee{number}({', '.join(types) or 'void'}) {label(call.function)};\n"
        f"static void vd_thunk{number}(uint64_t *slots) "
        f"{{ {before}vd_callee{number}({', '.join(values)});{stores} }}\n"
    )


class Placement(IntEnum):
    """Where the buffers are during a call."""

    IN_RECORD = 0
    BEFORE_GUARD = 1
    """Each ends where a forbidden page starts."""
    AFTER_GUARD = 2


class _Record:
    def __init__(self, call: Invocation, thunk: int, symbols: list[str], where: Placement) -> None:
        self.call = call
        first, count = len(call.results), len(call.results) + len(call.arguments)
        slots = [0] * first
        fixups = [(k, *at) for k, b in enumerate(call.buffers, 1) for at in b.pointers]
        for slot, (value, passed) in enumerate(zip(call.arguments, call.parameters), first):
            if isinstance(value, Address):
                fixups.append((0, _HEADER.size + 8 * slot, value))
            slots.append(0 if isinstance(value, Address) else _bits(value, passed))
        for number, buffer in enumerate(call.buffers):
            if buffer.behind_result:
                fixups.append(
                    (_RESULT, buffer.behind_result[0], Address(number, buffer.behind_result[1]))
                )
        self.table = _HEADER.size + 8 * count
        self.margins_start = self.table + _ROW.size * (len(call.buffers) + len(fixups))
        self.data = bytearray(self.margins_start)
        self.spans: list[slice] = []
        rows: list[tuple[int, ...]] = []
        for buffer in call.buffers:
            self._add_margin(buffer.misalignment)
            self.spans.append(slice(len(self.data), len(self.data) + len(buffer.data)))
            symbol = 0 if buffer.symbol is None else symbols.index(buffer.symbol) + 1
            rows.append((len(self.data), len(buffer.data), symbol, 0))
            # Each has margins of its own, which move with it.
            self.data += buffer.data + _MARGIN
        self._add_margin(0)
        rows += ((holder, at, to.buffer, to.offset % 2**64) for holder, at, to in fixups)
        header = (len(self.data), thunk, count, len(call.buffers), len(fixups), where, 0)
        self.data[: self.margins_start] = b"".join(
            (_HEADER.pack(*header), struct.pack(f"<{count}Q", *slots), *starmap(_ROW.pack, rows))
        )

    def _add_margin(self, misalignment: int) -> None:
        self.data += _MARGIN + _MARGIN[: (misalignment - len(self.data)) % 64]

    def outcome(self, after: bytes) -> Outcome:
        expected = self.data.copy()
        for span in self.spans:
            expected[span] = after[span]
        slots = struct.unpack_from(f"<{len(self.call.results)}q", after, _HEADER.size)
        rows = _ROW.iter_unpack(after[self.table : self.table + _ROW.size * len(self.spans)])
        return Outcome(
            tuple(map(_result, slots, self.call.results)),
            tuple(after[span] for span in self.spans),
            expected[self.margins_start :] == after[self.margins_start :],
            tuple(address for *_, address in rows),
            _HEADER.unpack_from(after)[-1],
        )


def _bits(value: int | float, passed: Passed) -> int:
    kind = passed.kind
    junk = _JUNK >> 8 * kind.element_bytes << 8 * kind.element_bytes
    return kind.unsigned(kind.encode(value)) | (junk if _has_junk_above(passed) else 0)


def _result(slot: int, passed: Passed) -> int | float:
    kind = passed.kind
    if kind.is_float:
        return kind.decode(slot)
    if kind.bits == 1:
        return slot
    if passed.extension == "unsigned" and kind.bits < 64:
        return kind.signed(slot) if slot == kind.unsigned(slot) else slot % 2**64 + 2**64
    # Only at 32 bits do C's signed and unsigned types agree on how a register holds them.
    return kind.signed(slot) if passed.extension is None and kind.bits < 32 else slot


class Crash(Exception):
    """The program ended during a call; the message says how."""


class Driver:
    """Links `sources`, which define the functions, with a program that makes `calls` in order."""

    def __init__(
        self,
        platform: Platform,
        sources: Mapping[str, str | bytes],
        calls: Sequence[Invocation],
        folder: Path,
        placements: Sequence[Placement] = (Placement.IN_RECORD,),
        *,
        timed: bool = False,
    ) -> None:
        """Each call is made once for each of the `placements`. A `timed` program is hosted."""
        examples = {call.function: call for call in calls}
        numbers = {name: number for number, name in enumerate(examples)}
        buffers = [buffer for call in calls for buffer in call.buffers]
        symbols = list(dict.fromkeys(each.symbol for each in buffers if each.symbol))
        self._records = [
            _Record(call, numbers[call.function], symbols, where)
            for call in calls
            for where in placements
        ]
        (folder / "records.bin").write_bytes(b"".join(record.data for record in self._records))
        thunks = "".join(_thunk(numbers[name], call) for name, call in examples.items())
        names = "".join(f"vd_thunk{number}, " for number in numbers.values())
        table = f"static void (*const vd_thunks[])(uint64_t *) = {{{names}0}};\n"
        table += "".join(f"extern char vd_global{k}[] {label(s)};\n" for k, s in enumerate(symbols))
        variables = "".join(f"vd_global{k}, " for k in range(len(symbols)))
        table += f"static char *const vd_globals[] = {{0, {variables}}};\n"
        largest = max((len(each.data) for each in buffers if not each.symbol), default=0)
        most = max((len(call.buffers) for call in calls), default=0) if any(placements) else 0
        macros = {
            "MARGIN": len(_MARGIN),
            "GUARD": _GUARD,
            "GUARDED": min(most, _MOST_GUARDED),
            "ROOM": ((largest + len(_MARGIN)) // _GUARD + 1) * _GUARD if most else 0,
            "TIMED": int(timed),
        }
        defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        main = Path(__file__).with_name("driver.c").read_text()
        files = {"driver.c": startup.PRELUDE + thunks + table + defines + main, **sources}
        self.program: Program = build(platform, files, folder, hosted=timed)

    def outcomes(self, runner: str, timeout: float = 60) -> Iterator[Outcome]:
        """One for each call, or a `Crash` in place of the first that did not return."""
        run, start = self.program.run(runner, timeout), 0
        for record in self._records:
            try:
                printed, start = printed_at(run.output, start, self.program.platform.pointer_bits)
            except ValueError as error:
                raise Crash(run.failure or str(error)) from None
            end = start + len(record.data)
            if end > len(run.output):
                raise Crash(run.failure or "the program ended early")
            yield replace(record.outcome(run.output[start:end]), printed=printed)
            start = end
