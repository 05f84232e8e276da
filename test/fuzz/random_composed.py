"""A loop whose features are drawn one by one, with up to two loops inside, and its calls.

`i` counts the outer loop up to `n`, and `k` an inner one, mostly up to `m`.
"""

import re
from dataclasses import replace
from functools import partial, reduce
from random import Random

import numpy as np
from c_tree import (
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    Code,
    arithmetic,
    bitwise,
    cast,
    expression,
    literal,
    select,
    shift,
    statement,
    truth,
)
from composed_arrays import Records, lay_out, pointers_to_copies
from random_kernels import OUTERMOST, Kernel

from vdialects import api
from vdialects.interpreter import Interpreter

_MOST_TRIPS, _MOST_INNER_TRIPS = 300, 140
_EXTREMES = (
    "if ($1 > $0) $0 = $1;",
    "if ($0 >= $1) $0 = $1;",
    "$0 = $1 < $0 ? $1 : $0;",
    "if (!($1 > $0)) {} else $0 = $1;",
    "$0 = $0 > $1 ? $0 : $1;",
)
_RING_STEPS = (
    "if (++r >= period) r = 0;",
    "r = r == period - 1 ? 0 : r + 1;",
    "r = (r + 1) % period;",
    "r++; if (r == period) r -= period;",
    "r = r ? r - 1 : period - 1;",
)
_OUTER_LOOPS = (
    *[("for (; i < n; i++) {", "}")] * 4,
    ("for (; i != n; ++i) {", "}"),
    ("for (size_t left = n; left--; i++) {", "}"),
    ("if (n > 0) do {", "} while (++i < n);"),
    ("if (n) while (1) {", "if (++i == n) break;\n}"),
)


def random_composed(seed):
    return _Composed(seed).kernel()


def _fixed(template, *values):
    """A statement that the shrinker keeps."""
    return replace(statement(template, *values), optional=False)


def _is_read(name, text):
    """Whether a line other than its own assignments has it."""
    lines = (line for line in text.splitlines() if not re.search(rf"\b{name}( \+?= |\+\+)", line))
    return any(re.search(rf"\b{name}\b", line) for line in lines)


class _Composed:
    def __init__(self, seed):
        self.name, self.dice = f"k{seed}", (dice := Random(seed))
        self.type = dice.choice([F32, F32, F32, I32, I32, U32, I16, I16, U8, U8, I8, U16, F64, I64])
        self.work = self.type.promoted
        self.counter = dice.choice(["int", "int", "size_t", "size_t", "ptrdiff_t", "unsigned"])
        self.restrict, self.longest = self.chance(0.65), 290 if self.type.bits == 8 else 150
        self.arrays, self.declarations, self.results = [], [], []
        self.variables, self.cursors, self.names = [], [], 0
        self.exit = None
        """Once there is one: its statement, what it compares with `limit`, and how."""
        self.outer_loop = dice.choice(_OUTER_LOOPS)
        self.source = self.array(records=0.3)

    def chance(self, probability):
        return self.dice.random() < probability

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def array(self, records=0.0, written=False, walks=0.25, fields=None):
        fields = fields or (self.dice.choice([2, 2, 3, 4]) if self.chance(records) else 1)
        type = self.work if self.chance(0.3 if written else 0.1) else self.type
        name = self.fresh("out" if written else "in")
        tag = f"{self.name}_{name}" if fields > 1 and self.chance(0.5) else ""
        array = Records(name, type, fields, tag, self.restrict, written, self.chance(walks))
        self.arrays.append(array)
        return array

    def record(self, array, subscript, highest=None):
        """Its fields. `highest` is the subscript in the last trip of an inner loop."""
        array.reaches.append((highest or subscript, self.exit is not None))
        return [array.element(subscript, number) for number in range(array.fields)]

    def carried(self, prefix, type, first, bounds=None):
        """A variable that lives across the outer loop, and is one of the results."""
        variable = expression(type, self.fresh(prefix), bounds=bounds)
        self.declarations.append(f"{type} {variable} = {first};\n")
        self.results.append(variable)
        return variable

    def define(self, value):
        variable = expression(self.work, self.fresh("v"), bounds=value.bounds)
        self.variables.append(variable)
        return _fixed(f"{self.work} {variable} = $0;", value)

    # Values.

    def leaf(self):
        """The latest variables are the likeliest, so that features feed one another."""
        return self.dice.choice(self.variables[-self.dice.choice([1, 2, 3, 99]) :])

    def value(self):
        dice, first = self.dice, self.leaf()
        if self.chance(0.45):
            return first
        second = self.leaf() if self.chance(0.7) else literal(dice.randint(2, 7), self.work)
        if self.chance(0.2):
            return select(truth("$0 < $1", first, second), first, second)
        if self.chance(0.2) and not self.work.is_float:
            return shift(">>", bitwise("^", first, second), literal(dice.randint(0, 3)))
        return arithmetic(dice.choice("++-*"), first, second)

    def condition(self):
        first, second = self.leaf(), self.leaf()
        if not self.work.is_float and self.chance(0.4):
            return truth("$0 & $1", first, literal(self.dice.choice([1, 3, 4])))
        second = literal(self.dice.randint(1, 5), self.work) if second is first else second
        return truth(f"$0 {self.dice.choice(['<', '>', '>=', '!='])} $1", first, second)

    def sum_type(self, term, trips):
        """A type in which the sum of so many terms is defined, and its bounds."""
        if self.work.is_float:
            return self.work, None
        bounds = tuple(trips * pick(0, *term.bounds) for pick in (min, max))
        return self.work if self.work.holds(bounds) else self.work.unsigned, bounds

    def products(self, left, right):
        if len(left) == len(right) == 2:
            (a, b), (c, d) = left, right
            real = arithmetic("-", arithmetic("*", a, c), arithmetic("*", b, d))
            return [real, arithmetic("+", arithmetic("*", a, d), arithmetic("*", b, c))]
        return [arithmetic("*", each, right[0]) for each in left]

    # Features of the outer loop. Each gives its statements.

    def reduction(self, trips=_MOST_TRIPS):
        kind, term = self.dice.choice(["sum", "sum", "extreme", "count"]), self.value()
        if kind == "count":
            count = self.carried("count", I32, 0)
            spelling = self.dice.choice(["if ($1) $0++;", "$0 += $1 != 0;"])
            return [statement(spelling, str(count), self.condition())]
        if kind == "extreme":
            best = self.carried("best", self.work, 3)
            return [statement(self.dice.choice(_EXTREMES), str(best), cast(self.work, term))]
        total = self.carried("sum", self.sum_type(term, trips)[0], 0)
        addition = statement(f"{total} += $0;", term)
        return [
            statement("if ($0) $1", self.condition(), addition) if self.chance(0.2) else addition
        ]

    def choice(self):
        where, key = self.carried("where", I32, -1), cast(self.work, self.value())
        if self.chance(0.35):
            last = self.carried("last", self.work, 0)
            change = f"if ($0) {{ {where} = i; {last} = $1; }}"
            return [statement(change, self.condition(), key)]
        best, beats = self.carried("best", self.work, 3), self.dice.choice([">", ">", "<", ">="])
        spellings = [f"if ($0 {beats} {best}) {{ {best} = $0; {where} = i; }}"] * 2
        wins = f"$0 {beats} {best}"
        spellings += [f"{{ {where} = {wins} ? (int)i : {where}; {best} = {wins} ? $0 : {best}; }}"]
        return [self.define(key), statement(self.dice.choice(spellings), str(self.variables[-1]))]

    def recurrence(self):
        now, before = self.value(), self.carried("before", self.work, 1)
        return [self.define(arithmetic("-", now, before)), statement(f"{before} = $0;", now)]

    def running_total(self):
        """Lanes cannot keep the order of a sum of floats, so that one counts."""
        term = self.condition() if self.work.is_float else self.value()
        term = truth("$0 != 0", term) if self.work.is_float else term
        type, bounds = (I32, None) if self.work.is_float else self.sum_type(term, _MOST_TRIPS)
        total = self.carried("total", type, 0, bounds)
        return [statement(f"{total} += $0;", term), self.define(cast(self.work, total))]

    def cursor(self, written):
        """The fields of the record at a new cursor, and the statement that moves it on."""
        array, name = self.array(0.3, written, walks=0), self.fresh("at")
        array.reaches.append((f"{name} - 1", False))
        if self.chance(0.4):
            self.declarations.append(f"{array.pointer_type}{name} = {array.name};\n")
            moving = replace(array, name=name)
            taken = f"({name} - {array.name}) / {1 if array.tag else array.fields}"
            subscript, step = "0", moving.advance()
        else:
            self.declarations.append(f"{self.dice.choice(['int', 'size_t'])} {name} = 0;\n")
            moving, taken, subscript, step = array, name, name, f"{name}++;\n"
        self.cursors.append((name, taken))
        self.results.append(expression(I32, taken))
        return [moving.element(subscript, number) for number in range(array.fields)], step

    def stores(self, places):
        return Code(tuple(statement(f"{place} = $0;", self.value()) for place in places))

    def compress(self):
        places, step = self.cursor(written=True)
        return [statement(f"if ($0) {{\n$1{step}}}", self.condition(), self.stores(places))]

    def expand(self):
        (places, step), condition = self.cursor(written=False), self.condition()
        lines = [self.define(expression(self.work, "0")) for _ in places]
        reads = (f"{v} = {place};\n" for v, place in zip(self.variables[-len(places) :], places))
        return [*lines, statement(f"if ($0) {{\n{''.join(reads)}{step}}}", condition)]

    def ring(self):
        (entry,) = self.record(self.array(walks=0), "r", "period - 1")
        self.declarations.append(f"{self.dice.choice(['int', 'unsigned', 'size_t'])} r = phase;\n")
        self.results.append(expression(I32, "r"))
        use = self.define(arithmetic(self.dice.choice("+*"), self.leaf(), entry))
        return self.dice.sample([use, statement(self.dice.choice(_RING_STEPS))], 2)

    def leave(self):
        definition, how = self.define(self.value()), self.dice.choice([">", "=="])
        leaves = statement(f"if ({self.variables[-1]} {how} limit) break;")
        self.exit = leaves, self.variables[-1], how
        return [definition, leaves]

    def second_input(self):
        other = self.record(self.array(fields=self.source.fields), "i")
        return [self.define(each) for each in self.products(self.record(self.source, "i"), other)]

    def output(self):
        return [self.stores(self.record(self.array(0.3, written=True), "i"))]

    # Inner loops.

    def walk(self):
        """The head of an inner loop, the record that it reads, and the last value of `k`."""
        kind = self.dice.choice(["window"] * 4 + ["column"] * 2 + ["warm-up", "triangle", "row"])
        start = f"for ({self.counter} k = 0; "
        head = start + self.dice.choice(["k < m; k++)", "k < m; k++)", "k != m; ++k)"])
        if kind == "window":
            return head, self.record(self.source, "i + k", "i + m - 1"), "m - 1"
        if kind == "warm-up":
            earlier = self.record(self.array(walks=0), "i - k", "i")
            return start + "k < m && k <= i; k++)", earlier, "min(m - 1, i)"
        if kind == "triangle":
            self.longest = 45
            return start + "k <= i; k++)", self.record(self.array(walks=0), "k", "i"), "i"
        subscript = "k * pitch + i" if kind == "column" else "i * m + k"
        array = self.array(0.2, walks=0)
        return head, self.record(array, subscript, subscript.replace("k", "(m - 1)")), "m - 1"

    def inner_loop(self):
        outside = list(self.variables)
        guard = self.dice.choice([None] * 6 + ["m > 1", self.condition()])
        head, body, locals = self.escape() if self.chance(0.18) else self.accumulation()
        if self.chance(0.2):
            body += self.reduction(_MOST_TRIPS * _MOST_INNER_TRIPS)
        if self.chance(0.15) and "k < m" in head:
            grid = self.array(written=True, walks=0)
            body += [self.stores(self.record(grid, "k * pitch + i", "(m - 1) * pitch + i"))]
        loop = statement(f"{head} {{\n$0}}", Code(tuple(body)))
        self.variables = outside + [cast(self.work, variable) for variable, _ in locals]
        return [
            *(_fixed(f"{variable.type} {variable} = $0;", first) for variable, first in locals),
            statement("if ($0)\n$1", guard, loop) if guard else loop,
        ]

    def accumulation(self):
        head, terms, last = self.walk()
        if self.chance(0.7):
            taps = self.array(walks=0, fields=2 if len(terms) == 2 and self.chance(0.6) else 1)
            terms = self.products(terms, self.record(taps, "k", last))
        body, locals, takes_extreme = [], [], self.chance(0.2)
        for term in terms:
            body.append(self.define(term))
            term, name = self.variables[-1], self.fresh("s")
            type, bounds = (self.work, None) if takes_extreme else self.sum_type(term, _MOST_TRIPS)
            update = self.dice.choice(_EXTREMES[:4]) if takes_extreme else "$0 += $1;"
            body.append(statement(update, name, term))
            locals.append((expression(type, name, bounds=bounds), "0"))
        if self.chance(0.08):
            body.append(statement("if ($0) break;", self.condition()))
        return head, body, locals

    def escape(self):
        """Each lane leaves in its own time."""
        point, time = (expression(type, self.fresh("s")) for type in (self.work, I32))
        first, offset = self.leaf(), self.leaf()
        step = arithmetic("+", arithmetic("*", point, literal(2, self.work)), offset)
        goes_on = f"{point} < 60" if self.work.is_float else f"({point} & 7) != 5"
        body = [statement(f"{point} = $0;", step), statement(f"{time}++;")]
        head = f"for ({self.counter} k = 0; k < m && {goes_on}; k++)"
        if self.chance(0.5):
            head, body = (
                head.replace(f" && {goes_on}", ""),
                [*body, statement(f"if (!({goes_on})) break;")],
            )
        self.variables.append(point)
        return head, body, [(point, first), (time, "0")]

    # The whole.

    def outer_body(self):
        dice = self.dice
        feeding = {self.recurrence: 0.2, self.running_total: 0.12, self.expand: 0.1}
        feeding |= {self.ring: 0.15, self.second_input: 0.15, self.leave: 0.22}
        ending = {self.reduction: 0.45, self.choice: 0.25, self.compress: 0.17, self.output: 0.55}
        first, last = ([f for f, p in odds.items() if self.chance(p)] for odds in (feeding, ending))
        first += [self.inner_loop] * dice.choice([0, 0, 0, 1, 1, 1, 1, 1, 1, 2])
        features = dice.sample(first, len(first)) + dice.sample(last, len(last))
        if self.leave in first and self.chance(0.3):
            features.sort(key=lambda feature: feature == self.leave)
        features += [self.output] * (not last)
        body = [self.define(field) for field in self.record(self.source, "i")]
        body += [line for feature in features for line in feature()]
        return (
            body
            + self.use_of_the_rest(body)
            + [array.advance() for array in self.arrays if array.walks]
        )

    def use_of_the_rest(self, body):
        """Stores what nothing has read, so that no feature is dead code."""
        text = "".join(map(str, body))
        named = ((value, re.search(r"[sv]\d+", str(value))[0]) for value in self.variables)
        unused = [value for value, name in named if not _is_read(name, text)]
        if not unused:
            return []
        if self.chance(0.5):
            self.variables = [reduce(partial(arithmetic, "+"), unused)]
            return self.reduction()
        places = self.record(self.array(written=True, fields=min(len(unused), 4)), "i")
        shares = (unused[start :: len(places)] for start in range(len(places)))
        sums = (reduce(partial(arithmetic, "+"), share) for share in shares)
        return [statement(f"{place} = $0;", total) for place, total in zip(places, sums)]

    def kernel(self):
        body = self.outer_body()
        kernel = self.with_body(body)
        trace = self.tracer(body) if self.exit else None
        lengths = [
            (0, 1),
            (2, 15),
            (16, min(70, self.longest)),
            (self.longest * 7 // 8, self.longest),
        ]
        calls = (self.arguments(self.dice.randint(*ends), trace) for ends in lengths)
        return replace(kernel, arguments=tuple(calls))

    def with_body(self, body):
        head, foot = self.outer_loop
        loop = _fixed(f"{head} {OUTERMOST}\n$0{foot}", Code(tuple(body)))
        reports = (
            statement(f"{'floats' if value.type.is_float else 'integers'}[{number}] = {value};")
            for number, value in enumerate(self.results)
        )
        parameters = {array.name: array.declaration for array in self.arrays}
        parameters |= {name: f"{self.counter} {name}" for name in ("n", "m", "pitch")}
        parameters |= {name: f"int {name}" for name in ("period", "phase")}
        parameters |= {"limit": f"{self.work} limit"}
        parameters |= {"integers": f"{U64} *restrict integers", "floats": f"{F64} *restrict floats"}
        parameters |= {"seen": f"{self.work} *seen", "taken": "int *taken"}
        preamble = tuple((array.name, array.definition) for array in self.arrays)
        ending = [statement(f"integers[{len(self.results)}] = i;")] if self.exit else []
        code = Code((f"{self.counter} i = 0;\n", *self.declarations, loop, *reports, *ending))
        return Kernel(self.name, preamble, parameters, code, (), False, has_no_denormals=True)

    def tracer(self, body):
        """Runs the loop without its exit. Gives what that would test, and where the cursors are."""
        leaves, value, _ = self.exit
        notes = [f"seen[i] = {value};\n"]
        notes += [f"taken[2 * i + {k}] = {taken};\n" for k, (_, taken) in enumerate(self.cursors)]
        kernel = self.with_body(["".join(notes) if line is leaves else line for line in body])
        options = api.Options("sve", stop_after="import")
        interpreter = Interpreter(api.compile_source(kernel.source, kernel.file, options).module)

        def trace(arguments):
            seen = np.zeros(arguments["n"], self.work.dtype)
            taken = np.zeros((arguments["n"], 2), np.int32)
            (call,) = replace(kernel, arguments=(arguments | {"seen": seen, "taken": taken},)).calls
            interpreter.call(call.function, *call.arguments)
            return seen, taken

        return trace

    def arguments(self, n, trace):
        dice = self.dice
        random = np.random.default_rng(dice.getrandbits(32))
        m = dice.choice([0, 1, 2, 3, 5, 9, 19] if n < 70 else [1, 2, 3, 4])
        m = dice.choice([m, m, 37, _MOST_INNER_TRIPS]) if 1 < n < 7 else m
        period = dice.choice([1, 3, 16, 37, 100])
        numbers = {"n": n, "m": m, "pitch": n + dice.choice([0, 0, 3]), "period": period}
        numbers |= {"phase": dice.randrange(period)}
        names = numbers | {name: n for name, _ in self.cursors}
        lengths = {array: array.length(names, n - 1, n - 1) for array in self.arrays}
        places = lay_out(random, lengths)

        def results():
            count = len(self.results) + 1
            return {"integers": np.zeros(count, np.uint64), "floats": np.zeros(count, np.float64)}

        numbers["limit"] = 0
        if trace and n:
            seen, taken = trace(numbers | results() | pointers_to_copies(places, lengths))
            earlier = seen[: dice.randint(n // 2, n) or 1]
            is_above = self.exit[2] == ">"
            distinct = list(dict.fromkeys(earlier))
            numbers["limit"] = limit = np.fmax.reduce(earlier) if is_above else distinct[-1]
            for last in np.flatnonzero(seen > limit if is_above else seen == limit)[:1].tolist():
                names |= {name: int(at) for (name, _), at in zip(self.cursors, taken[last])}
                lengths = {array: array.length(names, last, last - 1) for array in self.arrays}
        return numbers | results() | pointers_to_copies(places, lengths)
