"""Random expressions with defined behavior."""

from c_tree import (
    F32,
    I16,
    I32,
    I64,
    INTEGERS,
    U32,
    U64,
    arithmetic,
    bitwise,
    bounds_as,
    cast,
    common_type,
    expression,
    literal,
    select,
    shift,
    truth,
)

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_DIVISORS = (2, 3, 5, 6, 7, 8, 10, 14, 16, 60, 127, 255, 256, 641, 1000, 65535, 2**31 - 1)


class Expressions:
    """`scope` gives the leaves: it is a `Scope` of random_scopes.py."""

    def __init__(self, scope):
        self.scope, self.dice = scope, scope.dice

    def value(self, type, depth):
        """Made mostly from values of `type`, but not converted to it."""
        if depth <= 0 or self.dice.chance(0.12):
            return self.scope.leaf(type)
        if self.dice.chance(0.15):
            return self.converted(type, self.value(self.scope.some_type(), depth - 1))
        if not type.is_float:
            makers = self.INTEGER
        elif self.scope.exact_floats:
            return self.whole_float(type, depth)
        else:
            makers = self.FLOAT
        return self.dice.weighted(makers)(self, type, depth - 1)

    def operand(self, type, depth):
        return self.constant(type) if self.dice.chance(0.3) else self.value(type, depth)

    def constant(self, type):
        if type.is_float:
            whole = (0, 1, -1, 2, 3, -7)
            others = () if self.scope.exact_floats else (0.5, -0.0, 0.75, -2.25, 0.1)
            return literal(self.dice.choice(whole + others), type)
        low, high = type.limits
        power = 1 << self.dice.randrange(type.bits - 1)
        choices = [self.dice.randint(0, 9)] * 3 + [self.dice.randint(max(low, -130), 127)] * 2
        choices += [power, power - 1, low, high, self.dice.randint(low, high)]
        return literal(self.dice.choice(choices), type)

    def converted(self, type, value):
        if type.is_float and self.scope.exact_floats and not value.type.is_float:
            return cast(type, bitwise("&", value, literal(63)))
        if type.is_float or not value.type.is_float:
            return cast(type, value)
        low, high = (
            bound >> max(type.bits - 20, 0) << max(type.bits - 20, 0) for bound in type.limits
        )
        fits = truth("$0 >= $1 && $0 <= $2", value, *(literal(b, value.type) for b in (low, high)))
        return cast(type, select(fits, cast(type, value), literal(0)))

    def condition(self, depth=1):
        dice = self.dice
        if depth > 0 and dice.chance(0.25):
            template = dice.choice(["$0 && $1", "$0 || $1", "$0 & $1", "$0 | !$1", "$0 != $1"])
            return truth(template, self.condition(depth - 1), self.condition(depth - 1))
        type = self.scope.some_type()
        first = self.value(type, depth - dice.randrange(2))
        if not first.type.is_float and dice.chance(0.15):
            return truth(
                dice.choice(["!($0 & $1)", "($0 & $1) != 0"]),
                first,
                literal(dice.choice([1, 2, 5])),
            )
        second = literal(dice.randint(0, 5), type) if dice.chance(0.4) else self.operand(type, 0)
        negation = "!" * dice.chance(0.1)
        return truth(f"{negation}($0 {dice.choice(_COMPARISONS)} $1)", first, second)

    def extreme(self, type, depth):
        first, second = self.value(type, depth), self.operand(type, depth - 1)
        return select(
            truth(f"$0 {self.dice.choice(_COMPARISONS[:4])} $1", first, second), first, second
        )

    def choice(self, type, depth):
        return select(
            self.condition(min(depth, 1)), self.value(type, depth), self.operand(type, depth - 1)
        )

    def sum_or_product(self, type, depth):
        operands = [self.value(type, depth), self.operand(type, depth - 1)]
        self.dice.shuffle(operands)
        return arithmetic(self.dice.choice("++--**"), *operands)

    def logic(self, type, depth):
        first, second = self.value(type, depth), self.operand(type, depth - 1)
        return bitwise(self.dice.choice("&|^"), first, second)

    def shifted(self, type, depth):
        value = self.value(type, depth)
        amount = literal(self.dice.randrange(min(type.bits + 2, type.promoted.bits)))
        if self.dice.chance(0.25):
            amount = bitwise("&", self.value(type, 0), literal(self.dice.choice([7, 15, 63])))
        return shift(self.dice.choice(["<<", ">>", ">>"]), value, amount)

    def quotient(self, type, depth):
        dice, value, operator = self.dice, self.value(type, depth), self.dice.choice("/%")
        if dice.chance(0.7):
            limit = type.promoted.limits[1]
            size = dice.choice([*_DIVISORS, dice.randint(2, limit), dice.randint(2, 300)])
            sign = -1 if type.promoted.is_signed and dice.chance(0.2) else 1
            divisor = literal(sign * size, type)
        else:
            divisor = self.value(type, 0)
        common = common_type(value.type, divisor.type)
        low, high = bounds_as(common, value)
        bounds = (min(low, -high) if common.is_signed else 0, max(high, -low))
        result = expression(common, f"($0 {operator} $1)", value, divisor, bounds=bounds)
        if divisor.bounds[0] > 0 or divisor.bounds[1] < -1:
            return result
        return select(truth("$0 > 0", divisor), result, self.constant(type))

    def negated(self, type, depth):
        value = self.value(type, depth)
        if self.dice.chance(0.4):
            return arithmetic("-", literal(0), value)
        return expression(
            value.type.promoted, "~$0", value, bounds=(~value.bounds[1], ~value.bounds[0])
        )

    def magnitude(self, type, depth):
        first, second = self.value(type, depth), self.value(type, 0)
        if self.dice.chance(0.5):
            ahead, behind = arithmetic("-", first, second), arithmetic("-", second, first)
            return select(truth("$0 > $1", first, second), ahead, behind)
        value = arithmetic("-", first, second) if self.dice.chance(0.6) else first
        if value.type.promoted == I32 and value.bounds[0] > I32.limits[0]:
            return expression(
                I32, "__builtin_abs($0)", value, bounds=(0, max(map(abs, value.bounds)))
            )
        return select(truth("$0 < 0", value), arithmetic("-", literal(0), value), value)

    def _widened(self, type, depth):
        """Two operands with room for their sum or product, where there is a type for that."""
        wide = I32 if type.bits < 32 else I64 if type.is_signed else U64
        sides = (self.value(type, depth - 1), self.operand(type, 0))
        return [cast(wide, cast(type, side)) for side in sides]

    def clamped(self, type, value):
        """To the limits of `type`, or nearly, which must not be taken for them."""
        low, high = type.limits
        if self.dice.chance(0.15):
            low, high = low + self.dice.randrange(2), high - self.dice.randrange(2)
        for bound, comparison in self.dice.sample([(low, "<"), (high, ">")], 2):
            beyond = value.bounds[0] < bound if comparison == "<" else value.bounds[1] > bound
            if beyond and self.dice.chance(0.93):
                limit = literal(bound, value.type)
                value = select(truth(f"$0 {comparison} $1", value, limit), limit, value)
        return cast(type, value)

    def saturated(self, type, depth):
        if self.dice.chance(0.3):
            wider = self.dice.choice([t for t in INTEGERS if t.bits >= type.bits])
            return self.clamped(type, self.value(wider, depth - 1))
        return self.clamped(type, arithmetic(self.dice.choice("+-"), *self._widened(type, depth)))

    def saturated_by_test(self, type, depth):
        first, second = (cast(type.unsigned, self.value(type, d)) for d in (depth - 1, 0))
        comparison = self.dice.choice(["<", "<", "<="])
        if self.dice.chance(0.5):
            difference = arithmetic("-", first, second)
            return select(truth(f"$0 {comparison} $1", second, first), difference, literal(0))
        total = cast(type.unsigned, arithmetic("+", first, second))
        highest = literal(type.unsigned.limits[1], type.unsigned)
        return select(truth(f"$0 {comparison} $1", total, first), highest, total)

    def average(self, type, depth):
        total = arithmetic(self.dice.choice("+++-"), *self._widened(type, depth))
        if rounding := self.dice.choice([0, 0, 1, 1, 1, 2]):
            total = arithmetic("+", total, literal(rounding))
        return shift(">>", total, literal(self.dice.choice([1, 1, 1, 2])))

    def fixed_point(self, type, depth):
        product = arithmetic("*", *self._widened(type, depth))
        amount = min(type.bits - self.dice.choice([0, 0, 1, 1, 3]), product.type.bits - 2)
        if self.dice.chance(0.4):
            product = arithmetic("+", product, literal(1 << amount - 1, product.type))
        scaled = shift(">>", product, literal(amount))
        return self.clamped(type, scaled) if self.dice.chance(0.4) else scaled

    def bit_count(self, type, depth):
        wide, suffix = (U64, "ll") if type.bits == 64 else (U32, "")
        value, name = (
            cast(wide, self.value(type, depth)),
            self.dice.choice(["clz", "ctz", "popcount"]),
        )
        count = expression(I32, f"__builtin_{name}{suffix}($0)", value, bounds=(0, wide.bits))
        return count if name == "popcount" else select(value, count, literal(wide.bits))

    def rotated(self, type, depth):
        value, amount = (
            cast(type.unsigned, self.value(type, depth)),
            self.dice.randrange(1, type.bits),
        )
        halves = (
            shift("<<", value, literal(amount)),
            shift(">>", value, literal(type.bits - amount)),
        )
        return cast(type.unsigned, bitwise("|", *halves))

    def narrowed(self, type, depth):
        return cast(self.dice.choice([type, type, *INTEGERS]), self.value(type, depth))

    def flag(self, type, depth):
        return self.condition(min(depth, 1))

    def float_quotient(self, type, depth):
        first, second = self.value(type, depth), self.operand(type, 0)
        return expression(common_type(first.type, second.type), "($0 / $1)", first, second)

    def float_function(self, type, depth):
        # A NaN's sign is free, so the sign that is copied comes from an integer.
        calls = ["fabs@($0)", "sqrt@($0)", "fmin@($0, $1)", "fmax@($0, $1)", "fma@($0, $1, $2)"]
        calls += ["floor@($0)", "ceil@($0)", "trunc@($0)", "round@($0)", "copysign@($0, $3)"]
        call = self.dice.choice([*calls[:5], *calls]).replace("@", "f" * (type == F32))
        makers = [(type, depth), (type, 0), (type, 0), (I16, 0)]
        values = [f"${k}" in call and self.value(*maker) for k, maker in enumerate(makers)]
        return expression(type, f"__builtin_{call}", *values)

    def float_negated(self, type, depth):
        value = self.value(type, depth)
        return expression(value.type, "(-$0)", value)

    def whole_float(self, type, depth):
        """So small that sums of them are exact in any order."""
        if self.dice.chance(0.3):
            return self.choice(type, depth - 1)
        return arithmetic(self.dice.choice("+-*"), self.scope.leaf(type), self.scope.leaf(type))

    # fmt: off
    INTEGER = (
        (sum_or_product, 9), (logic, 3), (shifted, 3), (quotient, 2), (extreme, 2), (choice, 2),
        (negated, 1), (magnitude, 1.5), (saturated, 2), (average, 1.5), (fixed_point, 1.5),
        (bit_count, 0.4), (rotated, 0.4), (narrowed, 2), (flag, 1), (saturated_by_test, 0.7),
    )
    FLOAT = (
        (sum_or_product, 9), (extreme, 2), (choice, 2), (float_quotient, 1), (float_function, 3),
        (float_negated, 1),
    )
    # fmt: on
