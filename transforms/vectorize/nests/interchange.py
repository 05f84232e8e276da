"""Changes the order of loops that are nested perfectly."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import is_access, is_invariant
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import nested_ops, replace, users
from vdialects.transforms.vectorize.carried import Reduction, classify
from vdialects.transforms.vectorize.nests.nest import is_plain
from vdialects.transforms.vectorize.nests.origins import ORIGIN
from vdialects.transforms.vectorize.refusal import Refusal, at


class Band:
    """Loops with nothing between them that could not be done again in the innermost one."""

    def __init__(self, loops: Sequence[vloop.LoopBase]) -> None:
        self.loops = [loop for loop in loops if isinstance(loop, vloop.ForOp) and is_plain(loop)]
        if self.loops != list(loops) or not all(is_invariant(e.end, loops[0]) for e in self.loops):
            raise Refusal("the trip count of one loop depends on another")
        self.between: list[Primitive] = []
        self.guards: list[SSAValue] = []
        for outer, inner in pairwise(loops):
            self._descend(outer.body, inner)
            _require_threaded(outer, inner)
        _require_any_order(self.loops[-1])

    def _descend(self, block: Block, inner: vloop.LoopBase) -> None:
        *before, last, _ = block.ops
        for op in before:
            if not isinstance(op, Primitive) or not op.results:
                raise Refusal(f"{at(op)} stands between the loops")
            self.between.append(op)
        if last is inner:
            return
        is_guard = isinstance(last, vloop.IfOp) and not last.results and len(last.arms[1].ops) == 1
        if not (is_guard and last.is_ancestor(inner)):
            raise Refusal(f"{at(last)} stands between the loops")
        if not is_invariant(last.operands[0], self.loops[0]):
            raise Refusal("the inner loop runs under a condition")
        self.guards.append(last.operands[0])
        self._descend(last.regions[0].block, inner)

    def reorder(self, order: Sequence[vloop.LoopBase]) -> None:
        """The caller has seen to the dependences, other than those of the loads between loops."""
        outermost, innermost = self.loops[0], self.loops[-1]
        stores = [op for op in nested_ops(innermost) if _is_store(op)]
        for load in filter(is_access, self.between):
            if not all(in_different_objects(load, store) for store in stores):  # pyright: ignore[reportArgumentType]
                raise Refusal(f"{at(load)} reads what the inner loop may write")
        if self.guards:
            surgery.guard(outermost)  # They may be poison where it does not run.
        b, mapping = Builder.before(outermost), dict[SSAValue, SSAValue]()

        def build(loops: Sequence[vloop.LoopBase], inits: Sequence[SSAValue]) -> Sequence[SSAValue]:
            if not loops:
                mapping.update(zip(innermost.carried, inits))
                for op in (*self.between, *list(innermost.body.ops)[:-1]):
                    surgery.clone_op(b, op, mapping)
                return [mapping.get(value, value) for value in innermost.terminator.values]
            old = loops[0]
            new = b.place(vloop.ForOp(old.operands[0], old.operands[1], old.operands[2], inits))
            new.location, mapping[old.body.args[0]] = old.location, new.index
            new.attributes[ORIGIN] = old.attributes[ORIGIN]
            with b.inside(new.body):
                b.insert(vloop.YieldOp(*build(loops[1:], new.carried)))
            return new.results

        inits = outermost.inits
        runs = all_of(b, self.guards)
        choice = surgery.build_if(b, runs, lambda: build(order, inits), lambda: inits, inits)
        replace(outermost, choice.results)


def _is_store(op: Operation) -> bool:
    return isinstance(op, Primitive) and op.effect is o.Effect.WRITES


def _require_threaded(outer: vloop.LoopBase, inner: vloop.LoopBase) -> None:
    passes_in = inner.inits == outer.carried and all(users(v) == [inner] for v in outer.carried)
    if not passes_in or tuple(outer.terminator.values) != tuple(inner.results):
        raise Refusal("a value is carried by only one of the loops")


def _require_any_order(loop: vloop.ForOp) -> None:
    is_flat = not any(op.regions for op in loop.body.ops)
    for value in loop.carried:
        if not (is_flat and isinstance(classify(loop, value, set(), None), Reduction)):
            raise Refusal("a carried value depends on the order of the iterations")
