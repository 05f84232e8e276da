"""Random statements that do nearly the same for each field of a record, or several times over."""

from c_tree import F32, F64, FLOATS, Code, arithmetic, block, cast, expression, literal, statement
from random_expressions import Expressions
from random_loops import Loop
from random_memory import SMALL, Array, Scalar
from random_scopes import Dice, Scope

POLICIES = ("structs", "complex", "unrolled", "structs", "straight")
_SIZES = {
    "structs": (2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 8),
    "complex": (2,),
    "unrolled": (2, 3, 4, 4, 8),
    "straight": (2, 3, 4, 4, 4, 6, 8, 8, 16),
}


class RecordScope(Scope):
    """`dice` starts afresh for each field, so that they come out alike. `own` tells them apart."""

    def __init__(self, seed, policy):
        super().__init__(seed)
        self.policy, self.own = policy, Dice(-seed - 1)
        own = self.own
        self.size, self.field = own.choice(_SIZES[policy]), 0
        self.types = self.types[: own.choice([1, 1, 2])]
        if policy == "complex":
            self.types = [own.choice([F32, F32, F32, F64, F64, self.types[0]])]
        self.exact_floats = self.types[0] in FLOATS and own.chance(0.5)
        self.unlike = own.choice([0, 0, 0, 0.1] if policy == "unrolled" else [0, 0.2, 0.5])
        """How often the fields differ in some way."""
        self.restricts = own.choice([0, 1, 1])
        self.inputs = {type: [self.new_array(type) for _ in "ab"] for type in self.types}
        self.invariants = {}

    def new_array(self, type, writes=False, plain=False):
        is_struct = not plain and self.policy == "structs" and self.own.chance(0.5)
        fields = {f"f{k}": type for k in range(self.size)} if is_struct else {"": type}
        tame = self.exact_floats and type.is_float and not writes
        name = self.fresh(f"{self.name}_" if is_struct else "a")
        self.arrays.append(Array(name, fields, self.own.chance(self.restricts), tame, writes))
        return self.arrays[-1]

    def at(self, array, field, later=0, size=None):
        """A field of the current record, or of a later one."""
        size, is_struct = size or self.size, "" not in array.fields
        scale, offset = (1, later) if is_struct else (size, size * later + field)
        array.reaches.append(lambda a: [scale * i + offset for i in self.loop.values(a)])
        text = f"{array.name}[{scale} * i + {offset}]{f'.f{field}' * is_struct}"
        return expression(next(iter(array.fields.values())), text)

    def invariant(self, type, key):
        if (type, key) not in self.invariants:
            self.scalars.append(Scalar(self.fresh("x"), type, self.exact_floats and type.is_float))
            self.invariants[type, key] = self.scalars[-1].name
        return expression(type, self.invariants[type, key])

    def leaf(self, type):
        dice, field, size = self.dice, self.field, self.size
        if type not in self.inputs:
            return cast(type, literal(dice.randrange(SMALL)))
        array, later = dice.choice(self.inputs[type]), dice.weighted(((0, 8), (1, 1), (5, 0.3)))
        shuffled, number = dice.sample(range(size), size), dice.randrange(2)
        unlike = [
            lambda: self.at(array, size - 1 - field, later),
            lambda: self.at(array, min(field ^ 1, size - 1), later),
            lambda: self.at(array, shuffled[0], later),
            lambda: self.at(array, shuffled[field], later),
            lambda: self.at(array, (field + 1) % size, later + (field + 1) // size),
            lambda: self.invariant(type, (number, field)),
            lambda: literal(shuffled[field] + 1, type),
            lambda: self.single(type),
            lambda: cast(type, expression(self.loop.type, f"((i * {size} + {field}) & 63)")),
        ]
        if dice.chance(self.unlike):
            return dice.choice(unlike)()
        return self.invariant(type, number) if dice.chance(0.15) else self.at(array, field, later)

    def single(self, type):
        """One value for the whole record."""
        if type not in self.invariants:
            self.invariants[type] = self.new_array(type, plain=True)
        return self.at(self.invariants[type], 0, size=1)


class Records:
    def __init__(self, scope):
        self.scope, self.own, self.make = scope, scope.own, Expressions(scope)

    def each_field(self, make):
        """What `make` gives for each. Now and then a field goes its own way."""
        scope, shape, made = self.scope, self.own.random(), []
        for field in range(scope.size):
            scope.field = field
            scope.dice.seed(self.own.random() if self.own.chance(scope.unlike / 3) else shape)
            made.append(make())
        return made

    def values(self, type):
        scope, own = self.scope, self.own
        if scope.policy == "complex":
            return self.complex_sum(type, own.choice([1, 1, 2, 2, 3]))
        depth, mixes = own.choice([0, 1, 1, 2]), own.chance(scope.unlike)

        def value():
            left, right = self.make.value(type, depth), scope.leaf(type)
            operator = scope.dice.choice("+-" if scope.exact_floats else "+-*")
            operator = own.choice("+-") if mixes else operator
            if own.chance(scope.unlike / 3):
                return right
            commutes = operator != "-" and own.chance(0.3)
            return arithmetic(operator, *((right, left) if commutes else (left, right)))

        return [self.make.converted(type, each) for each in self.each_field(value)]

    def complex_number(self, type, depth):
        scope, own = self.scope, self.own
        if depth and own.chance(0.2):
            parts = self.complex_sum(type, 1 if scope.exact_floats else 2, products=0.4)
        elif own.chance(0.2):
            parts = [scope.invariant(type, field) for field in (0, 1)]
        else:
            array, later = own.choice(scope.inputs[type]), int(own.chance(0.15))
            parts = [scope.at(array, field, later) for field in (0, 1)]
        return parts[::-1] if own.chance(scope.unlike / 3) else parts

    def complex_sum(self, type, count, products=0.7):
        """Of numbers and products, which may be conjugate, rotated, or not quite either."""
        own, total = self.own, None
        products *= products > 0.5 or not self.scope.exact_floats

        def combined(operator, first, second):
            swaps = operator != "-" and own.chance(0.3)
            return arithmetic(operator, *((second, first) if swaps else (first, second)))

        for _ in range(count):
            parts = self.complex_number(type, products > 0.5)
            if own.chance(products):
                (re, im), (other_re, other_im) = parts, self.complex_number(type, products > 0.5)
                signs = own.choice(["-+", "-+", "+-", "+-", "++", "--"])
                crossed = [combined("*", re, other_im), combined("*", im, other_re)]
                parts = [
                    combined(signs[0], combined("*", re, other_re), combined("*", im, other_im)),
                    combined(signs[1], *own.sample(crossed, 2)),
                ]
            parts = parts[::-1] if own.chance(0.15 if total is None else 0.3) else parts
            signs = own.choice(["++", "++", "--", "+-", "-+"])
            total = [*map(combined, signs, total, parts)] if total else parts
        return [cast(type, part) for part in total]

    def stores(self, type):
        scope, own = self.scope, self.own
        reuses = not (scope.exact_floats and type.is_float) and own.chance(0.25)
        array = own.choice(scope.inputs[type]) if reuses else scope.new_array(type, writes=True)
        array.written, later = True, own.choice([0, 0, 0, 1, 9]) * reuses
        values, ahead = self.values(type), []
        if own.chance(0.4):
            names = [expression(type, scope.fresh("t")) for _ in values]
            ahead = [
                Code((f"{type} {name} = ", value, ";\n")) for name, value in zip(names, values)
            ]
            values = names
        guards = self.each_field(self.make.condition) if own.chance(0.12) else None
        stores = [
            statement("if ($2) " * bool(guards) + "$0 = $1;", str(place), value, guards and guard)
            for field, (value, guard) in enumerate(zip(values, guards or values))
            if not own.chance(scope.unlike / 4) and (place := scope.at(array, field, later))
        ]
        if own.chance(scope.unlike):
            own.shuffle(stores)
        if ahead and own.chance(scope.unlike):
            single = scope.at(scope.new_array(type, writes=True, plain=True), 0, size=1)
            stores.append(statement("$0 = $1;", str(single), arithmetic("-", *values[:2])))
        if own.chance(0.1):
            return [*ahead, statement("if ($0) $1", self.make.condition(0), block(stores))]
        return [*ahead, *stores]

    def reductions(self, type):
        scope, own = self.scope, self.own
        if type.is_float and scope.exact_floats:
            type = type if scope.policy == "complex" else scope.types[0]
            values = self.small_values(type)
        else:
            values = self.values(type)
        operator = "+" if type.is_float else own.choice("+++-^|&<>")
        shared = scope.policy == "unrolled" and own.chance(0.5)
        type = type if type.is_float or operator in "<>" else own.choice([type, type.promoted])
        totals = [
            scope.variable(type, literal(own.randint(0, 9), type), "s")
            for _ in range(1 if shared else scope.size)
        ]
        if scope.policy == "unrolled" and not type.is_float and own.chance(0.6):
            del scope.results[-len(totals) :]
            scope.results.append(
                expression(
                    type, " + ".join(f"({type.unsigned.promoted.unsigned}){t}" for t in totals)
                )
            )

        def step(total, value):
            if operator in "<>":
                return statement(f"$0 = $1 {operator} $0 ? $1 : $0;", str(total), cast(type, value))
            if operator in "+-":
                return statement("$0 = $1;", str(total), arithmetic(operator, total, value))
            return statement(f"$0 {operator}= $1;", str(total), value)

        return [step(totals[field % len(totals)], value) for field, value in enumerate(values)]

    def small_values(self, type):
        """Their sums are exact in any order."""
        scope, own = self.scope, self.own
        if scope.policy != "complex":
            return self.each_field(lambda: self.make.whole_float(type, 1))
        (re, im), (other_re, other_im) = (self.complex_number(type, 0) for _ in "ab")
        signs = own.choice(["-+", "+-"])
        crossed = own.sample([arithmetic("*", re, other_im), arithmetic("*", im, other_re)], 2)
        straight = arithmetic("*", re, other_re), arithmetic("*", im, other_im)
        return [arithmetic(signs[0], *straight), arithmetic(signs[1], *crossed)]

    def top_level(self):
        scope, own = self.scope, self.own
        type = scope.counter_type if scope.counter_type.bits >= 32 else literal(0).type
        scope.counter_type, is_straight = type, scope.policy == "straight"
        if is_straight:
            scope.loop = Loop("i", type, f"{{ {type} i = 0; $0 }}", lambda _: range(1))
        else:
            header = f"for ({type} i = 0; i < n; i++) $0"
            scope.loop = Loop("i", type, header, lambda arguments: range(arguments["n"]))
        groups = (
            (self.reductions if own.chance(0.3) and not is_straight else self.stores)(
                own.choice(scope.types)
            )
            for _ in range(own.choice([1, 1, 1, 2]))
        )
        return statement(scope.loop.template, block([each for group in groups for each in group]))
