"""Our lowerings run in xDSL's walker, beside a pattern of the user's."""

from pathlib import Path

import pytest
from edited_kernels import run_against_source
from fuzz import mixed_kernel
from harness_ir import parse, printed, verify
from xdsl.context import Context
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriteWalker,
    RewritePattern,
    op_type_rewrite_pattern,
)
from xdsl.pattern_rewriter import PatternRewriter as Rewriter

from vdialects import api
from vdialects.dialects.functions import definitions
from vdialects.extending import (
    Canonicalize,
    FoldLoopTail,
    LegalizeOp,
    LowerHardwareLoop,
    Rules,
    RunStage,
    gmir,
    hwloop,
    selecting,
    svec,
    target_of,
    vloop,
    x,
    y,
)
from vdialects.extending import opcodes as o
from vdialects.transforms.pipeline import Compile

SAXPY = (Path(__file__).parents[2] / "examples" / "saxpy.mlir").read_text()


class Watch(RewritePattern):
    """A user's pattern, which must be shown the ops that ours make."""

    def __init__(self):
        self.seen = set()

    def match_and_rewrite(self, op, rewriter):
        assert op.parent is not None
        self.seen.add(type(op))


def walk(region, *patterns, **options):
    watch = Watch()
    applier = GreedyRewritePatternApplier([watch, *patterns])
    PatternRewriteWalker(applier, **options).rewrite_region(region)
    return watch.seen


def run_stages(module, *names):
    for name in names:
        Compile().stage(name).apply(Context(), module)


def until(stage, source=SAXPY, file="saxpy.mlir", target="sve"):
    return api.compile_source(source, file, api.Options(target, stop_after=stage)).module


@pytest.mark.parametrize("turn", range(2))
def test_patterns_alone_lower_a_random_kernel(turn, target):
    kernel = mixed_kernel(800 + 2 * api.TARGET_NAMES.index(target) + turn)
    module = until("import", kernel.source, kernel.file, target)
    machine = target_of(module)
    for name in ("simplify", "restructure", "vectorize"):
        walk(module.body, RunStage(name, vectorize="always"), Canonicalize())
    walk(module.body, FoldLoopTail(machine), Canonicalize())
    assert not any(isinstance(op, vloop.VectorLoopOp) for op in module.walk())
    assert gmir.ReturnOp in walk(module.body, RunStage("translate"))
    run_stages(module, "combine", "confine-traps")
    walk(module.body, LegalizeOp(machine), walk_reverse=True)
    verify(module)
    run_stages(module, "translate", "legalize", "combine-legal", "select-banks")
    for function in definitions(module):
        with selecting(function, machine) as pattern:
            walk(function.body, pattern, walk_reverse=True)
    verify(module)
    run_against_source(kernel, target, api.compile_module(module, api.Options(target)).assembly)


def test_a_users_pattern_meets_the_ops_that_the_vectorizer_makes():
    class Subtract(RewritePattern):
        @op_type_rewrite_pattern
        def match_and_rewrite(self, op: svec.FAddOp, rewriter: Rewriter):
            rewriter.replace(op, svec.FSubOp(op.lhs, op.rhs, mask=op.mask))

    module = until("simplify")
    walk(module.body, RunStage("vectorize", optimize="size"), Subtract())
    assembly = api.compile_module(module, api.Options("sve")).assembly
    assert "fsub z" in assembly and "fadd z" not in assembly


def test_selection_in_the_walker_gives_what_the_pass_does(target):
    module = until("select-banks", target=target)
    (function,) = definitions(module)
    with selecting(function, target_of(module)) as pattern:
        walk(function.body, pattern, walk_reverse=True)
    wanted = until("select", target=target)
    assert [op.name for op in module.walk()] == [op.name for op in wanted.walk()]


def test_one_op_is_legalized():
    source = "long f(long a, long b) { return a % b; }"
    module = until("translate", source, "f.c")
    assert gmir.SDivOp in walk(module.body, LegalizeOp(target_of(module)))
    assert "srem" not in printed(module)


def test_a_hardware_loop_is_lowered_unless_the_target_counts_it():
    source = "int f(int a, int n) { for (int i = 0; i < n; i++) a = a * a + 1; return a; }"
    module = until("hardware-loops", source, "f.c", "mve")
    walk(module.body, LowerHardwareLoop(target_of(module)))
    assert hwloop.LoopOp.name in printed(module)
    walk(module.body, LowerHardwareLoop())
    verify(module)
    assert "hwloop" not in printed(module)


def test_rules_are_a_pattern_and_keep_the_mask():
    module = parse("""func.func @f(%a: vector<4xi32>, %m: vector<4xi1>) -> vector<4xi32> {
      %r = svec.sub %a, %a mask %m : vector<4xi32>
      func.return %r : vector<4xi32>
    }""")
    rule = Rules()
    rule(o.Sub(x, y), o.Xor(x, y))
    assert svec.XorOp in walk(module.body, rule)
    assert "%r = svec.xor %a, %a mask %m" in printed(module)


@pytest.mark.parametrize(
    ("name", "message"), [("vectorise", "'vectorize'"), ("import", "whole module; run vd-import")]
)
def test_only_a_stage_of_functions_is_a_pattern(name, message):
    with pytest.raises(ValueError, match=message):
        RunStage(name)
