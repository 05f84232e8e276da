"""Random programs that jump anywhere compute what clang's code does."""

import pytest
from c_support import check_against_clang, run, text_of
from harness import Call, check_execution
from test_c_random_control import Generator


class GotoGenerator(Generator):
    """Each goto that may go back spends fuel, so that the program ends."""

    def start(self, count):
        self.labels = [self.name("anywhere") for _ in range(count)]
        self.unplaced = self.random.sample(self.labels, count)
        self.cases = []
        """Those that the innermost switch may still get."""

    def jump(self, jumps):
        pick = self.random.choice
        match pick(("goto", "goto", "goto", "computed", "expression", "other")):
            case "goto":
                return f"{{ if (fuel++ < 30) goto {pick(self.labels)}; }}"
            case "computed":
                return f"{{ if (fuel++ < 30) goto *table[{self.value()} % {len(self.labels)}]; }}"
            case "expression":
                inner = f"({{ if ({self.condition()}) {self.jump(jumps)} {self.value()}; }})"
                forms = (inner, f"(a & 1 ? {inner} : 2)", f"(c++, b & 2 && {inner})")
                return f"{{ unsigned t = {pick(forms)}; s.x += t; }}"
            case _:
                return f"{pick(jumps)};" if jumps else f"return {self.value()};"

    def statement(self, depth, jumps):
        chance = self.random.random()
        if self.unplaced and chance < 0.3:
            return f"{self.unplaced.pop()}: c = c * 3 + 1; {self.statement(depth, jumps)}"
        if self.cases and chance < 0.5:
            return f"{self.cases.pop()}: c += 5;"
        return super().statement(depth, jumps)

    def switch(self, depth, jumps):
        """Dense or sparse, with ranges, and with cases inside its loops and conditions."""
        pick, outer = self.random.choice, self.cases
        count, scale, first = pick((3, 7, 16)), pick((1, 2, 100)), pick((0, -5))
        numbers = [(first + n) * scale for n in range(count)]
        self.cases = [f"case {n}" + pick(("", "", f" ... {n + scale - 1}")) for n in numbers]
        self.cases[self.random.randrange(count)] = pick(("default", "case 9999"))
        if pick((0, 1)):
            self.random.shuffle(self.cases)
        items = []
        while self.cases:
            items.append(f"{self.cases.pop()}: b += {len(items)};")
            items.append(self.statement(depth - 1 if count < 9 else 0, (*jumps, "break")))
            items.append(pick(("break;", "break;", "")))
        self.cases = outer
        value = f"((int)({self.value()} % {count + 1}) + {first}) * {scale} + (int)(c & 1)"
        return f"switch ({value}) {{ {' '.join(items)} }}"

    def function(self, name):
        self.start(self.random.choice((1, 2, 4, 12)))
        body = " ".join(self.statement(2, ()) for _ in range(2 + len(self.labels) // 2))
        rest = "".join(f"{it}: c++; {self.jump(())}" for it in self.unplaced)
        table = f"static void *const table[] = {{&&{', &&'.join(self.labels)}}};"
        return f"""
            unsigned {name}(unsigned a, unsigned b) {{
              unsigned c = 1, fuel = 0, local = 4, *p = &local, memory[4] = {{5, 6, 7, 8}};
              struct {{ unsigned x, y; }} s = {{2, 3}};
              {table if "*table" in body + rest else ""}
              {body} {rest}
              return a + 3 * b + 5 * c + 7 * s.x + 11 * s.y + local + memory[0] + 9 * memory[3];
            }}"""


def program(seed, count):
    generator, names = GotoGenerator(seed), [f"f{number}" for number in range(count)]
    source = "".join(map(generator.function, names))
    return source, [Call(name, a, a * a + seed) for name in names for a in range(8)]


def test_random_gotos_are_read_as_clang_reads_them():
    source, calls = program(0, 20)
    check_against_clang(source, "avx2", calls)


@pytest.mark.scalar
def test_random_gotos_run(target):
    source, calls = program(sum(map(ord, target)), 2)
    check_execution(source, target, calls, file="gotos.c")


def interpreter(handlers):
    table = ", ".join(f"&&op{n}" for n in range(handlers))
    code = "".join(
        f"op{n}: a = a * {n} + b; if (a & 64) goto op{(7 * n + 3) % handlers}; goto *table[*p++];"
        for n in range(handlers - 1)
    )
    return f"""int f(const unsigned char *p, int a, int b) {{
        static void *table[] = {{{table}}}; goto *table[*p++];
        {code} op{handlers - 1}: return a; }}"""


def state_machine(states):
    cases = "".join(
        f"case {n}: if (*p++ == {n}) goto out; a += {n}; "
        f"if (a & 8) {{ s = {5 * n % states}; break; }}"
        for n in range(states)
    )
    return f"int f(char *p, int s, int a) {{ for (;;) switch (s) {{ {cases} }} out: return a; }}"


def tangle(labels):
    code = "".join(
        f"l{n}: a += *p++; if (a & 1) goto l{(37 * n + 11) % labels};" for n in range(labels)
    )
    return f"int f(char *p, int a) {{ {code} return a; }}"


@pytest.mark.parametrize("source_of", [interpreter, state_machine, tangle])
def test_code_grows_in_step_with_the_labels(source_of):
    small, large = (text_of(source_of(count)).count("%") for count in (30, 120))
    assert large < 5 * small


def test_a_jump_may_enter_a_statement_expression():
    """Clang refuses this. The rest of the expression is evaluated all the same."""
    source = "int f(int a) { int x = 1; if (a) goto in; return 2 * ({ x = 5; in: x + a; }); }"
    assert [run(source, a) for a in (0, 3)] == [10, 8]
