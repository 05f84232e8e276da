"""Addresses and accesses. An access goes through a memref argument wherever it can."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.exporting.writer import Writer, listed, type_of
from vdialects.transforms.importing.values.views import Layout

POINTER = "!llvm.ptr"


@dataclass(frozen=True)
class _Flat:
    """All that a memref argument can reach, as a memref of one dimension."""

    name: str
    type: str
    element: str


class Memory:
    def __init__(self, w: Writer, word: Kind) -> None:
        self.w, self.word = w, type_of(word)
        self._flat: dict[SSAValue, _Flat] = {}
        self._pointers: dict[SSAValue, str] = {}
        """The addresses that came as pointers, so that LLVM still knows their objects."""

    def take_pointer(self, value: SSAValue, name: str) -> None:
        self._pointers[value] = name
        self.w.names[value] = self.w.pure(f"llvm.ptrtoint {name} : {POINTER} to {self.word}")

    def take_memref(
        self, name: str, type: MemRefType, values: Sequence[SSAValue], layout: Layout
    ) -> None:
        """`values` are the pointer and the numbers that stand for it."""
        w, rank, element = self.w, type.get_num_dims(), type.element_type
        base = MemRefType(element, [], memory_space=type.memory_space)
        offset, *numbers = (w.fresh() for _ in range(1 + 2 * rank))
        types = listed([base, *["index"] * (1 + 2 * rank)])
        w.line(
            f"memref.extract_strided_metadata {name} : {type} -> {types}",
            [w.fresh(), offset, *numbers],
        )
        address = w.pure(f"memref.extract_aligned_pointer_as_index {name} : {type} -> index")
        passed = zip((*numbers[:rank], offset, *numbers[rank:]), layout.passed)
        for value, number in zip(values, [address, *(n for n, static in passed if static is None)]):
            w.names[value] = w.pure(f"arith.index_cast {number} : index to {self.word}", value)
        if rank != 1 or not layout.is_row_major:
            spans = [
                w.pure(f"arith.muli {listed(pair)} : index")
                for pair in zip(numbers, numbers[rank:])
            ]
            size = spans[0] if layout.is_row_major and rank else w.constant(1)
            for span in () if layout.is_row_major else (offset, *spans):
                size = w.pure(f"arith.addi {size}, {span} : index")
            flat = MemRefType(element, [DYNAMIC_INDEX], memory_space=type.memory_space)
            shape = f"offset: [0], sizes: [{size}], strides: [1]"
            name, type = (
                w.pure(f"memref.reinterpret_cast {name} to {shape} : {type} to {flat}"),
                flat,
            )
        self._flat[values[0]] = _Flat(name, str(type), str(element))

    def pointer(self, address: SSAValue) -> str:
        w = self.w
        if address in self._pointers:
            return self._pointers[address]
        if (sum := producer(address, o.PtrAdd)) is None:
            return w.pure(f"llvm.inttoptr {w[address]} : {self.word} to {POINTER}")
        base, offset = self.pointer(sum.inputs[0]), w[sum.inputs[1]]
        return w.pure(
            f"llvm.getelementptr {base}[{offset}] : ({POINTER}, {self.word}) -> {POINTER}, i8"
        )

    # Upstream's descriptors: two pointers, the offset, the sizes and the strides.

    def _descriptor(self, rank: int) -> tuple[str, list[str]]:
        """Its type, and the position of each field."""
        arrays = f", array<{rank} x {self.word}>" * 2 if rank else ""
        places = ["0", "1", "2", *(f"{array}, {d}" for array in (3, 4) for d in range(rank))]
        return f"!llvm.struct<(ptr, ptr, {self.word}{arrays})>", places

    def pack(self, type: object, fields: Sequence[str]) -> str:
        struct, places = self._descriptor((len(fields) - 3) // 2)
        value = self.w.pure(f"llvm.mlir.poison : {struct}")
        for field, place in zip(fields, places):
            value = self.w.pure(f"llvm.insertvalue {field}, {value}[{place}] : {struct}")
        return self.w.pure(f"builtin.unrealized_conversion_cast {value} : {struct} to {type}")

    def unpack(self, name: str, type: MemRefType) -> list[str]:
        struct, places = self._descriptor(type.get_num_dims())
        value = self.w.pure(f"builtin.unrealized_conversion_cast {name} : {type} to {struct}")
        return [self.w.pure(f"llvm.extractvalue {value}[{place}] : {struct}") for place in places]

    # Accesses

    def _elements(self, offset: SSAValue, size: int) -> str | None:
        """A number of bytes in elements, if it is plain that they are whole."""
        w = self.w
        if size == 1:
            return w[offset]
        if (known := constant_of(offset)) is not None:
            return None if known % size else w.constant(known // size, self.word)
        if (op := producer(offset, o.Add, o.Sub, o.Mul, o.Shl)) is None:
            return None
        if op.opcode is o.Mul and constant_of(op.inputs[1]) == size:
            return w[op.inputs[0]]
        if op.opcode is o.Shl and (constant_of(op.inputs[1]) or 0) >= (
            shift := size.bit_length() - 1
        ):
            return w.pure(f"arith.shrsi {w[offset]}, {w.constant(shift, self.word)} : {self.word}")
        left, right = (self._elements(each, size) for each in op.inputs)
        if op.opcode is o.Mul and (left or right):
            factors = (left, w[op.inputs[1]]) if left else (w[op.inputs[0]], right)
            return w.pure(f"arith.muli {listed(factors)} : {self.word}")
        if op.opcode in (o.Add, o.Sub) and left and right:
            return w.pure(f"arith.{op.opcode.name}i {left}, {right} : {self.word}")
        return None

    def _in_argument(self, address: SSAValue, kind: Kind) -> tuple[str, str] | None:
        """Such as `%m[%i]`, and the type of `%m`."""
        w, terms = self.w, list[str | None]()
        while sum := producer(address, o.PtrAdd):
            address = sum.inputs[0]
            terms.append(self._elements(sum.inputs[1], kind.element_bytes))
        flat = self._flat.get(address)
        if flat is None or flat.element != type_of(kind.element) or None in terms:
            return None
        total = terms[0] if terms else w.constant(0, self.word)
        for term in terms[1:]:
            total = w.pure(f"arith.addi {total}, {term} : {self.word}")
        return (
            f"{flat.name}[{w.pure(f'arith.index_cast {total} : {self.word} to index')}]",
            flat.type,
        )

    def _at_pointer(self, address: SSAValue, kind: Kind) -> tuple[str, str]:
        w, pointer, type = self.w, self.pointer(address), f"memref<?x{type_of(kind.element)}>"
        numbers = [w.constant(n, self.word) for n in (0, (1 << 31) - 1, 1)]
        return f"{self.pack(type, [pointer, pointer, *numbers])}[{w.constant(0)}]", type

    def write_access(self, op: Primitive) -> None:
        w, kind, own = self.w, op.kind, type_of(op.kind)
        place = None if "volatile" in op.flags else self._in_argument(op.address, kind)
        value, results = "" if op.results else w[op.inputs[0]], w.define(op.results)
        if place is None and not kind.is_vector:
            volatile, pointer = "volatile " * ("volatile" in op.flags), self.pointer(op.address)
            if results:
                return w.line(f"llvm.load {volatile}{pointer} : {POINTER} -> {own}", results)
            return w.line(f"llvm.store {volatile}{value}, {pointer} : {own}, {POINTER}")
        if op.opcode in (o.Gather, o.Scatter) and op.number("scale") % op.memory_bytes:
            return self._write_by_bytes(op, results)
        align = f" {{alignment = {op.number('align')}}}" * ("align" in op.properties)
        at, type = place or self._at_pointer(op.address, kind)
        if op.opcode in (o.Load, o.Store) and op.mask is None:
            dialect, types = ("vector", f"{type}, {own}") if kind.is_vector else ("memref", type)
            verb = "load" if results else f"store {value},"
            return w.line(f"{dialect}.{verb} {at}{align} : {types}", results)
        name = f"masked{op.opcode.name}"
        if op.opcode in (o.Gather, o.Scatter):
            indices, indices_type = self._indices(op, op.number("scale") // op.memory_bytes)
            name, at, type = op.opcode.name, f"{at} [{indices}]", f"{type}, {indices_type}"
        mask, data = self._mask_and_data(op)
        types = f"{type}, {type_of(kind.condition)}, {own}" + f" into {own}" * bool(results)
        w.line(f"vector.{name} {at}, {mask}, {data}{align} : {types}", results)

    def _mask_and_data(self, op: Primitive) -> tuple[str, str]:
        """The data is what a store writes, or what a load gives in inactive lanes."""
        w, data = self.w, op.passthrough if op.results else op.inputs[0]
        everywhere = f"arith.constant dense<true> : {type_of(i1.with_lanes(op.kind.lanes))}"
        zeros = f"arith.constant dense<{op.kind.decode(0)}> : {type_of(op.kind)}"
        return w[op.mask] if op.mask else w.pure(everywhere), w[data] if data else w.pure(zeros)

    def _indices(self, op: Primitive, factor: int) -> tuple[str, str]:
        """As signed numbers, and their type."""
        w, value, is_unsigned = self.w, op.inputs[-1], "unsigned_index" in op.flags
        name, type, wide = w[value], type_of(value), type_of(kind_of(value).with_bits(64))
        if type != wide and (is_unsigned or factor != 1):
            name, type = w.pure(f"arith.ext{'su'[is_unsigned]}i {name} : {type} to {wide}"), wide
        if factor != 1:
            name = w.pure(f"arith.muli {name}, {w.constant(factor, type)} : {type}")
        return name, type

    def _write_by_bytes(self, op: Primitive, results: Sequence[str]) -> None:
        """The `vector` dialect counts only in elements."""
        w, own, (mask, data) = self.w, type_of(op.kind), self._mask_and_data(op)
        (offsets, type), base = self._indices(op, op.number("scale")), self.pointer(op.address)
        many, masks = f"vector<{op.kind.lanes}x{POINTER}>", type_of(op.kind.condition)
        at = w.pure(f"llvm.getelementptr {base}[{offsets}] : ({POINTER}, {type}) -> {many}, i8")
        aligned = f"{{alignment = {op.number('align', op.memory_bytes)} : i32}}"
        if results:
            types = f"({many}, {masks}, {own}) -> {own}"
            w.line(f"llvm.intr.masked.gather {at}, {mask}, {data} {aligned} : {types}", results)
        else:
            types = f"{own}, {masks} into {many}"
            w.line(f"llvm.intr.masked.scatter {data}, {at}, {mask} {aligned} : {types}")
