"""Looks for functions on which rules apply, and runs them."""

import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from census import shown, watching
from harness import Call, Mismatch, platform_of
from harness_calls import Reference
from harness_ir import printed
from instances import Instance, Misfit
from vector_cases import ELEMENTS, WRITERS, vscales_of, write_case

from vdialects import api, compiling
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import fixed, i1
from vdialects.dialects.opcodes import Term
from vdialects.toolchain.driver import Driver, Outcome
from vdialects.transforms.exporting.expansions import expand_opcodes
from vdialects.transforms.passes import target_of
from vdialects.transforms.rewriting.patterns import Rule, Rules, call_by_name
from vdialects.transforms.target.features import with_features
from vdialects.transforms.target.legality import on_scalars
from vdialects.transforms.target.registry import load_target

_UNDETERMINED = (o.LoadFirstFaulting, o.LoadedCount, o.ChooseCount, o.FirstLane)
"""The interpreter's result for these is one of several that are right."""
_DRAWS, _TURNS_OF_A_HINT = 200, 20
WILDNESS = (1, 0.6, 0.3, 0)
"""For each call of a function, the share of its inputs that hold edge values."""


@dataclass(frozen=True)
class Setting:
    target: str
    features: tuple = ()
    vector_bits: int | None = None
    legal: tuple = ()
    """Scalar opcodes that skip legalization, as do ops whose operands change after it."""
    exports: bool = False
    """The function is not compiled, but expanded as for upstream MLIR and then interpreted."""

    @property
    def vscale(self):
        return min(vscales_of(self.target)[-1], 2 * vscales_of(self.target)[0])

    @cached_property
    def machine(self):
        return with_features(load_target(self.target), self.features)

    @property
    def options(self):
        return api.Options(
            self.target,
            features=self.features,
            vector_bits=self.vector_bits,
            vectorize="always",
            optimize="size",
        )


@dataclass
class Witness:
    setting: Setting
    text: str
    code: object
    """Assembly, or the expanded module."""
    reference: Reference


class Search:
    def __init__(self):
        self.reached, self.witnesses, self._names = set(), [], (f"f{n}" for n in count())

    def attempt(self, rule, home, setting, turn):
        """Compiles one function made for the rule, and keeps it if it reaches any new rule."""
        random = Random(zlib.crc32(f"{shown(rule.pattern)} {turn}".encode()))
        rule, name = _stand_in(rule, home, random), next(self._names)
        opcode = rule.pattern.head
        is_plain = opcode.signature.lanewise or opcode in (o.Load, o.Store)
        if (
            opcode in WRITERS
            and not is_plain
            and (opcode in _UNDETERMINED or random.random() < 0.3)
        ):
            made = _written(opcode, setting, random, name)
        else:
            made = _grown(rule, home, setting, random, name)
        if made:
            self.offer(setting, *made)

    def follow(self, hint, home, settings):
        """Grows a pattern that is no rule's, until it has twice reached a new rule."""
        for setting in settings:
            found = len(self.witnesses)
            for turn in range(_TURNS_OF_A_HINT):
                if len(self.witnesses) < found + 2:
                    self.attempt(_bare(hint), home, setting, turn)

    def offer(self, setting, module, calls, is_required=False):
        """`calls` is a function, since few modules are worth the data.

        One that `is_required` runs whatever it reaches, with a defined call of each function.
        """
        with watching() as applied:
            try:
                code = _expanded(module, setting) if setting.exports else _compiled(module, setting)
            except Exception as error:
                error.add_note(printed(module))
                raise
        is_wanted = is_required or applied - self.reached
        reference = is_wanted and _defined(module, calls(), setting)
        if is_required:
            defined = {call.function for call in (reference.calls if reference else ())}
            assert {call.function for call in calls()} - defined == set(), "no call is defined"
        if reference:
            self.reached |= applied
            self.witnesses.append(Witness(setting, printed(module), code, reference))

    def run(self):
        for setting in dict.fromkeys(each.setting for each in self.witnesses):
            witnesses, problems = [each for each in self.witnesses if each.setting == setting], {}
            with TemporaryDirectory() as folder:
                outcomes = _outcomes(setting, witnesses, Path(folder))
                for each in witnesses:
                    found = each.reference.differences(outcomes)
                    problems |= {name: f"{line}\n{each.text}" for name, line in found.items()}
                    if any("did not return" in line for line in found.values()):
                        break
            if problems:
                raise Mismatch(str(setting), problems)


def _compiled(module, setting):
    def lenient(*choices):
        target = target_of(*choices)
        for opcode in setting.legal:
            target = replace(target, legality=target.legality.with_legal(opcode, on_scalars))
        return target

    with patch.object(compiling, "target_of", lenient):
        return api.compile_module(module.clone(), setting.options).assembly


def _imported(module, setting):
    options = api.Options(setting.target, stop_after="import")
    return api.compile_module(module.clone(), options).module


def _expanded(module, setting):
    expand_opcodes(module := _imported(module, setting), setting.machine.pointer_bits)
    return module


def _stand_in(rule, home, random):
    """Another pattern must lead to a rule on an address, or on an op that only `gmir` has."""
    pattern = rule.pattern
    if pattern.head is o.Add and home.startswith("targets.") and random.random() < 0.3:
        return _bare(o.Load())
    if pattern.head.scope == "machine":
        inner = (each for each in pattern.arguments if isinstance(each, Term))
        return _bare(next(inner, o.Or(kind=i1)))
    return rule


def _bare(pattern):
    return Rule(pattern, None, None, merges=False, only=None)


def _lanes(setting, random):
    vectors = load_target(setting.target).vectors
    return random.choice([*vectors.lanes, *vectors.lanes[:4], fixed(random.choice((2, 4, 8)))])


def _grown(rule, home, setting, random, name):
    target, alone = setting.machine, Rules()
    alone(rule.pattern, None, merges=rule.merges)
    # Legalization may yet change the op, and a condition may ask for banks, which it lacks so far.
    is_choosy = random.random() < 0.7
    for _ in range(_DRAWS):
        in_loop = home.startswith("vectorize.") or random.random() < 0.05
        lanes = None if in_loop else random.choice([None, _lanes(setting, random)])
        try:
            made = Instance(rule.pattern, random, target, setting.vscale, lanes, in_loop)
        except Misfit:
            continue
        if is_choosy and not _arrives(made.root, home, target):
            continue
        if any(
            _may_apply(rule, bindings, made, is_choosy) for _, bindings in alone.matches(made.root)
        ):
            data = np.random.default_rng(random.getrandbits(32))
            return made.module(name), lambda made=made, data=data: [
                Call(name, *made.arguments(data, wildness)) for wildness in WILDNESS
            ]
    return None


def _arrives(op, home, target):
    """Selection sees legal ops alone, and an expansion sees the others."""
    if home.startswith("targets."):
        return target.legality.is_legal(op)
    if home == "machine.vector_types.fitting":
        return target.legality.needs_other_types(op)
    expands = home in ("expanding.expansions", "machine.legalize.pairs")
    return not (expands and target.legality.is_legal(op))


def _may_apply(rule, bindings, instance, is_choosy):
    """Chooses constants that meet its condition. One that needs more is left to the compiler."""
    if not (rule.only is None or rule.only(instance.root) or instance.root.kind.bits == 1):
        return False
    for _ in range(30 ** min(len(instance.constants), 2)):
        numbers = instance.other_constants()
        try:
            holds = rule.when is None or call_by_name(rule.when, bindings | numbers)
        except KeyError:
            holds = True
        if holds:
            instance.set_constants(numbers)
            return True
    return not is_choosy and instance.random.random() < 0.1


def _written(opcode, setting, random, name):
    for _ in range(20):
        element, lanes = random.choice(list(ELEMENTS)), _lanes(setting, random)
        if case := write_case(setting.target, [opcode], element, lanes):
            case.name = name
            module = api.read_source(case.source, "case.mlir", setting.options)
            return module, lambda case=case: [Call(name, *case.arguments)]
    return None


def _defined(module, calls, setting):
    """The reference for those of the calls that are defined, if there are any."""
    module, bits = _imported(module, setting), setting.machine.pointer_bits
    trial = Reference(module, calls, bits, expected=[Outcome((), ())])
    outcomes = zip(calls, trial.interpret(module, vscale=setting.vscale))
    defined = [(call, outcome) for call, outcome in outcomes if isinstance(outcome, Outcome)]
    if not defined:
        return None
    calls, expected = zip(*defined)
    return Reference(module, calls, bits, expected=expected)


def _outcomes(setting, witnesses, folder):
    if setting.exports:
        runs = (each.reference.interpret(each.code, vscale=setting.vscale) for each in witnesses)
        return chain.from_iterable(runs)
    invocations = [call for each in witnesses for call in each.reference.invocations]
    apart = (re.sub(r"\.L|\bvd\.", rf"\g<0>{n}_", each.code) for n, each in enumerate(witnesses))
    platform = platform_of(setting.target, setting.features)
    driver = Driver(platform, {"code.s": "".join(apart)}, invocations, folder)
    return driver.outcomes(f"{setting.vscale * setting.machine.vscale_bits} bits")
