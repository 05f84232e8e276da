"""Random loop headers. Each knows the values of its counter, so that arrays fit exactly."""

from collections.abc import Callable
from dataclasses import dataclass

from c_tree import I8, I16, I32, I64, U8, U16, U32, U64, CType

LONGEST = 300
"""The highest `n`."""
_SIZE, _DIFFERENCE = CType("size_t", U64.dtype), CType("ptrdiff_t", I64.dtype)
_COUNTERS = (
    (I32, 10), (U32, 3), (_SIZE, 4), (_DIFFERENCE, 2), (I64, 1), (U64, 1), (U16, 1), (I16, 1),
    (U8, 0.7), (I8, 0.3),
)  # fmt: skip


@dataclass(frozen=True)
class Loop:
    counter: str
    type: CType
    template: str
    """`$0` is the body."""
    values: Callable
    """From the scalar arguments to the counter's `range` in the body."""
    within_n: bool = True
    """The counter is never above `n`."""


def counter_type(dice, may_wrap):
    return dice.weighted(_COUNTERS) if may_wrap else dice.choice([I32, I32, _SIZE, _DIFFERENCE])


def random_loop(dice, type, i):
    """Its bounds are the arguments `n` and `first`, and its step may be the argument `step`."""
    stride = dice.weighted(((1, 12), (2, 2), (3, 1), (4, 1), (7, 0.3), ("step", 1)))
    origin = dice.weighted(((0, 10), (1, 2), (dice.randint(2, 9), 1), ("first", 2)))
    count = dice.choice([1, 2, 3, 4, 5, 8, 15, 16, 17, 32, 33, 64, 100])
    up, down = (f"{i}++", f"{i}--") if stride == 1 else (f"{i} += {stride}", f"{i} -= {stride}")

    def loop(template, values, within_n=True):
        def with_numbers(arguments):
            start, step = (arguments.get(each, each) for each in (origin, stride))
            return values(arguments["n"], start, step)

        return Loop(i, type, template, with_numbers, within_n)

    def header(start, test, advance):
        return f"for ({type} {i} = {start}; {test}; {advance}) $0"

    # fmt: off
    forms = [
        (loop(header(origin, f"{i} < n", up), lambda n, a, s: range(a, n, s)), 14),
        (loop(header(origin, f"{i} <= n", up), lambda n, a, s: range(a, n + 1, s)), 2),
        (loop(header(origin, f"{i} + 3 < n", up), lambda n, a, s: range(a, n - 3, s)), 1),
        (loop("if (n > 0) " + header(0, f"{i} != n", f"++{i}"), lambda n, a, s: range(n)), 1),
        (loop(header("n", f"{i} > {origin}", f"--{i}"), lambda n, a, s: range(n, a, -1)), 1),
        (loop(header("n", f"{i}-- > 0", ""), lambda n, a, s: range(n - 1, -1, -1)), 1),
        (loop(header("n", f"{i} >= {stride}", down), lambda n, a, s: range(n, s - 1, -s)), 1),
        (loop(header(0, f"{i} < {count}", up), lambda n, a, s: range(0, count, s), False), 2),
        (loop(f"{{ {type} {i} = {origin}; do $0 while (({i} += {stride}) < n); }}",
              lambda n, a, s: range(a, max(n, a + 1), s), False), 1.5),
        (loop(f"if (n > 0) {{ {type} {i} = n; while ({i}--) $0 }}",
              lambda n, a, s: range(n - 1, -1, -1)), 1),
        (loop(f"if (n > 0) {{ {type} {i} = n; do $0 while (--{i}); }}",
              lambda n, a, s: range(n, 0, -1)), 1),
        (loop(f"for ({type} {i} = 0, left = n; left > 0; left--, {up}) $0",
              lambda n, a, s: range(0, n * s, s), False), 1 * (type.bits > 8)),
        (loop(header("n - 1", f"{i} >= {origin}", down),
              lambda n, a, s: range(n - 1, a - 1, -s)), 2 * type.is_signed),
    ]
    # fmt: on
    return dice.weighted(forms)


def pointer_loop(dice, type, i, array):
    """A pointer `p` into `array` decides when it ends."""
    p, last = f"{array.element} *p = {array.name}", f"{array.name} + n"
    header, values = dice.choice(
        [
            (f"{p}, *end = {last}; p != end; p++, {i}++", range),
            (f"{p}; p < {last}; p++, {i}++", range),
            (f"{p}; p < {last}; p += 3, {i} += 3", lambda n: range(0, n, 3)),
            (f"{p}; p <= {last}; p++, {i} = p - {array.name}", lambda n: range(n + 1)),
            (f"{p} + n; p > {array.name}; p--, {i}++", range),
        ]
    )
    array.written = True
    array.reaches.append(lambda arguments: [arguments["n"] + 2])
    template = f"if (n > 0) {{ {type} {i} = 0; for ({header}) $0 }}"
    return Loop(i, type, template, lambda arguments: values(arguments["n"]))


def short_loop(dice, i):
    """For a nest. It counts up to the argument `rows`, or to a small constant."""
    end = dice.choice(["rows", "rows", 2, 3, 4])
    template = f"for (int32_t {i} = 0; {i} < {end}; {i}++) $0"
    return Loop(i, I32, template, lambda arguments: range(arguments.get(end, end)))
