"""Runs a command of a lit test, and notes which ops, verifier rules and selection rules it reaches.

    python record.py RECORD COMMAND_OR_SCRIPT [ARGUMENT...]

Each line that it adds to RECORD is `custom OP`, `generic OP`, `refusal MESSAGE` or `rule PLACE`.
"""

import runpy
import shutil
import sys
import traceback
from functools import cache, wraps

from xdsl.parser import Parser
from xdsl.utils.exceptions import VerifyException

from vdialects.transforms.rewriting.patterns import Rule, Rules

TARGETS = "vdialects.transforms.targets."


def selection_rules():
    """Each rule of the targets that are loaded, with a place that every process names alike."""
    return [
        (rule, f"{home} {name} {position}")
        for home, module in list(sys.modules.items())
        if home.startswith(TARGETS)
        for name, rules in vars(module).items()
        if isinstance(rules, Rules)
        for position, rule in enumerate(rules)
    ]


def _after(owner, name, observe):
    method = getattr(owner, name)

    @wraps(method)
    def observed(self, *arguments, **options):
        result = method(self, *arguments, **options)
        observe(self, result)
        return result

    setattr(owner, name, observed)


def _is_costing():
    """The vectorizer selects instructions for plans that it then drops, and no test sees those."""
    frames = traceback.walk_stack(None)
    return any(".transforms.vectorize." in it.f_globals["__name__"] for it, _ in frames)


def _watch(record):
    generic, applied = set(), set()
    note = cache(lambda line: print(*line.splitlines(), file=record, flush=True))

    @cache
    def places(_loaded_modules):
        found = {}
        for rule, place in selection_rules():
            found.setdefault(id(rule), []).append(place)
        return found

    def built(rule, result):
        if result is not None and id(rule) not in applied:
            own = places(len(sys.modules)).get(id(rule), ())
            if not (own and _is_costing()):
                applied.add(id(rule))
                for place in own:
                    note(f"rule {place}")

    def parsed(_, op):
        note(f"{'generic' if op in generic else 'custom'} {op.name}")

    _after(Rule, "build", built)
    _after(Parser, "_parse_generic_operation", lambda _, op: generic.add(op))
    _after(Parser, "parse_operation", parsed)
    _after(VerifyException, "__init__", lambda error, _: note(f"refusal {error}"))


if __name__ == "__main__":
    _, path, *sys.argv = sys.argv
    with open(path, "a") as record:
        _watch(record)
        runpy.run_path(shutil.which(sys.argv[0]) or sys.argv[0], run_name="__main__")
