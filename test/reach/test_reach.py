"""Some lit test reaches each op, each verifier rule and each selection rule.

lit leaves a record of what each test reached. Tests with none, or an old one, are run here first.
"""

import ast
import fcntl
import re
import subprocess
import sys
from pathlib import Path

import pytest
from census import described, rules_by_home
from commands import ROOT
from record import selection_rules

from vdialects.registry import DIALECTS

LIT = Path(sys.executable).with_name("lit")


def _record_of(test):
    return ROOT / "build/lit" / test.parent / "Output" / f"{test.name}.tmp.reach"


@pytest.fixture(scope="module")
def reached():
    listing = subprocess.check_output([LIT, "--show-tests", "test"], cwd=ROOT, text=True)
    tests = [Path(name) for name in re.findall(r"vdialects :: (.*)", listing)]
    sources = [*ROOT.glob("vdialects/**/*.py"), *ROOT.glob("transforms/**/*.py")]
    changed = max(path.stat().st_mtime for path in sources)

    def is_current(test):
        record, newest = _record_of(test), max(changed, (ROOT / test).stat().st_mtime)
        return record.exists() and record.stat().st_mtime >= newest

    (ROOT / "build").mkdir(exist_ok=True)
    with open(ROOT / "build/reach.lock", "w") as lock:  # Each worker of pytest comes here.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stale := [test for test in tests if not is_current(test)]:
            subprocess.run([LIT, "-q", *stale], cwd=ROOT, check=False)
        records = map(_record_of, filter(is_current, tests))  # A skipped test leaves none.
        return {line for record in records for line in record.read_text().splitlines()}


def _fail_if(missing, advice):
    if missing:
        pytest.fail("\n".join([f"{len(missing)} {advice}", *missing]), pytrace=False)


def test_each_op_makes_a_round_trip(reached):
    names = [op.name for load in DIALECTS.values() for op in load().operations]
    _fail_if(
        [name for name in names if not {f"custom {name}", f"generic {name}"} <= reached],
        "ops are not read in both their custom and their generic form. Run `python "
        "test/dialects/round_trip/update.py` for a row of a table, and add any other op to "
        "test/dialects/DIALECT.mlir:",
    )


def _texts(node):
    """The strings that an expression may give."""
    match node:
        case ast.JoinedStr() | ast.Constant(value=str()):
            return [node]
        case ast.IfExp():
            return _texts(node.body) + _texts(node.orelse)
        case ast.BoolOp():
            return [text for value in node.values for text in _texts(value)]
    return []


def _messages(source):
    """A verifier raises its message, passes it on as a `problem`, or returns it instead of None.

    In a file that raises none, only a private function can be a verifier's, by way of a table.
    """
    tree, raises = ast.parse(source), "VerifyException" in source
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    takers = {it.name for it in functions if "problem" in (arg.arg for arg in it.args.args)}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if ast.unparse(call.func) in {"VerifyException", "super().__init__", *takers} and call.args:
            yield from _texts(call.args[-1])
    for function in functions:
        may_refuse = function.returns and ast.unparse(function.returns) == "str | None"
        if may_refuse and (raises or function.name.startswith("_")):
            for node in (it for it in ast.walk(function) if isinstance(it, ast.Return)):
                yield from _texts(node.value)


def _pattern(message):
    parts = message.values if isinstance(message, ast.JoinedStr) else [message]
    body = "".join(re.escape(it.value) if isinstance(it, ast.Constant) else ".*" for it in parts)
    return re.compile(rf"refusal (\S+: )?{body}")


def test_each_verifier_rule_is_broken(reached):
    refusals = [line for line in reached if line.startswith("refusal ")]
    _fail_if(
        [
            f"{path.relative_to(ROOT)}:{message.lineno}: {ast.unparse(message)}"
            for path in sorted(ROOT.glob("vdialects/**/*.py"))
            if "dialects" in path.relative_to(ROOT).parts or "VerifyException" in path.read_text()
            for message in _messages(path.read_text())
            if not any(map(_pattern(message).fullmatch, refusals))
        ],
        "verifier rules refuse no lit input. Add IR that breaks each to "
        "test/dialects/*_invalid.mlir:",
    )


def test_each_selection_rule_applies(reached):
    rules = [(rule, home) for rule, home in rules_by_home() if home.startswith("targets.")]
    applied = {id(rule) for rule, place in selection_rules() if f"rule {place}" in reached}
    _fail_if(
        [f"{home}: {described(rule)}" for rule, home in rules if id(rule) not in applied],
        "selection rules apply in no lit test. Add a function that shows each to "
        "test/targets/TARGET/select/, or delete a rule that nothing can reach:",
    )
