"""Finds the rules and the rows of instruction tables that a run never reached."""

import gc
from contextlib import contextmanager
from unittest.mock import patch

from census import described, rules_by_home, watching

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.table import Table


@contextmanager
def unreached():
    """Gives a list, which holds the report's lines afterwards."""
    rules, rows, lines, assembly = rules_by_home(), set(), [], MachineOp.assembly

    def noting_assembly(op, *arguments):
        rows.add(op.row)
        return assembly(op, *arguments)

    with watching() as applied, patch.object(MachineOp, "assembly", noting_assembly):
        yield lines
    for table in (item for item in gc.get_objects() if type(item) is Table):
        real = [row for row in table.rows.values() if "pseudo" not in row.traits]
        missed = [row.name for row in real if row not in rows]
        lines.append(f"{table.dialect_name}: {len(missed)} of {len(real)} rows never reached")
        lines.append("  " + " ".join(missed))
    missed = [f"  {home}: {described(rule)}" for rule, home in rules if id(rule) not in applied]
    lines += [f"{len(missed)} of {len(rules)} rules never reached", *missed]
