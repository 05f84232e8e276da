"""Random signatures with structs, unions and complex numbers, and C that calls them both ways.

    python test/calls/signatures.py FIRST_SEED COUNT TARGET...

One text is compiled twice, with `OURS` and without. Each side calls the functions of the other,
which check every number that they get, and give back a result that is checked in turn.
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

INTEGERS = ("char", "short", "int", "long", "long long", "_Bool", "void *")
FLOATS = ("float", "double", "_Float16")
PROMOTED = ("int", "long long", "double", "void *")
PRELUDE = """
#ifdef OURS
#define HERE(name) ours_##name
#define THERE(name) peer_##name
#else
#define HERE(name) peer_##name
#define THERE(name) ours_##name
#endif
#define EXPECT(condition) if (!(condition)) failed = __LINE__
#define BITS(half) ((union { _Float16 number; short bits; }){half}).bits
extern int failed;
"""


class Type(NamedTuple):
    name: str
    leaves: list[tuple[str, str]]
    """The path to each number in it, with `@` for the whole, and the number's type."""


def scalar(name):
    if name.endswith("_Complex"):
        return Type(name, [(f"{part} @", name.split()[0]) for part in ("__real__", "__imag__")])
    return Type(name, [("@", name)])


class Generator:
    def __init__(self, seed):
        self.random, self.typedefs, self.number = random.Random(seed), [], 0

    def chance(self, probability):
        return self.random.random() < probability

    def record(self, depth=0, palette=None):
        """Most are made of few types, or hardly any would take float registers."""
        pick = self.random.choice
        real = pick(("float", "double"))
        palette = palette or pick(
            ([real], [real, f"{real} _Complex"], [pick(FLOATS)], FLOATS, INTEGERS, ["char"])
            + ([real, pick(INTEGERS)],) * 2
        )
        is_union, members, leaves = self.chance(0.12), [], []
        for k in range(pick((0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 5))):
            if self.chance(0.06):
                members.append(pick((f"int m{k} : 5;", f"long long m{k} : 35;")))
                own = [(f"@.m{k}", "_Bool")]
            else:
                nests = depth < 2 and self.chance(0.2)
                type = self.record(depth + 1, palette) if nests else scalar(pick(palette))
                length = pick((0, 1, 2, 2, 3, 4, 9, 70)) if self.chance(0.2) else None
                length = 2 if depth and length == 70 else length
                aligned = self.attribute(0.04, f"aligned({pick((8, 16))})")
                members.append(f"{type.name} m{k}{'' if length is None else [length]}{aligned};")
                ends = [""] if length is None else [[at] for at in {0, length - 1} if length]
                own = [(a.replace("@", f"@.m{k}{end}"), b) for end in ends for a, b in type.leaves]
            leaves = own if is_union and own else leaves if is_union else leaves + own
        marks = self.attribute(0.1, "packed") + self.attribute(0.1, f"aligned({pick((8, 16, 32))})")
        name, keyword = f"t{len(self.typedefs)}", "union" if is_union else "struct"
        self.typedefs.append(f"typedef {keyword}{marks} {{ {' '.join(members)} }} {name};")
        return Type(name, leaves)

    def attribute(self, probability, text):
        return f" __attribute__(({text}))" if self.chance(probability) else ""

    def type(self, scalars):
        if self.chance(0.12):
            return scalar(self.random.choice(("float _Complex", "double _Complex")))
        return self.record() if self.chance(0.6) else scalar(self.random.choice(scalars))

    def value(self, type, name):
        """Statements that set a variable, and the condition that it is set so."""
        pairs = []
        for path, leaf in type.leaves:
            self.number = self.number % 100 + 1
            wide = {"long long": 0x101010101, "_Bool": 0}.get(leaf, 1)
            pairs.append((path.replace("@", name), f"({leaf}){self.number * wide or 1}"))
        sets = "".join(f" {place} = {value};" for place, value in pairs)
        form = {True: "BITS({}) == BITS({})", False: "{} == {}"}
        test = " && ".join(form["_Float16" in pair[1]].format(*pair) for pair in pairs) or "1"
        return f"{type.name} {name};{sets}", f"EXPECT({test});"

    def function(self, name):
        """Its definition, and a block that calls its twin."""
        pick, plain = self.random.choice, (*INTEGERS, "float", "double")
        fillers = [scalar(pick(("long", "double", "float")))] * pick((0, 0, 1, 3, 5, 6, 7))
        named = [*fillers, *(self.type(plain) for _ in range(self.random.randint(1, 4)))]
        rest = [self.type(PROMOTED) for _ in range(pick((0, 0, 0, 2, 5, 8)))]
        named += [scalar("int")] * bool(rest)
        result = self.type(plain)
        made, checks = zip(*(self.value(it, f"a{k}") for k, it in enumerate([*named, *rest])))
        made_result, check_result = self.value(result, "r")
        listed = ", ".join(
            [*(f"{it.name} a{k}" for k, it in enumerate(named)), *["..."][: len(rest)]]
        )
        taken = [
            f"{it.name} a{k} = __builtin_va_arg(list, {it.name});"
            for k, it in enumerate(rest, len(named))
        ]
        start = [f"__builtin_va_list list; __builtin_va_start(list, a{len(named) - 1});"]
        definition = [
            f"{result.name} THERE({name})({listed});",
            f"{result.name} HERE({name})({listed}) {{",
            *(start + taken if rest else []),
            *checks,
            f"{made_result} return r; }}",
        ]
        arguments = ", ".join(f"a{k}" for k in range(len(made)))
        call = [*made, f"{result.name} r = THERE({name})({arguments});", check_result]
        return "\n".join([*definition, f"void HERE(call_{name})(void) {{", *call, "}"])


def program(seed, count):
    """Our text and the peer's. A failure is the number of a line in either."""
    generator = Generator(seed)
    functions = [generator.function(f"f{k}") for k in range(count)]
    shared = "\n".join([PRELUDE, *generator.typedefs, *functions, ""])
    calls = "".join(
        f"void {side}_call_f{k}(void); {side}_call_f{k}(); if (failed) return failed + {mark};\n"
        for k in range(count)
        for side, mark in (("ours", 0), ("peer", 100_000))
    )
    return f"#define OURS{shared}", f"{shared}int failed;\nint test(void) {{\n{calls}return 0; }}"


def problem_with(seed, count, target, folder):
    from programs import failure_of

    ours, peer = program(seed, count)
    caller, line = divmod(failure_of(ours, peer, target, folder, vectorize="never"), 100_000)
    if not line:
        return None
    text = ours.splitlines()[line - 1]
    return f"seed {seed}, {target}, {('we', 'they')[caller]} call: line {line}: {text}"


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    first, count = map(int, sys.argv[1:3])
    for seed, target in ((s, t) for s in range(first, first + count) for t in sys.argv[3:]):
        with TemporaryDirectory() as folder:
            print(problem_with(seed, 20, target, Path(folder)) or f"seed {seed}, {target}: right")
