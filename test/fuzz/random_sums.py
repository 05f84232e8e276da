"""Sums of narrow products and other loops that extensions have instructions for."""

from random import Random

import numpy as np
from c_tree import Code, statement
from random_kernels import Kernel

from vdialects.interpreter.arguments import BF16_BITS

_NARROW = ("int8_t", "uint8_t", "int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t")
_FACTORS = ("{}", "{}", "{}", "({} & 127)", "({} >> 1)", "(({} & 15) - 8)")
_SHAPES = ((0, 1, 1), (1, 3, 4), (17, 4, 5), (64, 5, 4), (83, 9, 6))
"""The depth, the rows and the columns."""


def _data(random, type, count):
    """Half of the integers are limits. The floats are small and whole, so no sum rounds."""
    if type == "__bf16":
        floats = random.integers(1, 9, count) * random.choice([-1, 1], count)
        return (floats.astype("f4").view("u4") >> 16).astype("u2").view(BF16_BITS)
    limits = np.iinfo(type.removesuffix("_t"))
    plain = random.integers(limits.min, limits.max, count, limits.dtype)
    ends = random.choice(np.array([limits.min, limits.max], limits.dtype), count)
    return np.where(random.random(count) < 0.5, ends, plain)


def _term(dice, total, a, b):
    if total == "float":
        return f"(float){a} * {b}"
    a, b = (dice.choice(_FACTORS).format(each) for each in dice.sample([a, b], 2))
    distance = f"({a} > {b} ? ({total}){a} - {b} : ({total}){b} - {a})"
    return dice.choice([f"({total}){a} * {b}"] * 4 + [f"({total}){a} * {a}", a, distance])


def _sums(dice, total):
    yield statement(f"{total} first = 1, second = 2;")
    yield "for (int i = 0; i < n; i++) {\n"
    for name in dice.choices(["first", "second"], k=dice.choice([1, 1, 2, 3])):
        condition = dice.choice(["", "", "", "if (a[i] > 3) "])
        yield statement(f"{condition}{name} += {_term(dice, total, 'a[i]', 'b[i]')};")
    yield "}\nout[0] = first; out[1] = second;\n"


def _matrix(dice, total):
    term = _term(dice, total, "a[r * n + i]", "b[c * n + i]")
    yield "for (long r = 0; r < rows; r++) for (long c = 0; c < columns; c++) {\n"
    yield f"{total} sum = 1;\nfor (long i = 0; i < n; i++) sum += {term};\n"
    yield "out[r * columns + c] = sum;\n}\n"


def _lanes(dice, total):
    """Widens and narrows again, or moves bits and bytes."""
    count = dice.randrange(1, 16)
    x, y = (f"(uint32_t){name}[i]" for name in "ab")
    values = [f"({x} * {y} + {dice.choice([0, 1 << count - 1])}) >> {count}", f"({x} - {y}) >> 8"]
    values += [f"{x} << {count} | {dice.choice([x, y])} >> {32 - count}", f"{x} & ~{y}"]
    values += ["a[n - 1 - i]", "a[3 * i + 1] ^ a[3 * i]", f"__builtin_popcount({x})"]
    place = dice.choice(["out[i]", "out[i]", "if (b[i] > 0) out[k++]"])
    yield "long k = 0;\n"
    yield statement(f"for (long i = 0; i < n; i++) {place} = {dice.choice(values)};")


def random_sum(seed):
    dice, random = Random(seed), np.random.default_rng(seed)
    write = (_sums, _matrix, _sums, _lanes)[seed % 4]
    first = dice.choice(_NARROW[:4] if write is _matrix else _NARROW)
    second = dice.choice([it for it in _NARROW if it[-4:] == first[-4:]])
    total = first if write is _lanes else dice.choice(["uint32_t", "uint32_t", "uint64_t"])
    if write is not _lanes and dice.random() < 0.25:
        first, second, total = "__bf16", "__bf16", "float"
    parameters = {"a": f"const {first} *a", "b": f"const {second} *b"}
    parameters |= {name: f"long {name}" for name in ("n", "rows", "columns")}
    parameters["out"] = f"{total} *restrict out"

    def arguments(n, rows, columns):
        out = np.zeros(max(n, rows * columns, 2), total.removesuffix("_t").replace("float", "f4"))
        a, b = _data(random, first, n * max(rows, 3)), _data(random, second, n * columns)
        return {"a": a, "b": b, "out": out, "n": n, "rows": rows, "columns": columns}

    calls, body = tuple(arguments(*each) for each in _SHAPES), Code(tuple(write(dice, total)))
    is_float = total == "float"
    return Kernel(
        f"k{seed}", (), parameters, body, calls, is_float, is_coarse=is_float and seed % 3
    )
