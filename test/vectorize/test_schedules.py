"""A schedule can be forced, gives the scalar result, and is refused where it is not legal."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api
from vdialects.transforms.analysis.refusal import Reason, Refusal

RANDOM = np.random.default_rng(19)
PRODUCT = """void f(long m, long n, long p, const int *a, const int *b, int *c) {
#pragma vd schedule SCHEDULE
  for (long i = 0; i < m; i++)
    for (long k = 0; k < p; k++)
      for (long j = 0; j < n; j++) c[i * n + j] += a[i * p + k] * b[k * n + j];
}"""
PAIRS = """void f(long n, const int *restrict a, int *restrict b) {
#pragma vd schedule SCHEDULE
  for (long i = 0; i < n; i++) b[2 * i] = a[2 * i] + 1, b[2 * i + 1] = a[2 * i + 1] * 3;
}"""
SHIFT = """void f(long n, int *a) {
#pragma vd schedule SCHEDULE
  for (long i = 0; i < n; i++) a[i + 4] = a[i] * a[i];
}"""
WAVE = """void f(long m, long n, int *a) {
#pragma vd schedule SCHEDULE
  for (long i = 1; i < m; i++)
    for (long j = 1; j < n - 1; j++) a[i * n + j] = a[(i - 1) * n + j + 1] - a[i * n + j - 1];
}"""
COLUMNS = """void f(long m, long n, long p, const int *a, const int *b, int *c) {
#pragma vd schedule SCHEDULE
  for (long i = 0; i < m; i++)
    for (long j = 0; j < n; j++) {
      int sum = 0;
      for (long k = 0; k < p; k++) sum += a[i * p + k] * b[k * n + j];
      c[i * n + j] = sum ^ j;
    }
}"""
SEARCH = """long f(const int *a) {
  long i = 0;
#pragma vd schedule SCHEDULE
  while (a[i]) i++;
  return i;
}"""


def numbers(count):
    return RANDOM.integers(-99, 99, count).astype(np.int32)


def explained(source, schedule, target):
    pragma = schedule and f"#pragma vd schedule {schedule}"
    source = source.replace("#pragma vd schedule SCHEDULE", pragma)
    result = api.compile_source(source, "k.c", api.Options(target, explain=True))
    return next(remark.decision for remark in result.remarks if remark.decision)


@pytest.mark.parametrize(
    ("target", "schedule"),
    [
        ("sve", "sink(1) jam(0, 3) vectorize(2) parts(2 x [4], [4])"),
        ("sve", "vectorize(0) parts([2])"),
        ("rvv", "strip(1, 3) vectorize(2) parts(4 x [2], [1])"),
        ("mve", "sink(0) vectorize(0) parts(8 x 4, 4)"),
        ("avx2", "jam(0, 2) vectorize(2) parts(2 x 8, 1 x 4, scalar)"),
    ],
)
def test_a_forced_nest_gives_the_scalar_result(target, schedule):
    sizes = ((7, 37, 5), (41, 2, 4), (0, 3, 3))
    calls = [Call("f", m, n, p, *map(numbers, (m * p, p * n, m * n))) for m, n, p in sizes]
    check_execution(PRODUCT.replace("SCHEDULE", schedule), target, calls, file="k.c")
    (chosen,) = (plan for plan in explained(PRODUCT, schedule, target).plans if plan.chosen)
    assert chosen.schedule == schedule


@pytest.mark.parametrize("steps", ["pack(0, 4) jam(0, 2)", "split(1, 5) jam(1, 3)"])
def test_buffers_hold_what_a_schedule_says_and_no_more(steps):
    sizes = ((3, 11, 4), (2, 10, 5), (1, 2, 0))
    calls = [Call("f", m, n, p, *map(numbers, (m * p, p * n, m * n))) for m, n, p in sizes]
    check_execution(COLUMNS.replace("SCHEDULE", f"{steps} vectorize(2)"), "sve", calls, file="k.c")


@pytest.mark.parametrize("source", [PRODUCT, PAIRS], ids=["nest", "records"])
def test_each_rival_can_be_forced_by_the_schedule_that_is_printed_for_it(source):
    rivals = [plan.schedule for plan in explained(source, "", "sve").plans]
    rivals = [schedule for schedule in rivals if "scalar" not in schedule]
    assert len(rivals) > 1
    for schedule in rivals:
        assert schedule in [
            p.schedule for p in explained(source, schedule, "sve").plans if p.chosen
        ]


def test_scalar_code_can_be_forced():
    source = PAIRS.replace("SCHEDULE", "parts(2 x scalar, scalar)")
    result = check_execution(source, "sve", [Call("f", 7, numbers(14), numbers(14))], file="k.c")
    assert "whilelo" not in result.assembly


@pytest.mark.parametrize(
    ("source", "schedule", "problem"),
    [
        (PAIRS, "part(8)", "unknown clause 'part'; did you mean 'parts'?"),
        (PAIRS, "parts(8", "expected a clause"),
        (PAIRS, "parts(0)", "expected a part"),
        (PAIRS, "parts(8) parts(4)", "it has parts twice"),
        (PAIRS, "layout(rows)", "a layout is one of"),
        (PAIRS, "jam(0, 1)", "a number from 2 to 16"),
        (PAIRS, "vectorize(1)", "its loops have the numbers 0 to 0"),
        (PAIRS, "jam(0, 2)", "no loop inside"),
        (PAIRS, "parts(2 x 8)", "the last part, and no other"),
        (PAIRS, "layout(interleaved) parts([4])", "needs one of the lanes"),
        (PAIRS, "layout(interleaved) parts(1 x 4, 8)", "cannot follow"),
        (PAIRS, "layout(interleaved) parts(3 x 8, 8)", "1, 2, 4 or 8 vectors"),
        (PAIRS, "layout(interleaved) parts(2 x 8, last 8, scalar)", "stands between"),
        (PAIRS, "layout(interleaved) parts(last 8, scalar)", "may follow the whole ones"),
        (PAIRS, "layout(interleaved) parts(1 x 8, last 8, 1 x 8, scalar)", "only fewer lanes"),
        (SHIFT, "parts(8)", "a dependence allows only 4 iterations"),
        (SHIFT, "parts(1 x 4, last 4, scalar)", "cannot be done twice"),
        (SHIFT, "layout(compound)", "it has no compound layout"),
        (WAVE, "vectorize(0)", "may meet the store at line 4"),
        (WAVE, "sink(0) vectorize(1)", "may meet the store at line 4"),
        (WAVE, "jam(0, 2) vectorize(1)", "may meet the store at line 4"),
        (WAVE, "vectorize(1)", "depends on the store at line 4"),
        (PRODUCT, "jam(0, 2) sink(1) vectorize(2)", "one pack and one jam, in that order"),
        (COLUMNS, "pack(0, 8) jam(1, 2) vectorize(2)", "takes the loop that is packed"),
        (COLUMNS, "split(1, 8) jam(0, 2) vectorize(2)", "none around one that is split"),
        (COLUMNS, "split(1, 8) vectorize(0)", "the lanes on the innermost loop"),
        (COLUMNS, "pack(1, 8) vectorize(2)", "no column is read alike"),
        (SEARCH, "parts(2 x 8, 8)", "a loop with exits has one masked part"),
    ],
)
def test_an_illegal_schedule_is_an_error_at_its_loop(source, schedule, problem):
    with pytest.raises(api.CompileError) as caught:
        explained(source, schedule, "avx2")
    assert problem in caught.value.message
    assert source.splitlines()[caught.value.location.line - 2].startswith("#pragma")


def test_advice_follows_the_type_of_a_refusal():
    decision = explained(SHIFT.replace("i + 4", "i + 1"), "", "sve")
    assert decision.reason == "depends"
    assert decision.advice == Refusal(Reason.DEPENDS).advice is not None


def test_a_cell_reaches_a_loop_whose_lanes_a_dependence_limits():
    source = """void f(long n, int *a, const int *k) {
    #pragma vd schedule parts(3 of [4])
      for (long i = 0; i < n; i++) a[i + 3] = a[i] ^ *k;
    }"""
    check_execution(source, "sve", [Call("f", 20, numbers(23), numbers(1))], file="k.c")
