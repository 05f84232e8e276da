"""Random statements: stores, conditions, reductions, recurrences, exits, calls and loops."""

from c_tree import (
    F32,
    I32,
    I64,
    INTEGERS,
    U32,
    U64,
    Code,
    arithmetic,
    bitwise,
    block,
    cast,
    expression,
    literal,
    select,
    statement,
    truth,
)
from random_expressions import Expressions
from random_loops import Loop, pointer_loop, random_loop, short_loop
from random_memory import Array


class Statements:
    def __init__(self, scope):
        self.scope, self.dice, self.make = scope, scope.dice, Expressions(scope)
        self.depth = self.dice.choice([1, 1, 2, 2, 3])
        self.nesting = 0

    def value(self, type, depth=None):
        """One that may be assigned to a variable of `type`."""
        value = self.make.value(type, self.depth if depth is None else depth)
        return self.make.converted(type, value) if value.type.is_float != type.is_float else value

    def body(self, count):
        visible = len(self.scope.readable)
        self.nesting += 1
        kinds = self.KINDS + self.WILD_KINDS * self.scope.wild
        statements = [self.dice.weighted(kinds)(self) for _ in range(count)]
        self.nesting -= 1
        del self.scope.readable[visible:]
        return statements

    def long_loop(self):
        scope = self.scope
        visible, array = len(scope.readable), scope.array(scope.some_type(), writes=True)
        if self.dice.chance(0.1) and "" in array.fields and not scope.exact_floats:
            loop = pointer_loop(self.dice, scope.counter_type, "i", array)
            scope.readable.append(expression(array.fields[""], "p[0]"))
        elif self.dice.chance(0.06):
            loop = self.loop_with_bound_in_memory()
        else:
            loop = random_loop(self.dice, scope.counter_type, "i")
        scope.loop = loop
        if scope.leaves:
            statements = self.body_with_exits()
        else:
            statements = self.body(self.dice.choice([1, 1, 2, 2, 3, 4]))
        del scope.readable[visible:]
        body = block([*scope.advances, *statements])
        scope.loop, scope.advances = None, []
        return statement(loop.template, body)

    def body_with_exits(self):
        """The exits may test what the statements above them have made."""
        statements = []
        for _ in range(self.dice.choice([1, 1, 1, 2, 3])):
            for _ in range(self.dice.choice([0, 0, 1])):
                statements.append(self.dice.weighted(self.KINDS)(self))
            statements.append(self.leave_late())
        return statements + self.body(self.dice.choice([0, 0, 1, 1, 2]))

    def loop_with_bound_in_memory(self):
        """If a store raises the bound, the loop ends there."""
        scope = self.scope
        array = Array(scope.fresh("a"), {"": I32}, restrict=False, tame=False, written=True)
        array.reaches.append(lambda _: [0])
        scope.arrays.append(array)
        header = f"for (int32_t i = 0; i < *{array.name}; i++)"
        guard = "if (i >= n) break; " * any(type == I32 for type in scope.types)
        template = f"*{array.name} = n; {header} {{ {guard}$0 }}"
        return Loop("i", I32, template, lambda arguments: range(arguments["n"]))

    def nest(self, inside=None):
        scope = self.scope
        if scope.row:
            return self.store()
        scope.row = loop = short_loop(self.dice, "r")
        statements = inside() if inside else self.body(self.dice.randint(1, 2))
        scope.row = None
        return statement(loop.template, block(statements))

    def top_level(self):
        if self.dice.chance(0.15):
            return self.nest(lambda: [self.long_loop(), *[self.store()] * self.dice.randrange(2)])
        return self.long_loop()

    def store(self):
        type = self.scope.some_type()
        value = self.value(type)
        return statement("$0 = $1;", str(self.scope.element(type, writes=True)), value)

    def update(self, index=None):
        type = self.scope.some_type()
        if type.is_float and self.scope.exact_floats:
            return self.store()
        place = self.scope.element(type, writes=True, index=index)
        return self.combine(
            place, self.dice.choice("+-" if type.is_float else "++-*^|"), self.value(type)
        )

    def combine(self, place, operator, value):
        combined = (bitwise if operator in "&|^" else arithmetic)(operator, place, value)
        return statement("$0 = $1;", str(place), combined)

    def update_cell(self):
        return self.update(index=("1", lambda _: [1]))

    def interleaved(self):
        """Reads most fields of one group, and writes most of another."""
        scope, dice, type = self.scope, self.dice, self.scope.some_type()
        source, destination = scope.array(type), scope.array(type, writes=True)
        statements = []
        for array, writes in ((source, False), (destination, True)):
            factor = dice.choice([1, 2, 2, 3, 4])
            for field in dice.sample(range(factor), max(factor - dice.chance(0.25), 1)):
                place = scope.element(type, writes, array, scope.affine_index(factor, field))
                if writes:
                    statements.append(statement("$0 = $1;", str(place), self.value(type, 1)))
                else:
                    statements.append(self.temporary(place, weight=3))
        return Code(tuple(statements))

    def temporary(self, value=None, weight=2):
        type = value.type if value else self.scope.some_type()
        value, name = value or self.value(type), self.scope.fresh("t")
        type = self.dice.choice([type, value.type])
        self.scope.readable += [expression(type, name, bounds=value.bounds)] * weight
        return statement(f"{type} {name} = $0;", value)

    def pressure(self):
        """Keeps more values alive than there are registers."""
        scope, type = self.scope, self.scope.some_type()
        if type.is_float and scope.exact_floats:
            return self.store()
        count, array = self.dice.choice([6, 10, 18, 34]), scope.array(type)
        places = [scope.element(type, False, array, scope.affine_index(1, k)) for k in range(count)]
        statements = [self.temporary(place, weight=1) for place in places]
        values = scope.readable[-count:]
        total = values[0]
        for value in (*values[1:], *self.dice.sample(values, count)):
            total = arithmetic(self.dice.choice("+-" if type.is_float else "+-*"), total, value)
            total = cast(type, total)
        return Code((*statements, statement("$0 = $1;", str(scope.element(type, True)), total)))

    def branch(self):
        if self.nesting > 2:
            return self.store()
        condition, arm = self.make.condition(), block(self.body(self.dice.choice([1, 1, 2])))
        if self.dice.chance(0.6):
            return statement("if ($0) $1", condition, arm)
        return statement("if ($0) $1 else $2", condition, arm, block(self.body(1)))

    def invariant_branch(self):
        if self.nesting > 2:
            return self.store()
        test = truth("$0 > 1", self.scope.parameter(self.scope.some_type()))
        arms = (block(self.body(self.dice.randrange(least, 2))) for least in (1, 0))
        return statement("if ($0) $1 else $2", test, *arms)

    def both_arms(self):
        """Stores to one place either way."""
        type = self.scope.some_type()
        place, values = self.scope.element(type, writes=True), (self.value(type, 1) for _ in "ab")
        template = f"if ($0) {place} = $1; else {place} = $2;"
        return statement(template, self.make.condition(), *values)

    def local_table(self):
        """Looks a value up in a constant, or in an array on the stack."""
        scope, type = self.scope, self.scope.some_type()
        name, storage = scope.fresh("table"), self.dice.choice(["static const ", ""])
        size = self.dice.choice([4, 16, 32])
        items = ", ".join(str(self.make.constant(type)) for _ in range(size))
        scope.declarations.append(statement(f"{storage}{type} {name}[] = {{{items}}};"))
        key = bitwise("&", self.value(self.dice.choice(INTEGERS), 0), literal(size - 1))
        return statement(f"$0 = {name}[$1];", str(scope.element(type, writes=True)), key)

    def switch(self):
        key = bitwise("&", self.value(self.dice.choice(INTEGERS), 0), literal(3))
        cases = "case 0: $1 case 2: $2 break; default: $3"
        return statement(f"switch ($0) {{ {cases} }}", key, *(block([self.store()]) for _ in "abc"))

    def set_if_needed(self):
        """A variable that has a value only under the condition that it is read under."""
        type, flag = self.scope.some_type(), self.scope.fresh("c")
        value = self.scope.variable(type, None, result=False)
        template = (
            f"{{ _Bool {flag} = $0; if ({flag}) {value} = $1; $2 if ({flag}) $3 = {value}; }}"
        )
        place = str(self.scope.element(type, writes=True))
        return statement(template, self.make.condition(), self.value(type, 1), self.store(), place)

    def skip(self):
        return statement("if ($0) continue;", self.make.condition())

    def leave(self):
        type = self.scope.some_type()
        rare = truth("$0 == 5 && $1", self.scope.element(type), self.make.condition(0))
        where = self.scope.variable(I32, literal(-1))
        how = self.dice.choice(["break", "break", "return 1"])
        return statement(f"if ($0) {{ {where} = {self.scope.loop.counter}; {how}; }}", rare)

    def leave_late(self):
        """An exit that is often taken only after several vectors, and what leaves through it."""
        scope, dice, type = self.scope, self.dice, self.scope.some_type()
        counter = f"(int32_t){scope.loop.counter}"
        rare = dice.choice(
            [
                truth(f"$0 == {dice.choice([0, 5, 8])}", scope.element(type)),
                truth("$0 == $1", self.value(type, 1), scope.parameter(type)),
                truth("$0 == $1", scope.element(type), scope.element(type)),
                truth(f"({counter} & 31) == skew + 20"),
            ]
        )
        other = self.make.condition(0)
        template = dice.choice(["$0"] * 4 + ["$0 && $1", "$1 && $0", "$0 & $1", "$0 || $1 & !skew"])
        last = [statement(f"{scope.variable(I32, literal(-1))} = {counter};")]
        last += self.body(dice.choice([0, 0, 1]))
        last.append(statement(dice.choice(["break;", "break;", "break;", "return 1;"])))
        return statement("if ($0) $1", truth(template, rare, other), block(last))

    def accumulator(self, type):
        start = self.make.constant(type) if self.dice.chance(0.5) else self.scope.parameter(type)
        return self.scope.variable(type, start, "s")

    def reduction(self):
        dice, type = self.dice, self.scope.some_type()
        if type.is_float:
            total, operator, term = self.accumulator(type), dice.choice("+++-"), self.value(type, 1)
            return self.combine(total, operator, term)
        wide = dice.choice([type, type.promoted, type.promoted.unsigned, U32, I64, U64])
        total, term = self.accumulator(wide), self.value(type)
        if dice.chance(0.4):
            other = self.scope.element(dice.choice([type, type, type.unsigned]))
            first = cast(wide.promoted, self.scope.element(type))
            term = dice.choice([arithmetic("*", first, other), self.make.magnitude(type, 0)])
        if wide.bits >= 32 and max(map(abs, term.bounds)) < 2**19 and dice.chance(0.6):
            total = self.scope.variable(wide, literal(dice.randint(0, 9)), "s")
            return statement(f"{total} {dice.choice('+++-')}= $0;", term)
        operator = dice.choice("++++-*&|^")
        term = bitwise("|", term, literal(1)) if operator == "*" else term
        steps = [self.combine(total, operator, term)]
        if dice.chance(0.2):
            again = self.combine(total, dice.choice([operator] * 3 + ["-"]), self.value(type, 0))
            steps.append(statement("if ($0) $1", self.make.condition(0), block([again])))
        return Code(tuple(steps))

    def extreme(self):
        """A minimum or maximum, perhaps with where it is."""
        dice, type = self.dice, self.scope.some_type()
        best, value = self.accumulator(type), cast(type, self.value(type, dice.randrange(2)))
        comparison = dice.choice(["<", ">", "<", ">", "<=", ">="])
        better = truth(dice.choice([f"$0 {comparison} {best}", f"{best} {comparison} $0"]), value)
        if type.is_float and dice.chance(0.4):
            function = dice.choice(["fmin", "fmax"]) + "f" * (type == F32)
            return statement(f"{best} = __builtin_{function}({best}, $0);", value)
        if dice.chance(0.3):
            return statement(f"{best} = $0;", select(better, *dice.sample([value, best], 2)))
        where = self.scope.variable(dice.choice([I32, I32, *INTEGERS]), literal(-1))
        note = statement(f"{where} = {self.scope.loop.counter};") if dice.chance(0.6) else ""
        updates = [statement(f"{best} = $0;", value), note]
        if dice.chance(0.25):
            other = self.scope.some_type()
            updates.append(statement(f"{self.accumulator(other)} = $0;", self.value(other, 0)))
        if dice.chance(0.2):
            better = truth(dice.choice(["$0 && $1", "$0 & $1"]), self.make.condition(0), better)
        return statement("if ($0) $1", better, block(updates))

    def last_chosen(self):
        """A flag, a count, or the last index or value for which a condition held."""
        dice, type = self.dice, self.dice.choice([I32, self.scope.some_type()])
        kept = self.accumulator(type)
        counter = cast(type, expression(I32, f"(int32_t){self.scope.loop.counter}"))
        values = [
            self.make.constant(type),
            self.scope.parameter(type),
            counter,
            self.value(type, 1),
        ]
        value = dice.choice([*values, arithmetic("+", kept, literal(1, type))])
        assignment = statement(f"{kept} = $0;", value)
        if dice.chance(0.15):
            return assignment
        return statement("if ($0) $1", self.make.condition(), block([assignment]))

    def recurrence(self):
        """Uses values of earlier iterations, which may depend on themselves."""
        type = self.scope.some_type()
        delayed = [self.accumulator(type) for _ in range(self.dice.choice([1, 1, 2, 3]))]
        newest = None if self.dice.chance(0.2) else self.value(type, 1)
        self.scope.readable += delayed * 2
        use = self.combine(self.scope.element(type, writes=True), "-", delayed[0])
        if type.is_float and self.scope.exact_floats:
            use = statement("$0 = $1;", str(self.scope.element(type, writes=True)), delayed[0])
        sources = [*delayed[1:], newest or self.value(type, 1)]
        del self.scope.readable[
            -2 * len(delayed) * self.dice.chance(0.8) or len(self.scope.readable) :
        ]
        return Code((use, *(statement(f"{to} = $0;", new) for to, new in zip(delayed, sources))))

    def scan(self):
        type = self.scope.some_type()
        total = self.accumulator(type)
        operator = "+" if type.is_float else self.dice.choice("++-^|&")
        steps = [self.combine(total, operator, self.value(type, 1))]
        if self.dice.chance(0.2):
            other = cast(type, self.value(type, 0))
            steps = [
                statement(f"{total} = $0;", select(truth(f"{total} > $0", other), total, other))
            ]
        steps.append(statement("$0 = $1;", str(self.scope.element(type, writes=True)), total))
        return Code(tuple(self.dice.sample(steps, 2)))

    def compress(self):
        """Stores or loads at a position that advances under a condition."""
        scope, dice, loop = self.scope, self.dice, self.scope.loop
        if scope.row:
            return self.store()
        count, steps = scope.variable(dice.choice([I32, I32, U32, I64]), literal(0), "j"), []
        for _ in range(dice.choice([1, 1, 2])):
            type = scope.some_type()
            index = str(count), lambda arguments: [len(loop.values(arguments))]
            place = scope.element(type, writes=True, index=index)
            if dice.chance(0.3):
                source = scope.element(type, index=index)
                steps.append(statement("$0 = $1;", str(scope.element(type, writes=True)), source))
            else:
                steps.append(statement("$0 = $1;", str(place), self.value(type, 1)))
        steps.insert(dice.choice([0, 2, 2]), statement(f"{count}++;"))
        return statement("if ($0) $1", self.make.condition(), block(steps))

    def by_position(self):
        """A condition on the counter, which makes the first iterations or the last ones special."""
        dice, counter = self.dice, self.scope.loop.counter
        bound = dice.choice([0, 0, 1, 7, "first", "pitch", "n / 2", "n - 1"])
        test = truth(f"{counter} {dice.choice(['<', '<=', '>', '>=', '==', '!='])} {bound}")
        arms = (block(self.body(1)) for _ in "ab")
        return statement("if ($0) $1 else $2", test, *arms) if self.nesting < 3 else self.store()

    def best_position(self):
        """Compares with the element at the best position so far."""
        scope, type = self.scope, self.scope.some_type()
        if scope.row:
            return self.store()
        array, (here, reach) = scope.array(type), scope.affine_index()
        best = scope.variable(I64, literal(0), "j")
        new = scope.element(type, array=array, index=(here, reach))
        old = scope.element(type, array=array, index=(str(best), lambda _: [0]))
        better = truth(f"$0 {self.dice.choice(['<', '>', '<='])} $1", new, old)
        is_one_array = all(str(each).startswith(array.name) for each in (new, old))
        return statement(f"if ($0) {best} = {here};", better) if is_one_array else self.store()

    def all_of(self):
        flag = self.scope.variable(I32, literal(1), "c")
        form = self.dice.choice(["{0} = {0} && $0;", "{0} &= !!$0;", "if ({0} && $0) {0} = 0;"])
        return statement(form.format(flag), self.make.condition(0))

    def call(self):
        scope, type = self.scope, self.scope.some_type()
        name, kept = (
            scope.fresh(f"{scope.name}_f"),
            "__attribute__((noinline)) " * self.dice.chance(0.6),
        )
        body = arithmetic("-", expression(type, "a"), expression(type, "b"))
        scope.helpers.append(
            f"{kept}static {type} {name}({type} a, {type} b) {{ return {body}; }}\n"
        )
        result = expression(type, f"{name}($0, $1)", self.value(type, 1), self.value(type, 0))
        return statement("$0 = $1;", str(scope.element(type, writes=True)), result)

    # fmt: off
    KINDS = (
        (store, 10), (update, 4), (update_cell, 0.6), (interleaved, 1.5), (temporary, 1.5),
        (pressure, 0.3), (branch, 4), (switch, 0.2), (skip, 0.5), (reduction, 5), (extreme, 2),
        (last_chosen, 1.2), (recurrence, 1.2), (set_if_needed, 0.3), (invariant_branch, 1),
        (scan, 0.6), (compress, 0.8), (both_arms, 0.7), (local_table, 0.4),
        (by_position, 0.8), (best_position, 0.4), (all_of, 0.4),
    )
    WILD_KINDS = ((leave, 1.5), (call, 1), (nest, 1.5))
    # fmt: on
