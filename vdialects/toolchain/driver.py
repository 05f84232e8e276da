"""A program that makes a list of calls on embedded data, and reports what each call did.

Each call is a record: its results, its arguments, then its buffers between margins. The program
makes the call on the record itself and writes the record out, so a crash shows where it happened.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from vdialects.dialects.kinds import Kind
from vdialects.toolchain import startup
from vdialects.toolchain.platforms import Platform
from vdialects.toolchain.program import Program, build

_MARGIN = bytes(range(0xA0, 0xE0))
_JUNK = 0x5BAD_C0DE_7E57_AB00
_HEADER = struct.Struct("<QQQ")
"""The record's size, the number of its thunk, and a bit for each argument that is an address."""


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


def _c_type(passed: Passed) -> str:
    kind = passed.kind
    if kind.is_float:
        return "float" if kind.bits == 32 else "double"
    if kind.bits == 1:
        return "_Bool" if passed.extension else "unsigned char"
    name = {8: "char", 16: "short", 32: "int", 64: "long long"}[kind.bits]
    return f"{'unsigned' if passed.extension == 'unsigned' else 'signed'} {name}"


def _has_junk_above(passed: Passed) -> bool:
    return passed.kind.is_integer and passed.kind.bits < 64 and passed.extension is None


def _thunk(number: int, call: Invocation) -> str:
    """C that calls a function with the slots of a record."""
    types = ["uintptr_t" if _has_junk_above(p) else _c_type(p) for p in call.parameters]
    values = [f"*({type} *)&slots[{len(call.results) + k}]" for k, type in enumerate(types)]
    returned, before, results = "void", "", []
    if len(call.results) == 1:
        returned, results = _c_type(call.results[0]), ["r"]
        before = f"{returned} r = "
    elif call.results:
        fields = "".join(f"{_c_type(result)} f{k}; " for k, result in enumerate(call.results))
        before, results = f"struct {{ {fields}}} r; ", [f"r.f{k}" for k in range(len(call.results))]
        types, values = ["void *", *types], ["&r", *values]
    stores = "".join(
        f" *({_c_type(passed) if passed.kind.is_float else 'long long'} *)&slots[{k}] = {result};"
        for k, (passed, result) in enumerate(zip(call.results, results))
    )
    label = "".join(f"\\{byte:03o}" for byte in call.function.encode())
    return (
        f'{returned} vd_callee{number}({", ".join(types) or "void"}) __asm__("{label}");\n'
        f"static void vd_thunk{number}(uint64_t *slots) "
        f"{{ {before}vd_callee{number}({', '.join(values)});{stores} }}\n"
    )


_MAIN = r"""
__asm__(".pushsection .data\n.balign 64\nvd_records: .incbin \"records.bin\"\n"
        ".zero 8\n.popsection");
extern char vd_records[] __attribute__((visibility("hidden")));
int main(void) {
  uint64_t *header;
  for (char *record = vd_records; *(header = (uint64_t *)record); ) {
    size_t size = header[0];
    uint64_t *slots = header + 3, addresses = header[2];
    for (uint64_t *slot = slots; addresses; slot++, addresses >>= 1)
      if (addresses & 1) *slot += (uintptr_t)record;
    vd_thunks[header[1]](slots);
    vd_write(record, size);
    record += size;
  }
  return 0;
}
"""


class _Record:
    def __init__(self, call: Invocation, thunk: int) -> None:
        self.call = call
        first = len(call.results)
        self.data = bytearray(_HEADER.size + 8 * (first + len(call.arguments)))
        self.margins_start = len(self.data)
        self.spans: list[slice] = []
        for buffer in call.buffers:
            self._add_margin(buffer.misalignment)
            self.spans.append(slice(len(self.data), len(self.data) + len(buffer.data)))
            self.data += buffer.data
        self._add_margin(0)
        addresses = 0
        for slot, (value, passed) in enumerate(zip(call.arguments, call.parameters), first):
            kind = passed.kind
            if isinstance(value, Address):
                addresses |= 1 << slot
                bits = (self.spans[value.buffer].start + value.offset) % 2**64
            else:
                bits = kind.unsigned(kind.encode(value))
                if _has_junk_above(passed):
                    bits |= _JUNK >> 8 * kind.element_bytes << 8 * kind.element_bytes
            struct.pack_into("<Q", self.data, _HEADER.size + 8 * slot, bits)
        if addresses >> 64:
            raise ValueError("only the first 64 results and arguments can be addresses")
        _HEADER.pack_into(self.data, 0, len(self.data), thunk, addresses)

    def _add_margin(self, misalignment: int) -> None:
        self.data += _MARGIN + _MARGIN[: (misalignment - len(self.data)) % 64]

    def outcome(self, after: bytes) -> Outcome:
        expected = self.data.copy()
        for span in self.spans:
            expected[span] = after[span]
        slots = struct.unpack_from(f"<{len(self.call.results)}q", after, _HEADER.size)
        return Outcome(
            tuple(map(_result, slots, self.call.results)),
            tuple(after[span] for span in self.spans),
            expected[self.margins_start :] == after[self.margins_start :],
        )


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
        sources: Mapping[str, str],
        calls: Sequence[Invocation],
        folder: Path,
    ) -> None:
        examples = {call.function: call for call in calls}
        numbers = {name: number for number, name in enumerate(examples)}
        self._records = [_Record(call, numbers[call.function]) for call in calls]
        (folder / "records.bin").write_bytes(b"".join(record.data for record in self._records))
        thunks = "".join(_thunk(numbers[name], call) for name, call in examples.items())
        names = "".join(f"vd_thunk{number}, " for number in numbers.values())
        table = f"static void (*const vd_thunks[])(uint64_t *) = {{{names}0}};\n"
        main = startup.PRELUDE + thunks + table + _MAIN
        self.program: Program = build(platform, {"driver.c": main, **sources}, folder)

    def outcomes(self, runner: str, timeout: float = 60) -> Iterator[Outcome]:
        """One for each call, or a `Crash` in place of the first that did not return."""
        run, start = self.program.run(runner, timeout), 0
        for record in self._records:
            end = start + len(record.data)
            if end > len(run.output):
                raise Crash(run.failure or "the program ended early")
            yield record.outcome(run.output[start:end])
            start = end
