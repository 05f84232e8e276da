"""The stubs through which type checkers see the op classes, which are made from the tables."""

from inspect import Parameter

from vdialects.dialects import gmir, svec, vloop
from vdialects.dialects.op_classes import constructor_of
from vdialects.dialects.opcodes import Const

_HEAD = """\
# `make docs` writes this file from opcodes.py and signatures.py.

from collections.abc import Iterable

from xdsl.ir import Attribute, Operation, SSAValue

from vdialects.dialects.primitive import Primitive
"""


def _members(cls):
    opcode, parameters = cls.opcode, []
    for each in constructor_of(cls).parameters.values():
        if each.kind is Parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        default = "" if each.default is Parameter.empty else f" = {each.default!r}"
        parameters.append(f"{each.name}: {each.annotation}{default}")
    types = {name: "SSAValue" for name in opcode.signature.inputs if name != "address"}
    types |= {name: "int" for name in opcode.required if name != "symbol"}
    types |= dict.fromkeys(opcode.optional, "int | None")
    types |= {"value": "int | float"} if opcode is Const else {}
    lines = [f"def __init__({', '.join(['self', *parameters])}) -> None: ..."]
    for name, type in types.items():
        lines += ["@property", f"def {name}(self) -> {type}: ..."]
    return "".join(f"    {line}\n" for line in lines)


def stub_of(dialect):
    """Classes with the same members share a base, named after the first of them."""
    bases, parts = {}, [_HEAD]
    for cls in dialect.PRIMITIVES.values():
        if (members := _members(cls)) not in bases:
            bases[members] = f"_Like{cls.__name__.removesuffix('Op')}"
            parts.append(f"class {bases[members]}(Primitive):\n{members}")
        parts.append(f'class {cls.__name__}({bases[members]}):\n    """{cls.__doc__}"""\n')
    return "\n".join(parts)


STUBS = {
    f"vdialects/dialects/stubs/{name}.pyi": lambda dialect=dialect: stub_of(dialect)
    for name, dialect in (("vloop", vloop), ("svec", svec), ("gmir", gmir))
}
