"""The `vd-lay-out-frame` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.data_model import SAVED_FLOAT_BYTES
from vdialects.dialects import gmir
from vdialects.dialects.calls import THREAD_ADDRESS
from vdialects.dialects.functions import Form, update_signature
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, RegisterClass, register_of
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.numbers import number_of
from vdialects.transforms.analysis.flow import Flow, block_of
from vdialects.transforms.machine.frame.needs import FrameNeeds, aligned
from vdialects.transforms.machine.frame.shrink_wrapping import frame_start, is_opaque
from vdialects.transforms.machine.symbols import returns_twice
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import is_copy, nested_ops
from vdialects.transforms.target.convention import VECTOR_CALL, Convention
from vdialects.transforms.target.frame_code import Frame, FrameCode, Offset
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class LayOutFrame(FunctionPass):
    """Places spills and saved registers, adds the prologue and epilogue, and leaves SSA form.

    The prologue comes as late as it can, so a path that needs no frame has none.
    Afterwards each op is an instruction that names its registers, a jump, or an unwind directive.
    """

    name = "vd-lay-out-frame"
    takes = Form.ALLOCATED
    gives = Form.FRAMED

    def run(self, function: FuncOp, target: Target) -> None:
        ops = list(nested_ops(function))
        layout = _Layout(function, ops, target)
        skipped = {call.next_op for call in layout.tail_calls}
        entry = target.frame_code.at(next(iter(layout.start.ops)))
        entry.prologue(layout.frame)
        _save_vectors(entry, layout)
        _save_arguments(entry, layout, target.convention)
        for op in ops:
            if op in layout.tail_calls:
                _tail_call(op, target.frame_code.at(op), layout)
            elif op not in skipped:
                _lower(op, target.frame_code.at(op), layout)
        for op in ops:
            op.detach()
            op.drop_all_references()
        for block in function.body.blocks:
            for argument in reversed(block.args):
                block.erase_arg(argument)
        update_signature(function, [])


class _Layout:
    def __init__(self, function: FuncOp, ops: list[Operation], target: Target) -> None:
        self.code, needs = target.frame_code, FrameNeeds.of(function)
        self.needs, alignment = needs, target.convention.stack_alignment
        self.slots: dict[object, Offset] = {}
        scalable = aligned(needs.scalable, alignment)
        # Larger slots come first, so that each is aligned to its size.
        for slot, cls in sorted(_slot_classes(ops).items(), key=lambda item: -item[1].size):
            if cls.scalable:
                self.slots[slot], scalable = Offset(0, scalable), scalable + cls.size
            else:
                self.slots[slot] = Offset(needs.add_local(cls.size, min(cls.size, alignment)))
        self.vector_saves: dict[Register, Offset] = {}
        for register in _vectors_to_save(function, ops, target):
            self.vector_saves[register] = Offset(0, start := aligned(scalable, register.cls.size))
            scalable = start + register.cls.size
        self.in_scalable_area = {slot for slot, cls in _slot_classes(ops).items() if cls.scalable}
        self.scalable, self.locals = aligned(scalable, alignment), aligned(needs.locals, alignment)
        self.outgoing, self.grows = aligned(needs.outgoing, alignment), bool(needs.grows)
        has_pointer = self.grows or self.scalable > 0
        may_jump = (
            self.code.jump_out
            and FrameNeeds.of(function) == FrameNeeds()
            and VECTOR_CALL not in function.attributes
            and not any(map(returns_twice, ops))
        )
        self.tail_calls = {op for op in ops if may_jump and _is_last_call(op)}
        if self.tail_calls:
            # The epilogue must leave the operands alone, also where a save is only padding.
            needed = self._saved(ops, target, False, has_pointer)
            restored = set(self.code.registers_to_save(needed))
            self.tail_calls = {
                op for op in self.tail_calls if restored.isdisjoint(map(register_of, op.operands))
            }
        calls = any(isinstance(op, gmir.CallOp) and op not in self.tail_calls for op in ops)
        body = Offset(self.locals + self.outgoing, self.scalable)
        most = body.fixed + body.scalable * target.vectors.longest_vscale
        # The saved return address is the first probe.
        saves_link = calls or has_pointer or self.code.needs_probes(most)
        needed = self._saved(ops, target, saves_link, has_pointer)
        words = 0 if target.convention.calls.saved_integers else needs.saved_words
        pushed = aligned(words * target.convention.word.element_bytes, alignment)
        saves, depth = list[tuple[Register, int]](), self.code.entry_depth + pushed
        for register in self.code.registers_to_save(needed):
            depth = aligned(depth + register.cls.size, register.cls.size)
            saves.append((register, depth))
        save_bytes = aligned(depth, alignment) if saves or body or calls else depth
        self.frame = Frame(tuple(saves), save_bytes, body, has_pointer, most, pushed)
        self._flow = Flow(function.body)
        self.start = self._flow.order[0]
        """The block with the prologue."""
        is_plain = not (has_pointer or needs.saved_words or needs.saved_floats)
        if is_plain and (saves or body or calls) and not self.code.needs_probes(most):
            self.start = frame_start(self._flow, self._blocks_in_need(ops, needed) or [self.start])

    def _blocks_in_need(self, ops: list[Operation], saved: list[Register]) -> list[Block]:
        """`saved` leaves out the registers that are only padding."""
        own = (self.code.stack_pointer, *saved)
        units = {unit for register in own for unit in register.units}

        def needs_frame(op: Operation) -> bool:
            if is_opaque(op) or (isinstance(op, gmir.CallOp) and op not in self.tail_calls):
                return True
            if isinstance(op, gmir.StackAddressOp) and op.area.data != "incoming":
                return True
            places = [register_of(value) for value in (*op.operands, *op.results)]
            if isinstance(op, MachineOp):
                places += (*op.reads, *op.writes)
            return any(each is None or not units.isdisjoint(each.units) for each in places)

        return [block_of(op) for op in ops if needs_frame(op)]

    def has_frame(self, op: Operation) -> bool:
        return self._flow.dominates(self.start, block_of(op))

    def _saved(
        self, ops: list[Operation], target: Target, saves_link: bool, has_pointer: bool
    ) -> list[Register]:
        written = _written(ops)
        units = {unit for register in written for unit in register.units}
        units -= {unit for register in self.vector_saves for unit in register.units}
        link = self.code.link
        record = [
            *([link] if link and (saves_link or link in written) else []),
            *[self.code.frame_pointer] * has_pointer,
        ]
        kept = (each for each in target.convention.preserved if not units.isdisjoint(each.units))
        return [*record, *(register for register in kept if register not in record)]

    def address(self, area: str, offset: Offset) -> tuple[Register, Offset]:
        """A base register and an offset from it."""
        code, frame = self.code, self.frame
        if area in ("frame", "link"):
            link = next((at for it, at in frame.saves if it is code.link), code.entry_depth)
            depth = link if area == "link" else code.pointer_depth
            area, offset = "incoming", offset + Offset(-depth)
        above_stack_pointer = {
            "outgoing": Offset(),
            "scalable": Offset(self.outgoing),
            "local": Offset(self.outgoing, self.scalable),
            "incoming": frame.body + Offset(frame.save_bytes),
        }[area] + offset
        if area == "outgoing" or not frame.has_pointer or (area == "scalable" and not self.grows):
            return code.stack_pointer, above_stack_pointer
        pointer = frame.body + Offset(frame.save_bytes - code.pointer_depth)
        return code.frame_pointer, above_stack_pointer + -pointer

    def slot_address(self, value: SSAValue) -> tuple[Register, Offset]:
        area = "scalable" if value.type in self.in_scalable_area else "local"
        return self.address(area, self.slots[value.type])


def _written(ops: list[Operation]) -> list[Register]:
    written = [register for op in ops for v in op.results if (register := register_of(v))]
    return written + [r for op in ops if isinstance(op, MachineOp) for r in op.row.clobbers]


def _vectors_to_save(function: FuncOp, ops: list[Operation], target: Target) -> list[Register]:
    """A call in the base convention may overwrite them all. The widest registers come first."""
    if VECTOR_CALL not in function.attributes:
        return []
    kept = sorted(target.convention.vectors.preserved, key=lambda each: -each.cls.size)
    loses_all = any(isinstance(op, gmir.CallOp) and VECTOR_CALL not in op.attributes for op in ops)
    units = {unit for register in (kept if loses_all else _written(ops)) for unit in register.units}
    saved: list[Register] = []
    for register in kept:
        if units.issuperset(register.units):
            saved.append(register)
            units.difference_update(register.units)
    return saved


def _save_vectors(code: FrameCode, layout: _Layout) -> None:
    below = layout.frame.body + Offset(layout.frame.save_bytes - layout.outgoing)
    for register, offset in layout.vector_saves.items():
        code.store(register, *layout.address("scalable", offset))
        for directive in code.scalable_unwinding.saved_at(register, offset - below):
            code.unwind(directive)


def _save_arguments(code: FrameCode, layout: _Layout, convention: Convention) -> None:
    needs, word = layout.needs, convention.word.element_bytes
    integers, floats = convention.integer_arguments, convention.float_arguments
    area, end = "incoming", 0
    if convention.calls.saved_integers:
        area, end = "local", needs.save_area + word * len(integers)
    for number in range(-needs.saved_words, 0):
        code.store(integers[number], *layout.address(area, Offset(end + word * number)))
    for number in range(len(floats) - needs.saved_floats, len(floats)):
        offset = Offset(end + SAVED_FLOAT_BYTES * number)
        code.store_whole_float(floats[number], *layout.address(area, offset))


def _slot_classes(ops: list[Operation]) -> dict[object, RegisterClass]:
    classes: dict[object, RegisterClass] = {}
    for op in filter(is_copy, ops):
        ends = (op.operands[0], op.results[0])
        for slot, other in (ends, ends[::-1]):
            if isinstance(slot.type, gmir.SlotType) and (register := register_of(other)):
                classes[slot.type] = register.cls
    return classes


def _lower(op: Operation, code: FrameCode, layout: _Layout) -> None:
    registers = [register_of(value) for value in (*op.results, *op.operands)]
    if isinstance(op, gmir.CallOp | gmir.ReturnOp):
        code.keep([register for value in op.operands if (register := register_of(value))])
    match op, registers:
        case MachineOp(), _:
            names = (slot.name for slot in (*op.result_slots, *op.operand_slots))
            named = op.fields | dict(zip(names, registers))
            made = code.insert(MachineOp.make(op.row, named, (), op.successors))
            made.attributes |= op.attributes
        case gmir.JumpOp(), _:
            code.insert(gmir.JumpOp(op.destination))
        case gmir.CallOp(callee=None), [*_, Register() as address]:
            code.call_register(address)
        case gmir.CallOp(), _ if THREAD_ADDRESS in op.attributes:
            code.emit(code.thread_look_up(symbol=Symbol(op.symbol)))
        case gmir.CallOp(), _:
            code.call_symbol(Symbol(op.symbol))
        case gmir.ReturnOp(), _:
            _leave_frame(op, code, layout)
            code.leave()
        case gmir.StackAddressOp(), [Register() as to] if not layout.has_frame(op):
            code.add(to, code.stack_pointer, Offset(code.entry_depth + number_of(op.offset)))
        case gmir.StackAddressOp(), [Register() as to]:
            area, size = op.area.data, number_of(op.offset)
            offset = Offset(0, size) if area == "scalable" else Offset(size)
            code.add(to, *layout.address(area, offset))
        case _, [Register() as to, Register() as source]:
            code.move(to, source)
        case _, [Register() as to, None]:
            code.load(to, *layout.slot_address(op.operands[0]))
        case _, [None, Register() as source]:
            code.store(source, *layout.slot_address(op.results[0]))
        case _:
            pass  # An undefined value needs no code.


def _is_last_call(op: Operation) -> bool:
    """Whether the function returns straight after it, with any results where they are."""
    if not isinstance(op, gmir.CallOp) or op.attributes.keys() & (VECTOR_CALL, THREAD_ADDRESS):
        return False
    following, seen = op.next_op, set[Operation]()
    while isinstance(following, gmir.JumpOp) and following not in seen:
        seen.add(following)
        following = following.destination.first_op
    return isinstance(following, gmir.ReturnOp)


def _tail_call(op: Operation, code: FrameCode, layout: _Layout) -> None:
    assert isinstance(op, gmir.CallOp)
    code.keep([register for value in op.operands if (register := register_of(value))])
    _leave_frame(op, code, layout)
    if address := _callee_register(op):
        code.jump_to_register(address)
    else:
        code.jump_to_symbol(Symbol(op.symbol))


def _callee_register(op: gmir.CallOp) -> Register | None:
    return None if op.address is None else register_of(op.address)


def _leave_frame(op: Operation, code: FrameCode, layout: _Layout) -> None:
    """`vd-finalize` restores the unwind state for the blocks below the epilogue."""
    frame = layout.frame
    if layout.has_frame(op) and (frame.save_bytes > code.entry_depth or frame.body):
        code.unwind("remember_state")
        for register, offset in layout.vector_saves.items():
            code.load(register, *layout.address("scalable", offset))
            for number, _ in code.scalable_unwinding.parts(register):
                code.unwind(f"restore {number}")
        code.epilogue(frame)
