"""Adjacent stores of constants keep their bits when they become one."""

import numpy as np
import pytest
from harness import Call, check_execution

SOURCE = """
struct pair { float x, y; double wide; };
struct halves { _Float16 a, b, c, d; double wide; };
struct mixed { float x; short s; char c, d; double wide; };
void pair(struct pair *p) { p->wide = 1; p->x = 1.5f; p->y = 0; }
void halves(struct halves *p) { p->wide = 1; p->a = 1; p->b = -2; p->c = 0.25; p->d = -0.0; }
void mixed(struct mixed *p) { p->wide = 1; p->x = -3; p->s = -2; p->c = 7; p->d = -1; }
"""


@pytest.mark.scalar
def test_floats_and_negative_numbers(target):
    calls = [Call(name, np.zeros(2)) for name in ("pair", "halves", "mixed")]
    check_execution(SOURCE, target, calls, file="f.c", vectorize="never")
