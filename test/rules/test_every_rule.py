"""Each rule applies to some function, which then gives the interpreter's results.

For a selection rule, that function is usually the one that shows it in a lit test.
"""

from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from census import PROVED_LIFTS, described, rules_by_home
from harness import Call, Mismatch, platform_of
from hints import HINTS
from shown import offer_lit_test
from witnesses import Search, Setting

from vdialects import api
from vdialects.dialects import opcodes as o
from vdialects.dialects.functions import definitions
from vdialects.transforms.target.registry import TARGET_NAMES

SETTINGS = {
    "targets.aarch64.neon": [Setting("neon"), Setting("neon", ("dotprod",))],
    "targets.aarch64": [Setting("sve"), Setting("sve", ("sve2",), vector_bits=256)],
    "targets.rvv": [Setting("rvv", legal=(o.UMin,)), Setting("rvv", ("zba", "zbb", "zvfh"))],
    "targets.mve": [Setting("mve")],
    "targets.x86": [Setting("avx2"), Setting("avx512")],
    "exporting": [Setting("sve", exports=True), Setting("avx2", exports=True)],
    "machine.legalize.pairs": [Setting("mve")],
    "machine": [*map(Setting, TARGET_NAMES)],
    "expanding": [*map(Setting, TARGET_NAMES)],
    "algebra": [Setting("sve"), Setting("avx2")],
    "vectorize": [Setting("rvv")],
}
"""By the start of the rules' home. The first that fits counts."""
LIT_FOLDERS = {"targets.aarch64.neon": "targets/neon", "targets.aarch64": "targets/sve"}
TURNS = 300


def offer_rare(search, setting, group):
    inputs = Path(__file__).parent / "inputs"
    for path in sorted([*inputs.glob("rare.*"), *inputs.glob(f"{group}.*")]):
        whole = api.read_source(path.read_text(), path.name, setting.options)
        random = np.random.default_rng(1)
        calls = [
            Call(each.sym_name.data, *random.integers(-99, 99, (2, 256), np.int32), 21)
            for each in definitions(whole)
            if each.sym_visibility is None
        ]
        search.offer(setting, whole, lambda calls=calls: calls, is_required=True)


@pytest.mark.parametrize("group", SETTINGS)
def test_each_rule_applies_and_is_right(group):
    search, settings = Search(), SETTINGS[group]
    missed = [
        (rule, home)
        for rule, home in rules_by_home()
        if home not in PROVED_LIFTS and next(filter(home.startswith, SETTINGS)) == group
    ]
    assert missed
    for setting in settings:
        platform_of(setting.target)
        offer_rare(search, setting, group)
    folder = LIT_FOLDERS.get(group, group.replace(".", "/"))
    for path in sorted(Path(__file__).parents[1].glob(f"{folder}/select/*.mlir")):
        offer_lit_test(search, path)
    for hint in HINTS.get(group, ()):
        search.follow(hint, f"{group}.", settings)
    for turn, setting in zip(range(TURNS), cycle(settings)):
        for rule, home in missed:
            if id(rule) not in search.reached:
                search.attempt(rule, home, setting, turn)
        missed = [(rule, home) for rule, home in missed if id(rule) not in search.reached]
    search.run()
    assert not missed, "\n".join(f"{home}: {described(rule)}" for rule, home in missed)


def test_a_wrong_rule_is_found():
    homes = (each for each in rules_by_home() if each[1] == "targets.aarch64.sve.vector_rules")
    rule, home = next(each for each in homes if each[0].pattern.head is o.SAbd)
    search = Search()
    for turn in range(5):
        search.attempt(rule, home, Setting("sve"), turn)
    for each in search.witnesses:
        each.code = each.code.replace("\tsabd ", "\tuabd ")
    with pytest.raises(Mismatch):
        search.run()
