"""Nests that go down columns, and also touch a diagonal of the same matrix."""

import numpy as np
from harness import Call, check_execution

BODIES = {
    "own": "COLUMN m[j][i] = m[j][i] * 3 + 1; m[i][i] += 5;",
    "pivot": "unsigned d = m[i][i]; COLUMN m[j][i] *= d;",
    "next": "COLUMN m[j][i] = m[j][i] * 3 + 1; m[i][i + 1] += 5;",
    "previous": "COLUMN m[j][i + 1] = m[j][i + 1] * 3 + m[i][i];",
    "steep": "COLUMN m[j][i] = m[j][i] * 3 + 1; m[i][2 * i] += 5;",
}


def test_only_a_diagonal_in_its_own_column_leaves_the_lanes_free(target):
    source = "#define COLUMN for (long j = 0; j < 9; j++)\n" + "".join(
        f"void {name}(unsigned m[][20]) {{ for (long i = 0; i < 9; i++) {{ {body} }} }}\n"
        for name, body in BODIES.items()
    )
    matrix = np.random.default_rng(5).integers(0, 1 << 32, 9 * 20, np.uint32)
    calls = [Call(name, matrix) for name in BODIES]
    result = check_execution(source, target, calls, file="diagonals.c", vectorize="always")
    if target == "sve":
        assert sum("outer loop vectorized" in each.message for each in result.remarks) == 2
