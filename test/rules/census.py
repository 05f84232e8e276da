"""Lists the compiler's rules, and watches which of them apply."""

import pkgutil
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from inspect import getsource
from unittest.mock import patch

from vdialects import transforms
from vdialects.dialects.opcodes import Term
from vdialects.transforms.rewriting.patterns import Rule, Rules

_PROVED = ("bit_fields", "normal_forms", "idioms", "products", "saturation")
PROVED_LIFTS = [f"vectorize.lift.{each}" for each in _PROVED]
"""The homes of the rules that `test/proofs` must reach, and that so need no sample."""


@cache
def rules_by_home():
    """Each rule with its module, as `targets.rvv.bits`: that of the smallest set that has it."""
    prefix, found = f"{transforms.__name__}.", {}
    modules = map(
        import_module, (m.name for m in pkgutil.walk_packages(transforms.__path__, prefix))
    )
    sets = [
        (list(value), module.__name__.removeprefix(prefix), f"\n{name} = " not in getsource(module))
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, Rules)
    ]
    for rules, home, _ in sorted(sets, key=lambda each: (len(each[0]), each[2])):
        for rule in rules:
            found.setdefault(id(rule), (rule, home))
    return list(found.values())


@contextmanager
def watching():
    """Gives the set of the ids of the rules that give a result meanwhile."""
    applied, build = set(), Rule.build

    def noting_build(rule, bindings):
        if (result := build(rule, bindings)) is not None:
            applied.add(id(rule))
        return result

    with patch.object(Rule, "build", noting_build):
        yield applied


def described(rule):
    code = getattr(rule.result, "__code__", None)
    result = f"line {code.co_firstlineno}" if code else shown(rule.result)
    return f"{shown(rule.pattern)} -> {result}"


def shown(pattern):
    if not isinstance(pattern, Term):
        return str(getattr(pattern, "name", pattern))
    options = (f"{name}={shown(value)}" for name, value in pattern.options.items())
    return f"{shown(pattern.head)}({', '.join([*map(shown, pattern.arguments), *options])})"
