"""Checks that an outer loop can be widened, and rewrites a copy into the form that widens best."""

from __future__ import annotations

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import is_access, is_canonical, is_innermost
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.loops.surgery import guard, move_body
from vdialects.transforms.rewriting.algebra import ALGEBRA
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import nested_ops, replace, users
from vdialects.transforms.targets.target import Vectors
from vdialects.transforms.vectorize.idioms import IDIOMS
from vdialects.transforms.vectorize.narrowing import Widths
from vdialects.transforms.vectorize.nests.nest import is_plain, loops_in
from vdialects.transforms.vectorize.nests.uniformity import Uniformity
from vdialects.transforms.vectorize.refusal import Refusal, at

_COUNTER_BITS = 32


def prepared(original: vloop.ForOp, vectors: Vectors) -> vloop.ForOp:
    """Raises a `Refusal`."""
    Block([loop := original.clone()])
    for inner in loops_in(loop):
        # A vector that is loaded just after its store is slow to come, above all under a mask.
        is_simple = is_plain(inner) and is_innermost(inner)
        if isinstance(inner, vloop.ForOp) and is_simple and (pairs := forwardings(inner)):
            guard(inner)
            forward_stores(inner, pairs)
    uniformity = Uniformity(loop)
    _check(loop, uniformity)
    for inner in loops_in(loop):
        if isinstance(inner, vloop.ForOp) and uniformity.diverges(inner):
            _spell_out_exits(inner)
    apply_rules(loop, IDIOMS)
    # Lanes narrower than the data would save nothing in single registers, and would need extending.
    Widths(loop, _data_bits(loop) if vectors.group_bits == vectors.register_bits else 8).apply()
    apply_rules(loop, ALGEBRA)
    _check(loop, Uniformity(loop))
    return loop


def _check(loop: vloop.ForOp, uniformity: Uniformity) -> None:
    for op in nested_ops(loop):
        if isinstance(op, Primitive) and op.opcode is o.Alloca:
            raise Refusal(f"{at(op)} must happen once for each iteration")
        if isinstance(op, Primitive) and (not op.results or uniformity.any_varies(op.operands)):
            is_simple = op.opcode.signature.lanewise or op.opcode in (o.Load, o.Store)
            if not is_simple or op.properties.keys() - {"flags"}:
                raise Refusal(f"{at(op)} has no vector form")
            if not op.results and not _moves(op.address, uniformity):
                raise Refusal(f"{at(op)} goes to the same place in every iteration")
    for value, following in zip(loop.carried, loop.terminator.values):
        step = producer(following, *o.REDUCTIONS)
        if not step or users(value) != [step] or users(following) != [loop.terminator]:
            raise Refusal("it carries a value that is no sum, minimum or maximum")


def _moves(address: SSAValue, uniformity: Uniformity) -> bool:
    return uniformity.any_varies(Polynomials().of(address).values)


def _data_bits(loop: vloop.ForOp) -> int:
    accessed = (op.kind for op in nested_ops(loop) if isinstance(op, Primitive) and is_access(op))
    varying = Uniformity(loop).varying
    carried = (v for inner in (loop, *loops_in(loop)) for v in inner.carried if v in varying)
    return max(8, *(kind.bits for kind in (*accessed, *map(kind_of, carried))), 0)


def _spell_out_exits(loop: vloop.ForOp) -> None:
    """Makes a general loop of it, whose first exit is the end of its range."""
    general = vloop.LoopOp([loop.start, *loop.inits], loop.result_types)
    Builder.before(loop).insert(general).attributes |= loop.attributes
    b, (index, *carried), end = Builder(general.body), general.carried, loop.terminator
    bounds: list[SSAValue] = [index, loop.end]
    bits = kind_of(index).bits
    if is_canonical(loop) and bits > _COUNTER_BITS and fits(loop.end, _COUNTER_BITS, signed=False):
        bounds = [b.resize(bound, _COUNTER_BITS, signed=False) for bound in bounds]
    b.insert(vloop.ExitOp(b(o.Eq(*bounds)), *carried))
    move_body(loop.body, general.body, general.carried)
    advance = (o.PtrAdd if kind_of(index).is_pointer else o.Add)(index, loop.step)
    end.operands = [Builder.before(end)(advance), *end.operands]
    replace(loop, general.results)
