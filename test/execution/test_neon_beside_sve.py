"""Functions that use Neon in a module for SVE."""

from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api

SOURCE = (Path(__file__).parents[1] / "targets/sve/with_neon.c").read_text()


def test_they_run_at_every_vector_length():
    source, calls = SOURCE[: SOURCE.index("// Inline assembly")], []
    data = np.random.default_rng(0).integers(0, 256, 400).astype("u1")
    for n in (0, 3, 13, 16, 75):
        calls.append(Call("weighted", n, data[: 4 * n], np.zeros(n, "u1")))
        calls.append(Call("short_rows", n // 4, 20, data, data[::-1].copy()))
    result = check_execution(source, "sve", calls, file="both.c")
    assert sum("uses neon" in remark.message for remark in result.remarks) == 2


def test_a_unit_that_the_target_lacks_is_an_error():
    saved = """builtin.module attributes {vd.target = "rvv"} {
      func.func @f() attributes {vd.unit = "neon"} { func.return }
    }"""
    with pytest.raises(api.CompileError, match="has no vector unit"):
        api.compile_source(saved, "saved.mlir", api.Options("rvv"))
