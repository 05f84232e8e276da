"""Finds the rules and the rows of instruction tables that a run never reached."""

import gc
from collections import defaultdict
from contextlib import contextmanager
from unittest.mock import patch

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.table import Table
from vdialects.dialects.opcodes import Term
from vdialects.transforms.rewriting.patterns import Rule


def _shown(pattern):
    if isinstance(pattern, Term):
        return f"{pattern.head}({', '.join(map(_shown, pattern.arguments))})"
    return str(getattr(pattern, "name", pattern))


@contextmanager
def unreached():
    """Gives a list, which holds the report's lines afterwards. It covers the modules in use."""
    rules, rows, lines = set(), set(), []
    build, assembly = Rule.build, MachineOp.assembly

    def noting_build(rule, bindings):
        result = build(rule, bindings)
        rules.update([id(rule)] * (result is not None))
        return result

    def noting_assembly(op, *arguments):
        rows.add(op.row)
        return assembly(op, *arguments)

    with (
        patch.object(Rule, "build", noting_build),
        patch.object(MachineOp, "assembly", noting_assembly),
    ):
        yield lines
    everything = defaultdict(list)
    for item in gc.get_objects():
        everything[type(item)].append(item)
    for table in everything[Table]:
        real = [row for row in table.rows.values() if "pseudo" not in row.traits]
        missed = [row.name for row in real if row not in rows]
        lines.append(f"{table.dialect_name}: {len(missed)} of {len(real)} rows never reached")
        lines.append("  " + " ".join(missed))
    missed = [rule for rule in everything[Rule] if id(rule) not in rules]
    lines.append(f"{len(missed)} of {len(everything[Rule])} rules never reached")
    lines += (f"  {_shown(rule.pattern)} -> {_result(rule)}" for rule in missed)


def _result(rule):
    if code := getattr(rule.result, "__code__", None):
        return f"{code.co_filename.rpartition('transforms/')[2]}:{code.co_firstlineno}"
    return _shown(rule.result)
