"""The `vd-translate` pass."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from xdsl.dialects import func
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir, hwloop, vloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form, update_signature
from vdialects.dialects.kinds import kind_of, kind_of_type, low_level
from vdialects.dialects.lanewise import LanewiseOp, lowered
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.accesses import is_access
from vdialects.transforms.analysis.aliasing import object_of
from vdialects.transforms.expanding.counters import left_after, set_results
from vdialects.transforms.loops.simplify.pinning import pin_vscale
from vdialects.transforms.loops.surgery import ENTERED
from vdialects.transforms.machine.translate.mask_accesses import expand_mask_accesses
from vdialects.transforms.machine.translate.missing_ops import expand_missing_ops
from vdialects.transforms.machine.translate.sparse_stores import expand_sparse_stores
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Translate(FunctionPass):
    """Turns structured code into blocks of `gmir`. A counted loop tests at its bottom.

    Each access is numbered with the object that it goes to, where that is known. A load or store
    of a mask, or a masked store, that the target lacks becomes a loop first, and the vectors that a
    function takes or gives become what its calling convention carries them in.
    """

    name = "vd-translate"
    takes = Form.STRUCTURED
    gives = Form.GENERIC

    def run(self, function: func.FuncOp, target: Target) -> None:
        pin_vscale(function, target.vectors)
        if _passes_vectors(function):
            from vdialects.transforms.machine.translate.vector_passing import pass_vectors

            pass_vectors(function, target)
        expand_mask_accesses(function, target.legality)
        expand_sparse_stores(function, target.legality)
        expand_missing_ops(function, target.legality)
        translator = _Translator(function, target)
        translator.block(function.body.block)
        results = [_low_level(type, function) for type in function.function_type.outputs]
        function.detach_region(0).drop_all_references()
        function.add_region(translator.region)
        update_signature(function, results)


def _passes_vectors(function: func.FuncOp) -> bool:
    calls = (op for op in nested_ops(function) if isinstance(op, vloop.CallOp))
    types = [type for op in calls for type in (*op.operand_types, *op.result_types)]
    types += (*function.function_type.inputs, *function.function_type.outputs)
    return any((kind := kind_of_type(type)) and kind.is_vector for type in types)


def _mask_of_users(op: LanewiseOp) -> SSAValue | None:
    """The one mask outside of which the ops of its block read no lane of its result."""
    masks, pending, seen = set[SSAValue | None](), [op], {op}
    while pending:
        for use in pending.pop().results[0].uses:
            user = use.operation
            if user.parent is not op.parent:
                return None
            if isinstance(user, LanewiseOp):
                pending += [] if user in seen else [user]
                seen.add(user)
            elif isinstance(user, Primitive) and use.index < user.opcode.signature.arity:
                is_by_lane = user.opcode.signature.lanewise or user.opcode in o.STORES
                masks.add(user.mask if is_by_lane else None)
            else:
                return None
    return masks.pop() if len(masks) == 1 else None


def _low_level(type: Attribute, user: Operation) -> Attribute:
    if (kind := kind_of_type(type)) is None or kind.portable:
        raise CompileError(f"the type {type} needs vd-import first", user)
    return low_level(kind)


class _Translator:
    def __init__(self, function: func.FuncOp, target: Target) -> None:
        self.target = target
        self.values: dict[SSAValue, SSAValue] = {}
        self.objects: dict[Hashable, int] = {}
        self.exits: list[Block] = []
        self.counters: dict[Operation | None, SSAValue] = {}
        """What each hardware loop's counter holds at the point reached."""
        entry = self.block_for(function.body.block.args, function)
        self.region = Region(entry)
        self.b = Builder(entry, generic=True)

    def block_for(self, values: Sequence[SSAValue], user: Operation) -> Block:
        """A new block whose arguments stand for `values`."""
        block = Block(arg_types=[_low_level(value.type, user) for value in values])
        self.define(values, block.args)
        return block

    def define(self, old: Sequence[SSAValue], new: Sequence[SSAValue]) -> None:
        for source, value in zip(old, new):
            self.values[source] = value
            if source.name_hint is not None:
                value.name_hint = source.name_hint

    def mapped(self, values: Sequence[SSAValue]) -> list[SSAValue]:
        return [*map(self.values.__getitem__, values)]

    def enter(self, block: Block) -> None:
        self.region.add_block(block)
        self.b.block = block

    def jump(self, destination: Block, *arguments: SSAValue) -> None:
        self.b.insert(gmir.JumpOp(destination, *arguments))

    def leave_if(self, condition: SSAValue, destination: Block, values: Sequence[SSAValue]) -> None:
        leaving, staying = Block(), Block()
        self.b.insert(gmir.BranchOp(condition, leaving, staying))
        self.enter(leaving)
        self.jump(destination, *values)
        self.enter(staying)

    def block(self, block: Block) -> list[SSAValue]:
        """Gives what the block yields."""
        for op in ops_of(block):
            self.b.location = op.location
            if isinstance(op, vloop.YieldOp):
                return self.mapped(op.values)
            self.op(op)
        return []

    def op(self, op: Operation) -> None:
        match op:
            case Primitive():
                self.copy(op, gmir.PRIMITIVES[op.opcode])
            case vloop.CallOp():
                self.copy(op, gmir.CallOp)
            case vloop.AtomicOp():
                self.copy(op, gmir.AtomicOp)
            case vloop.AssemblyOp():
                from vdialects.transforms.machine.translate.assembly import translate_assembly

                inputs = self.mapped(op.operands)
                self.define(op.results, translate_assembly(self.b, op, inputs, self.target))
            case LanewiseOp():
                self.lanewise(op)
            case func.ReturnOp():
                self.b.insert(gmir.ReturnOp(*self.mapped(op.operands)))
            case vloop.IfOp():
                self.choice(op)
            case vloop.ForOp() | vloop.LoopOp():
                self.loop(op)
            case hwloop.SetCounter():
                self.define(op.results, set_results(self.b, self.values[op.count], op.step))
            case hwloop.LoopOp():
                self.hardware_loop(op)
            case hwloop.ActiveMaskOp():
                mask = o.LaneMask(0, self.counters[op.parent_op()])
                self.define(op.results, [self.b(mask, kind_of(op.mask))])
            case hwloop.DecrementOp():
                self.decrement(op)
            case vloop.ExitOp():
                self.leave_if(self.values[op.condition], self.exits[-1], self.mapped(op.values))
            case _:
                needed = "vd-fold-tail" if isinstance(op, vloop.VectorLoopOp) else "vd-import"
                raise CompileError(f"{op.name} needs {needed} first", op)

    def copy(self, op: Operation, generic: type[Operation]) -> None:
        made = generic.create(
            operands=self.mapped(operands_of(op)),
            result_types=[_low_level(result.type, op) for result in op.results],
            properties=op.properties,
            attributes=op.attributes if isinstance(op, vloop.CallOp) else {},
        )
        if isinstance(op, Primitive) and is_access(op) and (home := object_of(op.address)):
            number = o.SCRATCH if op.number("object") == o.SCRATCH else len(self.objects)
            made.properties["object"] = int_attr(self.objects.setdefault(home, number))
        self.define(op.results, self.b.insert(made).results)

    def lanewise(self, op: LanewiseOp) -> None:
        """Under its users' mask, so that a target need not turn all lanes on for it."""
        mask = _mask_of_users(op)
        self.b.mask = self.values.get(mask) if mask else None
        self.define(op.results, [lowered(op, self.b, self.mapped(op.operands))])
        self.b.mask = None

    def choice(self, op: vloop.IfOp) -> None:
        arms, join = (Block(), Block()), self.block_for(op.results, op)
        self.b.insert(gmir.BranchOp(self.values[op.condition], *arms))
        for arm, source in zip(arms, op.arms):
            self.enter(arm)
            self.jump(join, *self.block(source))
        self.enter(join)

    def hardware_loop(self, op: hwloop.LoopOp) -> None:
        """The counter is a value of its own, which nothing but the loop's control gets to see."""
        after, header = self.block_for(op.results, op), self.block_for(op.body.args, op)
        count, lanes = self.values[op.setter.count], op.setter.step.minimum
        self.counters[op] = counter = header.insert_arg(count.type, len(header.args))
        if op.counter is not None:
            self.values[op.counter] = counter
        self.jump(header, *self.mapped(op.inits), self.b(o.LoopStart(count, lanes=lanes)))
        self.enter(header)
        self.exits.append(after)
        following = self.block(op.body)
        self.exits.pop()
        self.jump(header, *following, self.counters[op])
        self.enter(after)

    def decrement(self, op: hwloop.DecrementOp) -> None:
        b, loop = self.b, op.parent_op()
        assert isinstance(loop, hwloop.LoopOp)
        counter, step = self.counters[loop], loop.setter.step
        left = left_after(b, counter, step)
        b.location = loop.location
        self.counters[loop] = b(o.LoopStep(counter, lanes=step.minimum))
        self.define(op.results, [b(o.Eq(self.counters[loop], 0)), left])

    def loop(self, op: vloop.ForOp | vloop.LoopOp) -> None:
        b, after = self.b, self.block_for(op.results, op)
        header, inits = self.block_for(op.body.args, op), self.mapped(op.inits)
        control = self.mapped(op.operands[: op.CONTROL_OPERANDS])
        if control and ENTERED not in op.attributes:
            self.leave_if(b(o.Eq(control[1], control[0])), after, inits)
        self.jump(header, *control[:1], *inits)
        self.enter(header)
        self.exits.append(after)
        following = self.block(op.body)
        self.exits.pop()
        b.location = op.location
        if control:
            index, (_, end, step) = header.args[0], control
            advanced = b((o.PtrAdd if kind_of(index).is_pointer else o.Add)(index, step))
            self.leave_if(b(o.Eq(advanced, end)), after, following)
            following = [advanced, *following]
        self.jump(header, *following)
        self.enter(after)
