"""What the statements of a kernel can name: its arrays, variables and counters."""

from dataclasses import replace
from random import Random

from c_tree import FLOATS, I32, I64, INTEGERS, U8, cast, expression, statement
from random_loops import LONGEST, counter_type
from random_memory import SMALL, Array, Scalar

_TYPES = (*zip(INTEGERS, (2, 4, 4, 2, 6, 3, 1.5, 1.5)), *zip(FLOATS, (6, 2)))


class Dice(Random):
    def chance(self, probability):
        return self.random() < probability

    def weighted(self, pairs):
        return self.choices(*zip(*pairs))[0]


class Scope:
    """Also holds the kernel's policy: leanings that hold throughout, so that patterns form."""

    def __init__(self, seed, leaves=False):
        self.dice = dice = Dice(seed)
        self.name = f"k{seed}"
        self.types = [dice.weighted(_TYPES) for _ in range(dice.choice([1, 1, 2, 2, 3]))]
        self.exact_floats = any(type.is_float for type in self.types) and dice.chance(0.3)
        """Floats are small whole numbers, so that fast math must not change a result."""
        self.wild = dice.chance(0.35)
        """The others avoid most of what keeps a loop scalar."""
        self.irregular = dice.choice([0, 0, 0.15, 0.5])
        mixes = self.wild or not self.irregular
        self.restricts = dice.choice([0, 0.5, 1, 1] if mixes else [1])
        self.reuses = dice.choice([0, 0.2, 0.6] if mixes else [0])
        self.counter_type = counter_type(dice, may_wrap=self.wild)
        self.leaves = leaves or seed % 5 == 0
        """Each long loop has an exit."""

        self.arrays, self.scalars = [], []
        self.helpers, self.declarations, self.results = [], [], []
        self.readable = []
        """Variables that any expression may use."""
        self.loop = self.row = None
        """The long loop and the short one that the next statement is in."""
        self.advances = []
        """Statements for the top of the long loop's body."""
        self._names = 0

    def fresh(self, prefix):
        self._names += 1
        return f"{prefix}{self._names}"

    def some_type(self):
        return self.dice.choice(self.types)

    def variable(self, type, start, prefix="v", result=True):
        """Lives through the whole kernel."""
        name = self.fresh(prefix)
        text = f"{type} {name};" if start is None else f"{type} {name} = $0;"
        self.declarations.append(statement(text, start))
        value = expression(type, name)
        self.results += [value] * result
        return value

    def leaf(self, type):
        dice = self.dice
        alike = [value for value in self.readable if value.type.is_float == type.is_float]
        if alike and not (type.is_float and self.exact_floats) and dice.chance(0.35):
            return dice.choice(alike)
        if self.loop and not (type.is_float and self.exact_floats) and dice.chance(0.07):
            bounds = (0, LONGEST * 8)
            counter = expression(I32, f"(int32_t){self.loop.counter}", bounds=bounds)
            return cast(type, counter) if type.is_float or dice.chance(0.5) else counter
        return self.parameter(type) if dice.chance(0.14) else self.element(type)

    def _is_tame(self, type):
        return self.exact_floats if type.is_float else type.bits >= 32 and self.dice.chance(0.3)

    def parameter(self, type):
        alike = [scalar for scalar in self.scalars if scalar.type == type]
        if not alike or self.dice.chance(0.5):
            alike = [Scalar(self.fresh("x"), type, self._is_tame(type))]
            self.scalars += alike
        scalar = self.dice.choice(alike)
        return expression(type, scalar.name, bounds=_bounds(type, scalar.tame))

    def array(self, type, writes=False):
        dice = self.dice
        alike = [a for a in self.arrays if type in a.fields.values() and not (writes and a.tame)]
        if self.exact_floats and type.is_float and not writes:
            alike = [array for array in alike if array.tame]
        if not alike or not dice.chance(self.reuses + len(self.arrays) / (14 if self.wild else 30)):
            tame, fields = not writes and self._is_tame(type), {"": type}
            if dice.chance(self.irregular / 3):
                members = [type] + [self.some_type() for _ in range(dice.randint(1, 3))]
                fields = dict(zip("wxyz", dice.sample(members, len(members))))
            alike = [
                Array(
                    self.fresh(self.name + "_" if len(fields) > 1 else "a"),
                    fields,
                    dice.chance(self.restricts),
                    tame,
                )
            ]
            self.arrays += alike
        array = dice.choice(alike)
        array.written |= writes
        return array

    def element(self, type, writes=False, array=None, index=None):
        array = array or self.array(type, writes)
        member = self.dice.choice([name for name, own in array.fields.items() if own == type])
        if index is None and self.loop and not self.row and self.dice.chance(0.06):
            place = self._walked(array)
        else:
            index, reach = index or self.index()
            array.reaches.append(reach)
            place = f"{self._base(array, reach, writes)}[{index}]"
        text = f"{place}.{member}" if member else place
        return expression(type, text, bounds=_bounds(type, array.tame))

    def _base(self, array, reach, writes):
        """The array, or now and then a choice between it and another."""
        if not (self.loop and "" in array.fields and self.dice.chance(0.03)):
            return array.name
        other = replace(array, name=self.fresh("a"), written=writes, reaches=[reach])
        self.arrays.append(other)
        return f"({self.loop.counter} & {self.dice.choice([1, 6])} ? {array.name} : {other.name})"

    def _walked(self, array):
        """An element at a pointer of its own that moves in each iteration."""
        loop, step, name = self.loop, self.dice.choice([1, 1, 1, 2, 3, -1]), self.fresh("p")
        array.reaches.append(lambda arguments: [0, step * len(loop.values(arguments))])
        array.written = True
        self.declarations.append(statement(f"{array.element} *{name} = {array.name};"))
        self.advances.append(f"{name} += {step};\n")
        return f"{name}[{-step * self.dice.randrange(2)}]"

    def affine_index(self, scale=1, offset=0):
        """Its text, and a function from the scalar arguments to its extremes."""
        loop, row = self.loop, self.row if self.dice.chance(0.7) else None
        pitch = self.dice.choice([1, 1, 5, "pitch", "pitch"])
        terms = [(loop, scale)] * bool(loop) + [(row, pitch)] * bool(row)
        texts = [own.counter if by == 1 else f"{own.counter} * {by}" for own, by in terms]
        is_unsigned = loop and not loop.type.promoted.is_signed
        if is_unsigned and (offset in ("skew",) or offset < 0 or scale in ("skew", -1, -2)):
            texts[0] = f"(ptrdiff_t){texts[0]}"

        def reach(arguments):
            ends = [arguments.get(offset, offset)]
            for own, by in terms:
                values = own.values(arguments)
                extremes = [values[0], values[-1]] if values else []
                ends = [end + arguments.get(by, by) * each for end in ends for each in extremes]
            return ends

        return " + ".join([*texts, *[str(offset)] * (offset != 0 or not texts)]), reach

    def index(self):
        dice, loop = self.dice, self.loop
        offset = dice.weighted(
            ((0, 12), (dice.randint(-2, 4), 3), (dice.randint(-40, 40), 1), ("skew", 0.5))
        )
        if not loop or not dice.chance(self.irregular):
            return self.affine_index(1, offset)
        form = dice.choice(
            ["scaled"] * 4
            + ["reversed", "fixed", "table", "table", "folded", "second", "ring"]
            + ["reset", "trailing"]
        )
        if form == "scaled":
            return self.affine_index(dice.choice([2, 2, 3, 4, 5, -1, -2, "step", "skew"]), offset)
        if form == "reversed" and loop.within_n:
            return f"n - {loop.counter}", lambda a: [a["n"] - i for i in loop.values(a)]
        if form == "table":
            key, mask = self.element(dice.choice([U8, I32, *INTEGERS])), dice.choice([3, 63, 255])
            if key.type.bits == 8:
                return str(key), lambda _: key.type.limits
            return f"{key} & {mask}", lambda _: [0, mask]
        if form == "folded":
            fold = dice.choice(["/ 2", ">> 2", "& 7", "% 5", "^ 1"])
            return f"{loop.counter} {fold}", lambda a: [max([0, *loop.values(a)]) + 1]
        if form == "ring":
            mask, step = dice.choice([63, 127, 255]), dice.choice([1, 1, 2, 3])
            position = f"{loop.counter} * {step} + {dice.choice(['skew', 50, 250])}"
            narrowed = mask == 255 and dice.chance(0.5)
            return f"(uint8_t)({position})" if narrowed else f"({position}) & {mask}", lambda _: [
                mask
            ]
        if form == "second" and not self.row:
            return self._second_counter()
        if form == "reset" and not self.row:
            return self._ring_counter()
        if form == "trailing" and not self.row:
            (here, reach), last, now = (
                self.affine_index(),
                *(self.variable(I64, 2, "j") for _ in "ab"),
            )
            self.advances.append(f"{last} = {now}; {now} = {here};\n")
            return str(last), lambda arguments: [2, *reach(arguments)]
        place = dice.randrange(4)
        return str(place), lambda _: [place]

    def _ring_counter(self):
        at, size = self.variable(self.dice.choice([I32, *INTEGERS]), 3, "j"), "(first + 14)"
        forms = [
            "if (++{0} == {1}) {0} = 0;",
            "if (++{0} >= {1}) {0} = 0;",
            "{0} = ({0} + 1) % {1};",
        ]
        self.advances.append(self.dice.choice(forms).format(at, size) + "\n")
        return str(at), lambda _: [0, 25]

    def _second_counter(self):
        """It may be narrow enough to wrap."""
        loop, type, step = self.loop, self.dice.choice(INTEGERS), self.dice.choice([1, 1, 2, 3])
        start = self.dice.choice([0, 5, 120])
        name = self.variable(type, start, "j")
        self.advances.append(f"{name} += {step};\n")
        if type.bits == 8:
            return str(name), lambda _: type.limits
        return str(name), lambda arguments: [start + step * len(loop.values(arguments))]


def _bounds(type, tame):
    return (-SMALL * type.is_signed, SMALL) if tame else None
