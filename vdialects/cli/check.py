"""`vdc check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from xdsl.dialects.builtin import StringAttr

from vdialects import api
from vdialects.calling.signatures import Imported
from vdialects.checking.checker import Checker, InvalidIR, Subject
from vdialects.checking.clang_reference import NoReference, difference_from_clang
from vdialects.checking.inputs import CannotCheck, Inputs
from vdialects.checking.verdicts import Judge
from vdialects.cli import check_report as report
from vdialects.cli import options, wishes
from vdialects.cli.files import read_input, write_output
from vdialects.cli.messages import printable, report_error
from vdialects.cli.progress import Progress
from vdialects.dialects.functions import TARGET
from vdialects.toolchain.platforms import Platform, platform_of
from vdialects.toolchain.tools import MissingTool, clang_name

DETAILS = f"""\
{wishes.DETAILS}

The status is 1 if a result is wrong, or if no input was found for a function."""
EXAMPLES = """\
vdc check gain.c
vdc check filter.c --target mve --function fir --value taps=1..16 --size history=n+15"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    about = f"may be repeated (default: all five): {options.TARGETS}"
    options.add_target(parser, about, action="append")
    options.add_function(parser, "default: each public function")
    about = "leave out the machine code, even if it could run here"
    parser.add_argument("--interpret", action="store_true", help=about)
    about = "leave out the inputs for which a loop's pragma is false"
    parser.add_argument("--trust-promises", action="store_true", help=about)
    wishes.add_arguments(parser, "the trip counts to try (default: 37 of them, from 0 to 1003)")
    options.add_code_flags(parser)
    options.add_vector_length(parser)


def run(arguments: Namespace) -> int:
    source, name = read_input(arguments.file)
    with Progress() as progress:
        session = _Session(arguments, progress)
        for target in dict.fromkeys(arguments.target or _default_targets(source, name, arguments)):
            progress.prefix = f"{target}: "
            chosen = options.options_of(arguments, target=target)
            session.check(Imported.read(source, name, chosen), source)
    return 1 if session.has_failed else 0


def _default_targets(source: bytes, name: str, arguments: Namespace) -> Sequence[str]:
    """Saved IR belongs to one target."""
    if not name.lower().endswith((".c", ".h")):
        module = api.read_source(source, name, options.options_of(arguments, target="sve"))
        if isinstance(saved := module.attributes.get(TARGET), StringAttr):
            return [saved.data]
    return api.TARGET_NAMES


class _Session:
    def __init__(self, arguments: Namespace, progress: Progress) -> None:
        self.arguments, self.progress, self.has_failed = arguments, progress, False
        self._subjects: dict[str, list[Subject]] = {}
        """Targets whose scalar code is the same share their inputs."""
        self._refusals: set[str] = set()

    def say(self, *lines: str) -> None:
        self.progress.clear()
        write_output("-", "".join(f"{printable(line)}\n" for line in lines))

    def check(self, imported: Imported, source: bytes) -> None:
        target, checker = imported.target.name, Checker(imported, self.progress)
        try:
            checker.compile()
            self._judge(checker, source)
        except InvalidIR as invalid:
            self.has_failed = True
            self.say(f"{target}: WRONG", *report.mismatch_lines(invalid.mismatch))

    def _judge(self, checker: Checker, source: bytes) -> None:
        imported, target = checker.imported, checker.imported.target.name
        platform, lack = self._platform(imported)
        judge = Judge(checker, platform, self.arguments.trust_promises)
        lacks_of_clang, is_any_run = dict[str, str | None](), False
        for subject in (subjects := self._subjects_of(checker)):
            name, misread = subject.inputs.signature.name, None
            if subject.inputs.signature.prototype:
                self.progress(f"running clang's code for {name}")
                try:
                    misread = platform and difference_from_clang(
                        imported, source, subject, platform, judge.watcher
                    )
                    lacks_of_clang[name] = lack or None
                except NoReference as reason:
                    lacks_of_clang[name] = str(reason)
            if misread:
                self.has_failed = True
                self.say(*report.clang_lines(f"{target}: {name}", misread))
                continue
            verdict = judge.verdict(subject)
            self.has_failed |= verdict.is_wrong
            is_any_run |= not verdict.is_wrong
            self.say(*report.verdict_lines(f"{target}: {name}", subject, verdict))
        clang = clang_name() if None in lacks_of_clang.values() else ""
        lines = [*report.reference_lines(clang, lacks_of_clang)] if subjects else []
        lines += report.coverage_lines(checker, platform, lack) if is_any_run else ()
        self.say(*(f"  {line}" for line in lines))

    def _platform(self, imported: Imported) -> tuple[Platform | None, str]:
        if self.arguments.interpret:
            return None, "--interpret was given"
        try:
            platform = platform_of(imported.target.name, imported.features)
            platform.require_any_tools()
        except MissingTool as lack:
            return None, f"{lack.message} (see vdc doctor)"
        return platform, ""

    def _subjects_of(self, checker: Checker) -> list[Subject]:
        imported, flushes = checker.imported, checker.flushes
        target, chosen = imported.target, imported.options
        text = api.print_module(imported.module).replace(f'{TARGET} = "{target.name}"', "")
        if text in self._subjects:
            return self._subjects[text]
        names = (
            imported.entries
            if imported.entries[1:] and not chosen.function
            else [imported.chosen_function()]
        )
        wished, subjects = wishes.wishes_of(self.arguments, imported, names), list[Subject]()
        for name in names:
            try:
                inputs = Inputs(imported, name, wished, flushes)
                subjects.append(Subject(inputs, inputs.cases(self.progress)))
            except CannotCheck as refusal:
                self.progress.clear()
                if name not in self._refusals:
                    report_error(refusal)
                self._refusals.add(name)
                self.has_failed = True
        return self._subjects.setdefault(text, subjects)
