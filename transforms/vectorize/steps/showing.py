"""Verifies and prints a plan after each of its steps."""

from __future__ import annotations

from io import StringIO

from xdsl.ir import Operation
from xdsl.printer import Printer

from vdialects.diagnostics import remark
from vdialects.dialects.builder import Builder
from vdialects.transforms.rewriting.editing import is_dead
from vdialects.transforms.vectorize.schedule import Parts
from vdialects.transforms.vectorize.steps.form import Form
from vdialects.transforms.vectorize.steps.tails import build_vector_parts


def show(step: str, source: Operation, *ops: Operation) -> None:
    printer = Printer(text := StringIO())
    for op in (op for op in ops if not is_dead(op)):
        op.verify()
        printer.print_string("\n")
        printer.print_op(op)
    remark(source, f"the plan after '{step}':{text.getvalue()}")


def show_steps(form: Form, parts: Parts, last: bool = True) -> None:
    """With `last`, also after unrolling and with the tails."""
    source, vectors = form.facts.loop, tuple(part for part in parts if part.lanes)
    assert parts[0].lanes is not None
    for step, body in form.steps(parts[0].lanes):
        show(step, source, body.loop)
    for step, own in (("unroll", parts[:1] if parts[0].unroll else ()), ("tail", vectors)):
        if own and last:
            build_vector_parts(b := Builder(form.scratch()), form, own)
            show(step, source, *b.block.ops)
