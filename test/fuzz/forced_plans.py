"""Makes the vectorizer take a legal plan at random, which its cost model might never pick."""

from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from vdialects.transforms.vectorize.carried.scan import Scan
from vdialects.transforms.vectorize.carried.selection import Selection
from vdialects.transforms.vectorize.cost import cost, timing
from vdialects.transforms.vectorize.search import dispatch, layouts, nests, parts


@contextmanager
def any_plan(seed, *, trusting):
    """If `trusting`, one timing stands for all: quick, but a plan may be `Unsupported`."""
    random, timings, scores, steady_cost = Random(seed), [], {}, layouts.steady_cost

    def time_once(*arguments, **options):
        if not (trusting and timings):
            timings.append(timing.time_part(*arguments, **options))
        return timings[-1]

    def any_score(timed, *_):
        return scores.setdefault(timed.parts, random.random())

    def any_cost(search):
        return steady_cost(search) and random.uniform(0.1, 1)

    with (
        patch.object(parts, "time_part", time_once),
        patch.object(cost.TimedParts, "score", any_score),
        patch.object(layouts, "steady_cost", any_cost),
        patch.object(nests, "typical", lambda *_: random.uniform(0.1, 1)),
        patch.object(dispatch, "geometric_mean", lambda *_: random.uniform(0.6, 0.8)),
        patch.object(Scan, "holds_up", False),
        patch.object(Selection, "holds_up", False),
    ):
        yield
