"""The pages that are made from the code."""

import ast
import inspect
import re
import textwrap
from dataclasses import MISSING, fields
from importlib import import_module
from itertools import pairwise
from string import Formatter

from vdialects import api
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import ENVIRONMENT_FLAGS, FAST_MATH_FLAGS, OPCODES
from vdialects.dialects.primitive import Primitive
from vdialects.registry import DIALECTS, OUTPUTS, PASSES
from vdialects.transforms.passes import TargetPass
from vdialects.transforms.pipeline import STAGE_NAMES, Compile

_NOTICE = "`make docs` writes this page from the code."
_VALUES = {
    "bool": "`true`, `false`",
    "int": "A number",
    "str": "A name",
    "tuple[str, ...]": "Names, between commas",
}
_FLAG_GROUPS = {"fast math": FAST_MATH_FLAGS, "environment": ENVIRONMENT_FLAGS}
_OPCODES = """\
An opcode is an op of each dialect that its row names: `add` is `vloop.add` on scalars, `svec.add`
on vectors and `gmir.add` on low-level types. Its class in Python is `svec.AddOp`, and so on."""
_INSTRUCTIONS = """\
Each instruction is an op of its instruction set's dialect, as in
`%d = sve.add %a, %b, e = s : z`. An operand with `?` may be left out, and is given by name.

In the assembly, `<op>` is the op's name up to its first underscore. Any other `<name>` is a result,
an operand or a field such as an immediate. A part in «» is left out if the op lacks what it names.
"""


def _table(heads, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(it.split()).replace("|", "\\|") for it in cells) + " |"

    return "\n".join([line(heads), "|---" * len(heads) + "|", *map(line, rows)])


def _codes(names):
    return ", ".join(f"`{name}`" for name in names)


def _own_docstring(cls):
    """It may inherit one from our classes. A dataclass without one gets its signature instead."""
    ours = (it for it in cls.__mro__ if it.__module__.startswith("vdialects"))
    texts = (
        it.__doc__ for it in ours if it.__doc__ and not it.__doc__.startswith(f"{it.__name__}(")
    )
    return inspect.cleandoc(next(texts, ""))


def _field_docstrings(cls):
    found = {}
    for base in (it for it in cls.__mro__ if it.__module__.startswith("vdialects")):
        body = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0].body
        for first, second in pairwise(body):
            if isinstance(first, ast.AnnAssign) and isinstance(second, ast.Expr):
                found.setdefault(first.target.id, second.value.value)
    return found


def _flag(field):
    is_shared = field.name in (it.name for it in fields(api.Options))
    return (
        f"As [`--{field.name.replace('_', '-')}`](command-line.md#vdc-compile)" if is_shared else ""
    )


def _options(cls, inherited=()):
    about = _field_docstrings(cls)

    def row(field):
        default = "" if field.default in (MISSING, None, ()) else f"`{str(field.default).lower()}`"
        type = str(field.type).removesuffix(" | None")
        values = _VALUES.get(type) or _codes(re.findall(r"'(.*?)'", type))
        return f"`{field.name}`", values, default, about.get(field.name, _flag(field))

    rows = [row(field) for field in fields(cls) if field.name not in inherited]
    return [_table(("Option", "Values", "Default", "Meaning"), rows)] if rows else []


def passes_page():
    shared, stages = [field.name for field in fields(TargetPass)], {}
    for number, stage in enumerate(STAGE_NAMES, 1):
        stages.setdefault(Compile().stage(stage).name, []).append(f"{number} (`{stage}`)")
    notice = f"{_NOTICE} [The pipeline](../internals/pipeline.md) shows how the passes fit."
    parts = ["# Passes", notice]
    names = dict.fromkeys([*stages, *PASSES])
    parts += [", ".join(f"[`{name}`](#{name})" for name in names), "## Options of every pass"]
    parts += ["Options go in braces: `-p 'vd-import{target=rvv features=zba,zbb}'`."]
    parts += _options(TargetPass)
    for name in names:
        cls = PASSES[name]()
        takes = f" Takes {cls.takes.value} functions." if hasattr(cls, "takes") else ""
        place = f"Stage {' and '.join(stages[name])}." if name in stages else ""
        parts += [f"## `{name}`", (place + takes).strip(), _own_docstring(cls)]
        parts += _options(cls, shared)
    for name, load in OUTPUTS.items():
        parts += [f"## `-t {name}`", _own_docstring(load()), *_options(load())]
    return "\n\n".join(filter(None, parts)) + "\n"


def _takes(opcode):
    flags, groups = set(opcode.flags), []
    for group, members in _FLAG_GROUPS.items():
        if members <= flags:
            flags -= members
            groups.append(group)
    properties = [*opcode.required, *(f"{name}?" for name in opcode.optional)]
    return ", ".join(
        filter(None, [_codes([*properties, *map("[{}]".format, sorted(flags))]), *groups])
    )


def _opcodes_section(dialects):
    homes = {opcode: [] for opcode in OPCODES}
    for name, ops in dialects.items():
        for op in (op for op in ops if issubclass(op, Primitive)):
            homes[op.opcode].append(name)
    rows = (
        (
            f"`{it.name}`",
            ", ".join(it.signature.inputs),
            it.summary,
            _takes(it),
            ", ".join(homes[it]),
        )
        for it in OPCODES
    )
    groups = (f'"{name}" stands for {_codes(sorted(it))}.' for name, it in _FLAG_GROUPS.items())
    key = "A property with `?` may be left out, and flags are in brackets. " + " ".join(groups)
    heads = ("Opcode", "Inputs", "Meaning", "Properties and flags", "Dialects")
    return ["## Opcodes", _OPCODES, key, _table(heads, rows)]


def _assembly(row):
    optional = {name for name, slot in row.slots.items() if slot.optional}
    optional |= {name for name, is_required in row.fields.items() if not is_required}

    def shown(part):
        parsed = [(literal, name) for literal, name, _, _ in Formatter().parse(part)]
        text = "".join(literal + (f"<{name}>" if name else "") for literal, name in parsed)
        return f"«{text}»" if any(name in optional for _, name in parsed) else text

    lines = "".join(map(shown, row.shape.syntax.split("|"))).splitlines()
    return "<br>".join(f"`{line.strip()}`" for line in lines if line.strip())


def _instructions_section(name, ops):
    shapes = {}
    for row in (op.row for op in ops):
        results = ", ".join(slot.name for slot in row.shape.results)
        operands = ", ".join(slot.name + "?" * slot.optional for slot in row.shape.operands)
        shapes.setdefault((results, operands, _assembly(row)), []).append(row.name)
    rows = ((_codes(names), *cells) for cells, names in shapes.items())
    about = import_module(f"vdialects.dialects.isa.{name}").__doc__.strip()
    return [f"### `{name}`", about, _table(("Ops", "Results", "Operands", "Assembly"), rows)]


def ops_page():
    dialects = {name: list(load().operations) for name, load in DIALECTS.items()}
    machines = {name: ops for name, ops in dialects.items() if issubclass(ops[0], MachineOp)}
    links = ", ".join(f"[`{name}`](#{name})" for name in machines)
    parts = ["# Ops", f"{_NOTICE} [The dialects](dialects.md) explains the IR."]
    parts += [f"[Structure](#structure), [opcodes](#opcodes), and the instructions of {links}."]
    own = (
        op for ops in dialects.values() for op in ops if not issubclass(op, Primitive | MachineOp)
    )
    rows = ((f"`{op.name}`", _own_docstring(op)) for op in own)
    parts += ["## Structure", _table(("Op", "Meaning"), rows), *_opcodes_section(dialects)]
    parts += ["## Instructions", _INSTRUCTIONS.strip()]
    for name, ops in machines.items():
        parts += _instructions_section(name, ops)
    return "\n\n".join(parts) + "\n"


GENERATED = {"reference/passes.md": passes_page, "reference/ops.md": ops_page}
