"""Upstream's ops mean here what they mean to upstream's own compiler, however they are printed."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution, check_program, platform_of, reference_of
from harness_upstream import CUSTOM, GENERIC, compiled_by_llvm, mlir_opt

FILES = ["control", "vectors"]
# What upstream's lowering of a strided memref.copy calls.
MEMREF_COPY = """
struct ranked { char *allocation, *data; long offset, numbers[]; };
struct unranked { long rank; struct ranked *view; };
static char *element(long size, struct unranked *m, long flat) {
  long at = m->view->offset, *sizes = m->view->numbers;
  for (long d = m->rank; d--; flat /= sizes[d]) at += flat % sizes[d] * sizes[m->rank + d];
  return m->view->data + at * size;
}
void memrefCopy(long size, struct unranked *from, struct unranked *to) {
  long count = 1;
  for (long d = 0; d < from->rank; d++) count *= from->view->numbers[d];
  while (count--) __builtin_memcpy(element(size, to, count), element(size, from, count), size);
}
"""


def source_of(name):
    return (Path(__file__).parent / "inputs" / f"{name}.mlir").read_text()


def calls_of(text):
    arrays = np.random.default_rng(1).integers(-500, 500, (4, 2, 8, 12)).astype(np.int32)
    return [Call(name, x, y) for name in re.findall(r"func.func @(\w+)", text) for x, y in arrays]


@cache
def reference(name):
    return reference_of(source_of(name), "sve", calls_of(source_of(name)))


@pytest.mark.parametrize("name", FILES)
def test_upstream_computes_the_same(name):
    # Upstream has no lowering for a load or store of two dimensions, but has one for a transfer.
    load, store = (rf"vector.{op} (.*) : !m, (vector<\d+x\d+xi32>)" for op in ("load", "store"))
    text = re.sub(load, r"vector.transfer_read \1, %none : !m, \2", source_of(name))
    text = re.sub(store, r"vector.transfer_write \1 : \2, !m", text)
    text = text.replace("%y: !m) {", "%y: !m) { %none = ub.poison : i32")
    code = compiled_by_llvm(text, "sve", bare_pointers=True)
    check_program(platform_of("sve"), {"code.s": code, "copy.c": MEMREF_COPY}, reference(name))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "options",
    [[CUSTOM], [CUSTOM, GENERIC], ["--canonicalize"], ["--lower-affine", "--convert-scf-to-cf"]],
    ids=" ".join,
)
def test_each_form_computes_the_same(name, options):
    printed = reference_of(mlir_opt(source_of(name), *options), "sve", reference(name).calls)
    assert not reference(name).differences(iter(printed.expected))


def test_compiled_vectors(target):
    check_execution(source_of("vectors"), target, reference("vectors").calls[::2])


def test_compiled_control_with_narrow_indices():
    check_execution(source_of("control"), "mve", reference("control").calls, vectorize="never")
