import numpy as np
import pytest

from vdialects.api import print_module
from vdialects.frontend.mlir import read_mlir, verify
from vdialects.interpreter import Interpreter
from vdialects.transforms.importing.importer import Import
from vdialects.transforms.passes import target_of


@pytest.fixture(params=[64, 32], ids=["p64", "p32"])
def bits(request):
    return request.param


@pytest.fixture
def index(bits):
    """NumPy's type for `index`."""
    return np.dtype(f"i{bits // 8}")


@pytest.fixture
def imported(bits):
    """Imports MLIR text, and checks that the result verifies, reads back and imports to itself."""

    def import_once(text):
        module = read_mlir(text, "test.mlir")
        Import().run_on_module(module, target_of(module, "sve" if bits == 64 else "mve"))
        verify(module)
        return module

    def import_and_check(text):
        module = import_once(text)
        printed = print_module(import_once(print_module(module)))
        assert print_module(import_once(printed)) == printed
        assert {op.dialect_name() for op in module.walk()} <= {"builtin", "func", "vloop", "svec"}
        for op in module.walk():
            assert not {"index", "!vloop.ptr"} & {str(type) for type in op.result_types}
        return module

    return import_and_check


@pytest.fixture
def load(imported, bits):
    """Turns MLIR text into a Python function that interprets its @f."""

    def load(text, **options):
        interpreter = Interpreter(imported(text), pointer_bits=bits, **options)
        return lambda *arguments: interpreter.call("f", *arguments)

    return load
