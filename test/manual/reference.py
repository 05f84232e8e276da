"""The pages that are made from the code."""

import ast
import inspect
import re
import textwrap
from dataclasses import MISSING, fields
from itertools import pairwise

from vdialects import api
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import OPCODES
from vdialects.dialects.primitive import Primitive
from vdialects.registry import DIALECTS, OUTPUTS, PASSES
from vdialects.transforms.passes import TargetPass
from vdialects.transforms.pipeline import STAGE_NAMES, Compile

_NOTICE = "`make docs` writes this page from the code."


def _table(heads, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(it.split()).replace("|", "\\|") for it in cells) + " |"

    return "\n".join([line(heads), "|---" * len(heads) + "|", *map(line, rows)])


def _codes(names):
    return ", ".join(f"`{name}`" for name in names)


def _own_docstring(cls):
    """A dataclass without one gets its signature instead."""
    text = inspect.getdoc(cls) or ""
    return "" if text.startswith(f"{cls.__name__}(") else text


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
    return "As [`vdc compile`](command-line.md)'s flag" if is_shared else ""


def _options(cls, inherited=()):
    about = _field_docstrings(cls)

    def row(field):
        default = "" if field.default in (MISSING, None, ()) else f"`{str(field.default).lower()}`"
        values = re.sub(r"Literal\[|\]$|'| \| None", "", str(field.type))
        return f"`{field.name}`", values, default, about.get(field.name, _flag(field))

    rows = [row(field) for field in fields(cls) if field.name not in inherited]
    return [_table(("Option", "Values", "Default", "Meaning"), rows)] if rows else []


def passes_page():
    shared, stages = [field.name for field in fields(TargetPass)], {}
    for number, stage in enumerate(STAGE_NAMES, 1):
        stages.setdefault(Compile().stage(stage).name, []).append(f"{number} (`{stage}`)")
    notice = f"{_NOTICE} [The pipeline](../internals/pipeline.md) shows how the passes fit."
    parts = ["# Pass reference", notice]
    parts += ["Every pass has these options:", *_options(TargetPass)]
    for name in dict.fromkeys([*stages, *PASSES]):
        cls = PASSES[name]()
        takes = f" Takes {cls.takes.value} functions." if hasattr(cls, "takes") else ""
        place = f"Stage {' and '.join(stages[name])}." if name in stages else ""
        parts += [f"## `{name}`", (place + takes).strip(), _own_docstring(cls)]
        parts += _options(cls, shared)
    for name, load in OUTPUTS.items():
        parts += [f"## `-t {name}`", _own_docstring(load()), *_options(load())]
    return "\n\n".join(filter(None, parts)) + "\n"


def dialects_page():
    dialects = {name: list(load().operations) for name, load in DIALECTS.items()}
    parts = ["# Dialect reference", f"{_NOTICE} [The dialects](dialects.md) explains the IR."]
    homes = {opcode: [] for opcode in OPCODES}
    for name, ops in dialects.items():
        for op in (op for op in ops if issubclass(op, Primitive)):
            homes[op.opcode].append(name)
        if own := [op for op in ops if not issubclass(op, Primitive | MachineOp)]:
            rows = ((f"`{op.name}`", _own_docstring(op)) for op in own)
            parts += [f"## `{name}`", _table(("Op", "Meaning"), rows)]
    rows = (
        (
            f"`{it.name}`",
            ", ".join(homes[it]),
            str(it.signature.arity),
            it.summary,
            _codes([*it.required, *it.optional, *(f"[{flag}]" for flag in sorted(it.flags))]),
        )
        for it in OPCODES
    )
    parts += ["## Opcodes", _table(("Opcode", "In", "Inputs", "Meaning", "Takes"), rows)]
    for name, ops in dialects.items():
        shapes = {}
        for op in (op for op in ops if issubclass(op, MachineOp)):
            shapes.setdefault(op.row.shape.syntax, []).append(op.row.name)
        if shapes:
            rows = ((_codes(names), f"`{syntax}`") for syntax, names in shapes.items())
            parts += [f"## `{name}`", _table(("Ops", "Assembly"), rows)]
    return "\n\n".join(parts) + "\n"


GENERATED = {"reference/passes.md": passes_page, "reference/ops.md": dialects_page}
