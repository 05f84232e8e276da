"""Which object a pointer points into, and whether two accesses can overlap."""

from __future__ import annotations

from collections.abc import Hashable

from xdsl.ir import BlockArgument, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.functions import NO_ALIAS, argument_attribute
from vdialects.dialects.kinds import Kind
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.conditions import choice_of
from vdialects.transforms.analysis.polynomial import Polynomials

SHARED = "memory that the caller can reach"
"""The object of every global, and of every argument that is not `noalias`."""
_MOST_DERIVED = 200
"""Of the offsets from one pointer that are followed, which bounds the time."""


def base_of(pointer: SSAValue) -> SSAValue:
    while op := producer(pointer, o.PtrAdd):
        pointer = op.inputs[0]
    return pointer


def _without_offsets(pointer: SSAValue, depth: int = 4) -> SSAValue:
    """Also looks through a choice between two pointers that come from the same one."""
    if (choice := choice_of(pointer := base_of(pointer))) is None or not depth:
        return pointer
    sources = {_without_offsets(option, depth - 1) for option in choice[1:]}
    return sources.pop() if len(sources) == 1 else pointer


def root_of(pointer: SSAValue) -> SSAValue:
    """The pointer that this one is derived from by offsets, also from iteration to iteration."""
    while True:
        pointer = _without_offsets(pointer)
        loop = pointer.block.parent_op() if type(pointer) is BlockArgument else pointer.owner
        if not isinstance(loop, vloop.LoopBase):
            return pointer
        if isinstance(pointer, OpResult):
            if not isinstance(loop, vloop.CountedLoop) or loop.exits:
                return pointer
            pointer = loop.carried[pointer.index]
        elif isinstance(loop, vloop.ForOp) and pointer is loop.index:
            pointer = loop.start
        elif pointer in loop.carried:
            position = loop.carried.index(pointer)
            if _without_offsets(loop.terminator.values[position]) is not pointer:
                return pointer
            pointer = loop.inits[position]
        else:
            return pointer


def object_of(pointer: SSAValue) -> Hashable | None:
    """Accesses to different objects never overlap. None may be any object."""
    return _object_at(root_of(pointer))


def _object_at(root: SSAValue) -> Hashable | None:
    if producer(root, o.Alloca, o.DynamicAlloca) or argument_attribute(root, NO_ALIAS) is not None:
        return root
    owner = root.owner.parent_op() if isinstance(root, BlockArgument) else None
    is_argument = owner is not None and owner.name == "func.func"
    return SHARED if is_argument or producer(root, o.AddressOf) else None


def _home_of(address: SSAValue, memory: Polynomials | None) -> tuple[Hashable, Primitive | None]:
    """Its object, and the op that names it if it is a global."""
    homes = {} if memory is None else memory.homes
    if address not in homes:
        homes[address] = _object_at(root := root_of(address)), producer(root, o.AddressOf)
    return homes[address]


def _is_loaded(pointer: SSAValue, depth: int = 4) -> bool:
    """Also under conditions, where it is null otherwise."""
    if choice := choice_of(pointer) if depth else None:
        return all(constant_of(each) == 0 or _is_loaded(each, depth - 1) for each in choice[1:])
    return producer(pointer, o.Load) is not None


def _is_out_of_reach(home: Hashable, access: Primitive) -> bool:
    """A pointer from memory leads into a `noalias` argument's object only if that got there."""
    if not (isinstance(home, BlockArgument) and _is_loaded(root_of(access.address))):
        return False
    derived: list[SSAValue] = [home]
    for pointer in derived:
        for use in pointer.uses:
            if not isinstance(user := use.operation, Primitive) or len(derived) > _MOST_DERIVED:
                return False
            if user.opcode is o.PtrAdd:
                derived.append(user.result)
            elif user.opcode not in o.ACCESSES or use.index != user.address_position:
                return False
    return True


def type_of(access: Primitive) -> Kind | None:
    """That of the object which it goes to, if it promises one."""
    is_typed = "typed" in access.flags and "bits" not in access.properties
    return access.kind.element if is_typed else None


def in_different_objects(
    first: Primitive, second: Primitive, memory: Polynomials | None = None
) -> bool:
    """A constant counts as different from anything, since no store can change it.

    Different types tell, but not through one pointer, where the source plainly reinterprets.
    """
    differ = (own := type_of(first)) and type_of(second) not in (None, own)
    if differ and root_of(first.address) is not root_of(second.address):
        return True
    (one, a), (other, b) = _home_of(first.address, memory), _home_of(second.address, memory)
    if (a and "constant" in a.flags) or (b and "constant" in b.flags):
        return True
    if one is None or other is None:
        return _is_out_of_reach(one, second) or _is_out_of_reach(other, first)
    if one is not other or a is None or b is None:
        return one is not other
    return a.symbol != b.symbol and "aliased" not in a.flags | b.flags


def may_overlap(first: Primitive, second: Primitive, polynomials: Polynomials) -> bool:
    """Whether two accesses can overlap when the values they depend on are the same for both."""
    if in_different_objects(first, second, polynomials):
        return False
    ahead, behind = _extent(first), _extent(second)
    if ahead is None or behind is None:
        return True
    distance = polynomials.of(second.address).distance_from(polynomials.of(first.address))
    return distance is None or -behind < distance < ahead


def _extent(access: Primitive) -> int | None:
    """The most bytes from its address on that it touches, if that is known."""
    if (lanes := access.kind.lanes) is None:
        return access.memory_bytes
    is_known = access.opcode in (o.Load, o.Store) and not lanes.scalable
    return access.memory_bytes * lanes.minimum if is_known else None
