"""Each function `int f(int, int)` of the files in kernels/ gives clang's results."""

import re
from itertools import product
from pathlib import Path

import pytest
from c_support import DIALECTS, check_against_clang
from harness import Call, check_execution

FILES = sorted((Path(__file__).parent / "kernels").glob("*.c"))
ARGUMENTS = list(product((0, 1, 2, 3, 7, 12), (-300, -1, 0, 2, 5, 200)))


def calls_of(source):
    names = re.findall(r"^int (\w+)\(int a, int b\)", source, re.MULTILINE)
    return [Call(name, *arguments) for name in names for arguments in ARGUMENTS]


@pytest.mark.parametrize("platform", DIALECTS)
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_gives_the_results_of_clang(file, platform):
    source = file.read_text()
    check_against_clang(source, platform, calls_of(source))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
@pytest.mark.scalar
def test_compiles_to_the_same_results(file, target):
    source = file.read_text()
    check_execution(source, target, calls_of(source), file=file.name)
