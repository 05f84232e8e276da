"""The comparison with clang still runs."""

import re
import sys
from pathlib import Path

from commands import run
from harness import platform_of

BENCH = Path(__file__).parents[1] / "bench"


def test_a_search_is_modelled_as_faster_than_clangs_scalar_loop():
    platform_of("sve")
    output = run(sys.executable, BENCH / "compare.py", "string_length", "-t", "sve")
    long, size = re.search(r"sve, modelled: long (\S+), short \S+, size (\S+),", output).groups()
    assert float(long) < 0.5 < float(size)


def test_a_plain_loop_takes_the_cycles_that_were_predicted():
    platform_of("mve")
    output = run(sys.executable, BENCH / "predictions.py", "add_i32", "-t", "mve")
    assert output == "mve: 1 of 1 loops within 20%\n"
