"""The steps of the opcodes that read, write or allocate memory."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import integer, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.arithmetic import LaneFunction
from vdialects.interpreter.computations import over_lanes, step_of
from vdialects.interpreter.machine import ALLOCAS, DYNAMIC_ALLOCAS, Frame, Scope, Step
from vdialects.interpreter.memory import Memory
from vdialects.interpreter.reading_ahead import first_faulting, within_pages
from vdialects.interpreter.values import Lane, Poison, Trap, Value, defined, from_bits, to_bits


def _reader(op: Primitive, memory: Memory) -> LaneFunction:
    kind, size, signed = op.kind, op.memory_bytes, "signed" in op.flags
    ones = kind.unsigned(-1)

    def read(address: Lane) -> Lane:
        data, undefined = memory.read(defined(address, "takes its address from"), size)
        if undefined is not None:
            return Poison(op, "the memory was never written", (data, undefined))
        return from_bits(int.from_bytes(data, "little", signed=signed) & ones, kind)

    return within_pages(op, memory, read) if "ahead" in op.flags else read


def _writer(op: Primitive, memory: Memory) -> LaneFunction:
    kind, size = op.kind, op.memory_bytes
    ones = integer(8 * size).unsigned(-1)

    def write(lane: Lane, address: Lane) -> None:
        defined(address, "takes its address from")
        if type(lane) is not Poison:
            memory.write(address, (to_bits(lane, kind) & ones).to_bytes(size, "little"))
        elif op.number("object") == o.SCRATCH:
            memory.write(address, bytes(size), b"\1" * size)
        elif lane.stored is None:
            raise Trap(f"stores {lane}")
        else:
            data, undefined = (part[:size] for part in lane.stored)
            memory.write(address, data.ljust(size, b"\0"), undefined.ljust(size, b"\1"))

    return write


def _lane_addresses(op: Primitive, scope: Scope) -> Callable[..., list[Lane]]:
    """Gives the address of each lane, from the base and the stride or indices."""
    lanes, ones = range(scope.lane_count(op.kind)), kind_of(op.address).unsigned(-1)

    def offset(base: Lane, count: Lane, size: Lane) -> Lane:
        for part in (base, count, size):
            if type(part) is Poison:
                return part
        return base + count * size & ones

    if op.opcode in (o.Gather, o.Scatter):
        kind, scale = kind_of(op.inputs[-1]), op.number("scale")
        extend = kind.unsigned if "unsigned_index" in op.flags else kind.signed
        return lambda base, indices: [
            index if type(index) is Poison else offset(base, extend(index), scale)
            for index in indices
        ]
    size = op.memory_bytes
    return lambda base, stride=size: [offset(base, lane, stride) for lane in lanes]


def _require_apart(
    op: Primitive, data: list[Lane], base: Lane, stride: Lane, mask: list[Lane] | None = None
) -> None:
    active = [lane for lane in range(len(data)) if mask is None or mask[lane] == 1]
    if type(stride) is not Poison:
        distance = abs(kind_of(op.address).signed(stride))
        if any((second - first) * distance < op.memory_bytes for first, second in pairwise(active)):
            raise Trap(f"writes lanes that overlap, {distance} bytes apart")


def _access(op: Primitive, scope: Scope) -> Step:
    access = (_writer if op.opcode in o.STORES else _reader)(op, scope.machine.memory)
    if not op.kind.is_vector:
        return step_of(op, scope, access)
    first, end = op.address_position, op.opcode.signature.arity
    addresses, masked = _lane_addresses(op, scope), over_lanes(op, access, arity=first + 1)

    def vector_access(*operands: Value) -> list[Lane]:
        if op.opcode is o.StridedStore:
            _require_apart(op, *operands)
        return masked(*operands[:first], addresses(*operands[first:end]), *operands[end:])

    return step_of(op, scope, vector_access)


def _at_pointers(op: Primitive, scope: Scope) -> Step:
    access = (_reader if op.results else _writer)(op, scope.machine.memory)
    return step_of(op, scope, over_lanes(op, access))


def _load_first_faulting(op: Primitive, scope: Scope) -> Step:
    return step_of(op, scope, first_faulting(op, scope, _reader(op, scope.machine.memory)))


def _records(op: Primitive, scope: Scope, base: Lane, fields: int) -> list[list[Lane]]:
    """The address of each field in each lane."""
    first, size = defined(base, "takes its address from"), op.memory_bytes
    lanes = range(scope.lane_count(op.kind))
    return [[first + (lane * fields + field) * size for lane in lanes] for field in range(fields)]


def _load_field(op: Primitive, scope: Scope) -> Step:
    """Reads every field, since a machine may."""
    read = over_lanes(op, _reader(op, scope.machine.memory), arity=1)

    def load(base: Lane, *masking: Value) -> Value:
        fields = [read(each, *masking) for each in _records(op, scope, base, op.number("fields"))]
        return fields[op.number("field")]

    return step_of(op, scope, load)


def _store_fields(op: Primitive, scope: Scope) -> Step:
    write, count = over_lanes(op, _writer(op, scope.machine.memory), arity=2), op.address_position

    def store(*operands: Value) -> None:
        for values, addresses in zip(operands, _records(op, scope, operands[count], count)):
            write(values, addresses, *operands[count + 1 :])

    return step_of(op, scope, store)


def _load_mask(op: Primitive, scope: Scope) -> Step:
    memory, count = scope.machine.memory, scope.lane_count(op.kind)

    def load(address: Lane) -> list[Lane]:
        data, undefined = memory.read(defined(address, "takes its address from"), -(-count // 8))
        never_written = Poison(op, "the memory was never written")
        return [
            never_written if undefined and undefined[k // 8] else data[k // 8] >> k % 8 & 1
            for k in range(count)
        ]

    return step_of(op, scope, load)


def _store_mask(op: Primitive, scope: Scope) -> Step:
    def store(mask: list[Lane], address: Lane) -> None:
        bits = sum(defined(lane, "stores") << k for k, lane in enumerate(mask))
        data = bits.to_bytes(-(-len(mask) // 8), "little")
        scope.machine.memory.write(defined(address, "takes its address from"), data)

    return step_of(op, scope, store)


def _address_of(op: Primitive, scope: Scope) -> Step:
    symbols, name = scope.machine.symbols, op.symbol

    def address() -> int:
        if name not in symbols:
            raise Trap(f"needs '{name}', which is defined outside the module")
        return symbols[name].start

    return step_of(op, scope, address)


def _alloca(op: Primitive, scope: Scope) -> Step:
    memory, result = scope.machine.memory, scope.slot(op.result)

    def step(frame: Frame) -> None:
        if op not in frame[ALLOCAS]:
            size, align = op.number("size"), op.number("align")
            size *= scope.machine.vscale if "scalable" in op.flags else 1
            frame[ALLOCAS][op] = memory.allocate("a stack variable", size, align)
        frame[result] = frame[ALLOCAS][op].start

    return step


def _grow_stack(op: Primitive, scope: Scope) -> Step:
    """A mark of `stack_save` is the address of an empty allocation."""
    memory, result, sizes = scope.machine.memory, scope.slot(op.result), scope.slots(op.operands)

    def step(frame: Frame) -> None:
        size = defined(frame[sizes[0]], "takes its size from") if sizes else 0
        frame[DYNAMIC_ALLOCAS].append(buffer := memory.allocate("a stack variable", size))
        frame[result] = buffer.start

    return step


def _stack_restore(op: Primitive, scope: Scope) -> Step:
    memory, slot = scope.machine.memory, scope.slot(op.operands[0])

    def step(frame: Frame) -> None:
        mark, stack = defined(frame[slot], "takes its mark from"), frame[DYNAMIC_ALLOCAS]
        if not any(buffer.start == mark for buffer in reversed(stack)):
            raise Trap("needs a mark that stack_save gave in this call, and that is still valid")
        while stack[-1].start != mark:
            memory.release(stack.pop())

    return step


MEMORY_STEPS: dict[o.Opcode, Callable[[Primitive, Scope], Step]] = {
    **dict.fromkeys((*o.LOADS, *o.STORES), _access),
    **dict.fromkeys((o.GatherAt, o.ScatterAt), _at_pointers),
    o.LoadFirstFaulting: _load_first_faulting,
    o.LoadField: _load_field,
    **dict.fromkeys(o.STORE_FIELDS.values(), _store_fields),
    o.LoadMask: _load_mask,
    o.StoreMask: _store_mask,
    o.AddressOf: _address_of,
    o.Alloca: _alloca,
    o.DynamicAlloca: _grow_stack,
    o.StackSave: _grow_stack,
    o.StackRestore: _stack_restore,
}
