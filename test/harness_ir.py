"""Reads and prints IR in the project's own dialects, without the front end."""

from io import StringIO

from xdsl.context import Context
from xdsl.dialects.builtin import Builtin, FileLineColLoc, IntAttr, StringAttr
from xdsl.dialects.func import Func
from xdsl.parser import Parser
from xdsl.printer import Printer

from vdialects.dialects.dominance import verify_dominance
from vdialects.registry import DIALECTS


class _LocatingParser(Parser):
    def parse_operation(self):
        text, start = self.lexer.input.content, self.pos
        op = super().parse_operation()
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        op.location = FileLineColLoc(StringAttr("test.mlir"), IntAttr(line), IntAttr(column))
        return op


def parse(text, *, located=True):
    context = Context()
    context.load_dialect(Builtin)
    context.load_dialect(Func)
    for name, load in DIALECTS.items():
        context.register_dialect(name, load)
    module = (_LocatingParser if located else Parser)(context, text).parse_module()
    verify(module)
    return module


def verify(module):
    module.verify()
    verify_dominance(module)


def printed(module):
    Printer(stream := StringIO()).print_op(module)
    return stream.getvalue()
