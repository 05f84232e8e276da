"""Chooses the command, and turns whatever goes wrong into a message and an exit status."""

from __future__ import annotations

import argparse
import sys
import textwrap
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from vdialects.cli.process import set_up_process
from vdialects.cli.status import reported, until_interrupted

_COMMANDS = {
    "compile": "compile a file to assembly or an object file",
    "run": "call a function, on the interpreter or on a target",
    "check": "compare the compiled code with the scalar code, on many inputs",
    "explain": "show the plans for each loop, the one chosen, and why",
    "bench": "measure a function against clang's code for it",
    "doctor": "say which outside programs were found, and how to install the rest",
}
_EXAMPLES = """\
vdc compile saxpy.mlir --target sve -o saxpy.s
vdc check --help"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        set_up_process()
    return until_interrupted(lambda: _run(words))


def _run(words: Sequence[str]) -> int:
    arguments, unknown = _parser(words).parse_known_args(words)
    if unknown:
        arguments.parser.refuse(unknown)
    if problem := arguments.problem(arguments):
        arguments.parser.error(problem)
    return reported(lambda: arguments.run(arguments), ["vdc", *words])


class _Parser(argparse.ArgumentParser):
    """Suggests what a misspelled word may have meant."""

    joined_flags: Sequence[str] = ()

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, **options)

    def _parse_optional(self, arg_string: str) -> Any:
        for flag in self.joined_flags:
            if arg_string.startswith(flag) and (value := arg_string.removeprefix(flag)):
                arg_string = f"{flag}={value.removeprefix('=')}"
        return super()._parse_optional(arg_string)

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            from vdialects.diagnostics import suggestion

            hint = suggestion(str(value).removeprefix("vd-"), action.choices)
            listed = f"; the choices are {', '.join(action.choices)}"
            raise argparse.ArgumentError(action, f"invalid choice {value!r}{hint or listed}")

    def refuse(self, unknown: Sequence[str]) -> NoReturn:
        from vdialects.diagnostics import suggestion

        flags = self._option_string_actions if unknown[0].startswith("-") else ()
        self.error(f"unrecognized arguments: {' '.join(unknown)}{suggestion(unknown[0], flags)}")

    def error(self, message: str) -> NoReturn:
        shown = "".join(c if c.isprintable() else "\ufffd" for c in message[:1000])
        self.exit(2, f"{self.prog}: error: {shown}\nTry '{self.prog} --help'.\n")


def _epilog(examples: str, details: str = "") -> str:
    return f"{details}\n\nexamples:\n{textwrap.indent(examples, '  ')}".lstrip()


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that `words` name is loaded."""
    about = "Compiles scalar loops to predicated vector assembly."
    parser = _Parser(prog="vdc", description=about, epilog=_epilog(_EXAMPLES))
    if "--version" in words[:1]:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"vdc {version('vdialects')}")
    else:
        parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        options = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in words[:2]:
            command = import_module(f"vdialects.cli.{name}")
            command.add_arguments(options)
            options.joined_flags = getattr(command, "JOINED_FLAGS", ())
            options.epilog = _epilog(command.EXAMPLES, getattr(command, "DETAILS", ""))
            problem = getattr(command, "command_line_problem", lambda _: None)
            options.set_defaults(run=command.run, parser=options, problem=problem)
    return parser
