"""xDSL's own passes, and a trip through mlir-opt, keep the meaning of our IR at every stage."""

from io import StringIO
from pathlib import Path

import pytest
from edited_kernels import check_edited
from harness_ir import parse, printed, verify
from harness_upstream import GENERIC, mlir_opt
from xdsl.context import Context
from xdsl.printer import Printer
from xdsl.transforms.canonicalize import CanonicalizePass
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination
from xdsl.transforms.dead_code_elimination import DeadCodeElimination
from xdsl.transforms.loop_invariant_code_motion import LoopInvariantCodeMotionPass

from vdialects import api

PASSES = (
    CanonicalizePass(),
    CommonSubexpressionElimination(),
    LoopInvariantCodeMotionPass(),
    DeadCodeElimination(),
)
AFTER = ("import", "vectorize", "fold-tail", "hardware-loops", "translate", "select-banks")
AFTER += ("select", "allocate", "finalize")


def clean_up(stage, module):
    for each in PASSES if stage in AFTER else ():
        each.apply(Context(), module)
        verify(module)


@pytest.mark.parametrize("turn", range(2))
def test_random_kernels_keep_their_results(turn, target):
    check_edited(900 + 2 * api.TARGET_NAMES.index(target) + turn, target, clean_up)


MANY_KINDS = """
int printf(const char *, ...);
static const short table[4] = {1, -2, 3, 4};
struct point { float x, y; };
long f(struct point *restrict p, const float *a, unsigned char *c, char **to, int n) {
  long room[8] = {0}, sum = 0x123456789;
  for (int i = 0; i < n; i++) p[i].x *= 2, p[i].y *= 2;
  for (int i = 0; i < n && a[i] > 0; i++) sum += 1;
  for (int i = 0; i < n; i++) c[i] += 3;
  for (int i = 0; i < n; i++) room[c[i] & 7] += table[i & 3];
  for (int i = 0; i < n; i++) to[i] = to[i] ? to[i] : (char *)p;
  printf("%ld", room[n & 7]);
  return sum;
}"""


def test_the_generic_form_of_each_stage_passes_through_mlir_opt(target):
    def generic(module):
        Printer(stream := StringIO(), print_generic_format=True).print_op(module)
        return stream.getvalue()

    def keep(stage, module):
        texts[generic(module)] = stage

    texts = {}
    api.compile_source(MANY_KINDS, "f.c", api.Options(target, optimize="size"), keep)
    flags = ("--allow-unregistered-dialect", "--split-input-file", GENERIC)
    returned = mlir_opt("\n// -----\n".join(texts), *flags).split("// -----")
    for (text, stage), back in zip(texts.items(), returned, strict=True):
        ours, theirs = parse(text, located=False), parse(back, located=False)
        assert without_names(ours) == without_names(theirs), f"after {stage}"


def without_names(module):
    for op in module.walk():
        op.attributes = dict(sorted(op.attributes.items()))
        blocks = [block for region in op.regions for block in region.blocks]
        for named in (*op.results, *blocks, *(value for it in blocks for value in it.args)):
            named.name_hint = None
    return printed(module)


def test_vd_simplify_leaves_canonicalize_nothing_to_do():
    source = (Path(__file__).parents[2] / "examples" / "fir.c").read_text()
    module = api.compile_source(source, "fir.c", api.Options("sve", stop_after="simplify")).module
    before = printed(module)
    CanonicalizePass().apply(Context(), module)
    assert printed(module) == before
