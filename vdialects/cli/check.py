"""`vdc check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from xdsl.dialects.builtin import StringAttr

from vdialects import api
from vdialects.calling.signatures import Imported
from vdialects.checking.checker import Checker, InvalidIR, Mismatch, Subject
from vdialects.checking.comparison import TOLERANCES
from vdialects.checking.inputs import CannotCheck, Inputs
from vdialects.checking.showing import input_lines
from vdialects.checking.stand_ins import NEVER_RETURN, externals_of, replaced_functions
from vdialects.cli import options, wishes
from vdialects.cli.files import read_input, write_output
from vdialects.cli.messages import printable, report_error
from vdialects.cli.progress import Progress
from vdialects.dialects.functions import TARGET
from vdialects.toolchain.platforms import HOST, Platform, platform_of
from vdialects.toolchain.tools import MissingTool

DETAILS = f"""\
{wishes.DETAILS}

The status is 1 if a result differs, or if no input was found for a function."""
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
    wishes.add_arguments(parser, "the trip counts to try (default: 37 of them, from 0 to 1003)")
    options.add_code_flags(parser)
    options.add_vector_length(parser)


def run(arguments: Namespace) -> int:
    source, name = read_input(arguments.file)
    with Progress() as progress:
        session = _Session(arguments, progress)
        for target in dict.fromkeys(arguments.target or _default_targets(source, name, arguments)):
            progress.prefix = f"{target}: "
            session.check(Imported.read(source, name, options.options_of(arguments, target=target)))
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
        self._subjects: dict[tuple[str, bool], list[Subject]] = {}
        """Targets whose scalar code is the same share their inputs."""
        self._refusals: set[str] = set()

    def say(self, *lines: str) -> None:
        self.progress.clear()
        write_output("-", "".join(f"{printable(line)}\n" for line in lines))

    def check(self, imported: Imported) -> None:
        target, checker = imported.target.name, Checker(imported, self.progress)
        try:
            checker.compile()
        except InvalidIR as invalid:
            self.has_failed = True
            return self.say(f"{target}: WRONG", *_mismatch_lines(invalid.mismatch))
        platform, lack = self._platform(target)
        is_any_right = False
        for subject in self._subjects_of(imported):
            name = subject.inputs.signature.name
            mismatch = checker.interpret(subject)
            if mismatch := mismatch or (platform and checker.execute(subject, platform)):
                self.has_failed = True
                self.say(f"{target}: {name} is WRONG", *_mismatch_lines(mismatch))
            else:
                is_any_right = True
                self.say(f"{target}: {name} {_summary(subject)}")
        if is_any_right:
            self.say(*(f"  {line}" for line in _coverage(checker, platform, lack)))

    def _platform(self, target: str) -> tuple[Platform | None, str]:
        if self.arguments.interpret:
            return None, "--interpret was given"
        try:
            platform = platform_of(target)
            platform.require_any_tools()
        except MissingTool as lack:
            return None, f"{lack.message} (see vdc doctor)"
        return platform, ""

    def _subjects_of(self, imported: Imported) -> list[Subject]:
        target, chosen = imported.target, imported.options
        denormals = chosen.keep_denormals or not target.vectors.flushes_denormals
        text = api.print_module(imported.module).replace(f'{TARGET} = "{target.name}"', "")
        if (text, denormals) in self._subjects:
            return self._subjects[text, denormals]
        names = (
            imported.entries
            if imported.entries[1:] and not chosen.function
            else [imported.chosen_function()]
        )
        wished, subjects = wishes.wishes_of(self.arguments, imported, names), list[Subject]()
        for name in names:
            try:
                inputs = Inputs(imported, name, wished, denormals)
                subjects.append(Subject(inputs, inputs.cases(self.progress)))
            except CannotCheck as refusal:
                self.progress.clear()
                if name not in self._refusals:
                    report_error(refusal)
                self._refusals.add(name)
                self.has_failed = True
        return self._subjects.setdefault((text, denormals), subjects)


def _summary(subject: Subject) -> str:
    cases = subject.cases
    trips = [case.setup.trips for case in cases]
    verb = "agrees with" if subject.inputs.roles.is_relaxed else "equals"
    text = f"{verb} the scalar code on {len(cases)} input{'s' * (len(cases) != 1)}"
    if subject.inputs.has_trips:
        text += f", with n from {min(trips)} to {max(trips)}"
    if overlapping := sum(case.setup.overlap is not None for case in cases):
        text += f"; in {overlapping}, arrays overlap"
    if subject.inputs.roles.is_relaxed:
        text += f"; floats within {TOLERANCES[32]:g} and doubles within {TOLERANCES[64]:g}"
    return text


def _listed(words: Sequence[object]) -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last


def _coverage(checker: Checker, platform: Platform | None, lack: str) -> Iterator[str]:
    lengths = [*dict.fromkeys(machine.bits for machine in checker.machines if machine.bits)]
    yield "interpreted: each stage down to gmir" + (
        f", at {_listed(lengths)} bits" if lengths else ""
    )
    if platform is None:
        yield f"left out: instruction selection and all after it, because {lack}"
    else:
        runners = checker.runners(platform)
        bits = dict.fromkeys(runner.split()[0] for runner in runners if runner != HOST)
        at = f" at {_listed(list(bits))} bits" if bits else ""
        yield f"executed: {platform.describe(runners[0])}{at}, against guard pages"
    externals = externals_of(checker.imported)
    if replaced := [
        name
        for name in replaced_functions(checker.imported)
        if name in externals and name not in NEVER_RETURN
    ]:
        yield f"left out: the real {_listed(replaced)}; a simple function stood in"


def _mismatch_lines(mismatch: Mismatch) -> Iterator[str]:
    yield f"  the first stage that goes wrong is {mismatch.stage}"
    yield f"  {mismatch.where}: {mismatch.problem}"
    if mismatch.case is not None:
        yield "  the input:"
        yield from (f"    {line}" for line in input_lines(mismatch.case))
    yield "  This is a bug in vdc, unless the source breaks a promise such as a loop's pragma."
