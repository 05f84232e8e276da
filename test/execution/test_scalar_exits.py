"""Scalar loops with several exits, each of which is taken, and some at the first iteration."""

import numpy as np
import pytest
from harness import Call, check_execution

BODIES = [
    "for (int i = 0; i < n; i++) if (a[i] == k) return i; return -1;",
    "int i = 0, s = 5; for (; i != n; i++) { if (a[i] == k) break; s += a[i]; } return s * 99 + i;",
    "while (n > 0 && a[n - 1] != k) n--; return n;",
    "int i = 2; for (; i < n; i++) { a[i]++; if (a[i] == k) return -i; if (a[i] > 8) break; }"
    " return i;",
    "int *p = a, last = 0; for (; p != a + n; last = *p++) if (*p == k) break;"
    " return 9 * (p - a) + last;",
    "for (int i = 0; i < n; i++) for (int j = 0; j < k; j++) if (a[i] == a[11 - j]) return i + j;"
    " return n;",
    "unsigned char i = 250; for (; i != n; i++) if (a[i % 12] == k + 3) break; return i;",
    "int i = 0; while (a[i] != k && a[i] != 9) i++; return i;",
    "unsigned x = 84 * n, y = 30 * k; while (y) { unsigned r = x % y; x = y, y = r; } return x;",
]


@pytest.mark.scalar
def test_runs_as_written(target):
    source = "".join(f"int f{at}(int n, int k, int *a) {{ {b} }}\n" for at, b in enumerate(BODIES))
    numbers = [3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 8, 9]
    calls = [
        Call(f"f{at}", n, k, np.array(numbers, np.int32))
        for at in range(len(BODIES))
        for n in (0, 1, 7, 12)
        for k in (0, 3, 6, 7)
    ]
    check_execution(source, target, calls, file="exits.c", vectorize="never")
