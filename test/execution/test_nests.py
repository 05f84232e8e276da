"""Plans for whole nests give what the scalar nest gives, also where their checks fail."""

from pathlib import Path

import numpy as np
from harness import Call, check_execution

from vdialects import api
from vdialects.interpreter import Pointer

SOURCE = (Path(__file__).parent / "inputs" / "nests.c").read_text()
RANDOM = np.random.default_rng(8)


def floats(count):
    return RANDOM.uniform(-2, 2, count).astype(np.float32)


def integers(count, dtype, high):
    return RANDOM.integers(0, high, count).astype(dtype)


def calls():
    for m, n, p in ((0, 3, 2), (5, 2, 0), (1, 37, 3), (6, 19, 5), (4, 70, 2)):
        yield Call("product", m, n, p, floats(m * p), floats(p * n), floats(m * n))
        yield Call("weigh_rows", m, n, floats(m * n), floats(m), floats(n))
        yield Call("against_the_grain", m, n, floats(m * n))
        yield Call("steps", n, integers(n, np.uint32, 999), np.zeros(n, np.uint32))
        yield Call("edges", m, n * p, integers(n * p + 3, np.uint8, 256), np.zeros(m, np.int32))
        for pitch in (n, n - 2):
            yield Call("diagonal", m, n, pitch, floats(m * n))
    # The result ends on the first element of a factor, and then just before it.
    for start in (4 * 9 - 1, 4 * 9):
        shared = floats(start + 3 * 9)
        yield Call("product", 4, 9, 3, floats(12), Pointer(shared, 4 * start), Pointer(shared, 0))
    for n in (1, 21, 150):
        peaks, floor = np.zeros(n, np.uint8), np.array([255], np.uint8)
        yield Call("column_peaks", 3, n, integers(3 * n, np.uint8, 255), None, peaks)
        yield Call("column_peaks", 2, n, integers(2 * n, np.uint8, 256) | 252, floor, peaks)
    for n in (1, 21):
        yield Call("triangle", n, floats(n * n), floats(n))
        yield Call("running_columns", n, floats(n * 21))


def test_nests(target):
    result = check_execution(SOURCE, target, list(calls()), file="nests.c", vectorize="always")
    planned = {r.location.line for r in result.remarks if "innermost loop alone" in r.message}
    lines = SOURCE.splitlines()
    names = {
        next(s for s in lines[line - 1 :: -1] if s[0] != " ").split("(")[0] for line in planned
    }
    assert names >= {"void product", "void weigh_rows", "void diagonal", "uint32_t steps"}
    assert "void against_the_grain" not in names


MATMUL = """
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
"""


def test_linalg_matmul_gets_the_plan_of_its_c_form():
    def plan(result):
        (message,) = (r.message for r in result.remarks if r.message.startswith("outer loop"))
        return message.split(" iterations of")[0]

    shapes = ((5, 3), (3, 37), (5, 37))
    call = Call(
        "product", *(floats(rows * columns).reshape(rows, columns) for rows, columns in shapes)
    )
    in_c = SOURCE[: SOURCE.index("// The summed loop")]
    from_c = api.compile_source(in_c, "product.c", api.Options("sve", stop_after="vectorize"))
    assert plan(check_execution(MATMUL, "sve", [call])) == plan(from_c)
    assert plan(from_c).endswith(", for 4")
