"""Checks compiled code against the interpreter's run of the scalar code.

    def test_scale(target):
        calls = [Call("scale", 0.5, np.arange(n, dtype=np.float32)) for n in (0, 1, 37)]
        check_stages(SOURCE, target, calls, vectorize="always")
        check_execution(SOURCE, target, calls, vectorize="always")

Other keywords are those of `api.Options`. Pass `file="x.c"` for C. The calls happen in order in one
program, each on its own copy of its arrays. Put many functions in one source: the cost is mostly
per program.
"""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from harness_calls import Call, Reference
from harness_ir import parse, printed, verify

from vdialects import api
from vdialects.dialects.functions import definitions
from vdialects.interpreter import UnevenCounts
from vdialects.toolchain import platforms
from vdialects.toolchain.driver import Driver, Outcome
from vdialects.toolchain.tools import MissingTool
from vdialects.transforms.loops.simplify.pinning import pin_vscale
from vdialects.transforms.passes import features_of
from vdialects.transforms.target.registry import load_target

__all__ = ["Call", "Mismatch", "check_execution", "check_stages"]

LAST_GENERIC_STAGE = "select-banks"


class Mismatch(AssertionError):
    """`problems` has the first wrong call of each function that has one."""

    def __init__(self, where, problems):
        super().__init__("\n".join([f"{where}:", *problems.values()]))
        self.problems = problems


def platform_of(target, features=()):
    return usable(platforms.platform_of(target, features))


def usable(platform):
    try:
        platform.require_tools()
    except MissingTool as missing:
        lacks(missing.message)
    return platform


def lacks(message):
    """Skips the test, or fails it if VD_REQUIRE_TOOLS=1."""
    (pytest.fail if os.environ.get("VD_REQUIRE_TOOLS") == "1" else pytest.skip)(message)


def reference_of(source, target, calls, file="test.mlir", externals=None, expected=None, **options):
    scalar = api.compile_source(source, file, api.Options(target, stop_after="import", **options))
    machine = load_target(target)
    for function in definitions(scalar.module):
        pin_vscale(function, machine.vectors)
    return Reference(scalar.module, calls, machine.pointer_bits, externals, expected)


def check_execution(
    source, target, calls, *, file="test.mlir", support=None, externals=None, **options
):
    """Runs the assembly at each vector length, and gives the compiler's `Result`.

    `support` is C that clang compiles for the program, and `externals` its twin in Python.
    """
    platform_of(target)
    reference = reference_of(source, target, calls, file, externals, **options)
    result = api.compile_source(source, file, api.Options(target, **options))
    sources = {"code.s": result.assembly} | ({"support.c": support} if support else {})
    check_program(platform_of(target, features_of(result.module)), sources, reference)
    return result


def check_program(platform, sources, reference):
    """Builds one program from `.s` and `.c` sources, and runs it on each of the machines."""
    with TemporaryDirectory() as folder:
        driver = Driver(platform, sources, reference.invocations, Path(folder))
        for runner in platform.runners:
            if problems := reference.differences(driver.outcomes(runner)):
                raise Mismatch(f"on {platform.triple} at {runner}", problems)


def check_at_each_vscale(source, target, calls, vscales, *, support=None, twin="", **options):
    """For `svec` code, whose results may depend on the length of the vectors.

    `twin` is IR that does for the interpreter what the C in `support` does.
    """
    platform, machine = platform_of(target, options.get("features", ())), load_target(target)
    ours = api.read_source(source, "test.mlir", api.Options(target))
    # A twin names the arguments that its C takes as variadic.
    with_twin = re.sub(r" \{named = [^}]*\}", "", source) + twin
    module = api.read_source(with_twin, "test.mlir", api.Options(target)) if twin else ours.clone()
    api.compile_module(module, api.Options(target, stop_after="import"))
    reference = Reference(module, calls, machine.pointer_bits, expected=[Outcome((), ())])
    assembly = api.compile_module(ours, api.Options(target, **options)).assembly
    sources = {"code.s": assembly} | ({"support.c": support} if support else {})
    with TemporaryDirectory() as folder:
        driver = Driver(platform, sources, reference.invocations, Path(folder))
        for vscale in vscales:
            reference.expected = list(reference.interpret(module, vscale=vscale))
            for call, outcome in zip(calls, reference.expected):
                assert isinstance(outcome, Outcome), f"{call} is undefined: {outcome}"
            runner = f"{vscale * machine.vscale_bits} bits"
            if problems := reference.differences(driver.outcomes(runner)):
                raise Mismatch(f"on {platform.triple} at {runner}", problems)


def check_stages(source, target, calls, *, file="test.mlir", externals=None, **options):
    """Verifies, reprints and interprets the IR after each stage that the interpreter can run."""
    reference = reference_of(source, target, calls, file, externals, **options)
    vectors = load_target(target).vectors
    shortest, longer = vectors.least_vscale, vectors.known_vscale or 4 * vectors.least_vscale
    seen = set()

    def check(stage, module):
        try:
            verify(module)
            if (text := printed(module)) in seen:
                return
            seen.add(text)
            assert printed(parse(text, located=False)) == text, "it reads back as other IR"
        except Exception as error:
            raise Mismatch(f"after {stage}", {None: f"the IR is invalid: {error}"}) from error
        # The reference is the run of the imported code.
        if stage == "import":
            return
        machines = [(shortest, None), (longer, UnevenCounts(1))]
        is_scalar = not any(sign in text for sign in ("svec.", "vloop.vector", "nxv", "vscale"))
        for vscale, counts in machines[:1] if is_scalar else machines:
            outcomes = reference.interpret(module, vscale=vscale, counts=counts)
            if problems := reference.differences(outcomes):
                uneven = " and uneven counts" if counts else ""
                raise Mismatch(f"after {stage}, with vscale {vscale}{uneven}", problems)

    until_banks = api.Options(target, stop_after=LAST_GENERIC_STAGE, **options)
    return api.compile_source(source, file, until_banks, check)
