"""Makes a class such as `svec.AddOp` of each opcode, with named operands and a constructor.

They are thin subclasses, which cost a hundredth of what as many IRDL ops would at start-up. Type
checkers read `stubs/`, which `make docs` writes from the same tables.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from inspect import Parameter, Signature
from typing import Any

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Attribute, Operation, OpTraits, SSAValue
from xdsl.traits import Commutative, ConstantLike, OpTrait

from vdialects.dialects import opcodes
from vdialects.dialects.kinds import Kind, kind_of_type, low_level
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.opcodes import OPCODES, Const, Opcode
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.dialects.traits import Canonicalizes, FoldsToItsValue, StatedEffects

_SCOPES = {"vloop": ("scalar", "both"), "svec": ("vector", "both")}
_OPERAND = "SSAValue | Operation"


def define_primitives(
    dialect: str, module: dict[str, Any], bases: Mapping[Opcode, type[Primitive]] = {}
) -> dict[Opcode, type[Primitive]]:
    """Gives the dialect's classes by opcode, and adds them by name to its module's globals."""
    classes: dict[Opcode, type[Primitive]] = {}
    for opcode in OPCODES:
        if dialect == "gmir" or opcode.scope in _SCOPES[dialect]:
            members = {
                **_accessors(opcode),
                "__doc__": opcode.summary,
                "__module__": module["__name__"],
                "__init__": _construct,
                "name": f"{dialect}.{opcode.name}",
                "opcode": opcode,
                "arity": opcode.signature.arity,
                "low_level": dialect == "gmir",
                "traits": OpTraits(lambda opcode=opcode: _traits(dialect, opcode)),
            }
            name = _class_names()[opcode]
            classes[opcode] = module[name] = type(name, (bases.get(opcode, Primitive),), members)
    return classes


@cache
def _class_names() -> dict[Opcode, str]:
    """`opcodes.FAdd` gives `FAddOp`."""
    names = {it: name for name, it in vars(opcodes).items() if isinstance(it, Opcode)}
    names |= {it: f"Reduce{names[combiner]}" for combiner, it in opcodes.REDUCTIONS.items()}
    return {it: f"{names.get(it) or it.name.title().replace('_', '')}Op" for it in OPCODES}


def _traits(dialect: str, opcode: Opcode) -> tuple[OpTrait, ...]:
    if opcode is Const:
        return StatedEffects(), ConstantLike(), FoldsToItsValue()
    # A mask is an operand too, so only scalars commute in all of theirs.
    commutes = dialect == "vloop" and opcode.commutes and opcode.signature.arity == 2
    return StatedEffects(), Canonicalizes(), *([Commutative()] if commutes else [])


@cache
def _accessors(opcode: Opcode) -> dict[str, property]:
    if opcode is Const:
        return {"value": property(lambda op: op.kind.decode(op.number("value")))}
    numbers = {name: _number(name) for name in opcode.properties if name != "symbol"}
    return {name: _operand(at) for at, name in enumerate(opcode.signature.inputs)} | numbers


@cache
def _operand(position: int) -> property:
    return property(lambda op: operands_of(op)[position])


@cache
def _number(name: str) -> property:
    return property(lambda op: op.number(name) if name in op.properties else None)


@cache
def constructor_of(cls: type[Primitive]) -> Signature:
    """The inputs, the result's type where they do not give it, and all else by name."""
    opcode, signature = cls.opcode, cls.opcode.signature
    placed = dict.fromkeys(signature.inputs, _OPERAND)
    required = {name: "str" if name == "symbol" else "int" for name in opcode.required}
    if opcode is Const:
        placed, required = {"value": "int | float"}, {}
    if signature.has_result and signature.result_like is None and not signature.compares:
        placed["result_type"] = "Attribute"
    optional = list(opcode.optional)
    masking: list[str] = []
    if signature.masked_like is not None and cls.dialect_name() != "vloop":
        masking = ["mask", "passthrough"] if signature.masked_like < 0 else ["mask"]

    def named(name: str, type: str, default: object = Parameter.empty) -> Parameter:
        return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=type)

    return Signature(
        [
            *(
                Parameter(n, Parameter.POSITIONAL_OR_KEYWORD, annotation=t)
                for n, t in placed.items()
            ),
            *(named(name, type) for name, type in required.items()),
            *(named(name, "int | None", None) for name in optional),
            *(named(name, f"{_OPERAND} | None", None) for name in masking),
            *([named("flags", "Iterable[str]", ())] if opcode.flags else []),
        ]
    )


def _construct(op: Primitive, *arguments: Any, **named: Any) -> None:
    opcode = op.opcode
    try:
        bound = constructor_of(type(op)).bind(*arguments, **named).arguments
    except TypeError as error:
        raise TypeError(f"{op.name}: {error}") from None
    given = {name: value for name, value in bound.items() if value is not None}
    if "passthrough" in given and "mask" not in given:
        raise TypeError(f"{op.name}: a passthrough needs a mask")
    flags = opcode.checked_flags(given.get("flags", ()))
    masking = (given[name] for name in ("mask", "passthrough") if name in given)
    operands = _values([*(bound[name] for name in opcode.signature.inputs), *masking])
    types = _result_types(op, operands, given.get("result_type"))
    if opcode is Const:
        given["value"] = _kind(op, types[0]).encode(given["value"])
    properties = {
        name: SymbolRefAttr(given[name]) if name == "symbol" else int_attr(given[name])
        for name in opcode.properties
        if name in given
    }
    Operation.__init__(op, operands=operands, result_types=types, properties=properties)
    op.flags = flags


def _values(operands: Iterable[SSAValue | Operation]) -> list[SSAValue]:
    return [SSAValue.get(operand) for operand in operands]


def _result_types(
    op: Primitive, operands: list[SSAValue], given: Attribute | None
) -> list[Attribute]:
    signature = op.opcode.signature
    if signature.compares:
        condition = _kind(op, operands[0].type).condition
        return [low_level(condition) if op.low_level else condition.type]
    if signature.result_like is not None:
        return [operands[signature.result_like].type]
    return [] if given is None else [given]


def _kind(op: Primitive, type: Attribute) -> Kind:
    if (kind := kind_of_type(type)) is None:
        raise TypeError(f"{op.name} does not work on the type {type}")
    return kind
