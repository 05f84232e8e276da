"""Makes the vectorizer take a legal plan at random, which its cost model might never pick."""

from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from vdialects.transforms.vectorize import costs, search, timed_parts
from vdialects.transforms.vectorize.nests import costs as nest_costs
from vdialects.transforms.vectorize.nests import dispatch
from vdialects.transforms.vectorize.slp import layouts


@contextmanager
def any_plan(seed, *, trusting):
    """If `trusting`, one timing stands for all: quick, but a plan may be `Unsupported`."""
    random, timings = Random(seed), []

    def time_once(*arguments, **options):
        if not (trusting and timings):
            timings.append(costs.time_part(*arguments, **options))
        return timings[-1]

    def any_cost(*arguments):
        return search.steady_cost(*arguments) and random.uniform(0.1, 1)

    with (
        patch.object(timed_parts, "time_part", time_once),
        patch.object(costs.TimedPlan, "score", lambda *_: random.random()),
        patch.object(layouts, "steady_cost", any_cost),
        patch.object(nest_costs, "typical", lambda *_: random.uniform(0.1, 1)),
        patch.object(dispatch, "geometric_mean", lambda _: random.uniform(0.6, 0.8)),
    ):
        yield
