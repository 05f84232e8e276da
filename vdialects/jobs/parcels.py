"""A framed function as bytes, for another process. Parsing its text would cost too much."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple

from xdsl.dialects.builtin import LocationAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Block, Operation

from vdialects.diagnostics import Remark
from vdialects.dialects.isa.registers import RegisterType
from vdialects.dialects.quick_ops import ops_of, successors_of
from vdialects.registry import DIALECTS


class _Op(NamedTuple):
    name: str
    properties: dict[str, Attribute]
    attributes: dict[str, Attribute]
    location: LocationAttr
    successors: list[int]


class Parcel(NamedTuple):
    properties: dict[str, Attribute]
    attributes: dict[str, Attribute]
    blocks: list[tuple[str | None, list[_Op]]]
    remarks: dict[str, Sequence[Remark]]
    """By stage."""

    def unpack_into(self, function: FuncOp) -> None:
        function.properties, function.attributes = self.properties, self.attributes
        for block in list(function.body.blocks):
            function.body.detach_block(block)
        blocks = [Block() for _ in self.blocks]
        function.body.add_block(blocks)
        for block, (name, ops) in zip(blocks, self.blocks):
            block.name_hint = name
            block.add_ops(
                _op_class(op.name).create(
                    properties=op.properties,
                    attributes=op.attributes,
                    location=op.location,
                    successors=[blocks[number] for number in op.successors],
                )
                for op in ops
            )


def pack(function: FuncOp, remarks: dict[str, Sequence[Remark]]) -> bytes:
    """A pickled `Parcel`."""
    numbers = {block: number for number, block in enumerate(function.body.blocks)}

    def flat(op: Operation) -> _Op:
        assert not (op.results or op.regions), "a framed function has no values"
        successors = [numbers[block] for block in successors_of(op)]
        return _Op(op.name, op.properties, op.attributes, op.location, successors)

    blocks = [(block.name_hint, [*map(flat, ops_of(block))]) for block in numbers]
    _Pickler(data := BytesIO()).dump(
        Parcel(function.properties, function.attributes, blocks, remarks)
    )
    return data.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """Registers are compared by identity, so they go by name."""
        if isinstance(obj, RegisterType):
            return _register_type, (obj.name, obj.data.name)
        return NotImplemented


def _register_type(type_name: str, register: str) -> RegisterType:
    kinds = DIALECTS[type_name.partition(".")[0]]().attributes
    return next(kind for kind in kinds if kind.name == type_name).names[register].type


@cache
def _op_class(name: str) -> type[Operation]:
    return next(op for op in DIALECTS[name.partition(".")[0]]().operations if op.name == name)
