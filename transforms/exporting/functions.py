"""Signatures, calls and control flow, as `func` and `scf` ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import DictionaryAttr, MemRefType, StringAttr, SymbolRefAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Attribute, Block, Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import MEMREF
from vdialects.dialects.kinds import Kind, i1, kind_of, kind_of_type
from vdialects.dialects.numbers import number_of
from vdialects.dialects.passing import VARIADIC, Passing
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.upstream import FREEING, WRAPPER
from vdialects.transforms.exporting.barriers import write_assembly, write_atomic
from vdialects.transforms.exporting.computations import write_computation
from vdialects.transforms.exporting.memory import POINTER, Memory
from vdialects.transforms.exporting.writer import Writer, listed, type_of
from vdialects.transforms.importing.values.types import TypeConverter, is_memref

VARIADIC_TYPE = "vd.variadic_type"
"""On a declaration, while it is exported: its type as `variadic_type` gives it."""


@dataclass(frozen=True)
class Parameter:
    """An argument or a result as the source had it."""

    type: MemRefType | str
    attributes: str
    positions: slice
    """Of the values that stand for it."""

    def __str__(self) -> str:
        return f"{self.type}{self.attributes}"


def _parameters(
    flat: Sequence[Attribute],
    given: Iterable[DictionaryAttr] | None,
    spread: Callable[[Sequence[Attribute]], Sequence[Attribute]],
) -> Iterator[Parameter]:
    position, attributes = 0, [each.data for each in given or ()] + [{}] * len(flat)
    while position < len(flat):
        type, kind = attributes[position].get(MEMREF), kind_of_type(flat[position])
        assert kind is not None
        count = len(spread([type])) if type and is_memref(type) else 1
        plain = POINTER if kind.is_pointer and not kind.is_vector else type_of(kind)
        kept = {
            name: value for name, value in attributes[position].items() if name.startswith("llvm.")
        }
        text = f" {DictionaryAttr(kept)}" if kept else ""
        yield Parameter(
            type if type and is_memref(type) else plain, text, slice(position, position + count)
        )
        position += count


def signature_of(function: FuncOp, types: TypeConverter) -> tuple[list[Parameter], list[Parameter]]:
    flat = function.function_type
    return (
        [*_parameters(flat.inputs.data, function.arg_attrs, types.flat)],
        [*_parameters(flat.outputs.data, function.res_attrs, types.returned)],
    )


def write_function(
    function: FuncOp, types: TypeConverter, symbols: Mapping[str, Operation], trailer: str
) -> list[str]:
    """`symbols` has every callee, and `trailer` any attributes."""
    _require_plain_passing(function)
    (inputs, outputs), name = signature_of(function, types), SymbolRefAttr(function.sym_name)
    is_public = function.sym_visibility in (None, StringAttr("public")) and function.body.blocks
    head = f"  func.func {'' if is_public else 'private '}{name}"
    trailer = (f" -> ({listed(outputs)})" if outputs else "") + trailer
    if function.is_declaration:
        return [f"{head}({listed(inputs)}){trailer}"]
    body = _Body(types, symbols, outputs)
    arguments = [body.argument(each, function.args[each.positions]) for each in inputs]
    body.write_frame(function)
    body.write_ops(function.body.block.ops)
    return [f"{head}({listed(arguments)}){trailer} {{", *body.w.finish(), "  }"]


def _require_plain_passing(op: Operation) -> None:
    if Passing.is_on(op):
        raise CompileError("upstream's func dialect cannot pass this struct as C does", op)
    if VARIADIC in op.attributes:
        raise CompileError("upstream's func.func cannot be variadic", op)


def _llvm_type(value: SSAValue) -> str:
    return POINTER if kind_of(value).is_pointer else type_of(value)


def variadic_type(call: vloop.CallOp) -> str:
    """That of its callee, such as `i32 (!llvm.ptr, ...)`."""
    values = (*call.arguments, *call.results)
    is_narrow = any(kind_of(it).is_vector or kind_of(it).bits < 32 for it in values)
    if call.named is None or is_narrow or len(call.results) > 1:
        raise CompileError("upstream cannot make this call of a variadic function", call)
    named = map(_llvm_type, call.arguments[: number_of(call.named)])
    return f"{listed(map(_llvm_type, call.results)) or 'void'} ({listed([*named, '...'])})"


def only_packs(function: FuncOp) -> bool:
    """Whether it makes the descriptors for a C function, as upstream's own wrapper does."""
    return function.sym_name.data.endswith(FREEING) and WRAPPER in function.attributes


def _arrow(values: Sequence[SSAValue | Kind]) -> str:
    return f" -> ({listed(map(type_of, values))})" if values else ""


class _Body:
    def __init__(
        self, types: TypeConverter, symbols: Mapping[str, Operation], outputs: Sequence[Parameter]
    ) -> None:
        self.types, self.symbols, self.outputs = types, symbols, outputs
        self.w = Writer()
        self.memory, self.word = Memory(self.w, types.index), type_of(types.index)
        self._memrefs: dict[SSAValue, tuple[str, MemRefType]] = {}
        """The memref arguments, by their bases."""

    # Calls

    def argument(self, parameter: Parameter, values: Sequence[SSAValue]) -> str:
        name, type = self.w.fresh(values[0]), parameter.type
        if isinstance(type, MemRefType):
            self.memory.take_memref(name, type, values, self.types.layout(type))
            self._memrefs[values[0]] = name, type
        else:
            self._take(values, [name])
        return f"{name}: {parameter}"

    def _take(self, values: Sequence[SSAValue], names: Sequence[str]) -> None:
        for value, name in zip(values, names):
            if kind_of(value) is self.types.pointer:
                self.memory.take_pointer(value, name)
            else:
                self.w.names[value] = name

    def _give(self, value: SSAValue) -> str:
        return self.memory.pointer(value) if kind_of(value) is self.types.pointer else self.w[value]

    def _allocation(self, value: SSAValue) -> str:
        """An address to free. The base of an argument stands for what its descriptor names."""
        w, address = self.w, self._give(value)
        for base, (name, type) in self._memrefs.items():
            is_same = w.pure(f"arith.cmpi eq, {w[value]}, {w[base]} : {self.word}")
            own = self.memory.unpack(name, type)[0]
            address = w.pure(f"llvm.select {is_same}, {own}, {address} : i1, {POINTER}")
        return address

    def _pass(self, parameter: Parameter, values: Sequence[SSAValue], freed: str | None) -> str:
        w, type, (first, *rest) = self.w, parameter.type, map(self._give, values)
        if not isinstance(type, MemRefType):
            return first
        layout, dynamic, rank = self.types.layout(type), iter(rest), type.get_num_dims()
        numbers = [next(dynamic) if n is None else w.constant(n, self.word) for n in layout.passed]
        sizes, offset_and_strides = numbers[:rank], numbers[rank:]
        if layout.is_row_major:
            strides = [w.constant(1, self.word)][:rank]
            for size in reversed(sizes[1:]):
                strides.insert(0, w.pure(f"arith.muli {strides[0]}, {size} : {self.word}"))
            offset_and_strides = [w.constant(0, self.word), *strides]
        offset, *strides = offset_and_strides
        return self.memory.pack(type, [freed or first, first, offset, *sizes, *strides])

    def _write_call(self, op: vloop.CallOp) -> None:
        _require_plain_passing(op)
        if op.address is not None:
            return self._write_indirect_call(op, op.address)
        callee = self.symbols[op.symbol]
        if VARIADIC_TYPE in callee.attributes:
            return self._write_variadic_call(op, callee)
        flat = callee.function_type if isinstance(callee, FuncOp) else None
        if (
            op.named
            or not flat
            or (flat.inputs.data, flat.outputs.data) != (op.operand_types, op.result_types)
        ):
            raise CompileError("upstream's func.call cannot make this variadic or untyped call", op)
        assert isinstance(callee, FuncOp)
        inputs, outputs = signature_of(callee, self.types)
        name, freed = op.symbol, dict[int, str]()
        if name.endswith(FREEING):
            ends = (each.positions.stop for each in inputs if isinstance(each.type, MemRefType))
            freed = {end: self._allocation(op.arguments[end]) for end in ends}
        if only_packs(callee):
            name = name.removesuffix(FREEING)
            inputs = [each for each in inputs if each.positions.start not in freed]
        arguments = [
            freed.get(each.positions.start)
            or self._pass(each, op.arguments[each.positions], freed.get(each.positions.stop))
            for each in inputs
        ]
        types = " -> ".join(f"({listed(each.type for each in side)})" for side in (inputs, outputs))
        names = [self.w.fresh() for _ in outputs]
        self.w.line(f"func.call {SymbolRefAttr(name)}({listed(arguments)}) : {types}", names)
        for each, name in zip(outputs, names):
            parts = (
                self.memory.unpack(name, each.type) if isinstance(each.type, MemRefType) else [name]
            )
            self._take(op.results[each.positions], parts)

    def _write_variadic_call(self, op: vloop.CallOp, callee: Operation) -> None:
        if callee.attributes[VARIADIC_TYPE] != StringAttr(type := variadic_type(op)):
            raise CompileError(f"the calls of @{op.symbol} do not agree on its type", op)
        arguments, names = (
            listed(map(self._give, op.arguments)),
            [self.w.fresh() for _ in op.results],
        )
        types = " -> ".join(f"({listed(map(_llvm_type, it))})" for it in (op.arguments, op.results))
        call = f"llvm.call {SymbolRefAttr(op.symbol)}({arguments}) vararg(!llvm.func<{type}>)"
        self.w.line(f"{call} : {types}", names)
        self._take(op.results, names)

    def _write_indirect_call(self, op: vloop.CallOp, address: SSAValue) -> None:
        if len(op.results) > 1:
            raise CompileError("upstream's llvm.call gives one result at most", op)
        marks = [f" {{llvm.{it.data}}}" if it.data else "" for it in op.extensions or ()]
        marks += [""] * len(op.arguments)
        taken = (_llvm_type(it) + mark for it, mark in zip(op.arguments, marks))
        call = f"llvm.call {self._give(address)}({listed(map(self._give, op.arguments))})"
        call += "" if op.named is None else f" vararg(!llvm.func<{variadic_type(op)}>)"
        types = f"({listed(taken)}) -> ({listed(map(_llvm_type, op.results))})"
        self.w.line(f"{call} : {POINTER}, {types}", names := [self.w.fresh() for _ in op.results])
        self._take(op.results, names)

    def _function_address(self, op: Primitive) -> str:
        function, w = self.symbols.get(op.symbol), self.w
        if not isinstance(function, FuncOp) or VARIADIC_TYPE in function.attributes:
            raise CompileError(f"upstream needs the type of @{op.symbol} to take its address", op)
        sides = signature_of(function, self.types)
        type = " -> ".join(f"({listed(each.type for each in side)})" for side in sides)
        constant = w.pure(f"func.constant {SymbolRefAttr(op.symbol)} : {type}")
        return w.pure(f"builtin.unrealized_conversion_cast {constant} : {type} to {POINTER}")

    def _write_return(self, op: ReturnOp) -> None:
        names: list[str] = []
        for each in self.outputs:
            parts = [*map(self._give, op.arguments[each.positions])]
            if isinstance(each.type, MemRefType):
                parts[0] = self._allocation(op.arguments[each.positions.start])
                parts = [self.memory.pack(each.type, parts)]
            names.append(parts[0])
        types = listed(each.type for each in self.outputs)
        self.w.line(f"return {listed(names)} : {types}" if names else "return")

    # Ops

    def write_frame(self, function: FuncOp) -> None:
        """An `alloca` is the same place each time it runs, so it is made once."""
        w = self.w
        for op in function.walk():
            if isinstance(op, Primitive) and op.opcode is o.Alloca:
                size = w.constant(op.number("size"))
                if "scalable" in op.flags:
                    size = w.pure(f"arith.muli {size}, {w.pure('vector.vscale')} : index")
                size = w.pure(f"arith.index_cast {size} : index to {self.word}")
                self._allocate(op, size, self.word, op.number("align"))

    def _allocate(self, op: Primitive, size: str, type: str, alignment: int) -> None:
        text = f"llvm.alloca {size} x i8 {{alignment = {alignment}}} : ({type}) -> {POINTER}"
        self.memory.take_pointer(op.result, self.w.pure(text, op.result))

    def write_ops(self, ops: Iterable[Operation]) -> None:
        w = self.w
        for op in ops:
            match op:
                case Primitive():
                    self._write_primitive(op)
                case vloop.YieldOp():
                    if op.values:
                        w.line(f"scf.yield{w.typed(op.values)}")
                case vloop.IfOp():
                    self._write_if(op)
                case vloop.ForOp():
                    self._write_for(op)
                case vloop.LoopOp():
                    self._write_while(op)
                case vloop.CallOp():
                    self._write_call(op)
                case vloop.AtomicOp():
                    write_atomic(w, self.memory, op)
                case vloop.AssemblyOp():
                    write_assembly(w, op)
                case ReturnOp():
                    self._write_return(op)
                case _:
                    raise CompileError(f"upstream has no op for {op.name}", op)

    def _write_primitive(self, op: Primitive) -> None:
        w = self.w
        match op.opcode:
            case o.Load | o.Store | o.Gather | o.Scatter:
                self.memory.write_access(op)
            case o.Alloca:
                pass
            case o.DynamicAlloca:
                self._allocate(op, w[op.inputs[0]], type_of(op.inputs[0]), 8)
            case o.StackSave:
                self._take(op.results, [w.pure(f"llvm.intr.stacksave : {POINTER}")])
            case o.StackRestore:
                w.line(f"llvm.intr.stackrestore {self._give(op.inputs[0])} : {POINTER}")
            case o.AddressOf if isinstance(self.symbols.get(op.symbol), GlobalOp):
                symbol = SymbolRefAttr(op.symbol)
                self._take(op.results, [w.pure(f"llvm.mlir.addressof {symbol} : {POINTER}")])
            case o.AddressOf:
                self._take(op.results, [self._function_address(op)])
            case _ if op.results:
                w.names[op.result] = write_computation(w, op)
            case _:
                raise CompileError(f"upstream has no op for {op.name}", op)

    def _write_block(self, block: Block, after: str = "}") -> None:
        with self.w.indented():
            self.write_ops(block.ops)
        self.w.line(after)

    def _write_if(self, op: vloop.IfOp) -> None:
        w, (taken, other) = self.w, op.arms
        w.line(f"scf.if {w[op.condition]}{_arrow(op.results)} {{", w.define(op.results))
        if op.results or len(other.ops) > 1:
            self._write_block(taken, "} else {")
            taken = other
        self._write_block(taken)

    def _carried(self, op: vloop.LoopBase) -> str:
        inits = [self.w[init] for init in op.inits]
        return listed(map(" = ".join, zip(self.w.define(op.carried), inits)))

    def _write_for(self, op: vloop.ForOp) -> None:
        w, [index] = self.w, self.w.define([op.index])
        bounds = f"{index} = {w[op.start]} to {w[op.end]} step {w[op.step]}"
        carried = f" iter_args({self._carried(op)}){_arrow(op.results)}" if op.inits else ""
        w.line(f"scf.for unsigned {bounds}{carried} : i64 {{", w.define(op.results))
        self._write_block(op.body)

    def _write_while(self, op: vloop.LoopOp) -> None:
        """The whole body is the condition. It passes on the next carried values and the results."""
        w, passed = self.w, [*map(kind_of, (*op.inits, *op.results))]
        inputs, types = (listed(map(type_of, each)) for each in (op.inits, passed))
        header = (
            f"scf.while{f' ({self._carried(op)})' if op.inits else ''} : ({inputs}) -> ({types}) {{"
        )
        w.line(header, [*(w.fresh() for _ in op.inits), *w.define(op.results)])
        with w.indented():
            goes_on, *values = self._write_until_exit(op, [*op.body.ops], [i1, *passed])
            w.line(f"scf.condition({goes_on})" + (f" {listed(values)} : {types}" if values else ""))
        names = [w.fresh() for _ in passed]
        w.line("} do {")
        w.line(f"^bb0({listed(f'{name}: {type_of(kind)}' for name, kind in zip(names, passed))}):")
        following = f" {listed(names[: len(op.inits)])} : {inputs}" if op.inits else ""
        w.line(f"  scf.yield{following}")
        w.line("}")

    def _write_until_exit(
        self, loop: vloop.LoopOp, ops: Sequence[Operation], kinds: Sequence[Kind]
    ) -> list[str]:
        """Gives whether the loop goes on, its next carried values and its results."""
        w = self.w
        end = next(k for k, op in enumerate(ops) if isinstance(op, vloop.ExitOp | vloop.YieldOp))
        self.write_ops(ops[:end])
        if not isinstance(exit := ops[end], vloop.ExitOp):
            unused = [w.pure(f"ub.poison : {type_of(result)}") for result in loop.results]
            return [w.pure("arith.constant true"), *(w[x] for x in exit.operands), *unused]
        names, types = [w.fresh() for _ in kinds], listed(map(type_of, kinds))
        w.line(f"scf.if {w[exit.condition]}{_arrow(kinds)} {{", names)
        with w.indented():
            leaving = [
                w.pure("arith.constant false"),
                *(w[x] for x in (*loop.carried, *exit.values)),
            ]
            w.line(f"scf.yield {listed(leaving)} : {types}")
        w.line("} else {")
        with w.indented():
            w.line(
                f"scf.yield {listed(self._write_until_exit(loop, ops[end + 1 :], kinds))} : {types}"
            )
        w.line("}")
        return names
